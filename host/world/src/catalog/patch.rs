//! The values that a data file gives one struct.

use serde_json::Value;

use crate::migrate::Plan;
use crate::schema::{Kind, Reader, Schema};

/// Some leaves of a component, resource or tuning. The others keep whatever lies beneath.
#[derive(Clone, Debug)]
pub struct Patch {
    pub pool: usize,
    bytes: Vec<u8>,
    /// By leaf.
    given: Vec<bool>,
}

impl Patch {
    /// Reads the table `name = fields`, which must name a pool of this kind.
    pub fn read(
        reader: &mut Reader,
        schema: &Schema,
        kind: Kind,
        name: &str,
        fields: &Value,
    ) -> Option<Self> {
        reader.inside(name.into(), |reader| {
            let pool = choose_pool(reader, schema, kind, name)?;
            let ty = &schema.pools[pool].ty;
            let mut bytes = ty.default_value();
            reader.read(ty, fields, &mut bytes);
            let given = ty.leaves().iter().map(|leaf| mentions(fields, &leaf.path)).collect();
            Some(Self { pool, bytes, given })
        })
    }

    pub fn apply(&self, schema: &Schema, value: &mut [u8]) {
        let leaves = schema.pools[self.pool].ty.leaves();
        for (leaf, _) in leaves.iter().zip(&self.given).filter(|(_, given)| **given) {
            value[leaf.range()].copy_from_slice(&self.bytes[leaf.range()]);
        }
    }

    /// The patch over its type's default.
    pub fn over_default(&self, schema: &Schema) -> Vec<u8> {
        let mut value = schema.pools[self.pool].ty.default_value();
        self.apply(schema, &mut value);
        value
    }

    /// Carries patches into a new schema, without those whose pool is gone.
    pub fn migrate_all(patches: &mut Vec<Self>, plan: &Plan) {
        patches.retain_mut(|patch| {
            let Some((pool, plan)) = plan.target(patch.pool) else { return false };
            let given = plan
                .leaf_sources
                .iter()
                .map(|source| source.is_some_and(|leaf| patch.given[leaf]))
                .collect();
            *patch = Self { pool, bytes: plan.convert_data(&patch.bytes), given };
            true
        });
    }
}

/// The number of the pool of this kind and name; the reader notes it if there is none.
pub fn choose_pool(reader: &mut Reader, schema: &Schema, kind: Kind, name: &str) -> Option<usize> {
    let found = schema.find(name).filter(|pool| schema.pools[*pool].kind.family() == kind);
    if found.is_none() {
        let known: Vec<_> = schema.of_kind(kind).map(|(_, pool)| pool.name.as_str()).collect();
        reader.choose(kind.noun(), name, known.into_iter());
    }
    found
}

/// Whether `value` sets the leaf at `path`. A tuple struct may be written as a list or, if it has
/// one field, as that field's value.
fn mentions(mut value: &Value, path: &str) -> bool {
    let is_number = |key: &str| key.parse::<u8>().is_ok();
    for step in path.split('.') {
        match (value.get(step), value.as_object()) {
            (Some(inner), _) => value = inner,
            (None, _) if !is_number(step) => return false,
            (None, Some(table)) if table.keys().all(|key| is_number(key)) => return false,
            (None, Some(_)) => {}
            (None, None) => return true,
        }
    }
    true
}
