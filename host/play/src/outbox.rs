//! The door through which all that lasts leaves a game. It is shut while a preview runs, because a
//! tick that may yet be taken back must leave nothing behind.

use std::collections::VecDeque;

use hotshot_api::SoundId;
use hotshot_world::State;

use crate::Profile;
use crate::store::Entry;

/// What a tick has asked for that cannot be undone.
pub enum Lasting {
    Store(Entry),
    Quit,
}

/// What ticks change at once, because the next may depend on it.
pub struct Before {
    pub profile: Profile,
    pub music: SoundId,
}

#[derive(Default)]
pub struct Outbox {
    waiting: VecDeque<Lasting>,
    /// While the door is shut, what there is to go back to.
    shut: Option<Before>,
}

impl Outbox {
    pub fn put(&mut self, lasting: Lasting) {
        self.waiting.push_back(lasting);
    }

    /// The next that may leave.
    pub fn release(&mut self) -> Option<Lasting> {
        self.is_open().then(|| self.waiting.pop_front())?
    }

    pub fn is_open(&self) -> bool {
        self.shut.is_none()
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    pub fn shut(&mut self, before: Before) {
        self.shut = Some(before);
    }

    pub fn open(&mut self) {
        self.shut = None;
    }

    /// Drops all that waits, and opens.
    pub fn take_back(&mut self) -> Option<Before> {
        self.waiting.clear();
        self.shut.take()
    }

    /// The world that waits to be saved in the slot of this file.
    pub fn slot(&self, file: &str) -> Option<&State> {
        self.waiting.iter().rev().find_map(|lasting| match lasting {
            Lasting::Store(Entry::Slot(name, world)) if name == file => Some(world),
            _ => None,
        })
    }
}
