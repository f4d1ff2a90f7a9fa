//! What a cell holds.

use std::fmt;

use super::{Map, Object, Properties};
use crate::Picture;
use crate::abi::levels::{FLIP_DIAGONAL, FLIP_X, FLIP_Y, FLIPS, PartRecord, TileRecord};

/// A tile of a tileset or a value of an IntGrid layer, and the way that it is mirrored.
#[derive(Clone, Copy)]
pub struct Tile<'w> {
    map: Map<'w>,
    pub(super) cell: u32,
}

impl<'w> Tile<'w> {
    #[inline]
    pub(super) fn in_cell(map: Map<'w>, cell: u32) -> Option<Self> {
        (cell & !FLIPS != 0).then_some(Self { map, cell })
    }

    #[inline]
    pub(super) fn record(self) -> TileRecord {
        self.map.records.item(self.map.record().tiles.offset, (self.cell & !FLIPS) - 1)
    }

    /// Its number in its tileset, as the editor shows it, or its IntGrid value.
    pub fn id(self) -> u32 {
        self.record().id
    }

    /// The name of its tileset, or of its IntGrid layer.
    pub fn tileset(self) -> &'w str {
        self.map.records.text(self.record().tileset)
    }

    /// Its class in Tiled. In LDtk, the name of its value, or else its first tag.
    pub fn class(self) -> &'w str {
        self.map.records.text(self.record().class)
    }

    /// Its properties. In LDtk each of its tags is a flag, and its custom data is `data`.
    pub fn properties(self) -> Properties<'w> {
        Properties::new(self.map.records, self.record().properties)
    }

    /// The shapes from Tiled's collision editor, counted from the middle of the unmirrored picture.
    pub fn shapes(self) -> impl Iterator<Item = Object<'w>> + Clone {
        Object::all(self.map, self.record().shapes)
    }

    /// Whether it is mirrored left to right, top to bottom, and before those along its diagonal.
    pub fn flips(self) -> [bool; 3] {
        [FLIP_X, FLIP_Y, FLIP_DIAGONAL].map(|flip| self.cell & flip != 0)
    }

    /// The same tile with these [flips](Self::flips).
    #[must_use]
    pub fn with_flips(self, [x, y, diagonal]: [bool; 3]) -> Self {
        let flips = u32::from(x) * FLIP_X + u32::from(y) * FLIP_Y;
        Self { cell: self.cell & !FLIPS | flips | (u32::from(diagonal) * FLIP_DIAGONAL), ..self }
    }

    /// What it shows after `seconds`, unmirrored, for [`Canvas::sprite`](crate::Canvas::sprite).
    pub fn picture(self, seconds: f32) -> Option<Picture> {
        let top = self.parts((seconds * 1000.0) as u64).last();
        top.map(|part| part.picture).filter(|picture| !picture.sheet.sprite.is_empty())
    }

    #[inline]
    pub(super) fn parts(self, millis: u64) -> impl Iterator<Item = PartRecord> + use<'w> {
        let (records, TileRecord { frames, mut parts, .. }) = (self.map.records, self.record());
        if let Some(last) = frames.len.checked_sub(1) {
            let [length, _]: [u32; 2] = records.item(frames.offset, last);
            let now = (millis % u64::from(length.max(1))) as u32;
            if let Some([_, cell]) = records.search(frames, |[until, _]: [u32; 2]| until <= now) {
                parts = Self { cell, ..self }.record().parts;
            }
        }
        records.all(parts)
    }
}

impl PartialEq for Tile<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.tileset(), self.id(), self.flips()) == (other.tileset(), other.id(), other.flips())
    }
}

impl fmt::Debug for Tile<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "tile {} of {}", self.id(), self.tileset())
    }
}
