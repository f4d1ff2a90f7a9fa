//! Arrows at the edge point to each enemy that is out of sight or about to be there, and to each
//! hostile bullet that is on its way in.

use glam::{Vec2, Vec3};
use hotshot_api::{Camera, Canvas, World, math};

use super::style;
use crate::arcade::feedback::RED;
use crate::arcade::foe::Foe;
use crate::arcade::lens::SIGHT;
use crate::arcade::warp::Warp;
use crate::health::Team;
use crate::physics::Physics;
use crate::shoot::Bullet;

pub fn draw(world: &World, canvas: &mut Canvas, camera: Camera, blend: f32) {
    let mut point = |physics: &Physics, color: Vec3, size: f32| {
        let place = style::on_screen(camera, physics.position_at(blend));
        let beyond = place - place.clamp(-SIGHT / 2.0, SIGHT / 2.0);
        if beyond != Vec2::ZERO {
            let nearness = (1.0 - beyond.length() / 400.0).max(0.4);
            let edge = place.clamp(10.0 - SIGHT / 2.0, SIGHT / 2.0 - 10.0);
            let arrow = canvas.sprite("arrow", edge, Vec2::splat(size * (0.6 + 0.4 * nearness)));
            arrow.angle(math::angle_of(place - edge)).tint(color.extend(nearness));
        }
    };
    for (foe, physics) in world.each::<(Foe, Physics)>() {
        point(physics, foe.color, 12.0 + physics.radius.min(30.0) * 0.4);
    }
    for (warp, physics) in world.each::<(Warp, Physics)>() {
        point(physics, world.template::<Foe>(warp.prefab).map_or(RED, |foe| foe.color), 14.0);
    }
    for (bullet, physics) in world.each::<(Bullet, Physics)>() {
        let is_coming = physics.velocity.dot(camera.position - physics.position) > 0.0;
        if bullet.team == Team::Enemy && is_coming {
            point(physics, RED, 12.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;
    use crate::testing::{Stage, arena};

    #[test]
    fn only_a_threat_that_is_out_of_sight_gets_an_arrow() {
        for (prefab, y, speed, marked) in [
            ("dart", 500.0, 0.0, false),
            ("dart", 660.0, 0.0, true),
            ("warp", 660.0, 0.0, true),
            ("orb", 660.0, -99.0, true),
            ("orb", 660.0, 99.0, false),
            ("bolt", 660.0, -99.0, false),
        ] {
            let (mut game, _) = arena();
            let threat = game.place(prefab, vec2(400.0, y));
            game.edit(threat, |physics: &mut Physics| physics.velocity.y = speed);
            assert_eq!(game.draw(crate::draw).shows("arrow"), marked, "{prefab} at {y}");
        }
    }
}
