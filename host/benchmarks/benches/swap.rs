//! What it costs to carry 100,000 entities over to a changed struct.
//!
//! `cargo bench --workspace --profile dev --bench swap` measures the build that `cargo run` uses.

use std::sync::Arc;
use std::time::{Duration, Instant};

use hotshot_api::glam::Vec2;
use hotshot_api::{Component, Entity};
use hotshot_world::schema::Schema;
use hotshot_world::{Block, Blueprint, PrefabPlan, Sandbox, State, migrate};

const ENTITIES: u32 = 100_000;

/// Declares the swarm's `Physics` as some edit leaves it.
macro_rules! physics {
    ($name:ident { $($field:ident: $ty:ty),* }) => {
        #[derive(Clone, Copy, Component)]
        struct $name { position: Vec2, velocity: Vec2, $($field: $ty),* }
    };
}
physics!(Physics { angle: f32, friction: f32, spin: f32, radius: f32 });
physics!(Added { angle: f32, mass: f32, friction: f32, spin: f32, radius: f32 });
physics!(Reordered { radius: f32, spin: f32, friction: f32, angle: f32 });
physics!(Retyped { angle: f64, friction: f32, spin: f32, radius: f32 });

#[derive(Clone, Copy, Component)]
struct Bullet {
    hostile: bool,
    damage: i32,
    pierced: Entity,
}

/// A scene of bullets, with this struct in the part of `Physics`.
fn blueprint(version: &str) -> Arc<Blueprint> {
    let all = Sandbox::schema();
    let pool = |name: &str| all.pools[all.find(name).expect(name)].clone();
    let mut schema = Schema { pools: vec![pool("Bullet"), pool(version)] };
    schema.pools[1].name = "Physics".into();
    let mut blueprint = Blueprint::empty(Arc::new(schema), "bench");
    let components = blueprint.values.iter().cloned().enumerate().collect();
    blueprint.prefabs.push(PrefabPlan { id: "bullet".into(), capacity: ENTITIES, components });
    Arc::new(blueprint)
}

/// What the engine does to the world between loading a library and its first tick.
fn swap(old: State, blueprint: &Arc<Blueprint>, block: &mut Block) -> (State, Duration) {
    let start = Instant::now();
    let new = migrate(&old, blueprint.clone()).expect("a migration").state;
    drop(old);
    block.load(&new).expect("memory");
    (new, start.elapsed())
}

fn main() {
    let mut world = State::new(blueprint("Physics"), 1).expect("a world");
    let mut last = Entity::default();
    for _ in 0..ENTITIES {
        last = world.spawn("bullet", None).expect("room");
    }
    world.set("Physics", Some(last), "angle", &1.5.into()).expect("a field");
    let mut block = Block::new(None).expect("memory");

    println!("| ms to swap 100,000 entities | least | median |\n|---|---|---|");
    for (edit, version) in [
        ("their structs stay the same", "Physics"),
        ("a field is added", "Added"),
        ("four fields change places", "Reordered"),
        ("an `f32` becomes an `f64`", "Retyped"),
    ] {
        let blueprint = blueprint(version);
        let mut times = [(); 21].map(|()| {
            let (new, took) = swap(world.try_clone().expect("memory"), &blueprint, &mut block);
            let row = new.row(last, 1).expect("the last entity");
            assert_eq!(new.schema().pools[1].ty.to_json(row)["angle"], 1.5);
            took.as_secs_f64() * 1e3
        });
        times.sort_by(f64::total_cmp);
        println!("| {edit} | {:.1} | {:.1} |", times[0], times[10]);
    }
}
