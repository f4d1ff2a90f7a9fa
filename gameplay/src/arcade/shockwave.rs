//! A shockwave spreads in a ring. It wipes out hostile bullets, and hurts each enemy once.

use glam::Vec2;
use hotshot_api::{Entity, Resource, TICK, World};

use super::clock;
use super::feedback::{self, CYAN};
use super::foe::{self, Foe};
use super::player::controls::Controls;
use super::player::hull::Survival;
use super::player::{Fighter, Flying};
use super::wave::toughness;
use crate::health::{self, Health};
use crate::physics::Physics;
use crate::{particles, sound, ticks};

/// Far enough to cross the arena from any corner.
pub const EVERYWHERE: f32 = 1600.0;

#[derive(Clone, Copy, Resource)]
pub struct Shockwave {
    pub center: Vec2,
    pub radius: f32,
    /// The radius at which it ends.
    pub reach: f32,
    /// Counts the shockwaves, so that an enemy knows which it has felt.
    pub number: u32,
}

/// There is one at a time, so a new one takes over, unless the old has farther to go.
pub fn release(world: &mut World, center: Vec2, reach: f32) {
    let wave = world.resource_mut::<Shockwave>();
    if reach >= wave.reach - wave.radius {
        (wave.center, wave.radius, wave.reach) = (center, 0.0, reach);
        wave.number += 1;
    }
    feedback::ripple(world, center, reach, CYAN);
    particles::burst(world, center, CYAN, (reach / 5.0) as u32, reach.min(700.0) + 200.0);
}

pub fn drop_bomb(world: &mut World) {
    world.visit::<(Fighter, Controls, Physics, Health, Flying)>(
        |world, (fighter, controls, physics, health, _)| {
            fighter.bomb_wait = (fighter.bomb_wait - TICK).max(0.0);
            if !std::mem::take(&mut controls.bomb) || fighter.bomb_wait > 0.0 || fighter.bombs == 0
            {
                return;
            }
            // A double tap should not waste a second bomb.
            (fighter.bombs, fighter.bomb_wait) = (fighter.bombs - 1, 0.6);
            health.immune = health.immune.max(ticks(world.tuning::<Survival>().wound_grace));
            release(world, physics.position, EVERYWHERE);
            feedback::shake(world, 0.8);
            clock::slow_motion(world, 0.4);
            sound::play(world, "bomb", physics.position);
        },
    );
}

pub fn spread(world: &mut World) {
    let rules = world.tuning::<Survival>();
    let wave = world.resource_mut::<Shockwave>();
    if wave.radius >= wave.reach {
        return;
    }
    wave.radius += rules.shockwave_speed * TICK;
    let wave = *wave;
    foe::dissolve_bullets(world, wave.center, wave.radius);
    let damage = (rules.shockwave_damage * toughness(world)) as i32;
    world.visit::<(Entity, Foe, Physics)>(|world, (entity, foe, physics)| {
        if physics.position.distance(wave.center) < wave.radius + physics.radius
            && foe.last_shockwave != wave.number
        {
            foe.last_shockwave = wave.number;
            health::hurt(world, entity, damage);
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shoot::Bullet;
    use crate::testing::{Stage, arena, pair};

    /// Player 1 asks for one.
    fn bomb(world: &mut World) {
        super::super::upgrades::supply(world);
        world.each_mut::<Controls>().next().unwrap().bomb = true;
        drop_bomb(world);
    }

    #[test]
    fn a_bomb_clears_hostile_bullets_and_hurts_each_enemy_once() {
        let (mut game, _) = arena();
        let [_, bolt, boss] =
            ["orb", "bolt", "warden"].map(|prefab| game.place(prefab, Vec2::ZERO));
        game.tick(bomb);
        game.run(120, spread);
        assert_eq!(game.world().entities::<Bullet>().collect::<Vec<_>>(), [bolt]);
        let health = game.read::<Health>(boss);
        let damage = game.world().tuning::<Survival>().shockwave_damage;
        assert_eq!(health.full - health.hp, damage as i32);
    }

    #[test]
    fn a_players_own_bombs_run_out_and_a_double_tap_spends_one() {
        let (mut game, ships) = pair();
        for left in [1, 0, 0] {
            game.run(2, bomb);
            assert_eq!(ships.map(|ship| game.read::<Fighter>(ship).bombs), [left, 2]);
            game.run(120, drop_bomb);
        }
        assert_eq!(game.world().resource::<Shockwave>().number, 2);
    }
}
