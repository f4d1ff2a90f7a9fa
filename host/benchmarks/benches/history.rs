//! What the history, a save and a replay cost, on made-up worlds of three sizes.
//!
//! `cargo bench --workspace --profile dev --bench history` measures the build that `cargo run` uses.

use std::sync::Arc;
use std::time::{Duration, Instant};

use hotshot_api::glam::{Vec2, Vec4, vec2};
use hotshot_api::{Component, Data, FIELD, Input, Rng, SpriteId, TICK, World, describe};
use hotshot_world::{Block, Blueprint, History, PrefabPlan, Recorder, Sandbox, State};

#[derive(Clone, Copy, Component)]
struct Physics {
    position: Vec2,
    previous: Vec2,
    velocity: Vec2,
    angle: f32,
    life: u32,
}

#[derive(Clone, Copy, Component)]
struct Sprite {
    #[default("laser")]
    image: SpriteId,
    #[default(vec2(5.0, 15.0))]
    size: Vec2,
    #[default(Vec4::ONE)]
    tint: Vec4,
}

/// Stands for what a ship has and a bullet lacks.
#[derive(Clone, Copy, Component)]
struct Ship {
    heat: f32,
    #[default([1.5; 50])]
    stats: [f32; 50],
}

/// Bullets fly straight; one entity in five is a ship, which steers. Each lives one to four seconds.
fn update(world: &mut World, ships: u32, bullets: u32) {
    for (physics, ship) in world.each_mut::<(Physics, Ship)>() {
        let aim = (FIELD / 2.0 - physics.position).normalize_or_zero();
        physics.velocity = physics.velocity * 0.97 + aim * 7.0;
        physics.angle += aim.x * TICK;
        ship.heat += TICK;
    }
    for entity in world.entities::<Physics>() {
        let physics = world.get_mut::<Physics>(entity).expect("it was found by this");
        physics.previous = physics.position;
        physics.position += physics.velocity * TICK;
        physics.life -= 1;
        if physics.life == 0 {
            world.despawn(entity);
        }
    }
    for (prefab, wanted) in [("ship", ships), ("bullet", bullets)] {
        for _ in world.occupancy(prefab).live..wanted {
            let rng = world.rng();
            let (position, angle) = (vec2(rng.unit(), rng.unit()) * FIELD, rng.angle());
            let (velocity, life) = (rng.direction() * 300.0, 60 + rng.below(180));
            let entity = world.spawn(prefab).expect("room");
            *world.get_mut(entity).expect("its prefab has it") =
                Physics { position, previous: position, velocity, angle, life };
        }
    }
}

fn world_of(ships: u32, bullets: u32) -> State {
    fn row<T: Data>(pool: usize) -> (usize, Vec<u8>) {
        (pool, describe::bytes_of(&T::initial()))
    }
    let prefab =
        |name: &str, capacity, components| PrefabPlan { id: name.into(), capacity, components };
    let mut blueprint = Blueprint::empty(Sandbox::schema(), "bench");
    blueprint.prefabs = vec![
        prefab("ship", ships, vec![row::<Physics>(0), row::<Ship>(1), row::<Sprite>(2)]),
        prefab("bullet", bullets, vec![row::<Physics>(0), row::<Sprite>(2)]),
    ];
    State::new(Arc::new(blueprint), 1).expect("a world within the limits")
}

fn timed<T>(times: &mut Vec<Duration>, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    times.push(start.elapsed());
    result
}

fn report(what: &str, mut times: Vec<Duration>) {
    times.sort();
    let mean = times.iter().sum::<Duration>() / times.len() as u32;
    let (median, worst) = (times[times.len() / 2], times[times.len() - 1]);
    println!("  {what:<22} median {median:>9.2?}   mean {mean:>9.2?}   worst {worst:>9.2?}");
}

fn measure(mut state: State, ships: u32, bullets: u32, ticks: u64) {
    let (slots, size) = (state.blueprint().entity_capacity(), state.lasting_bytes().len());
    println!("{} of {slots} entities, {:.2} MB, {ticks} ticks", ships + bullets, size as f64 / 1e6);
    let folder = tempfile::tempdir().expect("a scratch folder");
    let path = folder.path().join("bench.replay");
    let mut recorder = Recorder::create(&path, &state).expect("a replay");
    let (mut block, mut history) = (Block::new(None).expect("memory"), History::default());
    let [mut recording, mut replaying, mut seeking, mut copying, mut saving] = Default::default();

    let mut input = Input::default();
    for tick in 0..ticks {
        input.pointer.x = tick as f32;
        block.load(&state).expect("memory");
        block.begin(&input, 1.0);
        // SAFETY: the block holds a world with this binary's schema.
        let world = unsafe { World::new(block.memory().as_mut_ptr()) };
        world.run_tick(&mut |world| update(world, ships, bullets));
        block.commit(&mut state);
        timed(&mut recording, || history.record(&state, &input));
        timed(&mut replaying, || recorder.after_tick(&state, &input)).expect("room on the disk");
    }
    report("history, a tick", recording);
    if let Some((first, last)) = history.range().map(|range| range.into_inner()) {
        let mut rng = Rng::new(1);
        for _ in 0..100 {
            let tick = first + u64::from(rng.below((last - first + 1) as u32));
            assert_eq!(
                timed(&mut seeking, || history.state_at(tick)).expect("a world").tick(),
                tick
            );
        }
        assert_eq!(history.state_at(last).expect("a world").hash(), state.hash());
        report("history, a seek", seeking);
        let (seconds, memory) = ((last - first + 1) as f32 * TICK, history.memory() as f64 / 1e6);
        println!("  history holds {seconds:.1} s in {memory:.1} MB");
    } else {
        println!("  {}", history.refusal().unwrap_or_default());
    }
    for _ in 0..5 {
        let copy = timed(&mut copying, || state.try_clone()).expect("memory");
        timed(&mut saving, || copy.to_save());
    }
    report("save, copying", copying);
    report("save, encoding", saving);
    report("replay, a tick", replaying);
    let per_tick = path.metadata().expect("the replay").len() / ticks;
    println!("  a save has {} bytes, a replay {per_tick} a tick", state.to_save().len());
}

fn main() {
    measure(world_of(1000, 2000), 100, 400, 3600);
    measure(world_of(2000, 8000), 2000, 8000, 900);
    measure(world_of(1000, 99_000), 1000, 99_000, 300);
}
