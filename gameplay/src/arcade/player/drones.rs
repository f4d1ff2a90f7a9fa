//! Drones circle the ship. They cut the enemies and eat the bullets that they touch.

use std::f32::consts::TAU;

use hotshot_api::{Component, Entity, TICK, World, math};

use crate::arcade::clock::Clock;
use crate::arcade::feedback::CYAN;
use crate::arcade::foe;
use crate::arcade::upgrades::Loadout;
use crate::broad_phase::Body;
use crate::health::{self, Team};
use crate::physics::Physics;
use crate::{hits, particles, sound};

#[derive(Clone, Copy, Component)]
pub struct Drone {
    /// How far from the ship it circles.
    pub distance: f32,
    /// Turns a second.
    pub rate: f32,
    /// For each step that it touches an enemy.
    pub damage: i32,
}

pub fn orbit(world: &mut World) {
    let ship = super::find(world).filter(|_| world.resource::<Loadout>().orbit > 0);
    let Some((_, ship)) = ship else {
        return world.despawn_where::<Drone>(|_| true);
    };
    let pool = world.occupancy("drone");
    let wanted = (u32::from(world.resource::<Loadout>().orbit) + 1).min(pool.capacity);
    if pool.live < wanted
        && let Ok(physics) = world.spawn_as::<Physics>("drone")
    {
        physics.position = ship.position;
    }
    let seconds = world.resource::<Clock>().seconds(0.0);
    for (number, (drone, physics)) in world.each_mut::<(Drone, Physics)>().enumerate() {
        let turns = seconds * drone.rate + number as f32 / wanted as f32;
        let place = ship.position + math::direction(turns.fract() * TAU) * drone.distance;
        physics.velocity = (place - physics.position) * 0.5 / TICK + ship.velocity;
    }
}

pub fn guard(world: &mut World) {
    if world.entities::<Drone>().next().is_none() {
        return;
    }
    let foes = hits::targets(world, Team::Enemy);
    world.visit::<(Entity, Drone, Physics)>(|world, (entity, drone, physics)| {
        foe::dissolve_bullets(world, physics.position, physics.radius);
        foes.each_touch(&Body::of(entity, physics), &mut |foe, _| {
            health::hurt(world, foe.entity, drone.damage);
            particles::burst(world, physics.position, CYAN, 2, 200.0);
            sound::play_with(world, "hit", physics.position, 0.3, 1.4);
        });
    });
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::super::Fighter;
    use super::*;
    use crate::health::Health;
    use crate::testing::{Stage, arena};

    #[test]
    fn drones_come_with_the_upgrade_and_go_with_the_ship() {
        let (mut game, _) = arena();
        for (level, drones) in [(0, 0), (1, 2), (3, 4)] {
            game.world().resource_mut::<Loadout>().orbit = level;
            game.run(10, orbit);
            assert_eq!(game.count::<Drone>(), drones);
        }
        game.clear::<Fighter>();
        game.tick(orbit);
        assert_eq!(game.count::<Drone>(), 0);
    }

    #[test]
    fn a_drone_cuts_an_enemy_and_eats_a_bullet() {
        let (mut game, _) = arena();
        let [_, dart, orb] = ["drone", "dart", "orb"].map(|it| game.place(it, vec2(90.0, 90.0)));
        game.run(5, guard);
        assert!(game.read::<Health>(dart).is_dead() && !game.world().is_alive(orb));
    }
}
