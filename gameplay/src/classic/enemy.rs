//! An enemy turns toward the player, chases, and fires once it is in range.

use hotshot_api::{Component, World, math};

use super::gun::Gun;
use super::player::Player;
use super::ship::Ship;
use crate::physics::Physics;

#[derive(Clone, Copy, Component)]
pub struct Enemy {
    /// It fires when the player is this near.
    pub range: f32,
    /// How much of its engine it chases with, from 0 to 1.
    pub eagerness: f32,
}

pub fn chase_player(world: &mut World) {
    let player = world.each::<(Player, Physics)>().next().map(|(_, physics)| physics.position);
    for (enemy, ship, physics, gun) in world.each_mut::<(Enemy, Ship, Physics, Gun)>() {
        let Some(player) = player else {
            ship.steer(physics, 0.0, 0.0);
            gun.trigger = false;
            continue;
        };
        let to_player = player - physics.position;
        let turn = math::turn_between(physics.angle, math::angle_of(to_player));
        ship.steer(physics, turn.to_degrees() / ship.turn_rate.max(0.01), enemy.eagerness);
        gun.trigger = to_player.length() <= enemy.range;
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;
    use hotshot_api::Entity;
    use hotshot_world::Sandbox;

    use super::*;
    use crate::physics;
    use crate::testing::Stage;

    fn enemy_at(x: f32) -> (Sandbox, Entity) {
        let mut game = Sandbox::scene("classic");
        game.clear::<Enemy>();
        let enemy = game.place("enemy", vec2(x, 300.0));
        (game, enemy)
    }

    #[test]
    fn an_enemy_turns_toward_the_player_and_closes_in() {
        let (mut game, enemy) = enemy_at(750.0);
        let fly = |world: &mut World| {
            chase_player(world);
            physics::advance(world);
        };
        game.tick(fly);
        assert!((game.read::<Physics>(enemy).angle.to_degrees() - 3.0).abs() < 1e-3);
        game.run(180, fly);
        assert!(game.read::<Physics>(enemy).position.distance(vec2(400.0, 300.0)) < 250.0);
    }

    #[test]
    fn an_enemy_fires_only_within_200_pixels() {
        for (x, fires) in [(599.0, true), (601.0, false)] {
            let (mut game, enemy) = enemy_at(x);
            game.tick(chase_player);
            assert_eq!(game.read::<Gun>(enemy).trigger, fires);
        }
    }

    #[test]
    fn an_enemy_holds_its_fire_once_the_player_is_gone() {
        let (mut game, enemy) = enemy_at(500.0);
        game.tick(chase_player);
        game.clear::<Player>();
        game.tick(chase_player);
        assert!(!game.read::<Gun>(enemy).trigger);
    }
}
