//! Small pictures that are made when they are first drawn: glyphs at their size on screen, and
//! the ramps of gradients.

use std::collections::HashMap;

use etagere::{AtlasAllocator, size2};
use glam::Vec2;

use super::Ink;
use crate::art::{Bitmap, GLYPH_AREAS, Region, needs_own_page};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key {
    /// Lengths are in quarter pixels, so that text that swells does not fill the atlas at once.
    Glyph {
        font: usize,
        id: u16,
        size: u16,
        outline: u16,
    },
    Gradient([[u8; 4]; 2]),
    Light,
}

/// An [`Ink`] in the atlas.
#[derive(Clone, Copy)]
pub struct Stamp {
    pub region: Region,
    pub offset: Vec2,
    pub size: Vec2,
    pub has_color: bool,
}

/// Those in the atlas.
pub struct Stamps {
    /// By page.
    rooms: Vec<AtlasAllocator>,
    known: HashMap<Key, Option<Stamp>>,
    /// What the texture still has to be given.
    pub fresh: Vec<(Region, Bitmap)>,
    /// Whether one has found no room.
    pub overflowed: bool,
}

impl Default for Stamps {
    fn default() -> Self {
        Self::on_pages(1)
    }
}

impl Stamps {
    /// None yet, with room on one page or two.
    pub fn on_pages(count: usize) -> Self {
        let room = |[width, height]: &[u16; 2]| {
            AtlasAllocator::new(size2((*width).into(), (*height).into()))
        };
        let rooms = GLYPH_AREAS[..count].iter().map(room).collect();
        Self { rooms, known: HashMap::new(), fresh: Vec::new(), overflowed: false }
    }

    /// The stamp of what `make` gives, unless that is nothing or there is no room for it.
    pub fn get(&mut self, key: Key, make: impl FnOnce() -> Option<Ink>) -> Option<Stamp> {
        if let Some(stamp) = self.known.get(&key) {
            return *stamp;
        }
        if self.overflowed {
            return None;
        }
        let stamp = make().and_then(|Ink { bitmap, offset, size, has_color }| {
            let [width, height] = bitmap.size.map(i32::from);
            let mut rooms = (0..).zip(&mut self.rooms).filter(|_| !needs_own_page(bitmap.size));
            let place = rooms
                .find_map(|(page, it)| Some((page, it.allocate(size2(width + 2, height + 2))?)));
            self.overflowed = place.is_none();
            let (page, place) = place?;
            let origin = place.rectangle.min.to_array().map(|at| at as u16 + 1);
            let region = Region { origin, size: bitmap.size, page };
            self.fresh.push((region, bitmap));
            Some(Stamp { region, offset, size, has_color })
        });
        self.known.insert(key, stamp);
        stamp
    }
}
