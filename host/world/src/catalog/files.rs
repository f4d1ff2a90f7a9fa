//! The three kinds of data file, each read on its own. [`scene`](super::scene) puts them together.

use std::sync::Arc;

use hotshot_api::glam::Vec2;
use hotshot_api::{Data, PrefabId};
use serde_json::{Map, Value};

use super::patch::{Patch, choose_pool};
use crate::migrate::Plan;
use crate::schema::{Kind, Reader, Schema, Type};
use crate::{Step, TomlFile};

/// A file as it last read well.
#[derive(Clone)]
pub struct DataFile {
    /// Kept to give the line of a mistake that only shows beside another file.
    pub source: Arc<TomlFile>,
    pub content: Content,
    pub is_stale: bool,
}

#[derive(Clone)]
pub enum Content {
    Prefabs(Vec<PrefabEntry>),
    Scene(SceneEntry),
    Tuning(Vec<Patch>),
}

#[derive(Clone)]
pub struct PrefabEntry {
    pub id: PrefabId,
    pub extends: Option<PrefabId>,
    /// It can be left to the prefab that this one extends.
    pub capacity: Option<u32>,
    pub components: Vec<Patch>,
}

#[derive(Clone, Default)]
pub struct SceneEntry {
    /// The names of the prefab files that it uses.
    pub prefab_files: Vec<String>,
    pub view: Option<Vec2>,
    /// Pool numbers and capacities.
    pub effects: Vec<(usize, u32)>,
    pub resources: Vec<Patch>,
    pub entities: Vec<Placement>,
}

/// An entity that a scene starts with.
#[derive(Clone, Default)]
pub struct Placement {
    pub prefab: PrefabId,
    pub at: Option<Vec2>,
    pub overrides: Vec<Patch>,
}

impl Content {
    pub fn migrate(&mut self, plan: &Plan) {
        match self {
            Self::Prefabs(prefabs) => {
                prefabs
                    .iter_mut()
                    .for_each(|prefab| Patch::migrate_all(&mut prefab.components, plan));
            }
            Self::Tuning(patches) => Patch::migrate_all(patches, plan),
            Self::Scene(scene) => {
                Patch::migrate_all(&mut scene.resources, plan);
                scene
                    .entities
                    .iter_mut()
                    .for_each(|entity| Patch::migrate_all(&mut entity.overrides, plan));
                scene.effects.retain_mut(|(pool, _)| {
                    plan.target(*pool).map(|(new, _)| *pool = new).is_some()
                });
            }
        }
    }
}

pub fn read_tuning(reader: &mut Reader, schema: &Schema, file: &Map<String, Value>) -> Content {
    Content::Tuning(patches(reader, schema, Kind::Tuning, file, &[]))
}

pub fn read_prefabs(reader: &mut Reader, schema: &Schema, file: &Map<String, Value>) -> Content {
    let prefabs = file.iter().filter_map(|(name, prefab)| {
        reader.inside(name.as_str().into(), |reader| {
            let prefab = table(reader, prefab)?;
            let id = prefab_id(reader, &name.as_str().into());
            let components =
                patches(reader, schema, Kind::Component, prefab, &["capacity", "extends"]);
            let extends = (prefab.get("extends"))
                .map(|base| reader.inside("extends".into(), |reader| prefab_id(reader, base)));
            let capacity = (prefab.get("capacity"))
                .map(|count| reader.inside("capacity".into(), |reader| plain(reader, count)));
            if capacity.is_none() && extends.is_none() {
                reader.fail(format!("`{name}` needs a `capacity`: how many can be alive at once"));
            }
            Some(PrefabEntry { id, extends, capacity, components })
        })
    });
    Content::Prefabs(prefabs.collect())
}

pub fn read_scene(reader: &mut Reader, schema: &Schema, file: &Map<String, Value>) -> Content {
    const KEYS: [&str; 5] = ["prefabs", "view", "effects", "resources", "entities"];
    let mut scene = SceneEntry::default();
    for (key, value) in file {
        reader.inside(key.as_str().into(), |reader| {
            match KEYS[reader.choose("key", key, KEYS.into_iter())?] {
                "prefabs" => scene.prefab_files = list(reader, value, file_name),
                "view" => scene.view = Some(read_view(reader, value)),
                "resources" => {
                    let resources = table(reader, value)?;
                    scene.resources = patches(reader, schema, Kind::Resource, resources, &[]);
                }
                "entities" => {
                    scene.entities =
                        list(reader, value, |reader, entity| placement(reader, schema, entity))
                }
                _ => {
                    for (name, capacity) in table(reader, value)? {
                        scene.effects.extend(reader.inside(name.as_str().into(), |reader| {
                            Some((
                                choose_pool(reader, schema, Kind::Effect, name)?,
                                plain::<u32>(reader, capacity),
                            ))
                        }));
                    }
                }
            }
            Some(())
        });
    }
    if file.is_empty() {
        reader.fail("the scene is empty; it needs at least `prefabs = []`".to_owned());
    }
    Content::Scene(scene)
}

pub fn read_view(reader: &mut Reader, value: &Value) -> Vec2 {
    let (mistakes, view) = (reader.mistakes.len(), Vec2::from(plain::<[f32; 2]>(reader, value)));
    if reader.mistakes.len() == mistakes
        && !(view.min_element() >= 1.0 && view.max_element() <= 16_384.0)
    {
        reader.expected("a width and a height, each from 1 to 16384", value);
    }
    view
}

fn placement(reader: &mut Reader, schema: &Schema, entity: &Value) -> Option<Placement> {
    let entity = table(reader, entity)?;
    let overrides = patches(reader, schema, Kind::Component, entity, &["prefab", "at"]);
    let at = entity
        .get("at")
        .map(|at| reader.inside("at".into(), |reader| plain::<[f32; 2]>(reader, at).into()));
    let Some(prefab) = entity.get("prefab") else {
        reader.fail("this entity needs a `prefab`".to_owned());
        return None;
    };
    Some(Placement {
        prefab: reader.inside("prefab".into(), |reader| prefab_id(reader, prefab)),
        at,
        overrides,
    })
}

/// Every key of the table but the `reserved` ones names a pool.
fn patches(
    reader: &mut Reader,
    schema: &Schema,
    kind: Kind,
    table: &Map<String, Value>,
    reserved: &[&str],
) -> Vec<Patch> {
    let mut patches = Vec::new();
    for (name, fields) in table.iter().filter(|(name, _)| !reserved.contains(&name.as_str())) {
        if fields.is_object() || reserved.is_empty() || schema.find(name).is_some() {
            patches.extend(Patch::read(reader, schema, kind, name, fields));
        } else {
            // Not a table, so it is a misspelt plain key rather than a misspelt component.
            reader.inside(name.as_str().into(), |reader| {
                reader.choose("key", name, reserved.iter().copied())
            });
        }
    }
    patches
}

fn table<'a>(reader: &mut Reader, value: &'a Value) -> Option<&'a Map<String, Value>> {
    if !value.is_object() {
        reader.expected("a table", value);
    }
    value.as_object()
}

fn list<T>(
    reader: &mut Reader,
    value: &Value,
    mut item: impl FnMut(&mut Reader, &Value) -> Option<T>,
) -> Vec<T> {
    let Some(items) = value.as_array() else {
        reader.expected("a list", value);
        return Vec::new();
    };
    let items = items.iter().enumerate();
    items
        .filter_map(|(index, value)| {
            reader.inside(Step::Index(index), |reader| item(reader, value))
        })
        .collect()
}

fn file_name(reader: &mut Reader, value: &Value) -> Option<String> {
    if !value.is_string() {
        reader.expected("the name of a file in assets/prefabs/", value);
    }
    let name = value.as_str()?;
    let stem = name.rsplit_once('.').filter(|(_, kind)| kind.eq_ignore_ascii_case("toml"));
    Some(stem.map_or(name, |(stem, _)| stem).to_owned())
}

fn prefab_id(reader: &mut Reader, value: &Value) -> PrefabId {
    let name = value.as_str().filter(|name| !name.contains('\0'));
    if name.is_none() {
        reader.expected("a prefab's name", value);
    }
    crate::names::id(name.unwrap_or_default())
}

/// Reads a number or a list of them, by the same rules as in a component.
fn plain<T: Data + bytemuck::Pod>(reader: &mut Reader, value: &Value) -> T {
    let mut result = T::initial();
    reader.read(&Type::of::<T>(), value, bytemuck::bytes_of_mut(&mut result));
    result
}
