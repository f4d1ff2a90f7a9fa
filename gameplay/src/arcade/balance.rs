//! Whole runs by the pilot. For the figures in docs/game.md, in about a quarter of an hour:
//!
//! ```text
//! SEEDS=100 cargo test --release -p gameplay _report -- --ignored --nocapture
//! ```

use hotshot_api::{Rng, TICK_RATE, World};
use hotshot_world::Sandbox;

use super::career::launch;
use super::player::{Fighter, Loadout};
use super::run::{Cheats, Level, Mode, Run, Setup};
use super::score::Tally;
use super::upgrades::CARDS;
use super::wave::Director;

const MINUTE: u32 = 60 * TICK_RATE;
const SHIPS: [&str; 3] = ["fighter", "wasp", "anvil"];

struct Outcome {
    wave: u32,
    run: Run,
    tally: Tally,
}

/// Plays until the run is won or lost, and lets `meddle` at it once a second. Panics if a wave is
/// stuck or a pool runs dry.
fn play(ships: &[&str], level: Level, seed: u32, mut meddle: impl FnMut(&mut World)) -> Outcome {
    let (scene, mode) =
        if ships.len() == 1 { ("arcade", Mode::Solo) } else { ("coop", Mode::Pair) };
    let ships = [ships[0], ships[ships.len() - 1]].map(Into::into);
    let mut game = Sandbox::scene(scene);
    launch::play(&mut game.world(), Setup { mode, level, ships, seed: Some(seed) });
    game.start(crate::start);
    // No rule reads the effects, and they are most of the work.
    game.input_mut().quality = 0.0;
    game.world().resource_mut::<Cheats>().autopilot = true;
    let (mut wave, mut began) = (0, 0);
    loop {
        meddle(&mut game.world());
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
            return Outcome { wave, run, tally };
        }
    }
}

#[test]
fn an_idle_player_loses_within_two_minutes() {
    for seed in 1..=5 {
        let let_go = |world: &mut World| world.resource_mut::<Cheats>().autopilot = false;
        let run = play(&["fighter"], Level::Normal, seed, let_go).run;
        assert!(run.over && run.steps < 2 * MINUTE, "seed {seed} lasted {} steps", run.steps);
    }
}

#[test]
fn the_pilot_reaches_the_first_boss_in_every_ship_and_as_a_pair() {
    for ships in SHIPS.chunks(1).chain([&SHIPS[..2]]) {
        assert!(play(ships, Level::Normal, 1, |_| {}).wave >= 5, "{ships:?}");
    }
}

fn seeds() -> u32 {
    std::env::var("SEEDS").map_or(1, |seeds| seeds.parse().expect("SEEDS is a number"))
}

/// The wins in a hundred, and the means of a run.
fn summary<'a>(runs: impl Iterator<Item = &'a Outcome> + Clone) -> String {
    let count = runs.clone().count().max(1) as f32;
    let mean = |of: fn(&Outcome) -> f32| runs.clone().map(of).sum::<f32>() / count;
    format!(
        "{:3.0} wins, wave {:4.1}, {:4.1} minutes, {:4.1} wounds, {:7.0} points",
        mean(|it| f32::from(it.run.won) * 100.0),
        mean(|it| it.wave as f32),
        mean(|it| it.run.steps as f32 / MINUTE as f32),
        mean(|it| it.tally.wounds as f32),
        mean(|it| it.tally.points as f32),
    )
}

/// The wins in a hundred, and by how many chance alone may move that.
fn wins<'a>(runs: impl Iterator<Item = &'a Outcome> + Clone) -> (f32, f32) {
    let count = runs.clone().count() as f32;
    (100.0 * runs.filter(|it| it.run.won).count() as f32 / count.max(1.0), 100.0 / count.sqrt())
}

/// Prints the figures, and fails if the setting is not as hard as it is meant to be.
fn judge(level: Level, who: &str, runs: &[Outcome]) {
    println!("{level:?}, {who}: {}", summary(runs.iter()));
    let (fewest, most, wave) = [(90.0, 100.0, 10), (25.0, 45.0, 5), (5.0, 25.0, 4)][level as usize];
    let (wins, chance) = wins(runs.iter());
    assert!((fewest - chance..=most + chance).contains(&wins), "{level:?}, {who}: {wins} wins");
    let reached = runs.iter().filter(|it| it.wave >= wave).count();
    assert!(2 * reached >= runs.len(), "{level:?}, {who}: most runs end before wave {wave}");
}

fn alone(level: Level) {
    for ship in SHIPS {
        let runs: Vec<_> = (0..seeds()).map(|seed| play(&[ship], level, seed, |_| {})).collect();
        judge(level, ship, &runs);
    }
}

/// Two pilots fly each of the nine choices of two ships in turn.
fn together(level: Level) {
    let ships = |seed: u32| [seed % 3, seed / 3 % 3].map(|it| SHIPS[it as usize]);
    let runs: Vec<_> = (0..seeds()).map(|seed| play(&ships(seed), level, seed, |_| {})).collect();
    judge(level, "two pilots", &runs);
}

#[test]
#[ignore = "takes its time: it plays three whole runs for each of SEEDS"]
fn ships_report() {
    alone(Level::Normal);
}

#[test]
#[ignore = "takes its time: it plays a whole run for each of SEEDS"]
fn pair_report() {
    together(Level::Normal);
}

#[test]
#[ignore = "takes its time: it plays eight whole runs for each of SEEDS"]
fn settings_report() {
    for level in [Level::Easy, Level::Hard] {
        alone(level);
        together(level);
    }
}

/// In place of cards, each run has each upgrade by a chance of 2 in 5, at a level that grows with
/// the waves. So the runs with one and the runs without it differ in nothing else.
#[test]
#[ignore = "takes its time: it plays two whole runs, and three for each of SEEDS"]
fn upgrades_report() {
    let run = |seed: u32, chance: f32| {
        let mut dice = Rng::new(seed.into());
        let owned = CARDS.each_ref().map(|_| dice.chance(chance));
        let ship = SHIPS[seed as usize % 3];
        let equip = |world: &mut World| {
            let (wave, mut loadout) = (world.resource::<Director>().wave, Loadout::default());
            for (card, _) in CARDS.iter().zip(owned).filter(|(_, owned)| *owned) {
                card.set(&mut loadout, ((u32::from(card.top) * wave + 7) / 15) as u8);
            }
            loadout.raise_to(world.template::<Fighter>(ship).unwrap().loadout);
            world.each_mut::<Fighter>().for_each(|fighter| fighter.loadout = loadout);
        };
        (owned, play(&[ship], Level::Normal, seed, equip))
    };
    let [all, none] = [1.0, 0.0].map(|chance| run(0, chance).1.run);
    assert!(all.won && !none.won, "upgrades should decide a run");
    let runs: Vec<_> = (0..3 * seeds()).map(|seed| run(seed, 0.4)).collect();
    for (number, card) in CARDS.iter().enumerate() {
        let those = |has| runs.iter().filter(move |run| run.0[number] == has).map(|run| &run.1);
        let [with, without] = [true, false].map(|has| summary(those(has)));
        println!("{:8} with: {with}\n      without: {without}", card.name);
        let [with, without] = [true, false].map(|has| wins(those(has)));
        assert!(with.0 + with.1 >= without.0 - without.1, "{} does harm", card.name);
    }
}
