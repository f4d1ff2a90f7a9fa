//! Letters, rasterised on demand at the size at which they appear on screen.

use std::collections::HashMap;

use etagere::{AtlasAllocator, size2};
use glam::Vec2;

use super::layout::{CAP_HEIGHT, MONO_ADVANCE, Typeface};
use crate::art::{ATLAS_WIDTH, Face, GLYPH_ROWS, Region};

/// Larger text than this, in pixels, is stretched.
const MAX_SIZE: f32 = 640.0;

/// A letter in the atlas.
#[derive(Clone, Copy)]
pub struct Glyph {
    pub region: Region,
    /// From the left end of its baseline to its bottom left corner, in texels.
    pub offset: Vec2,
}

/// The letters in the atlas's top rows.
pub struct Glyphs {
    room: AtlasAllocator,
    /// By size in quarter pixels, so that text that swells does not fill the atlas at once.
    known: HashMap<(Face, char, u32), Glyph>,
    /// Pixels that the texture still has to be given.
    pub fresh: Vec<(Region, Vec<[u8; 4]>)>,
    /// Whether a letter has found no room since the last `clear`.
    pub overflowed: bool,
}

impl Default for Glyphs {
    fn default() -> Self {
        let room = AtlasAllocator::new(size2(ATLAS_WIDTH.into(), GLYPH_ROWS.into()));
        Self { room, known: HashMap::new(), fresh: Vec::new(), overflowed: false }
    }
}

impl Glyphs {
    /// The size to rasterise at, for text that is `pixels` tall, and how much to stretch it.
    pub fn fit(pixels: f32, detail: f32) -> (f32, f32) {
        let size = (pixels * detail).clamp(1.0, MAX_SIZE);
        (size, pixels / size)
    }

    /// Forgets every letter.
    pub fn clear(&mut self) {
        *self = Self::default();
    }

    /// A letter at a font size in pixels, unless there is no room for it.
    pub fn get(&mut self, typeface: Typeface, letter: char, size: f32) -> Option<Glyph> {
        let quarters = (size * 4.0).round() as u32;
        let key = (typeface.face, letter, quarters);
        if let Some(glyph) = self.known.get(&key) {
            return Some(*glyph);
        }
        if self.overflowed {
            return None;
        }
        let glyph = self.rasterise(typeface, letter, quarters as f32 / 4.0);
        self.overflowed = glyph.is_none();
        self.known.insert(key, glyph?);
        glyph
    }

    fn rasterise(&mut self, typeface: Typeface, letter: char, size: f32) -> Option<Glyph> {
        let font = typeface.font_for(letter);
        let (width, height, offset) = match font.map(|font| font.metrics(letter, size)) {
            Some(ink) => (ink.width, ink.height, Vec2::new(ink.xmin as f32, ink.ymin as f32)),
            None => {
                let (width, height) = (size * (MONO_ADVANCE - 0.2), size * CAP_HEIGHT);
                (width as usize + 1, height as usize + 1, Vec2::X * (size * 0.1).round())
            }
        };
        // The clear border keeps neighbours out of a stretched letter.
        let corner = self.room.allocate(size2(width as i32 + 2, height as i32 + 2))?.rectangle.min;
        let coverage = match font {
            Some(font) => font.rasterize(letter, size).1,
            None => hollow_box(width, height),
        };
        let mut pixels = vec![[0; 4]; (width + 2) * (height + 2)];
        for (at, ink) in coverage.into_iter().enumerate() {
            // Blending happens on gamma-encoded values, which would make thin light strokes dim.
            let lift = u32::from(ink) * u32::from(255 - ink) / 640;
            pixels[(at / width + 1) * (width + 2) + at % width + 1] = [ink + lift as u8; 4];
        }
        let origin = [corner.x as u16 + 1, corner.y as u16 + 1];
        let region = Region { origin, size: [width as u16, height as u16] };
        self.fresh.push((region.with_border(), pixels));
        Some(Glyph { region, offset })
    }
}

/// What stands in for a character that no font has.
fn hollow_box(width: usize, height: usize) -> Vec<u8> {
    let stroke = 1 + height / 16;
    let on_edge = |at: usize, side: usize| at < stroke || at + stroke >= side;
    let inked = |at: usize| on_edge(at % width, width) || on_edge(at / width, height);
    (0..width * height).map(|at| if inked(at) { u8::MAX } else { 0 }).collect()
}
