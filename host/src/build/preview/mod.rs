//! Runs an edit before its build ends, by compiling only what has changed and what depends on that.
//!
//! ```text
//! idle:   source -> original -> base: the crate as a dylib, in which each function has a slot
//! save -+- source -> change -> patch -> pipeline -> a `Preview`: the patch fills the slots
//!       +- the real build, which replaces the preview or withdraws it
//! ```
//!
//! A preview is early, and never different. Wherever that is in doubt, some step here gives a
//! [`Waiting`], and the save waits for the real build as if this module were not there.

mod base;
mod bases;
mod change;
mod crates;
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
mod uses;
mod waiting;

use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::rustc::{Job, Recipe, rust_lld};
use super::watch::{Inputs, Saved};
use super::{Built, Outcome};
use crate::library::{LibraryCopy, Places};
use crate::platform;
use bases::Bases;
use patcher::{Order, Patcher, Wanted};
pub use waiting::{Early, Waiting};

/// How long a new library has the machine to itself, before a base is begun.
const CALM: Duration = Duration::from_millis(100);

/// Word from previews.
pub enum Ahead {
    /// What has come of the save with this number.
    Save(u64, Early<Preview>),
    /// Why no save will have one.
    Never(&'static str),
}

/// The saved code, ready to run ahead of its build.
pub struct Preview {
    /// The patch, which loads as any library does.
    pub library: LibraryCopy,
    /// It must be kept for as long as the library, whose base it holds.
    pub places: Places,
    /// When it was saved.
    pub saved_at: Instant,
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
    busy: Busy,
}

impl Previewer {
    pub(super) fn start(run_folder: &Path, report: impl Fn(Ahead) + Send + 'static) -> Self {
        let ((patches, orders), (bases, builds)) = (mpsc::channel(), mpsc::channel());
        let (wanted, base_job) = (Arc::<Wanted>::default(), Arc::<Job>::default());
        let patcher = Patcher::new(run_folder, wanted.clone());
        spawn(move || make_patches(patcher, &orders, report));
        let (to, builder) = (patches.clone(), Bases::new(run_folder, base_job.clone()));
        spawn(move || build_bases(builder, &builds, &to));
        Self { patches, bases, wanted, base_job, busy: Busy::default() }
    }

    /// Starts on a save, for which a real build is on its way.
    pub(super) fn saved(&self, saved: Saved) {
        let order = Order::Preview(saved, self.wanted.move_on());
        self.patches.send((order, self.busy.clone())).ok();
    }

    /// Says that the last real build has ended, and that no other is on its way.
    pub(super) fn rest(&self, built: &Built) {
        self.wanted.move_on();
        let order = match (&built.outcome, built.recipe.clone()) {
            (Outcome::Library(_), Some(recipe)) => {
                let build = Build { recipe, inputs: built.inputs.clone() };
                self.bases.send((build, self.busy.clone())).ok();
                Order::Rest
            }
            (Outcome::Library(_), None) => Order::Stop("the host cannot see how cargo calls rustc"),
            _ => Order::Rest,
        };
        self.patches.send((order, self.busy.clone())).ok();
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

fn make_patches(mut patcher: Patcher, orders: &Receiver<(Order, Busy)>, report: impl Fn(Ahead)) {
    while let Ok((order, _busy)) = orders.recv() {
        patcher.obey(order, &report);
        // Starting the next compiler at once would slow the loading of a preview.
        while let Ok((order, _busy)) = orders.recv_timeout(CALM / 3) {
            patcher.obey(order, &report);
        }
        patcher.get_ready();
    }
}

fn build_bases(
    mut bases: Bases,
    builds: &Receiver<(Build, Busy)>,
    patcher: &Sender<(Order, Busy)>,
) {
    platform::lower_priority();
    while let Ok(mut next) = builds.recv() {
        while let Ok(newer) = builds.recv_timeout(CALM) {
            next = newer;
        }
        let (build, busy) = next;
        let order = if !platform::HAS_PREVIEWS {
            Order::Stop("they need Linux with glibc, or Windows with Microsoft's tools")
        } else if rust_lld(&build.recipe).is_none() {
            Order::Stop("this Rust has no rust-lld; rustup's has")
        } else {
            Order::Base(bases.after(&build))
        };
        patcher.send((order, busy)).ok();
    }
}
