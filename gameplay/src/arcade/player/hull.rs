//! A wound costs the shield if it is up, and otherwise hull. Either way the ship gets a moment's
//! grace. With no hull left, it is a wreck.

use glam::{Vec2, Vec3};
use hotshot_api::{Entity, TICK, Tuning, World};

use super::{Fighter, Wreck};
use crate::arcade::feedback::{self, RED};
use crate::arcade::run::Cheats;
use crate::arcade::{clock, foe, score};
use crate::health::{self, Health};
use crate::particles::{self, Particle, Shape};
use crate::physics::Physics;
use crate::sprite::Sprite;
use crate::{sound, ticks};

#[derive(Clone, Copy, Tuning)]
pub struct Survival {
    /// Seconds for which nothing can touch a ship after a wound or a bomb.
    pub wound_grace: f32,
    /// Hostile bullets this near are wiped out by a wound.
    pub wound_clearing: f32,
    /// Seconds from the fall of the last player flying to a spare ship.
    pub respawn_delay: f32,
    pub respawn_grace: f32,
    /// The reach of a new ship's shockwave.
    pub respawn_clearing: f32,
    /// Seconds for a shield of level 1 to grow back.
    pub shield_recharge: f32,
    pub most_bombs: u32,
    pub shockwave_speed: f32,
    /// It grows with the enemies' toughness.
    pub shockwave_damage: f32,
    /// A player who stays this near a wreck brings it back,
    pub rescue_reach: f32,
    /// in so many seconds.
    pub rescue_time: f32,
    /// Seconds for which a wreck waits for that before it takes a spare ship.
    pub rescue_wait: f32,
}

impl Fighter {
    pub fn is_shielded(&self) -> bool {
        self.loadout.shield > 0 && self.shield_wait <= 0.0
    }
}

pub fn wound(world: &mut World, ship: Entity, damage: i32) {
    let (rules, cheats) = (world.tuning::<Survival>(), *world.resource::<Cheats>());
    let Some((fighter, physics, health)) = world.fetch_mut::<(Fighter, Physics, Health)>(ship)
    else {
        return;
    };
    if cheats.invulnerable || !health.can_be_hurt() {
        return;
    }
    let (position, color) = (physics.position, super::color(fighter.player));
    if fighter.is_shielded() {
        fighter.shield_wait = rules.shield_recharge / f32::from(fighter.loadout.shield);
        world.emit(Particle::new(Shape::Ring, position, color, rules.wound_clearing * 2.0, 0.4));
        feedback::shake(world, 0.4);
        sound::play(world, "shield", position);
    } else {
        health::hurt(world, ship, damage);
        score::punish(world);
        particles::explode(world, position, RED, 20.0);
        feedback::ripple(world, position, 320.0, RED);
        feedback::shake(world, 0.75);
        clock::slow_motion(world, 0.45);
        sound::play(world, "hurt", position);
    }
    foe::dissolve_bullets(world, position, rules.wound_clearing);

    let Some(health) = world.get_mut::<Health>(ship) else { return };
    health.immune = ticks(rules.wound_grace);
    if health.is_dead() {
        wreck(world, ship);
        particles::explode(world, position, color, 40.0);
        particles::burst(world, position, Vec3::ONE, 150, 800.0);
        clock::slow_motion(world, 1.0);
        sound::play(world, "explode_big", position);
    }
}

/// Leaves a ship tumbling, with its engine out.
pub fn wreck(world: &mut World, ship: Entity) {
    if let Some((fighter, physics, health)) = world.fetch_mut::<(Fighter, Physics, Health)>(ship) {
        (fighter.engine, physics.friction, physics.spin, health.hp) = (Vec2::ZERO, 0.95, 1.0, 0);
    }
    world.insert(ship, Wreck::default()).ok();
}

/// The shield grows back. A ship has its player's colour, and blinks while it cannot be touched.
pub fn recover(world: &mut World) {
    for (fighter, health, sprite) in world.each_mut::<(Fighter, Health, Sprite)>() {
        fighter.shield_wait = (fighter.shield_wait - TICK).max(0.0);
        let is_faint = health.is_dead() || health.immune % 12 >= 6;
        sprite.tint = super::color(fighter.player).extend(if is_faint { 0.35 } else { 1.0 });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Stage, arena};

    fn rest(world: &mut World) {
        recover(world);
        health::recover(world);
    }

    #[test]
    fn wounds_count_only_after_the_grace_and_the_last_wrecks_the_ship() {
        let (mut game, ship) = arena();
        for hp in (1..=game.read::<Health>(ship).full).rev() {
            assert_eq!(game.read::<Health>(ship).hp, hp);
            game.run(3, |world| wound(world, ship, 1));
            game.run(180, rest);
        }
        assert!(game.world().has::<Wreck>(ship));
    }

    #[test]
    fn a_shield_takes_one_wound_and_grows_back() {
        let (mut game, ship) = arena();
        game.edit(ship, |fighter: &mut Fighter| fighter.loadout.shield = 1);
        for (lost, wait) in [(0, 180), (1, 3600), (1, 0)] {
            game.tick(|world| wound(world, ship, 1));
            let health = game.read::<Health>(ship);
            assert_eq!(health.full - health.hp, lost);
            game.run(wait, rest);
        }
    }

    #[test]
    fn the_cheat_prevents_wounds() {
        let (mut game, ship) = arena();
        game.world().resource_mut::<Cheats>().invulnerable = true;
        game.tick(|world| wound(world, ship, 99));
        assert_eq!(game.read::<Health>(ship).share(), 1.0);
    }
}
