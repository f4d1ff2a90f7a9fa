//! What a world is made of, once the schema and a scene's data files have been put together.

use std::sync::Arc;

use hotshot_api::PrefabId;

use crate::schema::Schema;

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
