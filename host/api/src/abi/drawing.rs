//! What a frame is made of: quads, labels and the list that counts them.

use std::fmt::{self, Write};

use glam::{Vec2, Vec4};

use crate::{Data, SpriteId};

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
    /// An index into [`DrawList::pictures`], or [`Quad::SOLID`].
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

    /// Colours it: red, green, blue and alpha, each from 0 to 1.
    #[inline]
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
    /// Where its text starts in [`DrawList::letters`].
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

/// Everything in a frame but its quads, whose number depends on the scene.
#[derive(Clone, Copy, Debug, Data)]
#[repr(C)]
pub struct DrawList {
    /// The colour behind everything.
    pub background: [u8; 4],
    /// How much bright things bleed light; 0 is not at all.
    pub bloom: f32,
    /// The first quad that bloom leaves alone.
    pub hud_quad: u32,
    /// The first label that bloom leaves alone.
    pub hud_label: u32,
    /// Quads drawn.
    pub quad_count: u32,
    /// Pictures used.
    pub picture_count: u32,
    /// Labels drawn.
    pub label_count: u32,
    /// Bytes of text used.
    pub letter_count: u32,
    /// Quads and labels left out for lack of room.
    pub refused: u32,
    /// The name of each picture used.
    pub pictures: [SpriteId; 256],
    /// The labels, back to front.
    pub labels: [Label; 256],
    /// The labels' UTF-8, end to end.
    pub letters: [u8; 16384],
}

impl DrawList {
    /// Empties the list.
    pub fn clear(&mut self) {
        (self.background, self.bloom) = ([0, 0, 0, 255], 0.0);
        (self.hud_quad, self.hud_label) = (u32::MAX, u32::MAX);
        (self.quad_count, self.picture_count, self.label_count) = (0, 0, 0);
        (self.letter_count, self.refused) = (0, 0);
    }

    /// Copies the parts of `other` that are in use, which in most frames is very little of it.
    pub fn copy_from(&mut self, other: &Self) {
        fn copy_first<T: Copy>(count: u32, from: &[T], to: &mut [T]) {
            let count = from.len().min(count as usize);
            to[..count].copy_from_slice(&from[..count]);
        }
        (self.background, self.bloom) = (other.background, other.bloom);
        (self.hud_quad, self.hud_label) = (other.hud_quad, other.hud_label);
        (self.quad_count, self.picture_count) = (other.quad_count, other.picture_count);
        (self.label_count, self.letter_count) = (other.label_count, other.letter_count);
        self.refused = other.refused;
        copy_first(other.picture_count, &other.pictures, &mut self.pictures);
        copy_first(other.label_count, &other.labels, &mut self.labels);
        copy_first(other.letter_count, &other.letters, &mut self.letters);
    }

    /// The pictures used.
    pub fn pictures(&self) -> &[SpriteId] {
        self.pictures.get(..self.picture_count as usize).unwrap_or_default()
    }

    /// The labels drawn, each with its text.
    pub fn labels(&self) -> impl Iterator<Item = (&Label, &str)> {
        self.labels.iter().take(self.label_count as usize).map(|label| {
            let bytes = self.letters.get(label.start as usize..label.end as usize);
            (label, std::str::from_utf8(bytes.unwrap_or_default()).unwrap_or_default())
        })
    }
}

impl Write for DrawList {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let start = self.letter_count as usize;
        let room = self.letters.get_mut(start..start + text.len()).ok_or(fmt::Error)?;
        room.copy_from_slice(text.as_bytes());
        self.letter_count += text.len() as u32;
        Ok(())
    }
}
