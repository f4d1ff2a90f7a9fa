//! A bullet hits the first ship of the other team that it touches, hurts it, and is released.

use glam::Vec2;
use hotshot_api::{Entity, World};

use crate::broad_phase::{Body, Grid};
use crate::health::{self, Health, Team};
use crate::physics::Physics;
use crate::shoot::Bullet;
use crate::{particles, sound};

pub fn land_bullets(world: &mut World) {
    for hit in find(world) {
        if health::hurt(world, hit.ship, hit.damage) {
            world.despawn(hit.bullet);
            particles::burst(world, hit.position, particles::EMBER, 8, 200.0);
            sound::play(world, "hit", hit.position);
        }
    }
}

/// A bullet that reached a ship in this tick.
#[derive(Clone, Copy)]
pub struct Hit {
    pub bullet: Entity,
    pub ship: Entity,
    pub damage: i32,
    /// Where the bullet was when they touched.
    pub position: Vec2,
}

/// This tick's hits, at most one for each bullet.
pub fn find<'w>(world: &World<'w>) -> &'w [Hit] {
    let (players, enemies) = (targets(world, Team::Player), targets(world, Team::Enemy));
    let bullets = world.each::<(Entity, Physics, Bullet)>();
    world.collect(bullets.filter_map(|(entity, physics, bullet)| {
        let ships = if bullet.team == Team::Player { &enemies } else { &players };
        let (ship, time) = ships.first_touch(&Body::of(entity, physics), bullet.pierced)?;
        let position = physics.position_at(time);
        world.is_alive(entity).then_some(Hit {
            bullet: entity,
            ship,
            damage: bullet.damage,
            position,
        })
    }))
}

/// The ships of one team that can be hurt, sorted by place.
pub fn targets<'w>(world: &World<'w>, team: Team) -> Grid<'w> {
    let bodies = world
        .each::<(Entity, Physics, Health)>()
        .filter(|(.., health)| health.team == team && health.can_be_hurt())
        .map(|(entity, physics, _)| Body::of(entity, physics));
    Grid::new(world, world.collect(bodies))
}

#[cfg(test)]
mod tests {
    use glam::vec2;
    use hotshot_world::Sandbox;

    use super::*;
    use crate::physics;
    use crate::shoot::{Ammo, shoot};
    use crate::testing::Stage;

    /// Enemies at x = 500 and x = 300, and a bullet flying right from x = 200.
    fn range(team: Team, speed: f32) -> (Sandbox, [Entity; 2]) {
        let mut game = Sandbox::scene("classic");
        game.clear::<Health>();
        let ships = [500.0, 300.0].map(|x| game.place("enemy", vec2(x, 100.0)));
        let ammo = Ammo { prefab: "bullet".into(), team, damage: 10 };
        shoot(&mut game.world(), speed, -90_f32.to_radians(), vec2(200.0, 100.0), ammo);
        (game, ships)
    }

    fn fly(world: &mut World) {
        physics::advance(world);
        land_bullets(world);
    }

    #[test]
    fn a_hit_hurts_once_and_releases_the_bullet() {
        let (mut game, ships) = range(Team::Player, 500.0);
        game.run(60, fly);
        assert_eq!(ships.map(|ship| game.read::<Health>(ship).hp), [30, 20]);
        assert_eq!(game.count::<Bullet>(), 0);
    }

    #[test]
    fn a_bullet_passes_through_its_own_team() {
        let (mut game, ships) = range(Team::Enemy, 500.0);
        game.run(60, fly);
        assert_eq!(ships.map(|ship| game.read::<Health>(ship).hp), [30, 30]);
    }

    #[test]
    fn a_bullet_that_crosses_two_ships_in_one_tick_hits_the_nearer() {
        let (mut game, ships) = range(Team::Player, 30_000.0);
        game.tick(fly);
        assert_eq!(ships.map(|ship| game.read::<Health>(ship).hp), [30, 20]);
    }
}
