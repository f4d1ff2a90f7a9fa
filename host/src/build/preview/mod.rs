//! Runs an edit before its build ends, by compiling only the functions that changed.
//!
//! ```text
//! idle:   source -> original -> base: the crate as a dylib, in which each function has a slot
//! save -+- source -> change -> patch -> pipeline -> a `Preview`: the patch fills the slots
//!       +- the real build, which replaces the preview or withdraws it
//! ```
//!
//! A preview is early, and never different. Wherever that is in doubt, some step here gives `None`,
//! and the save waits for the real build as if this module were not there.

mod base;
mod change;
mod original;
mod patch;
mod patcher;
mod pipeline;
mod places;
mod pointers;
mod source;
#[cfg(test)]
mod tests;
mod toolchain;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::rustc::{Job, Recipe};
use super::watch::{Inputs, Saved};
use crate::library::{LibraryCopy, Places};
use crate::platform;
use base::Base;
use patcher::{Order, Patcher, Wanted};
use toolchain::Toolchain;

/// How long a new library has the machine to itself, before a base is begun.
const CALM: Duration = Duration::from_millis(100);

/// The saved code, ready to run ahead of its build.
pub struct Preview {
    /// The patch, which loads as any library does.
    pub library: LibraryCopy,
    /// It must be kept for as long as the library, whose base it holds.
    pub places: Places,
    /// When it was saved.
    pub saved_at: Instant,
    /// Counts the saves.
    pub number: u64,
}

/// What previews need to know of the last real build.
#[derive(Clone)]
pub struct Build {
    pub recipe: Arc<Recipe>,
    pub inputs: Arc<Inputs>,
}

/// A copy goes along with each order, so that counting them says whether any is unfinished.
type Busy = Arc<()>;

/// The game's end of two threads: one builds bases, and the other patches.
pub struct Previewer {
    patches: Sender<(Order, Busy)>,
    bases: Sender<(Build, Busy)>,
    wanted: Arc<Wanted>,
    base_job: Arc<Job>,
    pub(super) last_build: Option<Build>,
    busy: Busy,
}

impl Previewer {
    pub(super) fn start(run_folder: &Path, report: impl Fn(Preview) + Send + 'static) -> Self {
        let ((patches, orders), (bases, builds)) = (mpsc::channel(), mpsc::channel());
        let (wanted, base_job) = (Arc::<Wanted>::default(), Arc::<Job>::default());
        let mut patcher = Patcher::new(run_folder, wanted.clone());
        spawn(move || {
            for (order, _busy) in orders {
                patcher.obey(order, &report);
            }
        });
        let (to, run_folder, job) = (patches.clone(), run_folder.to_owned(), base_job.clone());
        spawn(move || build_bases(&builds, &to, run_folder, &job));
        Self { patches, bases, wanted, base_job, last_build: None, busy: Busy::default() }
    }

    /// Starts on a save, for which a real build is on its way.
    pub(super) fn saved(&self, saved: Saved) {
        let order = Order::Preview(saved, self.wanted.move_on(), self.last_build.clone());
        self.patches.send((order, self.busy.clone())).ok();
    }

    /// Says that the last real build has ended, and that no other is on its way.
    pub(super) fn rest(&self, has_compiled: bool) {
        self.wanted.move_on();
        self.patches.send((Order::Rest, self.busy.clone())).ok();
        if let Some(build) = self.last_build.as_ref().filter(|_| has_compiled) {
            self.bases.send((build.clone(), self.busy.clone())).ok();
        }
    }

    /// Whether neither a later save nor the real build has overtaken the preview of this number.
    pub fn wants(&self, number: u64) -> bool {
        self.wanted.is(number)
    }

    /// Says whether a base or a patch is being made.
    pub fn state(&self) -> &'static str {
        if Arc::strong_count(&self.busy) > 1 { "busy" } else { "idle" }
    }
}

impl Drop for Previewer {
    fn drop(&mut self) {
        self.wanted.move_on();
        self.base_job.close();
    }
}

/// The parser recurses on a long expression, and an overflow would end the host.
fn spawn(work: impl FnOnce() + Send + 'static) {
    thread::Builder::new().stack_size(256 << 20).spawn(work).ok();
}

/// The last base serves until the next is ready, since a patch may span any number of saves.
fn build_bases(
    builds: &Receiver<(Build, Busy)>,
    patcher: &Sender<(Order, Busy)>,
    run_folder: PathBuf,
    job: &Job,
) {
    platform::lower_priority();
    let mut last: Option<Arc<Base>> = None;
    while let Ok(mut next) = builds.recv() {
        while let Ok(newer) = builds.recv_timeout(CALM) {
            next = newer;
        }
        let (Build { recipe, inputs }, busy) = next;
        let known = last.as_ref().map(|last| last.toolchain.clone());
        let known = known.filter(|toolchain| Arc::ptr_eq(&toolchain.recipe, &recipe));
        let Some(toolchain) = known.or_else(|| Toolchain::of(recipe).map(Arc::new)) else {
            continue;
        };
        if let Some(base) = Base::build(toolchain, &inputs, last.as_deref(), &run_folder, job) {
            patcher.send((Order::Base(last.insert(Arc::new(base)).clone()), busy)).ok();
        }
    }
}
