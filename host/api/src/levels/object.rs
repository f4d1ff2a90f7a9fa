//! What is placed freely on a map, and the properties that anything on one can have.

use std::fmt;

use glam::{Vec2, Vec4};

use super::{Map, Records, Tile};
use crate::abi::Span;
use crate::abi::levels::ObjectRecord;

/// An object of Tiled's, or an entity of LDtk's.
#[derive(Clone, Copy, Debug)]
pub struct Object<'w> {
    /// What a property that refers to it holds: Tiled's number, or LDtk's iid.
    pub id: &'w str,
    /// Its name in Tiled. In LDtk, its field `name` or `Name`.
    pub name: &'w str,
    /// Its class or else its tile's, or its entity's identifier.
    pub class: &'w str,
    /// What kind of outline it has.
    pub shape: Shape,
    /// Its middle, as [`Canvas::sprite`](crate::Canvas::sprite) takes it.
    pub position: Vec2,
    /// Its width and height, or those of the box round its points.
    pub size: Vec2,
    /// Radians; positive turns left. Points have been turned already.
    pub angle: f32,
    /// The tile that it shows.
    pub tile: Option<Tile<'w>>,
    /// Its own, and then its template's and its tile's. What a text says is `text`.
    pub properties: Properties<'w>,
    /// Whether the editor hides it.
    pub is_hidden: bool,
    points: Span,
}

/// The outline of an [`Object`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "they are the editors' own words")]
pub enum Shape {
    Rectangle,
    Ellipse,
    Capsule,
    Point,
    Polygon,
    Polyline,
}

impl<'w> Object<'w> {
    pub(super) fn all(map: Map<'w>, span: Span) -> impl Iterator<Item = Self> + Clone {
        use Shape::*;
        map.records.all(span).map(move |record: ObjectRecord| Self {
            id: map.records.text(record.id),
            name: map.records.text(record.name),
            class: map.records.text(record.class),
            shape: [Rectangle, Ellipse, Capsule, Point, Polygon, Polyline][record.shape as usize],
            position: record.position,
            size: record.size,
            angle: record.angle,
            tile: Tile::in_cell(map, record.tile),
            properties: Properties::new(map.records, record.properties),
            is_hidden: record.is_hidden != 0,
            points: record.points,
        })
    }

    /// The corners of a polygon or a polyline, in the world.
    pub fn points(&self) -> impl ExactSizeIterator<Item = Vec2> + Clone + use<'w> {
        self.properties.records.all::<[f32; 2]>(self.points).map(Vec2::from)
    }

    /// Whether a point lies in its box, turned as it is.
    pub fn covers(&self, point: Vec2) -> bool {
        crate::math::rotate(point - self.position, -self.angle).abs().cmple(self.size / 2.0).all()
    }
}

/// Tiled's custom properties, or LDtk's fields. A member of a class is `stats.hp`, and an item of a
/// list is `path.0`. One that is not set is `None`.
#[derive(Clone, Copy)]
pub struct Properties<'w> {
    records: Records<'w>,
    span: Span,
}

impl<'w> Properties<'w> {
    pub(super) fn new(records: Records<'w>, span: Span) -> Self {
        Self { records, span }
    }

    /// Each name, with its value as text.
    pub fn iter(self) -> impl Iterator<Item = (&'w str, &'w str)> + Clone {
        let pairs = self.records.all::<[Span; 2]>(self.span);
        pairs.map(move |pair| pair.map(|span| self.records.text(span)).into())
    }

    /// A value of any type, as text.
    pub fn text(self, name: &str) -> Option<&'w str> {
        self.iter().find(|(its, _)| *its == name).map(|(_, text)| text)
    }

    /// A value that is a number.
    pub fn number(self, name: &str) -> Option<f32> {
        self.text(name)?.parse().ok()
    }

    /// Whether a value is there, and true.
    pub fn flag(self, name: &str) -> bool {
        self.text(name) == Some("true")
    }

    /// A colour, as a tint takes it. The editors write `#RRGGBB` or `#AARRGGBB`.
    pub fn color(self, name: &str) -> Option<Vec4> {
        let digits = self.text(name)?.strip_prefix('#').filter(|it| matches!(it.len(), 6 | 8))?;
        let [alpha, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
        let alpha = if digits.len() == 8 { alpha } else { u8::MAX };
        Some(Vec4::from([red, green, blue, alpha].map(f32::from)) / 255.0)
    }

    /// One of LDtk's points: the middle of its cell, in the world.
    pub fn point(self, name: &str) -> Option<Vec2> {
        let (x, y) = self.text(name)?.split_once(',')?;
        Some(Vec2::new(x.parse().ok()?, y.parse().ok()?))
    }
}

impl fmt::Debug for Properties<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_map().entries(self.iter()).finish()
    }
}
