//! Draws the level around the hero.

use glam::{IVec2, Vec2, vec2, vec4};
use hotshot_api::{Align, Camera, Canvas, Sheet, TICK, World};

use crate::coins::{Coin, Progress};
use crate::hero::Hero;
use crate::level::{Level, Stage, TILE, center_of, tile_at, tiles};

/// Standing, blinking, four steps of a run, rising and falling.
const HERO: Sheet = Sheet::new("hero", 16, 16);
/// Grass, earth, planks and two of the flag.
const TILES: Sheet = Sheet::new("tiles", 16, 16);
const COIN: Sheet = Sheet::new("coin", 8, 8);
const HILLS: Vec2 = vec2(160.0, 96.0);

pub fn draw(world: &World, canvas: &mut Canvas) {
    let (level, seconds) = (Level::of(world), world.tick() as f32 * TICK);
    let Some(hero) = world.each::<Hero>().next() else { return };
    let position = hero.before.lerp(hero.position, canvas.blend());
    canvas.background(vec4(0.55, 0.78, 0.93, 1.0));
    canvas.camera(Camera::at(position).within(
        canvas.view(),
        Vec2::ZERO,
        level.size.as_vec2() * TILE,
    ));

    draw_hills(canvas);
    draw_tiles(level, seconds, canvas);
    for coin in world.each::<Coin>() {
        canvas.sprite(COIN.play(0..4, 8.0, seconds), coin.position, COIN.size());
    }
    let pose = match hero.velocity {
        velocity if hero.airborne > 0.0 => HERO.frame(if velocity.y > 0.0 { 6 } else { 7 }),
        velocity if velocity.x != 0.0 => HERO.play(2..6, 10.0, seconds),
        _ => HERO.frame((seconds % 3.0 > 2.85).into()),
    };
    canvas.sprite(pose, position + Vec2::Y, HERO.size()).flip_x(hero.faces_left);

    canvas.start_hud();
    let (top, ink) = (canvas.view().y - 10.0, vec4(0.13, 0.12, 0.25, 1.0));
    canvas.sprite(COIN.frame(0), vec2(10.0, top), COIN.size());
    canvas.text(vec2(18.0, top), 9.0, world.resource::<Progress>().coins).tint(ink);
    let corner = vec2(canvas.view().x - 6.0, top);
    canvas.text(corner, 9.0, world.resource::<Stage>().title).align(Align::Right).tint(ink);
}

fn draw_hills(canvas: &mut Canvas) {
    canvas.parallax(0.4);
    let (min, max) = canvas.visible();
    for place in (min.x / HILLS.x).floor() as i32..=(max.x / HILLS.x).floor() as i32 {
        canvas.sprite("hills", vec2((place as f32 + 0.5) * HILLS.x, min.y + HILLS.y / 2.0), HILLS);
    }
    canvas.parallax(1.0);
}

fn draw_tiles(level: Level, seconds: f32, canvas: &mut Canvas) {
    let (min, max) = canvas.visible();
    for tile in tiles(tile_at(min), tile_at(max)) {
        let picture = match level.letter(tile) {
            b'#' => TILES.frame((level.letter(tile + IVec2::Y) == b'#').into()),
            b'=' => TILES.frame(2),
            b'F' => TILES.play(3..5, 3.0, seconds),
            _ => continue,
        };
        canvas.sprite(picture, center_of(tile), TILES.size());
    }
}
