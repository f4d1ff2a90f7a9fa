//! A pattern fires fans or rings, in bursts, from a boss's centre or its muzzles.

use std::f32::consts::TAU;

use hotshot_api::{TICK, World, math};

use crate::arcade::feedback::RED;
use crate::arcade::foe::boss::{Aim, Muzzles, Pattern, Source};
use crate::arcade::foe::launch;
use crate::arcade::player;
use crate::particles::{Particle, Shape};
use crate::physics::Physics;
use crate::{sound, ticks};

impl Pattern {
    /// Fires whatever is due at this step of the phase.
    pub fn play(&self, world: &mut World, step: u32, boss: &Physics, muzzles: &Muzzles) {
        let Some(step) = step.checked_sub(ticks(self.delay)) else { return };
        let (length, gap) = (ticks(self.cycle).max(1), ticks(self.gap).max(1));
        let (cycle, within) = (step / length, step % length);
        if self.ammo.is_empty() || !within.is_multiple_of(gap) || within / gap >= self.volleys {
            return;
        }
        let firing = if self.from == Source::EveryMuzzle { muzzles.count } else { 1 };
        for muzzle in 0..firing {
            let muzzle = (muzzle + cycle) % muzzles.count.max(1);
            let (outward, distance) = match self.from {
                Source::Center => (boss.angle, 0.0),
                _ => (boss.angle + fan(muzzle, muzzles.count, muzzles.arc), muzzles.distance),
            };
            let position = boss.position + math::direction(outward) * distance;
            let angle = match self.aim {
                Aim::Player => math::angle_of(player::places(world).in_turn(cycle) - position),
                Aim::Outward => outward,
                Aim::Turning(rate) => rate.to_radians() * step as f32 * TICK,
                Aim::Sweeping(width) => {
                    boss.angle + width.to_radians() * math::sin(TAU * within as f32 / length as f32)
                }
            };
            for shot in 0..self.count {
                launch(
                    world,
                    self.ammo,
                    self.speed,
                    angle + fan(shot, self.count, self.arc),
                    position,
                );
            }
            world.emit(Particle::new(Shape::Glow, position, RED, 44.0, 0.15));
        }
        sound::play_with(world, "enemy_shot", boss.position, 0.6, 0.8);
    }
}

/// The angle of one of `count` things that are spread evenly over `arc` degrees, around zero.
fn fan(number: u32, count: u32, arc: f32) -> f32 {
    // A ring's two ends are the same place, so it has one more gap than a fan.
    let gaps = if arc >= 360.0 { count } else { count.saturating_sub(1) };
    arc.to_radians() / gaps.max(1) as f32 * (number as f32 - gaps as f32 / 2.0)
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;
    use crate::shoot::Bullet;
    use crate::testing::{arena, pair};

    /// The step and the whole degrees of each shot in the first 100 steps, from below the player.
    fn shots(change: fn(&mut Pattern)) -> Vec<(u32, i32)> {
        let (mut game, _) = arena();
        let (mut pattern, mut boss) = (Pattern::default(), Physics::default());
        (pattern.ammo, boss.position) = ("orb".into(), vec2(400.0, 100.0));
        change(&mut pattern);
        let mut muzzles = Muzzles::default();
        (muzzles.count, muzzles.arc) = (2, 180.0);
        let (mut world, mut shots) = (game.world(), Vec::new());
        for step in 0..100 {
            pattern.play(&mut world, step, &boss, &muzzles);
            let new = world.each::<(Bullet, Physics)>().skip(shots.len());
            shots.extend(new.map(|(_, it)| (step, it.angle.to_degrees().round() as i32)));
        }
        shots
    }

    #[test]
    fn a_fan_is_centred_on_its_aim_and_a_ring_is_even() {
        let fan = shots(|it| (it.count, it.arc, it.cycle) = (3, 40.0, 9.0));
        assert_eq!(fan, [(0, -20), (0, 0), (0, 20)]);
        let ring = shots(|it| (it.count, it.arc, it.cycle) = (4, 360.0, 9.0));
        assert_eq!(ring, [(0, -180), (0, -90), (0, 0), (0, 90)]);
    }

    #[test]
    fn bursts_keep_time_while_the_aim_turns() {
        let bursts =
            shots(|it| (it.volleys, it.gap, it.delay, it.aim) = (2, 0.1, 0.5, Aim::Turning(60.0)));
        assert_eq!(bursts, [(30, 0), (36, 6), (90, 60), (96, 66)]);
    }

    #[test]
    fn an_aimed_pattern_takes_two_players_in_turn() {
        let (mut game, _) = pair();
        let (mut pattern, mut boss) = (Pattern::default(), Physics::default());
        (pattern.ammo, boss.position) = ("orb".into(), vec2(400.0, 100.0));
        let mut world = game.world();
        (0..121).for_each(|step| pattern.play(&mut world, step, &boss, &Muzzles::default()));
        let leftward = world.each::<(Bullet, Physics)>().map(|(_, shot)| shot.angle > 0.0);
        assert_eq!(leftward.collect::<Vec<_>>(), [true, false, true]);
    }

    #[test]
    fn muzzles_fire_together_or_in_turn() {
        assert_eq!(
            shots(|it| (it.from, it.aim) = (Source::NextMuzzle, Aim::Outward)),
            [(0, -90), (60, 90)]
        );
        assert_eq!(shots(|it| it.from = Source::EveryMuzzle).len(), 4);
    }
}
