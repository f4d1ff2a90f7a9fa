//! Ships that touch hurt each other and bounce apart.

use glam::Vec2;
use hotshot_api::{Entity, World};

use super::ship::Ship;
use crate::physics::Physics;
use crate::{health, particles, sound};

/// Even ships that drift together part this fast, so that one touch hurts once.
const PARTING_SPEED: f32 = 240.0;

pub fn bump_ships(world: &mut World) {
    for one in world.entities::<Ship>() {
        for other in world.entities::<Ship>() {
            if one < other {
                bump(world, one, other);
            }
        }
    }
}

fn bump(world: &mut World, one: Entity, other: Entity) {
    let (Some(&a), Some(&b)) = (world.get::<Physics>(one), world.get::<Physics>(other)) else {
        return;
    };
    let overlap = a.radius + b.radius - a.position.distance(b.position);
    if overlap <= 0.0 {
        return;
    }
    let apart = (a.position - b.position).normalize_or(Vec2::X);
    let closing = (b.velocity - a.velocity).dot(apart);
    let kick = (closing + closing.abs().max(PARTING_SPEED)) / 2.0;
    for (ship, rammer, away) in [(one, other, apart), (other, one, -apart)] {
        if let Some(physics) = world.get_mut::<Physics>(ship) {
            physics.position += away * overlap / 2.0;
            physics.velocity += away * kick;
        }
        let damage = world.get::<Ship>(rammer).map_or(0, |rammer| rammer.ram_damage);
        health::hurt(world, ship, damage);
    }
    let contact = a.position.midpoint(b.position);
    particles::burst(world, contact, particles::EMBER, 20, 260.0);
    sound::play(world, "bump", contact);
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
