//! Components that entities gain and lose, and the queries over them.
//!
//! A binary has one schema, and that of `world/` must stay as its fixtures were recorded.

mod edits;
mod files;
mod model;
mod systems;

use std::fs;

use hotshot_api::{Component, Entity, Resource, World};
use hotshot_world::{Catalog, Sandbox};
use tempfile::TempDir;

#[derive(Clone, Copy, Debug, PartialEq, Component)]
struct Health {
    hp: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Component)]
struct Armour {
    block: u32,
}

const BURNING: u32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Component)]
#[capacity(BURNING)]
struct Burning {
    #[default(1.5)]
    left: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Component)]
#[capacity(3)]
struct Stunned;

#[derive(Clone, Copy, Resource)]
struct Weather {
    #[default(2)]
    rain: u8,
}

const PREFABS: &str = "\
ship = { capacity = 6, Health = { hp = 9 }, Armour = { block = 4 } }
torch = { capacity = 6, Health = { hp = 3 }, Burning = { left = 8 } }
rock = { capacity = 3 }
";

/// A project whose scene `camp` has these prefabs and entities.
fn project(prefabs: &str, entities: &str) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    let scene = format!("prefabs = [\"all\"]\nentities = [{entities}]");
    for (file, text) in [("prefabs/all.toml", prefabs), ("scenes/camp.toml", &scene)] {
        let path = root.path().join("assets").join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    root
}

fn catalog() -> (Catalog, TempDir) {
    let root = project(PREFABS, "");
    (Sandbox::catalog(root.path()), root)
}

fn camp() -> Sandbox {
    Sandbox::of(catalog().0.populate("camp", 1).unwrap())
}

/// A small game whose outcome depends on the order of the sparse rows. A fixture was saved from it.
fn update(world: &mut World) {
    let prefab = ["ship", "torch", "rock"][world.rng().below(3) as usize];
    if let Ok(entity) = world.spawn(prefab) {
        let left = world.rng().range(1.0..9.0);
        world.insert(entity, Burning { left }).ok();
        world.insert(entity, Stunned).ok();
    }
    world.visit::<(Entity, Burning)>(|world, (entity, burning)| {
        burning.left -= world.rng().range(0.0..1.0);
        if burning.left <= 0.0 {
            world.remove::<Burning>(entity);
        }
    });
    for entity in world.entities::<Entity>() {
        if world.rng().below(12) == 0 {
            world.despawn(entity);
        }
    }
}

#[track_caller]
fn assert_says(message: impl ToString, part: &str) {
    let message = message.to_string();
    assert!(message.contains(part), "expected {part:?} in {message:?}");
}
