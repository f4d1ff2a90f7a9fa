//! The colours, and the few shapes and formats that every screen uses.

use std::fmt::{self, Display};

use glam::{Vec2, Vec4, vec2, vec4};
use hotshot_api::{Align, Camera, Canvas, TICK_RATE};

use crate::arcade::upgrades::Suit;
use crate::arcade::{feedback, player};

pub const WHITE: Vec4 = Vec4::ONE;
pub const DIM: Vec4 = vec4(0.6, 0.68, 0.85, 1.0);
pub const FAINT: Vec4 = vec4(0.6, 0.7, 1.0, 0.2);
pub const SHADE: Vec4 = vec4(0.01, 0.01, 0.05, 0.82);
pub const CYAN: Vec4 = Vec4::new(feedback::CYAN.x, feedback::CYAN.y, feedback::CYAN.z, 1.0);
pub const GOLD: Vec4 = Vec4::new(feedback::GOLD.x, feedback::GOLD.y, feedback::GOLD.z, 1.0);
pub const RED: Vec4 = Vec4::new(feedback::RED.x, feedback::RED.y, feedback::RED.z, 1.0);
pub const PINK: Vec4 = vec4(1.0, 0.45, 0.85, 1.0);

pub fn of_player(player: u8) -> Vec4 {
    player::color(player).extend(1.0)
}

pub fn of_suit(suit: Suit) -> Vec4 {
    match suit {
        Suit::Gun => GOLD,
        Suit::Shot => PINK,
        Suit::Ship => CYAN,
    }
}

/// Where the HUD finds a place in the arena.
pub fn on_screen(camera: Camera, place: Vec2) -> Vec2 {
    camera.to_view(Vec2::ZERO, place)
}

pub fn faded(color: Vec4, alpha: f32) -> Vec4 {
    color.with_w(color.w * alpha.clamp(0.0, 1.0))
}

pub fn left(canvas: &mut Canvas, x: f32, y: f32, size: f32, color: Vec4, text: &dyn Display) {
    canvas.text(vec2(x, y), size, text).tint(color);
}

pub fn middle(canvas: &mut Canvas, x: f32, y: f32, size: f32, color: Vec4, text: &dyn Display) {
    canvas.text(vec2(x, y), size, text).tint(color).align(Align::Center);
}

pub fn right(canvas: &mut Canvas, x: f32, y: f32, size: f32, color: Vec4, text: &dyn Display) {
    canvas.text(vec2(x, y), size, text).tint(color).align(Align::Right);
}

/// A bar that starts at `from` and is filled by a share of its length.
pub fn bar(canvas: &mut Canvas, from: Vec2, size: Vec2, share: f32, color: Vec4) {
    for (share, color) in [(1.0, FAINT), (share.clamp(0.0, 1.0), color)] {
        let width = size.x * share;
        canvas.rect(from + Vec2::X * width / 2.0, size.with_x(width)).tint(color);
    }
}

/// A number with commas between its thousands.
pub struct Points(pub u64);

impl Display for Points {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            ..1000 => write!(out, "{}", self.0),
            points => write!(out, "{},{:03}", Self(points / 1000), points % 1000),
        }
    }
}

/// Ticks, as minutes and seconds.
pub struct Time(pub u32);

impl Display for Time {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = self.0 / TICK_RATE;
        write!(out, "{}:{:02}", seconds / 60, seconds % 60)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_read_as_people_write_them() {
        let text = format!("{} {} {}", Points(999), Points(12_005_060), Time(60 * 605));
        assert_eq!(text, "999 12,005,060 10:05");
    }
}
