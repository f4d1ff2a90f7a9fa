//! A damaged ship tints toward red, and one with no hit points explodes.

use glam::{Vec4, vec4};
use hotshot_api::{Entity, World};

use crate::health::Health;
use crate::physics::Physics;
use crate::sprite::Sprite;
use crate::{particles, sound};

const RED: Vec4 = vec4(1.0, 0.15, 0.15, 1.0);

pub fn show_damage(world: &mut World) {
    world.visit::<(Entity, Health, Physics)>(|world, (ship, health, physics)| {
        if health.is_dead() {
            world.despawn(ship);
            particles::explode(world, physics.position, particles::EMBER, physics.radius);
            sound::play(world, "explode", physics.position);
        } else if health.share() < 1.0
            && let Some(fresh) = world.prefab_of(ship).and_then(|it| world.template::<Sprite>(it))
            && let Some(sprite) = world.get_mut::<Sprite>(ship)
        {
            sprite.tint = RED.lerp(fresh.tint, health.share());
        }
    });
}

#[cfg(test)]
mod tests {
    use hotshot_world::Sandbox;

    use super::*;
    use crate::testing::Stage;

    #[test]
    fn a_ship_reddens_as_it_is_hurt_and_goes_at_zero() {
        let mut game = Sandbox::scene("classic");
        let ship = game.first::<Health>();
        let tints = [100, 60, 20].map(|hp| {
            game.edit(ship, |health: &mut Health| health.hp = hp);
            game.tick(show_damage);
            game.read::<Sprite>(ship).tint
        });
        assert_eq!(tints[0], Vec4::ONE);
        assert!(tints[2].y < tints[1].y && tints[1].y < 1.0 && tints[2].x > 0.99);
        game.edit(ship, |health: &mut Health| health.hp = 0);
        game.tick(show_damage);
        assert!(!game.world().is_alive(ship));
    }
}
