//! Teaches the controls, with the keys that the player has now.

use glam::Vec2;
use hotshot_api::{Canvas, Input, World};

use super::style::{self, CYAN, DIM, WHITE, faded};
use crate::arcade::clock::Clock;
use crate::arcade::player::controls::{self, Controls};

pub fn while_playing(world: &World, canvas: &mut Canvas) {
    let (input, seconds) = (world.input(), world.resource::<Clock>().seconds(0.0));
    if seconds < 10.0 {
        keys(input, canvas, 90.0, 10.0 - seconds);
    } else if seconds < 16.0 {
        let alpha = (seconds - 10.0).min(16.0 - seconds);
        style::middle(
            canvas,
            400.0,
            80.0,
            14.0,
            faded(CYAN, alpha),
            &"Collect gems to raise your multiplier",
        );
    }
    if controls::twin_stick(input) && world.resource::<Controls>().mouse_aims {
        canvas.sprite("crosshair", input.pointer, Vec2::splat(28.0)).tint(CYAN);
    }
}

/// A row of what can be done, with the keys for each below it.
pub fn keys(input: &Input, canvas: &mut Canvas, y: f32, alpha: f32) {
    let columns: &[(&str, &[&str])] = if controls::twin_stick(input) {
        &[
            ("FLY", &["thrust", "left", "brake", "right"]),
            ("AIM: MOUSE, OR", &["aim_up", "aim_left", "aim_down", "aim_right"]),
            ("FIRE", &["fire"]),
            ("BOMB", &["bomb"]),
        ]
    } else {
        &[
            ("THRUST", &["thrust"]),
            ("TURN", &["left", "right"]),
            ("BRAKE", &["brake"]),
            ("FIRE", &["fire"]),
            ("BOMB", &["bomb"]),
        ]
    };
    let width = 720.0 / columns.len() as f32;
    for (column, (name, actions)) in columns.iter().enumerate() {
        let x = 40.0 + width * (column as f32 + 0.5);
        style::middle(canvas, x, y, 12.0, faded(DIM, alpha), name);
        for (row, action) in actions.iter().enumerate() {
            let y = y - 19.0 - 15.0 * row as f32;
            style::middle(canvas, x, y, 13.0, faded(WHITE, alpha), &input.keys(action));
        }
    }
}
