//! A boss fights in phases, each with an equal share of its hit points. A phase ends when its
//! share is gone or its time is up; breaking one unwounded earns a bonus.
//!
//! The bosses themselves are data, in `assets/prefabs/bosses.toml`.

mod pattern;

use std::f32::consts::TAU;

use glam::{Vec2, vec2};
use hotshot_api::{FIELD, TICK, World, math};

use super::enemies::well::Well;
use super::feedback::{self, GOLD};
use super::foe::boss::{Boss, Movement};
use super::foe::{self, Foe, face, steer};
use super::score::{self, Tally};
use super::{clock, pickups, player, shockwave};
use crate::health::Health;
use crate::physics::Physics;
use crate::{particles, sound};

pub fn act(world: &mut World) {
    let players = player::places(world);
    for (boss, physics, health) in world.each_mut::<(Boss, Physics, Health)>() {
        boss.age += 1;
        let player = players.nearest(physics.position);
        if boss.fought().is_none() {
            health.immune = 2;
        }
        let velocity = match boss.current().map(|phase| phase.movement) {
            Some(Movement::Hover { around, sway, period }) => {
                let turn = TAU * boss.age as f32 * TICK / period.max(1.0);
                let place = around + sway * vec2(math::sin(turn), math::sin(turn * 2.0));
                ((place - physics.position) * 1.5).clamp_length_max(130.0)
            }
            Some(Movement::Chase { speed }) => {
                (player - physics.position).normalize_or_zero() * speed
            }
            None => Vec2::ZERO,
        };
        steer(physics, velocity, 0.06);
        if boss.turn_rate > 0.0 {
            face(physics, player - physics.position, boss.turn_rate);
        }
    }
    for (boss, well) in world.each_mut::<(Boss, Well)>() {
        well.strength = boss.current().map_or(0.0, |phase| phase.pull);
    }
    world.visit::<(Boss, Physics)>(|world, (boss, physics)| {
        if let (Some(phase), Some(step)) = (boss.current(), boss.fought()) {
            for pattern in &phase.patterns {
                pattern.play(world, step, physics, &boss.muzzles);
            }
        }
    });
}

pub fn change_phase(world: &mut World) {
    world.visit::<(Boss, Foe, Physics, Health)>(|world, (boss, foe, physics, health)| {
        let wounds = world.resource::<Tally>().wounds;
        if boss.age == 1 {
            boss.wounds_before = wounds;
        }
        if boss.current().is_none() {
            return die(world, boss, foe, physics, health);
        }
        let count = boss.phase_count();
        // It keeps a last point, to live through its own death scene.
        let floor = (health.full / count as i32 * (count - boss.phase - 1) as i32).max(1);
        let broken = health.hp <= floor;
        if broken || boss.seconds_left() <= 0.0 {
            let flawless = broken && boss.age > 1 && wounds == boss.wounds_before;
            (health.hp, health.immune) = (floor, 2);
            (boss.phase, boss.age) = (boss.phase + 1, 0);
            end_phase(world, foe, physics);
            if flawless {
                world.resource_mut::<Tally>().flawless += 1;
                let points = score::award(world, boss.bonus, physics.position);
                let below = physics.position - Vec2::Y * 90.0;
                feedback::announce(world, below, "FLAWLESS +", points, GOLD);
                sound::play(world, "multiplier", physics.position);
            }
        }
    });
}

fn end_phase(world: &mut World, foe: &Foe, physics: &Physics) {
    foe::dissolve_bullets(world, FIELD / 2.0, f32::INFINITY);
    pickups::scatter(world, "gem", physics.position, foe.gems / 3);
    particles::burst(world, physics.position, foe.color, 200, 700.0);
    feedback::ripple(world, physics.position, 600.0, foe.color);
    feedback::shake(world, 0.6);
    clock::slow_motion(world, 0.4);
    sound::play(world, "explode", physics.position);
}

/// It burns through one last rest, and then takes its escort with it.
fn die(world: &mut World, boss: &Boss, foe: &Foe, physics: &Physics, health: &mut Health) {
    if boss.fought().is_some() {
        health.hp = 0;
        shockwave::release(world, physics.position, shockwave::EVERYWHERE);
        pickups::scatter(world, "repair", physics.position, 2);
        pickups::scatter(world, "bomb", physics.position, 1);
        clock::slow_motion(world, 1.5);
    } else if boss.age.is_multiple_of(9) {
        let position = physics.position + world.effects_rng().direction() * physics.radius * 0.8;
        particles::explode(world, position, foe.color, 16.0);
        feedback::shake(world, 0.2);
        sound::play(world, "explode", position);
    }
}

#[cfg(test)]
mod tests {
    use hotshot_api::Entity;
    use hotshot_world::Sandbox;

    use super::*;
    use crate::shoot::Bullet;
    use crate::testing::{Stage, arena};
    use crate::{health, ticks};

    fn fight(world: &mut World) {
        act(world);
        change_phase(world);
        crate::arcade::enemies::death::reap(world);
        health::recover(world);
    }

    fn facing(prefab: &str) -> (Sandbox, Entity) {
        let (mut game, _) = arena();
        let boss = game.place(prefab, vec2(400.0, 480.0));
        (game, boss)
    }

    #[test]
    fn every_phase_fires_and_no_blow_can_skip_one() {
        for prefab in ["warden", "hydra", "eclipse"] {
            let (mut game, boss) = facing(prefab);
            let count = game.read::<Boss>(boss).phase_count();
            assert!(count >= 3);
            for phase in 0..count {
                game.run(300, fight);
                assert_eq!(game.read::<Boss>(boss).phase, phase);
                assert!(game.count::<Bullet>() > 0, "{prefab} is idle in phase {phase}");
                health::hurt(&mut game.world(), boss, 1_000_000);
                game.tick(fight);
                assert_eq!(game.count::<Bullet>(), 0);
                assert!(!health::hurt(&mut game.world(), boss, 1));
            }
            game.run(120, fight);
            assert!(!game.world().is_alive(boss));
        }
    }

    #[test]
    fn the_bonus_is_for_breaking_a_phase_in_time_and_unwounded() {
        for (wounds, damage, earned) in [(0, 1_000_000, true), (1, 1_000_000, false), (0, 0, false)]
        {
            let (mut game, boss) = facing("warden");
            game.run(200, fight);
            game.world().resource_mut::<Tally>().wounds += wounds;
            health::hurt(&mut game.world(), boss, damage);
            let limit = ticks(game.read::<Boss>(boss).time_limit);
            game.run(limit, fight);
            assert_eq!(game.read::<Boss>(boss).phase, 1);
            assert_eq!(game.world().resource::<Tally>().points > 0, earned);
        }
    }
}
