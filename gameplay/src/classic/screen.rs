//! What the classic scene looks like.

use glam::{Vec4, vec2, vec4};
use hotshot_api::{Align, Canvas, FIELD, World, math};

use super::enemy::Enemy;
use super::player::Player;
use super::round::{Outcome, Round};
use super::ship::Ship;
use crate::health::Health;
use crate::physics::Physics;
use crate::shoot::Bullet;
use crate::{particles, sprite};

const GOOD: Vec4 = vec4(0.35, 0.95, 1.0, 1.0);
const BAD: Vec4 = vec4(1.0, 0.3, 0.35, 1.0);
const DIM: Vec4 = vec4(0.62, 0.7, 0.85, 1.0);
const EMPTY: Vec4 = vec4(1.0, 1.0, 1.0, 0.15);

pub fn draw(world: &World, canvas: &mut Canvas) {
    let blend = canvas.blend();
    canvas.bloom(0.8);
    canvas.sprite("backdrop", FIELD / 2.0, FIELD);
    particles::draw(world, canvas, blend);
    draw_flames(world, canvas, blend);
    sprite::draw_things(world, canvas, blend);
    sprite::draw_ships(world, canvas, blend);
    canvas.start_hud();
    draw_gauges(world, canvas);
    draw_outcome(world, canvas);
}

fn draw_flames(world: &World, canvas: &mut Canvas, blend: f32) {
    let flicker = 1.0 + 0.15 * math::sin(world.tick() as f32 * 1.7);
    for (ship, physics) in world.each::<(Ship, Physics)>() {
        let (angle, length) = (physics.angle_at(blend), 44.0 * ship.throttle * flicker);
        let middle = physics.position_at(blend) - math::direction(angle) * (32.0 + length / 2.0);
        let flame = canvas.sprite("flame", middle, vec2(18.0, length));
        flame.angle(angle).tint(particles::EMBER.extend(1.0)).glow();
    }
}

fn draw_gauges(world: &World, canvas: &mut Canvas) {
    let player = world.each::<(Player, Health)>().next();
    let (hp, share) = player.map_or((0, 0.0), |(_, health)| (health.hp, health.share()));
    canvas.text(vec2(20.0, 578.0), 16.0, format_args!("HP {hp}"));
    canvas.rect(vec2(100.0, 560.0), vec2(160.0, 6.0)).tint(EMPTY);
    canvas
        .rect(vec2(20.0 + 80.0 * share, 560.0), vec2(160.0 * share, 6.0))
        .tint(BAD.lerp(GOOD, share));

    let enemies = world.each::<Enemy>().count();
    canvas.text(vec2(780.0, 578.0), 16.0, format_args!("ENEMIES {enemies}")).align(Align::Right);

    // The pool itself, so that you can watch it run dry.
    let Some((prefab, _)) = world.prefabs::<Bullet>().next() else { return };
    let pool = world.occupancy(prefab);
    let text = format_args!("BULLET POOL {} / {}", pool.live, pool.capacity);
    canvas.text(vec2(400.0, 578.0), 13.0, text).align(Align::Center).tint(DIM);
    let slots = pool.capacity.min(20);
    for slot in 0..slots {
        let x = 400.0 + 12.0 * (slot as f32 - (slots - 1) as f32 / 2.0);
        let used = slot * pool.capacity < pool.live * slots;
        canvas.rect(vec2(x, 560.0), vec2(8.0, 6.0)).tint(if used { GOOD } else { EMPTY });
    }
}

fn draw_outcome(world: &World, canvas: &mut Canvas) {
    let keys = |action| world.input().keys(action);
    let (title, color) = match world.resource::<Round>().outcome {
        Outcome::Won => ("YOU WIN", GOOD),
        Outcome::Lost => ("YOU LOSE", BAD),
        Outcome::Playing => {
            let (thrust, left, right) = (keys("thrust"), keys("left"), keys("right"));
            let (fire, menu) = (keys("fire"), keys("menu"));
            let text = format_args!(
                "Thrust: {thrust}     Turn: {left}, {right}     Fire: {fire}     Title: {menu}"
            );
            canvas.text(vec2(400.0, 18.0), 12.0, text).align(Align::Center).tint(DIM);
            return;
        }
    };
    canvas.rect(vec2(400.0, 315.0), vec2(FIELD.x, 140.0)).tint(vec4(0.0, 0.0, 0.03, 0.7));
    canvas.text(vec2(400.0, 335.0), 52.0, title).align(Align::Center).tint(color);
    let text = format_args!("Play again: {}     Title: {}", keys("confirm"), keys("menu"));
    canvas.text(vec2(400.0, 278.0), 16.0, text).align(Align::Center);
}
