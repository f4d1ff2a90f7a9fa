//! When to build, and whether a finished build is still wanted.
//!
//! ```text
//!          saved               saved
//!   Idle --------> Building --------> Stale
//!     ^               |  ^              |
//!     +-- finished ---+  +-- finished --+
//!         (load it)          (build again)
//! ```
//!
//! Nothing waits to see whether more saves will come. A build starts at once, and one that a later
//! save has made stale is cancelled and never loaded.

use std::time::Instant;

/// How much a build is to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    /// No more than the changes to its inputs call for.
    Changes,
    /// Ask cargo, whatever has changed.
    Everything,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Machine {
    Idle,
    Building { saved_at: Instant },
    Stale { saved_at: Instant, next: Scope },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Build(Scope),
    Cancel,
    /// Use the build, whose sources were saved at this time.
    Load(Instant),
    Nothing,
}

impl Machine {
    pub fn saved(&mut self, scope: Scope, saved_at: Instant) -> Action {
        let (next, action) = match *self {
            Self::Idle => (Self::Building { saved_at }, Action::Build(scope)),
            Self::Building { .. } => (Self::Stale { saved_at, next: scope }, Action::Cancel),
            Self::Stale { next, .. } => {
                (Self::Stale { saved_at, next: next.max(scope) }, Action::Nothing)
            }
        };
        *self = next;
        action
    }

    /// When the sources that are wanted were saved.
    pub fn saved_at(&self) -> Option<Instant> {
        match *self {
            Self::Idle => None,
            Self::Building { saved_at } | Self::Stale { saved_at, .. } => Some(saved_at),
        }
    }

    pub fn finished(&mut self) -> Action {
        let (next, action) = match *self {
            Self::Idle => (Self::Idle, Action::Nothing),
            Self::Building { saved_at } => (Self::Idle, Action::Load(saved_at)),
            Self::Stale { saved_at, next } => (Self::Building { saved_at }, Action::Build(next)),
        };
        *self = next;
        action
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn one_save_is_one_build() {
        let (mut machine, now) = (Machine::Idle, Instant::now());
        assert_eq!(machine.saved(Scope::Changes, now), Action::Build(Scope::Changes));
        assert_eq!(machine.finished(), Action::Load(now));
        assert_eq!(machine, Machine::Idle);
    }

    #[test]
    fn saves_during_a_build_become_one_more_build_of_the_widest_scope() {
        let (mut machine, first) = (Machine::Idle, Instant::now());
        let last = first + Duration::from_millis(100);
        machine.saved(Scope::Changes, first);
        assert_eq!(machine.saved(Scope::Everything, first), Action::Cancel);
        assert_eq!(machine.saved(Scope::Changes, last), Action::Nothing);
        assert_eq!(machine.finished(), Action::Build(Scope::Everything));
        assert_eq!(machine.finished(), Action::Load(last));
    }
}
