//! A ship turns, thrusts the way that it points, and wraps at the edges.

use hotshot_api::{Component, FIELD, TICK, World, math};

use crate::physics::Physics;

#[derive(Clone, Copy, Component)]
pub struct Ship {
    /// Pixels a second, gained each second. Friction sets the top speed.
    pub thrust: f32,
    /// Degrees a tick.
    pub turn_rate: f32,
    /// The damage that it does to a ship that it touches.
    pub ram_damage: i32,
    /// How hard the engine is burning, from 0 to 1.
    pub throttle: f32,
}

impl Ship {
    /// Flies for one tick. `turn` goes from -1 (right) to 1 (left), and `throttle` from 0 to 1.
    pub fn steer(&mut self, physics: &mut Physics, turn: f32, throttle: f32) {
        self.throttle = throttle;
        physics.spin = turn.clamp(-1.0, 1.0) * self.turn_rate.to_radians() / TICK;
        physics.velocity += math::direction(physics.angle) * self.thrust * throttle * TICK;
    }
}

pub fn wrap_ships(world: &mut World) {
    for (physics, _) in world.each_mut::<(Physics, Ship)>() {
        physics.position.x = physics.position.x.rem_euclid(FIELD.x);
        physics.position.y = physics.position.y.rem_euclid(FIELD.y);
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;
    use hotshot_world::Sandbox;

    use super::*;
    use crate::testing::Stage;

    #[test]
    fn a_ship_that_leaves_one_edge_enters_at_the_other() {
        let mut game = Sandbox::scene("classic");
        let ship = game.first::<Ship>();
        game.edit(ship, |physics: &mut Physics| physics.position = vec2(-5.0, 603.0));
        game.tick(wrap_ships);
        assert_eq!(game.read::<Physics>(ship).position, vec2(795.0, 3.0));
    }
}
