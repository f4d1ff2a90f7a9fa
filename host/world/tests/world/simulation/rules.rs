//! Faults, scenes, restarts, loops, replays and previews.

use std::cell::Cell;
use std::rc::Rc;

use hotshot_api::{Input, Request};
use hotshot_world::{Cue, Event, Fault, MarkKind, Mode, Recording, Run};
use serde_json::json;

use super::{Build, Game, PREFABS, build};
use crate::assert_says;
use crate::game::Tally;

fn game() -> (Game, Build) {
    let build = build!(Component Health { hp: i32 });
    (Game::new("Health = {}", build.clone()), build)
}

/// Counts 1 a tick, and on this tick does harm and faults.
fn faulting_on(tick: u64, build: &Build) -> Build {
    build.updating(move |world| {
        world.resource_mut::<Tally>().shots += if world.tick() == tick { 1000 } else { 1 };
        if world.tick() == tick { Err(Fault::crash("on purpose")) } else { Ok(()) }
    })
}

#[test]
fn a_fault_costs_nothing_and_its_fix_leaves_a_pause_as_it_was() {
    for is_paused in [true, false] {
        let (mut game, good) = game();
        if !is_paused {
            game.simulation.resume().unwrap();
        }
        game.swap(faulting_on(3, &good));
        game.step(9);
        assert_eq!((game.count(), game.simulation.run.fault().unwrap().1), ((3, 3), 3));
        game.swap(good);
        assert!(matches!(
            (game.simulation.run, is_paused),
            (Run::Paused, true) | (Run::Playing, false)
        ));
    }
}

#[test]
fn so_it_is_in_a_large_world_even_if_its_ticks_cannot_be_repeated() {
    let (mut game, good) = game();
    game.write(PREFABS, "[ship]\ncapacity = 100000\nHealth = {}");
    game.simulation.resume().unwrap();
    let (faulting, calls) = (faulting_on(47, &good).update, Cell::new(0));
    game.swap(good.updating(move |world| {
        // As a `static` would, this tells a tick that is run again.
        world.resource_mut::<Tally>().shots += 100 * u32::from(calls.replace(calls.get() + 1) > 47);
        faulting(world)
    }));
    game.step(48);
    assert_eq!(game.count(), (47, 47));
    assert_says(game.simulation.seek(Some(46)).unwrap_err(), "MB would slow it");

    game.swap(good.counting(2));
    game.step(3);
    game.swap(good.counting(10));
    game.simulation.run.pause();
    game.step(2);
    assert_eq!((game.count(), game.simulation.games.timeline().range()), ((52, 73), Some(51..=52)));
    game.simulation.set_recording(Recording::On);
    game.simulation.resume().unwrap();
    game.step(1);
    assert_eq!(game.simulation.games.timeline().range(), Some(51..=53));
}

#[test]
fn revert_passes_over_code_that_has_faulted() {
    let (mut game, good) = game();
    for build in [good.counting(10), faulting_on(1, &good), good.counting(100)] {
        game.swap(build);
        game.step(1);
    }
    game.simulation.revert().unwrap();
    game.step(1);
    assert_eq!(game.count(), (3, 120));
    game.simulation.revert().unwrap();
    assert_says(game.simulation.revert().unwrap_err(), "no earlier library");
}

#[test]
fn start_can_ask_for_a_scene_but_not_for_ever() {
    let (mut game, build) = game();
    game.write("assets/scenes/next.toml", "prefabs = [\"all\"]\nresources.Tally.shots = 7");
    let asking = |scene: &'static str, always: bool| {
        build.starting(move |world| {
            if always || world.resource::<Tally>().shots == 0 {
                world.request(Request::Scene(scene.into()));
            }
            Ok(())
        })
    };
    for (build, scene, refusal) in [
        (asking("next", false), "next", None),
        (asking("nowhere", true), "duel", Some("unknown scene `nowhere`")),
        (asking("duel", true), "duel", Some("16 scenes in a row")),
    ] {
        game.run_again(build).unwrap();
        assert_eq!(game.world()["scene"], scene);
        let told = game.events().into_iter().find(|event| matches!(event, Event::SceneRefused(_)));
        assert_eq!(told.is_some(), refusal.is_some());
        if let Some(Event::SceneRefused(told)) = told {
            assert_says(told, refusal.unwrap());
        }
    }
}

#[test]
fn a_scene_that_faults_undoes_the_tick_that_asked_for_it() {
    let (mut game, build) = game();
    let asking = build.updating(|world| {
        world.request(Request::Scene("duel".into()));
        Ok(())
    });
    game.step(2);
    game.swap(asking.starting(|_| Err(Fault::crash("on purpose"))));
    game.step(1);
    assert_eq!((game.count(), game.simulation.run.fault().is_some()), ((2, 2), true));
    game.swap(asking);
    game.step(1);
    assert_eq!(game.count(), (3, 0));
}

#[test]
fn restarts_and_loads_are_undone_with_their_history_however_often_the_key_was_hit() {
    let (mut game, _) = game();
    game.step(50);
    for _ in 0..6 {
        game.simulation.restart(&Input::default()).unwrap();
        game.step(2);
    }
    game.swap(build!(Component Health { life: i32 }));
    let ticks = [(); 3].map(|()| (game.simulation.undo().unwrap(), game.count().0).1);
    assert_eq!(ticks, [2, 2, 50]);
    game.simulation.seek(Some(20)).unwrap();

    // A load keeps the ticks that led to it, and no others.
    let save = game.save();
    game.simulation.load(&save, "", hotshot_world::Loader::Developer).unwrap();
    game.simulation.undo().unwrap();
    assert_eq!(game.count(), (50, 50));
    game.step(1);
    let save = game.save();
    game.step(3);
    game.simulation.load(&save, "", hotshot_world::Loader::Developer).unwrap();
    assert_eq!(game.simulation.games.timeline().range(), Some(50..=51));
}

#[test]
fn a_drag_leaves_one_mark() {
    let (mut game, _) = game();
    for hp in 0..30 {
        game.step(1);
        game.set("Health", "hp", json!(hp));
    }
    let marks: Vec<_> =
        game.simulation.games.timeline().marks().iter().map(|it| (it.tick, it.kind)).collect();
    assert_eq!(marks, [(0, MarkKind::Scene), (1, MarkKind::Edit)]);
}

/// Records ten ticks, and starts to play them again.
fn replaying(game: &mut Game) {
    game.record();
    game.step(10);
    let mut replay = game.recorded();
    let Ok(Some(Cue::World(first))) = replay.next_cue() else { panic!("no world") };
    game.simulation.play(&first, replay).unwrap();
}

#[test]
fn a_replay_outlasts_a_fault_and_a_look_back_but_not_a_loop() {
    let (mut game, good) = game();
    replaying(&mut game);
    game.swap(faulting_on(4, &good));
    game.step(6);
    game.simulation.seek(Some(2)).unwrap();
    game.simulation.seek(None).unwrap();
    game.swap(good.counting(2));
    game.step(5);
    let told: Vec<_> = game
        .events()
        .into_iter()
        .filter_map(|event| match event {
            Event::ReplayDiverged(divergence) => Some(divergence.to_string()),
            Event::Drifted { field, .. } => Some(field),
            _ => None,
        })
        .collect();
    assert_eq!(told, ["the replay diverges at tick 5, in Tally.shots"]);

    assert_says(game.simulation.start_loop(3, 3).unwrap_err(), "must end after");
    assert_says(game.simulation.start_loop(3, 10).unwrap_err(), "has ticks 0 to 9");
    assert!(matches!(game.simulation.mode(), Mode::Replay(_)));
    game.simulation.start_loop(3, 6).unwrap();
    game.step(7);
    assert_eq!(game.count(), (4, 5));
}

#[test]
fn drift_is_told_once_with_its_field_and_an_edit_is_no_drift() {
    let drifts = |game: &mut Game| -> Vec<_> {
        let drift = |event| {
            if let Event::Drifted { tick, field } = event { Some((tick, field)) } else { None }
        };
        game.events().into_iter().filter_map(drift).collect()
    };
    let (mut game, good) = game();
    game.step(10);
    game.swap(good.counting(2));
    game.simulation.start_loop(2, 8).unwrap();
    game.step(15);
    game.set("Health", "hp", json!(5));
    game.step(4);
    game.swap(good.counting(3));
    game.step(20);
    assert_eq!(drifts(&mut game), []);

    let clock = Rc::new(Cell::new(0));
    let restless = good.updating(move |world| {
        world.resource_mut::<Tally>().shots +=
            u32::from(world.tick() == 4) * clock.replace(clock.get() + 1);
        Ok(())
    });
    for in_a_loop in [true, false] {
        game.run_again(restless.clone()).unwrap();
        if in_a_loop {
            game.step(10);
            game.simulation.start_loop(0, 10).unwrap();
        } else {
            replaying(&mut game);
        }
        game.step(30);
        assert_eq!(drifts(&mut game), [(5, "Tally.shots".to_owned())]);
    }
}

#[test]
fn a_preview_ends_in_its_build_or_leaves_no_trace() {
    let (mut game, real) = game();
    game.step(5);
    for preview in [real.counting(100), faulting_on(7, &real)] {
        game.simulation.preview(preview).unwrap();
        game.step(2);
    }
    assert!(game.simulation.withdraw_preview() && !game.simulation.withdraw_preview());
    assert_eq!((game.count(), game.simulation.games.timeline().range()), ((5, 5), Some(0..=5)));
    assert!(game.simulation.run.fault().is_none());

    game.simulation.preview(real.counting(100)).unwrap();
    game.step(1);
    game.swap(real.counting(100));
    assert!(!game.simulation.withdraw_preview());
    game.simulation.revert().unwrap();
    game.step(1);
    assert_eq!((game.count(), game.simulation.engine.generation()), ((7, 106), 3));
}
