//! Puts aside what an edit drops, so that commenting something out and bringing it back costs nothing.

use std::sync::Arc;

use hotshot_api::Entity;

use super::differences::{Apart, Comparison};
use super::mover::agree;
use super::{Lineage, Plan, PoolPlan};
use crate::State;
use crate::schema::{Kind, Leaf, PoolType, Shape};
use crate::state::heritage::{Heritage, Remnant};

/// Past either limit the oldest remnants go, though never those of the last edit.
const MAX_REMNANTS: usize = 256;
const MAX_REMNANT_BYTES: usize = 64 << 20;

impl Heritage {
    /// Keeps those values of `old`, a world of this edition, that are not whole in `new`.
    pub(super) fn keep_lost(&mut self, old: &State, edition: u64, new: &State, plan: &Plan) {
        let earlier = self.remnants.len();
        for (from, pool) in old.schema().pools.iter().enumerate() {
            let whole_in = plan.target(from).filter(|(_, plan)| !plan.is_lossy).map(|(to, _)| to);
            let (mut owners, mut values) = (Vec::new(), Vec::new());
            if pool.kind == Kind::Resource && whole_in.is_none() {
                (owners, values) = (vec![Entity::default()], old.values(from).to_vec());
            }
            let is_sparse = |(to, _): (usize, _)| new.schema().pools[to].kind.is_sparse();
            let is_sparse = plan.target(from).is_some_and(is_sparse);
            for (holders, rows) in stretches(old, from, is_sparse) {
                if whole_in.and_then(|to| new.row(holders[0], to)).is_none() {
                    owners.extend_from_slice(holders);
                    values.extend_from_slice(rows);
                }
            }
            // Even with no owners, or an earlier such remnant would pass for the last.
            let ended_sparse = pool.kind.is_sparse() && !is_sparse;
            if !owners.is_empty() || ended_sparse {
                let pool = pool.clone();
                self.remnants.push(Arc::new(Remnant {
                    edition,
                    pool,
                    owners,
                    values,
                    ended_sparse,
                }));
            }
        }
        let size = |remnant: &Remnant| remnant.values.len() + size_of_val(&remnant.owners[..]);
        let mut bytes: usize = self.remnants.iter().map(|remnant| size(remnant)).sum();
        for _ in 0..earlier {
            if self.remnants.len() > MAX_REMNANTS || bytes > MAX_REMNANT_BYTES {
                bytes -= size(&self.remnants.remove(0));
            }
        }
    }

    /// Gives `new` what it could not get from `old`, where an earlier edit had dropped it. Returns
    /// a line for each pool that got something back.
    pub(super) fn restore(
        &mut self,
        old: &State,
        new: &mut State,
        plan: &Plan,
        lineage: &Lineage,
    ) -> Vec<String> {
        let (schema, mut lines) = (new.blueprint().schema.clone(), Vec::new());
        for (to, pool) in schema.pools.iter().enumerate() {
            let present = plan.pools[to].as_ref();
            let was_sparse =
                present.is_some_and(|it| old.schema().pools[it.source].kind.is_sparse());
            let mut restored = Vec::new();
            if pool.kind.is_sparse() && !was_sparse {
                lines.extend(self.regain(new, to, lineage, &mut restored).err());
            }
            let is_whole = |(holders, _): (&[Entity], _)| {
                present.and_then(|it| old.row(holders[0], it.source)).is_some()
            };
            if self.remnants.is_empty()
                || present.is_some_and(|plan| !plan.has_gaps)
                    && stretches(new, to, was_sparse).all(is_whole)
            {
                continue;
            }
            self.remnants.retain(|remnant| {
                let Some(past) = remnant.plan_for(pool, lineage) else { return true };
                remnant.lay_under(&past, old, present, new, to, &mut restored);
                let is_waiting =
                    |owner: &Entity| new.find(*owner).is_some() && new.row(*owner, to).is_none();
                past.is_lossy || remnant.owners.iter().any(is_waiting)
            });
            restored.sort_unstable();
            restored.dedup();
            if !restored.is_empty() {
                let (name, count) = (&pool.name, restored.len());
                lines.push(format!("{name}: brought back what {count} of its values had before"));
            }
        }
        lines
    }

    /// Gives a pool that is sparse again to the living entities that had it when it last was.
    fn regain(
        &self,
        new: &mut State,
        pool: usize,
        lineage: &Lineage,
        gained: &mut Vec<Entity>,
    ) -> Result<(), String> {
        let schema = new.blueprint().schema.clone();
        let pool_type = &schema.pools[pool];
        let mut remnants = self.remnants.iter().rev();
        let last = remnants.find(|it| it.ended_sparse && it.plan_for(pool_type, lineage).is_some());
        for &owner in last.into_iter().flat_map(|remnant| &remnant.owners) {
            if new.find(owner).is_some() && new.row(owner, pool).is_none() {
                let left_out =
                    |cause| format!("{}: not all that had it get it back: {cause}", pool_type.name);
                new.gain(owner, pool).map_err(left_out)?;
                gained.push(owner);
            }
        }
        Ok(())
    }
}

/// A component's rows with their owners, in stretches that an edit treats alike: its runs, or single
/// rows if it is sparse here or `in_other` world.
fn stretches(
    state: &State,
    pool: usize,
    in_other: bool,
) -> impl Iterator<Item = (&[Entity], &[u8])> {
    let PoolType { kind, ty, .. } = &state.schema().pools[pool];
    let (step, size) = (if in_other || kind.is_sparse() { 1 } else { usize::MAX }, ty.size);
    state.runs(pool).flat_map(move |(owners, mut rows)| {
        owners
            .chunks(step)
            .map(move |owners| (owners, rows.split_off(..owners.len() * size).unwrap_or_default()))
    })
}

impl Remnant {
    /// How to convert the values, if they are of this pool.
    fn plan_for(&self, pool: &PoolType, lineage: &Lineage) -> Option<PoolPlan> {
        let steps = lineage.since(self.edition)?;
        let origin = steps.origin(std::slice::from_ref(&pool.name))?;
        (origin == self.pool.name && pool.kind.family() == self.pool.kind.family())
            .then(|| PoolPlan::new(0, &self.pool, pool, &mut Comparison::new(Apart::Known(steps))))
    }

    /// Converts each value into its owner's, and then the owner's `old` value over it again. A
    /// conversion writes only the parts that it has, so what shows through is what was missing.
    ///
    /// Nothing says which item of a list is which, or that an option holds the same thing as before.
    /// So a field gets its parts' values back only if all that it had kept is as it was.
    fn lay_under(
        &self,
        past: &PoolPlan,
        old: &State,
        present: Option<&PoolPlan>,
        new: &mut State,
        pool: usize,
        changed: &mut Vec<Entity>,
    ) {
        let (schema, size) = (new.blueprint().schema.clone(), self.pool.ty.size);
        let (ty, is_resource) = (&schema.pools[pool].ty, self.pool.kind == Kind::Resource);
        let leaves = ty.leaves();
        // The others are left alone, because a prefab may just have given them a new value.
        let is_whole = |leaf: usize, plan: &PoolPlan| {
            plan.leaf_sources[leaf].is_some_and(|source| {
                old.schema().pools[plan.source].ty.leaves()[source]
                    .field
                    .ty
                    .same_layout(&leaves[leaf].field.ty)
            })
        };
        let whole: Vec<bool> = (0..leaves.len())
            .map(|leaf| present.is_some_and(|plan| is_whole(leaf, plan)))
            .collect();
        for (row, owner) in self.owners.iter().enumerate() {
            let value =
                if is_resource { Some(new.values_mut(pool)) } else { new.row_mut(*owner, pool) };
            let Some(value) = value else { continue };
            let kept = present.and_then(|plan| match is_resource {
                true => Some((plan, old.values(plan.source))),
                false => Some((plan, old.row(*owner, plan.source)?)),
            });
            let remnant = &self.values[row * size..];
            let bare =
                kept.map_or_else(|| past.default.clone(), |(it, kept)| it.convert_data(kept));
            // Over what older remnants have left in `value`, and without that.
            let (joined, alone) = (past.layer(remnant, value), past.layer(remnant, &bare));
            let mut is_changed = false;
            for (number, leaf) in leaves.iter().enumerate() {
                if past.leaf_sources[number].is_none() || kept.is_some() && whole[number] {
                    continue;
                }
                let is_joined = is_vector(leaf) || agree(leaf, &joined, value);
                let then = if is_joined { &joined } else { &alone };
                let now = kept.map_or_else(|| then.clone(), |(plan, kept)| plan.layer(kept, then));
                if (agree(leaf, then, &now) || is_vector(leaf)) && !agree(leaf, &now, value) {
                    value[leaf.range()].copy_from_slice(&now[leaf.range()]);
                    is_changed = true;
                }
            }
            changed.extend(is_changed.then_some(*owner));
        }
    }
}

/// Its items have no parts, so all that it can get back is its last places, such as a `z`.
fn is_vector(leaf: &Leaf) -> bool {
    matches!(&leaf.field.ty.shape, Shape::Array { item, .. } if matches!(item.shape, Shape::Number(_)))
}
