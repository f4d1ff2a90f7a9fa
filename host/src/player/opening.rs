//! The file that a run starts from. It is read before anything is built, so a bad one is refused
//! at once.

use std::path::{Path, PathBuf};

use hotshot_world::{Cue, Problem, Replay, State};

use super::Autosave;

#[derive(Default)]
pub enum Opening {
    /// The scene, from its start.
    #[default]
    Fresh,
    /// The same, with the reason why it is not the autosave.
    NotResumed(String),
    Autosave(PathBuf, State),
    Save(PathBuf, State),
    Replay(PathBuf, State, Box<Replay>),
}

impl Opening {
    pub fn save(file: &Path) -> Result<Self, Problem> {
        Ok(Self::Save(file.to_owned(), State::load(file)?))
    }

    pub fn replay(file: &Path) -> Result<Self, Problem> {
        let mut replay = Replay::open(file)?;
        let Some(Cue::World(state)) = replay.next_cue()? else {
            unreachable!("a replay starts with a world")
        };
        Ok(Self::Replay(file.to_owned(), state, Box::new(replay)))
    }

    /// It cannot fail, so that `--resume` can stay in a script that restarts the host.
    pub fn autosave(project: &Path, has_window: bool) -> Self {
        let opened =
            Autosave::last(project, has_window).and_then(|file| match State::load(&file) {
                Ok(state) => Ok(Self::Autosave(file, state)),
                Err(problem) => Err(problem.to_string()),
            });
        opened.unwrap_or_else(Self::NotResumed)
    }

    /// The world to go on from, and its file.
    pub fn world(&self) -> Option<(&Path, &State)> {
        match self {
            Self::Fresh | Self::NotResumed(_) => None,
            Self::Autosave(file, state)
            | Self::Save(file, state)
            | Self::Replay(file, state, _) => Some((file, state)),
        }
    }
}
