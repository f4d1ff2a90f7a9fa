//! While fire is held the guns fire a volley, shaped by the upgrades, and missiles launch.
//! A burner lays embers behind the engine.

use std::f32::consts::PI;

use glam::{Vec2, vec2};
use hotshot_api::{PrefabId, TICK, Tuning, World, math};

use super::controls::Controls;
use super::{Craft, Fighter, Flying, bolts};
use crate::arcade::clock::Clock;
use crate::arcade::foe::Foe;
use crate::health::Team;
use crate::particles::{Particle, Shape};
use crate::physics::Physics;
use crate::shoot::{Ammo, shoot};
use crate::sound;

/// The numbers behind the upgrades. A ship's own gun is in its `Craft`.
#[derive(Clone, Copy, Tuning)]
pub struct Arsenal {
    pub bolt_speed: f32,
    /// The damage of each added barrel, as a share of a bolt's.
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
    /// The gems that mend a point of hull, with a magnet of level 1.
    pub magnet_gems: u32,
    /// How hard a hit pushes. Large enemies feel less of it.
    pub knockback: f32,
    /// What an enemy suffers for touching a ship.
    pub ram_damage: i32,
    /// The damage of each shot of a spread, as a share of a bolt's.
    pub spread_share: f32,
    /// The same for the tail gun.
    pub rear_share: f32,
}

pub fn fire(world: &mut World) {
    world.visit::<(Fighter, Craft, Controls, Physics, Flying)>(
        |world, (fighter, craft, controls, physics, _)| {
            // The way that the ship will point when this step is drawn.
            let (position, angle) = (physics.position, physics.angle + physics.spin * TICK);
            let (arsenal, trigger) =
                (world.tuning::<Arsenal>(), std::mem::take(&mut controls.fire));
            let haste = 1.0 + arsenal.rapid_gain * f32::from(fighter.loadout.rapid);
            if ready(&mut fighter.gun_wait, trigger, craft.reload / haste) {
                volley(world, fighter, craft, position, angle);
            }
            if ready(&mut fighter.missile_wait, trigger, arsenal.missile_reload / haste) {
                missiles(world, fighter.loadout.missile, position, angle);
            }
            lay_ember(world, fighter, position);
            bolts::claim(world, fighter);
        },
    );
}

fn missiles(world: &mut World, count: u8, position: Vec2, angle: f32) {
    let arsenal = world.tuning::<Arsenal>();
    let missile = ammo("missile".into(), arsenal.missile_damage);
    for number in 0..count {
        let fan = f32::from(number) - f32::from(count - 1) / 2.0;
        shoot(world, arsenal.missile_speed, angle + fan * 1.1, position, missile);
    }
}

fn lay_ember(world: &mut World, fighter: &Fighter, position: Vec2) {
    let (engine, level) = (fighter.engine, fighter.loadout.burner);
    if level > 0 && engine.length() > 0.3 && world.resource::<Clock>().steps.is_multiple_of(4) {
        let ember = ammo("ember".into(), world.tuning::<Arsenal>().ember_damage * f32::from(level));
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

fn volley(world: &mut World, fighter: &Fighter, craft: &Craft, position: Vec2, angle: f32) {
    let (arsenal, loadout) = (world.tuning::<Arsenal>(), fighter.loadout);
    let (speed, twin) = (arsenal.bolt_speed, f32::from(loadout.twin));
    let angle = assist(world, position, angle, craft.aim_assist.to_radians());
    let bolt = |share: f32| ammo(craft.ammo, craft.damage * share);
    let nose = position + math::direction(angle) * 12.0;

    let main = bolt((1.0 + arsenal.extra_share * twin) / (1.0 + twin));
    for barrel in 0..=loadout.twin {
        let side = f32::from(barrel) - twin / 2.0;
        shoot(world, speed, angle, nose + math::rotate(vec2(side * 10.0, 0.0), angle), main);
    }
    for side in [-1.0, 1.0] {
        for level in 1..=loadout.spread {
            let turn = arsenal.spread_angle.to_radians() * f32::from(level);
            shoot(world, speed, angle + side * turn, nose, bolt(arsenal.spread_share));
        }
        for level in 1..=loadout.rear {
            let turn = if level == 1 { PI - 0.1 } else { PI / f32::from(level) };
            shoot(world, speed, angle + side * turn, position, bolt(arsenal.rear_share));
        }
    }
    let (muzzle, color) = (nose + math::direction(angle) * 8.0, super::color(fighter.player));
    world.emit(Particle::new(Shape::Glow, muzzle, color, 30.0, 0.07));
    sound::play_with(world, "laser", position, 0.55, 1.1 - 0.07 * twin);
}

/// The angle to the nearest enemy within `most` of `angle`, or else `angle` itself.
fn assist(world: &World, position: Vec2, angle: f32, most: f32) -> f32 {
    let arsenal = world.tuning::<Arsenal>();
    let (mut best, mut nearest) = (angle, f32::INFINITY);
    for (foe, _) in world.each::<(Physics, Foe)>() {
        let distance = foe.position.distance(position);
        let meeting = foe.position + foe.velocity * distance / arsenal.bolt_speed;
        let turn = math::turn_between(angle, math::angle_of(meeting - position));
        if turn.abs() < most && distance < nearest {
            (best, nearest) = (angle + turn, distance);
        }
    }
    best
}

fn ammo(prefab: PrefabId, damage: f32) -> Ammo {
    Ammo { prefab, team: Team::Player, damage: damage.round() as i32 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arcade::player::Loadout;
    use crate::shoot::Bullet;
    use crate::testing::{Stage, arena};

    /// The velocities of what the trigger fires in so many steps.
    fn shots(steps: u32, upgrade: fn(&mut Loadout)) -> Vec<Vec2> {
        let (mut game, ship) = arena();
        game.edit(ship, |fighter: &mut Fighter| upgrade(&mut fighter.loadout));
        game.run(steps, |world| {
            world.get_mut::<Controls>(ship).unwrap().fire = true;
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
        let cases = [("fighter", 420.0), ("fighter", 500.0), ("wasp", 420.0)];
        let [near, wide, free] = cases.map(|(prefab, x)| {
            let (mut game, _) = arena();
            game.place("dart", vec2(x, 500.0));
            let craft = *game.world().template::<Craft>(prefab).unwrap();
            volley(&mut game.world(), &Fighter::default(), &craft, vec2(400.0, 300.0), 0.0);
            let bolt = game.first::<Bullet>();
            (game.read::<Physics>(bolt).angle, game.read::<Bullet>(bolt).damage)
        });
        assert!(near.0 < 0.0 && wide.0 == 0.0 && free.0 == 0.0);
        assert!(near.1 > free.1);
    }

    #[test]
    fn a_burner_lays_embers_only_under_thrust() {
        let (mut game, ship) = arena();
        game.edit(ship, |fighter: &mut Fighter| fighter.loadout.burner = 1);
        game.tick(fire);
        assert_eq!(game.count::<Bullet>(), 0);
        game.edit(ship, |fighter: &mut Fighter| fighter.engine = Vec2::Y);
        game.tick(fire);
        assert_eq!(game.world().occupancy("ember").live, 1);
    }
}
