//! The words that open and close a wave. They are gone before any enemy is marked.

use glam::vec2;
use hotshot_api::{Canvas, TICK, World};

use super::style::{self, CYAN, RED, SHADE, WHITE, faded};
use crate::arcade::director;
use crate::arcade::foe::Boss;
use crate::arcade::lens::SCREEN;
use crate::arcade::wave::{Director, Stage};

pub fn draw(world: &World, canvas: &mut Canvas) {
    let director = world.resource::<Director>();
    let age = director.age as f32 * TICK;
    if director.stage == Stage::Cleared {
        style::middle(canvas, 0.0, 140.0, 32.0, faded(CYAN, age * 4.0), &"WAVE CLEAR");
    }
    if director.stage != Stage::Opening {
        return;
    }
    let alpha = (age.min(director::opening_time(world) - age) * 4.0).min(1.0);
    let Some(boss) = director::boss(world).and_then(|it| world.template::<Boss>(it)) else {
        let text = format_args!("WAVE {}", director.wave);
        return style::middle(canvas, 0.0, 140.0, 36.0, faded(WHITE, alpha), &text);
    };
    canvas.rect(vec2(0.0, 130.0), vec2(SCREEN.x, 96.0)).tint(faded(SHADE, alpha * 0.7));
    for y in [82.0, 178.0] {
        canvas.rect(vec2(0.0, y), vec2(SCREEN.x * alpha, 2.0)).tint(faded(RED, alpha));
    }
    style::middle(canvas, 0.0, 144.0, 42.0, faded(RED, alpha), &"WARNING");
    let text = format_args!("{} APPROACHES", boss.name);
    style::middle(canvas, 0.0, 104.0, 16.0, faded(WHITE, alpha), &text);
}
