//! Maps and animations, as the host hands them over whatever editor they came from.
//!
//! An answer starts with a [`MapRecord`], or with the [`Span`] of some [`TagRecord`]s. Each span counts
//! from that start, and nothing is aligned. Positions are the world's: pixels, with y up.

use glam::{IVec2, Vec2};

use super::Span;
use crate::{Data, Picture};

/// The side of a chunk, in cells. A chunk is a `u32` for each, row by row: 0 for an empty cell, or
/// else its flips and the place of its [`TileRecord`] plus one.
pub const CHUNK: i32 = 16;
/// In a cell: mirrored left to right.
pub const FLIP_X: u32 = 1 << 31;
/// In a cell: mirrored top to bottom.
pub const FLIP_Y: u32 = 1 << 30;
/// In a cell: before those, mirrored along the diagonal from its top left.
pub const FLIP_DIAGONAL: u32 = 1 << 29;
/// All three.
pub const FLIPS: u32 = FLIP_X | FLIP_Y | FLIP_DIAGONAL;

/// A map.
#[derive(Clone, Copy, Debug, Data)]
#[repr(C)]
pub struct MapRecord {
    /// Its bottom left and top right corners.
    pub bounds: [Vec2; 2],
    /// The colour that the editor shows behind it.
    pub background: [u8; 4],
    /// The farthest that any tile's picture reaches from the bottom left of its cell.
    pub reach: f32,
    /// Its [`LayerRecord`]s, back to front.
    pub layers: Span,
    /// Its [`TileRecord`]s.
    pub tiles: Span,
    /// A `[u32; 3]` for each tileset's key and tile's id, in order: those two, and a cell with that tile.
    pub index: Span,
    /// A `[Span; 2]` for each property: its name and its text.
    pub properties: Span,
    /// The spans of some questions of [`Ask::Miss`](super::Ask::Miss), on what is not shown as in the editor.
    pub warnings: Span,
}

/// A layer of cells or of objects. One of a single picture has one cell.
#[derive(Clone, Copy, Debug, Data)]
#[repr(C)]
pub struct LayerRecord {
    /// What its [`TileChange`]s know it by.
    pub key: u32,
    /// Text.
    pub name: Span,
    /// The same after the names of its groups, with a `/` after each.
    pub path: Span,
    /// As a map's.
    pub properties: Span,
    /// Its [`ObjectRecord`]s, back to front.
    pub objects: Span,
    /// The top left corner of the cell (0, 0).
    pub origin: Vec2,
    /// The size of a cell.
    #[default(Vec2::ONE)]
    pub cell: Vec2,
    /// The top left cell of the box that its chunks cover.
    pub first: IVec2,
    /// The columns and rows in that box.
    pub size: IVec2,
    /// The `u32` offset of each chunk, row by row, or 0 for an empty one.
    pub chunks: Span,
    /// As a map's, of the tiles that it has.
    pub reach: f32,
    /// Its tint and opacity.
    #[default([255; 4])]
    pub color: [u8; 4],
    /// The share of the view's distance from `anchor` by which it goes along with the view.
    pub drift: Vec2,
    /// See `drift`.
    pub anchor: Vec2,
    /// For each axis, 1 if its one cell is repeated along it.
    pub repeats: [u8; 2],
    /// For each axis, 1 if cells are drawn from the last to the first.
    pub reverses: [u8; 2],
    /// 1 if the editor hides it.
    pub is_hidden: u32,
}

/// What a cell can hold.
#[derive(Clone, Copy, Debug, Data)]
#[repr(C)]
pub struct TileRecord {
    /// The name of its tileset.
    pub tileset: Span,
    /// Its number there.
    pub id: u32,
    /// 1 if it is only drawn, and gameplay finds its cell empty.
    pub is_scenery: u32,
    /// Text.
    pub class: Span,
    /// As a map's.
    pub properties: Span,
    /// The [`ObjectRecord`]s that it collides by, from its middle.
    pub shapes: Span,
    /// Its [`PartRecord`]s, back to front.
    pub parts: Span,
    /// A `[u32; 2]` for each frame: the millisecond at which it ends, and a cell with the tile to show.
    pub frames: Span,
}

/// One picture of a tile.
#[derive(Clone, Copy, Debug, Data)]
#[repr(C)]
pub struct PartRecord {
    /// With no sprite, it is a plain rectangle.
    pub picture: Picture,
    /// Its bottom left corner, from that of the cell.
    pub offset: Vec2,
    /// Its width and height.
    pub size: Vec2,
    /// Its tint and opacity.
    #[default([255; 4])]
    pub color: [u8; 4],
    /// As a cell's.
    pub flips: u32,
}

/// See [`Object`](crate::Object).
#[derive(Clone, Copy, Debug, Data)]
#[repr(C)]
#[allow(missing_docs, reason = "they are that type's")]
pub struct ObjectRecord {
    pub id: Span,
    pub name: Span,
    pub class: Span,
    pub properties: Span,
    pub points: Span,
    pub position: Vec2,
    pub size: Vec2,
    pub angle: f32,
    /// As a cell.
    pub tile: u32,
    pub shape: u16,
    pub is_hidden: u16,
}

/// An animation.
#[derive(Clone, Copy, Debug, Data)]
#[repr(C)]
pub struct TagRecord {
    /// Text.
    pub name: Span,
    /// That of a frame.
    pub size: Vec2,
    /// The millisecond from which it stands still, or 0 if it never does.
    pub end: u32,
    /// The [`StepRecord`]s of one round.
    pub steps: Span,
}

/// A frame of an animation.
#[derive(Clone, Copy, Debug, Data)]
#[repr(C)]
pub struct StepRecord {
    /// The millisecond at which it ends.
    pub until: u32,
    /// What it shows.
    pub picture: Picture,
}

/// A cell that gameplay has changed. Saves hold these, so they go by names and not by places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Data)]
#[repr(C)]
pub struct TileChange {
    /// The [`short_key`] of its map's name and its layer's path.
    pub map_layer: u32,
    /// Its row.
    pub row: i32,
    /// Its column.
    pub column: i32,
    /// The [`short_key`] of its tileset's name, or 0 if it is now empty.
    pub tileset: u32,
    /// Its tile's id, with its flips.
    pub tile: u32,
}

/// A hash of a name. It is never 0.
pub const fn short_key(name: &str) -> u32 {
    let key = crate::describe::key(name);
    (key ^ key >> 32) as u32 | 1 << 31
}
