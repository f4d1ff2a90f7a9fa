//! Ships and pickups bounce off the edges of the field.

use glam::Vec2;
use hotshot_api::{FIELD, World};

use super::pickups::Pickup;
use crate::health::Health;
use crate::physics::Physics;

/// The share of its speed that a ship keeps when it bounces.
const BOUNCE: f32 = 0.5;

pub fn confine(world: &mut World) {
    for (physics, _) in world.each_mut::<(Physics, Health)>() {
        bounce(physics, physics.radius.max(14.0), BOUNCE);
    }
    for (physics, _) in world.each_mut::<(Physics, Pickup)>() {
        bounce(physics, physics.radius, BOUNCE);
    }
}

/// Keeps something `margin` inside the field, and says whether it had to.
pub fn bounce(physics: &mut Physics, margin: f32, keep: f32) -> bool {
    let push = inside(physics.position, margin) - physics.position;
    physics.position += push;
    for axis in 0..2 {
        if push[axis] * physics.velocity[axis] < 0.0 {
            physics.velocity[axis] *= -keep;
        }
    }
    push != Vec2::ZERO
}

/// The nearest place that is `margin` inside the field.
pub fn inside(position: Vec2, margin: f32) -> Vec2 {
    position.max(Vec2::splat(margin)).min(FIELD - margin)
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;
    use crate::testing::{Stage, arena};

    #[test]
    fn a_ship_bounces_off_a_wall_and_keeps_its_way_along_it() {
        let (mut game, ship) = arena();
        game.edit(ship, |it: &mut Physics| {
            (it.position.x, it.velocity) = (805.0, vec2(80.0, 30.0))
        });
        game.tick(confine);
        assert_eq!(game.read::<Physics>(ship).position, vec2(786.0, 300.0));
        assert_eq!(game.read::<Physics>(ship).velocity, vec2(-40.0, 30.0));
    }
}
