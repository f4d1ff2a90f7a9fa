//! Emoji that are layers of filled outlines: a font's COLR table.

use glam::{Affine2, Vec2, Vec4, vec2};
use hotshot_world::text::ttf_parser::colr::{
    ClipBox, ColorStop, CompositeMode, GradientExtend, Paint, Painter,
};
use hotshot_world::text::ttf_parser::{Face, GlyphId, RgbaColor, Transform};

use super::outline::{Grid, Outline};
use crate::art::premultiplied;

/// A glyph's premultiplied colours.
pub fn paint(face: &Face, glyph: GlyphId, to_pixels: Affine2) -> Option<(Grid, Vec<Vec4>)> {
    let paint_on = |grid: Grid| {
        let mut easel = Easel {
            face,
            grid,
            transforms: vec![to_pixels],
            outline: None,
            clips: vec![vec![1.0; grid.len()]],
            layers: vec![(vec![Vec4::ZERO; grid.len()], CompositeMode::SourceOver)],
            lines: Vec::new(),
        };
        face.paint_color_glyph(glyph, 0, RgbaColor::new(255, 255, 255, 255), &mut easel);
        easel
    };
    // The first time only finds how large it is.
    let grid = Grid::round(&paint_on(Grid::default()).lines, 0.0)?;
    Some((grid, paint_on(grid).layers.into_iter().next()?.0))
}

struct Easel<'a> {
    face: &'a Face<'a>,
    grid: Grid,
    transforms: Vec<Affine2>,
    /// What the last outline covers within the clip, until it is filled or becomes the clip.
    outline: Option<Vec<f32>>,
    clips: Vec<Vec<f32>>,
    layers: Vec<(Vec<Vec4>, CompositeMode)>,
    /// Those of all outlines.
    lines: Vec<[Vec2; 2]>,
}

impl Easel<'_> {
    fn transform(&self) -> Affine2 {
        self.transforms.last().copied().unwrap_or_default()
    }

    fn take_mask(&mut self) -> Vec<f32> {
        self.outline.take().or_else(|| self.clips.last().cloned()).unwrap_or_default()
    }

    /// Fills the mask with a gradient. `share` says how far along it a point of the font lies.
    fn fill(
        &mut self,
        stops: impl Iterator<Item = ColorStop>,
        extend: GradientExtend,
        share: &dyn Fn(Vec2) -> f32,
    ) {
        let color =
            |RgbaColor { red, green, blue, alpha }| premultiplied([red, green, blue, alpha]);
        let mut stops = Vec::from_iter(stops.map(|it| (it.stop_offset, color(it.color))));
        stops.sort_by(|one, other| one.0.total_cmp(&other.0));
        let (mask, to_font) = (self.take_mask(), self.transform().inverse());
        let (Some(last), Some((pixels, _))) = (stops.len().checked_sub(1), self.layers.last_mut())
        else {
            return;
        };
        for (at, (pixel, covered)) in
            pixels.iter_mut().zip(mask).enumerate().filter(|it| it.1.1 > 0.0)
        {
            let share = share(to_font.transform_point2(self.grid.center(at)));
            let share = match extend {
                GradientExtend::Pad => share,
                GradientExtend::Repeat => share.rem_euclid(1.0),
                GradientExtend::Reflect => 1.0 - (share.rem_euclid(2.0) - 1.0).abs(),
            };
            let next = stops.partition_point(|stop| stop.0 <= share);
            let ((from, before), (to, after)) =
                (stops[next.saturating_sub(1)], stops[next.min(last)]);
            let color =
                if to > from { before.lerp(after, (share - from) / (to - from)) } else { after };
            *pixel = color * covered + *pixel * (1.0 - color.w * covered);
        }
    }
}

impl<'a> Painter<'a> for Easel<'a> {
    fn outline_glyph(&mut self, glyph: GlyphId) {
        let outline = Outline::of(self.face, glyph, self.transform());
        let within =
            outline.coverage(self.grid).into_iter().zip(self.clips.last().into_iter().flatten());
        self.outline = Some(within.map(|(covered, clip)| covered * clip).collect());
        self.lines.extend(outline.lines);
    }

    fn paint(&mut self, paint: Paint<'a>) {
        let axes = self.face.variation_coordinates();
        match paint {
            Paint::Solid(color) => self.fill(
                [ColorStop { stop_offset: 0.0, color }].into_iter(),
                GradientExtend::Pad,
                &|_| 0.0,
            ),
            Paint::LinearGradient(it) => {
                let start = vec2(it.x0, it.y0);
                let (way, level) = (vec2(it.x1, it.y1) - start, vec2(it.x2, it.y2) - start);
                self.fill(it.stops(0, axes), it.extend, &|at| {
                    (at - start).perp_dot(level) / way.perp_dot(level)
                });
            }
            Paint::RadialGradient(it) => {
                // The last of the circles between the two given ones that goes through the point.
                let (start, growth) = (vec2(it.x0, it.y0), it.r1 - it.r0);
                let way = vec2(it.x1, it.y1) - start;
                let a = way.length_squared() - growth * growth;
                self.fill(it.stops(0, axes), it.extend, &|at| {
                    let b = (at - start).dot(way) + it.r0 * growth;
                    let c = at.distance_squared(start) - it.r0 * it.r0;
                    if a == 0.0 {
                        c / (2.0 * b)
                    } else {
                        b / a + (b * b - a * c).max(0.0).sqrt() / a.abs()
                    }
                });
            }
            // Emoji fonts have none; its middle colour will do.
            Paint::SweepGradient(it) => self.fill(it.stops(0, axes), it.extend, &|_| 0.5),
        }
    }

    fn push_clip(&mut self) {
        let mask = self.take_mask();
        self.clips.push(mask);
    }

    /// A box only says how large the glyph is.
    fn push_clip_box(&mut self, _: ClipBox) {
        self.push_clip();
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn push_layer(&mut self, mode: CompositeMode) {
        self.layers.push((vec![Vec4::ZERO; self.grid.len()], mode));
    }

    fn pop_layer(&mut self) {
        let (Some((source, mode)), Some((pixels, _))) = (self.layers.pop(), self.layers.last_mut())
        else {
            return;
        };
        for (back, front) in pixels.iter_mut().zip(source) {
            *back = match mode {
                CompositeMode::SourceOver => front + *back * (1.0 - front.w),
                CompositeMode::SourceIn => front * back.w,
                CompositeMode::SourceOut => front * (1.0 - back.w),
                CompositeMode::SourceAtop => front * back.w + *back * (1.0 - front.w),
                CompositeMode::DestinationIn => *back * front.w,
                CompositeMode::DestinationOut => *back * (1.0 - front.w),
                // The other modes shade what is there, as on a waving flag, which is clear without.
                _ => *back + front * (1.0 - back.w),
            };
        }
    }

    fn push_transform(&mut self, Transform { a, b, c, d, e, f }: Transform) {
        self.transforms.push(self.transform() * Affine2::from_cols_array(&[a, b, c, d, e, f]));
    }

    fn pop_transform(&mut self) {
        self.transforms.pop();
    }
}
