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
use super::waiting::{Early, Waiting};
use super::{Ahead, Preview};
use crate::build::watch::Saved;

pub(super) enum Order {
    /// Use this base from now on; or else the last one, if there is any.
    Base(Early<Arc<Base>>),
    /// Preview a save, which has this number.
    Preview(Saved, u64),
    /// Say that no save will be previewed.
    Stop(&'static str),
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

    fn assign(&self, number: u64, rustc: &Arc<Process>) {
        let mut wanted = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if wanted.0 == number { wanted.1 = Arc::downgrade(rustc) } else { rustc.kill() }
    }
}

pub struct Patcher {
    run_folder: PathBuf,
    wanted: Arc<Wanted>,
    base: Early<Arc<Base>>,
    pipeline: Option<Pipeline>,
    /// The last one, whose compiler takes a while to end.
    spent: Option<Pipeline>,
    /// The source as it was last read, and those of its files that have not been saved since.
    source: Source,
    fresh: BTreeSet<PathBuf>,
}

impl Patcher {
    pub fn new(run_folder: &Path, wanted: Arc<Wanted>) -> Self {
        let (run_folder, source) = (run_folder.to_owned(), Source::default());
        let base = Err(Waiting::because("previews are still being prepared"));
        Self {
            run_folder,
            wanted,
            base,
            pipeline: None,
            spent: None,
            source,
            fresh: BTreeSet::new(),
        }
    }

    pub(super) fn obey(&mut self, order: Order, report: impl Fn(Ahead)) {
        match order {
            Order::Preview(saved, number) => {
                self.note(&saved);
                if self.wanted.is(number) {
                    report(Ahead::Save(number, self.preview(saved.at, number)));
                }
            }
            Order::Base(Ok(base)) if self.base.as_ref().is_ok_and(|it| Arc::ptr_eq(it, &base)) => {}
            Order::Base(Ok(base)) => {
                self.source = base.original.source.clone();
                (self.base, self.pipeline) = (Ok(base), None);
                self.read_all();
            }
            Order::Base(Err(why)) => {
                if !self.base.as_ref().is_ok_and(|base| base.check().is_ok()) {
                    (self.base, self.pipeline) = (Err(why), None);
                }
            }
            Order::Stop(why) => report(Ahead::Never(why)),
            Order::Rest => self.read_all(),
        }
    }

    /// Starts the compiler for the next save.
    pub fn get_ready(&mut self) {
        (self.spent, self.pipeline) = (None, self.take_pipeline().ok());
    }

    /// While there is time, rely on no watcher.
    fn read_all(&mut self) {
        self.fresh.clear();
        self.read().ok();
    }

    fn note(&mut self, saved: &Saved) {
        let Ok(project) = self.base.as_ref().map(|base| &base.toolchain.crates.folder) else {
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

    fn read(&mut self) -> Early<()> {
        let toolchain = &self.base.as_ref().map_err(Waiting::clone)?.toolchain;
        self.source = toolchain.read(&self.source, |file| self.fresh.contains(file))?;
        self.fresh = self.source.files.keys().cloned().collect();
        Ok(())
    }

    fn take_pipeline(&mut self) -> Early<Pipeline> {
        match self.pipeline.take() {
            Some(pipeline) => Ok(pipeline),
            None => Ok(Pipeline::start(&self.base.clone()?, &self.run_folder)?),
        }
    }

    fn preview(&mut self, saved_at: Instant, number: u64) -> Early<Preview> {
        let base = self.base.clone()?;
        base.check()?;
        let mut compile = || {
            self.read()?;
            let files = patch::write(&base.original, &self.source, &base.toolchain.words)?;
            let pipeline = self.take_pipeline()?;
            self.spent.insert(pipeline).finish(&files, |rustc| self.wanted.assign(number, rustc))
        };
        let library = compile().map_err(|why| base.toolchain.crates.locate(why))?;
        let places = Places { base, saved: self.source.clone() };
        let places = Box::new(move |report: &str| places.correct_report(report));
        Ok(Preview { library, places, saved_at })
    }
}
