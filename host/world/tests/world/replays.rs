//! A recording plays the same again, or says where it does not.

use std::fs;
use std::path::{Path, PathBuf};

use hotshot_api::glam::{Vec2, Vec4, vec2, vec4};
use hotshot_api::{Data, Entity, Input, Text, World};
use hotshot_world::{Cue, Divergence, Recorder, Replay, Sandbox, State, migrate};

use crate::assert_says;
use crate::damage::{chunks, replay_of};
use crate::game::{self, Host, Physics, Project, fixture, portrait, update};

fn play(host: &mut Host, recorder: &mut Recorder, ticks: u32) {
    for _ in 0..ticks {
        recorder.before_tick(&host.state).unwrap();
        let input = host.tick();
        recorder.after_tick(&host.state, &input).unwrap();
    }
}

/// Records 60 ticks, a spawn from outside and 60 more.
pub fn record(project: &Project) -> (PathBuf, State) {
    let (path, mut host) = (project.root().join("a.replay"), Host::new(project.start()));
    let mut recorder = Recorder::create(&path, &host.state).unwrap();
    play(&mut host, &mut recorder, 60);
    host.state.spawn("ship", Some(vec2(1.0, 2.0))).unwrap();
    play(&mut host, &mut recorder, 60);
    recorder.finish(&host.state).unwrap();
    (path, host.state)
}

fn inputs(mut replay: Replay) -> Vec<Input> {
    let cues = std::iter::from_fn(|| replay.next_cue().unwrap());
    cues.filter_map(|cue| if let Cue::Tick(input) = cue { Some(input) } else { None }).collect()
}

#[test]
fn a_recording_plays_to_the_same_world_with_the_same_inputs() {
    let project = Project::new();
    let (path, end) = record(&project);
    let game = Sandbox::replay_in(&project.catalog(), &path, update).unwrap();
    assert_eq!(portrait(&game.state()), portrait(&end));

    let replay = Replay::open(&path).unwrap();
    assert_eq!((replay.ticks(), replay.cut()), (120, None));
    let inputs = inputs(replay);
    assert_eq!(inputs, (0..120).map(game::input).collect::<Vec<_>>());
    assert!(inputs[0].pointer.y.is_sign_negative());
}

#[test]
fn the_first_tick_and_field_to_diverge_are_named() {
    let project = Project::new();
    let (path, _) = record(&project);
    let diverge = |meddle: fn(&mut World)| {
        let changed = |world: &mut World| {
            update(world);
            if world.tick() >= 70 {
                meddle(world);
            }
        };
        Sandbox::replay_in(&project.catalog(), &path, changed).err().unwrap()
    };
    let nudged = diverge(|world| world.each_mut::<Physics>().last().unwrap().velocity.y += 1e-3);
    assert_eq!((nudged.tick, nudged.fields), (71, vec!["Physics.velocity".to_owned()]));

    // The one entity that has gone another way is named, and of several, none.
    for count in [1, 2] {
        let nudged = std::cell::Cell::new(None);
        let changed = |world: &mut World| {
            update(world);
            let living =
                world.entities::<Physics>().take(if world.tick() == 70 { count } else { 0 });
            for entity in living {
                let x = &mut world.get_mut::<Physics>(entity).unwrap().position.x;
                *x = x.next_up();
                nudged.set(Some(entity));
            }
        };
        let found = Sandbox::replay_in(&project.catalog(), &path, changed).err().unwrap();
        let (fields, entity) =
            (vec!["Physics.position".to_owned()], nudged.get().filter(|_| count == 1));
        assert_eq!(found, Divergence { tick: 71, fields, entity });
        assert_eq!(found.to_string().contains("in Physics.position of "), count == 1);
    }
    assert_eq!(diverge(|world| _ = world.rng().bits()).fields, ["the random generator"]);
    assert_eq!(
        diverge(|world| _ = world.spawn("rock")).fields,
        ["Fuse.ticks", "the set of entities"]
    );
}

#[test]
fn changes_from_outside_are_part_of_the_recording() {
    let project = Project::new();
    let (path, mut host) = (project.root().join("a.replay"), Host::new(project.start()));
    let mut recorder = Recorder::create(&path, &host.state).unwrap();
    let earlier = Host::after(5).state;
    let changes: [&dyn Fn(&mut State); 5] = [
        &|state| state.set("Pilot", Some(Entity::new(0, 1)), "hp", &1.into()).unwrap(),
        &|state| *state = project.start(),
        &|state| *state = earlier.try_clone().unwrap(),
        &|state| *state = project.resized(state, 40),
        &|state| _ = state.spawn("rock", None),
    ];
    for change in changes {
        play(&mut host, &mut recorder, 25);
        change(&mut host.state);
    }
    recorder.finish(&host.state).unwrap();

    let (mut replay, mut again, mut worlds) = (Replay::open(&path).unwrap(), Host::after(0), 0);
    while let Some(cue) = replay.next_cue().unwrap() {
        match cue {
            Cue::World(state) => (again.state, worlds) = (state, worlds + 1),
            Cue::Tick(input) => {
                again.tick_with(&input, update);
                replay.check(&again.state).unwrap();
            }
        }
    }
    assert_eq!(worlds, 6);
    assert_eq!(portrait(&again.state), portrait(&host.state));
}

#[test]
fn a_recording_that_was_never_finished_plays_and_says_so() {
    let project = Project::new();
    let (path, mut host) = (project.root().join("a.replay"), Host::new(project.start()));
    let mut recorder = Recorder::create(&path, &host.state).unwrap();
    play(&mut host, &mut recorder, 33);
    // The recorder is still open, so the file is as `kill -9` would leave it.
    assert_says(
        Replay::open(&path).unwrap().cut().unwrap(),
        "cut short; it plays its first 33 ticks",
    );
    assert_eq!(
        Sandbox::replay_in(&project.catalog(), &path, update).unwrap().hash(),
        host.state.hash()
    );
}

#[test]
fn a_quiet_tick_is_small_and_allocates_nothing() {
    let project = Project::new();
    let (path, mut host) = (project.root().join("a.replay"), Host::new(project.start()));
    let mut recorder = Recorder::create(&path, &host.state).unwrap();
    let mut idle = || {
        recorder.before_tick(&host.state).unwrap();
        host.tick_with(&Input::default(), update);
        recorder.after_tick(&host.state, &Input::default()).unwrap();
    };
    idle();
    let before = fs::metadata(&path).unwrap().len();
    assert_eq!(allocation_counter::measure(idle).count_total, 0);
    // 13 bytes, and a bit for each of 12 hashes.
    assert_eq!(fs::metadata(&path).unwrap().len() - before, 15);
}

#[test]
fn an_input_of_another_layout_is_read_by_name() {
    #[derive(Clone, Copy, Data)]
    #[repr(C)]
    struct OldAction {
        value: f32,
        name: Text<4>,
    }
    #[derive(Clone, Copy, Data)]
    #[repr(C)]
    struct OldInput {
        pointer: Vec2,
        actions: [OldAction; 1],
    }
    let schema =
        game::schema(vec![game::pool::<OldInput>("Input", hotshot_world::schema::Kind::Resource)]);
    let json = serde_json::to_vec(&schema).unwrap();
    let mut parts = chunks(&fs::read(fixture("version-1.replay")).unwrap());
    parts[0].1 = [&(json.len() as u32).to_le_bytes(), &json[..]].concat();
    let (one, two) = (1_f32.to_le_bytes(), 2_f32.to_le_bytes());
    parts[2].1 = [&[3, 0, 1, 0], &two[..], &[2, 0], &one, &[3, 0], b"fire", &[0, 0]].concat();

    let old = inputs(Replay::from_bytes(Path::new("old"), replay_of(&parts[..3])).unwrap())[0];
    assert!(old.held("fire") && old.focused);
    assert_eq!((old.pointer, old.quality), (vec2(0.0, 2.0), 1.0));
}

#[test]
fn the_fixture_of_each_version_plays() {
    let project = Project::new();
    for file in ["version-1.replay", "version-2.replay"] {
        let game = Sandbox::replay_in(&project.catalog(), fixture(file), update).unwrap();
        assert_eq!(portrait(&game.state()), portrait(&record(&project).1));
    }
}

/// That release's host wrote both, in its own arcade. The save is of the replay's last tick.
#[test]
fn a_released_replay_and_save_open_and_agree() {
    let mut end = State::load(&fixture("96f4bd0.save")).unwrap();
    let mut replay = Replay::open(&fixture("96f4bd0.replay")).unwrap();
    assert_eq!((replay.ticks(), replay.cut(), end.tick()), (200, None, 200));
    for _ in 0..200 {
        while !matches!(replay.next_cue().unwrap().unwrap(), Cue::Tick(_)) {}
    }
    assert_eq!(replay.check(&end), Ok(()));
    end.spawn(end.blueprint().clone().prefabs.last().unwrap().id.as_str(), None).unwrap();
    assert!(replay.check(&end).is_err());
}

#[test]
fn only_version_1_tells_one_zero_or_nan_from_another() {
    let project = Project::new();
    let leaving = |velocity: Vec2| {
        move |world: &mut World| world.each_mut::<Physics>().for_each(|it| it.velocity = velocity)
    };
    let (path, mut host) = (project.root().join("a.replay"), Host::new(project.start()));
    let mut recorder = Recorder::create(&path, &host.state).unwrap();
    host.tick_with(&Input::default(), leaving(vec2(0.0, f32::NAN)));
    recorder.after_tick(&host.state, &Input::default()).unwrap();
    recorder.finish(&host.state).unwrap();
    let play = |velocity| Sandbox::replay_in(&project.catalog(), &path, leaving(velocity));
    let other_nan = f32::from_bits(0xffc0_0123);
    assert_eq!(play(vec2(-0.0, other_nan)).unwrap().hash(), host.state.hash());
    assert!(play(vec2(0.0, f32::INFINITY)).is_err() && play(vec2(-1e-45, f32::NAN)).is_err());

    let other_zero = |world: &mut World| {
        update(world);
        world.each_mut::<Physics>().next().unwrap().velocity.y = -0.0;
    };
    let play = |file| Sandbox::replay_in(&project.catalog(), fixture(file), other_zero);
    assert!(play("version-1.replay").is_err() && play("version-2.replay").is_ok());
}

#[test]
fn vectors_add_up_in_the_same_order_on_every_cpu() {
    // In pairs, as SSE2 and NEON would have it, this is 0.
    assert_eq!(std::hint::black_box(vec4(1e8, 1.0, -1e8, 1.0)).dot(Vec4::ONE), 1.0);
}

#[test]
fn the_version_1_fixture_is_checked_through_a_changed_schema() {
    #[derive(Clone, Copy, Data)]
    struct Later {
        mass: u8,
        velocity: Vec2,
        position: [f64; 2],
    }
    let later = game::blueprint_for(game::schema_with::<Later>("Physics"));
    let mut replay = Replay::open(&fixture("version-1.replay")).unwrap();
    assert!(matches!(replay.next_cue(), Ok(Some(Cue::World(_)))));
    assert!(matches!(replay.next_cue(), Ok(Some(Cue::Tick(_)))));
    let mut state = migrate(&Host::after(1).state, later).unwrap().state;
    assert_eq!(replay.check(&state), Ok(()));
    state.set("Physics", Some(Entity::new(0, 1)), "velocity.0", &9.into()).unwrap();
    assert_eq!(replay.check(&state).unwrap_err().fields, ["Physics.velocity"]);
}

#[test]
fn a_test_starts_from_a_save_or_a_replay_with_the_data_of_its_project() {
    // The sandbox finds its project by the working directory, which all tests of a process share.
    // So this test runs itself again, inside a project whose tuning has changed since the fixtures.
    if std::env::var_os("INSIDE_PROJECT").is_none() {
        let project = Project::new();
        project.write("assets/tuning/rules.toml", "Rules.speed = 4");
        let mut again = std::process::Command::new(std::env::current_exe().unwrap());
        again.arg("with_the_data_of_its_project").env("INSIDE_PROJECT", "1");
        let output = again.current_dir(project.root()).output().unwrap();
        return assert_says(String::from_utf8_lossy(&output.stdout), "ok. 1 passed");
    }
    let mut game = Sandbox::from_save(fixture("version-1.save"));
    assert_eq!((game.world().tick(), game.world().tuning::<game::Rules>().speed), (45, 4.0));
    let divergence = Sandbox::replay(fixture("version-1.replay"), update).err().unwrap();
    assert_eq!(
        divergence.to_string(),
        "the replay diverges at tick 1, in Physics.position, Physics.velocity"
    );
    assert_eq!(Sandbox::replay_inputs(fixture("version-1.replay"), update).world().tick(), 120);
}
