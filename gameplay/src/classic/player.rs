//! The player's ship does what the keys say.

use hotshot_api::{Component, World};

use super::gun::Gun;
use super::ship::Ship;
use crate::physics::Physics;

#[derive(Clone, Copy, Component)]
pub struct Player {}

pub fn fly_player(world: &mut World) {
    let input = world.input();
    for (_, ship, physics, gun) in world.each_mut::<(Player, Ship, Physics, Gun)>() {
        ship.steer(physics, input.axis("right", "left"), input.value("thrust"));
        gun.trigger = input.held("fire");
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;
    use hotshot_world::Sandbox;

    use super::*;
    use crate::physics;
    use crate::testing::Stage;

    fn after_holding(actions: &[&str], ticks: u32) -> Physics {
        let mut game = Sandbox::scene("classic");
        game.hold(actions);
        game.run(ticks, |world| {
            fly_player(world);
            physics::advance(world);
        });
        let player = game.first::<Player>();
        game.read(player)
    }

    #[test]
    fn left_alone_the_player_stays_in_the_middle() {
        assert_eq!(after_holding(&[], 10).position, vec2(400.0, 300.0));
    }

    #[test]
    fn a_ship_turns_three_degrees_a_tick() {
        assert!((after_holding(&["left"], 10).angle.to_degrees() - 30.0).abs() < 1e-3);
        assert!((after_holding(&["right"], 10).angle.to_degrees() + 30.0).abs() < 1e-3);
    }

    #[test]
    fn thrust_tops_out_at_250_pixels_a_second() {
        assert!(after_holding(&["thrust"], 250).velocity.abs_diff_eq(vec2(0.0, 250.0), 1.0));
    }
}
