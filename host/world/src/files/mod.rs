//! Worlds and games on disk: saves and replays.

mod atomic;
pub(crate) mod replay;
pub(crate) mod save;
pub(crate) mod wire;

pub use atomic::{clear_half_written, write_atomically};
pub use replay::{Cue, Divergence, Recorder, Replay};
