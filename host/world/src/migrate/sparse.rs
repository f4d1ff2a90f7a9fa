//! Moves a component that has a `#[capacity]` before the edit, after it, or both.
//!
//! Its rows lie in no prefab's runs, so they move by their owners' handles. The rules are those of
//! any component: live entities gain what their prefab has begun to name, and lose what it has
//! stopped naming. The rest keep what they have, as far as there is still a pool for it.

use hotshot_api::Entity;
use hotshot_api::abi::Occupancy;

use super::mover::{Mover, follow_prefab};
use super::pairing::Pairing;
use super::rows::move_rows;

impl Mover<'_> {
    /// Whether a new pool is moved here, and not with its prefabs.
    pub fn moves_by_handle(&self, pool: usize) -> bool {
        let was_sparse = |source: usize| self.old.schema().pools[source].kind.is_sparse();
        self.new.schema().pools[pool].kind.is_sparse() || self.source(pool).is_some_and(was_sparse)
    }

    fn source(&self, pool: usize) -> Option<usize> {
        self.plan.pools[pool].as_ref().map(|plan| plan.source)
    }

    /// The entities must have moved already.
    pub fn move_by_handle(&mut self, pool: usize, prefabs: &Pairing) -> Result<(), String> {
        let (old, blueprint, source) = (self.old, self.new.blueprint().clone(), self.source(pool));
        let pool_type = &blueprint.schema.pools[pool];
        let was_named = |from: usize| {
            source.is_some_and(|source| old.blueprint().prefabs[from].template(source).is_some())
        };
        let is_named = |to: usize| blueprint.prefabs[to].template(pool).is_some();

        // Who keeps a value: all together in the order of the rows, and by old prefab with the values.
        let mut holders = Vec::new();
        let mut kept = vec![(Vec::new(), Vec::new()); old.blueprint().prefabs.len()];
        let mut lost = 0;
        for (entity, row) in source.into_iter().flat_map(|source| old.rows(source)) {
            let (Some((from, _)), Some((to, _))) = (old.find(entity), self.new.find(entity)) else {
                continue;
            };
            if is_named(to) || pool_type.kind.is_sparse() && !was_named(from) {
                holders.push(entity);
                kept[from].0.push(entity);
                kept[from].1.extend_from_slice(row);
            } else {
                lost += usize::from(!was_named(from));
            }
        }

        // Without a capacity, even one that had lost the component must have it again.
        let mut gained = Vec::new();
        for (to, from) in prefabs.pairs().filter(|(to, _)| is_named(*to)) {
            if !was_named(from) {
                let id = blueprint.prefabs[to].id;
                self.changes.push(format!("{id}: added the component {}", pool_type.name));
            }
            if !was_named(from) || !pool_type.kind.is_sparse() {
                let lacks =
                    |entity: &&Entity| source.and_then(|it| old.row(**entity, it)).is_none();
                gained.extend(old.entities(from).iter().filter(lacks).map(|entity| (*entity, to)));
            }
        }
        holders.extend(gained.iter().map(|(entity, _)| *entity));
        self.make_room(pool, &holders, lost)?;

        for (entity, to) in gained {
            self.write(pool, &[entity], blueprint.prefabs[to].template(pool).unwrap_or_default());
        }
        let Some(plan) = &self.plan.pools[pool] else { return Ok(()) };
        for (to, from) in prefabs.pairs() {
            let ((entities, old_rows), id) = (&kept[from], blueprint.prefabs[to].id);
            let mut rows = vec![0; entities.len() * pool_type.ty.size];
            move_rows(plan, old_rows, &mut rows, entities.len(), &mut self.tally)
                .map_err(|(row, misfit)| format!("{misfit} (in {id} {})", entities[row]))?;
            let before = &old.blueprint().prefabs[from];
            self.changes.extend(follow_prefab(
                plan,
                (old.schema(), before),
                (&blueprint.schema, &blueprint.prefabs[to]),
                pool,
                &mut rows,
            ));
            self.write(pool, entities, &rows);
        }
        Ok(())
    }

    /// Gives these entities rows if the pool is sparse, and says what became of its capacity.
    fn make_room(&mut self, pool: usize, holders: &[Entity], lost: usize) -> Result<(), String> {
        let schema = self.new.blueprint().schema.clone();
        let (name, after) = (&schema.pools[pool].name, schema.pools[pool].kind.capacity());
        let source = self.source(pool);
        let change = match (source.map(|it| self.old.schema().pools[it].kind.capacity()), after) {
            (Some(Some(before)), Some(after)) if before != after => {
                Some(format!("changed the capacity from {before} to {after}"))
            }
            (Some(None), Some(after)) => Some(format!("added a capacity of {after}")),
            (Some(Some(_)), None) => {
                Some(format!("removed the capacity, and the values of {lost} that had gained it"))
            }
            _ => None,
        };
        self.changes.extend(change.map(|change| format!("{name}: {change}")));

        let Some(capacity) = after else { return Ok(()) };
        if holders.len() > capacity as usize {
            let count = holders.len();
            return Err(format!(
                "{name}: a #[capacity] of {capacity} is below the {count} that have it"
            ));
        }
        let source = source.filter(|it| self.old.schema().pools[*it].kind.is_sparse());
        let counts = source.map_or(Occupancy::default(), |it| self.old.pool_occupancy(it));
        self.new.set_holders(pool, holders, counts);
        Ok(())
    }

    fn write(&mut self, pool: usize, entities: &[Entity], mut rows: &[u8]) {
        for entity in entities {
            let row = self.new.row_mut(*entity, pool).expect("room was made for it");
            row.copy_from_slice(rows.split_off(..row.len()).expect("a value for each"));
        }
    }
}
