//! The players' ships. Each holds all that is its player's own, so the systems are loops that do
//! not know how many there are.

pub mod bolts;
pub mod controls;
pub mod drones;
pub mod fighter;
pub mod guns;
pub mod hull;

use glam::{Vec2, Vec3, vec3};
use hotshot_api::{Component, PrefabId, Resource, Text, Without, World};

use super::feedback::CYAN;
use super::walls::ARENA;
use crate::physics::Physics;

/// Each player's, in order.
const COLORS: [Vec3; 2] = [CYAN, vec3(0.6, 1.0, 0.35)];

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
    /// Seconds until it can drop another bomb.
    pub bomb_wait: f32,
    /// Whose it is, from 1.
    #[default(1)]
    pub player: u8,
    pub bombs: u32,
    /// The levels of magnet that it had for each gem since they last mended it.
    pub ore: u32,
    pub loadout: Loadout,
}

/// The level of each upgrade; 0 is not having it. A ship has its own, and the resource is the least
/// that every ship has.
#[derive(Clone, Copy, Resource)]
pub struct Loadout {
    pub twin: u8,
    pub spread: u8,
    pub rear: u8,
    pub rapid: u8,
    pub missile: u8,
    pub burner: u8,
    pub pierce: u8,
    pub ricochet: u8,
    pub seeker: u8,
    pub blast: u8,
    pub chain: u8,
    pub orbit: u8,
    pub shield: u8,
    pub magnet: u8,
}

/// A ship's character.
#[derive(Clone, Copy, Component)]
pub struct Craft {
    pub name: Text<16>,
    pub motto: Text<96>,
    /// How many feats unlock it.
    pub feats: usize,
    /// It flies one way and points another. Otherwise it thrusts and turns.
    pub twin_stick: bool,
    /// A share of `Flight`'s top speed.
    pub speed: f32,
    pub ammo: PrefabId,
    pub damage: f32,
    /// Seconds between volleys.
    pub reload: f32,
    /// Its volleys lean toward an enemy that is within so many degrees of its nose.
    pub aim_assist: f32,
}

/// A fallen ship, until it is brought back.
#[derive(Clone, Copy, Component)]
#[capacity(4)]
pub struct Wreck {
    /// Steps since it fell.
    pub age: u32,
    /// How far a rescue has got, up to 1.
    pub mended: f32,
}

/// In a query, passes over the fallen.
pub type Flying = Without<Wreck>;

/// Every ship that a player could fly.
pub fn crafts<'w>(world: &World<'w>) -> impl Iterator<Item = (PrefabId, &'w Craft)> {
    world.prefabs::<Craft>().filter(|(id, _)| world.template::<Fighter>(*id).is_some())
}

pub fn color(player: u8) -> Vec3 {
    COLORS[usize::from(player.saturating_sub(1)) % COLORS.len()]
}

/// Where the players who are flying are, for enemies to choose from.
#[derive(Clone, Copy)]
pub struct Places<'w>(&'w [Vec2]);

pub fn places<'w>(world: &World<'w>) -> Places<'w> {
    let ships = world.each::<(Fighter, Physics, Flying)>();
    Places(world.collect(ships.map(|(_, physics, _)| physics.position)))
}

impl Places<'_> {
    /// With nobody flying, it is the middle of the arena.
    pub fn nearest(self, from: Vec2) -> Vec2 {
        let by_distance =
            |a: &Vec2, b: &Vec2| a.distance_squared(from).total_cmp(&b.distance_squared(from));
        self.0.iter().copied().min_by(by_distance).unwrap_or(ARENA.middle())
    }

    /// Each of them in turn, as `turn` counts up.
    pub fn in_turn(self, turn: u32) -> Vec2 {
        turn.checked_rem(self.0.len() as u32).map_or(ARENA.middle(), |it| self.0[it as usize])
    }

    pub fn any_within(self, from: Vec2, distance: f32) -> bool {
        self.0.iter().any(|place| place.distance(from) < distance)
    }

    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;
    use crate::testing::{Stage, pair};

    #[test]
    fn enemies_choose_the_nearer_player_and_never_a_fallen_one() {
        let (mut game, ships) = pair();
        let [left, right] = ships.map(|ship| game.read::<Physics>(ship).position);
        let chosen = |game: &mut hotshot_world::Sandbox| {
            [0.0, 800.0].map(|x| places(&game.world()).nearest(vec2(x, 0.0)))
        };
        assert_eq!(chosen(&mut game), [left, right]);
        game.tick(|world| hull::wound(world, ships[0], 99));
        assert_eq!(chosen(&mut game), [right, right]);
    }
}
