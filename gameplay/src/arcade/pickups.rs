//! Pickups drift, fly to a ship that comes near, and fade if they are left.

use glam::Vec2;
use hotshot_api::{Component, Data, Entity, TICK, World};

use super::feedback::{self, CYAN};
use super::player;
use super::player::guns::Arsenal;
use super::player::hull::Survival;
use super::run::Run;
use super::score;
use super::upgrades::Loadout;
use super::wave::{Director, Stage};
use crate::health::Health;
use crate::physics::Physics;
use crate::{particles, sound};

#[derive(Clone, Copy, PartialEq, Data)]
#[repr(u8)]
pub enum Prize {
    Gem,
    Repair,
    Bomb,
}

#[derive(Clone, Copy, Component)]
pub struct Pickup {
    pub prize: Prize,
    pub points: u32,
    /// Seconds until it is gone.
    pub life: f32,
    /// From how far it flies to the ship.
    pub reach: f32,
}

/// Throws out pickups, as many of them as their pool has room for.
pub fn scatter(world: &mut World, prefab: &str, position: Vec2, count: u32) {
    let pool = world.occupancy(prefab);
    for _ in 0..count.min(pool.capacity - pool.live) {
        let speed = world.rng().range(30.0..90.0) * (count as f32).sqrt();
        let velocity = world.rng().direction() * speed;
        if let Ok(physics) = world.spawn_as::<Physics>(prefab) {
            (physics.position, physics.velocity) = (position, velocity);
        }
    }
}

pub fn attract(world: &mut World) {
    let Some((_, ship)) = player::find(world) else { return };
    let magnet =
        f32::from(world.resource::<Loadout>().magnet) * world.tuning::<Arsenal>().magnet_reach;
    let cleared = world.resource::<Director>().stage == Stage::Cleared;
    for (pickup, physics) in world.each_mut::<(Pickup, Physics)>() {
        let to_ship = ship.position - physics.position;
        if cleared || to_ship.length() < pickup.reach + magnet {
            physics.velocity = physics.velocity.lerp(to_ship.normalize_or_zero() * 720.0, 0.12);
        }
    }
}

pub fn collect(world: &mut World) {
    let ship = player::find(world);
    world.visit::<(Entity, Pickup, Physics)>(|world, (entity, pickup, physics)| {
        pickup.life -= TICK;
        if let Some((ship, at)) = ship
            && at.position.distance(physics.position) < physics.radius + 14.0
        {
            world.despawn(entity);
            score::award(world, pickup.points, at.position);
            grant(world, pickup.prize, ship, at.position);
        } else if pickup.life <= 0.0 {
            world.despawn(entity);
        }
    });
}

fn grant(world: &mut World, prize: Prize, ship: Entity, position: Vec2) {
    let words = match prize {
        Prize::Gem => return score::feed(world, position),
        Prize::Repair => {
            if let Some(health) = world.get_mut::<Health>(ship) {
                health.hp = health.hp.max((health.hp + 1).min(health.full));
            }
            "REPAIR"
        }
        Prize::Bomb => {
            let most = world.tuning::<Survival>().most_bombs;
            let run = world.resource_mut::<Run>();
            run.bombs = run.bombs.saturating_add(1).min(most);
            "BOMB"
        }
    };
    feedback::announce(world, position + Vec2::Y * 24.0, words, 0, CYAN);
    particles::burst(world, position, CYAN, 30, 220.0);
    sound::play(world, "repair", position);
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::super::score::Tally;
    use super::*;
    use crate::physics;
    use crate::testing::{Stage as _, arena};

    fn drift(world: &mut World) {
        attract(world);
        physics::advance(world);
        collect(world);
    }

    #[test]
    fn a_far_gem_fades_unless_a_magnet_or_the_end_of_the_wave_brings_it() {
        for (magnet, stage, gems) in
            [(0, Stage::Fighting, 1), (2, Stage::Fighting, 2), (0, Stage::Cleared, 2)]
        {
            let (mut game, _) = arena();
            game.world().resource_mut::<Loadout>().magnet = magnet;
            game.world().resource_mut::<Director>().stage = stage;
            game.place("gem", vec2(450.0, 300.0));
            game.place("gem", vec2(600.0, 300.0));
            game.run(900, drift);
            assert_eq!(game.world().resource::<Tally>().gems, gems);
            assert_eq!(game.count::<Pickup>(), 0);
        }
    }

    #[test]
    fn repairs_and_bombs_add_one_up_to_their_limits() {
        let (mut game, ship) = arena();
        game.edit(ship, |health: &mut Health| health.hp = 1);
        game.world().resource_mut::<Run>().bombs = 0;
        for round in 1..10 {
            game.place("repair", vec2(400.0, 300.0));
            game.place("bomb", vec2(400.0, 300.0));
            game.tick(drift);
            let health = game.read::<Health>(ship);
            assert_eq!(health.hp, health.full.min(1 + round as i32));
            let world = game.world();
            assert_eq!(
                world.resource::<Run>().bombs,
                world.tuning::<Survival>().most_bombs.min(round)
            );
        }
    }
}
