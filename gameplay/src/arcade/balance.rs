//! Whole runs by the pilot. For the figures over 100 seeds:
//!
//! ```text
//! SEEDS=100 cargo test -p gameplay balance_report -- --ignored --nocapture
//! ```

use hotshot_api::TICK_RATE;
use hotshot_world::Sandbox;

use super::pilot::Pilot;
use super::run::{Cheats, Run};
use super::score::Tally;
use super::wave::Director;

const MINUTE: u32 = 60 * TICK_RATE;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Player {
    Idle,
    TwinStick,
    ThrustAndTurn,
}

struct Outcome {
    wave: u32,
    run: Run,
    tally: Tally,
    game: Sandbox,
}

/// Plays until the run is won or lost. Panics if a wave is stuck or a pool runs dry.
fn play(player: Player, seed: u64) -> Outcome {
    let mut game = Sandbox::seeded("arcade", seed);
    // No rule reads the effects, and they are most of the work.
    game.input_mut().quality = 0.0;
    game.world().resource_mut::<Cheats>().autopilot = player != Player::Idle;
    game.world().resource_mut::<Pilot>().thrust_and_turn = player == Player::ThrustAndTurn;
    let (mut wave, mut began) = (0, 0);
    loop {
        game.run(TICK_RATE, crate::update);
        let world = game.world();
        if world.resource::<Director>().wave != wave {
            (wave, began) = (world.resource::<Director>().wave, world.tick());
        }
        assert!(
            world.tick() - began < u64::from(4 * MINUTE),
            "seed {seed} is stuck in wave {wave}"
        );
        let (run, tally) = (*world.resource::<Run>(), *world.resource::<Tally>());
        if run.over || run.won {
            for (prefab, pool) in game.pools() {
                assert_eq!(pool.refused, 0, "seed {seed} ran out of {prefab}");
            }
            return Outcome { wave, run, tally, game };
        }
    }
}

#[test]
fn an_idle_player_loses_within_two_minutes() {
    for seed in 1..=5 {
        let run = play(Player::Idle, seed).run;
        assert!(run.over && run.steps < 2 * MINUTE, "seed {seed} lasted {} steps", run.steps);
    }
}

#[test]
fn the_pilot_reaches_the_first_boss_with_either_helm() {
    for player in [Player::TwinStick, Player::ThrustAndTurn] {
        let reached = (1..=3).filter(|seed| play(player, *seed).wave >= 5).count();
        assert!(reached >= 2, "{player:?} reached it in {reached} of 3 runs");
    }
}

#[test]
#[ignore = "needs half a minute: it plays 30 whole runs, or three for each of SEEDS"]
fn balance_report() {
    let seeds =
        std::env::var("SEEDS").map_or(10, |seeds| seeds.parse().expect("SEEDS is a number"));
    for player in [Player::Idle, Player::ThrustAndTurn, Player::TwinStick] {
        let (mut waves, mut minutes, mut wins, mut points) = (vec![], vec![], vec![], vec![]);
        let (mut wounds, mut peaks) = (vec![], vec![]);
        for seed in 1..=seeds {
            let Outcome { wave, run, tally, game } = play(player, seed);
            waves.push(wave);
            points.push(tally.points as f32);
            wounds.push(tally.wounds as f32);
            minutes.push(run.steps as f32 / MINUTE as f32);
            wins.extend(minutes.last().copied().filter(|_| run.won));
            peaks.extend(game.pools());
        }
        let reached = |wave| waves.iter().filter(|last| **last >= wave).count();
        let by_wave: Vec<_> = (1..=15).map(reached).collect();
        println!(
            "{player:?}: {} of {seeds} won; runs that reached each wave: {by_wave:?}",
            wins.len()
        );
        println!(
            "  minutes {}; of a win {}; points {}",
            spread(minutes),
            spread(wins),
            spread(points)
        );
        println!("  wounds {}", spread(wounds));
        peaks.sort_by_key(|(prefab, pool)| (prefab.to_string(), u32::MAX - pool.peak));
        peaks.dedup_by_key(|(prefab, _)| *prefab);
        let peaks =
            peaks.iter().map(|(prefab, pool)| format!("{prefab} {}/{}", pool.peak, pool.capacity));
        println!("  pool peaks: {}", peaks.collect::<Vec<_>>().join(", "));
    }
}

/// The least, the median and the most.
fn spread(mut figures: Vec<f32>) -> String {
    figures.sort_by(f32::total_cmp);
    match figures[..] {
        [] => "none".into(),
        [least, ..] => format!(
            "{least:.1} / {:.1} / {:.1}",
            figures[figures.len() / 2],
            figures[figures.len() - 1]
        ),
    }
}
