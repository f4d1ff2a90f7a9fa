//! Ships that touch hurt each other and bounce apart.

use glam::Vec2;
use hotshot_api::{Entity, World};

use super::ship::Ship;
use crate::physics::Physics;
use crate::{health, particles, sound};

/// Even ships that drift together part this fast, so that one touch hurts once.
const PARTING_SPEED: f32 = 240.0;

pub fn bump_ships(world: &mut World) {
    world.visit::<(Entity, Ship, Physics)>(|world, (one, ship, physics)| {
        for other in world.entities::<Ship>().filter(|other| one < *other) {
            if let Some((&mut rammer, theirs)) = world.fetch_mut::<(Ship, Physics)>(other)
                && let Some(contact) = bounce(physics, theirs)
            {
                health::hurt(world, one, rammer.ram_damage);
                health::hurt(world, other, ship.ram_damage);
                particles::burst(world, contact, particles::EMBER, 20, 260.0);
                sound::play(world, "bump", contact);
            }
        }
    });
}

/// Parts two bodies if they touch, and says where.
fn bounce(a: &mut Physics, b: &mut Physics) -> Option<Vec2> {
    let overlap = a.radius + b.radius - a.position.distance(b.position);
    if overlap <= 0.0 {
        return None;
    }
    let contact = a.position.midpoint(b.position);
    let apart = (a.position - b.position).normalize_or(Vec2::X);
    let closing = (b.velocity - a.velocity).dot(apart);
    let kick = (closing + closing.abs().max(PARTING_SPEED)) / 2.0;
    for (physics, away) in [(a, apart), (b, -apart)] {
        physics.position += away * overlap / 2.0;
        physics.velocity += away * kick;
    }
    Some(contact)
}

#[cfg(test)]
mod tests {
    use glam::vec2;
    use hotshot_world::Sandbox;

    use super::super::enemy::Enemy;
    use super::*;
    use crate::health::Health;
    use crate::physics;
    use crate::testing::Stage;

    #[test]
    fn touching_ships_are_hurt_once_and_fly_apart() {
        // The second enemy is exactly on top of the player.
        for x in [370.0, 400.0] {
            let mut game = Sandbox::scene("classic");
            game.clear::<Enemy>();
            let ships = [game.first::<Ship>(), game.place("enemy", vec2(x, 300.0))];
            game.run(30, |world| {
                physics::advance(world);
                bump_ships(world);
            });
            assert_eq!(ships.map(|ship| game.read::<Health>(ship).hp), [97, 27]);
            let [player, enemy] = ships.map(|ship| game.read::<Physics>(ship));
            assert!(player.velocity.x > 0.0 && enemy.velocity.x < 0.0);
            assert!(player.position.distance(enemy.position) > 100.0);
        }
    }
}
