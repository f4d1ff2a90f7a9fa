//! Every free bullet is fired again at once, along the arms of a spiral or, while the player holds
//! fire, in a beam. A bullet hurts the raider that it is in, pushes it back, and is released.

use std::f32::consts::TAU;

use glam::Vec2;
use hotshot_api::{Data, FIELD, PrefabId, TICK, Tuning, World, math};

use super::beacon::{self, Siege};
use super::hit_map::{Circle, HitMap};
use super::raiders::Raider;
use crate::health::{Health, Team};
use crate::physics::Physics;
use crate::shoot::{Ammo, Bullet, shoot};

pub const MOTE: PrefabId = PrefabId::new("mote");

#[derive(Clone, Copy, Tuning)]
pub struct Storm {
    pub arms: u32,
    /// How fast they turn, in radians a second.
    pub whirl: f32,
    /// The most that a bullet strays from its arm, in radians.
    pub scatter: f32,
    /// Pixels a second. A bullet that moves farther in a tick than a raider is wide can miss it.
    pub speed: f32,
    /// The share of the bullets that holding fire gathers into the beam.
    pub beam_share: f32,
    /// The radius of the calm around the ship.
    pub eye: f32,
}

/// Fires a pool's worth of bullets, as if over the last few seconds.
pub fn fill(world: &mut World) {
    let Some(ship) = beacon::find(world) else { return };
    for _ in 0..world.occupancy(MOTE).capacity {
        let age = world.rng().range(0.0..3.5);
        fire(world, &ship, age);
    }
}

pub fn blow(world: &mut World, ship: &Physics) {
    let pool = world.occupancy(MOTE);
    for _ in pool.live..pool.capacity {
        // Spread over the tick, or the storm would be made of rings.
        let age = world.rng().unit() * TICK;
        fire(world, ship, age);
    }
}

/// Adds a bullet that left the ship `age` seconds ago.
fn fire(world: &mut World, ship: &Physics, age: f32) {
    let (storm, focus) = (world.tuning::<Storm>(), world.resource::<Siege>().focus);
    let fired = world.tick() as f32 * TICK - age;
    let rng = world.rng();
    // Cubed, so that an arm has a bright spine and soft sides.
    let stray = rng.range(-1.0..1.0);
    let stray = stray * (0.2 + 0.8 * stray * stray) * storm.scatter;
    let mut speed = storm.speed * rng.range(0.93..1.07);
    let angle = if rng.chance(focus * storm.beam_share) {
        speed *= 2.0;
        ship.angle + stray * 0.4
    } else {
        let arm = rng.below(storm.arms) as f32 / storm.arms.max(1) as f32;
        (arm * TAU + fired * storm.whirl + stray) % TAU
    };
    let position = ship.position + math::direction(angle) * (storm.eye + speed * age);
    shoot(world, speed, angle, position, Ammo { prefab: MOTE, team: Team::Player, damage: 1 });
}

/// What one raider was dealt in this tick.
#[derive(Clone, Copy, Data)]
struct Blow {
    damage: i32,
    /// The sum of the bullets' velocities.
    push: Vec2,
}

pub fn strike(world: &mut World) {
    let raiders = world.each::<(Raider, Physics, Health)>();
    let circles =
        world.collect(raiders.map(|(_, it, _)| Circle { center: it.position, radius: it.radius }));
    let blows = world.scratch::<Blow>(circles.len());
    let map = HitMap::new(world, circles);

    world.despawn_where::<(Physics, Bullet)>(|(physics, bullet)| {
        let Vec2 { x, y } = physics.position;
        if !(x > 0.0 && y > 0.0 && x < FIELD.x && y < FIELD.y) {
            return true;
        }
        let Some(raider) = map.find(physics.position) else { return false };
        blows[raider].damage += bullet.damage;
        blows[raider].push += physics.velocity;
        true
    });

    let raiders = world.each_mut::<(Raider, Physics, Health)>();
    for (number, (raider, physics, health)) in raiders.enumerate() {
        let Blow { damage, push } = blows[number];
        physics.velocity += push * raider.recoil;
        health.hp = (health.hp - damage).max(0);
        health.flash = (health.flash + 0.15 * damage as f32).min(1.0);
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;
    use hotshot_world::Sandbox;

    use super::*;
    use crate::testing::Stage;

    #[test]
    fn a_bullet_hurts_and_pushes_one_raider_and_a_miss_flies_on() {
        let mut game = Sandbox::scene("swarm");
        let raiders = [100.0, 101.0].map(|x| game.place("mite", vec2(x, 100.0)));
        let [hit, miss, lost] = [100.5, 120.0, -1.0].map(|x| game.place("mote", vec2(x, 100.0)));
        game.edit(hit, |physics: &mut Physics| physics.velocity = Vec2::Y);
        game.tick(strike);
        let wounds = raiders.map(|it| game.read::<Health>(it)).map(|it| it.full - it.hp);
        assert_eq!(wounds, [0, 1]);
        assert!(game.read::<Physics>(raiders[1]).velocity.y > 0.0);
        assert_eq!([hit, miss, lost].map(|it| game.world().is_alive(it)), [false, true, false]);
    }

    #[test]
    fn focus_gathers_the_storm_ahead_of_the_ship() {
        let [calm, focused] = [0.0, 1.0].map(|focus| {
            let mut game = Sandbox::scene("swarm");
            game.world().resource_mut::<Siege>().focus = focus;
            game.tick(fill);
            let world = game.world();
            world.each::<(Physics, Bullet)>().filter(|(it, _)| it.velocity.y > 0.0).count()
        });
        assert!((48_000..54_000).contains(&calm) && focused > 75_000, "{calm}, {focused}");
    }
}
