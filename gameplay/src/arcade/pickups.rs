//! Pickups drift, fly to the nearest ship that can reach them, and fade if they are left. With a
//! magnet, enough gems count as a repair.

use glam::Vec2;
use hotshot_api::{Component, Data, Entity, TICK, World};

use super::feedback;
use super::player::guns::Arsenal;
use super::player::hull::Survival;
use super::player::{self, Fighter, Flying};
use super::wave::{Director, Stage};
use super::{score, walls};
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

/// The ships that can collect, with their places and what their magnets add to a pickup's reach.
fn collectors<'w>(world: &World<'w>) -> &'w [(Entity, Vec2, f32)] {
    let reach = world.tuning::<Arsenal>().magnet_reach;
    let ships = world.each::<(Entity, Fighter, Physics, Flying)>();
    world.collect(ships.map(|(ship, fighter, physics, _)| {
        (ship, physics.position, reach * f32::from(fighter.loadout.magnet))
    }))
}

pub fn attract(world: &mut World) {
    let (ships, cleared) =
        (collectors(world), world.resource::<Director>().stage == Stage::Cleared);
    for (pickup, physics) in world.each_mut::<(Pickup, Physics)>() {
        let ways = ships.iter().filter_map(|(_, ship, magnet)| {
            let way = *ship - physics.position;
            (cleared || way.length() < pickup.reach + magnet).then_some(way)
        });
        if let Some(way) = ways.min_by(|a, b| a.length().total_cmp(&b.length())) {
            physics.velocity = physics.velocity.lerp(way.normalize_or_zero() * 720.0, 0.12);
        }
    }
}

pub fn confine(world: &mut World) {
    for (physics, _) in world.each_mut::<(Physics, Pickup)>() {
        walls::bounce(physics, physics.radius, walls::BOUNCE);
    }
}

pub fn collect(world: &mut World) {
    let ships = collectors(world);
    world.visit::<(Entity, Pickup, Physics)>(|world, (entity, pickup, physics)| {
        pickup.life -= TICK;
        let touches = |at: Vec2| at.distance(physics.position) < physics.radius + 14.0;
        if let Some(&(ship, at, _)) = ships.iter().find(|(_, at, _)| touches(*at)) {
            world.despawn(entity);
            score::award(world, pickup.points, at);
            grant(world, pickup.prize, ship, at);
        } else if pickup.life <= 0.0 {
            world.despawn(entity);
        }
    });
}

fn grant(world: &mut World, prize: Prize, ship: Entity, position: Vec2) {
    let most_bombs = world.tuning::<Survival>().most_bombs;
    let enough = world.tuning::<Arsenal>().magnet_gems.max(1);
    let Some((fighter, health)) = world.fetch_mut::<(Fighter, Health)>(ship) else { return };
    let words = match prize {
        Prize::Gem => {
            fighter.ore += u32::from(fighter.loadout.magnet);
            if fighter.ore >= enough && health.hp < health.full {
                fighter.ore = 0;
                grant(world, Prize::Repair, ship, position);
            }
            return score::feed(world, position);
        }
        Prize::Repair => {
            health.hp = health.hp.max((health.hp + 1).min(health.full));
            "REPAIR"
        }
        Prize::Bomb => {
            fighter.bombs = fighter.bombs.saturating_add(1).min(most_bombs);
            "BOMB"
        }
    };
    let color = player::color(fighter.player);
    feedback::announce(world, position + Vec2::Y * 24.0, words, 0, color);
    particles::burst(world, position, color, 30, 220.0);
    sound::play(world, "repair", position);
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::super::score::Tally;
    use super::*;
    use crate::physics;
    use crate::testing::{Stage as _, arena, pair};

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
            let (mut game, ship) = arena();
            game.edit(ship, |fighter: &mut Fighter| fighter.loadout.magnet = magnet);
            game.world().resource_mut::<Director>().stage = stage;
            game.place("gem", vec2(450.0, 300.0));
            game.place("gem", vec2(600.0, 300.0));
            game.run(900, drift);
            assert_eq!(game.world().resource::<Tally>().gems, gems);
            assert_eq!(game.count::<Pickup>(), 0);
        }
    }

    #[test]
    fn a_magnet_makes_a_repair_of_enough_gems() {
        for (magnet, hp) in [(0, 1), (1, 2), (2, 3)] {
            let (mut game, ship) = arena();
            game.edit(ship, |fighter: &mut Fighter| fighter.loadout.magnet = magnet);
            game.edit(ship, |health: &mut Health| health.hp = 1);
            let gems = game.world().tuning::<Arsenal>().magnet_gems;
            game.run(gems, |world| grant(world, Prize::Gem, ship, Vec2::ZERO));
            assert_eq!(game.read::<Health>(ship).hp, hp);
        }
    }

    #[test]
    fn repairs_and_bombs_add_one_for_the_nearer_player_up_to_their_limits() {
        let (mut game, [other, ship]) = pair();
        game.send(other, vec2(340.0, 300.0));
        game.send(ship, vec2(430.0, 300.0));
        game.edit(ship, |health: &mut Health| health.hp = 1);
        let most = game.world().tuning::<Survival>().most_bombs;
        for round in 1..10 {
            game.place("repair", vec2(390.0, 300.0));
            game.place("bomb", vec2(390.0, 300.0));
            game.run(30, drift);
            let health = game.read::<Health>(ship);
            assert_eq!(health.hp, health.full.min(1 + round as i32));
            assert_eq!(
                [other, ship].map(|it| game.read::<Fighter>(it).bombs),
                [0, most.min(round)]
            );
        }
    }
}
