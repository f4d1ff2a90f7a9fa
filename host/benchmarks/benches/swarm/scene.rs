//! The rules of `gameplay/src/swarm/`, for another engine to hold the entities.
//!
//! The peers are let off the ship, the score and the particles. Every bullet and raider must end up
//! where Hotshot's does, to the bit.

#[path = "../../../../gameplay/src/swarm/hit_map.rs"]
#[allow(unused_imports, reason = "they are for its tests, which are not run here")]
mod hit_map;

use std::f32::consts::TAU;
use std::sync::Arc;

use anyhow::{Context, Error};
use bevy_ecs::component::Component;
use glam::Vec2;
use hit_map::{Circle, HitMap};
use hotshot_api::{FIELD, Rng, TICK, World, math};
use hotshot_world::{Block, Blueprint, PrefabPlan, Sandbox, State};
use serde::Deserialize;
use serde::de::DeserializeOwned;

#[derive(Clone, Copy, Component, Deserialize)]
pub struct Physics {
    #[serde(deserialize_with = "pair")]
    position: Vec2,
    #[serde(deserialize_with = "pair")]
    velocity: Vec2,
    angle: f32,
    friction: f32,
    spin: f32,
    radius: f32,
}

/// Only what the swarm reads: Hotshot's is four times the size.
#[derive(Clone, Copy, Component)]
pub struct Bullet {
    damage: i32,
}

#[derive(Clone, Copy, Component, Deserialize)]
pub struct Health {
    hp: i32,
    flash: f32,
}

#[derive(Clone, Copy, Component, Deserialize)]
pub struct Raider {
    #[serde(deserialize_with = "pair")]
    drive: Vec2,
    recoil: f32,
}

#[derive(Clone, Copy, Deserialize)]
struct Storm {
    arms: u32,
    whirl: f32,
    scatter: f32,
    speed: f32,
    eye: f32,
}

fn pair<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Vec2, D::Error> {
    <[f32; 2]>::deserialize(from).map(Vec2::from)
}

/// What the scene needs of an engine. A loop over the raiders meets kind 0 before kind 1.
pub trait Engine: Default {
    fn bullet_count(&mut self) -> usize;
    fn raider_count(&mut self, kind: usize) -> usize;
    fn spawn_bullets(&mut self, bullets: impl ExactSizeIterator<Item = (Physics, Bullet)>);
    fn spawn_raider(&mut self, kind: usize, raider: (Physics, Health, Raider));
    fn each_physics(&mut self, visit: impl FnMut(&mut Physics));
    fn each_raider(&mut self, visit: impl FnMut(&mut Physics, &mut Health, &Raider));
    fn despawn_bullets(&mut self, is_over: impl FnMut(&Physics, &Bullet) -> bool);
    fn despawn_raiders(&mut self, is_over: impl FnMut(&Physics, &Health) -> bool);
}

pub struct Scene<E> {
    engine: E,
    rng: Rng,
    tick: u64,
    storm: Storm,
    ship: Physics,
    bullets: (usize, Physics),
    raiders: Vec<(usize, (Physics, Health, Raider))>,
    circles: Vec<Circle>,
    /// Each raider's damage and push in this tick.
    blows: Vec<(i32, Vec2)>,
    /// The hit map is gameplay's own file, so it needs a scratch arena.
    arena: Block,
}

impl<E: Engine> Scene<E> {
    /// Starts the scene with the numbers in `state`.
    pub fn new(state: &State) -> anyhow::Result<Self> {
        let blueprint = state.blueprint();
        let [ship, mote, kinds @ ..] = &blueprint.prefabs[..] else { anyhow::bail!("no prefabs") };
        let mut raiders = Vec::new();
        for kind in kinds {
            let health = template(state, kind, "Health")?;
            let parts =
                (template(state, kind, "Physics")?, health, template(state, kind, "Raider")?);
            raiders.push((kind.capacity as usize, parts));
        }
        let (storm, mut room) = (pool(state, "Storm")?, Blueprint::empty(Sandbox::schema(), ""));
        room.prefabs.push(PrefabPlan { components: Vec::new(), ..mote.clone() });
        let mut arena = Block::new(None)?;
        arena.load(&State::new(Arc::new(room), 1).map_err(Error::msg)?)?;
        arena.begin(&Default::default(), 1.0);
        let mut scene = Self {
            engine: E::default(),
            rng: state.rng(),
            tick: 0,
            storm: read(state, storm, state.values(storm))?,
            ship: Physics { position: FIELD / 2.0, ..template(state, ship, "Physics")? },
            bullets: (mote.capacity as usize, template(state, mote, "Physics")?),
            raiders,
            circles: Vec::new(),
            blows: Vec::new(),
            arena,
        };
        scene.blow(|rng| rng.range(0.0..3.5));
        Ok(scene)
    }

    pub fn tick(&mut self) {
        let ship = self.ship;
        self.blow(|rng| rng.unit() * TICK);
        self.reinforce();
        self.engine.each_raider(|physics, _, raider| {
            let toward = (ship.position - physics.position).normalize_or_zero();
            physics.velocity += toward.rotate(raider.drive) * TICK;
        });
        self.engine.each_physics(|physics| {
            physics.velocity *= physics.friction;
            physics.position += physics.velocity * TICK;
            physics.angle += physics.spin * TICK;
        });
        self.strike();
        self.engine.despawn_raiders(|physics, health| {
            health.hp <= 0
                || physics.position.distance(ship.position) < physics.radius + ship.radius
        });
        self.engine.each_raider(|_, health, _| health.flash = (health.flash - 0.2).max(0.0));
        self.tick += 1;
    }

    fn blow(&mut self, age: impl Fn(&mut Rng) -> f32) {
        let Self { engine, rng, tick, storm, ship, bullets: (capacity, blank), .. } = self;
        let bullets = (engine.bullet_count()..*capacity).map(|_| {
            let age = age(rng);
            let fired = *tick as f32 * TICK - age;
            let stray = rng.range(-1.0..1.0);
            let stray = stray * (0.2 + 0.8 * stray * stray) * storm.scatter;
            let speed = storm.speed * rng.range(0.93..1.07);
            // The draw for the beam, which nobody is firing.
            rng.unit();
            let arm = rng.below(storm.arms) as f32 / storm.arms.max(1) as f32;
            let angle = (arm * TAU + fired * storm.whirl + stray) % TAU;
            let direction = math::direction(angle);
            let position = ship.position + direction * (storm.eye + speed * age);
            (
                Physics { position, velocity: direction * speed, angle, ..*blank },
                Bullet { damage: 1 },
            )
        });
        engine.spawn_bullets(bullets);
    }

    fn reinforce(&mut self) {
        for (kind, &(capacity, mut raider)) in self.raiders.iter().enumerate() {
            for _ in self.engine.raider_count(kind)..capacity {
                let side = self.rng.direction();
                let beyond = side / side.abs().max_element() * self.rng.range(1.05..1.3);
                raider.0.position = (beyond + 1.0) * FIELD / 2.0;
                self.engine.spawn_raider(kind, raider);
            }
        }
    }

    fn strike(&mut self) {
        let Self { engine, circles, blows, arena, .. } = self;
        circles.clear();
        engine.each_raider(|it, _, _| {
            circles.push(Circle { center: it.position, radius: it.radius })
        });
        blows.clear();
        blows.resize(circles.len(), (0, Vec2::ZERO));
        // SAFETY: the arena is laid out for this binary's schema, and stays borrowed.
        let map = HitMap::new(&unsafe { World::new(arena.memory().as_mut_ptr()) }, circles);

        engine.despawn_bullets(|physics, bullet| {
            let Vec2 { x, y } = physics.position;
            if !(x > 0.0 && y > 0.0 && x < FIELD.x && y < FIELD.y) {
                return true;
            }
            let Some(raider) = map.find(physics.position) else { return false };
            blows[raider].0 += bullet.damage;
            blows[raider].1 += physics.velocity;
            true
        });

        let mut blows = blows.iter();
        engine.each_raider(|physics, health, raider| {
            let &(damage, push) = blows.next().expect("one for each raider");
            physics.velocity += push * raider.recoil;
            health.hp = (health.hp - damage).max(0);
            health.flash = (health.flash + 0.15 * damage as f32).min(1.0);
        });
    }

    pub fn checksum(&mut self) -> u64 {
        let mut sum = bits(self.ship.position);
        self.engine.each_physics(|physics| sum += bits(physics.position));
        sum
    }
}

/// The same for Hotshot's world.
pub fn checksum(state: &State) -> anyhow::Result<u64> {
    let physics = pool(state, "Physics")?;
    let field =
        state.schema().pools[physics].ty.leaf_with_role("position").context("no position")?;
    let position = |row: &[u8]| bytemuck::pod_read_unaligned::<[f32; 2]>(&row[field.range()]);
    Ok(state.rows(physics).map(|(_, row)| bits(position(row).into())).sum())
}

fn bits(position: Vec2) -> u64 {
    u64::from(position.x.to_bits().rotate_left(16) ^ position.y.to_bits())
}

fn pool(state: &State, name: &str) -> anyhow::Result<usize> {
    state.schema().find(name).with_context(|| format!("gameplay has no {name}"))
}

fn read<T: DeserializeOwned>(state: &State, pool: usize, bytes: &[u8]) -> anyhow::Result<T> {
    Ok(serde_json::from_value(state.schema().pools[pool].ty.to_json(bytes))?)
}

fn template<T: DeserializeOwned>(state: &State, of: &PrefabPlan, name: &str) -> anyhow::Result<T> {
    let pool = pool(state, name)?;
    read(state, pool, of.template(pool).with_context(|| format!("{} has no {name}", of.id))?)
}
