//! What all enemies share: how one is sent out, steered and found.

pub mod boss;

pub use boss::Boss;
use glam::{Vec2, Vec3};
use hotshot_api::{Component, Entity, PrefabId, TICK, World, math};

use super::feedback::RED;
use super::{difficulty, wave};
use crate::health::{Health, Team};
use crate::particles::{Particle, Shape};
use crate::physics::Physics;
use crate::shoot::{Ammo, Bullet, shoot};

/// What every enemy has.
#[derive(Clone, Copy, Component)]
pub struct Foe {
    pub points: u32,
    /// How many gems it leaves.
    #[default(1)]
    pub gems: u32,
    /// Of its mark and its explosion.
    #[default(Vec3::ONE)]
    pub color: Vec3,
    pub last_shockwave: u32,
}

/// Sends out a hostile bullet or an enemy, whichever the prefab is.
pub fn launch(world: &mut World, prefab: PrefabId, speed: f32, angle: f32, position: Vec2) {
    let odds = difficulty::odds(world);
    if let Some(bullet) = world.template::<Bullet>(prefab) {
        let ammo = Ammo { prefab, team: Team::Enemy, damage: bullet.damage };
        return shoot(world, speed * odds.shot_speed, angle, position, ammo);
    }
    let is_boss = world.template::<Boss>(prefab).is_some();
    let toughness = wave::toughness(world) * if is_boss { odds.bosses } else { 1.0 };
    let Ok((physics, health)) = world.spawn_as::<(Physics, Option<Health>)>(prefab) else { return };
    (physics.position, physics.angle) = (position, angle);
    physics.velocity = math::direction(angle) * speed;
    if let Some(health) = health {
        health.hp = ((health.hp as f32 * toughness) as i32).max(1);
        health.full = health.hp;
    }
}

/// Eases toward a velocity. `agility` is the share of the difference made up each step.
pub fn steer(physics: &mut Physics, velocity: Vec2, agility: f32) {
    physics.velocity = physics.velocity.lerp(velocity, agility);
}

/// Turns to point along `way`, by at most `rate` degrees a second.
pub fn face(physics: &mut Physics, way: Vec2, rate: f32) {
    let spin = math::turn_between(physics.angle, math::angle_of(way)) / TICK;
    physics.spin = spin.min(rate.to_radians()).max(-rate.to_radians());
}

/// The enemies that can be hurt, for shots and the pilot to choose from.
#[derive(Clone, Copy)]
pub struct Prey<'w>(&'w [(Entity, Physics)]);

pub fn prey<'w>(world: &World<'w>) -> Prey<'w> {
    let ships = world.each::<(Entity, Physics, Health)>();
    let foes = ships.filter(|(.., health)| health.team == Team::Enemy && health.can_be_hurt());
    Prey(world.collect(foes.map(|(entity, physics, _)| (entity, *physics))))
}

impl Prey<'_> {
    /// The nearest that is within `reach` and not among `ignored`.
    pub fn nearest(self, from: Vec2, reach: f32, ignored: &[Entity]) -> Option<(Entity, Physics)> {
        let (mut nearest, mut least) = (None, reach * reach);
        for foe @ (entity, physics) in self.0 {
            let distance = physics.position.distance_squared(from);
            if distance < least && !ignored.contains(entity) {
                (nearest, least) = (Some(foe), distance);
            }
        }
        nearest.copied()
    }
}

/// Wipes out the hostile bullets within a circle.
pub fn dissolve_bullets(world: &mut World, center: Vec2, radius: f32) {
    let caught = world.each::<(Entity, Bullet, Physics)>().filter(|(_, bullet, physics)| {
        bullet.team == Team::Enemy && physics.position.distance(center) < radius + physics.radius
    });
    for &mut (entity, position) in
        world.collect(caught.map(|(entity, _, it)| (entity, it.position)))
    {
        world.despawn(entity);
        world.emit(Particle::new(Shape::Ring, position, RED, 26.0, 0.3));
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;
    use crate::testing::{Stage, arena};

    #[test]
    fn enemies_are_tougher_in_later_waves() {
        let [early, late] = [1, 11].map(|wave| {
            let (mut game, _) = arena();
            game.world().resource_mut::<wave::Director>().wave = wave;
            launch(&mut game.world(), "hive".into(), 0.0, 0.0, Vec2::ZERO);
            let hive = game.first::<Foe>();
            game.read::<Health>(hive)
        });
        assert!(late.hp > early.hp && late.hp == late.full);
    }

    #[test]
    fn the_nearest_enemy_is_alive_in_reach_and_not_ignored() {
        let (mut game, _) = arena();
        let [dead, near, far] = [10.0, 20.0, 30.0].map(|x| game.place("dart", vec2(x, 0.0)));
        game.edit(dead, |health: &mut Health| health.hp = 0);
        let world = game.world();
        let find =
            |reach, ignored| prey(&world).nearest(Vec2::ZERO, reach, &[ignored]).map(|it| it.0);
        assert_eq!(
            [find(99.0, far), find(99.0, near), find(25.0, near)],
            [Some(near), Some(far), None]
        );
    }
}
