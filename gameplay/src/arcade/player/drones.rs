//! Drones circle their ship. They cut the enemies and eat the bullets that they touch.

use std::f32::consts::TAU;

use hotshot_api::{Component, Entity, TICK, World, math};

use super::{Fighter, Wreck};
use crate::arcade::clock::Clock;
use crate::arcade::foe;
use crate::broad_phase::Body;
use crate::health::{self, Team};
use crate::physics::Physics;
use crate::sprite::Sprite;
use crate::{hits, particles, sound};

#[derive(Clone, Copy, Component)]
pub struct Drone {
    /// How far from the ship it circles.
    pub distance: f32,
    /// Turns a second.
    pub rate: f32,
    /// For each step that it touches an enemy.
    pub damage: i32,
    /// Whose it is.
    #[default(1)]
    pub player: u8,
}

pub fn orbit(world: &mut World) {
    let seconds = world.resource::<Clock>().seconds(0.0);
    let ships = world.each::<(Fighter, Physics, Option<Wreck>)>().map(|(fighter, ship, wreck)| {
        let level = if wreck.is_some() { 0 } else { usize::from(fighter.loadout.orbit) };
        (fighter.player, *ship, if level == 0 { 0 } else { level + 1 })
    });
    for &mut (player, ship, wanted) in world.collect(ships) {
        let mut count = 0;
        world.despawn_where::<(Drone, Physics)>(|(drone, physics)| {
            if drone.player != player {
                return false;
            }
            let turns = seconds * drone.rate + count as f32 / wanted.max(1) as f32;
            let place = ship.position + math::direction(turns.fract() * TAU) * drone.distance;
            physics.velocity = (place - physics.position) * 0.5 / TICK + ship.velocity;
            count += 1;
            count > wanted
        });
        if count < wanted
            && let Ok((drone, physics, sprite)) =
                world.spawn_as::<(Drone, Physics, Sprite)>("drone")
        {
            (drone.player, physics.position) = (player, ship.position);
            sprite.tint = super::color(player).extend(1.0);
        }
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
            particles::burst(world, physics.position, super::color(drone.player), 2, 200.0);
            sound::play_with(world, "hit", physics.position, 0.3, 1.4);
        });
    });
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::super::hull;
    use super::*;
    use crate::health::Health;
    use crate::testing::{Stage, arena, pair};

    #[test]
    fn drones_come_with_their_players_upgrade_and_go_with_their_ship() {
        let (mut game, ships) = pair();
        game.edit(ships[1], |fighter: &mut Fighter| fighter.loadout.orbit = 1);
        for (level, drones) in [(0, 0), (1, 2), (3, 4)] {
            game.edit(ships[0], |fighter: &mut Fighter| fighter.loadout.orbit = level);
            game.run(10, orbit);
            assert_eq!(game.count::<Drone>(), drones + 2);
        }
        game.tick(|world| hull::wound(world, ships[0], 99));
        game.tick(orbit);
        assert_eq!(game.world().each::<Drone>().map(|it| it.player).collect::<Vec<_>>(), [2, 2]);
    }

    #[test]
    fn a_drone_cuts_an_enemy_and_eats_a_bullet() {
        let (mut game, _) = arena();
        let [_, dart, orb] = ["drone", "dart", "orb"].map(|it| game.place(it, vec2(90.0, 90.0)));
        game.run(5, guard);
        assert!(game.read::<Health>(dart).is_dead() && !game.world().is_alive(orb));
    }
}
