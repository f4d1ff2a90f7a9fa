//! Shapes. Each is one quad, however many triangles the host makes of it, so all chain alike.

use std::ops::Range;

use glam::{Vec2, Vec4};

use super::color_bytes;
use crate::abi::{Figure, MAX_PICTURES};
use crate::{Canvas, Picture, Quad, math};

/// Shapes are white and filled until they are given a [tint](Quad::tint) or an [outline](Quad::outline()).
///
/// ```
/// # use hotshot_api::glam::{Vec2, vec2, vec4};
/// # fn draw(canvas: &mut hotshot_api::Canvas, at: Vec2, charge: f32) {
/// canvas.rounded_rect(at, vec2(120.0, 40.0), 8.0).outline(2.0);
/// canvas.pie(at, 16.0, 0.0..charge * std::f32::consts::TAU).tint(vec4(1.0, 0.8, 0.2, 1.0)).glow();
/// # }
/// ```
impl Canvas<'_> {
    /// Draws a rectangle, centred on `position`.
    pub fn rect(&mut self, position: Vec2, size: Vec2) -> &mut Quad {
        self.push(Quad::SOLID, position, size)
    }

    /// Draws a rectangle whose corners have this radius.
    pub fn rounded_rect(&mut self, position: Vec2, size: Vec2, radius: f32) -> &mut Quad {
        self.figure(Figure { numbers: [radius, 0.0], ..of(Figure::ROUNDED) }, position, size)
    }

    /// Draws a line.
    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32) -> &mut Quad {
        let size = Vec2::new(width, from.distance(to));
        self.rect(from.midpoint(to), size).angle(math::angle_of(to - from))
    }

    /// Draws a disc.
    pub fn disc(&mut self, center: Vec2, radius: f32) -> &mut Quad {
        self.push(Quad::DISC, center, across(radius))
    }

    /// Draws the outline of a circle.
    pub fn circle(&mut self, center: Vec2, radius: f32, width: f32, color: Vec4) -> &mut Quad {
        self.disc(center, radius).outline(width).tint(color)
    }

    /// Draws a slice of a disc, from one [angle](crate::math) to another.
    pub fn pie(&mut self, center: Vec2, radius: f32, angles: Range<f32>) -> &mut Quad {
        let numbers = [angles.start, angles.end];
        self.figure(Figure { numbers, ..of(Figure::PIE) }, center, across(radius))
    }

    /// Draws a line along part of a circle.
    pub fn arc(&mut self, center: Vec2, radius: f32, angles: Range<f32>, width: f32) -> &mut Quad {
        let numbers = [angles.start, angles.end];
        self.figure(Figure { numbers, ..of(Figure::ARC) }, center, across(radius)).outline(width)
    }

    /// Draws a polygon. It may have hollows, but its sides must not cross. It turns about the middle
    /// of the box round it.
    pub fn polygon(&mut self, points: &[Vec2]) -> &mut Quad {
        self.through(points, Figure::POLYGON)
    }

    /// Draws a line through points, with no gap or overlap at its bends.
    pub fn polyline(&mut self, points: &[Vec2], width: f32) -> &mut Quad {
        self.through(points, Figure::POLYLINE).outline(width)
    }

    /// Draws a rectangle that goes from one colour to another. Turn it for any other direction.
    pub fn gradient(&mut self, position: Vec2, size: Vec2, bottom: Vec4, top: Vec4) -> &mut Quad {
        let colors = [bottom, top].map(color_bytes);
        self.figure(Figure { colors, ..of(Figure::GRADIENT) }, position, size)
    }

    /// Draws a disc that goes from one colour at its centre to another at its rim.
    pub fn radial_gradient(
        &mut self,
        center: Vec2,
        radius: f32,
        inner: Vec4,
        outer: Vec4,
    ) -> &mut Quad {
        let colors = [inner, outer].map(color_bytes);
        self.figure(Figure { colors, ..of(Figure::RADIAL) }, center, across(radius))
    }

    /// Draws a sprite as a panel of any size: its outer `border` pixels keep their thickness, which
    /// is a unit to a pixel unless [`outline`](Quad::outline()) gives another.
    #[track_caller]
    pub fn nine_slice(
        &mut self,
        sprite: impl Into<Picture>,
        position: Vec2,
        size: Vec2,
        border: f32,
    ) -> &mut Quad {
        let (source, numbers) = (self.list.number_of(&sprite.into()), [border, 0.0]);
        self.figure(Figure { source, numbers, ..of(Figure::NINE_SLICE) }, position, size)
    }

    fn through(&mut self, points: &[Vec2], kind: u16) -> &mut Quad {
        let first = points.first().copied().unwrap_or_default();
        let (min, max) =
            points.iter().fold((first, first), |(min, max), it| (min.min(*it), max.max(*it)));
        let (center, size) = (min.midpoint(max), (max - min).max(Vec2::splat(1e-6)));
        let row = self.list.write_detail(&mut |room| {
            let mut shares = points.iter().map(|point| ((*point - center) / size).to_array());
            shares.try_for_each(|share| room.put(bytemuck::bytes_of(&share)))
        });
        let Some(source) = row else { return &mut self.spare.0 };
        self.figure(Figure { source, ..of(kind) }, center, size)
    }

    pub(super) fn figure(&mut self, figure: Figure, position: Vec2, size: Vec2) -> &mut Quad {
        match self.list.add_detail(&[figure]) {
            Some(row) => self.push(MAX_PICTURES as u16 + row, position, size),
            None => &mut self.spare.0,
        }
    }
}

pub(super) fn of(kind: u16) -> Figure {
    Figure { kind, ..Figure::default() }
}

pub(super) fn across(radius: f32) -> Vec2 {
    Vec2::splat(2.0 * radius)
}
