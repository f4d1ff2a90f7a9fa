//! Finds the lines of a fault, by making the same call of a build that has line tables.
//!
//! The library that is played has none, because they would slow every save. Its own backtrace names
//! only the functions that were not inlined.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use hotshot_world::{Block, Code, Fault, FaultKind};
use tempfile::TempDir;

use crate::build::{Job, LineBuild};
use crate::library::{Isolation, Library, Limits, RunFolder};
use crate::platform::HAS_LAST_ACT;

pub struct Locator {
    run_folder: PathBuf,
    limits: Limits,
    /// `None` unless the running code is what the sources give.
    build: Option<LineBuild>,
    /// Kept for further faults of the same code.
    double: Arc<Mutex<Option<Double>>>,
    job: Arc<Job>,
}

/// The running code's double, with line tables.
struct Double {
    library: Library,
    block: Block,
    _folder: TempDir,
}

impl Locator {
    pub fn new(run_folder: &Path, limits: Limits) -> Self {
        Self {
            run_folder: run_folder.to_owned(),
            // A call that is known to hang need only get as far as the loop. Where only panics are
            // repeated, the symbols are in a file that is slow to read.
            limits: Limits { tick: if HAS_LAST_ACT { limits.tick / 3 } else { limits.tick * 10 } },
            build: None,
            double: Arc::default(),
            job: Arc::default(),
        }
    }

    /// Takes the way to build the code that runs from now on, if there is one.
    pub fn follow(&mut self, build: Option<LineBuild>) {
        // Otherwise a double that was built for this code's preview serves on.
        if !build.as_ref().zip(self.build.as_ref()).is_some_and(|(new, old)| new.is_same_as(old)) {
            self.outdate();
        }
        self.build = build;
    }

    /// Says that the sources have changed.
    pub fn outdate(&mut self) {
        self.double = Arc::default();
    }

    /// Calls `done` with the fault, from another thread, once it has as good a backtrace as can be
    /// had. False, and no call, if it has that already.
    pub fn locate(&self, fault: &Fault, done: impl FnOnce(Fault) + Send + 'static) -> bool {
        let has_lines = fault.backtrace.iter().any(|frame| frame.line.is_some());
        let can_have = fault.can_repeat() && (fault.kind == FaultKind::Panic || HAS_LAST_ACT);
        let Some(build) = self.build.clone().filter(|_| can_have && !has_lines) else {
            return false;
        };
        let (mut fault, double, job) = (fault.clone(), self.double.clone(), self.job.clone());
        let (run_folder, limits) = (self.run_folder.clone(), self.limits);
        std::thread::spawn(move || {
            // The job runs one compiler at a time.
            static TURN: Mutex<()> = Mutex::new(());
            if let (Ok(_turn), Ok(mut double)) = (TURN.lock(), double.lock()) {
                *double =
                    double.take().or_else(|| Double::build(&build, &job, &run_folder, limits));
                if let Some(again) = double.as_mut().and_then(|double| double.repeat(&fault)) {
                    fault.backtrace = again.backtrace;
                }
            }
            done(fault);
        });
        true
    }
}

impl Drop for Locator {
    fn drop(&mut self) {
        self.job.close();
    }
}

impl Double {
    fn build(build: &LineBuild, job: &Job, run_folder: &Path, limits: Limits) -> Option<Self> {
        RunFolder::restore(run_folder);
        let folder = tempfile::tempdir_in(run_folder).ok()?;
        let copy = build.run(job, folder.path())?;
        let (isolation, mut block) = Isolation::with_block(Some(limits), folder.path()).ok()?;
        let mut library = Library::open(copy, &isolation, &mut block, None).ok()?;
        library.mute(true);
        Some(Self { library, block, _folder: folder })
    }

    /// `None` unless it fails in the same way. Gameplay that is not deterministic may not.
    fn repeat(&mut self, fault: &Fault) -> Option<Fault> {
        let again = fault.repeat(&mut self.library, &mut self.block);
        self.library.rest();
        again.filter(|again| !again.backtrace.is_empty()).filter(|again| match fault.kind {
            // Only the first of its messages need be the same.
            FaultKind::Panic => {
                again.message.starts_with(fault.message.lines().next().unwrap_or_default())
            }
            kind => again.kind == kind,
        })
    }
}
