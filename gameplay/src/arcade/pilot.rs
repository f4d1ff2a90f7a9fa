//! The pilot flies the title's demo, plays second player, and measures the game's balance. It has a
//! player's controls and limits: it looks only so often, misjudges a little, and aims imperfectly.

use std::f32::consts::TAU;

use glam::Vec2;
use hotshot_api::{Component, Tuning, World, math};

use super::clock::Clock;
use super::foe::{self, Foe};
use super::pickups::Pickup;
use super::player::controls::{self, Controls, Helm};
use super::player::fighter::Flight;
use super::player::guns::Arsenal;
use super::player::{Craft, Fighter, Flying, Wreck};
use super::walls::ARENA;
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

/// What the pilot has in mind for a ship, while it flies it.
#[derive(Clone, Copy, Component)]
pub struct Pilot {
    /// Where it has decided to fly; zero to stay.
    pub course: Vec2,
    /// Where it has decided to shoot.
    pub target: Option<Vec2>,
    /// How bad it would be to stay.
    pub alarm: f32,
    /// Whether a friend is waiting for it.
    pub rescuing: bool,
}

/// Eight ways to fly, and last of all staying.
const COURSES: usize = 9;

fn course(number: usize) -> Vec2 {
    if number == COURSES - 1 { Vec2::ZERO } else { math::direction(TAU * number as f32 / 8.0) }
}

pub fn fly(world: &mut World) {
    let reaction = ticks(world.tuning::<Skill>().reaction).max(1);
    let looks = world.resource::<Clock>().steps.is_multiple_of(reaction);
    world.visit::<(Pilot, Fighter, Craft, Controls, Physics, Flying)>(
        |world, (pilot, fighter, craft, controls, ship, _)| {
            if controls::seat(world, fighter.player).is_some() {
                return;
            }
            if looks {
                let danger = dangers(world, craft, ship);
                let fallen = world.each::<(Wreck, Physics)>().next().map(|(_, it)| it.position);
                let goal = fallen.map_or_else(|| (roam(world, fighter, ship), 1.0), |it| (it, 3.0));
                let best = choose_course(pilot, craft, ship, danger, goal);
                controls.bomb = danger[best] > world.tuning::<Skill>().panic;
                (pilot.course, pilot.alarm) = (course(best), danger[COURSES - 1]);
                pilot.rescuing = fallen.is_some();
                pilot.target = choose_target(world, ship);
            }
            (controls.fire, controls.helm) = (pilot.target.is_some(), helm(pilot, craft, ship));
        },
    );
}

fn helm(pilot: &Pilot, craft: &Craft, ship: &Physics) -> Helm {
    let aim = pilot.target.map_or(pilot.course, |target| target - ship.position);
    let turn_to = |way: Vec2| math::turn_between(ship.angle, math::angle_of(way));
    if craft.twin_stick {
        let turn = if aim == Vec2::ZERO { 0.0 } else { turn_to(aim).clamp(-0.35, 0.35) };
        Helm::TwinStick { push: pilot.course, aim: ship.angle + turn }
    } else {
        let must_move = pilot.alarm > 0.2 || pilot.target.is_none() || pilot.rescuing;
        let moving = pilot.course != Vec2::ZERO && must_move;
        let turn = turn_to(if moving { pilot.course } else { aim });
        let thrust = f32::from(moving && turn.abs() < 1.0);
        let brake = f32::from(pilot.rescuing && !moving);
        Helm::ThrustAndTurn { turn: (turn * 8.0).clamp(-1.0, 1.0), thrust, brake }
    }
}

/// The number of the course that is safest, and then nearest to the goal.
fn choose_course(
    pilot: &Pilot,
    craft: &Craft,
    ship: &Physics,
    danger: [f32; COURSES],
    (goal, urgency): (Vec2, f32),
) -> usize {
    let (mut best, mut least) = (0, f32::INFINITY);
    for (number, danger) in danger.iter().enumerate() {
        let end = ship.position + course(number) * 70.0;
        let cornered = end.distance(ARENA.shrunk(70.0).clamp(end)) * 0.006;
        let swerve = course(number).distance(pilot.course) * 0.02;
        let turn = math::turn_between(ship.angle, math::angle_of(course(number))).abs();
        let clumsy = if !craft.twin_stick && number < COURSES - 1 { turn * 0.05 } else { 0.0 };
        let cost = clumsy + danger + cornered + swerve + end.distance(goal) * 0.0015 * urgency;
        if cost < least {
            (best, least) = (number, cost);
        }
    }
    best
}

/// For each course, how near it would come to how much, and how soon.
fn dangers(world: &mut World, craft: &Craft, ship: &Physics) -> [f32; COURSES] {
    let (skill, agility) = (world.tuning::<Skill>(), if craft.twin_stick { 0.75 } else { 0.4 });
    let speed = world.tuning::<Flight>().top_speed * craft.speed;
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

/// The nearest pickup, or else a point that circles the arena.
fn roam(world: &World, fighter: &Fighter, ship: &Physics) -> Vec2 {
    let lap = world.resource::<Clock>().seconds(0.0) * 0.5 + f32::from(fighter.player);
    let (mut goal, mut nearest) = (ARENA.at(0.5 + math::direction(lap) * 0.25), 300.0);
    let from = ship.position;
    for (physics, _) in world.each::<(Physics, Pickup)>() {
        if physics.position.distance(from) < nearest {
            (goal, nearest) = (physics.position, physics.position.distance(from));
        }
    }
    goal
}

fn choose_target(world: &mut World, ship: &Physics) -> Option<Vec2> {
    let error = world.tuning::<Skill>().aim_error.to_radians();
    let error = world.rng().range(-error..error);
    let speed = world.tuning::<Arsenal>().bolt_speed;
    foe::prey(world).nearest(ship.position, f32::INFINITY, &[]).map(|(_, foe)| {
        let flight = foe.position.distance(ship.position) / speed + 0.1;
        ship.position + math::rotate(foe.position + foe.velocity * flight - ship.position, error)
    })
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::super::player::hull;
    use super::super::run::{Cheats, Mode, Run};
    use super::*;
    use crate::health::Health;
    use crate::testing::{Stage, arena, pair};

    #[test]
    fn as_player_two_it_comes_to_the_rescue() {
        let (mut game, ships) = pair();
        game.world().resource_mut::<Run>().setup.mode = Mode::Wingman;
        game.world().resource_mut::<Run>().spare_ships = 0;
        game.send(ships[0], vec2(0.0, 100.0));
        hull::wreck(&mut game.world(), ships[0]);
        let mut ticks = (0..600).map(|_| (game.tick(crate::update), game.count::<Wreck>()).1);
        assert!(ticks.any(|wrecks| wrecks == 0));
    }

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
