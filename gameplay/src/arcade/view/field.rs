//! Everything on the field but the ships themselves.

use glam::{Vec2, Vec3, vec2};
use hotshot_api::{Canvas, Without, World, math};

use super::style::{self, FAINT, RED, WHITE, faded};
use crate::arcade::enemies::gunner::Gunner;
use crate::arcade::enemies::lancer::{Lancer, Stance};
use crate::arcade::foe::Foe;
use crate::arcade::pickups::Pickup;
use crate::arcade::player::bolts::Bolt;
use crate::arcade::player::hull::Survival;
use crate::arcade::player::{self, Fighter, Flying, Wreck};
use crate::arcade::warp::Warp;
use crate::health::{Health, Team};
use crate::physics::Physics;
use crate::shoot::Bullet;
use crate::sprite::Sprite;

/// Brackets close in on the place of an enemy, which fades in between them.
pub fn marks(world: &World, canvas: &mut Canvas, blend: f32) {
    for (warp, physics) in world.each::<(Warp, Physics)>() {
        let Some(sprite) = world.template::<Sprite>(warp.prefab) else { continue };
        let color = world.template::<Foe>(warp.prefab).map_or(Vec3::ONE, |foe| foe.color);
        let progress = ((warp.age as f32 + blend) / warp.due.max(1) as f32).clamp(0.0, 1.0);
        let open = (1.0 - progress) * (1.0 - progress);
        sprite.draw(canvas, physics, blend).tint(faded(sprite.tint, progress * 0.5)).glow();
        let size = Vec2::splat(sprite.size.max_element() + 8.0 + 44.0 * open);
        let marker = canvas.sprite("marker", physics.position, size);
        marker.angle(open * 1.5).tint(color.extend((progress * 5.0).min(0.9))).glow();
    }
}

/// What enemies show before they strike.
pub fn warnings(world: &World, canvas: &mut Canvas, blend: f32) {
    for (lancer, physics, foe) in world.each::<(Lancer, Physics, Foe)>() {
        if let Stance::Aiming { line } = lancer.stance {
            let (from, progress) = (physics.position_at(blend), lancer.time / lancer.aim_time);
            let length = lancer.charge_speed * lancer.charge_time * (progress * 4.0).min(1.0);
            let line = canvas.line(from, from + line * length, 1.5 + 2.5 * progress);
            line.tint(foe.color.extend(0.2 + 0.4 * progress)).glow();
        }
    }
    for (gunner, physics) in world.each::<(Gunner, Physics)>() {
        let heat = 1.0 - (gunner.reload - gunner.loaded) / 0.7;
        if heat > 0.0 {
            let muzzle =
                physics.position_at(blend) + math::direction(physics.angle_at(blend)) * 20.0;
            canvas
                .sprite("glow", muzzle, Vec2::splat(46.0 * heat))
                .tint(RED.lerp(WHITE, 0.3))
                .glow();
        }
    }
}

/// Whatever has a sprite and a place, and is not a ship.
pub fn things(world: &World, canvas: &mut Canvas, blend: f32, seconds: f32) {
    type Roles = (Sprite, Physics, Option<Bullet>, Option<Bolt>, Option<Pickup>, Without<Health>);
    for (sprite, physics, bullet, bolt, pickup, _) in world.each::<Roles>() {
        // Nothing may ever hide a hostile bullet.
        canvas.layer(bullet.is_some_and(|bullet| bullet.team == Team::Enemy).into());
        let quad = sprite.draw(canvas, physics, blend);
        if let Some(bolt) = bolt {
            quad.tint(faded(sprite.tint, bolt.life * 3.0)).glow();
        } else if let Some(pickup) = pickup {
            let pulse = math::sin(seconds * 6.0 + pickup.life);
            quad.tint(faded(sprite.tint, pickup.life / 2.0)).size *= 1.0 + 0.1 * pulse;
        }
    }
    canvas.layer(0);
}

/// Each ship's halo, flame and shield, and the ring in which a wreck is rescued.
pub fn gear(world: &World, canvas: &mut Canvas, blend: f32, seconds: f32) {
    for (fighter, physics, _) in world.each::<(Fighter, Physics, Flying)>() {
        let (position, color) = (physics.position_at(blend), style::of_player(fighter.player));
        canvas.sprite("glow", position, Vec2::splat(92.0)).tint(faded(color, 0.3)).glow();
        let length = fighter.engine.length() * (30.0 + 5.0 * math::sin(seconds * 70.0));
        let middle = position - fighter.engine.normalize_or_zero() * (9.0 + length / 2.0);
        let flame = canvas.sprite("flame", middle, vec2(13.0, length));
        flame.angle(math::angle_of(fighter.engine)).tint(color).glow();
        if fighter.is_shielded() {
            canvas.sprite("bubble", position, Vec2::splat(62.0)).angle(seconds).tint(color).glow();
        }
    }
    let (reach, has_help) =
        (world.tuning::<Survival>().rescue_reach, !player::places(world).is_empty());
    for (fighter, physics, wreck) in world.each::<(Fighter, Physics, Wreck)>().filter(|_| has_help)
    {
        let (position, color) = (physics.position_at(blend), style::of_player(fighter.player));
        canvas.circle(
            position,
            reach,
            2.0,
            FAINT.lerp(color, 0.5 + 0.3 * math::sin(seconds * 6.0)),
        );
        canvas.circle(position, reach * wreck.mended, 3.0, color);
    }
}
