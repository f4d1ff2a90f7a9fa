//! Drawing: gameplay fills a list, and the host turns it into GL calls.

mod camera;
mod canvas;
mod list;
mod picture;

use glam::Vec4;

use crate::{Label, Quad};
pub use canvas::Canvas;

impl Quad {
    /// Turns it.
    #[inline]
    pub fn angle(&mut self, angle: f32) -> &mut Self {
        self.angle = angle;
        self
    }

    /// Mirrors it left to right, if `flipped`.
    #[inline]
    pub fn flip_x(&mut self, flipped: bool) -> &mut Self {
        self.size.x *= if flipped { -1.0 } else { 1.0 };
        self
    }

    /// Mirrors it top to bottom, if `flipped`.
    #[inline]
    pub fn flip_y(&mut self, flipped: bool) -> &mut Self {
        self.size.y *= if flipped { -1.0 } else { 1.0 };
        self
    }

    /// Colours it: red, green, blue and alpha, each from 0 to 1.
    #[cfg_attr(not(debug_assertions), inline)]
    pub fn tint(&mut self, color: Vec4) -> &mut Self {
        self.color = color_bytes(color);
        self
    }

    /// Makes it add light, like a flame.
    #[inline]
    pub fn glow(&mut self) -> &mut Self {
        self.glow = u8::MAX;
        self
    }

    /// Turns it white, by an amount from 0 to 1.
    #[inline]
    pub fn flash(&mut self, amount: f32) -> &mut Self {
        self.flash = (amount * 255.0) as u8;
        self
    }
}

/// Which part of a line of text lies at its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// Its left end.
    Left,
    /// Its middle.
    Center,
    /// Its right end.
    Right,
}

impl Label {
    /// Colours it: red, green, blue and alpha, each from 0 to 1.
    pub fn tint(&mut self, color: Vec4) -> &mut Self {
        self.color = color_bytes(color);
        self
    }

    /// Chooses which part of each line lies at the position.
    pub fn align(&mut self, align: Align) -> &mut Self {
        self.anchor = match align {
            Align::Left => 0.0,
            Align::Center => 0.5,
            Align::Right => 1.0,
        };
        self
    }

    /// Breaks lines at this width.
    pub fn wrap(&mut self, width: f32) -> &mut Self {
        self.wrap = width;
        self
    }
}

#[inline]
fn color_bytes(color: Vec4) -> [u8; 4] {
    // Adding 2^23 leaves the nearest whole number in a float's low bits. Unlike `as`, that works on
    // all four at once.
    let rounded = color.max(Vec4::ZERO).min(Vec4::ONE) * 255.0 + 8_388_608.0;
    let [red, green, blue, alpha] = rounded.to_array();
    [red.to_bits() as u8, green.to_bits() as u8, blue.to_bits() as u8, alpha.to_bits() as u8]
}
