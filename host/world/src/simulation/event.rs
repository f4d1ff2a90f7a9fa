//! What a simulation has to tell whoever drives it.

use hotshot_api::{Request, Text};

use super::{Fault, Refusal};
use crate::{Block, Divergence, NonFinite, Progress, State};

/// Something that happened.
#[allow(missing_docs, reason = "each variant's line explains its fields")]
pub enum Event {
    /// Gameplay asks for this. In a loop or a replay only sounds get through: what was played before
    /// may be heard again, but leaves nothing behind.
    Request(Request),
    /// It asks for this world, which the asking call has left, to be saved in a slot.
    Save(Text<24>, Result<State, String>),
    /// All that the player has earned, of which something is new.
    Earned(Progress),
    /// A preview has begun. What is asked for from now on may yet be taken back.
    OnTrial,
    /// All since then stands.
    Confirmed,
    /// None of it does.
    TakenBack,
    /// Gameplay has stopped, and `tick` is its last good one.
    Fault { fault: Fault, tick: u64 },
    /// A number went wrong by this tick, in an entity of this prefab.
    NonFinite { found: NonFinite, prefab: Option<String>, tick: u64 },
    /// A scene has started, for which the data files were read again.
    SceneStarted,
    /// Gameplay asked for a scene that cannot start, and the old one goes on.
    SceneRefused(Refusal),
    /// Another moment is being looked at.
    Moved,
    /// The same moment may now have another future.
    Changed,
    /// Play goes on from the past, which took these changes to suit today's code and data.
    LeftPast(Vec<String>),
    /// A lap has ended, in a world of this hash.
    Looped { from: u64, to: u64, hash: u64 },
    /// The same code, world and input have led to two worlds, which differ first in this field.
    Drifted { tick: u64, field: String },
    /// A replay has gone another way than its recording.
    ReplayDiverged(Divergence),
    /// It has no more ticks, and time has stopped.
    ReplayEnded { tick: u64, diverged: bool },
    /// It was left before its end.
    ReplayStopped,
    /// Something went wrong that stops nothing.
    Trouble(String),
}

impl Event {
    /// What the call that has left this world asked for, but for a scene.
    pub(super) fn asked(block: &Block, world: &State) -> impl Iterator<Item = Self> {
        block.requests().filter_map(|request| match request {
            Request::Scene(_) => None,
            Request::Save(slot) => Some(Self::Save(slot, world.try_clone())),
            request => Some(Self::Request(request)),
        })
    }
}
