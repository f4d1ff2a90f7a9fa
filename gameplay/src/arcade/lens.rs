//! The camera looks ahead of each ship, and draws back to keep every player and any boss in sight.

use glam::{Vec2, vec2};
use hotshot_api::{Camera, Resource, Tuning, World, math};

use super::foe::Boss;
use super::player::Fighter;
use super::walls::{ARENA, Area};
use crate::physics::Physics;

/// What the HUD and the menus are laid out in, with the origin in the middle.
pub const SCREEN: Vec2 = vec2(1024.0, 576.0);
/// The part of that which shows the field. The HUD has the rest, so it never covers anything.
pub const SIGHT: Vec2 = vec2(1024.0, 500.0);
/// How far past the walls it looks.
const BEYOND: f32 = 14.0;

const HOME: Camera = Camera::at(vec2(400.0, 300.0)).zoom(0.86);

#[derive(Clone, Copy, Tuning)]
pub struct Framing {
    /// With nothing to draw back for.
    pub zoom: f32,
    /// It looks at where a ship will be in so many seconds,
    pub lead: f32,
    /// and this much farther along its nose.
    pub reach: f32,
    /// The room that it leaves round a player.
    pub margin: f32,
    /// The share of its way that it goes each step.
    pub ease: f32,
}

#[derive(Clone, Copy, Resource)]
pub struct Lens {
    #[default(HOME)]
    pub now: Camera,
    /// A step earlier, for the frames between.
    #[default(HOME)]
    pub before: Camera,
}

pub fn follow(world: &mut World) {
    let rules = world.tuning::<Framing>();
    let (mut min, mut max) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
    let mut include = |point: Vec2, room: f32| {
        min = min.min(point - room);
        max = max.max(point + room);
    };
    for (_, ship) in world.each::<(Fighter, Physics)>() {
        let ahead = ship.velocity * rules.lead + math::direction(ship.angle) * rules.reach;
        include(ship.position, rules.margin);
        // Twice as far, so that the middle of the two is `ahead`.
        include(ship.position + ahead * 2.0, rules.margin);
    }
    for (_, boss) in world.each::<(Boss, Physics)>() {
        include(boss.position, boss.radius * 1.5);
    }
    let limits = ARENA.shrunk(-BEYOND);
    let lens = world.resource_mut::<Lens>();
    lens.before = lens.now;
    if min.is_finite() && max.is_finite() {
        let (min, max) = (limits.clamp(min), limits.clamp(max));
        let zoom = (SIGHT / (max - min)).min_element().min(rules.zoom).max(0.1);
        let wanted = Camera::at(min.midpoint(max)).zoom(zoom);
        lens.now = lens.now.lerp(wanted, rules.ease).within(SIGHT, limits.min, limits.max);
    }
}

/// The part of the arena that the players can see.
pub fn sight(world: &World) -> Area {
    let (min, max) = world.resource::<Lens>().now.visible(SIGHT);
    Area { min: ARENA.clamp(min), max: ARENA.clamp(max) }
}

/// Shows [`SCREEN`] in the view, whatever size the scene gives that.
pub fn hud(view: Vec2) -> Camera {
    Camera::at(Vec2::ZERO).zoom((view / SCREEN).min_element())
}

/// Where the mouse is on the [`SCREEN`].
pub fn pointer(world: &World) -> Vec2 {
    hud(world.view()).to_world(world.view(), world.input().pointer)
}

#[cfg(test)]
mod tests {
    use hotshot_api::Rng;

    use super::super::walls;
    use super::*;
    use crate::physics;
    use crate::testing::{Stage, arena, pair};

    #[test]
    fn it_leads_a_ship_and_sees_only_part_of_the_arena() {
        let (mut game, ship) = arena();
        game.edit(ship, |physics: &mut Physics| physics.velocity.x = 200.0);
        game.run(120, follow);
        assert!(game.world().resource::<Lens>().now.position.x > 440.0);
        let sight = sight(&game.world());
        assert!(sight.min.cmpgt(ARENA.min).all() && sight.max.y < ARENA.max.y);
    }

    #[test]
    fn two_ships_stay_in_sight_however_they_fly() {
        let ((mut game, ships), mut rng) = (pair(), Rng::new(1));
        for _ in 0..60 {
            for ship in ships {
                game.edit(ship, |it: &mut Physics| it.velocity = rng.direction() * 380.0);
            }
            for _ in 0..rng.below(200) {
                game.tick(|world| {
                    physics::advance(world);
                    walls::confine(world);
                    follow(world);
                });
                for place in ships.map(|ship| game.read::<Physics>(ship).position) {
                    assert!(sight(&game.world()).holds(place), "{place} is out of sight");
                }
            }
        }
    }
}
