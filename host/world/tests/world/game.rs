//! A small game and its data files. The fixtures were recorded with it, so its rules must stay.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use hotshot_api::glam::{Vec2, vec2};
use hotshot_api::{
    Component, Data, Effect, Entity, Input, Resource, SpriteId, Text, Tuning, World,
};
use hotshot_world::schema::{Kind, PoolType, Schema, Type};
use hotshot_world::{Block, Blueprint, Catalog, Sandbox, State, migrate};
use tempfile::TempDir;

#[derive(Clone, Copy, Debug, PartialEq, Component)]
pub struct Physics {
    #[position]
    pub position: Vec2,
    pub velocity: Vec2,
}

#[derive(Clone, Copy, Debug, PartialEq, Data)]
#[repr(u8)]
pub enum Mood {
    Idle,
    Hunting { prey: Entity, since: u16 },
}

#[derive(Clone, Copy, Debug, PartialEq, Component)]
pub struct Pilot {
    pub name: Text<6>,
    pub image: SpriteId,
    pub mood: Mood,
    pub fuel: Option<f32>,
    pub firing: bool,
    #[default(100)]
    pub hp: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Component)]
pub struct Fuse {
    pub ticks: u8,
}

#[derive(Clone, Copy, Resource)]
pub struct Tally {
    pub shots: u32,
}

#[derive(Clone, Copy, Tuning)]
pub struct Rules {
    pub speed: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Effect)]
pub struct Spark {
    pub heat: u32,
}

pub const PREFABS: &str = "\
[ship]
capacity = 2
Physics = {}
Pilot = { name = \"Vega\", fuel = 9 }

[shot]
capacity = 12
Physics = {}
Fuse = { ticks = 9 }

[rock]
capacity = 3
Fuse = {}
";

pub const SCENE: &str = "\
prefabs = [\"all\"]
effects.Spark = 8

[[entities]]
prefab = \"ship\"
at = [400, 300]
";

pub fn update(world: &mut World) {
    let (input, speed) = (world.input(), world.tuning::<Rules>().speed);
    for ship in world.entities::<Pilot>() {
        let physics = world.get_mut::<Physics>(ship).unwrap();
        physics.velocity.x = input.axis("left", "right") * speed;
        let position = physics.position;
        world.get_mut::<Pilot>(ship).unwrap().firing = input.held("fire");
        if input.held("fire")
            && let Ok(shot) = world.spawn("shot")
        {
            let velocity = world.rng().direction() * speed + input.pointer;
            *world.get_mut(shot).unwrap() = Physics { position, velocity };
            world.get_mut::<Fuse>(shot).unwrap().ticks += world.rng().below(20) as u8;
            let since = world.tick() as u16;
            world.get_mut::<Pilot>(ship).unwrap().mood = Mood::Hunting { prey: shot, since };
            world.resource_mut::<Tally>().shots += 1;
            world.emit(Spark { heat: 1 });
        }
    }
    world.each_mut::<Physics>().for_each(|physics| physics.position += physics.velocity);
    for entity in world.entities::<Fuse>() {
        match &mut world.get_mut::<Fuse>(entity).unwrap().ticks {
            0 => world.despawn(entity),
            ticks => *ticks -= 1,
        }
    }
}

/// What the player does in the tick after this one.
pub fn input(tick: u64) -> Input {
    let mut input = Input::default();
    input.action_mut("fire").unwrap().value = f32::from(tick % 50 < 35);
    input.action_mut("left").unwrap().value = (tick / 7 % 3) as f32 / 2.0;
    input.pointer = vec2((tick / 20) as f32, -0.0);
    input
}

/// The data files, in a folder of their own.
pub struct Project(TempDir);

impl Project {
    pub fn new() -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        project.write("assets/prefabs/all.toml", PREFABS);
        project.write("assets/scenes/duel.toml", SCENE);
        project.write("assets/tuning/rules.toml", "[Rules]\nspeed = 2.5\n");
        project
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, file: &str, text: &str) {
        let path = self.root().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn catalog(&self) -> Catalog {
        Sandbox::catalog(self.root())
    }

    pub fn start(&self) -> State {
        self.catalog().populate("duel", 7).unwrap()
    }

    /// The same world, with room for this many shots.
    pub fn resized(&self, state: &State, shots: u32) -> State {
        self.write("assets/prefabs/all.toml", &PREFABS.replace("12", &shots.to_string()));
        migrate(state, self.catalog().blueprint("duel").unwrap()).unwrap().state
    }
}

/// Runs ticks as the host does: on a working copy that is then committed.
pub struct Host {
    pub state: State,
    block: Block,
}

impl Host {
    pub fn new(state: State) -> Self {
        Self { state, block: Block::new(None).unwrap() }
    }

    /// The game after this many ticks.
    pub fn after(ticks: u32) -> Self {
        let mut host = Self::new(Project::new().start());
        (0..ticks).for_each(|_| _ = host.tick());
        host
    }

    pub fn tick(&mut self) -> Input {
        let input = input(self.state.tick());
        self.tick_with(&input, update);
        input
    }

    pub fn tick_with(&mut self, input: &Input, mut update: impl FnMut(&mut World)) {
        self.block.load(&self.state).unwrap();
        self.block.begin(input, 1.0);
        // SAFETY: the tests give a host only worlds with this binary's schema.
        unsafe { World::new(self.block.memory().as_mut_ptr()) }.run_tick(&mut update);
        self.block.commit(&mut self.state);
    }
}

/// A pool that this binary does not declare, to stand for another build's.
pub fn pool<T: Data>(name: &str, kind: Kind) -> PoolType {
    PoolType { name: name.to_owned(), was: String::new(), kind, ty: Type::of::<T>() }
}

pub fn schema(pools: Vec<PoolType>) -> Arc<Schema> {
    let mut schema = Schema { pools };
    schema.check().unwrap();
    Arc::new(schema)
}

/// This binary's schema, with the type of one pool replaced.
pub fn schema_with<T: Data>(name: &str) -> Arc<Schema> {
    let mut pools = Sandbox::schema().pools.clone();
    pools.iter_mut().find(|pool| pool.name == name).unwrap().ty = Type::of::<T>();
    schema(pools)
}

/// The test scene as a build with this schema would read it.
pub fn blueprint_for(schema: Arc<Schema>) -> Arc<Blueprint> {
    Project::new().catalog().migrated(schema).blueprint("duel").unwrap()
}

/// All that can be seen of a world, but its effects.
pub fn portrait(state: &State) -> (serde_json::Value, u64, u64, u64) {
    let mut json = state.to_json(true);
    json.remove("effects");
    (json.into(), state.hash(), state.tick(), state.seed())
}

pub fn fixture(name: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}
