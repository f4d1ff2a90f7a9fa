//! Flattens a view into one list of quads, back to front, with no GL.

use std::collections::HashSet;
use std::f32::consts::TAU;
use std::ops::Range;

use glam::Vec2;
use hotshot_api::{FIELD, Label, Quad, SpriteId};
use hotshot_world::{Frame, unknown};

use super::art::{Art, Face, Region, SPRITE_FOLDER};
use super::screen::View;
use super::text::{Glyphs, Typeface, lay_out};

/// The most quads that are drawn of one [`Frame`].
pub const MAX_QUADS: usize = 120_000;
/// The most unknown sprites that are named in the log.
const MAX_REPORTED: usize = 1024;

/// One quad, as shaders/quad.vert reads it.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Record {
    position: [f32; 2],
    size: [f32; 2],
    /// In 65,536ths of a turn.
    angle: u16,
    glow: u8,
    flash: u8,
    color: [u8; 4],
    region: Region,
}

/// A view's quads and letters.
#[derive(Default)]
pub struct Batch {
    pub records: Vec<Record>,
    /// How many of the records bloom.
    pub blooming: usize,
    pub glyphs: Glyphs,
    /// The place of each picture of the frame at hand.
    regions: Vec<Region>,
    reported: HashSet<SpriteId>,
}

/// How to draw a frame's text.
#[derive(Clone, Copy)]
struct Pen<'a> {
    typeface: Typeface<'a>,
    /// Pixels to a field unit.
    scale: Vec2,
    /// Texels to a pixel: 1, unless the letters would not fit in the atlas.
    detail: f32,
}

impl Batch {
    /// Replaces the records with those of `view`, drawn at `scale` pixels to a field unit.
    pub fn build(&mut self, view: &View, art: &Art, scale: Vec2) {
        // A full atlas mostly holds letters of earlier frames, so the second try is sharp too.
        for detail in [1.0, 1.0, 0.5, 0.25, 0.1] {
            if self.glyphs.overflowed {
                self.glyphs.clear();
            }
            self.records.clear();
            let pen = |face| Pen { typeface: Typeface { fonts: &art.fonts, face }, scale, detail };
            self.blooming = self.add_frame(&view.game, art, pen(Face::Display));
            self.add_frame(&view.debug, art, pen(Face::Mono));
            self.add_frame(&view.overlay, art, pen(Face::Mono));
            if !self.glyphs.overflowed {
                break;
            }
        }
    }

    /// Adds a frame, and returns the number of records before its HUD.
    fn add_frame(&mut self, frame: &Frame, art: &Art, pen: Pen) -> usize {
        self.find_pictures(frame.list.pictures(), art);
        let quads = &frame.quads[..frame.quads.len().min(MAX_QUADS)];
        let hud_quad = quads.len().min(frame.list.hud_quad as usize);
        let mut labels = frame.list.labels();
        let scene_labels = labels.by_ref().take(frame.list.hud_label as usize);
        self.interleave(quads, 0..hud_quad, scene_labels, art, pen);
        let before_hud = self.records.len();
        self.interleave(quads, hud_quad..quads.len(), labels, art, pen);
        before_hud
    }

    fn find_pictures(&mut self, pictures: &[SpriteId], art: &Art) {
        self.regions.clear();
        for picture in pictures {
            let region = art.atlas.region(picture.as_str());
            if region.is_none()
                && self.reported.len() < MAX_REPORTED
                && self.reported.insert(*picture)
            {
                let message = unknown("sprite", picture.as_str(), art.sprite_names());
                log::warn!("{SPRITE_FOLDER}: {message}");
            }
            self.regions.push(region.unwrap_or(art.atlas.placeholder()));
        }
    }

    fn interleave<'a>(
        &mut self,
        quads: &[Quad],
        mut left: Range<usize>,
        labels: impl Iterator<Item = (&'a Label, &'a str)>,
        art: &Art,
        pen: Pen,
    ) {
        for (label, text) in labels {
            let until = (label.after_quads as usize).clamp(left.start, left.end);
            self.add_quads(&quads[left.start..until], art);
            self.add_label(label, text, pen);
            left.start = until;
        }
        self.add_quads(&quads[left], art);
    }

    fn add_quads(&mut self, quads: &[Quad], art: &Art) {
        let (regions, white) = (self.regions.as_slice(), art.atlas.white());
        self.records.extend(quads.iter().map(|quad| Record {
            position: [quad.position.x, quad.position.y],
            size: [quad.size.x, quad.size.y],
            // Cutting the integer short drops the whole turns.
            angle: (quad.angle * (65536.0 / TAU)) as i64 as u16,
            glow: quad.glow,
            flash: quad.flash,
            color: quad.color,
            region: *regions.get(usize::from(quad.picture)).unwrap_or(&white),
        }));
    }

    fn add_label(&mut self, label: &Label, text: &str, pen: Pen) {
        if !(label.size.is_finite() && label.size > 0.0) {
            return;
        }
        let (raster_size, stretch) = Glyphs::fit(label.size * pen.scale.y, pen.detail);
        let reach = Vec2::splat(2.0 * label.size);
        lay_out(pen.typeface, label, text, |letter, at| {
            if !(at.cmpgt(-reach).all() && at.cmplt(FIELD + reach).all()) {
                return;
            }
            let Some(glyph) = self.glyphs.get(pen.typeface, letter, raster_size) else { return };
            let size = Vec2::from(glyph.region.size.map(f32::from)) * stretch;
            // On whole pixels each texel lands on one pixel, which is what keeps text sharp.
            let corner = (at * pen.scale).round() + glyph.offset * stretch;
            self.records.push(Record {
                position: ((corner + size / 2.0) / pen.scale).into(),
                size: (size / pen.scale).into(),
                color: label.color,
                region: glyph.region,
                ..Record::default()
            });
        });
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;
    use hotshot_api::Canvas;

    use super::*;
    use crate::display::render::art::tests::Project;

    fn build(batch: &mut Batch, art: &Art, paint: impl FnOnce(&mut Canvas)) {
        let mut view = View::default();
        view.game.paint(8, paint);
        batch.build(&view, art, Vec2::ONE);
    }

    #[test]
    fn labels_keep_their_turn_among_quads_and_the_hud_does_not_bloom() {
        let (art, mut batch) = (Project::new().art, Batch::default());
        build(&mut batch, &art, |canvas| {
            canvas.rect(Vec2::ZERO, Vec2::ONE).color[0] = 1;
            canvas.text(Vec2::ZERO, 10.0, "a").color[0] = 2;
            canvas.start_hud();
            canvas.text(Vec2::ZERO, 10.0, "b c").color[0] = 3;
            canvas.rect(Vec2::ZERO, Vec2::ONE).color[0] = 4;
        });
        let order: Vec<u8> = batch.records.iter().map(|record| record.color[0]).collect();
        assert_eq!((order, batch.blooming), (vec![1, 2, 3, 3, 4], 2));
    }

    #[test]
    fn no_letter_is_lost_when_the_atlas_fills_up() {
        let (art, mut batch) = (Project::new().art, Batch::default());
        for size in 600..604 {
            build(&mut batch, &art, |canvas| {
                for letter in 'A'..='Z' {
                    canvas.text(vec2(0.0, 300.0), size as f32, letter);
                }
            });
            assert_eq!(batch.records.len(), 26);
        }
    }

    #[test]
    fn text_of_no_sensible_size_or_place_is_left_out() {
        let (art, mut batch) = (Project::new().art, Batch::default());
        build(&mut batch, &art, |canvas| {
            for size in [0.0, -5.0, f32::NAN, f32::INFINITY] {
                canvas.text(Vec2::ZERO, size, "a");
            }
            canvas.text(Vec2::NAN, 10.0, "a");
        });
        assert_eq!(batch.records.len(), 0);
    }
}
