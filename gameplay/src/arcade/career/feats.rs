//! A feat is earned once, in a fair run. Enough of them unlock a ship, and the hard setting.

use glam::Vec2;
use hotshot_api::{List, Persistent, Text, World};

use crate::arcade::feedback::{self, GOLD};
use crate::arcade::run::Run;
use crate::arcade::score::Tally;
use crate::arcade::wave::{Director, Waves};
use crate::arcade::{lens, player};
use crate::sound;

/// How many unlock the hard setting. A ship's `Craft` says how many unlock it.
pub const FOR_HARD: usize = 4;

pub struct Feat {
    pub name: &'static str,
    pub task: &'static str,
    is_done: fn(&World) -> bool,
}

pub static FEATS: [Feat; 6] = [
    Feat { name: "JAILBREAK", task: "Beat the first boss", is_done: |it| bosses_beaten(it) >= 1 },
    Feat {
        name: "ON FIRE",
        task: "Raise the multiplier to x12",
        is_done: |it| it.resource::<Tally>().best_multiplier >= 12,
    },
    Feat {
        name: "UNTOUCHED",
        task: "Break three phases of bosses unwounded in one run",
        is_done: |it| it.resource::<Tally>().flawless >= 3,
    },
    Feat {
        name: "EXTERMINATOR",
        task: "Destroy 1,000 enemies in one run",
        is_done: |it| it.resource::<Tally>().kills >= 1000,
    },
    Feat { name: "HEADHUNTER", task: "Beat the second boss", is_done: |it| bosses_beaten(it) >= 2 },
    Feat { name: "DAYBREAK", task: "Win a run", is_done: |it| it.resource::<Run>().won },
];

fn bosses_beaten(world: &World) -> u32 {
    world.resource::<Director>().wave.saturating_sub(1) / world.tuning::<Waves>().boss_every.max(1)
}

#[derive(Clone, Copy, Persistent)]
#[keep_on_load]
pub struct Feats {
    /// By name, so that the list of feats can be edited.
    earned: List<Text<16>, 32>,
}

impl Feats {
    pub fn has(&self, feat: &Feat) -> bool {
        self.earned.iter().any(|name| *name == feat.name)
    }

    pub fn count(&self) -> usize {
        self.earned.len()
    }
}

pub fn award(world: &mut World) {
    let run = world.resource::<Run>();
    if run.demo || run.cheated || run.over {
        return;
    }
    let is_new = |feat: &&Feat| (feat.is_done)(world) && !world.resource::<Feats>().has(feat);
    let Some(feat) = FEATS.iter().find(is_new) else { return };
    let feats = world.resource_mut::<Feats>();
    if feats.earned.push(feat.name.into()).is_err() {
        return;
    }
    // Two that come together stand side by side.
    let count = feats.count();
    let place = lens::sight(world).at(Vec2::new(0.35 + 0.15 * (count % 3) as f32, 0.25));
    let opens_a_ship = player::crafts(world).any(|(_, craft)| craft.feats == count);
    let news = [
        ("FEAT EARNED", true),
        (feat.name, true),
        ("SHIP UNLOCKED", opens_a_ship),
        ("HARD UNLOCKED", count == FOR_HARD),
    ];
    for (line, (words, _)) in news.into_iter().filter(|(_, is_so)| *is_so).enumerate() {
        feedback::announce(world, place - Vec2::Y * 26.0 * line as f32, words, 0, GOLD);
    }
    sound::play(world, "extra_life", place);
}

#[cfg(test)]
mod tests {
    use super::super::launch;
    use super::*;
    use crate::testing::arena;

    #[test]
    fn feats_come_once_and_only_in_a_fair_run_and_two_unlock_the_third_ship() {
        for (cheated, feats, ships) in [(true, 0, 2), (false, 2, 3)] {
            let (mut game, _) = arena();
            game.run(5, award);
            assert_eq!(launch::ships(&game.world()).len(), 2);
            game.world().resource_mut::<Run>().cheated = cheated;
            game.world().resource_mut::<Director>().wave = 6;
            game.world().resource_mut::<Tally>().kills = 1000;
            game.run(5, award);
            assert_eq!(game.world().resource::<Feats>().count(), feats);
            assert_eq!(launch::ships(&game.world()).len(), ships);
        }
    }

    #[test]
    fn a_fine_run_earns_them_all() {
        let (mut game, _) = arena();
        let mut world = game.world();
        (world.resource_mut::<Run>().won, world.resource_mut::<Director>().wave) = (true, 16);
        let tally = world.resource_mut::<Tally>();
        (tally.kills, tally.flawless, tally.best_multiplier) = (1000, 3, 12);
        game.run(10, award);
        assert!(FEATS.iter().all(|feat| game.world().resource::<Feats>().has(feat)));
    }
}
