//! The thread that turns a save into a preview.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Instant;

use super::base::Base;
use super::patch;
use super::pipeline::{Pipeline, Process};
use super::places::Places;
use super::source::Source;
use super::{Build, Preview};
use crate::build::watch::Saved;

pub(super) enum Order {
    /// Use this base from now on.
    Base(Arc<Base>),
    /// Preview a save, which has this number and comes after this build.
    Preview(Saved, u64, Option<Build>),
    /// There is time to get ready for the next save.
    Rest,
}

/// Which save is wanted, and the compiler that is at work on it.
#[derive(Default)]
pub struct Wanted(Mutex<(u64, Weak<Process>)>);

impl Wanted {
    /// Gives up on the last save, and returns a number for the next.
    pub fn move_on(&self) -> u64 {
        let (number, rustc) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        rustc.upgrade().inspect(|rustc| rustc.kill());
        *number += 1;
        *number
    }

    pub fn is(&self, number: u64) -> bool {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).0 == number
    }

    fn assign(&self, number: u64, rustc: &Arc<Process>) -> Option<()> {
        let mut wanted = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        (wanted.0 == number).then(|| wanted.1 = Arc::downgrade(rustc))
    }
}

pub struct Patcher {
    run_folder: PathBuf,
    wanted: Arc<Wanted>,
    base: Option<Arc<Base>>,
    waiting: Option<Pipeline>,
    /// The source as it was last read, and those of its files that have not been saved since.
    source: Source,
    fresh: BTreeSet<PathBuf>,
}

impl Patcher {
    pub fn new(run_folder: &Path, wanted: Arc<Wanted>) -> Self {
        let (run_folder, source) = (run_folder.to_owned(), Source::default());
        Self { run_folder, wanted, base: None, waiting: None, source, fresh: BTreeSet::new() }
    }

    pub(super) fn obey(&mut self, order: Order, report: impl Fn(Preview)) {
        match order {
            Order::Preview(saved, number, build) => {
                self.note(&saved);
                build.and_then(|build| self.preview(saved.at, number, &build)).map(report);
            }
            Order::Base(base) => {
                self.source = base.original.source.clone();
                (self.base, self.waiting) = (Some(base), None);
                self.read_all();
            }
            Order::Rest => self.read_all(),
        }
        self.waiting = self.take_pipeline();
    }

    /// While there is time, rely on no watcher.
    fn read_all(&mut self) {
        self.fresh.clear();
        self.read();
    }

    fn note(&mut self, saved: &Saved) {
        let Some(project) = self.base.as_ref().map(|base| base.toolchain.recipe.folder()) else {
            return;
        };
        for file in saved.files.iter().map(|file| file.strip_prefix(project).unwrap_or(file)) {
            self.fresh.remove(file);
            // A path that is not a module's may be another name for any of them.
            if !self.source.files.contains_key(file) {
                self.fresh.clear();
            }
        }
    }

    fn read(&mut self) -> Option<()> {
        let toolchain = &self.base.as_ref()?.toolchain;
        let is_fresh = |file: &Path| self.fresh.contains(file);
        self.source = self.source.update(&toolchain.root, is_fresh, |it| toolchain.read(it))?;
        self.fresh = self.source.files.keys().cloned().collect();
        Some(())
    }

    fn take_pipeline(&mut self) -> Option<Pipeline> {
        self.waiting.take().or_else(|| Pipeline::start(self.base.as_ref()?, &self.run_folder))
    }

    fn preview(&mut self, saved_at: Instant, number: u64, build: &Build) -> Option<Preview> {
        let base = self.base.clone().filter(|_| self.wanted.is(number))?;
        let is_only_code = Arc::ptr_eq(&base.toolchain.recipe, &build.recipe)
            && build.recipe.still_holds()
            && build.inputs.only_gameplay_changed()
            && base.includes_the_same();
        is_only_code.then_some(())?;
        self.read()?;
        let files = patch::write(&base.original, &self.source)?;

        self.wanted.is(number).then_some(())?;
        let pipeline = self.take_pipeline()?;
        self.wanted.assign(number, &pipeline.rustc)?;
        let library = pipeline.finish(&files)?;
        let places = Places { base, saved: self.source.clone() };
        let places = Box::new(move |report: &str| places.correct_report(report));
        Some(Preview { library, places, saved_at, number })
    }
}
