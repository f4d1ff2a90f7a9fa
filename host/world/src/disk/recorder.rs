//! Writes a replay to a file.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use hotshot_api::Input;

use super::write_atomically;
use crate::{Problem, ReplayWriter, State};

/// A replay that is being written. Each tick goes to the file at once, so a game that is killed
/// loses nothing. After an error, drop the recorder: the file plays up to there.
///
/// ```no_run
/// # use hotshot_world::{Problem, Recorder, State};
/// # fn play(state: &mut State, input: &hotshot_api::Input, tick: fn(&mut State)) -> Result<(), Problem> {
/// let mut recorder = Recorder::create("bug.replay".as_ref(), state)?;
/// for _ in 0..600 {
///     recorder.before_tick(state)?;
///     tick(state);
///     recorder.after_tick(state, input)?;
/// }
/// recorder.finish(state)
/// # }
/// ```
pub struct Recorder {
    /// What makes the bytes.
    pub writer: ReplayWriter,
    /// Where they go.
    pub file: File,
    path: PathBuf,
}

impl Recorder {
    /// Starts a replay at `state`, in place of any file at `path`.
    pub fn create(path: &Path, state: &State) -> Result<Self, Problem> {
        let (mut writer, mut start) = (ReplayWriter::new(state), Vec::new());
        // All at once, so that a full disk leaves whatever was there.
        let file = (writer.drain_into(&mut start))
            .and_then(|()| write_atomically(path, &start))
            .and_then(|()| File::options().append(true).open(path));
        Ok(Self { writer, file: file.map_err(unwritable(path))?, path: path.to_owned() })
    }

    /// See [`ReplayWriter::before_tick`].
    pub fn before_tick(&mut self, state: &State) -> Result<(), Problem> {
        self.writer.before_tick(state);
        self.drain()
    }

    /// See [`ReplayWriter::after_tick`].
    pub fn after_tick(&mut self, state: &State, input: &Input) -> Result<(), Problem> {
        self.writer.after_tick(state, input);
        self.drain()
    }

    /// See [`ReplayWriter::finish`].
    pub fn finish(mut self, state: &State) -> Result<(), Problem> {
        self.writer.finish(state);
        self.drain()
    }

    fn drain(&mut self) -> Result<(), Problem> {
        self.writer.drain_into(&mut self.file).map_err(unwritable(&self.path))
    }
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> Problem {
    move |error| Problem::new(path, format!("cannot be written: {error}"))
}
