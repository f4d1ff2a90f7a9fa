//! A shot takes a bullet from its pool, and a bullet that leaves the screen goes back.

use glam::Vec2;
use hotshot_api::{Component, Entity, FIELD, PrefabId, World, math};

use crate::health::Team;
use crate::physics::Physics;

#[derive(Clone, Copy, Component)]
pub struct Bullet {
    /// Who fired it. It hits only the other team.
    pub team: Team,
    pub damage: i32,
    /// The ship that it is passing through, and must not hit again.
    pub pierced: Entity,
}

/// What a gun is loaded with.
#[derive(Clone, Copy)]
pub struct Ammo {
    pub prefab: PrefabId,
    pub team: Team,
    pub damage: i32,
}

/// Fires one bullet. Every bullet in the game starts here.
///
/// Try it while the game runs: halve the speed, or add `world.rng().range(-0.3..0.3)` to the angle.
pub fn shoot(world: &mut World, speed: f32, angle: f32, position: Vec2, ammo: Ammo) {
    // With no free bullet, nothing is fired.
    let Ok((physics, bullet)) = world.spawn_as::<(Physics, Bullet)>(ammo.prefab) else { return };
    physics.position = position;
    physics.angle = angle;
    physics.velocity = math::direction(angle) * speed;
    bullet.team = ammo.team;
    bullet.damage = ammo.damage;
}

/// How far past the edge a bullet's centre goes before none of it shows.
const MARGIN: f32 = 10.0;

pub fn release_off_screen(world: &mut World) {
    world.despawn_where::<(Physics, Bullet)>(|(physics, _)| {
        let offset = (physics.position - FIELD / 2.0).abs();
        !offset.cmple(FIELD / 2.0 + MARGIN).all()
    });
}

#[cfg(test)]
mod tests {
    use glam::vec2;
    use hotshot_world::Sandbox;

    use super::*;
    use crate::testing::Stage;

    const AMMO: Ammo = Ammo { prefab: PrefabId::new("bullet"), team: Team::Player, damage: 10 };

    fn fire(game: &mut Sandbox, angle: f32) {
        shoot(&mut game.world(), 500.0, angle, vec2(100.0, 200.0), AMMO);
    }

    #[test]
    fn a_bullet_leaves_the_position_along_the_angle_at_the_speed() {
        let mut game = Sandbox::scene("classic");
        fire(&mut game, 90_f32.to_radians());
        let bullet = game.first::<Bullet>();
        assert_eq!(game.read::<Physics>(bullet).position, vec2(100.0, 200.0));
        assert!(game.read::<Physics>(bullet).velocity.abs_diff_eq(vec2(-500.0, 0.0), 1e-3));
        assert_eq!(game.read::<Bullet>(bullet).damage, 10);
    }

    #[test]
    fn with_a_full_pool_nothing_is_fired() {
        let mut game = Sandbox::scene("classic");
        (0..10).for_each(|_| fire(&mut game, 0.0));
        fire(&mut game, 1.0);
        assert_eq!(game.count::<Bullet>(), 10);
        assert_eq!(game.world().occupancy("bullet").refused, 1);
        assert!(game.world().each::<(Physics, Bullet)>().all(|(physics, _)| physics.angle == 0.0));
    }

    #[test]
    fn a_reused_bullet_is_no_faster_than_a_new_one() {
        let mut game = Sandbox::scene("classic");
        for _ in 0..25 {
            fire(&mut game, 0.0);
            let bullet = game.first::<Bullet>();
            assert_eq!(game.read::<Physics>(bullet).velocity.length(), 500.0);
            game.clear::<Bullet>();
        }
    }

    #[test]
    fn a_bullet_is_released_past_each_edge_and_not_before() {
        let mut game = Sandbox::scene("classic");
        for [x, y] in [[-20.0, 300.0], [820.0, 300.0], [400.0, -20.0], [400.0, 620.0]] {
            game.place("bullet", vec2(x, y));
        }
        let inside = game.place("bullet", FIELD - 1.0);
        game.tick(release_off_screen);
        assert_eq!(game.world().entities::<Bullet>().collect::<Vec<_>>(), [inside]);
    }

    #[test]
    fn a_stale_handle_does_not_find_the_bullet_that_took_its_slot() {
        let mut game = Sandbox::scene("classic");
        let old = game.place("bullet", vec2(-50.0, 0.0));
        game.tick(release_off_screen);
        let new = game.place("bullet", FIELD / 2.0);
        assert_eq!(old.index(), new.index());
        assert!(game.world().get::<Physics>(old).is_none());
        game.tick(|world| world.despawn(old));
        assert!(game.world().is_alive(new));
    }
}
