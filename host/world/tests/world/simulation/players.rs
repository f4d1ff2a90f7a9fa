//! Each player's actions go wherever the input goes.

use hotshot_api::{Input, World};
use hotshot_world::{Cue, Replay, Sandbox};

use super::{Build, Game};
use crate::game::{Project, Tally, fixture};

/// Player 2 fires on even ticks. Player 4 comes at tick 10, and fires from then on.
fn input(tick: u64) -> Input {
    let mut input = Input::default();
    input.player_action_mut(2, "fire").unwrap().value = f32::from(tick.is_multiple_of(2));
    if tick >= 10 {
        input.player_action_mut(4, "fire").unwrap().value = 1.0;
    }
    input
}

fn firing(world: &World) -> impl Iterator<Item = u8> {
    world.input().players().filter(|player| player.held("fire")).map(|player| player.number)
}

#[test]
fn players_are_rewound_looped_and_replayed() {
    let build = Build::of(Vec::new()).updating(|world| {
        let shots: u8 = firing(world).sum();
        world.resource_mut::<Tally>().shots += u32::from(shots);
        Ok(())
    });
    let mut game = Game::new("", build.clone());
    game.simulation.set_recording(hotshot_world::Recording::On);
    game.record();
    (0..20).for_each(|tick| _ = game.simulation.tick(&input(tick)).unwrap());
    let mut replay = game.recorded();
    let end = game.simulation.games.present().hash();

    game.simulation.seek(Some(5)).unwrap();
    assert_eq!(game.simulation.inputs_ahead(15), (5..20).map(input).collect::<Vec<_>>());
    game.simulation.start_loop(5, 20).unwrap();
    game.step(30);
    assert_eq!(game.simulation.games.present().hash(), end);

    let [mut replayed, mut idle] = [(); 2].map(|()| Game::new("", build.clone()));
    let Ok(Some(Cue::World(first))) = replay.next_cue() else { panic!("expected a world") };
    replayed.simulation.play(&first, replay).unwrap();
    replayed.step(20);
    idle.step(20);
    assert_eq!(replayed.simulation.games.present().hash(), end);
    assert_ne!(idle.simulation.games.present().hash(), end);
}

#[test]
fn a_released_replay_has_one_player() {
    let mut replay = Replay::open(&fixture("version-1.replay")).unwrap();
    replay.next_cue().unwrap();
    let Ok(Some(Cue::Tick(input))) = replay.next_cue() else { panic!("expected a tick") };
    assert!(input.player(1).held("fire") && input.players().count() == 1);
}

#[test]
fn a_sandbox_holds_each_players_actions() {
    let mut game = Sandbox::of(Project::new().start());
    let mut hold = |actions: &[&str]| {
        game.hold(actions);
        let pressed = game.world().input().player(3).pressed("fire");
        game.tick(|_| {});
        let world = game.world();
        (firing(&world).collect::<Vec<_>>(), world.input().players().count(), pressed)
    };
    assert_eq!(hold(&["fire"]), (vec![1], 1, false));
    assert_eq!(hold(&["3:fire"]), (vec![3], 2, true));
    assert_eq!(hold(&["3:fire", "1:left", "fire"]), (vec![1, 3], 2, false));
    assert_eq!(hold(&[]), (vec![], 2, false));
}
