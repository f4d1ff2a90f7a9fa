//! A pack arrives in a formation, on the field and never near the player.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};
use hotshot_api::{FIELD, Rng, math};

use super::walls;

const MARGIN: f32 = 36.0;

#[derive(Clone, Copy)]
pub enum Formation {
    /// A knot around a point, with so much room for each.
    Cluster(Vec2, f32),
    /// A rank from one point to another.
    Line(Vec2, Vec2),
    /// All around the player, starting at an angle.
    Ring(f32),
    /// A queue in each corner.
    Corners,
}

impl Formation {
    pub fn choose(rng: &mut Rng, player: Vec2, count: u32, radius: f32) -> Self {
        // The corner farthest from the player: both of its walls are far away too.
        let far = Vec2::select(player.cmplt(FIELD / 2.0), FIELD, Vec2::ZERO);
        match rng.below(if count < 4 { 1 } else { 6 }) {
            0 | 1 => {
                Self::Cluster(vec2(rng.range(90.0..710.0), rng.range(90.0..510.0)), radius * 2.2)
            }
            2 => Self::Line(vec2(far.x, 80.0), vec2(far.x, FIELD.y - 80.0)),
            3 => Self::Line(vec2(100.0, far.y), vec2(FIELD.x - 100.0, far.y)),
            4 => Self::Ring(rng.angle()),
            _ => Self::Corners,
        }
    }

    /// The place of one of `count` enemies, at least `distance` from the player.
    pub fn place(self, index: u32, count: u32, player: Vec2, distance: f32) -> Vec2 {
        let share = index as f32 / count as f32;
        let wanted = match self {
            Self::Cluster(center, room) => {
                // The golden angle packs them like seeds in a sunflower.
                let center = keep_away(center, player, distance);
                center + math::direction(index as f32 * 2.4) * (index as f32 + 0.5).sqrt() * room
            }
            Self::Line(from, to) => from.lerp(to, share + 0.5 / count as f32),
            Self::Ring(angle) => player + math::direction(angle + TAU * share) * (distance + 10.0),
            Self::Corners => {
                let corner = vec2((index % 2) as f32, (index / 2 % 2) as f32) * FIELD;
                corner.move_towards(FIELD / 2.0, 65.0 + (index / 4) as f32 * 38.0)
            }
        };
        keep_away(wanted, player, distance)
    }
}

/// A place on the field that is `distance` from the player, as near to `wanted` as it can find.
pub fn keep_away(wanted: Vec2, player: Vec2, distance: f32) -> Vec2 {
    let mut place = walls::inside(wanted, MARGIN);
    let mut offset = (place - player).normalize_or(Vec2::Y) * (distance + 1.0);
    // Walks round the player until the circle comes onto the field.
    for _ in 0..16 {
        if place.distance(player) >= distance {
            break;
        }
        place = walls::inside(player + offset, MARGIN);
        offset = math::rotate(offset, TAU / 15.0);
    }
    place
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wherever_the_player_is_every_place_is_on_the_field_and_far_enough() {
        let mut rng = Rng::new(1);
        for _ in 0..5000 {
            let (player, count) = (vec2(rng.unit(), rng.unit()) * FIELD, 1 + rng.below(20));
            let formation = Formation::choose(&mut rng, player, count, 20.0);
            for index in 0..count {
                let place = formation.place(index, count, player, 250.0);
                assert!(place.distance(player) >= 250.0, "{place} is too near {player}");
                assert_eq!(place, walls::inside(place, MARGIN));
            }
        }
    }
}
