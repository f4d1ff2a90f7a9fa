//! The players' shots in flight: they may seek and bounce, and in the end they burn out.

use hotshot_api::{Component, Entity, TICK, World, math};

use super::guns::Arsenal;
use super::{Fighter, Loadout};
use crate::arcade::foe::{self, Prey};
use crate::arcade::walls;
use crate::particles;
use crate::physics::Physics;
use crate::shoot::Bullet;
use crate::sprite::Sprite;

/// Any shot of a player's. Upgrades apply to them all, which is how they combine.
#[derive(Clone, Copy, Component)]
pub struct Bolt {
    /// Seconds until it burns out.
    pub life: f32,
    /// Levels of seeker that it has of its own.
    pub seeker: u8,
    /// Levels of blast that it has of its own.
    pub blast: u8,
    pub hits: u8,
    pub bounces: u8,
    /// Who fired it; 0 until they have claimed it.
    pub player: u8,
    /// Their upgrades when they did.
    pub loadout: Loadout,
}

/// Gives the shots that have just been fired their player's upgrades and colour.
pub fn claim(world: &mut World, fighter: &Fighter) {
    for (bolt, sprite) in world.each_mut::<(Bolt, Sprite)>().filter(|(bolt, _)| bolt.player == 0) {
        (bolt.player, bolt.loadout) = (fighter.player, fighter.loadout);
        sprite.tint *= super::color(fighter.player).extend(1.0);
    }
}

pub fn guide(world: &mut World) {
    let (arsenal, prey) = (world.tuning::<Arsenal>(), foe::prey(world));
    world.despawn_where::<(Bolt, Bullet, Physics)>(|(bolt, bullet, physics)| {
        let seeker = f32::from(bolt.seeker) + f32::from(bolt.loadout.seeker);
        if seeker > 0.0 {
            let reach = arsenal.seeker_reach * if bolt.seeker > 0 { 4.0 } else { 1.0 };
            let turn = arsenal.seeker_turn.to_radians() * seeker;
            seek(prey, physics, bullet.pierced, reach, turn * TICK);
        }
        bolt.life -= TICK;
        bolt.life <= 0.0
    });
    let missiles = world.each::<(Bolt, Physics)>().filter(|(bolt, _)| bolt.seeker > 0);
    for (player, missile) in world.collect(missiles.map(|(bolt, physics)| (bolt.player, *physics)))
    {
        let color = super::color(*player) * 0.5;
        particles::exhaust(world, missile.position, missile.velocity / -900.0, color);
    }
}

fn seek(prey: Prey, shot: &mut Physics, pierced: Entity, reach: f32, most: f32) {
    // It looks ahead, or it would turn back for what it has passed.
    let ahead = shot.position + shot.velocity.normalize_or_zero() * reach * 0.4;
    let Some((_, foe)) = prey.nearest(ahead, reach, &[pierced]) else { return };
    let heading = math::angle_of(shot.velocity);
    let turn = math::turn_between(heading, math::angle_of(foe.position - shot.position));
    let turn = turn.min(most).max(-most);
    (shot.velocity, shot.angle) = (math::rotate(shot.velocity, turn), heading + turn);
}

pub fn ricochet(world: &mut World) {
    let gain = 1.0 + world.tuning::<Arsenal>().ricochet_gain;
    for (bolt, bullet, physics) in world.each_mut::<(Bolt, Bullet, Physics)>() {
        if bolt.bounces < bolt.loadout.ricochet && walls::bounce(physics, 0.0, 1.0) {
            bolt.bounces += 1;
            bullet.damage = (bullet.damage as f32 * gain).ceil() as i32;
            bullet.pierced = Entity::default();
            physics.angle = math::angle_of(physics.velocity);
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;
    use hotshot_world::Sandbox;

    use super::*;
    use crate::physics;
    use crate::testing::{Stage, arena, pair};

    fn bolt_flying_up(upgrade: fn(&mut Loadout)) -> (Sandbox, Entity) {
        let (mut game, _) = arena();
        let bolt = game.place("bolt", vec2(100.0, 400.0));
        game.edit(bolt, |bolt: &mut Bolt| upgrade(&mut bolt.loadout));
        game.edit(bolt, |physics: &mut Physics| physics.velocity.y = 900.0);
        game.edit(bolt, |bullet: &mut Bullet| bullet.damage = 10);
        (game, bolt)
    }

    #[test]
    fn a_shot_has_the_upgrades_and_the_colour_of_whoever_fired_it() {
        let (mut game, ships) = pair();
        game.edit(ships[1], |fighter: &mut Fighter| fighter.loadout.pierce = 2);
        game.hold(&["fire", "2:fire"]);
        game.run(3, crate::update);
        let world = game.world();
        let shots = world.each::<(Bolt, Sprite)>();
        let shots = shots.map(|(bolt, sprite)| (bolt.loadout.pierce, sprite.tint.truncate()));
        let [one, two] = [1, 2].map(super::super::color);
        assert_eq!(shots.collect::<Vec<_>>(), [(0, one), (2, two)]);
    }

    #[test]
    fn a_seeker_bends_toward_an_enemy_at_the_same_speed() {
        let (mut game, bolt) = bolt_flying_up(|it| it.seeker = 1);
        game.place("dart", vec2(150.0, 480.0));
        game.run(5, guide);
        let velocity = game.read::<Physics>(bolt).velocity;
        assert!(velocity.x > 50.0 && (velocity.length() - 900.0).abs() < 0.1);
    }

    #[test]
    fn a_ricochet_comes_back_harder_and_leaves_at_the_next_wall() {
        let (mut game, bolt) = bolt_flying_up(|it| it.ricochet = 1);
        let fly = |world: &mut World| {
            physics::advance(world);
            ricochet(world);
            walls::release_strays(world);
        };
        game.run(30, fly);
        assert_eq!(game.read::<Physics>(bolt).velocity.y, -900.0);
        assert!(game.read::<Bullet>(bolt).damage > 10);
        game.run(45, fly);
        assert!(!game.world().is_alive(bolt));
    }

    #[test]
    fn a_shot_that_hits_nothing_burns_out() {
        let (mut game, bolt) = bolt_flying_up(|_| {});
        game.run(300, guide);
        assert!(!game.world().is_alive(bolt));
    }
}
