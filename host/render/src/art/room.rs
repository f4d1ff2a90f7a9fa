//! Which parts of the atlas are free. It has pages, and each is one texture.

use etagere::{AllocId, AllocatorOptions, AtlasAllocator, size2};

/// The side of a page that pictures share. Any driver has textures of this size.
const PAGE_SIDE: i32 = 4096;
/// A page fills its left half first, so most games need no more of a texture than that.
const COLUMN: u16 = 2048;
/// What is left to the letters at the top left of the first two pages. Few games need the second.
pub const GLYPH_AREAS: [[u16; 2]; 2] = [[COLUMN, 768], [COLUMN, PAGE_SIDE as u16]];

/// A rectangle of a page, in texels from its top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Region {
    pub origin: [u16; 2],
    pub size: [u16; 2],
    pub page: u16,
}

impl Region {
    /// The same with one more texel all round.
    pub fn with_border(self) -> Self {
        Self { origin: self.origin.map(|at| at - 1), size: self.size.map(|side| side + 2), ..self }
    }
}

/// Whether a picture of this size gets a page to itself.
pub fn needs_own_page([width, height]: [u16; 2]) -> bool {
    width.max(height) > COLUMN - 2 || u32::from(width) * u32::from(height) > 1 << 20
}

/// What to give a place back with.
#[derive(Clone, Copy)]
pub struct Slot(u16, Option<AllocId>);

#[derive(Clone)]
enum Page {
    Shared(AtlasAllocator),
    Own,
    Free,
}

#[derive(Clone)]
pub struct Room(Vec<Page>);

impl Default for Room {
    fn default() -> Self {
        let mut first = shared_page();
        first.allocate(size2(COLUMN.into(), GLYPH_AREAS[0][1].into()));
        Self(vec![Page::Shared(first), Page::Own])
    }
}

impl Room {
    /// A place for a picture of this size and its border, on the first page that has one.
    pub fn take(&mut self, size: [u16; 2]) -> (Region, Slot) {
        if needs_own_page(size) {
            let page = self.open(Page::Own);
            return (Region { origin: [1, 1], size, page }, Slot(page, None));
        }
        let found = (0..).zip(&mut self.0).find_map(|(page, room)| {
            let Page::Shared(room) = room else { return None };
            let place = room.allocate(size2(i32::from(size[0]) + 2, i32::from(size[1]) + 2))?;
            let origin = place.rectangle.min.to_array().map(|at| at as u16 + 1);
            Some((Region { origin, size, page }, Slot(page, Some(place.id))))
        });
        found.unwrap_or_else(|| {
            self.open(Page::Shared(shared_page()));
            self.take(size)
        })
    }

    pub fn give_back(&mut self, Slot(page, place): Slot) {
        match (&mut self.0[usize::from(page)], place) {
            (Page::Shared(room), Some(place)) => room.deallocate(place),
            (page, _) => *page = Page::Free,
        }
    }

    /// Whether anything has a place on this page.
    pub fn uses(&self, page: usize) -> bool {
        matches!(self.0.get(page), Some(Page::Shared(_) | Page::Own))
    }

    fn open(&mut self, page: Page) -> u16 {
        let free = self.0.iter().position(|page| matches!(page, Page::Free)).unwrap_or_else(|| {
            self.0.push(Page::Free);
            self.0.len() - 1
        });
        self.0[free] = page;
        free as u16
    }
}

fn shared_page() -> AtlasAllocator {
    let options =
        AllocatorOptions { num_columns: PAGE_SIDE / i32::from(COLUMN), ..Default::default() };
    AtlasAllocator::with_options(size2(PAGE_SIDE, PAGE_SIDE), &options)
}
