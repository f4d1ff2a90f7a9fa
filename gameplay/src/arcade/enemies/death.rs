//! An enemy with no hit points explodes, scores, drops pickups, and lets out whatever it held.

use std::f32::consts::TAU;

use glam::Vec3;
use hotshot_api::{Component, Entity, PrefabId, Tuning, World, math};

use crate::arcade::foe::{Foe, launch};
use crate::arcade::score::{self, Tally};
use crate::arcade::{feedback, pickups};
use crate::health::Health;
use crate::physics::Physics;
use crate::{particles, sound};

/// What bursts out of an enemy when it dies: smaller enemies, or bullets.
#[derive(Clone, Copy, Component)]
pub struct Splitter {
    pub into: PrefabId,
    pub count: u32,
    pub speed: f32,
}

#[derive(Clone, Copy, Tuning)]
pub struct Drops {
    /// A repair is dropped at every so many kills.
    pub repair_every: u32,
    pub bomb_every: u32,
}

pub fn reap(world: &mut World) {
    world.visit::<(Entity, Foe, Physics, Health)>(|world, (entity, foe, physics, health)| {
        if !health.is_dead() {
            return;
        }
        world.despawn(entity);
        if let Some(&splitter) = world.get::<Splitter>(entity) {
            split(world, &splitter, physics);
        }
        reward(world, foe, physics);
        explode(world, foe, physics);
    });
}

fn split(world: &mut World, splitter: &Splitter, physics: &Physics) {
    for number in 0..splitter.count {
        let angle = physics.angle + TAU * number as f32 / splitter.count as f32;
        let position = physics.position + math::direction(angle) * physics.radius * 0.6;
        launch(world, splitter.into, splitter.speed, angle, position);
    }
}

fn reward(world: &mut World, foe: &Foe, physics: &Physics) {
    let points = score::award(world, foe.points, physics.position);
    if foe.points >= 100 {
        feedback::announce(world, physics.position, "", points, foe.color.midpoint(Vec3::ONE));
    }
    pickups::scatter(world, "gem", physics.position, foe.gems);
    let (drops, tally) = (world.tuning::<Drops>(), world.resource_mut::<Tally>());
    tally.kills += 1;
    let kills = tally.kills;
    for (prefab, every) in [("repair", drops.repair_every), ("bomb", drops.bomb_every)] {
        if kills.is_multiple_of(every) {
            pickups::scatter(world, prefab, physics.position, 1);
        }
    }
}

/// Everything about it is scaled to the enemy's size.
fn explode(world: &mut World, foe: &Foe, physics: &Physics) {
    let (position, radius) = (physics.position, physics.radius);
    particles::explode(world, position, foe.color, radius);
    feedback::ripple(world, position, radius * 9.0, foe.color);
    feedback::shake(world, radius * radius / 1400.0);
    let sound = match radius {
        ..16.0 => "explode_small",
        16.0..40.0 => "explode",
        _ => "explode_big",
    };
    sound::play(world, sound, position);
}

#[cfg(test)]
mod tests {
    use glam::Vec2;
    use hotshot_world::Sandbox;

    use super::*;
    use crate::testing::{Stage, arena};

    fn kill(game: &mut Sandbox, prefab: &str) -> Foe {
        let entity = game.place(prefab, Vec2::splat(100.0));
        game.edit(entity, |health: &mut Health| health.hp = 0);
        let foe = game.read(entity);
        game.run(2, reap);
        foe
    }

    #[test]
    fn a_kill_scores_once_at_the_multiplier_and_leaves_gems() {
        let (mut game, _) = arena();
        game.world().resource_mut::<Tally>().heat = 2.5;
        let foe = kill(&mut game, "gunner");
        assert_eq!(game.count::<Foe>(), 0);
        assert_eq!(game.world().resource::<Tally>().points, u64::from(foe.points * 3));
        assert_eq!(game.world().occupancy("gem").live, foe.gems);
    }

    #[test]
    fn a_splitter_leaves_shards_and_a_well_a_ring_of_bullets() {
        for (prefab, remains) in [("splitter", "shard"), ("well", "orb")] {
            let (mut game, _) = arena();
            kill(&mut game, prefab);
            let count = game.world().template::<Splitter>(prefab).unwrap().count;
            assert!(count >= 3 && game.world().occupancy(remains).live == count);
        }
    }

    #[test]
    fn repairs_come_by_the_count_of_kills() {
        let (mut game, _) = arena();
        let every = game.world().tuning::<Drops>().repair_every;
        game.world().resource_mut::<Tally>().kills = every - 2;
        for repairs in [0, 1, 1] {
            kill(&mut game, "dart");
            assert_eq!(game.world().occupancy("repair").live, repairs);
        }
    }
}
