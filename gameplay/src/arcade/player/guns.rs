//! While fire is held the guns fire a volley, shaped by the upgrades, and missiles launch.
//! A burner lays embers behind the engine.

use std::f32::consts::PI;

use glam::{Vec2, vec2};
use hotshot_api::{TICK, Tuning, World, math};

use super::Fighter;
use super::controls::{Controls, Helm};
use crate::arcade::clock::Clock;
use crate::arcade::feedback::CYAN;
use crate::arcade::foe::Foe;
use crate::arcade::upgrades::Loadout;
use crate::health::Team;
use crate::particles::{Particle, Shape};
use crate::physics::Physics;
use crate::shoot::{Ammo, shoot};
use crate::sound;

/// The numbers behind the player's weapons and upgrades.
#[derive(Clone, Copy, Tuning)]
pub struct Arsenal {
    /// Seconds between volleys.
    pub reload: f32,
    pub bolt_speed: f32,
    pub bolt_damage: f32,
    /// A ship that thrusts and turns cannot shoot while it flees, so its bolts hit this much harder.
    pub fixed_gun_gain: f32,
    /// And its volleys lean toward an enemy that is within so many degrees of its nose.
    pub aim_assist: f32,
    /// The damage of each added barrel and angled shot, as a share of a bolt's.
    pub extra_share: f32,
    /// Degrees between the shots of a spread.
    pub spread_angle: f32,
    /// The share that each level of rapid adds to the rate of fire.
    pub rapid_gain: f32,
    pub missile_reload: f32,
    pub missile_speed: f32,
    pub missile_damage: f32,
    pub ember_damage: f32,
    /// Degrees a second that a shot turns, for each level of seeker.
    pub seeker_turn: f32,
    pub seeker_reach: f32,
    /// The share that a bounce adds to a shot's damage.
    pub ricochet_gain: f32,
    pub blast_radius: f32,
    /// A blast's damage, as a share of its shot's.
    pub blast_share: f32,
    pub chain_chance: f32,
    pub chain_reach: f32,
    /// What each level of magnet adds to a pickup's reach.
    pub magnet_reach: f32,
    /// How hard a hit pushes. Large enemies feel less of it.
    pub knockback: f32,
    /// What an enemy suffers for touching the ship.
    pub ram_damage: i32,
}

pub fn fire(world: &mut World) {
    let trigger = std::mem::take(&mut world.resource_mut::<Controls>().fire);
    let Some((ship, physics)) = super::find(world) else { return };
    let (arsenal, loadout) = (world.tuning::<Arsenal>(), *world.resource::<Loadout>());
    let Some(fighter) = world.get_mut::<Fighter>(ship) else { return };
    let haste = 1.0 + arsenal.rapid_gain * f32::from(loadout.rapid);
    let guns = ready(&mut fighter.gun_wait, trigger, arsenal.reload / haste);
    let missiles = ready(&mut fighter.missile_wait, trigger, arsenal.missile_reload / haste);
    let engine = fighter.engine;

    // The way that the ship will point when this step is drawn.
    let (position, angle) = (physics.position, physics.angle + physics.spin * TICK);
    if guns {
        volley(world, position, angle);
    }
    if missiles {
        let missile = ammo("missile", arsenal.missile_damage);
        for number in 0..loadout.missile {
            let fan = f32::from(number) - f32::from(loadout.missile - 1) / 2.0;
            shoot(world, arsenal.missile_speed, angle + fan * 1.1, position, missile);
        }
    }
    if loadout.burner > 0
        && engine.length() > 0.3
        && world.resource::<Clock>().steps.is_multiple_of(4)
    {
        let ember = ammo("ember", arsenal.ember_damage * f32::from(loadout.burner));
        shoot(world, 90.0, math::angle_of(-engine), position - engine * 16.0, ember);
    }
}

/// Counts a reload down, and says whether to fire. What is left of the step carries over, so the
/// rate of fire is not rounded to whole steps.
fn ready(wait: &mut f32, trigger: bool, reload: f32) -> bool {
    *wait -= TICK;
    let fires = trigger && *wait <= 0.0;
    *wait = (*wait + if fires { reload } else { 0.0 }).max(0.0);
    fires
}

fn volley(world: &mut World, position: Vec2, angle: f32) {
    let (arsenal, loadout) = (world.tuning::<Arsenal>(), *world.resource::<Loadout>());
    let (speed, twin) = (arsenal.bolt_speed, f32::from(loadout.twin));
    let (angle, damage) = match world.resource::<Controls>().helm {
        Helm::TwinStick { .. } => (angle, arsenal.bolt_damage),
        Helm::ThrustAndTurn { .. } => {
            (assist(world, position, angle), arsenal.bolt_damage * (1.0 + arsenal.fixed_gun_gain))
        }
    };
    let nose = position + math::direction(angle) * 12.0;

    let bolt = ammo("bolt", damage * (1.0 + arsenal.extra_share * twin) / (1.0 + twin));
    for barrel in 0..=loadout.twin {
        let side = f32::from(barrel) - twin / 2.0;
        shoot(world, speed, angle, nose + math::rotate(vec2(side * 10.0, 0.0), angle), bolt);
    }
    let extra = ammo("bolt", damage * arsenal.extra_share);
    for side in [-1.0, 1.0] {
        for level in 1..=loadout.spread {
            let turn = arsenal.spread_angle.to_radians() * f32::from(level);
            shoot(world, speed, angle + side * turn, nose, extra);
        }
        for level in 1..=loadout.rear {
            let turn = if level == 1 { PI - 0.1 } else { PI / f32::from(level) };
            shoot(world, speed, angle + side * turn, position, extra);
        }
    }
    world.emit(Particle::new(Shape::Glow, nose + math::direction(angle) * 8.0, CYAN, 30.0, 0.07));
    sound::play_with(world, "laser", position, 0.55, 1.1 - 0.07 * twin);
}

/// The angle to the nearest enemy that is almost dead ahead, or else `angle` itself.
fn assist(world: &World, position: Vec2, angle: f32) -> f32 {
    let arsenal = world.tuning::<Arsenal>();
    let (mut best, mut nearest) = (angle, f32::INFINITY);
    for (foe, _) in world.each::<(Physics, Foe)>() {
        let distance = foe.position.distance(position);
        let meeting = foe.position + foe.velocity * distance / arsenal.bolt_speed;
        let turn = math::turn_between(angle, math::angle_of(meeting - position));
        if turn.abs() < arsenal.aim_assist.to_radians() && distance < nearest {
            (best, nearest) = (angle + turn, distance);
        }
    }
    best
}

fn ammo(prefab: &str, damage: f32) -> Ammo {
    Ammo { prefab: prefab.into(), team: Team::Player, damage: damage.round() as i32 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shoot::Bullet;
    use crate::testing::{Stage, arena};

    /// The velocities of what the trigger fires in so many steps.
    fn shots(steps: u32, upgrade: fn(&mut Loadout)) -> Vec<Vec2> {
        let (mut game, _) = arena();
        upgrade(game.world().resource_mut());
        game.run(steps, |world| {
            world.resource_mut::<Controls>().fire = true;
            fire(world);
        });
        game.world().each::<(Bullet, Physics)>().map(|(_, physics)| physics.velocity).collect()
    }

    #[test]
    fn upgrades_add_their_shots_to_the_volley() {
        assert_eq!(shots(1, |_| {}).len(), 1);
        assert_eq!(shots(1, |it| it.twin = 2).iter().filter(|shot| shot.x == 0.0).count(), 3);
        assert_eq!(shots(1, |it| it.spread = 2).iter().filter(|shot| shot.x > 0.0).count(), 2);
        assert_eq!(shots(1, |it| it.rear = 1).iter().filter(|shot| shot.y < 0.0).count(), 2);
        assert_eq!(shots(1, |it| (it.twin, it.spread, it.missile) = (1, 1, 3)).len(), 7);
    }

    #[test]
    fn every_level_of_rapid_fires_more() {
        let counts =
            [shots(240, |_| {}), shots(240, |it| it.rapid = 1), shots(240, |it| it.rapid = 2)];
        assert!(counts[0].len() < counts[1].len() && counts[1].len() < counts[2].len());
    }

    #[test]
    fn a_fixed_gun_hits_harder_and_forgives_a_near_miss_only() {
        let twin_stick = Helm::TwinStick { push: Vec2::ZERO, aim: 0.0 };
        let cases = [(Helm::default(), 420.0), (Helm::default(), 500.0), (twin_stick, 420.0)];
        let [near, wide, free] = cases.map(|(helm, x)| {
            let (mut game, _) = arena();
            game.place("dart", vec2(x, 500.0));
            game.world().resource_mut::<Controls>().helm = helm;
            volley(&mut game.world(), vec2(400.0, 300.0), 0.0);
            let bolt = game.first::<Bullet>();
            (game.read::<Physics>(bolt).angle, game.read::<Bullet>(bolt).damage)
        });
        assert!(near.0 < 0.0 && wide.0 == 0.0 && free.0 == 0.0);
        assert!(near.1 > free.1);
    }

    #[test]
    fn a_burner_lays_embers_only_under_thrust() {
        let (mut game, ship) = arena();
        game.world().resource_mut::<Loadout>().burner = 1;
        game.tick(fire);
        assert_eq!(game.count::<Bullet>(), 0);
        game.edit(ship, |fighter: &mut Fighter| fighter.engine = Vec2::Y);
        game.tick(fire);
        assert_eq!(game.world().occupancy("ember").live, 1);
    }
}
