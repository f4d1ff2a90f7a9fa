//! Tells what a player earns from what only happens to their world.
//!
//! Play changes the persistent resources, and so does a jump to another world: a rewind, a load, a
//! loop's lap, a migration. Only the first is progress. So the ledger is closed before each jump and
//! opened after it, and counts what changes while it is open.

use crate::schema::PoolType;
use crate::{Lineage, Progress, State};

pub struct Ledger {
    /// All that the player has, as of the last [`note`](Self::note).
    pub earned: Progress,
    page: Page,
}

enum Page {
    /// With the persistent resources as they were at the last note.
    Open(State),
    Closed(Keep),
}

/// What of the player's own a world is given when they go on from it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Keep {
    Nothing,
    /// What has `#[keep_on_load]`.
    Records,
    All,
}

impl Ledger {
    pub fn new(earned: Progress) -> Self {
        Self { earned, page: Page::Closed(Keep::Nothing) }
    }

    /// Whether the world's values are someone else's, as a replay's are.
    pub fn is_foreign(&self) -> bool {
        matches!(self.page, Page::Closed(Keep::All))
    }

    /// Counts what has changed. True if anything has, or if the types are news.
    pub fn note(&mut self, world: &State, lineage: &Lineage) -> Result<bool, String> {
        let Page::Open(before) = &mut self.page else { return Ok(false) };
        // Code that declares none, perhaps for a moment, has nothing to say.
        if world.persistent_pools().next().is_none()
            || world.same_persistent(before) && self.earned.has_types_of(world)
        {
            return Ok(false);
        }
        let now = world.persistent_part();
        let before = std::mem::replace(before, now.try_clone()?);
        // After a rewind the world is behind, and a record that is set again must not lower the best.
        self.earned.change(&before, &now, lineage, PoolType::is_kept_on_load).map(|()| true)
    }

    pub fn close(&mut self, keep: Keep) {
        if !matches!(self.page, Page::Closed(more) if more > keep) {
            self.page = Page::Closed(keep);
        }
    }

    /// Lets the player go on from this world, if they have not yet.
    pub fn open(&mut self, world: &mut State, lineage: &Lineage) -> Result<(), String> {
        let Page::Closed(keep) = self.page else { return Ok(()) };
        self.give(keep, world, lineage)?;
        self.open_at(world.persistent_part());
        Ok(())
    }

    /// Counts what has changed since the persistent resources were these.
    pub fn open_at(&mut self, part: State) {
        self.page = Page::Open(part);
    }

    pub fn give(&self, keep: Keep, world: &mut State, lineage: &Lineage) -> Result<(), String> {
        let schema = world.blueprint().schema.clone();
        match keep {
            Keep::Nothing => Ok(()),
            Keep::Records => {
                self.earned.give(world, lineage, |it, _| schema.pools[it].is_kept_on_load())
            }
            Keep::All => self.earned.give(world, lineage, |_, _| true),
        }
    }
}
