//! While its trigger is held, a gun fires a twin shot each time that it has reloaded.

use glam::vec2;
use hotshot_api::{Component, World, math};

use crate::health::{Health, Team};
use crate::physics::Physics;
use crate::shoot::{Ammo, shoot};
use crate::{sound, ticks};

#[derive(Clone, Copy, Component)]
pub struct Gun {
    /// Seconds between shots.
    pub reload: f32,
    pub damage: i32,
    /// Of its bullets, in pixels a second.
    pub speed: f32,
    /// How far each barrel is from the ship's middle line.
    pub barrel_offset: f32,
    pub trigger: bool,
    /// Ticks until it can fire again.
    pub cooldown: u32,
}

pub fn fire_guns(world: &mut World) {
    world.visit::<(Gun, Physics, Option<Health>)>(|world, (gun, physics, health)| {
        gun.cooldown = gun.cooldown.saturating_sub(1);
        if !gun.trigger || gun.cooldown > 0 {
            return;
        }
        gun.cooldown = ticks(gun.reload);

        let team = health.map_or(Team::Enemy, |health| health.team);
        let ammo = Ammo { prefab: "bullet".into(), team, damage: gun.damage };
        let bullets_before = world.occupancy(ammo.prefab).live;
        for side in [-gun.barrel_offset, gun.barrel_offset] {
            let muzzle = physics.position + math::rotate(vec2(side, physics.radius), physics.angle);
            shoot(world, gun.speed, physics.angle, muzzle, ammo);
        }
        if world.occupancy(ammo.prefab).live > bullets_before {
            let sound = if team == Team::Player { "laser" } else { "enemy_shot" };
            sound::play(world, sound, physics.position);
        }
    });
}

#[cfg(test)]
mod tests {
    use hotshot_world::Sandbox;

    use super::super::enemy::Enemy;
    use super::super::player::Player;
    use super::*;
    use crate::shoot::Bullet;
    use crate::testing::Stage;

    /// The ticks, of the first 60, in which the first ship with a `T` fires; and its damage.
    fn rhythm<T: Component>() -> (Vec<u32>, i32) {
        let mut game = Sandbox::scene("classic");
        let ship = game.first::<T>();
        game.edit(ship, |gun: &mut Gun| gun.trigger = true);
        let fired = (0..60).filter(|_| {
            let before = game.count::<Bullet>();
            game.tick(fire_guns);
            game.count::<Bullet>() == before + 2
        });
        let (fired, bullet) = (fired.collect(), game.first::<Bullet>());
        (fired, game.read::<Bullet>(bullet).damage)
    }

    #[test]
    fn the_player_fires_every_300_ms_for_10_damage() {
        assert_eq!(rhythm::<Player>(), (vec![0, 18, 36, 54], 10));
    }

    #[test]
    fn an_enemy_fires_every_700_ms_for_3_damage() {
        assert_eq!(rhythm::<Enemy>(), (vec![0, 42], 3));
    }

    #[test]
    fn a_twin_shot_leaves_10_pixels_either_side_at_500_pixels_a_second() {
        let mut game = Sandbox::scene("classic");
        game.hold(&["fire"]);
        game.tick(crate::update);
        let world = game.world();
        let shots = world.each::<(Physics, Bullet)>().map(|(it, _)| (it.position.x, it.velocity.y));
        assert_eq!(shots.collect::<Vec<_>>(), [(390.0, 500.0), (410.0, 500.0)]);
    }
}
