//! A bulwark advances behind a shield that stops shots. It turns slowly, so it can be flanked.

use hotshot_api::{Component, World, math};

use crate::arcade::foe::{face, steer};
use crate::arcade::player;
use crate::hits::Hit;
use crate::physics::Physics;

#[derive(Clone, Copy, Component)]
pub struct Bulwark {
    pub speed: f32,
    /// Degrees a second.
    pub turn_rate: f32,
    /// Degrees either side of its nose that the shield covers.
    pub cover: f32,
}

pub fn advance(world: &mut World) {
    let players = player::places(world);
    for (bulwark, physics) in world.each_mut::<(Bulwark, Physics)>() {
        face(physics, players.nearest(physics.position) - physics.position, bulwark.turn_rate);
        steer(physics, math::direction(physics.angle) * bulwark.speed, 0.05);
    }
}

/// Whether a hit landed on a shield.
pub fn blocks(world: &World, hit: &Hit) -> bool {
    let Some((bulwark, physics)) = world.fetch::<(Bulwark, Physics)>(hit.ship) else {
        return false;
    };
    let side = math::turn_between(physics.angle, math::angle_of(hit.position - physics.position));
    side.abs() < bulwark.cover.to_radians()
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;
    use crate::arcade::combat;
    use crate::arcade::player::bolts::Bolt;
    use crate::health::Health;
    use crate::shoot::Bullet;
    use crate::testing::{Stage, arena};

    #[test]
    fn only_a_shot_from_behind_or_one_that_pierces_hurts() {
        for (y, pierce, hurts) in [(120.0, 0, false), (80.0, 0, true), (120.0, 1, true)] {
            let (mut game, _) = arena();
            let (bulwark, bolt) =
                (game.place("bulwark", vec2(100.0, 100.0)), game.place("bolt", vec2(100.0, y)));
            game.edit(bolt, |bolt: &mut Bolt| bolt.loadout.pierce = pierce);
            game.edit(bolt, |bullet: &mut Bullet| bullet.damage = 999);
            game.tick(combat::land_bullets);
            assert_eq!(game.read::<Health>(bulwark).is_dead(), hurts);
        }
    }

    #[test]
    fn a_bulwark_takes_its_time_to_face_the_player() {
        let (mut game, _) = arena();
        let bulwark = game.place("bulwark", vec2(400.0, 500.0));
        super::super::rehearse(&mut game, 60, advance);
        let turned = game.read::<Physics>(bulwark).angle.to_degrees().abs();
        assert!((turned - game.read::<Bulwark>(bulwark).turn_rate).abs() < 0.1 && turned < 90.0);
    }
}
