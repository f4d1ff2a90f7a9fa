//! An enemy's place is marked before it arrives. Until then it is only a mark, and harmless.

use glam::Vec2;
use hotshot_api::{Component, Entity, PrefabId, World, math};

use super::{foe, player};
use crate::particles::{self, Particle, Shape};
use crate::physics::Physics;
use crate::{sound, ticks};

#[derive(Clone, Copy, Component)]
pub struct Warp {
    /// What is coming.
    pub prefab: PrefabId,
    /// Steps since it was marked.
    pub age: u32,
    /// The age at which it arrives.
    pub due: u32,
}

/// Marks the place where an enemy will arrive in so many seconds.
pub fn open(world: &mut World, prefab: PrefabId, position: Vec2, seconds: f32) {
    let angle = math::angle_of(player::places(world).nearest(position) - position);
    let Ok((warp, physics)) = world.spawn_as::<(Warp, Physics)>("warp") else { return };
    (warp.prefab, warp.due) = (prefab, ticks(seconds));
    (physics.position, physics.angle) = (position, angle);
    sound::play(world, "spawn", position);
}

pub fn arrive(world: &mut World) {
    world.visit::<(Entity, Warp, Physics)>(|world, (entity, warp, physics)| {
        warp.age += 1;
        if warp.age < warp.due {
            return;
        }
        world.despawn(entity);
        // The prefab may have been taken out of its file since the mark was made.
        let Some(foe) = world.template::<foe::Foe>(warp.prefab) else { return };
        foe::launch(world, warp.prefab, 0.0, physics.angle, physics.position);
        world.emit(Particle::new(Shape::Ring, physics.position, foe.color, 70.0, 0.3));
        particles::burst(world, physics.position, foe.color, 8, 140.0);
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Stage, arena};

    #[test]
    fn the_enemy_takes_the_place_of_its_mark_when_it_is_due() {
        let (mut game, _) = arena();
        open(&mut game.world(), "dart".into(), Vec2::splat(50.0), 1.0);
        game.run(59, arrive);
        assert_eq!((game.count::<Warp>(), game.count::<foe::Foe>()), (1, 0));
        game.tick(arrive);
        let dart = game.first::<foe::Foe>();
        assert_eq!(game.read::<Physics>(dart).position, Vec2::splat(50.0));
        assert_eq!(game.count::<Warp>(), 0);
    }
}
