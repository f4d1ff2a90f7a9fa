//! A pack arrives in a formation, in sight and never near a player.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};
use hotshot_api::{Rng, World, math};

use super::lens;
use super::player::{self, Places};
use super::walls::Area;
use super::wave::Waves;

/// Where enemies may arrive just now.
pub struct Ground<'w> {
    area: Area,
    players: Places<'w>,
    /// What they keep from every player.
    distance: f32,
}

impl<'w> Ground<'w> {
    pub fn of(world: &World<'w>) -> Self {
        let distance = world.tuning::<Waves>().safe_distance;
        Self { area: lens::sight(world).shrunk(40.0), players: player::places(world), distance }
    }

    /// A place on it, as near to `wanted` as a spiral from there finds one.
    pub fn near(&self, wanted: Vec2) -> Vec2 {
        let spiral = (0..400).map(|turn| math::direction(turn as f32 * 2.4) * turn as f32 * 3.0);
        let mut places = spiral.map(|offset| self.area.clamp(wanted + offset));
        places.find(|place| !self.players.any_within(*place, self.distance)).unwrap_or(wanted)
    }
}

#[derive(Clone, Copy)]
pub enum Formation {
    /// A knot around a point, with so much room for each.
    Cluster(Vec2, f32),
    /// A rank from one point to another.
    Line(Vec2, Vec2),
    /// All around a player, starting at an angle.
    Ring(Vec2, f32),
    /// A queue in each corner.
    Corners,
}

impl Formation {
    pub fn choose(rng: &mut Rng, ground: &Ground, count: u32, radius: f32) -> Self {
        let (area, player) = (ground.area, ground.players.in_turn(rng.below(12)));
        // The corner farthest from that player: both of its sides are far away too.
        let far = Vec2::select(player.cmplt(area.middle()), Vec2::ONE, Vec2::ZERO);
        match rng.below(if count < 4 { 1 } else { 6 }) {
            0 | 1 => {
                let center = area.shrunk(50.0).at(vec2(rng.unit(), rng.unit()));
                Self::Cluster(ground.near(center), radius * 2.2)
            }
            2 => Self::Line(area.at(vec2(far.x, 0.1)), area.at(vec2(far.x, 0.9))),
            3 => Self::Line(area.at(vec2(0.1, far.y)), area.at(vec2(0.9, far.y))),
            4 => Self::Ring(player, rng.angle()),
            _ => Self::Corners,
        }
    }

    /// The place of one of `count` enemies.
    pub fn place(self, ground: &Ground, index: u32, count: u32) -> Vec2 {
        let share = index as f32 / count as f32;
        ground.near(match self {
            // The golden angle packs them like seeds in a sunflower.
            Self::Cluster(center, room) => {
                center + math::direction(index as f32 * 2.4) * (index as f32 + 0.5).sqrt() * room
            }
            Self::Line(from, to) => from.lerp(to, share + 0.5 / count as f32),
            Self::Ring(player, angle) => {
                player + math::direction(angle + TAU * share) * (ground.distance + 10.0)
            }
            Self::Corners => {
                let corner = ground.area.at(vec2((index % 2) as f32, (index / 2 % 2) as f32));
                corner.move_towards(ground.area.middle(), 25.0 + (index / 4) as f32 * 38.0)
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::super::walls::ARENA;
    use super::*;
    use crate::testing::{Stage, pair};

    #[test]
    fn wherever_the_players_are_every_place_is_in_sight_and_far_from_both() {
        let ((mut game, ships), mut rng) = (pair(), Rng::new(1));
        for _ in 0..2000 {
            let players = ships.map(|_| ARENA.at(vec2(rng.unit(), rng.unit())));
            (0..2).for_each(|player| game.send(ships[player], players[player]));
            game.run(rng.below(20), lens::follow);
            let (world, count) = (game.world(), 1 + rng.below(20));
            let ground = Ground::of(&world);
            let formation = Formation::choose(&mut rng, &ground, count, 20.0);
            for index in 0..count {
                let place = formation.place(&ground, index, count);
                assert!(players.iter().all(|player| place.distance(*player) >= 250.0));
                assert!(lens::sight(&world).shrunk(30.0).holds(place));
            }
        }
    }
}
