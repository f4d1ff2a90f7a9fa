//! Points are multiplied. Gems feed the multiplier, the more easily the lower it is; hunger drains
//! it, and a wound halves it. The players share it. Milestones give a spare ship.

use glam::Vec2;
use hotshot_api::{Resource, TICK, Tuning, World};

use super::feedback::{self, GOLD};
use super::run::Run;
use super::wave::{Director, Stage};
use crate::{sound, ticks};

#[derive(Clone, Copy, Tuning)]
pub struct Scoring {
    /// Gems for the first step of the multiplier.
    pub gems_per_step: f32,
    pub top_multiplier: u32,
    /// Seconds without a gem before the multiplier starts to drain.
    pub patience: f32,
    /// The share of it that is lost each second after that.
    pub drain: f32,
    /// The points for the first spare ship.
    pub first_milestone: u64,
    /// Each milestone is this many times the last.
    pub milestone_growth: u64,
    /// How many more gems each step takes than the last.
    pub gems_growth: f32,
}

#[derive(Clone, Copy, Resource)]
pub struct Tally {
    pub points: u64,
    /// The multiplier, less one. The fraction is the way to its next step.
    pub heat: f32,
    /// Steps since the last gem.
    pub hunger: u32,
    pub milestones: u32,
    pub kills: u32,
    pub gems: u32,
    pub wounds: u32,
    #[default(1)]
    pub best_multiplier: u32,
    /// Bosses' phases that were broken unwounded.
    pub flawless: u32,
}

impl Tally {
    pub fn multiplier(&self) -> u32 {
        (self.heat as u32).saturating_add(1)
    }
}

/// Scores `base` times the multiplier, and returns that.
pub fn award(world: &mut World, base: u32, position: Vec2) -> u64 {
    // The fight goes on behind the result, which is already in the table.
    if world.resource::<Run>().over {
        return 0;
    }
    let rules = world.tuning::<Scoring>();
    let tally = world.resource_mut::<Tally>();
    let points = u64::from(base) * u64::from(tally.multiplier());
    tally.points = tally.points.saturating_add(points);
    let growth = rules.milestone_growth.saturating_pow(tally.milestones);
    if tally.points >= rules.first_milestone.saturating_mul(growth) {
        tally.milestones += 1;
        world.resource_mut::<Run>().spare_ships += 1;
        feedback::announce(world, position + Vec2::Y * 22.0, "EXTRA SHIP", 0, GOLD);
        sound::play(world, "extra_life", position);
    }
    points
}

pub fn feed(world: &mut World, position: Vec2) {
    let rules = world.tuning::<Scoring>();
    let tally = world.resource_mut::<Tally>();
    let before = tally.multiplier();
    let gems = rules.gems_per_step + rules.gems_growth * tally.heat.floor();
    tally.heat = (tally.heat + 1.0 / gems).min(rules.top_multiplier as f32 - 0.01);
    tally.hunger = 0;
    tally.gems += 1;
    let (multiplier, progress) = (tally.multiplier(), tally.heat.fract());
    tally.best_multiplier = tally.best_multiplier.max(multiplier);
    if multiplier > before {
        feedback::announce(world, position + Vec2::Y * 24.0, "x", multiplier.into(), GOLD);
        sound::play(world, "multiplier", position);
    } else {
        // The pitch climbs toward the next step.
        sound::play_with(world, "pickup", position, 0.8, 0.9 + 0.6 * progress);
    }
}

pub fn punish(world: &mut World) {
    let tally = world.resource_mut::<Tally>();
    tally.heat /= 2.0;
    tally.wounds += 1;
}

pub fn decay(world: &mut World) {
    // Between waves and against a boss there are no gems to be had.
    if world.resource::<Director>().stage != Stage::Fighting {
        return;
    }
    let rules = world.tuning::<Scoring>();
    let tally = world.resource_mut::<Tally>();
    tally.hunger += 1;
    if tally.hunger > ticks(rules.patience) {
        tally.heat = (tally.heat - rules.drain * (tally.heat + 1.0) * TICK).max(0.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::arena;

    #[test]
    fn gems_raise_the_multiplier_to_its_top_and_a_wound_halves_it() {
        let (mut game, _) = arena();
        game.run(2000, |world| feed(world, Vec2::ZERO));
        let mut world = game.world();
        let top = world.tuning::<Scoring>().top_multiplier;
        assert_eq!(award(&mut world, 10, Vec2::ZERO), u64::from(10 * top));
        punish(&mut world);
        assert_eq!(world.resource::<Tally>().multiplier(), top / 2);
    }

    #[test]
    fn an_unfed_multiplier_waits_then_drains_but_only_in_a_fight() {
        let (mut game, _) = arena();
        game.world().resource_mut::<Tally>().heat = 4.0;
        game.run(1000, decay);
        game.world().resource_mut::<Director>().stage = Stage::Fighting;
        game.run(60, decay);
        assert_eq!(game.world().resource::<Tally>().multiplier(), 5);
        game.run(2000, decay);
        assert_eq!(game.world().resource::<Tally>().multiplier(), 1);
    }

    #[test]
    fn a_beginner_with_a_gem_every_three_seconds_and_many_wounds_sees_it_rise() {
        let (mut game, _) = arena();
        game.world().resource_mut::<Director>().stage = Stage::Fighting;
        for gem in 1..=56 {
            game.tick(|world| feed(world, Vec2::ZERO));
            assert_eq!(game.world().resource::<Tally>().best_multiplier > 1, gem >= 3);
            game.run(180, decay);
            game.run(u32::from(gem % 8 == 0), punish);
        }
        assert!(game.world().resource::<Tally>().best_multiplier >= 4);
    }

    #[test]
    fn nothing_scores_once_the_run_is_over() {
        let (mut game, _) = arena();
        game.world().resource_mut::<Run>().over = true;
        award(&mut game.world(), 100, Vec2::ZERO);
        assert_eq!(game.world().resource::<Tally>().points, 0);
    }

    #[test]
    fn each_milestone_gives_one_ship() {
        let (mut game, _) = arena();
        let mut world = game.world();
        let milestone = world.tuning::<Scoring>().first_milestone as u32;
        for (points, spares) in [(milestone - 1, 2), (1, 3), (1, 3)] {
            award(&mut world, points, Vec2::ZERO);
            assert_eq!(world.resource::<Run>().spare_ships, spares);
        }
    }
}
