//! Whether time passes.

use super::Fault;

/// Whether ticks should follow the clock.
pub enum Run {
    /// They should.
    Playing,
    /// The user has stopped time.
    Paused,
    /// Gameplay has, until it is fixed.
    Faulted {
        /// How.
        fault: Fault,
        /// The last good tick.
        tick: u64,
        /// Whether it was in `draw`, which is then not called again.
        in_draw: bool,
        /// Whether the user has stopped time too.
        is_paused: bool,
    },
}

impl Run {
    /// Whether the user has stopped time.
    pub fn is_paused(&self) -> bool {
        matches!(self, Self::Paused | Self::Faulted { is_paused: true, .. })
    }

    /// What has stopped the game, and its last good tick.
    pub fn fault(&self) -> Option<(&Fault, u64)> {
        match self {
            Self::Faulted { fault, tick, .. } => Some((fault, *tick)),
            _ => None,
        }
    }

    /// Stops time.
    pub fn pause(&mut self) {
        match self {
            Self::Faulted { is_paused, .. } => *is_paused = true,
            run => *run = Self::Paused,
        }
    }

    /// Forgets a fault, so that gameplay can try again.
    pub fn forgive(&mut self) {
        *self = if self.is_paused() { Self::Paused } else { Self::Playing };
    }

    /// Takes a better backtrace for the fault that has stopped the game, if it still has.
    pub fn locate_fault(&mut self, located: &Fault) {
        if let Self::Faulted { fault, .. } = self
            && fault.is_same_as(located)
        {
            fault.backtrace.clone_from(&located.backtrace);
        }
    }
}
