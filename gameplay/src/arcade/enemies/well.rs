//! A well pulls the players, their shots and pickups toward itself.

use glam::Vec2;
use hotshot_api::{Component, Entity, TICK, World, math};

use crate::arcade::pickups::Pickup;
use crate::arcade::player::bolts::Bolt;
use crate::arcade::player::{Fighter, Flying};
use crate::physics::Physics;

#[derive(Clone, Copy, Component)]
pub struct Well {
    /// Pixels a second, gained each second at its centre. It falls to nothing at its reach.
    pub strength: f32,
    pub reach: f32,
}

impl Well {
    /// The pull on something from which the well lies at `offset`.
    pub fn pull_at(&self, offset: Vec2) -> Vec2 {
        offset.normalize_or_zero() * self.strength * (1.0 - offset.length() / self.reach).max(0.0)
    }
}

pub fn pull(world: &mut World) {
    let wells = world
        .each::<(Entity, Well, Physics)>()
        .filter(|(entity, ..)| world.is_alive(*entity))
        .map(|(_, well, physics)| (*well, physics.position));
    for (well, center) in world.collect(wells) {
        let tug = |physics: &Physics| well.pull_at(*center - physics.position) * TICK;
        for (physics, ..) in world.each_mut::<(Physics, Fighter, Flying)>() {
            // A ship that grips would hardly feel it otherwise.
            physics.velocity += tug(physics) * (1.0 + 10.0 * (1.0 - physics.friction));
        }
        for (physics, _) in world.each_mut::<(Physics, Pickup)>() {
            physics.velocity += tug(physics);
        }
        for (physics, _) in world.each_mut::<(Physics, Bolt)>() {
            physics.velocity += tug(physics) * 5.0;
            physics.angle = math::angle_of(physics.velocity);
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;
    use crate::testing::{Stage, arena};

    #[test]
    fn a_well_pulls_what_is_in_reach() {
        let (mut game, ship) = arena();
        game.place("well", vec2(300.0, 300.0));
        let (bolt, far) =
            (game.place("bolt", vec2(300.0, 200.0)), game.place("gem", vec2(790.0, 590.0)));
        game.tick(pull);
        let [ship, bolt, far] = [ship, bolt, far].map(|it| game.read::<Physics>(it).velocity);
        assert!(ship.x < 0.0 && bolt.y > 0.0 && far == Vec2::ZERO);
    }
}
