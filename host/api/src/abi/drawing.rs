//! What a frame is made of: quads and labels.

use glam::{Vec2, Vec4};

use crate::Data;

/// A picture or a plain rectangle on the field.
#[derive(Clone, Copy, Debug, PartialEq, Data)]
#[repr(C)]
pub struct Quad {
    /// Its centre.
    pub position: Vec2,
    /// Its width and height.
    pub size: Vec2,
    /// Radians; positive turns left.
    pub angle: f32,
    /// Red, green, blue and alpha, multiplied with the picture.
    pub color: [u8; 4],
    /// A number for [`DrawList::picture`](crate::DrawList::picture), or [`Quad::SOLID`].
    pub picture: u16,
    /// 0 covers what lies behind, 255 adds light to it.
    pub glow: u8,
    /// 0 leaves the picture as it is, 255 turns it white.
    pub flash: u8,
}

impl Quad {
    /// No picture: a rectangle of the quad's colour.
    pub const SOLID: u16 = u16::MAX;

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

/// A piece of text on the field. The host owns the font, and lays it out.
#[derive(Clone, Copy, Debug, PartialEq, Data)]
#[repr(C)]
pub struct Label {
    /// A point halfway up the capitals of the first line.
    pub position: Vec2,
    /// The font size, in field units.
    pub size: f32,
    /// The share of each line that lies left of the position: 0, 0.5 or 1.
    pub anchor: f32,
    /// The width at which lines break between words; 0 breaks only at `\n`.
    pub wrap: f32,
    /// Red, green, blue and alpha.
    pub color: [u8; 4],
    /// How many quads are drawn before it.
    pub after_quads: u32,
    /// Where its text starts in [`DrawList::letters`](crate::DrawList::letters).
    pub start: u32,
    /// Where it ends.
    pub end: u32,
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
pub(crate) fn color_bytes(color: Vec4) -> [u8; 4] {
    // Adding 2^23 leaves the nearest whole number in a float's low bits. Unlike `as`, that works on
    // all four at once.
    let rounded = color.max(Vec4::ZERO).min(Vec4::ONE) * 255.0 + 8_388_608.0;
    let [red, green, blue, alpha] = rounded.to_array();
    [red.to_bits() as u8, green.to_bits() as u8, blue.to_bits() as u8, alpha.to_bits() as u8]
}
