//! Turns a label into a quad for each glyph.

use std::collections::HashMap;
use std::hash::BuildHasher;

use glam::Vec2;
use hotshot_api::{Label, Quad};
use hotshot_world::text::{Fonts, Layout, Spacing};

use super::lens::{Placed, snap};
use super::runs::{Look, Stage};
use super::{Batch, Pen};
use crate::text::{Ink, Key};

/// Larger text than this, in pixels, is stretched.
const MAX_SIZE: f32 = 640.0;

/// The layouts of this frame's labels and of the last's, by a hash of all that decides them.
#[derive(Default)]
pub struct Layouts {
    now: HashMap<u64, Layout>,
    before: HashMap<u64, Layout>,
    hasher: std::hash::RandomState,
}

impl Layouts {
    pub fn begin_frame(&mut self) {
        std::mem::swap(&mut self.now, &mut self.before);
        self.now.clear();
    }

    fn get(&mut self, fonts: &Fonts, label: &Label, spacing: Spacing, text: &str) -> &Layout {
        let style = label.style();
        let key = self.hasher.hash_one((text, style.font, Layout::room(style).to_bits(), spacing));
        let make =
            || self.before.remove(&key).unwrap_or_else(|| Layout::new(fonts, style, spacing, text));
        self.now.entry(key).or_insert_with(make)
    }
}

impl Batch {
    pub(super) fn add_label(&mut self, label: &Label, text: &str, pen: &Pen) {
        let (lens, fonts, pixels) = (pen.lens, &pen.art.fonts, label.size * pen.lens.zoom.y);
        if !(pixels.is_finite() && pixels > 0.0) {
            return;
        }
        let spacing = if pen.look.stage == Stage::Host { Spacing::Grid } else { Spacing::Natural };
        let layout = self.layouts.get(fonts, label, spacing, text);
        let size = (pixels * pen.detail).clamp(1.0, MAX_SIZE);
        let (stretch, quarters) = (pixels / size, |length: f32| (length * 4.0).round() as u16);
        let outline = quarters((label.outline / label.size).min(0.5) * size);
        // On whole pixels each texel lands on one pixel, which is what keeps text sharp. The label
        // moves as one, so that its letters do not wobble.
        let whole = |pixels: Vec2| if lens.turn == 0 { snap(pixels, 1.0) } else { pixels };
        let by = |way: Vec2| whole(lens.rotation.rotate(way) * lens.zoom);
        let origin = whole(lens.to_pixels(label.position));
        let faded = |[red, green, blue, alpha]: [u8; 4]| {
            [red, green, blue, (u16::from(alpha) * u16::from(label.color[3]) / 255) as u8]
        };
        let coats = [
            (origin + by(label.shadow), outline, faded(label.shadow_color), false),
            (origin, outline, faded(label.outline_color), false),
            (origin, 0, label.color, true),
        ];
        for (origin, outline, color, is_top) in coats.into_iter().filter(|coat| coat.2[3] > 0) {
            for glyph in &layout.glyphs {
                let at = origin
                    + by((glyph.at - Vec2::X * label.anchor * glyph.line_width) * label.size);
                let Some(font) = fonts.get(glyph.font).filter(|_| lens.sees(at, 3.0 * pixels))
                else {
                    continue;
                };
                let (id, size) = (glyph.id, quarters(size));
                let make = || Ink::glyph(font, id, f32::from(size) / 4.0, f32::from(outline) / 4.0);
                let Some(stamp) =
                    self.stamps.get(Key::Glyph { font: glyph.font, id, size, outline }, make)
                else {
                    continue;
                };
                let color =
                    if stamp.has_color && is_top { [255, 255, 255, color[3]] } else { color };
                let center = at + lens.rotation.rotate((stamp.offset + stamp.size / 2.0) * stretch);
                let placed =
                    Placed { center, size: stamp.size * stretch, turn: lens.turn, is_hard: false };
                let record =
                    placed.record(&Quad { color, ..Quad::default() }, stamp.region, pen.scale);
                self.out.add(Look { page: stamp.region.page, ..pen.look }, record, pen.scale);
            }
        }
    }
}
