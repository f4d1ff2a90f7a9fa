//! Carries the table of entity slots into a new world.

use std::sync::Arc;

use hotshot_api::abi::{NO_SLOT, Slot};

use super::Heritage;
use crate::{Blueprint, State};

/// Giving up slots changes which handles come next, so a few too many are left alone.
const MAX_SPARE_SLOTS: usize = 4096;

/// An empty world with `old`'s slots, less those that a capacity, since lowered, has left behind.
pub fn carry_over(old: &State, blueprint: Arc<Blueprint>) -> Result<State, String> {
    let (all, room) = (old.slots(), blueprint.entity_capacity());
    let mut len = all.len();
    if len > room + MAX_SPARE_SLOTS {
        len = all
            .iter()
            .rposition(|slot| slot.state != Slot::FREE)
            .map_or(0, |last| last + 1)
            .max(room);
    }
    let (kept, dropped) = all.split_at(len);
    let mut heritage = Heritage { edition: 0, ..Heritage::clone(old.heritage()) };
    heritage.spent_generation =
        dropped.iter().map(|slot| slot.generation).fold(heritage.spent_generation, u32::max);

    let mut state = State::with_slots(blueprint, kept, old.header().free_slot, old.seed())?;
    let slots = state.slots_mut();
    slots[len..].iter_mut().for_each(|slot| slot.generation = heritage.spent_generation);
    if !dropped.is_empty() {
        let mut next = NO_SLOT;
        for (index, slot) in
            slots.iter_mut().enumerate().rev().filter(|(_, it)| it.state == Slot::FREE)
        {
            slot.row = std::mem::replace(&mut next, index as u32);
        }
        state.header_mut().free_slot = next;
    }
    state.set_heritage(Arc::new(heritage));
    Ok(state)
}
