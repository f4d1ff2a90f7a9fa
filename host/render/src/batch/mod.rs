//! Flattens a view into runs of quads and triangles, back to front, with no GL.
//!
//! Cameras, layers, sheets and mipmaps all end here: `quad.vert` sees only quads in view units.

mod cuts;
mod labels;
mod lens;
mod mesh;
mod order;
mod pictures;
mod runs;
mod shapes;
#[cfg(test)]
mod tests;

use std::f32::consts::TAU;

use glam::Vec2;
use hotshot_api::abi::MAX_PICTURES;
use hotshot_api::{DrawList, Quad};
use hotshot_world::Frame;

use self::labels::Layouts;
use self::lens::Lens;
pub(super) use self::mesh::{Mesh, Vertex};
use self::order::Piece;
use self::pictures::{Kind, Pictures};
pub(super) use self::runs::{Look, Run, Runs, Stage};
use super::art::{Art, Region};
use super::text::Stamps;
use super::view::View;

/// The edges of smooth art keep to this many places in a pixel, which still looks like any place.
const SMOOTH_STEPS: f32 = 15.0;
/// So many quads are tried on the fast path at once.
const CHUNK: usize = 256;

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
    /// A region's origin and size.
    texels: [[u16; 2]; 2],
}

impl Record {
    #[inline]
    fn new(quad: &Quad, texels: [[u16; 2]; 2]) -> Self {
        Self {
            position: [quad.position.x, quad.position.y],
            size: [quad.size.x, quad.size.y],
            // Cutting the integer short drops the whole turns.
            angle: (quad.angle * (65536.0 / TAU)) as i64 as u16,
            glow: quad.glow,
            flash: quad.flash,
            color: quad.color,
            texels,
        }
    }
}

/// A view's quads, shapes and letters.
#[derive(Default)]
pub struct Batch {
    pub(crate) out: Runs,
    pub(crate) stamps: Stamps,
    pub(crate) pictures: Pictures,
    layouts: Layouts,
    pieces: Vec<Piece>,
    path: Vec<Vec2>,
}

/// How to draw a piece of a frame.
#[derive(Clone, Copy)]
struct Pen<'a> {
    art: &'a Art,
    list: &'a DrawList,
    look: Look,
    /// As in the piece's stroke.
    uniforms: u16,
    lens: Lens,
    /// Pixels to a unit of the game's view.
    scale: Vec2,
    /// Whether quads have no camera or grid to follow, and mostly go on as they are.
    is_direct: bool,
    is_pixel_art: bool,
    /// Texels to a pixel of text: 1, unless the letters would not fit in the atlas.
    detail: f32,
}

impl Pen<'_> {
    #[inline]
    fn look_of(&self, quad: &Quad, region: Region) -> Look {
        let mut look =
            Look { page: region.page, multiplies: quad.blend == Quad::MULTIPLY, ..self.look };
        if look.stage != Stage::Host && quad.shader != 0 {
            (look.shader, look.uniforms) = (quad.shader, self.uniforms);
        }
        if look.stage != Stage::Host && quad.blend == Quad::SHINE {
            look.stage = Stage::Lights;
        }
        look
    }

    fn steps(&self) -> f32 {
        if self.is_pixel_art { 1.0 } else { SMOOTH_STEPS }
    }
}

impl Batch {
    /// Replaces its contents with those of `view`, drawn on this many pixels.
    pub fn build(&mut self, view: &View, art: &Art, pixels: Vec2) {
        self.build_within(view, art, pixels, [Vec2::ZERO; 2]);
    }

    /// The same, with so many more pixels to the bottom left and to the top right.
    pub(crate) fn build_within(&mut self, view: &View, art: &Art, pixels: Vec2, around: [Vec2; 2]) {
        self.pictures.cuts.begin_frame();
        self.layouts.begin_frame();
        // A full atlas mostly holds letters of earlier frames, so the second try has no more room.
        for (pages, detail) in [(1, 1.0), (1, 1.0), (2, 1.0), (2, 0.5), (2, 0.1)] {
            if self.stamps.overflowed {
                self.stamps = Stamps::on_pages(pages);
            }
            self.out.clear(around[0] + pixels + around[1]);
            // Each with whether it is panned and zoomed.
            let marks = [&view.debug].into_iter().chain(&view.trails);
            let frames = [(&view.game, Stage::World, None, true)]
                .into_iter()
                .chain(marks.map(|it| (it, Stage::Host, view.game.list.world_camera(), true)))
                .chain([(&view.overlay, Stage::Host, None, false)]);
            for (frame, stage, camera, moves) in frames {
                let (list, mut pieces) = (&*frame.list, std::mem::take(&mut self.pieces));
                let (plain, is_pixel_art) =
                    (Lens::new(None, list.view, pixels, around), view.is_pixel_art);
                self.pictures.find(list, art);
                order::arrange(list, frame.quads.len(), &mut pieces);
                for piece in &pieces {
                    let camera =
                        list.camera(piece.stroke.camera).or(camera.filter(|_| !piece.is_hud));
                    let camera = if moves && !piece.is_hud { view.seen(camera) } else { camera };
                    let stage =
                        if piece.is_hud && stage == Stage::World { Stage::Hud } else { stage };
                    let clip = <[[f32; 2]; 2]>::try_from(list.detail(piece.stroke.clip)).ok().map(
                        |corners| {
                            corners.map(|it| {
                                lens::snap(plain.to_pixels(it.into()), 1.0)
                                    .to_array()
                                    .map(|it| it as u16)
                            })
                        },
                    );
                    let is_plain =
                        camera.is_none() && list.view == view.size() && around[0] == Vec2::ZERO;
                    let pen = Pen {
                        art,
                        list,
                        look: Look { stage, clip, ..Look::default() },
                        uniforms: piece.stroke.uniforms,
                        lens: Lens::new(camera, list.view, pixels, around),
                        scale: pixels / view.size(),
                        is_direct: is_plain && !is_pixel_art,
                        is_pixel_art,
                        detail,
                    };
                    self.add_piece(frame, piece, &pen);
                }
                self.pieces = pieces;
            }
            if !self.stamps.overflowed {
                break;
            }
        }
    }

    /// Forgets all that was made from the fonts.
    pub(crate) fn forget_fonts(&mut self) {
        (self.stamps, self.layouts) = Default::default();
    }

    fn add_piece(&mut self, frame: &Frame, piece: &Piece, pen: &Pen) {
        let mut left = piece.quads.clone();
        for (label, text) in piece.labels.clone().filter_map(|number| frame.list.label(number)) {
            let until = (label.after_quads as usize).clamp(left.start, left.end);
            self.add_quads(&frame.quads[left.start..until], pen);
            self.add_label(label, text, pen);
            left.start = until;
        }
        self.add_quads(&frame.quads[left], pen);
    }

    fn add_quads(&mut self, quads: &[Quad], pen: &Pen) {
        for chunk in quads.chunks(CHUNK) {
            if !(pen.is_direct && pen.look.is_projects() && self.add_as_they_are(chunk, pen)) {
                chunk.iter().for_each(|quad| _ = self.add_quad(quad, pen));
            }
        }
    }

    /// Adds them if all are small pictures or rectangles with nothing special. A call in this loop
    /// would make it three times slower.
    fn add_as_they_are(&mut self, quads: &[Quad], pen: &Pen) -> bool {
        let (records, fixed) = (&mut self.out.records, self.pictures.fixed.as_slice());
        let (start, mut is_special) = (records.len(), false);
        records.extend(quads.iter().map(|quad| {
            let texels =
                fixed.get(usize::from(quad.picture.wrapping_add(1))).copied().unwrap_or_default();
            is_special |=
                (texels[0][0] == 0) | (u16::from(quad.shader | quad.blend) | quad.outline != 0);
            Record::new(quad, texels)
        }));
        if is_special {
            records.truncate(start);
        } else {
            self.out.note(pen.look, false, start..start + quads.len());
        }
        !is_special
    }

    #[inline]
    fn add_quad(&mut self, quad: &Quad, pen: &Pen) -> Option<()> {
        if quad.outline != 0 || (MAX_PICTURES as u16..Quad::SOLID).contains(&quad.picture) {
            return self.add_shape(quad, pen);
        }
        let found = self.pictures.get(quad.picture);
        let placed = match found.kind {
            Kind::Empty => return None,
            Kind::Solid | Kind::Small | Kind::Large if pen.is_direct => None,
            _ => Some(pen.lens.place(quad, pen.steps())?),
        };
        let region = match found.kind {
            // A rectangle's soft edge would let the background through between two of them.
            Kind::Solid if placed.is_some_and(|it| it.is_hard) => pen.art.atlas.white(),
            Kind::Large | Kind::Part => {
                self.pictures.region_at(quad.picture, quad.size * pen.lens.zoom, pen.art)
            }
            _ => found.region,
        };
        let record = match placed {
            Some(placed) => placed.record(quad, region, pen.scale),
            None => Record::new(quad, [region.origin, region.size]),
        };
        self.out.add(pen.look_of(quad, region), record, pen.scale);
        Some(())
    }

    /// Adds a quad with these very texels, as a tile would be.
    fn add_placed(&mut self, quad: &Quad, pen: &Pen, region: Region) -> Option<()> {
        let record = pen.lens.place(quad, pen.steps())?.record(quad, region, pen.scale);
        self.out.add(pen.look_of(quad, region), record, pen.scale);
        Some(())
    }
}
