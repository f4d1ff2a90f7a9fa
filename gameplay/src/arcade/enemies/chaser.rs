//! A chaser heads for the nearest player, straight or in a spiral.

use hotshot_api::{Component, World, math};

use crate::arcade::foe::{face, steer};
use crate::arcade::player;
use crate::physics::Physics;

#[derive(Clone, Copy, Component)]
pub struct Chaser {
    pub speed: f32,
    /// From 0 to 1. With little, it overshoots.
    pub agility: f32,
    /// Degrees to one side of the player that it heads.
    pub swirl: f32,
    /// Whether it keeps its spin, rather than pointing the way that it flies.
    pub tumbles: bool,
}

pub fn chase(world: &mut World) {
    let players = player::places(world);
    for (chaser, physics) in world.each_mut::<(Chaser, Physics)>() {
        let way = (players.nearest(physics.position) - physics.position).normalize_or_zero();
        steer(physics, math::rotate(way, chaser.swirl.to_radians()) * chaser.speed, chaser.agility);
        if !chaser.tumbles {
            face(physics, physics.velocity, 540.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;
    use crate::testing::{Stage, arena};

    #[test]
    fn a_dart_closes_in_straight_and_a_shard_in_a_spiral() {
        let (mut game, _) = arena();
        let chasers = ["dart", "shard"].map(|prefab| game.place(prefab, vec2(100.0, 300.0)));
        super::super::rehearse(&mut game, 90, chase);
        let [dart, shard] = chasers.map(|chaser| game.read::<Physics>(chaser).position);
        assert!(dart.x > 200.0 && dart.y == 300.0);
        assert!(shard.x > 200.0 && (shard.y - 300.0).abs() > 50.0);
    }
}
