//! Changes that the host makes to a world, for scene files and for the user's tools.

use hotshot_api::glam::Vec2;
use hotshot_api::{Entity, PrefabId};
use serde_json::Value;

use super::State;
use crate::schema::{Kind, Reader, Type};
use crate::{PrefabPlan, unknown};

impl State {
    /// Adds an entity from a prefab. `at` goes into its `#[position]` field.
    pub fn spawn(&mut self, prefab: &str, at: Option<Vec2>) -> Result<Entity, String> {
        let blueprint = self.blueprint.clone();
        let names = blueprint.prefabs.iter().map(|plan| plan.id.as_str());
        let number = names
            .clone()
            .position(|name| name == PrefabId::new(prefab).as_str())
            .ok_or_else(|| unknown("prefab", prefab, names))?;
        let position =
            at.map(|at| self.field_with_role(number, "position").map(|field| (at, field)));
        let position = position
            .map(|found| {
                found.ok_or_else(|| format!("`{prefab}` has no component with a #[position] field"))
            })
            .transpose()?;

        let Ok(entity) = self.store().acquire(number) else {
            let PrefabPlan { capacity, components, .. } = &blueprint.prefabs[number];
            components.iter().try_for_each(|(pool, _)| self.check_room(*pool))?;
            return Err(format!(
                "the pool of `{prefab}` is full; raise its capacity ({capacity}) in assets/prefabs/"
            ));
        };
        if let Some((at, (pool, offset))) = position
            && let Some(row) = self.row_mut(entity, pool)
        {
            row[offset..][..size_of::<Vec2>()].copy_from_slice(bytemuck::bytes_of(&at.to_array()));
        }
        Ok(entity)
    }

    /// Removes an entity at once. False if the handle is stale.
    pub fn despawn(&mut self, entity: Entity) -> bool {
        let mut store = self.store();
        let found = store.doom(entity);
        store.release_doomed();
        found
    }

    /// The prefab that an entity was spawned from.
    pub fn prefab_of(&self, entity: Entity) -> Option<PrefabId> {
        Some(self.blueprint.prefabs.get(self.find(entity)?.0)?.id)
    }

    /// The pool and the offset of a prefab's `#[position]` or `#[hitbox]` field.
    pub fn field_with_role(&self, prefab: usize, role: &str) -> Option<(usize, usize)> {
        self.blueprint.prefabs[prefab].components.iter().find_map(|(pool, _)| {
            Some((*pool, self.schema().pools[*pool].ty.leaf_with_role(role)?.offset))
        })
    }

    /// Changes one value of an entity's component or, with no entity, of a resource. `field` is a
    /// path such as `hp` or `position.0`; an empty one stands for the whole struct. Setting the whole
    /// of a sparse component gives it to the entity, or with `null` takes it away.
    pub fn set(
        &mut self,
        pool: &str,
        entity: Option<Entity>,
        field: &str,
        value: &Value,
    ) -> Result<(), String> {
        let schema = self.blueprint.schema.clone();
        let names = schema.pools.iter().map(|pool| &pool.name);
        let number = schema.find(pool).ok_or_else(|| unknown("pool", pool, names))?;

        let (ty, is_whole) = (&schema.pools[number].ty, field.split('.').all(str::is_empty));
        let bytes = match (schema.pools[number].kind, entity) {
            (Kind::Component | Kind::Sparse { .. }, Some(entity))
                if self.find(entity).is_none() =>
            {
                return Err(format!("there is no entity {entity}"));
            }
            (Kind::Sparse { .. }, Some(entity)) if is_whole && value.is_null() => {
                self.lose(entity, number);
                return Ok(());
            }
            (Kind::Sparse { .. }, Some(entity)) if is_whole => {
                // A trial, so that a bad value gives it nothing.
                read_over(ty, value, &mut ty.default_value())?;
                self.gain(entity, number)?
            }
            (Kind::Component | Kind::Sparse { .. }, Some(entity)) => {
                self.row_mut(entity, number).ok_or_else(|| format!("{entity} has no {pool}"))?
            }
            (Kind::Component | Kind::Sparse { .. }, None) => {
                return Err(format!("{pool} is a component; name an entity"));
            }
            (Kind::Resource, _) => self.values_mut(number),
            (Kind::Tuning, _) => {
                return Err(format!("{pool} is tuning; use `tune`, or edit assets/tuning/"));
            }
            (Kind::Effect, _) => return Err(format!("{pool} is an effect, which has no handles")),
        };
        let (ty, offset) = ty.part(bytes, field)?;
        read_over(ty, value, &mut bytes[offset..][..ty.size])
    }
}

/// Reads into a copy, so that a value that is only half right changes nothing.
fn read_over(ty: &Type, value: &Value, bytes: &mut [u8]) -> Result<(), String> {
    let (mut changed, mut reader) = (bytes.to_vec(), Reader::default());
    reader.read(ty, value, &mut changed);
    reader.finish()?;
    bytes.copy_from_slice(&changed);
    Ok(())
}
