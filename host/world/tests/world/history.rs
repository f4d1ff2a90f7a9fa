//! The history gives back exactly what it was given, within its cap.

use std::collections::BTreeMap;

use hotshot_api::glam::Vec2;
use hotshot_api::{Data, Entity, Input, World};
use hotshot_world::{History, MarkKind, State, migrate};
use proptest::prelude::*;

use crate::game::{self, Host, Physics, Project, portrait};
use crate::{assert_says, seeded};

fn play(host: &mut Host, history: &mut History, ticks: u32) {
    for _ in 0..ticks {
        let input = host.tick();
        history.record(&host.state, &input);
    }
}

fn started(ticks: u32) -> (Host, History) {
    let (mut host, mut history) = (Host::after(0), History::default());
    history.amend(&host.state);
    play(&mut host, &mut history, ticks);
    (host, history)
}

/// A world of this many shots, which [`scatter`] makes impossible to compress.
fn crowd(shots: u32) -> Host {
    let project = Project::new();
    let mut host = Host::new(project.resized(&project.start(), shots));
    while host.state.spawn("shot", None).is_ok() {}
    host
}

fn scatter(world: &mut World) {
    let mut rng = *world.rng();
    world.each_mut::<Physics>().for_each(|physics| physics.position = rng.direction());
    *world.rng() = rng;
}

#[track_caller]
fn assert_same(state: &State, other: &State) {
    assert!(state.lasting_bytes() == other.lasting_bytes(), "tick {} differs", other.tick());
    assert!(state.blueprint() == other.blueprint() && state.seed() == other.seed());
}

#[test]
fn two_minutes_are_kept_and_resuming_repeats_them() {
    let (mut host, mut history) = started(9000);
    let (first, last) = history.range().unwrap().into_inner();
    assert!(last == 9000 && (7200..7700).contains(&(last - first)));
    assert_says(history.state_at(3).err().unwrap(), &format!("has ticks {first} to 9000"));

    let end = portrait(&host.state);
    host.state = history.state_at(8500).unwrap();
    for input in history.inputs(8501..=9999) {
        host.tick_with(&input, game::update);
    }
    assert_eq!(portrait(&host.state), end);
}

#[test]
fn a_seek_shows_the_schema_of_its_time() {
    #[derive(Clone, Copy, Data)]
    struct Later {
        position: Vec2,
        mass: f64,
    }
    let (host, mut history) = started(30);
    let later = game::blueprint_for(game::schema_with::<Later>("Physics"));
    let mut next = migrate(&host.state, later).unwrap().state;
    next.set_tick(31);
    history.record(&next, &Input::default());
    assert_same(&history.state_at(30).unwrap(), &host.state);
    assert_same(&history.state_at(31).unwrap(), &next);
}

#[test]
fn marks_go_with_their_ticks() {
    let (mut host, mut history) = started(30);
    history.mark(10, MarkKind::Reload, "kept");
    history.mark(20, MarkKind::Fault, &"€".repeat(999));
    assert_eq!(history.marks()[1].text.len(), 255);
    host.state = history.state_at(15).unwrap();
    assert_eq!((history.range(), history.marks().len()), (Some(0..=30), 2));
    play(&mut host, &mut history, 1);
    assert_eq!((history.range(), history.marks().len()), (Some(0..=16), 1));
    play(&mut host, &mut history, 8000);
    assert_eq!(history.marks(), []);
}

#[test]
fn a_steady_tick_allocates_nothing() {
    let (mut host, mut history) = (crowd(300), History::new(2_000_000));
    let mut tick = || {
        host.tick_with(&game::input(host.state.tick()), scatter);
        history.record(&host.state, &game::input(host.state.tick()));
    };
    tick();
    assert_eq!(allocation_counter::measure(|| (0..1000).for_each(|_| tick())).count_total, 0);
    assert!(*history.range().unwrap().start() > 240, "the tape should have gone round");
}

#[test]
fn a_large_world_gets_a_shorter_history_and_a_huge_one_a_reason() {
    const CAP: usize = 4_000_000;
    let (mut host, mut hashes) = (crowd(8000), Vec::with_capacity(100));
    let mut history = None;
    let heap = allocation_counter::measure(|| {
        let history = history.insert(History::new(CAP));
        for _ in 0..100 {
            host.tick_with(&Input::default(), scatter);
            history.record(&host.state, &Input::default());
            hashes.push(host.state.hash());
            assert!(history.memory() <= CAP);
        }
    });
    assert!(heap.bytes_max <= CAP as u64, "{heap:?}");
    let mut history = history.unwrap();
    let range = history.range().unwrap();
    assert!((10..60).contains(&range.clone().count()), "{range:?}");
    range.for_each(|tick| {
        assert_eq!(history.state_at(tick).unwrap().hash(), hashes[tick as usize - 1])
    });

    history.amend(&crowd(100_000).state);
    assert_eq!(history.range(), None);
    assert_says(history.state_at(0).err().unwrap(), "too large for its 4 MB");
    history.amend(&crowd(10).state);
    assert_eq!((history.range(), history.refusal()), (Some(0..=0), None));
}

#[test]
fn editing_one_tick_again_and_again_takes_no_more_room() {
    let (mut host, mut history) = started(30);
    let before = history.memory();
    for hp in 0..500 {
        host.state.set("Pilot", Some(Entity::new(0, 1)), "hp", &hp.into()).unwrap();
        history.amend(&host.state);
    }
    assert!(history.memory() < before + 10_000);
    assert_same(&history.state_at(30).unwrap(), &host.state);
}

#[derive(Clone, Debug)]
enum Step {
    Play(u32),
    Look(prop::sample::Index),
    Seek(prop::sample::Index),
    Edit,
    Resize(u32),
    Retune(u8),
    Jump(u64),
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        4 => prop_oneof![1..4_u32, 1..400_u32].prop_map(Step::Play),
        2 => any::<prop::sample::Index>().prop_map(Step::Look),
        2 => any::<prop::sample::Index>().prop_map(Step::Seek),
        2 => Just(Step::Edit),
        1 => prop_oneof![Just(12), Just(40), Just(1800)].prop_map(Step::Resize),
        1 => any::<u8>().prop_map(Step::Retune),
        1 => (0..300_u64).prop_map(Step::Jump),
    ]
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn it_agrees_with_a_map_of_whole_copies(steps in prop::collection::vec(step(), 1..30)) {
        let project = Project::new();
        let (mut host, mut history) = (Host::new(project.start()), History::new(1_650_000));
        let mut model = BTreeMap::from([(0, (host.state.try_clone().unwrap(), Input::default()))]);
        history.amend(&host.state);
        for step in steps {
            let ticks: Vec<u64> = history.range().unwrap().collect();
            let (tick, live) = (host.state.tick(), host.state.occupancy(1).live);
            match step {
                Step::Play(count) => {
                    model.split_off(&(tick + 1));
                    for _ in 0..count {
                        let input = host.tick();
                        history.record(&host.state, &input);
                        model.insert(host.state.tick(), (host.state.try_clone().unwrap(), input));
                    }
                }
                Step::Look(at) => assert_same(&history.state_at(*at.get(&ticks)).unwrap(), &model[at.get(&ticks)].0),
                Step::Seek(at) => host.state = history.state_at(*at.get(&ticks)).unwrap(),
                Step::Resize(shots) => host.state = project.resized(&host.state, shots.max(live)),
                Step::Retune(speed) => {
                    project.write("assets/tuning/rules.toml", &format!("Rules.speed = {speed}"));
                    let capacity = host.state.occupancy(1).capacity;
                    host.state = project.resized(&host.state, capacity);
                }
                Step::Edit | Step::Jump(_) => {
                    host.state.spawn("rock", None).ok();
                    if let Step::Jump(to) = step {
                        host.state.set_tick(to);
                    }
                    let tick = host.state.tick();
                    let input = if ticks.contains(&tick) { model[&tick].1 } else { Input::default() };
                    history.amend(&host.state);
                    model.split_off(&tick);
                    model.insert(tick, (host.state.try_clone().unwrap(), input));
                }
            }
            prop_assert_eq!(history.range().unwrap().last(), model.keys().next_back().copied());
        }
        let range = history.range().unwrap();
        for (tick, input) in range.clone().zip(history.inputs(range)) {
            assert_same(&history.state_at(tick).unwrap(), &model[&tick].0);
            prop_assert_eq!(input, model[&tick].1);
        }
    }
}
