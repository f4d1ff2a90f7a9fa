//! How to run.

use std::path::PathBuf;

use hotshot_world::{GameFile, Problem};

use crate::build::Origin;
use crate::library::Limits;
use crate::player::Opening;
use crate::project::Project;

pub struct Options {
    pub project: Project,
    pub origin: Origin,
    /// The game's identity as it was at the start.
    pub game: GameFile,
    pub scene: String,
    pub seed: u64,
    pub opening: Opening,
    /// The pictures that could not be read.
    pub bad_sprites: Vec<Problem>,
    /// Where to write a replay.
    pub record: Option<PathBuf>,
    /// Whether stdin and stdout speak the control protocol.
    pub control: bool,
    pub paused: bool,
    /// Run this many ticks, print the state and end.
    pub ticks: Option<u64>,
    /// Whether saves are reloaded.
    pub watch: bool,
    /// Whether they are found by looking, and not by the system's events.
    pub poll: bool,
    /// Whether gameplay runs in a worker.
    pub isolate: bool,
    /// Whether saves run ahead of their builds.
    pub previews: bool,
    /// When a call there counts as a hang.
    pub limits: Limits,
    /// Whether this is a finished game, such as a bundle.
    pub is_shipped: bool,
}
