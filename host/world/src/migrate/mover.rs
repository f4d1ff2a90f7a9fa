//! Fills a new world with an old one's rows and values.

use super::convert::Tally;
use super::rows::{fill, move_rows};
use super::{Plan, PoolPlan};
use crate::schema::{Kind, Leaf, Schema};
use crate::{PrefabPlan, State};

pub struct Mover<'a> {
    pub old: &'a State,
    pub new: State,
    pub plan: &'a Plan,
    pub tally: Tally<'a>,
    pub changes: Vec<String>,
}

impl<'a> Mover<'a> {
    pub fn move_prefab(&mut self, from: usize, to: usize) -> Result<(), String> {
        let (old, blueprint) = (self.old, self.new.blueprint().clone());
        let (before, after) = (&old.blueprint().prefabs[from], &blueprint.prefabs[to]);
        let entities = old.entities(from);
        self.new.set_occupancy(to, old.occupancy(from));
        self.new.entities_mut(to).copy_from_slice(entities);

        for (pool, template) in &after.components {
            if self.moves_by_handle(*pool) {
                continue;
            }
            let pool_type = &blueprint.schema.pools[*pool];
            let rows =
                self.new.run_mut(to, *pool).expect("the blueprint gives the prefab this component");
            let plan = self.plan.pools[*pool].as_ref();
            let Some((plan, old_rows)) = plan.and_then(|it| Some((it, old.run(from, it.source)?)))
            else {
                fill(rows, template);
                self.changes.push(format!("{}: added the component {}", after.id, pool_type.name));
                continue;
            };
            move_rows(plan, old_rows, rows, entities.len(), &mut self.tally)
                .map_err(|(row, misfit)| format!("{misfit} (in {} {})", after.id, entities[row]))?;
            let (before, after) = ((old.schema(), before), (&*blueprint.schema, after));
            self.changes.extend(follow_prefab(plan, before, after, *pool, rows));
        }
        for (pool, _) in before.components.iter().filter_map(|(pool, _)| self.plan.target(*pool)) {
            if after.template(pool).is_none() {
                let name = &blueprint.schema.pools[pool].name;
                self.changes
                    .push(format!("{}: removed the component {name}, and its values", after.id));
            }
        }
        Ok(())
    }

    pub fn move_resources_and_effects(&mut self) -> Result<(), String> {
        let blueprint = self.new.blueprint().clone();
        for (pool, plan) in self.plan.pools.iter().enumerate() {
            let Some(plan) = plan else { continue };
            let old_values = self.old.values(plan.source);
            match blueprint.schema.pools[pool].kind {
                Kind::Component | Kind::Sparse { .. } | Kind::Tuning => {}
                Kind::Resource => {
                    // It starts as the scene file has it, so a new field gets the value given there.
                    plan.convert.run(old_values, self.new.values_mut(pool), &mut self.tally);
                    self.tally.misfit.take().map_or(Ok(()), Err)?;
                }
                Kind::Effect => {
                    let before = self.old.pool_occupancy(plan.source);
                    self.new.set_effect_occupancy(pool, before);
                    let mut after = self.new.pool_occupancy(pool);
                    let name = &blueprint.schema.pools[pool].name;
                    if after.capacity != before.capacity {
                        self.changes.push(format!(
                            "{name}: changed the capacity from {} to {}",
                            before.capacity, after.capacity
                        ));
                    }
                    // No rule depends on an effect, so one that does not fit is no reason to refuse.
                    let rows = self.new.values_mut(pool);
                    if let Err((_, misfit)) =
                        move_rows(plan, old_values, rows, after.live as usize, &mut self.tally)
                    {
                        self.changes.push(format!("{name}: emptied, because {misfit}"));
                        after.live = 0;
                        self.new.set_effect_occupancy(pool, after);
                    }
                }
            }
        }
        Ok(())
    }
}

/// Passes what a prefab has changed in one component on to the `rows` of its entities, and returns
/// a line for each value.
pub fn follow_prefab(
    plan: &PoolPlan,
    (old_schema, before): (&Schema, &PrefabPlan),
    (schema, after): (&Schema, &PrefabPlan),
    pool: usize,
    rows: &mut [u8],
) -> Vec<String> {
    let (pool_type, mut changes) = (&schema.pools[pool], Vec::new());
    let (Some(old_template), Some(template)) = (before.template(plan.source), after.template(pool))
    else {
        return changes;
    };
    let former = plan.convert_data(old_template);
    if pool_type.ty.same_value(&former, template) {
        return changes;
    }
    let old_type = &old_schema.pools[plan.source].ty;
    let (old_leaves, old_default) = (old_type.leaves(), old_type.default_value());
    for (leaf, source) in pool_type.ty.leaves().into_iter().zip(&plan.leaf_sources) {
        // Reordering an enum or adding an `Option` moves the default, but nobody asked for another
        // value, so the live ones stay.
        if let Some(was) = source.map(|source| &old_leaves[source])
            && !was.field.ty.same_layout(&leaf.field.ty)
            && agree(was, old_template, &old_default)
            && agree(&leaf, template, &plan.default)
        {
            continue;
        }
        let change = pass_on(&leaf, &former, template, rows);
        changes.extend(change.map(|change| format!("{}: {}.{change}", after.id, pool_type.name)));
    }
    changes
}

pub fn agree(leaf: &Leaf, value: &[u8], other: &[u8]) -> bool {
    leaf.field.ty.same_value(&value[leaf.range()], &other[leaf.range()])
}

/// If a prefab's value has changed, gives the new one to the rows that still hold the old one.
fn pass_on(leaf: &Leaf, former: &[u8], template: &[u8], rows: &mut [u8]) -> Option<String> {
    let (ty, before, after) = (&leaf.field.ty, &former[leaf.range()], &template[leaf.range()]);
    if ty.same_value(before, after) {
        return None;
    }
    let mut reached = 0;
    for value in rows.chunks_exact_mut(template.len()).map(|row| &mut row[leaf.range()]) {
        if ty.same_value(before, value) {
            value.copy_from_slice(after);
            reached += 1;
        }
    }
    Some(format!("{} is now {}, also in {reached} alive", leaf.path, ty.to_json(after)))
}
