//! A lancer stalks the nearest player. Once in sight, it stops to show its line, and charges
//! along it.

use glam::Vec2;
use hotshot_api::{Component, Data, TICK, World, math};

use crate::arcade::foe::{Foe, face, steer};
use crate::arcade::{lens, player};
use crate::physics::Physics;
use crate::{particles, sound};

#[derive(Clone, Copy, Debug, PartialEq, Data)]
#[repr(u8)]
pub enum Stance {
    Stalking,
    /// Its line is fixed from here on, so stepping aside always works.
    Aiming {
        line: Vec2,
    },
    Charging {
        line: Vec2,
    },
}

#[derive(Clone, Copy, Component)]
pub struct Lancer {
    pub speed: f32,
    pub charge_speed: f32,
    /// Seconds that each stance lasts.
    pub stalk_time: f32,
    pub aim_time: f32,
    pub charge_time: f32,
    pub stance: Stance,
    /// Seconds in this stance.
    pub time: f32,
}

pub fn charge(world: &mut World) {
    let (players, sight) = (player::places(world), lens::sight(world));
    for (lancer, physics) in world.each_mut::<(Lancer, Physics)>() {
        let way = (players.nearest(physics.position) - physics.position).normalize_or(Vec2::Y);
        let (line, speed, length, next) = match lancer.stance {
            Stance::Stalking => {
                (way, lancer.speed, lancer.stalk_time, Stance::Aiming { line: way })
            }
            Stance::Aiming { line } => (line, -25.0, lancer.aim_time, Stance::Charging { line }),
            Stance::Charging { line } => {
                (line, lancer.charge_speed, lancer.charge_time, Stance::Stalking)
            }
        };
        steer(physics, line * speed, 0.15);
        face(physics, line, 400.0);
        lancer.time += TICK;
        let lurks = lancer.stance == Stance::Stalking && !sight.holds(physics.position);
        if lancer.time >= length && !lurks {
            (lancer.stance, lancer.time) = (next, 0.0);
        }
    }
    world.visit::<(Lancer, Physics, Foe)>(|world, (lancer, physics, foe)| match lancer.stance {
        Stance::Aiming { .. } if lancer.time == 0.0 => {
            sound::play(world, "charge", physics.position)
        }
        Stance::Charging { .. } => {
            let back = -math::direction(physics.angle);
            particles::exhaust(world, physics.position + back * 16.0, back, foe.color);
        }
        _ => {}
    });
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::super::rehearse;
    use super::*;
    use crate::testing::{Stage, arena};

    #[test]
    fn a_lancer_charges_where_the_player_was_when_it_aimed() {
        let (mut game, ship) = arena();
        let entity = game.place("lancer", vec2(60.0, 300.0));
        let lancer = game.read::<Lancer>(entity);
        rehearse(&mut game, crate::ticks(lancer.stalk_time) + 2, charge);
        assert_eq!(game.read::<Lancer>(entity).stance, Stance::Aiming { line: Vec2::X });
        game.edit(ship, |physics: &mut Physics| physics.position.y = 500.0);
        rehearse(&mut game, crate::ticks(lancer.aim_time) + 30, charge);
        assert!(
            game.read::<Physics>(entity).velocity.abs_diff_eq(Vec2::X * lancer.charge_speed, 10.0)
        );
    }

    #[test]
    fn a_lancer_out_of_sight_never_aims() {
        let (mut game, _) = arena();
        let lancer = game.place("lancer", vec2(400.0, 660.0));
        for _ in 0..300 {
            game.tick(charge);
            assert_eq!(game.read::<Lancer>(lancer).stance, Stance::Stalking);
        }
    }
}
