//! The player's shots in flight: they may seek and bounce, and in the end they burn out.

use hotshot_api::{Component, Entity, TICK, World, math};

use super::guns::Arsenal;
use crate::arcade::feedback::CYAN;
use crate::arcade::upgrades::Loadout;
use crate::arcade::{foe, walls};
use crate::particles;
use crate::physics::Physics;
use crate::shoot::Bullet;

/// Any shot of the player's. Upgrades apply to them all, which is how they combine.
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
}

pub fn guide(world: &mut World) {
    let (arsenal, seeker) = (world.tuning::<Arsenal>(), world.resource::<Loadout>().seeker);
    world.visit::<(Entity, Bolt, Bullet, Physics)>(|world, (entity, bolt, bullet, physics)| {
        bolt.life -= TICK;
        if bolt.life <= 0.0 {
            world.despawn(entity);
        } else if seeker > 0 || bolt.seeker > 0 {
            let reach = arsenal.seeker_reach * if bolt.seeker > 0 { 4.0 } else { 1.0 };
            let turn =
                arsenal.seeker_turn.to_radians() * (f32::from(seeker) + f32::from(bolt.seeker));
            seek(world, physics, bullet.pierced, reach, turn * TICK);
        }
        if bolt.seeker > 0 {
            particles::exhaust(world, physics.position, physics.velocity / -900.0, CYAN * 0.5);
        }
    });
}

fn seek(world: &World, shot: &mut Physics, pierced: Entity, reach: f32, most: f32) {
    // It looks ahead, or it would turn back for what it has passed.
    let ahead = shot.position + shot.velocity.normalize_or_zero() * reach * 0.4;
    let Some((_, foe)) = foe::nearest(world, ahead, reach, &[pierced]) else { return };
    let heading = math::angle_of(shot.velocity);
    let turn = math::turn_between(heading, math::angle_of(foe.position - shot.position));
    let turn = turn.min(most).max(-most);
    (shot.velocity, shot.angle) = (math::rotate(shot.velocity, turn), heading + turn);
}

pub fn ricochet(world: &mut World) {
    let most = world.resource::<Loadout>().ricochet;
    let gain = 1.0 + world.tuning::<Arsenal>().ricochet_gain;
    for (bolt, bullet, physics) in world.each_mut::<(Bolt, Bullet, Physics)>() {
        if bolt.bounces < most && walls::bounce(physics, 0.0, 1.0) {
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
    use crate::testing::{Stage, arena};
    use crate::{physics, shoot};

    fn bolt_flying_up(upgrade: fn(&mut Loadout)) -> (Sandbox, Entity) {
        let (mut game, _) = arena();
        upgrade(game.world().resource_mut());
        let bolt = game.place("bolt", vec2(100.0, 400.0));
        game.edit(bolt, |physics: &mut Physics| physics.velocity.y = 900.0);
        game.edit(bolt, |bullet: &mut Bullet| bullet.damage = 10);
        (game, bolt)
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
            shoot::release_off_screen(world);
        };
        game.run(30, fly);
        assert_eq!(game.read::<Physics>(bolt).velocity.y, -900.0);
        assert!(game.read::<Bullet>(bolt).damage > 10);
        game.run(30, fly);
        assert!(!game.world().is_alive(bolt));
    }

    #[test]
    fn a_shot_that_hits_nothing_burns_out() {
        let (mut game, bolt) = bolt_flying_up(|_| {});
        game.run(300, guide);
        assert!(!game.world().is_alive(bolt));
    }
}
