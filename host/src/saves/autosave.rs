//! Saves the world every few seconds, on a thread of its own.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use std::{fs, io};

use hotshot_world::State;

const PERIOD: Duration = Duration::from_secs(3);

/// How many earlier runs' autosaves are kept, as `autosave-1.save` and so on.
const EARLIER_RUNS: u32 = 3;

pub struct Autosave {
    file: PathBuf,
    worlds: SyncSender<State>,
    failures: Receiver<String>,
    writer: JoinHandle<()>,
    /// The revision of the world that needs no saving.
    saved: u64,
    due: Instant,
}

impl Autosave {
    /// Nothing is written until the world differs from `start`. Unless this run was `resumed` from
    /// the file, what is there then belongs to another run, and is set aside.
    pub fn new(file: PathBuf, start: &State, resumed: bool) -> Self {
        let (worlds, inbox) = mpsc::sync_channel::<State>(1);
        let (failure, failures) = mpsc::sync_channel(1);
        let mut writer = Writer { file: file.clone(), is_ours: resumed };
        let writer = thread::spawn(move || {
            let mut was_failing = false;
            for state in inbox {
                let error = writer.write(&state).err();
                // A full disk is mentioned once, not every few seconds.
                if let (false, Some(error)) =
                    (std::mem::replace(&mut was_failing, error.is_some()), error)
                {
                    failure.try_send(format!("cannot autosave: {error}")).ok();
                }
            }
        });
        let (saved, due) = (start.revision(), Instant::now() + PERIOD);
        Self { file, worlds, failures, writer, saved, due }
    }

    pub fn file(&self) -> &Path {
        &self.file
    }

    /// When [`keep_up`](Self::keep_up) will have something to do.
    pub fn due(&self, state: &State) -> Option<Instant> {
        (state.revision() != self.saved).then_some(self.due)
    }

    /// Saves the world if it is time. Never waits for the disk. Returns an earlier failure.
    pub fn keep_up(&mut self, state: &State, now: Instant) -> Option<String> {
        if self.due(state).is_some_and(|due| due <= now) {
            self.due = now + PERIOD;
            if state.try_clone().is_ok_and(|copy| self.worlds.try_send(copy).is_ok()) {
                self.saved = state.revision();
            }
        }
        self.failures.try_recv().ok()
    }

    /// Saves the last world, and waits until it is on disk.
    pub fn finish(self, state: &State) -> Result<(), String> {
        if state.revision() != self.saved {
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
    fn write(&mut self, state: &State) -> Result<(), String> {
        self.make_room().map_err(|error| format!("{}: {error}", self.file.display()))?;
        state.save(&self.file).map_err(|problem| problem.to_string())
    }

    fn make_room(&mut self) -> io::Result<()> {
        fs::create_dir_all(self.file.parent().ok_or(io::ErrorKind::InvalidInput)?)?;
        if !self.is_ours && self.file.exists() {
            let earlier = |run: u32| self.file.with_file_name(format!("autosave-{run}.save"));
            for run in (1..EARLIER_RUNS).rev().filter(|run| earlier(*run).exists()) {
                fs::rename(earlier(run), earlier(run + 1))?;
            }
            // A copy, so that there is an autosave at every moment.
            fs::copy(&self.file, earlier(1))?;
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
        let autosave = Autosave::new(file.to_owned(), &state, resumed);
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
        let mut autosave = Autosave::new(file.clone(), &state, false);
        state.set_tick(7);
        let due = autosave.due(&state).unwrap();
        autosave.keep_up(&state, due - PERIOD / 2);
        assert_eq!(autosave.due(&state), Some(due));
        autosave.keep_up(&state, due);
        assert_eq!(autosave.due(&state), None);
        autosave.finish(&state).unwrap();
        assert_eq!(State::load(&file).unwrap().tick(), 7);
    }

    #[test]
    fn a_folder_that_cannot_be_made_is_reported() {
        let blocker = tempfile::NamedTempFile::new().unwrap();
        let error = run(&blocker.path().join("autosave.save"), false, 1).unwrap_err();
        assert!(error.starts_with("cannot autosave: "), "{error}");
    }
}
