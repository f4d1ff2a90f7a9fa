//! Saves the world every few seconds, on a thread of its own.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::Duration;
use std::{fs, io};

use hotshot_world::{State, write_atomically};

use super::Folders;

const PERIOD: Duration = Duration::from_secs(3);

/// How many earlier runs' autosaves are kept, as `autosave-1.save` and so on.
const EARLIER_RUNS: u32 = 3;

pub struct Autosave {
    file: PathBuf,
    worlds: SyncSender<State>,
    failures: Receiver<String>,
    is_failing: Arc<AtomicBool>,
    writer: JoinHandle<()>,
    /// The revision of the world that needs no saving.
    saved: u64,
    due: Duration,
}

impl Autosave {
    pub const FILE: &str = "autosave.save";

    /// Nothing is written until the world differs from `start`. Unless the file `is_ours`, as
    /// after resuming from it, what is there then belongs to another run, and is set aside.
    pub fn new(file: PathBuf, start: &State, is_ours: bool, now: Duration) -> Self {
        let (worlds, inbox) = mpsc::sync_channel::<State>(1);
        let (failure, failures) = mpsc::sync_channel(1);
        let mut writer = Writer { file: file.clone(), is_ours };
        let is_failing = Arc::new(AtomicBool::new(false));
        let was_failing = is_failing.clone();
        let writer = thread::spawn(move || {
            for state in inbox {
                let error = writer.write(&state).err();
                // A full disk is mentioned once, not every few seconds.
                if let (false, Some(error)) =
                    (was_failing.swap(error.is_some(), Ordering::Relaxed), error)
                {
                    failure
                        .try_send(format!("cannot autosave: {}: {error}", writer.file.display()))
                        .ok();
                }
            }
        });
        let (saved, due) = (start.revision(), now + PERIOD);
        Self { file, worlds, failures, is_failing, writer, saved, due }
    }

    /// The one to resume from: that of this kind of run, or else that of the other kind.
    pub fn last(project: &Path, has_window: bool) -> Result<PathBuf, String> {
        Folders::of_run(has_window).ok_or(Folders::NO_HOME)?;
        let folders = [has_window, !has_window].into_iter().filter_map(Folders::of_run);
        let mut files = folders.map(|it| it.of_project("saves", project).join(Self::FILE));
        Ok(files.find(|file| file.exists()).ok_or("this project has no autosave yet")?)
    }

    pub fn file(&self) -> &Path {
        &self.file
    }

    fn is_behind(&self, state: &State) -> bool {
        state.revision() != self.saved || self.is_failing.load(Ordering::Relaxed)
    }

    /// Saves the world if that is due, without waiting for the disk. Returns when it will be next.
    pub fn keep_up(&mut self, state: &State, now: Duration) -> Option<Duration> {
        if self.is_behind(state) && self.due <= now {
            self.due = now + PERIOD;
            if state.try_clone().is_ok_and(|copy| self.worlds.try_send(copy).is_ok()) {
                self.saved = state.revision();
            }
        }
        self.is_behind(state).then_some(self.due)
    }

    /// Why an earlier world could not be saved.
    pub fn failure(&self) -> Option<String> {
        self.failures.try_recv().ok()
    }

    /// Saves the last world, and waits until it is on disk.
    pub fn finish(self, state: &State) -> Result<(), String> {
        if self.is_behind(state) {
            self.worlds.send(state.try_clone()?).ok();
        }
        drop(self.worlds);
        self.writer.join().ok();
        self.failures.try_recv().map_or(Ok(()), Err)
    }
}

struct Writer {
    file: PathBuf,
    is_ours: bool,
}

impl Writer {
    fn write(&mut self, state: &State) -> io::Result<()> {
        fs::create_dir_all(self.file.parent().ok_or(io::ErrorKind::InvalidInput)?)?;
        if self.is_ours || !self.file.exists() {
            write_atomically(&self.file, &state.to_save())?;
        } else {
            // Nothing older is touched until the new world is whole on disk, and then only by name.
            let name = |run: &dyn Display| self.file.with_file_name(format!("autosave-{run}.save"));
            write_atomically(&name(&"next"), &state.to_save())?;
            // Into the first gap, so that a try that fails halfway pushes out nothing more.
            let gap = (1..EARLIER_RUNS).find(|run| !name(run).exists()).unwrap_or(EARLIER_RUNS);
            (1..gap).rev().try_for_each(|run| fs::rename(name(&run), name(&(run + 1))))?;
            fs::rename(&self.file, name(&1))?;
            fs::rename(name(&"next"), &self.file)?;
        }
        self.is_ours = true;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::world;

    /// A run that ends on this tick.
    fn run(file: &Path, resumed: bool, tick: u64) -> Result<(), String> {
        let mut state = world(4);
        let autosave = Autosave::new(file.to_owned(), &state, resumed, Duration::ZERO);
        if tick > 0 {
            state.set_tick(tick);
        }
        autosave.finish(&state)
    }

    #[test]
    fn earlier_runs_are_set_aside_unless_resumed_and_an_idle_run_writes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("new/autosave.save");
        for (resumed, tick) in [(false, 1), (false, 2), (true, 3), (false, 4), (false, 0)] {
            run(&file, resumed, tick).unwrap();
        }
        let tick = |name| State::load(&file.with_file_name(name)).ok().map(|state| state.tick());
        let found = ["autosave.save", "autosave-1.save", "autosave-2.save", "autosave-3.save"];
        assert_eq!(found.map(tick), [Some(4), Some(3), Some(1), None]);
    }

    #[test]
    fn it_saves_when_due_and_then_rests_until_a_change() {
        let folder = tempfile::tempdir().unwrap();
        let (file, mut state) = (folder.path().join("autosave.save"), world(4));
        let mut autosave = Autosave::new(file.clone(), &state, false, Duration::ZERO);
        state.set_tick(7);
        assert_eq!(autosave.keep_up(&state, Duration::ZERO), Some(PERIOD));
        assert_eq!(autosave.keep_up(&state, PERIOD), None);
        assert_eq!(autosave.keep_up(&world(4), PERIOD), Some(2 * PERIOD));
        autosave.finish(&state).unwrap();
        assert_eq!(State::load(&file).unwrap().tick(), 7);
    }

    #[test]
    fn a_world_that_cannot_be_written_costs_no_older_one() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join(Autosave::FILE);
        (1..=4).for_each(|tick| run(&file, false, tick).unwrap());
        // Whatever stops the write, such as a full disk.
        fs::create_dir(file.with_file_name("autosave-next.save")).unwrap();
        (5..=8).for_each(|tick| assert!(run(&file, false, tick).is_err()));
        let tick =
            |run| State::load(&file.with_file_name(format!("autosave{run}.save"))).unwrap().tick();
        assert_eq!(["", "-1", "-2", "-3"].map(tick), [4, 3, 2, 1]);
    }

    #[test]
    fn a_folder_that_cannot_be_made_is_reported() {
        let blocker = tempfile::NamedTempFile::new().unwrap();
        let error = run(&blocker.path().join("autosave.save"), false, 1).unwrap_err();
        assert!(error.starts_with("cannot autosave: "), "{error}");
    }
}
