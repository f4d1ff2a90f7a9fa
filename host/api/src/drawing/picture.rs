//! Parts of sprites: the frames of a sheet, and any other rectangle.

use std::ops::Range;

use crate::{Picture, Sheet, SpriteId};

impl Sheet {
    /// The cell of a sheet whose one frame is all of its sprite.
    pub const WHOLE: [u16; 2] = [u16::MAX; 2];

    /// A sheet whose frames have this size in pixels.
    pub const fn new(sprite: &str, width: u16, height: u16) -> Self {
        Self { sprite: SpriteId::new(sprite), cell: [width, height], corner: [0; 2], gap: 0 }
    }

    /// The same with a margin round the grid and a gap between frames, in pixels.
    #[must_use]
    pub const fn spaced(self, margin: u16, gap: u16) -> Self {
        Self { corner: [margin; 2], gap, ..self }
    }

    /// The size of a frame, for drawing it at one unit to a pixel.
    pub const fn size(self) -> glam::Vec2 {
        glam::Vec2::new(self.cell[0] as f32, self.cell[1] as f32)
    }

    /// One frame.
    #[inline]
    pub const fn frame(self, number: u32) -> Picture {
        Picture { sheet: self, frame: if number > 0xffff { 0xffff } else { number as u16 } }
    }

    /// The frame that shows after `seconds` of looping through `frames`.
    pub fn play(self, frames: Range<u32>, per_second: f32, seconds: f32) -> Picture {
        self.frame(frames.start + (seconds * per_second) as u32 % frames.len().max(1) as u32)
    }
}

impl Picture {
    /// A rectangle of a sprite, in pixels from its top left.
    pub fn part(sprite: impl Into<SpriteId>, x: u16, y: u16, width: u16, height: u16) -> Self {
        Sheet { sprite: sprite.into(), cell: [width, height], corner: [x, y], gap: 0 }.frame(0)
    }

    /// Whether it is all of its sprite.
    pub fn is_whole(&self) -> bool {
        *self == self.sheet.sprite.into()
    }
}

impl<T: Into<SpriteId>> From<T> for Picture {
    #[inline]
    fn from(sprite: T) -> Self {
        Sheet { sprite: sprite.into(), cell: Sheet::WHOLE, corner: [0; 2], gap: 0 }.frame(0)
    }
}
