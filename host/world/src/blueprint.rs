//! What a world is made of, once the schema and a scene's data files have been put together.

use std::sync::Arc;

use hotshot_api::PrefabId;

use crate::schema::{Kind, Schema};

/// Everything that fixes a world's layout, and the values that come from data.
#[derive(Clone, Debug, PartialEq)]
pub struct Blueprint {
    /// The library's types. A pool's number is its place here.
    pub schema: Arc<Schema>,
    /// The scene's name.
    pub scene: String,
    /// The kinds of entity.
    pub prefabs: Vec<PrefabPlan>,
    /// By pool: a tuning's value, a resource's first value, or else the type's default.
    pub values: Vec<Vec<u8>>,
    /// By pool: an effect's capacity, or else 0.
    pub effect_capacities: Vec<u32>,
}

/// One kind of entity.
#[derive(Clone, Debug, PartialEq)]
pub struct PrefabPlan {
    /// Its name.
    pub id: PrefabId,
    /// How many can be alive at once.
    pub capacity: u32,
    /// The pool number of each component, and the value that it starts with.
    pub components: Vec<(usize, Vec<u8>)>,
}

impl Blueprint {
    /// A scene with no prefabs, in which every value is its default.
    pub fn empty(schema: Arc<Schema>, scene: &str) -> Self {
        Self {
            scene: scene.to_owned(),
            prefabs: Vec::new(),
            values: schema.pools.iter().map(|pool| pool.ty.default_value()).collect(),
            effect_capacities: vec![0; schema.pools.len()],
            schema,
        }
    }

    /// Refuses a blueprint whose values are not of their pools' types. Its fields are public, so a
    /// world is built from one only after this.
    pub(crate) fn check(&self) -> Result<(), String> {
        let pools = &self.schema.pools;
        if [self.values.len(), self.effect_capacities.len()] != [pools.len(); 2] {
            return Err("a blueprint needs a value and an effect capacity for each pool".to_owned());
        }
        pools.iter().zip(&self.values).try_for_each(|(pool, value)| pool.check_value(value))?;
        for PrefabPlan { id, components, .. } in &self.prefabs {
            for (place, (number, template)) in components.iter().enumerate() {
                let is_new = components[..place].iter().all(|(earlier, _)| earlier != number);
                (pools.get(*number).filter(|pool| pool.kind.family() == Kind::Component && is_new))
                    .ok_or_else(|| {
                        format!("`{id}` lists a component twice, or one that does not exist")
                    })?
                    .check_value(template)?;
            }
        }
        Ok(())
    }

    /// How many entities can be alive at once.
    pub fn entity_capacity(&self) -> usize {
        self.prefabs.iter().map(|prefab| prefab.capacity as usize).sum()
    }

    /// How many effects can be alive at once.
    pub fn effect_capacity(&self) -> usize {
        self.effect_capacities.iter().map(|capacity| *capacity as usize).sum()
    }
}

impl PrefabPlan {
    /// The value that this component starts with, if the prefab has it.
    pub fn template(&self, pool: usize) -> Option<&[u8]> {
        self.components
            .iter()
            .find(|(number, _)| *number == pool)
            .map(|(_, bytes)| bytes.as_slice())
    }
}
