//! Triangles, for all that `quad.vert` cannot or must not draw. An edge fades out over one pixel.

use std::f32::consts::{PI, TAU};
use std::ops::Range;

use glam::{Vec2, Vec4, vec2};

use super::Record;
use crate::art::premultiplied;

/// A corner's tip may lie this many times as far from the path as its sides do, or else it is round.
const MITRE_LIMIT: f32 = 2.0;

/// The inputs of gl/mesh.vert, in order.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: [f32; 2],
    uv: [f32; 2],
    place: [f32; 4],
    pub tint: [f32; 4],
    shape: [f32; 3],
    frame: [f32; 4],
}

impl Vertex {
    /// How many floats each input has.
    pub const INPUTS: [i32; 6] = [2, 2, 4, 4, 3, 4];
}

/// Puts a shape on screen and colours it. Its points are in pixels from its centre, before it turns.
#[derive(Clone, Copy)]
pub struct Brush {
    center: Vec2,
    pub size: Vec2,
    rotation: Vec2,
    /// What all its vertices share.
    model: Vertex,
    /// Whether its picture is a ramp from its centre to its rim.
    pub is_radial: bool,
}

impl Brush {
    /// For the box and colours of a record, whose units are `scale` pixels.
    pub fn new(record: &Record, scale: Vec2) -> Self {
        let (color, flash) = (premultiplied(record.color), f32::from(record.flash) / 255.0);
        let cover = 1.0 - f32::from(record.glow) / 255.0;
        let model = Vertex {
            tint: (color * Vec4::splat(1.0 - flash).with_w(cover)).into(),
            shape: [1.0, 1.0, flash * color.w],
            frame: bytemuck::cast(record.texels.map(|pair| pair.map(f32::from))),
            ..Vertex::default()
        };
        Self {
            center: Vec2::from(record.position) * scale,
            size: Vec2::from(record.size) * scale,
            rotation: Vec2::from_angle(f32::from(record.angle) * (TAU / 65536.0)),
            model,
            is_radial: false,
        }
    }

    /// The same, fading out at this distance from its middle. What is thinner than a pixel is fainter.
    fn reaching(mut self, half: Vec2) -> Self {
        let thin = half.min(Vec2::splat(0.5));
        let share = (2.0 * thin / ((thin + 0.5) * (thin + 0.5))).element_product();
        self.model.tint = self.model.tint.map(|part| part * share);
        self.model.shape = [half.x + 0.5, half.y + 0.5, self.model.shape[2] * share];
        self
    }

    /// `edge` is what the fragment shader takes from the reach, to find how much is covered.
    fn vertex(&self, point: Vec2, edge: Vec2) -> Vertex {
        let (uv, [x, y, width, height]) = (point / self.size + 0.5, self.model.frame);
        let uv = if uv.is_finite() { uv } else { Vec2::splat(0.5) };
        let along = if self.is_radial { (2.0 * uv - 1.0).length().min(1.0) } else { uv.x };
        let down = if self.is_radial { 0.5 } else { 1.0 - uv.y };
        Vertex {
            position: (self.center + self.rotation.rotate(point)).into(),
            uv: uv.into(),
            place: [x + width * along, y + height * down, edge.x, edge.y],
            ..self.model
        }
    }
}

#[derive(Default)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    cutter: earcut::Earcut<f32>,
    ears: Vec<u32>,
}

impl Mesh {
    /// The indices of two triangles that cover the screen with a texture of its size.
    pub const COVER: Range<usize> = 0..6;

    pub fn clear(&mut self, screen: Vec2) {
        self.vertices.clear();
        self.indices.clear();
        let white =
            Record { position: [0.5; 2], size: [1.0; 2], color: [255; 4], ..Record::default() };
        let mut brush = Brush::new(&white, screen);
        // What has been drawn on has its first row at the bottom.
        brush.model.frame = [0.0, screen.y, screen.x, -screen.y];
        self.add_box(&brush, screen / 2.0, 0.0);
    }

    /// Does what `quad.vert` would.
    pub fn add_record(&mut self, record: &Record, scale: Vec2) {
        let brush = Brush::new(record, scale);
        let half = brush.size.abs() / 2.0;
        match record.texels[1] {
            [0, 0] => self.add_box(&brush.reaching(half), half + 0.5, 1.0),
            _ => self.add_box(&brush, half, 0.0),
        }
    }

    fn add_box(&mut self, brush: &Brush, half: Vec2, softness: f32) {
        let corners =
            [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), Vec2::ONE].map(|it| it * half);
        let [a, b, c, d] = corners.map(|corner| self.add(brush, corner, corner * softness));
        self.join([a, b], [c, d]);
    }

    /// Fills a closed path. If it `is_convex`, the brush's centre must lie inside.
    pub fn fill(&mut self, brush: &Brush, path: &[Vec2], is_convex: bool) {
        let (first, count) = (self.vertices.len() as u32, path.len());
        let point = |at: usize| path[at % count];
        let area: f32 = (0..count).map(|at| point(at).perp_dot(point(at + 1))).sum();
        let inset = (brush.size.abs().min_element() / 2.0).min(0.5);
        // The inner vertex of a point, and then the outer one.
        let pair = |at: usize| [0, 1].map(|side| first + 2 * (at % count) as u32 + side);
        for at in 0..count {
            let [before, after] = [at + count - 1, at].map(|it| left_of(point(it), point(it + 1)));
            let inward = mitre(before, after).clamp_length_max(2.0 * MITRE_LIMIT) * area.signum();
            self.add(brush, point(at) + inward * inset, Vec2::X * (1.0 - 2.0 * inset));
            self.add(brush, point(at) - inward * 0.5, Vec2::X);
            self.join(pair(at), pair(at + 1));
        }
        if is_convex {
            let center = self.add(brush, Vec2::ZERO, Vec2::X * (1.0 - 2.0 * inset));
            self.indices.extend((0..count).flat_map(|at| [center, pair(at)[0], pair(at + 1)[0]]));
        } else {
            self.cutter.earcut(path.iter().map(|point| point.to_array()), &[], &mut self.ears);
            self.indices.extend(self.ears.iter().map(|at| pair(*at as usize)[0]));
        }
    }

    /// Draws a line along a path of two points or more. Its ends are square, unless it `is_closed`.
    pub fn stroke(&mut self, brush: &Brush, path: &[Vec2], width: f32, is_closed: bool) {
        let (brush, reach) = (&brush.reaching(vec2(width / 2.0, 0.5)), width / 2.0 + 0.5);
        let (count, mut first, mut last) = (path.len(), None, None);
        for (at, &point) in path.iter().enumerate() {
            let (from, to) = (path[(at + count - 1) % count], path[(at + 1) % count]);
            let [arrives, leaves] = match at {
                0 if !is_closed => self.end(brush, point, left_of(point, to), reach, -1.0),
                _ if !is_closed && at == count - 1 => {
                    self.end(brush, point, left_of(from, point), reach, 1.0)
                }
                _ => self.bend(brush, [from, point, to], reach),
            };
            if let Some(last) = last.replace(leaves) {
                self.join(last, arrives);
            }
            first.get_or_insert(arrives);
        }
        if let (Some(last), Some(first), true) = (last, first, is_closed) {
            self.join(last, first);
        }
    }

    /// The soft end of a line, which lies `ahead` of it or behind. Returns where the line meets it.
    fn end(
        &mut self,
        brush: &Brush,
        point: Vec2,
        left: Vec2,
        reach: f32,
        ahead: f32,
    ) -> [[u32; 2]; 2] {
        let [inner, outer] = [0.0, 1.0].map(|faded| {
            let point = point - left.perp() * ahead * (faded - 0.5);
            [reach, -reach].map(|side| self.add(brush, point + left * side, vec2(side, faded)))
        });
        self.join(inner, outer);
        [inner; 2]
    }

    /// The left and right vertices at which a line arrives at a bend, and those from which it leaves.
    fn bend(&mut self, brush: &Brush, [from, point, to]: [Vec2; 3], reach: f32) -> [[u32; 2]; 2] {
        let (before, after) = (left_of(from, point), left_of(point, to));
        let (tip, sides) = (mitre(before, after), [reach, -reach]);
        let mut add = |left: Vec2, side: f32| self.add(brush, point + left * side, Vec2::X * side);
        if tip.length() <= MITRE_LIMIT && before.dot(after) > -0.99 {
            return [sides.map(|side| add(tip, side)); 2];
        }
        // The inner edges meet, unless that is further off than either part is long.
        let meets = before.dot(after) > -0.99
            && tip.length() * reach < point.distance(from).min(point.distance(to));
        let (turn, center) = (before.angle_to(after), add(Vec2::ZERO, 0.0));
        let outer = usize::from(turn > 0.0);
        let rows = [before, after].map(|left| {
            [0, 1].map(|it| add(if meets && it != outer { tip } else { left }, sides[it]))
        });
        let steps = segments(reach, turn);
        let mut last = rows[0][outer];
        for step in 1..=steps {
            let left = Vec2::from_angle(turn * step as f32 / steps as f32).rotate(before);
            let next = self.add(brush, point + left * sides[outer], Vec2::X * sides[outer]);
            self.indices.extend([center, std::mem::replace(&mut last, next), next]);
        }
        self.indices.extend(rows.into_iter().flat_map(|[left, right]| [left, right, center]));
        rows
    }

    fn add(&mut self, brush: &Brush, point: Vec2, edge: Vec2) -> u32 {
        self.vertices.push(brush.vertex(point, edge));
        self.vertices.len() as u32 - 1
    }

    fn join(&mut self, [a, b]: [u32; 2], [c, d]: [u32; 2]) {
        self.indices.extend([a, b, c, c, b, d]);
    }
}

/// How many straight pieces keep within a sixth of a pixel of an arc.
pub fn segments(radius: f32, angle: f32) -> u32 {
    ((PI * (3.0 * radius).sqrt()).clamp(8.0, 512.0) * angle.abs() / TAU) as u32 + 1
}

fn left_of(from: Vec2, to: Vec2) -> Vec2 {
    (to - from).normalize_or_zero().perp()
}

/// The point that lies one unit along both of two normals.
fn mitre(before: Vec2, after: Vec2) -> Vec2 {
    (before + after) / (1.0 + before.dot(after)).max(1e-4)
}
