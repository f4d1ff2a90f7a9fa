//! What a hit does. A hostile bullet or an enemy's touch wounds a player. The players' shots
//! hurt and push their target, and may pierce it, explode, and throw lightning.

use glam::{Vec2, Vec3};
use hotshot_api::{Entity, World};

use super::enemies::bulwark;
use super::feedback::{self, CYAN};
use super::foe::{self, Foe, Prey};
use super::player::bolts::Bolt;
use super::player::guns::Arsenal;
use super::player::{self, Fighter, hull};
use crate::broad_phase::{Body, Grid};
use crate::health::{self, Health, Team};
use crate::hits::{self, Hit};
use crate::particles::{self, Particle, Shape};
use crate::physics::Physics;
use crate::shoot::Bullet;
use crate::sound;

pub fn land_bullets(world: &mut World) {
    let landed = hits::find(world);
    if landed.is_empty() {
        return;
    }
    let (foes, prey) = (hits::targets(world, Team::Enemy), foe::prey(world));
    for hit in landed {
        let pierces = world.get::<Bolt>(hit.bullet).is_some_and(|bolt| bolt.loadout.pierce > 0);
        if world.has::<Fighter>(hit.ship) {
            world.despawn(hit.bullet);
            hull::wound(world, hit.ship, hit.damage);
        } else if !pierces && bulwark::blocks(world, hit) {
            world.despawn(hit.bullet);
            particles::burst(world, hit.position, Vec3::ONE, 5, 260.0);
            sound::play_with(world, "bump", hit.position, 0.4, 1.8);
        } else if health::hurt(world, hit.ship, hit.damage) {
            strike(world, hit, &foes, prey);
        }
    }
}

/// All that follows when a player's shot has hurt an enemy.
fn strike(world: &mut World, hit: &Hit, foes: &Grid, prey: Prey) {
    let arsenal = world.tuning::<Arsenal>();
    let Some((shot, bullet, bolt)) = world.fetch_mut::<(Physics, Bullet, Bolt)>(hit.bullet) else {
        return world.despawn(hit.bullet);
    };
    bolt.hits = bolt.hits.saturating_add(1);
    let (push, loadout, bolt) = (shot.velocity, bolt.loadout, *bolt);
    if bolt.hits > loadout.pierce {
        world.despawn(hit.bullet);
    } else {
        bullet.pierced = hit.ship;
    }

    if let Some((physics, foe)) = world.fetch_mut::<(Physics, Option<Foe>)>(hit.ship) {
        physics.velocity +=
            push * arsenal.knockback / physics.radius.max(10.0) / physics.radius.max(10.0);
        let color = foe.map_or(CYAN, |foe| foe.color);
        particles::burst(world, hit.position, color, 5, 220.0);
        sound::play_with(world, "hit", hit.position, 0.6, 1.0);
    }

    let blast = loadout.blast.saturating_add(bolt.blast);
    if blast > 0 {
        let radius = arsenal.blast_radius * f32::from(blast).sqrt();
        explode(world, hit, foes, radius, player::color(bolt.player));
    }
    if loadout.chain > 0 && world.rng().chance(arsenal.chain_chance) {
        throw_lightning(world, hit, prey, loadout.chain);
    }
}

fn explode(world: &mut World, hit: &Hit, foes: &Grid, radius: f32, color: Vec3) {
    let damage = (hit.damage as f32 * world.tuning::<Arsenal>().blast_share).ceil() as i32;
    let blast = Body { entity: hit.bullet, position: hit.position, step: Vec2::ZERO, radius };
    foes.each_touch(&blast, &mut |foe, _| _ = health::hurt(world, foe.entity, damage));
    // Rings are large, so a hail of hits shows only some.
    let share = world.input().quality * 0.5;
    if world.effects_rng().chance(share) {
        world.emit(Particle::new(Shape::Ring, hit.position, color * 0.7, radius * 2.2, 0.18));
    }
}

fn throw_lightning(world: &mut World, hit: &Hit, prey: Prey, leaps: u8) {
    let reach = world.tuning::<Arsenal>().chain_reach;
    let (mut from, mut struck) = (hit.position, [hit.ship; 4]);
    for leap in 1..=usize::from(leaps) {
        let Some((foe, physics)) = prey.nearest(from, reach, &struck) else { break };
        health::hurt(world, foe, hit.damage);
        feedback::lightning(world, from, physics.position);
        sound::play_with(world, "zap", from, 0.6, 1.0);
        (from, struck[leap % 4]) = (physics.position, foe);
    }
}

/// An enemy that touches a player wounds them, and is hurt too.
pub fn ram(world: &mut World) {
    let players = hits::targets(world, Team::Player);
    let touches =
        world.each::<(Entity, Foe, Physics, Health)>().filter_map(|(foe, _, physics, health)| {
            let (ship, _) = players.first_touch(&Body::of(foe, physics), Entity::default())?;
            health.can_be_hurt().then_some((foe, physics.position, ship))
        });
    for &mut (foe, position, ship) in world.collect(touches) {
        // Another enemy may have got there first in this step.
        if let Some((physics, health)) = world.fetch_mut::<(Physics, Health)>(ship)
            && health.can_be_hurt()
        {
            physics.velocity = (physics.position - position).normalize_or_zero() * 200.0;
            health::hurt(world, foe, world.tuning::<Arsenal>().ram_damage);
            hull::wound(world, ship, 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::super::player::Loadout;
    use super::*;
    use crate::physics;
    use crate::testing::{Stage, arena, pair};

    /// Fires bolts rightward along y = 100 at hives in these places, and says which were hurt.
    fn hurt_by(bolts: u32, upgrade: fn(&mut Loadout), places: &[[f32; 2]]) -> Vec<bool> {
        let (mut game, _) = arena();
        let hives: Vec<_> =
            places.iter().map(|place| game.place("hive", (*place).into())).collect();
        for _ in 0..bolts {
            let bolt = game.place("bolt", vec2(50.0, 100.0));
            game.edit(bolt, |bolt: &mut Bolt| upgrade(&mut bolt.loadout));
            game.edit(bolt, |physics: &mut Physics| physics.velocity.x = 600.0);
            game.edit(bolt, |bullet: &mut Bullet| bullet.damage = 1);
        }
        game.run(60, |world| {
            physics::advance(world);
            land_bullets(world);
        });
        let whole = game.world().template::<Health>("hive").unwrap().hp;
        hives.iter().map(|hive| game.read::<Health>(*hive).hp < whole).collect()
    }

    #[test]
    fn each_level_of_pierce_passes_through_one_more_enemy() {
        let row = [[150.0, 100.0], [250.0, 100.0], [350.0, 100.0]];
        assert_eq!(hurt_by(1, |_| {}, &row), [true, false, false]);
        assert_eq!(hurt_by(1, |it| it.pierce = 1, &row), [true, true, false]);
    }

    #[test]
    fn a_blast_hurts_neighbours_and_combines_with_pierce() {
        let pairs = [[150.0, 100.0], [120.0, 150.0], [350.0, 100.0], [320.0, 150.0]];
        assert_eq!(hurt_by(1, |it| it.blast = 1, &pairs), [true, true, false, false]);
        assert_eq!(hurt_by(1, |it| (it.blast, it.pierce) = (1, 1), &pairs), [true; 4]);
    }

    #[test]
    fn lightning_leaps_once_for_each_level() {
        let column = [[150.0, 100.0], [150.0, 200.0], [150.0, 300.0], [150.0, 400.0]];
        assert_eq!(hurt_by(20, |it| it.chain = 2, &column), [true, true, true, false]);
    }

    #[test]
    fn a_hostile_bullet_and_an_enemy_each_wound_the_player_that_they_touch() {
        for prefab in ["orb", "dart"] {
            let (mut game, [other, ship]) = pair();
            game.send(ship, vec2(100.0, 300.0));
            game.place(prefab, vec2(105.0, 300.0));
            game.tick(land_bullets);
            game.tick(ram);
            let health = game.read::<Health>(ship);
            assert_eq!(health.hp, health.full - 1);
            assert_eq!(game.read::<Health>(other).share(), 1.0);
            assert_eq!(game.count::<Bullet>(), 0);
            assert!(game.world().each::<(Foe, Health)>().all(|(_, health)| health.is_dead()));
        }
    }
}
