//! Finds lines, by making a call again in a double: the same code, built with line tables.
//!
//! The library that is played has none, because they would slow every save. Its own backtrace names
//! only the functions that were not inlined.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU16, Ordering};
use std::sync::mpsc::{self, Sender};

use hotshot_world::{Block, Code, Fault, FaultKind, Incident, Spot, State};
use tempfile::TempDir;

use crate::build::{Job, LineBuild};
use crate::library::{Isolation, Library, Limits, RunFolder, Trace};
use crate::platform::HAS_LAST_ACT;

/// How many of the last libraries' sources are kept, and of their doubles.
const MAX_BUILDS: usize = 64;
const MAX_DOUBLES: usize = 4;

type Task = Box<dyn FnOnce(&mut Doubles) + Send>;

/// The game's end of the thread that has the doubles.
pub struct Locator {
    /// By the number of the code, oldest first.
    builds: Vec<(u16, LineBuild)>,
    tasks: Sender<Task>,
    /// The code that was prepared last.
    wanted: Arc<AtomicU16>,
    job: Arc<Job>,
}

pub struct Doubles {
    run_folder: PathBuf,
    limits: Limits,
    job: Arc<Job>,
    builds: Vec<(u16, LineBuild)>,
    /// The last one used is last, and alone has a worker.
    kept: Vec<Double>,
}

pub struct Double {
    build: LineBuild,
    library: Library,
    block: Block,
    _folder: TempDir,
}

impl Locator {
    pub fn new(run_folder: &Path, limits: Limits) -> Self {
        // A call that is known to hang need only get as far as the loop. Where only panics are
        // repeated, the symbols are in a file that is slow to read.
        let limits = Limits { tick: if HAS_LAST_ACT { limits.tick / 3 } else { limits.tick * 10 } };
        let ((tasks, inbox), job) = (mpsc::channel::<Task>(), Arc::<Job>::default());
        let (run_folder, builds, kept) = (run_folder.to_owned(), Vec::new(), Vec::new());
        let mut doubles = Doubles { run_folder, limits, job: job.clone(), builds, kept };
        // One thread for good, because a worker ends with the thread that started it.
        std::thread::spawn(move || inbox.iter().for_each(|task| task(&mut doubles)));
        Self { builds: Vec::new(), tasks, wanted: Arc::default(), job }
    }

    /// Takes the way to build a library again, if there is one.
    pub fn note(&mut self, code: u16, build: Option<LineBuild>) {
        self.builds.extend(build.map(|build| (code, build)));
        self.builds.drain(..self.builds.len().saturating_sub(MAX_BUILDS));
    }

    /// The same for a preview of the files as they are saved now.
    pub fn note_preview(&mut self, code: u16) {
        self.note(code, self.builds.last().and_then(|(_, build)| build.as_saved()));
    }

    /// Runs a task on the doubles' thread, after those before it.
    pub fn with_doubles(&self, task: impl FnOnce(&mut Doubles) + Send + 'static) {
        let builds = self.builds.clone();
        let task = move |doubles: &mut Doubles| {
            doubles.builds = builds;
            task(doubles);
        };
        self.tasks.send(Box::new(task)).ok();
    }

    /// Has the double of this code built, unless other code has been prepared by its turn.
    pub fn prepare(&self, code: u16) {
        let wanted = self.wanted.clone();
        wanted.store(code, Ordering::Relaxed);
        self.with_doubles(move |doubles| {
            if wanted.load(Ordering::Relaxed) == code {
                doubles.of(code).ok();
            }
        });
    }

    /// Calls `done` with the fault, from another thread, once it has as good a backtrace as can be
    /// had. False, and no call, if it has that already.
    pub fn locate(&self, fault: &Fault, done: impl FnOnce(Fault) + Send + 'static) -> bool {
        let has_lines = fault.backtrace.iter().any(|frame| frame.line.is_some());
        let is_known = |incident: &Incident| self.builds.iter().any(|(it, _)| *it == incident.code);
        let can_have = fault.kind == FaultKind::Panic || HAS_LAST_ACT;
        if has_lines || !can_have || !fault.incident().is_some_and(is_known) {
            return false;
        }
        let mut fault = fault.clone();
        self.with_doubles(move |doubles| {
            if let Some(again) = doubles.repeat(&fault) {
                fault.backtrace = again.backtrace;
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

impl Doubles {
    /// The way to build the code of this number, if it is known.
    pub fn build_of(&self, code: u16) -> Option<&LineBuild> {
        self.builds.iter().rfind(|(number, _)| *number == code).map(|(_, build)| build)
    }

    /// The double of the code of this number. It is built if it must be.
    pub fn of(&mut self, code: u16) -> Result<&mut Double, &'static str> {
        let unknown = "the host did not build that code, or no longer has its sources";
        let build = self.build_of(code).ok_or(unknown)?;
        let place = self.kept.iter().position(|double| double.build.is_same_as(build));
        if place.is_none_or(|place| place + 1 < self.kept.len()) {
            let double = match place {
                Some(place) => self.kept.remove(place),
                None => self.build(build).ok_or("that code could not be built again")?,
            };
            self.kept.iter_mut().for_each(|other| other.library.rest());
            self.kept.push(double);
            self.kept.drain(..self.kept.len().saturating_sub(MAX_DOUBLES));
        }
        Ok(self.kept.last_mut().expect("it was found or added"))
    }

    fn build(&self, build: &LineBuild) -> Option<Double> {
        RunFolder::restore(&self.run_folder);
        let folder = tempfile::tempdir_in(&self.run_folder).ok()?;
        let copy = build.run(&self.job, folder.path())?;
        let (isolation, mut block) =
            Isolation::with_block(Some(self.limits), folder.path()).ok()?;
        let mut library = Library::open(copy, &isolation, &mut block, None).ok()?;
        library.mute(true);
        Some(Double { build: build.clone(), library, block, _folder: folder })
    }

    /// `None` unless it fails in the same way. Gameplay that is not deterministic may not.
    fn repeat(&mut self, fault: &Fault) -> Option<Fault> {
        let incident = fault.incident()?;
        let Double { library, block, .. } = self.of(incident.code).ok()?;
        let again = incident.repeat(library, block).and_then(Result::err);
        library.rest();
        // Faults come unasked, so they must not pile doubles up.
        self.kept.drain(..self.kept.len() - 1);
        again.filter(|again| !again.backtrace.is_empty()).filter(|again| match fault.kind {
            // Only the first of its messages need be the same.
            FaultKind::Panic => {
                again.message.starts_with(fault.message.lines().next().unwrap_or_default())
            }
            kind => again.kind == kind,
        })
    }
}

impl Double {
    /// Makes a call again, and returns the world that it leaves and what it did to one field.
    pub fn trace(&mut self, incident: &Incident, spot: &Spot) -> Result<(State, Trace), String> {
        let (outcome, trace) =
            self.library.tracing(spot, |it| incident.repeat(it, &mut self.block));
        let outcome = outcome.ok_or("that code has other types when it is built again")?;
        let state = outcome.map_err(|fault| format!("made again, that call ended in a {fault}"))?;
        Ok((state, trace))
    }
}
