//! A glyph's outline as straight lines, and the pixels that it covers.

use ab_glyph_rasterizer::{Rasterizer, point};
use glam::{Affine2, UVec2, Vec2, vec2};
use hotshot_world::text::ttf_parser::{Face, GlyphId, OutlineBuilder};

/// No glyph of a sound font is larger than this, in pixels.
const MAX_SIDE: f32 = 2048.0;

/// In pixels from the left end of the baseline, with y up.
#[derive(Default)]
pub struct Outline {
    pub lines: Vec<[Vec2; 2]>,
    to_pixels: Affine2,
    start: Vec2,
    pen: Vec2,
}

/// Whole pixels, row by row from the top.
#[derive(Clone, Copy, Default)]
pub struct Grid {
    pub bottom_left: Vec2,
    pub size: UVec2,
}

impl Grid {
    /// The least that holds all within `margin` of some lines, unless that is nothing or too much.
    pub fn round(lines: &[[Vec2; 2]], margin: f32) -> Option<Self> {
        let points = lines.as_flattened().iter().copied();
        let min = (points.clone().reduce(Vec2::min)? - margin + 0.001).floor();
        let size = (points.reduce(Vec2::max)? + margin - 0.001).ceil() - min;
        let fits = size.cmpgt(Vec2::ZERO).all() && size.cmple(Vec2::splat(MAX_SIDE)).all();
        fits.then_some(Self { bottom_left: min, size: size.as_uvec2() })
    }

    pub fn len(self) -> usize {
        self.size.element_product() as usize
    }

    /// The middle of a pixel.
    pub fn center(self, at: usize) -> Vec2 {
        let (x, row) = (at as u32 % self.size.x, at as u32 / self.size.x);
        self.bottom_left + vec2(x as f32, (self.size.y - 1 - row) as f32) + 0.5
    }

    /// A point, from the top left with y down.
    fn place(self, point: Vec2) -> Vec2 {
        let from_corner = point - self.bottom_left;
        from_corner.with_y(self.size.y as f32 - from_corner.y)
    }
}

impl Outline {
    pub fn of(face: &Face, glyph: GlyphId, to_pixels: Affine2) -> Self {
        let mut outline = Self { to_pixels, ..Self::default() };
        face.outline_glyph(glyph, &mut outline);
        outline
    }

    /// What stands in for a character that no font has.
    pub fn hollow_box(min: Vec2, max: Vec2) -> Self {
        let (mut outline, stroke) = (Self::default(), 1.0 + ((max.y - min.y) / 16.0).floor());
        let (inner_min, inner_max) = (min + stroke, (max - stroke).max(min + stroke));
        // The hole goes round the other way.
        for (from, to) in
            [(min, max), (inner_min.with_x(inner_max.x), inner_max.with_x(inner_min.x))]
        {
            outline.move_to(from.x, from.y);
            [from.with_x(to.x), to, to.with_x(from.x), from]
                .into_iter()
                .for_each(|it| outline.go(it));
        }
        outline
    }

    /// The share of each pixel that lies inside.
    pub fn coverage(&self, grid: Grid) -> Vec<f32> {
        let mut raster = Rasterizer::new(grid.size.x as usize, grid.size.y as usize);
        for line in &self.lines {
            let [from, to] = line.map(|it| grid.place(it).max(Vec2::ZERO).min(grid.size.as_vec2()));
            raster.draw_line(point(from.x, from.y), point(to.x, to.y));
        }
        let mut shares = vec![0.0; grid.len()];
        raster.for_each_pixel(|at, share| shares[at] = share.min(1.0));
        shares
    }

    /// Adds all that lies within `reach` of the lines. A pixel font's corners stay square.
    pub fn widen(&self, grid: Grid, shares: &mut [f32], reach: f32, is_square: bool) {
        for [from, to] in self.lines.iter().map(|line| line.map(|it| grid.place(it))) {
            let (way, min) = (to - from, (from.min(to) - reach - 0.5).as_uvec2());
            let max = (from.max(to) + reach + 1.5).as_uvec2().min(grid.size);
            for (x, y) in (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| (x, y))) {
                let point = vec2(x as f32, y as f32) + 0.5 - from;
                let away = point - way * (point.dot(way) / way.length_squared()).clamp(0.0, 1.0);
                let distance = if is_square { away.abs().max_element() } else { away.length() };
                let share = &mut shares[(y * grid.size.x + x) as usize];
                *share = share.max(reach + 0.5 - distance).min(1.0);
            }
        }
    }

    fn go(&mut self, to: Vec2) {
        self.lines.push([std::mem::replace(&mut self.pen, to), to]);
    }

    fn pixel(&self, x: f32, y: f32) -> Vec2 {
        self.to_pixels.transform_point2(vec2(x, y))
    }

    /// Follows a cubic curve to within a tenth of a pixel.
    fn curve(&mut self, [first, second, to]: [Vec2; 3]) {
        let from = self.pen;
        let bend = (from - 2.0 * first + second).length().max((first - 2.0 * second + to).length());
        let steps = ((7.5 * bend).sqrt() as u32).min(63) + 1;
        for share in (1..steps).map(|step| step as f32 / steps as f32) {
            let middle = first.lerp(second, share);
            let near = from.lerp(first, share).lerp(middle, share);
            self.go(near.lerp(middle.lerp(second.lerp(to, share), share), share));
        }
        self.go(to);
    }
}

impl OutlineBuilder for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.close();
        self.start = self.pixel(x, y);
        self.pen = self.start;
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.go(self.pixel(x, y));
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let (control, to) = (self.pixel(x1, y1), self.pixel(x, y));
        self.curve([control.lerp(self.pen, 1.0 / 3.0), control.lerp(to, 1.0 / 3.0), to]);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.curve([self.pixel(x1, y1), self.pixel(x2, y2), self.pixel(x, y)]);
    }

    fn close(&mut self) {
        if self.pen != self.start {
            self.go(self.start);
        }
    }
}
