//! Moves a world into a new blueprint, by name and all or nothing.
//!
//! A changed struct, a changed data file and an old save all come through here. The old world is
//! only read, so a refusal leaves it as it was.

mod compare;
mod convert;
mod differences;
mod heritage;
mod lineage;
mod mover;
mod pairing;
mod plan;
mod rows;
mod slots;
mod sparse;

use std::sync::Arc;

use hotshot_api::abi::{Header, Slot};

pub(crate) use crate::state::heritage::Heritage;
use crate::{Blueprint, PrefabPlan, State};
use convert::Tally;
pub(crate) use differences::Apart;
pub use lineage::Lineage;
use lineage::PREFABS;
use mover::Mover;
use pairing::Pairing;
pub(crate) use plan::{Plan, PoolPlan};

/// A world in its new blueprint.
pub struct Migrated {
    /// The world. Every handle into the old one means the same in it.
    pub state: State,
    /// What changed, a line each: "Health: added shield = 50".
    pub changes: Vec<String>,
}

/// Builds the world that `old` becomes under `blueprint`, or says why there is none. It takes their
/// types for one save apart; [`Lineage::migrate`] goes by what is known.
pub fn migrate(old: &State, blueprint: Arc<Blueprint>) -> Result<Migrated, String> {
    let plan = Plan::new(old.schema(), &blueprint.schema, Apart::OneSave);
    move_world(old, blueprint, &plan, Apart::OneSave)
}

impl Lineage {
    /// Builds the world that `old` becomes under `blueprint`, which has today's types, by the edits
    /// that were made in between. If those are not known, each guess is among the changes.
    pub fn migrate(&self, old: &State, blueprint: Arc<Blueprint>) -> Result<Migrated, String> {
        let (edition, apart) = self.place(old);
        let plan = Plan::new(old.schema(), &blueprint.schema, apart);
        let Migrated { mut state, mut changes } = move_world(old, blueprint, &plan, apart)?;

        let mut heritage =
            Heritage { edition: self.edition(), ..Heritage::clone(state.heritage()) };
        changes.extend(heritage.restore(old, &mut state, &plan, self));
        if let Some(edition) = edition {
            heritage.keep_lost(old, edition, &state, &plan);
        }
        state.set_heritage(Arc::new(heritage));
        Ok(Migrated { state, changes })
    }

    /// The edition of a world, and how far that is from today.
    pub(crate) fn place(&self, old: &State) -> (Option<u64>, Apart<'_>) {
        let edition = self.edition_of(old);
        (edition, edition.and_then(|it| self.since(it)).map_or(Apart::Unknown, Apart::Known))
    }

    /// Notes the prefabs that `new`, which `old` has just become, has under other names.
    pub(crate) fn note_prefabs(&mut self, old: &State, new: &mut State) {
        let prefabs = old.blueprint().prefabs.iter().enumerate();
        self.rename_prefabs(prefabs.filter_map(|(number, prefab)| {
            let today = new.prefab_of(*old.entities(number).first()?)?;
            (today != prefab.id).then(|| (prefab.id.to_string(), today.to_string()))
        }));
        new.set_heritage(Arc::new(Heritage {
            edition: self.edition(),
            ..Heritage::clone(new.heritage())
        }));
    }
}

fn move_world(
    old: &State,
    blueprint: Arc<Blueprint>,
    plan: &Plan,
    apart: Apart,
) -> Result<Migrated, String> {
    if !plan.differences.doubts.is_empty() {
        return Err(plan.differences.doubts.join("\n"));
    }
    let mut changes = plan.differences.changes.clone();
    let prefabs = pair_prefabs(old, &blueprint, plan, apart, &mut changes)?;

    let mut state = slots::carry_over(old, blueprint)?;
    *state.header_mut() = Header { tick: old.tick(), rng: old.rng(), ..*state.header() };
    state.set_effects_rng(old.effects_rng());
    let renumbered: Vec<_> =
        (0..old.blueprint().prefabs.len()).map(|from| prefabs.target(from)).collect();
    if renumbered.iter().zip(0..).any(|(to, from)| *to != Some(from)) {
        for slot in state.slots_mut().iter_mut().filter(|slot| slot.state != Slot::FREE) {
            slot.prefab =
                renumbered.get(usize::from(slot.prefab)).copied().flatten().unwrap_or(0) as u16;
        }
    }

    let mut mover = Mover { old, new: state, plan, tally: Tally::default(), changes };
    prefabs.pairs().try_for_each(|(to, from)| mover.move_prefab(from, to))?;
    for pool in 0..plan.pools.len() {
        if mover.moves_by_handle(pool) {
            mover.move_by_handle(pool, &prefabs)?;
        }
    }
    mover.move_resources_and_effects()?;

    let Mover { new, tally, mut changes, .. } = mover;
    changes.extend(tally.lost.iter().map(|(what, count)| format!("{what} in {count} live values")));
    Ok(Migrated { state: new, changes })
}

/// Pairs the prefabs, and refuses if any live entity would have no room.
fn pair_prefabs(
    old: &State,
    blueprint: &Blueprint,
    plan: &Plan,
    apart: Apart,
    changes: &mut Vec<String>,
) -> Result<Pairing, String> {
    let (before, after) = (&old.blueprint().prefabs, &blueprint.prefabs);
    let mut pairing = Pairing::new(before.len(), after.len());
    if let Apart::Known(steps) = apart {
        let origin = |to: usize| steps.origin(&[PREFABS.to_owned(), after[to].id.to_string()]);
        pairing.by_key(|from| before[from].id.to_string(), origin);
    }
    pairing.by_key(|from| before[from].id, |to| Some(after[to].id));
    // A rename: same place, same components.
    let alike = |from: usize, to: usize| {
        let kept =
            before[from].components.iter().filter_map(|(pool, _)| Some(plan.target(*pool)?.0));
        kept.eq(after[to].components.iter().map(|(pool, _)| *pool))
    };
    pairing
        .by_place(alike, |from, to| alike(from, to) && before[from].capacity == after[to].capacity);

    for (from, PrefabPlan { id, capacity, .. }) in before.iter().enumerate() {
        let live = old.occupancy(from).live;
        let Some(new) = pairing.target(from).map(|to| &after[to]) else {
            if live > 0 {
                return Err(format!(
                    "the prefab `{id}` is gone, but {live} of its entities are alive"
                ));
            }
            changes.push(format!("{id}: removed this prefab"));
            continue;
        };
        if new.capacity < live {
            return Err(format!(
                "`{id}`: a capacity of {} is below the {live} that are alive",
                new.capacity
            ));
        }
        if new.id != *id {
            changes.push(format!("{0}: renamed the prefab {id} to {0}", new.id));
        }
        if new.capacity != *capacity {
            changes.push(format!(
                "{}: changed the capacity from {capacity} to {}",
                new.id, new.capacity
            ));
        }
    }
    for prefab in pairing.added().map(|to| &after[to]) {
        changes.push(format!("{}: added this prefab", prefab.id));
    }
    Ok(pairing)
}
