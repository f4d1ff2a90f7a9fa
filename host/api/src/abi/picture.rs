//! Parts of sprites: the frames of a sheet, and any other rectangle.

use std::ops::Range;

use crate::{Data, SpriteId};

/// A sprite that is a grid of frames. They count from 0 at the top left, row by row.
///
/// ```
/// use hotshot_api::{Canvas, Sheet, glam::Vec2};
///
/// const HERO: Sheet = Sheet::new("hero", 16, 24);
///
/// fn draw(canvas: &mut Canvas, at: Vec2, seconds: f32, faces_left: bool) {
///     canvas.sprite(HERO.play(4..8, 10.0, seconds), at, HERO.size()).flip_x(faces_left);
/// }
/// assert_eq!(HERO.play(4..8, 10.0, 0.55), HERO.frame(5));
/// ```
///
/// In a data file, a field of this type is `{ sprite = "hero", cell = [16, 24] }`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Data)]
#[repr(C)]
pub struct Sheet {
    /// The whole picture.
    pub sprite: SpriteId,
    /// The width and height of a frame in pixels, or [`Sheet::WHOLE`].
    #[default(Sheet::WHOLE)]
    pub cell: [u16; 2],
    /// Where the first frame starts, in pixels from the top left.
    pub corner: [u16; 2],
    /// The pixels between two frames.
    pub gap: u16,
}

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

/// What [`Canvas::sprite`](crate::Canvas::sprite) draws: a sprite, a [frame](Sheet::frame) of one,
/// or any other [part](Self::part).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Data)]
#[repr(C)]
pub struct Picture {
    /// The sprite, and how it is divided.
    pub sheet: Sheet,
    /// Which of those parts.
    pub frame: u16,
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
