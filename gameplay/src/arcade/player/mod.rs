//! The player's ship: who flies it, how it flies, and what it carries.

pub mod bolts;
pub mod controls;
pub mod drones;
pub mod fighter;
pub mod guns;
pub mod hull;

use glam::Vec2;
use hotshot_api::{Component, Entity, FIELD, World};

use crate::physics::Physics;

#[derive(Clone, Copy, Component)]
pub struct Fighter {
    /// Which way the engine is pushing, and how hard, up to 1.
    pub engine: Vec2,
    /// Seconds until the guns can fire again.
    pub gun_wait: f32,
    /// Seconds until the missiles can.
    pub missile_wait: f32,
    /// Seconds until the shield is back.
    pub shield_wait: f32,
}

/// The player's ship, unless it has been lost.
pub fn find(world: &World) -> Option<(Entity, Physics)> {
    let ship = world.entities::<Fighter>().next()?;
    Some((ship, *world.get(ship)?))
}

/// Where enemies should head: the ship, or where the next will appear.
pub fn position(world: &World) -> Vec2 {
    find(world).map_or(FIELD / 2.0, |(_, physics)| physics.position)
}
