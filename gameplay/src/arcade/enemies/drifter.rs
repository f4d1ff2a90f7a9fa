//! A drifter wanders, and takes no notice of the players.

use hotshot_api::{Component, Rng, World, math};

use crate::arcade::foe::steer;
use crate::physics::Physics;

#[derive(Clone, Copy, Component)]
pub struct Drifter {
    pub speed: f32,
}

pub fn wander(world: &mut World) {
    let mut rng = Rng::new(world.rng().bits());
    for (drifter, physics) in world.each_mut::<(Drifter, Physics)>() {
        let way = physics.velocity.normalize_or(math::direction(physics.angle));
        steer(physics, math::rotate(way, rng.range(-1.5..1.5)) * drifter.speed * 1.5, 0.06);
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;
    use crate::testing::{Stage, arena};

    #[test]
    fn a_drifter_goes_the_same_way_wherever_the_player_is() {
        let ends = [100.0, 700.0].map(|x| {
            let (mut game, ship) = arena();
            game.edit(ship, |physics: &mut Physics| physics.position.x = x);
            let drifter = game.place("drifter", Vec2::splat(200.0));
            super::super::rehearse(&mut game, 120, wander);
            game.read::<Physics>(drifter).position
        });
        assert_eq!(ends[0], ends[1]);
        assert!(ends[0].distance(Vec2::splat(200.0)) > 50.0);
    }
}
