//! What a player has earned: the values of the `Persistent` resources, by struct and field.
//!
//! It outlasts any one version of the code, so it keeps what today's types have no place for.

mod merge;
mod part;
mod spare;

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::migrate::{Apart, Heritage, Plan};
use crate::schema::{PoolType, Schema};
use crate::{Blueprint, Lineage, State, Unreadable};
use part::resources;
use spare::{Spare, name_of};

/// The persistent resources of every version of a game. A copy is cheap.
#[derive(Clone)]
pub struct Progress {
    /// A world with nothing but the resources of the code that last changed it.
    known: Arc<State>,
    /// The edits that led to those, as far as this run has seen them.
    lineage: Lineage,
    /// By a name such as `Purse.keys`, the fields that `known` lacks, or has only a part of.
    spare: BTreeMap<String, Arc<Spare>>,
}

impl Default for Progress {
    fn default() -> Self {
        Self::of(&resources(Vec::new()))
    }
}

impl Progress {
    /// That of a world, and no more.
    pub(crate) fn of(world: &State) -> Self {
        let lineage = Lineage::default();
        Self { known: Arc::new(world.persistent_part()), lineage, spare: BTreeMap::new() }
    }

    /// Reads what [`to_save`](Self::to_save) wrote.
    pub fn from_save(file: &[u8]) -> Result<Self, Unreadable> {
        let stored = State::from_save(file)?;
        let pools = stored.schema().pools.iter().enumerate();
        let spare = pools.filter(|(_, pool)| Spare::is_one(pool)).map(|(number, pool)| {
            let value = stored.values(number).to_vec();
            (pool.name.clone(), Arc::new(Spare { pool: pool.clone(), value }))
        });
        Ok(Self { spare: spare.collect(), ..Self::of(&stored) })
    }

    /// A save of a world that has these resources alone.
    pub fn to_save(&self) -> Vec<u8> {
        let known = self.known.persistent_pools();
        let known = known.map(|(number, pool)| (pool.clone(), self.known.values(number).to_vec()));
        let spare = self.spare.values().map(|it| (it.pool.clone(), it.value.clone()));
        let mut world = resources(known.chain(spare).collect());
        world.set_heritage(self.known.heritage().clone());
        world.to_save()
    }

    /// Whether it was last changed under the types that this world has.
    pub(crate) fn has_types_of(&self, world: &State) -> bool {
        world.persistent_pools().map(|(_, pool)| pool).eq(&self.known.schema().pools)
    }

    /// Whether both were last changed under the same types.
    pub fn has_same_types(&self, other: &Self) -> bool {
        self.has_types_of(&other.known)
    }

    /// Takes over what a game has changed between two moments, and keeps the rest as it is.
    pub fn merge(&mut self, before: &Self, after: &Self) -> Result<(), String> {
        let mut base = State::new(after.known.blueprint().clone(), 0)?;
        before.give(&mut base, &after.lineage, |_, _| true)?;
        self.change(&base, &after.known, &after.lineage, |_| true)
    }

    /// The same between two worlds of today's types. A field that has changed here too is replaced,
    /// unless its pool `is_merged`.
    pub(crate) fn change(
        &mut self,
        before: &State,
        after: &State,
        lineage: &Lineage,
        is_merged: fn(&PoolType) -> bool,
    ) -> Result<(), String> {
        let mut next = before.try_clone()?;
        self.give(&mut next, lineage, |_, _| true)?;
        self.set_aside_for(after.schema(), lineage);
        for (number, pool) in after.persistent_pools() {
            for leaf in pool.ty.leaves() {
                let (ty, name) = (&leaf.field.ty, name_of(pool, &leaf));
                let [old, new] = [before, after].map(|it| &it.values(number)[leaf.range()]);
                let (own, is_changed) =
                    (&mut next.values_mut(number)[leaf.range()], !ty.same_value(old, new));
                if is_changed && is_merged(pool) {
                    merge::merge(ty, old, new, own, pool.is_kept_on_load());
                } else if is_changed {
                    own.copy_from_slice(new);
                }
                if is_changed || self.spare.get(&name).is_some_and(|it| it.fits_whole(&leaf)) {
                    self.spare.remove(&name);
                }
            }
        }
        next.set_heritage(Arc::new(Heritage::new(lineage.edition())));
        (self.known, self.lineage) = (Arc::new(next), lineage.clone());
        Ok(())
    }

    /// Keeps a spare of each field that `today` would lose, in whole or in part.
    fn set_aside_for(&mut self, today: &Schema, lineage: &Lineage) {
        let apart = lineage.place(&self.known).1;
        let plan = Plan::new(self.known.schema(), today, apart);
        for (from, pool) in self.known.persistent_pools() {
            for (number, leaf) in pool.ty.leaves().into_iter().enumerate() {
                let spare = Spare::of(pool, &leaf, &self.known.values(from)[leaf.range()]);
                let is_kept = plan.target(from).is_some_and(|(to, plan)| {
                    let (pool, leaves) = (&today.pools[to], today.pools[to].ty.leaves());
                    let heir = plan.leaf_sources.iter().position(|it| *it == Some(number));
                    // A rename that is only guessed may be another version's own field.
                    heir.map(|heir| &leaves[heir]).is_some_and(|heir| {
                        spare.fits_whole(heir)
                            && (matches!(apart, Apart::Known(_))
                                || name_of(pool, heir) == spare.pool.name)
                    })
                });
                if !is_kept {
                    self.spare.entry(spare.pool.name.clone()).or_insert(Arc::new(spare));
                }
            }
        }
    }

    /// Gives a world of today's types the values that it has, for the fields that `wants` picks by
    /// their pool's number and their own. The world's revision stays if none differs.
    pub(crate) fn give(
        &self,
        world: &mut State,
        lineage: &Lineage,
        wants: impl Fn(usize, usize) -> bool,
    ) -> Result<(), String> {
        let beneath = world.persistent_part().blueprint().clone();
        let values = world.persistent_pools().map(|(pool, _)| world.values(pool).to_vec());
        let beneath = Blueprint { values: values.collect(), ..Blueprint::clone(&beneath) };
        let plan = Plan::new(self.known.schema(), &beneath.schema, lineage.place(&self.known).1);
        let given = lineage.migrate(&self.known, Arc::new(beneath))?.state;

        let numbers: Vec<usize> = world.persistent_pools().map(|(number, _)| number).collect();
        for ((from, pool), to) in given.persistent_pools().zip(numbers) {
            let leaves = pool.ty.leaves().into_iter().enumerate();
            for (number, leaf) in leaves.filter(|(number, _)| wants(to, *number)) {
                let mut value = given.values(from)[leaf.range()].to_vec();
                let has_source = source_of(&plan, from, number).is_some();
                if let Some(spare) = self.spare.get(&name_of(pool, &leaf))
                    && (!has_source || spare.has_type_of(&leaf))
                {
                    value = spare.plan_for(&leaf).convert_over(&spare.value, &value);
                }
                if !leaf.field.ty.same_value(&value, &world.values(to)[leaf.range()]) {
                    world.values_mut(to)[leaf.range()].copy_from_slice(&value);
                }
            }
        }
        Ok(())
    }

    /// Gives `new`, which was migrated from `old`, the fields that `old` had no place for.
    pub(crate) fn fill_gaps(
        &self,
        old: &State,
        new: &mut State,
        lineage: &Lineage,
    ) -> Result<(), String> {
        let schema = new.blueprint().schema.clone();
        if old.persistent_pools().map(|it| it.1).eq(new.persistent_pools().map(|it| it.1)) {
            return Ok(());
        }
        let plan = Plan::new(old.schema(), &schema, lineage.place(old).1);
        self.give(new, lineage, |number, leaf| {
            let Some((from, source)) = source_of(&plan, number, leaf) else { return true };
            let (pool, source) =
                (&schema.pools[number], &old.schema().pools[from].ty.leaves()[source]);
            let leaf = &pool.ty.leaves()[leaf];
            let spare = self.spare.get(&name_of(pool, leaf));
            spare.is_some_and(|it| it.has_type_of(leaf) && !it.has_type_of(source))
        })
    }
}

/// The old pool and leaf that a new one is.
fn source_of(plan: &Plan, pool: usize, leaf: usize) -> Option<(usize, usize)> {
    let plan = plan.pools[pool].as_ref()?;
    Some((plan.source, plan.leaf_sources[leaf]?))
}
