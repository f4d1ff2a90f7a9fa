//! Flattens a view into one list of quads, back to front, with no GL.
//!
//! Cameras, layers, sheets and mipmaps all end here: the shaders see only quads in view units.

mod cuts;
mod lens;
mod order;
mod pictures;
#[cfg(test)]
mod tests;

use std::f32::consts::TAU;

use glam::Vec2;
use hotshot_api::{Camera, Label, Quad};
use hotshot_world::Frame;

use self::lens::Lens;
use self::order::Piece;
use self::pictures::{Kind, Pictures};
use super::art::{Art, Face, Region};
use super::text::{Glyphs, Typeface, lay_out};
use super::view::View;

/// The most quads that are drawn of one [`Frame`].
pub const MAX_QUADS: usize = 120_000;
/// The edges of smooth art keep to this many places in a pixel, which still looks like any place.
const SMOOTH_STEPS: f32 = 15.0;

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

impl Record {
    #[inline]
    fn new(quad: &Quad, region: Region) -> Self {
        Self {
            position: [quad.position.x, quad.position.y],
            size: [quad.size.x, quad.size.y],
            // Cutting the integer short drops the whole turns.
            angle: (quad.angle * (65536.0 / TAU)) as i64 as u16,
            glow: quad.glow,
            flash: quad.flash,
            color: quad.color,
            region,
        }
    }
}

/// A view's quads and letters.
#[derive(Default)]
pub struct Batch {
    /// Back to front.
    pub records: Vec<Record>,
    /// How many of the records bloom.
    pub blooming: usize,
    pub(crate) glyphs: Glyphs,
    pub(super) pictures: Pictures,
    pieces: Vec<Piece>,
}

/// How to draw a piece of a frame.
#[derive(Clone, Copy)]
struct Pen<'a> {
    art: &'a Art,
    face: Face,
    lens: Lens,
    /// The size of the game's view, and that in pixels.
    view: Vec2,
    screen: Vec2,
    /// Pixels to a unit of that view.
    scale: Vec2,
    is_pixel_art: bool,
    /// Texels to a pixel of text: 1, unless the letters would not fit in the atlas.
    detail: f32,
}

impl Batch {
    /// Replaces the records with those of `view`, drawn on this many pixels.
    pub fn build(&mut self, view: &View, art: &Art, screen: Vec2) {
        self.pictures.cuts.begin_frame();
        // A full atlas mostly holds letters of earlier frames, so the second try is sharp too.
        for detail in [1.0, 1.0, 0.5, 0.25, 0.1] {
            if self.glyphs.overflowed {
                self.glyphs.clear();
            }
            self.records.clear();
            let (size, is_pixel_art) = (view.size(), view.is_pixel_art);
            let (lens, scale) = (Lens::new(None, size, screen), screen / size);
            let pen =
                |face| Pen { art, face, lens, view: size, screen, scale, is_pixel_art, detail };
            self.blooming = self.add_frame(&view.game, None, pen(Face::Display));
            self.add_frame(&view.debug, view.game.list.world_camera(), pen(Face::Mono));
            self.add_frame(&view.overlay, None, pen(Face::Mono));
            if !self.glyphs.overflowed {
                break;
            }
        }
    }

    /// Adds a frame, and returns the number of records before its HUD. What lies before that and
    /// has no camera of its own is seen through `camera`.
    fn add_frame(&mut self, frame: &Frame, camera: Option<Camera>, pen: Pen) -> usize {
        let (list, mut pieces) = (&*frame.list, std::mem::take(&mut self.pieces));
        self.pictures.find(list, pen.art);
        order::arrange(list, frame.quads.len().min(MAX_QUADS), &mut pieces);
        let mut before_hud = self.records.len();
        for piece in &pieces {
            let camera = piece.camera.or(camera.filter(|_| !piece.is_hud));
            let pen = Pen { lens: Lens::new(camera, list.view, pen.screen), ..pen };
            let is_direct = camera.is_none() && list.view == pen.view && !pen.is_pixel_art;
            let mut left = piece.quads.clone();
            for (label, text) in list.labels().skip(piece.labels.start).take(piece.labels.len()) {
                let until = (label.after_quads as usize).clamp(left.start, left.end);
                self.add_quads(&frame.quads[left.start..until], is_direct, &pen);
                self.add_label(label, text, &pen);
                left.start = until;
            }
            self.add_quads(&frame.quads[left], is_direct, &pen);
            if !piece.is_hud {
                before_hud = self.records.len();
            }
        }
        self.pieces = pieces;
        before_hud
    }

    /// Quads that are `direct` have no camera or grid to follow, and mostly go on as they are.
    fn add_quads(&mut self, quads: &[Quad], is_direct: bool, pen: &Pen) {
        let pictures = &mut self.pictures;
        if !is_direct {
            return self.records.extend(quads.iter().filter_map(|it| project(it, pictures, pen)));
        }
        // Two loops, because a call in the first would make it three times slower.
        let (start, regions) = (self.records.len(), pictures.fixed.as_slice());
        let solid = pictures.get(Quad::SOLID).region;
        self.records.extend(quads.iter().map(|quad| {
            Record::new(quad, *regions.get(usize::from(quad.picture)).unwrap_or(&solid))
        }));
        if !pictures.any_varies {
            return;
        }
        let records = self.records[start..].iter_mut().zip(quads);
        for (record, quad) in records.filter(|(record, _)| record.region.origin == [0; 2]) {
            if pictures.get(quad.picture).kind == Kind::Large {
                record.region = pictures.region_at(quad.picture, quad.size * pen.scale, pen.art);
            } else {
                *record = project(quad, pictures, pen).unwrap_or_default();
            }
        }
    }

    fn add_label(&mut self, label: &Label, text: &str, pen: &Pen) {
        let (lens, pixels) = (pen.lens, label.size * pen.lens.zoom.y);
        if !(pixels.is_finite() && pixels > 0.0) {
            return;
        }
        let typeface = Typeface { fonts: &pen.art.fonts, face: pen.face };
        let (raster_size, stretch) = Glyphs::fit(pixels, pen.detail);
        lay_out(typeface, label, text, |letter, at| {
            let at = lens.to_pixels(at);
            if !lens.sees(at, 2.0 * pixels) {
                return;
            }
            let Some(glyph) = self.glyphs.get(typeface, letter, raster_size) else { return };
            let size = Vec2::from(glyph.region.size.map(f32::from)) * stretch;
            // On whole pixels each texel lands on one pixel, which is what keeps text sharp.
            let at = if lens.turn == 0 { at.round() } else { at };
            let center = at + lens.rotation.rotate(glyph.offset * stretch + size / 2.0);
            self.records.push(Record {
                position: (center / pen.scale).into(),
                size: (size / pen.scale).into(),
                angle: lens.turn,
                color: label.color,
                region: glyph.region,
                ..Record::default()
            });
        });
    }
}

/// A quad as the pen's lens shows it, unless it is out of sight.
fn project(quad: &Quad, pictures: &mut Pictures, pen: &Pen) -> Option<Record> {
    let found = pictures.get(quad.picture);
    let steps = if pen.is_pixel_art { 1.0 } else { SMOOTH_STEPS };
    let placed = pen.lens.place(quad, steps)?;
    let region = match found.kind {
        // A rectangle's soft edge would let the background through between two of them.
        Kind::Solid if placed.is_hard => pen.art.atlas.white(),
        Kind::Solid | Kind::Small => found.region,
        Kind::Large | Kind::Part => {
            pictures.region_at(quad.picture, quad.size * pen.lens.zoom, pen.art)
        }
        Kind::Empty => return None,
    };
    let (position, size) = ((placed.center / pen.scale).into(), (placed.size / pen.scale).into());
    Some(Record { position, size, angle: placed.turn, ..Record::new(quad, region) })
}
