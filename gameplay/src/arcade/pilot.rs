//! The pilot flies the title's demo and measures the game's balance. It has a player's controls,
//! and a player's limits: it looks only so often, misjudges a little, and aims imperfectly.

use std::f32::consts::TAU;

use glam::Vec2;
use hotshot_api::{FIELD, Resource, Tuning, World, math};

use super::clock::Clock;
use super::foe::{self, Foe};
use super::pickups::Pickup;
use super::player::controls::{Controls, Helm};
use super::player::fighter::Flight;
use super::player::guns::Arsenal;
use super::run::Cheats;
use super::walls;
use super::warp::Warp;
use crate::health::Team;
use crate::physics::Physics;
use crate::shoot::Bullet;
use crate::ticks;

#[derive(Clone, Copy, Tuning)]
pub struct Skill {
    /// Seconds between looks at the field.
    pub reaction: f32,
    /// How many seconds ahead it sees.
    pub foresight: f32,
    /// The chance that a look misses any one threat.
    pub oversight: f32,
    /// Degrees.
    pub aim_error: f32,
    /// The danger at which it drops a bomb.
    pub panic: f32,
}

#[derive(Clone, Copy, Resource)]
pub struct Pilot {
    /// Flies by thrust and turn, and not twin-stick.
    pub thrust_and_turn: bool,
    /// Where it has decided to fly; zero to stay.
    pub course: Vec2,
    /// Where it has decided to shoot.
    pub target: Option<Vec2>,
    /// How bad it would be to stay.
    pub alarm: f32,
}

/// Eight ways to fly, and last of all staying.
const COURSES: usize = 9;

fn course(number: usize) -> Vec2 {
    if number == COURSES - 1 { Vec2::ZERO } else { math::direction(TAU * number as f32 / 8.0) }
}

pub fn fly(world: &mut World) {
    let ship = super::player::find(world).filter(|_| world.resource::<Cheats>().autopilot);
    let Some((_, ship)) = ship else { return };
    if world
        .resource::<Clock>()
        .steps
        .is_multiple_of(ticks(world.tuning::<Skill>().reaction).max(1))
    {
        choose_course(world, &ship);
        choose_target(world, &ship);
    }
    let pilot = *world.resource::<Pilot>();
    let aim = pilot.target.map_or(pilot.course, |target| target - ship.position);
    let turn_to = |way: Vec2| math::turn_between(ship.angle, math::angle_of(way));
    let controls = world.resource_mut::<Controls>();
    controls.fire = pilot.target.is_some();
    controls.helm = if !pilot.thrust_and_turn {
        let turn = if aim == Vec2::ZERO { 0.0 } else { turn_to(aim).clamp(-0.35, 0.35) };
        Helm::TwinStick { push: pilot.course, aim: ship.angle + turn }
    } else {
        let moving = pilot.course != Vec2::ZERO && (pilot.alarm > 0.2 || pilot.target.is_none());
        let turn = turn_to(if moving { pilot.course } else { aim });
        let thrust = f32::from(moving && turn.abs() < 1.0);
        Helm::ThrustAndTurn { turn: (turn * 8.0).clamp(-1.0, 1.0), thrust, brake: 0.0 }
    };
}

fn choose_course(world: &mut World, ship: &Physics) {
    let pilot = *world.resource::<Pilot>();
    let danger = dangers(world, ship);
    let goal = goal(world, ship.position);
    let (mut best, mut least) = (0, f32::INFINITY);
    for (number, danger) in danger.iter().enumerate() {
        let end = ship.position + course(number) * 70.0;
        let cornered = end.distance(walls::inside(end, 70.0)) * 0.006;
        let swerve = course(number).distance(pilot.course) * 0.02;
        let turn = math::turn_between(ship.angle, math::angle_of(course(number))).abs();
        let clumsy = if pilot.thrust_and_turn && number < COURSES - 1 { turn * 0.05 } else { 0.0 };
        let cost = clumsy + danger + cornered + swerve + end.distance(goal) * 0.0015;
        if cost < least {
            (best, least) = (number, cost);
        }
    }
    world.resource_mut::<Controls>().bomb = danger[best] > world.tuning::<Skill>().panic;
    let pilot = world.resource_mut::<Pilot>();
    (pilot.course, pilot.alarm) = (course(best), danger[COURSES - 1]);
}

/// For each course, how near it would come to how much, and how soon.
fn dangers(world: &mut World, ship: &Physics) -> [f32; COURSES] {
    let (skill, flight) = (world.tuning::<Skill>(), world.tuning::<Flight>());
    let (speed, agility) = if world.resource::<Pilot>().thrust_and_turn {
        (flight.top_speed, 0.4)
    } else {
        (flight.twin_stick_speed, 0.75)
    };
    let velocities: [Vec2; COURSES] =
        std::array::from_fn(|number| ship.velocity.lerp(course(number) * speed, agility));
    let mut rng = hotshot_api::Rng::new(world.rng().bits());
    let mut danger = [0.0; COURSES];
    let mut fear = |threat: &Physics, margin: f32| {
        let offset = threat.position - ship.position;
        if offset.length() > 260.0 || rng.chance(skill.oversight) {
            return;
        }
        for (danger, velocity) in danger.iter_mut().zip(velocities) {
            let closing = threat.velocity - velocity;
            let time = -offset.dot(closing) / closing.length_squared().max(1.0);
            let time = time.min(skill.foresight).max(0.08);
            let gap = (offset + closing * time).length() - threat.radius - ship.radius;
            let nearness = (1.0 - gap / margin).max(0.0);
            *danger += nearness * nearness * (1.0 - 0.6 * time / skill.foresight);
        }
    };
    for (physics, bullet) in world.each::<(Physics, Bullet)>() {
        if bullet.team == Team::Enemy {
            fear(physics, 26.0);
        }
    }
    for (physics, _) in world.each::<(Physics, Foe)>() {
        fear(physics, 60.0 + physics.radius);
    }
    for (physics, _) in world.each::<(Physics, Warp)>() {
        fear(physics, 70.0);
    }
    danger
}

/// The nearest pickup, or else a point that circles the field.
fn goal(world: &World, from: Vec2) -> Vec2 {
    let lap = math::direction(world.resource::<Clock>().seconds(0.0) * 0.5);
    let (mut goal, mut nearest) = (FIELD / 2.0 + lap * FIELD * 0.33, 300.0);
    for (physics, _) in world.each::<(Physics, Pickup)>() {
        if physics.position.distance(from) < nearest {
            (goal, nearest) = (physics.position, physics.position.distance(from));
        }
    }
    goal
}

fn choose_target(world: &mut World, ship: &Physics) {
    let error = world.tuning::<Skill>().aim_error.to_radians();
    let error = world.rng().range(-error..error);
    let speed = world.tuning::<Arsenal>().bolt_speed;
    let target = foe::nearest(world, ship.position, 1000.0, &[]).map(|(_, foe)| {
        let flight = foe.position.distance(ship.position) / speed + 0.1;
        ship.position + math::rotate(foe.position + foe.velocity * flight - ship.position, error)
    });
    world.resource_mut::<Pilot>().target = target;
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;
    use crate::health::Health;
    use crate::testing::{Stage, arena};

    #[test]
    fn the_pilot_survives_an_attack_that_wounds_an_idle_ship() {
        for autopilot in [false, true] {
            let (mut game, ship) = arena();
            game.world().resource_mut::<Cheats>().autopilot = autopilot;
            game.place("dart", vec2(400.0, 500.0));
            let orb = game.place("orb", vec2(200.0, 300.0));
            game.edit(orb, |physics: &mut Physics| physics.velocity.x = 150.0);
            game.run(150, crate::update);
            assert_eq!(game.read::<Health>(ship).share() == 1.0, autopilot);
        }
    }
}
