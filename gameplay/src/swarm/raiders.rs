//! Raiders come from all sides and circle in on the ship. Each one that falls is replaced.

use glam::{Vec2, Vec3};
use hotshot_api::{Component, Entity, FIELD, PrefabId, TICK, World, math};

use super::beacon::{self, Siege};
use crate::health::Health;
use crate::particles;
use crate::physics::Physics;

const KINDS: [PrefabId; 2] = [PrefabId::new("mite"), PrefabId::new("brute")];

#[derive(Clone, Copy, Component)]
pub struct Raider {
    /// Pixels a second, gained each second: toward the ship, and round it.
    pub drive: Vec2,
    /// The share of a bullet's velocity that a hit gives it.
    pub recoil: f32,
    /// What it does to the ship if it gets there.
    pub damage: i32,
    pub points: u32,
    /// Of its sparks.
    pub color: Vec3,
}

pub fn reinforce(world: &mut World) {
    let mut rng = *world.rng();
    for kind in KINDS {
        let pool = world.occupancy(kind);
        for physics in world.spawn_many::<Physics>(kind, pool.capacity - pool.live) {
            let side = rng.direction();
            let beyond = side / side.abs().max_element() * rng.range(1.05..1.3);
            physics.position = (beyond + 1.0) * FIELD / 2.0;
        }
    }
    *world.rng() = rng;
}

pub fn close_in(world: &mut World, ship: &Physics) {
    world.each_mut::<(Raider, Physics)>().for_each(|(raider, physics)| {
        let toward = (ship.position - physics.position).normalize_or_zero();
        physics.velocity += toward.rotate(raider.drive) * TICK;
    });
}

/// Removes the raiders that are dead, and those that have reached the ship.
pub fn settle(world: &mut World, ship: &Physics) {
    let has_arrived = |it: &Physics| it.position.distance(ship.position) < it.radius + ship.radius;
    let ended = world
        .each::<(Entity, Raider, Physics, Health)>()
        .filter(|(_, _, physics, health)| health.is_dead() || has_arrived(physics))
        .map(|(entity, raider, physics, _)| (entity, *raider, *physics));
    for (entity, raider, physics) in world.collect(ended) {
        world.despawn(*entity);
        let radius = physics.radius;
        particles::burst(world, physics.position, raider.color, radius as u32, radius * 25.0);
        if has_arrived(physics) {
            beacon::wound(world, raider.damage);
        } else {
            let siege = world.resource_mut::<Siege>();
            siege.score = siege.score.saturating_add(raider.points);
            siege.best = siege.best.max(siege.score);
        }
    }
}

/// The way that a raider is drawn to face.
pub fn facing(raider: &Physics, ship: &Physics) -> f32 {
    math::angle_of(ship.position - raider.position)
}

#[cfg(test)]
mod tests {
    use hotshot_world::Sandbox;

    use super::*;
    use crate::testing::Stage;

    #[test]
    fn a_dead_raider_scores_and_one_that_arrives_wounds() {
        let mut game = Sandbox::scene("swarm");
        let (ship, physics) = (game.first::<Health>(), beacon::find(&game.world()).unwrap());
        let [dead, arrived, far] =
            [Vec2::ZERO, physics.position, Vec2::ZERO].map(|at| game.place("mite", at));
        let mite = game.read::<Raider>(dead);
        game.edit(dead, |health: &mut Health| health.hp = 0);
        game.tick(|world| settle(world, &physics));
        assert_eq!([dead, arrived, far].map(|it| game.world().is_alive(it)), [false, false, true]);
        assert_eq!(game.world().resource::<Siege>().score, mite.points);
        assert_eq!(game.read::<Health>(ship).hp, 100 - mite.damage);
    }

    #[test]
    fn reinforcements_start_off_the_field() {
        let mut game = Sandbox::scene("swarm");
        game.tick(reinforce);
        assert!(game.count::<Raider>() >= 1000);
        for (_, physics) in game.world().each::<(Raider, Physics)>() {
            assert!((physics.position / FIELD - 0.5).abs().max_element() > 0.5);
        }
    }
}
