//! The first half of a save: the schema, and what the data files said.

use std::sync::Arc;

use hotshot_api::{PrefabId, Text};
use serde::{Deserialize, Serialize};

use crate::formats::wire::{Sink, Source};
use crate::schema::{Kind, PoolType, Schema};
use crate::state::MAX_PREFABS;
use crate::{Blueprint, PrefabPlan};

/// As much as a library can report.
const MAX_SCHEMA_BYTES: usize = 32 << 20;
/// No file's name is longer.
const MAX_SCENE_BYTES: usize = 255;

/// What a save keeps of a world's heritage. They are keys beside the schema's `pools`, which a
/// build that does not know them passes over.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Marks {
    #[serde(skip_serializing_if = "is_zero")]
    pub edition: u64,
    #[serde(skip_serializing_if = "is_zero")]
    pub spent_generation: u32,
}

fn is_zero<T: Copy + Into<u64>>(number: &T) -> bool {
    (*number).into() == 0
}

pub fn write(blueprint: &Blueprint, marks: Marks, out: &mut Vec<u8>) {
    write_schema(&blueprint.schema, marks, out);
    out.put_blob(blueprint.scene.as_bytes());
    for (value, capacity) in blueprint.values.iter().zip(&blueprint.effect_capacities) {
        out.extend_from_slice(value);
        out.put_u32(*capacity);
    }
    out.put_u32(blueprint.prefabs.len() as u32);
    for prefab in &blueprint.prefabs {
        out.put_blob(prefab.id.as_str().as_bytes());
        out.put_u32(prefab.capacity);
        out.put_u32(prefab.components.len() as u32);
        for (pool, template) in &prefab.components {
            out.put_u32(*pool as u32);
            out.extend_from_slice(template);
        }
    }
}

pub fn read(source: &mut Source) -> Result<(Blueprint, Marks), String> {
    let (schema, marks) = read_schema(source)?;
    let schema = Arc::new(schema);
    let scene = source.text()?;
    if scene.len() > MAX_SCENE_BYTES {
        return Err("the scene's name is too long".to_owned());
    }
    let (mut values, mut effect_capacities) = (Vec::new(), Vec::new());
    for pool in &schema.pools {
        values.push(read_value(pool, source)?);
        let capacity = source.u32()?;
        if capacity > 0 && pool.kind != Kind::Effect {
            return Err(format!("{} is no effect, yet has an effect's capacity", pool.name));
        }
        effect_capacities.push(capacity);
    }
    let count = source.u32()? as usize;
    if count > MAX_PREFABS {
        return Err(format!("it has {count} prefabs; the limit is {MAX_PREFABS}"));
    }
    let mut prefabs: Vec<PrefabPlan> = Vec::new();
    for _ in 0..count {
        let prefab = read_prefab(&schema, source)?;
        if prefabs.iter().any(|other| other.id == prefab.id) {
            return Err(format!("two prefabs are named `{}`", prefab.id));
        }
        prefabs.push(prefab);
    }
    Ok((Blueprint { schema, scene: scene.to_owned(), prefabs, values, effect_capacities }, marks))
}

pub fn write_schema(schema: &Schema, marks: Marks, out: &mut Vec<u8>) {
    #[derive(Serialize)]
    struct Marked<'a> {
        pools: &'a [PoolType],
        #[serde(flatten)]
        marks: Marks,
    }
    out.put_blob(
        &serde_json::to_vec(&Marked { pools: &schema.pools, marks })
            .expect("a schema is only text, numbers and lists"),
    );
}

pub fn read_schema(source: &mut Source) -> Result<(Schema, Marks), String> {
    match source.text()? {
        json if json.len() <= MAX_SCHEMA_BYTES => {
            Ok((Schema::parse(json)?, serde_json::from_str(json).unwrap_or_default()))
        }
        _ => Err(format!("its schema is larger than {} MiB", MAX_SCHEMA_BYTES >> 20)),
    }
}

fn read_prefab(schema: &Schema, source: &mut Source) -> Result<PrefabPlan, String> {
    let name = Some(source.text()?).filter(|name| !name.contains('\0')).and_then(Text::try_new);
    let id = PrefabId(name.ok_or("a prefab's name is not text of at most 24 bytes")?);
    let mut prefab = PrefabPlan { id, capacity: source.u32()?, components: Vec::new() };
    for _ in 0..source.u32()? {
        let number = source.u32()? as usize;
        let pool = (schema.pools.get(number))
            .filter(|pool| {
                pool.kind.family() == Kind::Component && prefab.template(number).is_none()
            })
            .ok_or_else(|| format!("`{id}` lists a component twice, or one that does not exist"))?;
        prefab.components.push((number, read_value(pool, source)?));
    }
    Ok(prefab)
}

fn read_value(pool: &PoolType, source: &mut Source) -> Result<Vec<u8>, String> {
    let bytes = source.take(pool.ty.size)?;
    let mut value = vec![0; bytes.len()];
    pool.admit(bytes, &mut value)?;
    Ok(value)
}
