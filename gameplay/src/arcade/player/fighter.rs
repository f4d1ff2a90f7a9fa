//! A ship flies as its controls ask: by thrust and turn, or twin-stick.

use glam::Vec2;
use hotshot_api::{TICK, Tuning, World, math};

use super::controls::{Controls, Helm};
use super::{Craft, Fighter, Flying};
use crate::arcade::clock::Clock;
use crate::physics::Physics;
use crate::{particles, sound};

#[derive(Clone, Copy, Tuning)]
pub struct Flight {
    /// Pixels a second, for a ship whose `Craft` has a speed of 1.
    pub top_speed: f32,
    /// The share that each level of the burner adds to a ship's speed.
    pub burner_boost: f32,
    /// Degrees a second, in thrust and turn.
    pub turn_rate: f32,
    /// The share of that which is reached each step. Below 1, a tap makes a fine adjustment.
    pub turn_response: f32,
    /// The share of its velocity that the ship keeps each step, in thrust and turn.
    pub glide: f32,
    /// The same while it brakes, and in twin-stick.
    pub grip: f32,
}

pub fn fly(world: &mut World) {
    world.visit::<(Fighter, Craft, Controls, Physics, Flying)>(
        |world, (fighter, craft, controls, physics, _)| {
            let flight = world.tuning::<Flight>();
            fighter.engine = steer(flight, controls.helm, physics);
            let boost = 1.0 + flight.burner_boost * f32::from(fighter.loadout.burner);
            // Just enough to make up for friction at the top speed.
            let gain =
                flight.top_speed * craft.speed * boost * (1.0 / physics.friction.max(0.01) - 1.0);
            physics.velocity += fighter.engine * gain;
            show_engine(world, fighter, physics.position);
        },
    );
}

/// Sets the ship's spin and friction, and returns which way its engine pushes.
fn steer(flight: &Flight, helm: Helm, physics: &mut Physics) -> Vec2 {
    match helm {
        Helm::ThrustAndTurn { turn, thrust, brake } => {
            // The turn builds up but stops at once, so the ship never swings past its target.
            let spin = turn * flight.turn_rate.to_radians();
            let building = spin.abs() > physics.spin.abs();
            physics.spin +=
                (spin - physics.spin) * if building { flight.turn_response } else { 1.0 };
            physics.friction = flight.glide + (flight.grip - flight.glide) * brake;
            math::direction(physics.angle) * thrust * (1.0 - brake)
        }
        Helm::TwinStick { push, aim } => {
            physics.spin = math::turn_between(physics.angle, aim) * 0.6 / TICK;
            physics.friction = flight.grip;
            push
        }
    }
}

fn show_engine(world: &mut World, fighter: &Fighter, position: Vec2) {
    let (engine, color) = (fighter.engine, super::color(fighter.player));
    if engine != Vec2::ZERO {
        particles::exhaust(world, position - engine * 12.0, -engine, color * 0.8);
        if world.resource::<Clock>().steps.is_multiple_of(8) {
            sound::play_with(world, "thrust", position, 0.5 * engine.length(), 1.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::physics;
    use crate::testing::{Stage, arena};

    /// The ship after two seconds at each helm in turn.
    fn after(helms: &[Helm]) -> (Physics, Flight) {
        let (mut game, ship) = arena();
        for helm in helms {
            game.edit(ship, |controls: &mut Controls| controls.helm = *helm);
            game.run(120, |world| {
                fly(world);
                physics::advance(world);
            });
        }
        (game.read(ship), *game.world().tuning())
    }

    const THRUST: Helm = Helm::ThrustAndTurn { turn: 0.0, thrust: 1.0, brake: 0.0 };

    #[test]
    fn thrust_nears_the_top_speed_and_the_brake_beats_gliding() {
        let (ship, flight) = after(&[THRUST]);
        assert!(ship.velocity.abs_diff_eq(Vec2::Y * flight.top_speed, 10.0));
        let [glided, braked] = [0.0, 1.0]
            .map(|brake| after(&[THRUST, Helm::ThrustAndTurn { turn: 0.0, thrust: 0.0, brake }]).0);
        assert!(braked.position.y < glided.position.y - 50.0);
    }

    #[test]
    fn twin_stick_flies_one_way_and_points_another() {
        let (ship, flight) = after(&[Helm::TwinStick { push: Vec2::X, aim: 2.0 }]);
        assert!(ship.velocity.abs_diff_eq(Vec2::X * flight.top_speed, 1.0));
        assert!((ship.angle - 2.0).abs() < 1e-3);
    }
}
