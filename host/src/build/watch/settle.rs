//! Decides when a file that is being saved is ready to read.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// Files that were saved, made or deleted.
#[derive(Clone, Debug)]
pub struct Saved {
    /// Their absolute paths.
    pub files: Vec<PathBuf>,
    /// When the last of them was.
    pub at: Instant,
}

/// What was last seen of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Closed by its writer, or renamed into place.
    Done,
    /// Written to, and perhaps not for the last time.
    Writing,
    /// Empty or missing, as many editors leave it for a moment in the middle of a save.
    Blank,
}

impl Stage {
    /// How long the file must then be left alone.
    fn quiet(self) -> Duration {
        Duration::from_millis(match self {
            Self::Done => 1,
            Self::Writing if crate::platform::REPORTS_CLOSED_FILES => 100,
            Self::Writing => 15,
            Self::Blank => 500,
        })
    }
}

/// The files that have changed and have not been passed on, each with when that was last seen.
#[derive(Default)]
pub struct Unsettled(BTreeMap<PathBuf, (Stage, Instant)>);

impl Unsettled {
    pub fn note(&mut self, file: PathBuf, stage: Stage, now: Instant) {
        self.0.insert(file, (stage, now));
    }

    /// Notes a file that was found changed, unless an event has said more about it already.
    pub fn suspect(&mut self, file: PathBuf, now: Instant) {
        self.0.entry(file).or_insert((Stage::Writing, now));
    }

    /// When the next file will be ready, if nothing more happens to it.
    pub fn deadline(&self) -> Option<Instant> {
        self.0.values().map(|(stage, seen)| *seen + stage.quiet()).min()
    }

    /// The files that are ready. `is_blank` looks at the disk, where the events cannot tell.
    pub fn take_ready(
        &mut self,
        now: Instant,
        is_blank: impl Fn(&PathBuf) -> bool,
    ) -> Option<Saved> {
        let ready = self.0.extract_if(.., |file, (stage, seen)| {
            let is_due = |stage: Stage| *seen + stage.quiet() <= now;
            if is_due(*stage) && is_blank(file) {
                *stage = Stage::Blank;
            }
            is_due(*stage)
        });
        let (files, times): (Vec<PathBuf>, Vec<Instant>) =
            ready.map(|(file, (_, seen))| (file, seen)).unzip();
        Some(Saved { files, at: times.into_iter().max()? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_truncated_file_is_awaited_until_it_is_written() {
        let (mut unsettled, start) = (Unsettled::default(), Instant::now());
        let at = |millis| start + Duration::from_millis(millis);
        unsettled.note("lib.rs".into(), Stage::Done, at(0));
        assert!(unsettled.take_ready(at(200), |_| true).is_none());
        unsettled.note("lib.rs".into(), Stage::Done, at(300));
        assert_eq!(unsettled.take_ready(at(301), |_| false).unwrap().at, at(300));
        assert_eq!(unsettled.deadline(), None);
    }

    #[test]
    fn a_file_that_stays_empty_is_passed_on_and_holds_up_no_other() {
        let (mut unsettled, start) = (Unsettled::default(), Instant::now());
        let is_blank = |file: &PathBuf| file.ends_with("empty.rs");
        unsettled.note("empty.rs".into(), Stage::Done, start);
        unsettled.note("lib.rs".into(), Stage::Done, start);
        let first = unsettled.take_ready(unsettled.deadline().unwrap(), is_blank).unwrap();
        let second = unsettled.take_ready(unsettled.deadline().unwrap(), is_blank).unwrap();
        assert_eq!((first.files, second.files), (vec!["lib.rs".into()], vec!["empty.rs".into()]));
    }
}
