//! Things move by their velocity, turn by their spin, and slow by their friction.

use glam::Vec2;
use hotshot_api::{Component, TICK, World};

/// Where something is and how it moves. The origin is bottom left, and y is up.
#[derive(Clone, Copy, Component)]
pub struct Physics {
    #[position]
    pub position: Vec2,
    /// Pixels a second.
    pub velocity: Vec2,
    /// Radians: 0 points up, and positive turns left.
    pub angle: f32,
    /// The share of its velocity that it keeps each tick.
    #[default(1.0)]
    pub friction: f32,
    /// Radians a second.
    pub spin: f32,
    /// For collisions, everything is a circle.
    #[hitbox]
    pub radius: f32,
}

impl Physics {
    /// Where to draw it, `blend` of the way through the last tick.
    pub fn position_at(&self, blend: f32) -> Vec2 {
        self.position - self.velocity * (TICK * (1.0 - blend))
    }

    /// How to turn it, `blend` of the way through the last tick.
    pub fn angle_at(&self, blend: f32) -> f32 {
        self.angle - self.spin * (TICK * (1.0 - blend))
    }
}

pub fn advance(world: &mut World) {
    world.each_mut::<Physics>().for_each(|physics| {
        physics.velocity *= physics.friction;
        physics.position += physics.velocity * TICK;
        physics.angle += physics.spin * TICK;
    });
}

#[cfg(test)]
mod tests {
    use glam::vec2;
    use hotshot_world::Sandbox;

    use super::*;
    use crate::testing::Stage;

    #[test]
    fn friction_slows_a_ship_and_not_a_bullet() {
        let mut game = Sandbox::scene("classic");
        let (ship, bullet) = (game.first::<Physics>(), game.place("bullet", Vec2::ZERO));
        game.world().each_mut::<Physics>().for_each(|physics| physics.velocity = vec2(60.0, 0.0));
        game.tick(advance);
        assert_eq!(game.read::<Physics>(ship).velocity.x, 60.0 * 0.97);
        assert_eq!(game.read::<Physics>(bullet).velocity.x, 60.0);
        assert!(game.read::<Physics>(bullet).position.abs_diff_eq(Vec2::X, 1e-5));
    }

    #[test]
    fn a_frame_between_ticks_lies_between_their_places() {
        let mut game = Sandbox::scene("classic");
        let bullet = game.place("bullet", Vec2::ZERO);
        game.edit(bullet, |it: &mut Physics| (it.velocity.x, it.spin) = (600.0, 60.0));
        game.tick(advance);
        let physics = game.read::<Physics>(bullet);
        assert!(physics.position_at(0.25).abs_diff_eq(vec2(2.5, 0.0), 1e-4));
        assert!((physics.angle_at(0.25) - 0.25).abs() < 1e-5);
    }
}
