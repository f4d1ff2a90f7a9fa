//! Drawing: gameplay fills a list, and the host turns it into GL calls.

mod camera;
mod canvas;
mod details;
mod effects;
mod list;
mod picture;
mod shapes;
mod text;

use glam::Vec4;

use crate::Quad;
pub use canvas::Canvas;
pub use effects::ShaderValue;
pub use text::Align;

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

    /// Makes it darken what lies behind, like a shadow or tinted glass: white changes nothing.
    #[inline]
    pub fn multiply(&mut self) -> &mut Self {
        self.blend = Self::MULTIPLY;
        self
    }

    /// Draws only a shape's edge, as a line of this width. For a nine-slice, it is the border's.
    #[inline]
    pub fn outline(&mut self, width: f32) -> &mut Self {
        // A line of no width is still no fill.
        self.outline = ((width.max(f32::MIN_POSITIVE).abs().to_bits() + 0x8000) >> 16) as u16;
        self
    }

    /// The width that [`outline`](Self::outline) was given, to within a 256th.
    pub fn outline_width(&self) -> Option<f32> {
        (self.outline != 0).then(|| f32::from_bits(u32::from(self.outline) << 16))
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
