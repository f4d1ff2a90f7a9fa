//! Ships bounce off the arena's walls, and bullets that pass them are released.

use glam::{Vec2, vec2};
use hotshot_api::World;

use crate::health::Health;
use crate::physics::Physics;
use crate::shoot::Bullet;

/// Its middle is (400, 300), like that of the other scenes.
pub const ARENA: Area = Area { min: vec2(-280.0, -80.0), max: vec2(1080.0, 680.0) };

/// A box, by its bottom left and top right corners.
#[derive(Clone, Copy)]
pub struct Area {
    pub min: Vec2,
    pub max: Vec2,
}

impl Area {
    pub fn shrunk(self, margin: f32) -> Self {
        Self { min: self.min + margin, max: self.max - margin }
    }

    /// The nearest place in it.
    pub fn clamp(self, place: Vec2) -> Vec2 {
        place.max(self.min).min(self.max)
    }

    pub fn holds(self, place: Vec2) -> bool {
        self.clamp(place) == place
    }

    /// The place that is so far across it each way, from 0 to 1.
    pub fn at(self, share: Vec2) -> Vec2 {
        self.min + (self.max - self.min) * share
    }

    pub fn middle(self) -> Vec2 {
        self.min.midpoint(self.max)
    }
}

/// The share of its speed that a ship or a pickup keeps when it bounces.
pub const BOUNCE: f32 = 0.5;

pub fn confine(world: &mut World) {
    for (physics, _) in world.each_mut::<(Physics, Health)>() {
        bounce(physics, physics.radius.max(14.0), BOUNCE);
    }
}

/// Keeps something `margin` inside the walls, and says whether it had to.
pub fn bounce(physics: &mut Physics, margin: f32, keep: f32) -> bool {
    let push = ARENA.shrunk(margin).clamp(physics.position) - physics.position;
    physics.position += push;
    for axis in 0..2 {
        if push[axis] * physics.velocity[axis] < 0.0 {
            physics.velocity[axis] *= -keep;
        }
    }
    push != Vec2::ZERO
}

pub fn release_strays(world: &mut World) {
    world.despawn_where::<(Physics, Bullet)>(|(it, _)| !ARENA.shrunk(-10.0).holds(it.position));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Stage, arena};

    #[test]
    fn a_ship_bounces_off_a_wall_and_keeps_its_way_along_it() {
        let (mut game, ship) = arena();
        game.edit(ship, |it: &mut Physics| {
            (it.position.x, it.velocity) = (1085.0, vec2(80.0, 30.0))
        });
        game.tick(confine);
        assert_eq!(game.read::<Physics>(ship).position, vec2(1066.0, 300.0));
        assert_eq!(game.read::<Physics>(ship).velocity, vec2(-40.0, 30.0));
    }

    #[test]
    fn a_bullet_lasts_out_of_sight_until_it_passes_a_wall() {
        let (mut game, _) = arena();
        let orbs = [ARENA.min, ARENA.min - 11.0].map(|place| game.place("orb", place));
        game.tick(release_strays);
        assert_eq!(orbs.map(|orb| game.world().is_alive(orb)), [true, false]);
    }
}
