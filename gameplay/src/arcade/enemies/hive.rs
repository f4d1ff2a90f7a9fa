//! A hive lets out a brood every few seconds, for as long as it lives.

use std::f32::consts::TAU;

use hotshot_api::{Component, PrefabId, TICK, World, math};

use crate::arcade::foe::launch;
use crate::physics::Physics;
use crate::sound;

#[derive(Clone, Copy, Component)]
pub struct Hive {
    pub brood: PrefabId,
    pub count: u32,
    /// Seconds between broods.
    pub interval: f32,
    /// Seconds since the last.
    pub time: f32,
}

pub fn breed(world: &mut World) {
    world.visit::<(Hive, Physics)>(|world, (hive, physics)| {
        hive.time += TICK;
        if hive.time < hive.interval {
            return;
        }
        hive.time = 0.0;
        // Half the pool is left for those that spill out when hives die.
        let pool = world.occupancy(hive.brood);
        for number in 0..hive.count.min((pool.capacity / 2).saturating_sub(pool.live)) {
            let angle = physics.angle + TAU * number as f32 / hive.count as f32;
            let door = physics.position + math::direction(angle) * physics.radius;
            launch(world, hive.brood, 160.0, angle, door);
            sound::play_with(world, "spawn", door, 0.5, 1.5);
        }
    });
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;
    use crate::testing::{Stage, arena};

    #[test]
    fn a_hive_breeds_on_time_and_never_exhausts_the_pool() {
        let (mut game, _) = arena();
        let entity = game.place("hive", Vec2::splat(100.0));
        let hive = game.read::<Hive>(entity);
        game.run(crate::ticks(hive.interval - hive.time) + 1, breed);
        assert_eq!(game.world().occupancy("mite").live, hive.count);
        game.run(10_000, breed);
        let pool = game.world().occupancy("mite");
        assert_eq!((pool.live, pool.refused), (pool.capacity / 2, 0));
    }
}
