//! What the swarm looks like.

use glam::{Vec2, Vec4, vec2, vec4};
use hotshot_api::{Align, Canvas, FIELD, SpriteId, Without, World};

use super::beacon::{self, Beacon, Siege};
use super::raiders::{self, Raider};
use super::storm::MOTE;
use crate::health::Health;
use crate::particles;
use crate::physics::Physics;
use crate::shoot::Bullet;
use crate::sprite::Sprite;

const DIM: Vec4 = vec4(0.62, 0.7, 0.85, 1.0);
const SHADE: Vec4 = vec4(0.0, 0.0, 0.03, 0.75);

pub fn draw(world: &World, canvas: &mut Canvas) {
    let Some(ship) = beacon::find(world) else { return };
    let blend = canvas.blend();
    canvas.bloom(0.7);
    canvas.sprite("backdrop", FIELD / 2.0, FIELD).tint(vec4(0.5, 0.5, 0.6, 1.0));
    draw_storm(world, canvas, ship.position, blend);
    let flashes = world.input().setting("flash").unwrap_or(1.0);
    for (sprite, physics, ..) in world.each::<(Sprite, Physics, Without<Raider>, Without<Beacon>)>()
    {
        sprite.draw(canvas, physics, blend);
    }
    for (_, sprite, physics, health) in world.each::<(Raider, Sprite, Physics, Health)>() {
        let quad = sprite.draw(canvas, physics, blend);
        quad.angle(raiders::facing(physics, &ship)).flash(health.flash * flashes * 0.4);
    }
    particles::draw(world, canvas, blend);
    canvas.start_hud();
    for (_, sprite, physics, health) in world.each::<(Beacon, Sprite, Physics, Health)>() {
        sprite.draw(canvas, physics, blend).flash(health.flash * flashes);
        draw_gauges(world, canvas, health);
    }
}

/// One bullet in so many is drawn, so that a slow machine keeps up. All of them hit.
fn thinning(world: &World) -> u32 {
    let quality = world.input().quality.max(0.1);
    ((2.0 / (quality * quality) - 1.0) as u32).min(64).next_power_of_two()
}

/// The bullets have no `Sprite`, which would double their size. They cool as they leave the ship.
fn draw_storm(world: &World, canvas: &mut Canvas, eye: Vec2, blend: f32) {
    const SPARK: SpriteId = SpriteId::new("spark");
    // Faint in the middle, where hundreds add up.
    const NEAR: Vec4 = vec4(0.1, 0.6, 1.0, 0.12);
    const FAR: Vec4 = vec4(0.75, 0.25, 1.0, 0.9);
    let thinning = thinning(world);
    // The fewer, the larger and the brighter.
    let gain = (thinning as f32).sqrt();
    let (size, near) = (vec2(1.6, 4.5) * gain.sqrt(), NEAR.with_w(NEAR.w * gain));
    world.each::<(Physics, Bullet)>().for_each(|(physics, _)| {
        // A bullet keeps its angle, so the same ones are drawn in every frame.
        if physics.angle.to_bits().wrapping_mul(0x9e37_79b9) >> 24 & (thinning - 1) == 0 {
            let color = near.lerp(FAR, (physics.position.distance(eye) / 330.0).min(1.0));
            let quad = canvas.sprite(SPARK, physics.position_at(blend), size);
            quad.angle(physics.angle).tint(color).glow();
        }
    });
}

fn draw_gauges(world: &World, canvas: &mut Canvas, hull: &Health) {
    canvas.rect(vec2(400.0, 584.0), vec2(FIELD.x, 32.0)).tint(SHADE);
    canvas.rect(vec2(400.0, 12.0), vec2(FIELD.x, 24.0)).tint(SHADE);
    let width = 160.0 * hull.share();
    canvas.rect(vec2(100.0, 584.0), vec2(160.0, 6.0)).tint(vec4(1.0, 1.0, 1.0, 0.15));
    canvas.rect(vec2(20.0 + width / 2.0, 584.0), vec2(width, 6.0)).tint(vec4(0.35, 0.95, 1.0, 1.0));

    let (bullets, raiders) = (world.occupancy(MOTE).live, world.each::<Raider>().count());
    let text = format_args!("{bullets} BULLETS     {raiders} RAIDERS");
    canvas.text(vec2(400.0, 584.0), 13.0, text).align(Align::Center).tint(DIM);
    let Siege { score, best, .. } = *world.resource();
    canvas
        .text(vec2(780.0, 584.0), 16.0, format_args!("{score}   BEST {best}"))
        .align(Align::Right);

    let keys = |action| world.input().keys(action);
    let (thrust, left, right) = (keys("thrust"), keys("left"), keys("right"));
    let (fire, menu) = (keys("fire"), keys("menu"));
    let text = format_args!(
        "Thrust: {thrust}     Turn: {left}, {right}     Beam: {fire}     Title: {menu}"
    );
    canvas.text(vec2(400.0, 12.0), 12.0, text).align(Align::Center).tint(DIM);
}

#[cfg(test)]
mod tests {
    use hotshot_world::Sandbox;

    use super::*;

    #[test]
    fn a_slow_machine_draws_a_share_of_the_storm() {
        let mut game = Sandbox::scene("swarm");
        game.start(crate::start);
        assert!(game.draw(draw).quads.len() > 100_000);
        game.input_mut().quality = 0.1;
        assert!((1200..2200).contains(&game.draw(draw).quads.len()));
    }
}
