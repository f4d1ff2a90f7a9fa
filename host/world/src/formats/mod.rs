//! Worlds and games as bytes: saves and replays.

pub(crate) mod replay;
pub(crate) mod save;
pub(crate) mod wire;

pub use replay::{Cue, Divergence, Replay, ReplayWriter};
pub use wire::Unreadable;
