//! A gunner circles at a distance. Its muzzle glows, and then it fires a fan at the nearest
//! player. Out of sight, it holds its fire.

use hotshot_api::{Component, PrefabId, TICK, World, math};

use crate::arcade::foe::{face, launch, steer};
use crate::arcade::{lens, player};
use crate::physics::Physics;
use crate::sound;

#[derive(Clone, Copy, Component)]
pub struct Gunner {
    pub speed: f32,
    /// The distance that it keeps.
    pub range: f32,
    pub ammo: PrefabId,
    pub shots: u8,
    pub shot_speed: f32,
    /// Seconds between fans.
    pub reload: f32,
    /// Seconds since the last.
    pub loaded: f32,
}

pub fn snipe(world: &mut World) {
    let players = player::places(world);
    for (gunner, physics) in world.each_mut::<(Gunner, Physics)>() {
        let (way, distance) =
            (players.nearest(physics.position) - physics.position).normalize_and_length();
        let approach = ((distance - gunner.range) / 60.0).clamp(-1.0, 1.0);
        steer(physics, (way * approach + way.perp() * 0.6) * gunner.speed, 0.04);
        face(physics, way, 200.0);
    }
    world.visit::<(Gunner, Physics)>(|world, (gunner, physics)| {
        let in_sight = lens::sight(world).holds(physics.position);
        gunner.loaded = if in_sight { gunner.loaded + TICK } else { 0.0 };
        if gunner.loaded < gunner.reload {
            return;
        }
        gunner.loaded = 0.0;
        let muzzle = physics.position + math::direction(physics.angle) * physics.radius;
        for shot in 0..gunner.shots {
            let fan = (f32::from(shot) - f32::from(gunner.shots - 1) / 2.0) * 0.28;
            launch(world, gunner.ammo, gunner.shot_speed, physics.angle + fan, muzzle);
        }
        sound::play(world, "enemy_shot", muzzle);
    });
}

#[cfg(test)]
mod tests {
    use glam::vec2;
    use hotshot_api::FIELD;

    use super::*;
    use crate::shoot::Bullet;
    use crate::testing::{Stage, arena};

    #[test]
    fn a_gunner_backs_off_and_fires_a_fan_at_the_player() {
        let (mut game, _) = arena();
        let entity = game.place("gunner", vec2(300.0, 300.0));
        super::super::rehearse(&mut game, 200, snipe);
        assert!(game.read::<Physics>(entity).position.distance(FIELD / 2.0) > 200.0);
        assert_eq!(game.count::<Bullet>(), usize::from(game.read::<Gunner>(entity).shots));
        let aimed = |shot: &Physics| {
            shot.velocity.normalize().perp_dot(FIELD / 2.0 - shot.position).abs() < 10.0
        };
        assert!(game.world().each::<(Bullet, Physics)>().any(|(_, shot)| aimed(shot)));
    }

    #[test]
    fn a_gunner_out_of_sight_never_fires() {
        let (mut game, _) = arena();
        game.place("gunner", vec2(400.0, 660.0));
        game.run(600, snipe);
        assert_eq!(game.count::<Bullet>(), 0);
    }
}
