//! Where each sprite lies in the one texture. Its top rows are left to the letters.

use std::collections::BTreeMap;
use std::sync::Arc;

use etagere::{AllocId, AtlasAllocator, size2};

use super::picture::Picture;

/// Room for two pictures 1024 wide side by side, with their borders.
pub const ATLAS_WIDTH: u16 = 2112;
/// The rows that hold letters.
pub const GLYPH_ROWS: u16 = 768;
const MAX_HEIGHT: u16 = 8192;

/// A rectangle of the atlas, in texels from its top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Region {
    pub origin: [u16; 2],
    pub size: [u16; 2],
}

impl Region {
    /// The same with one more texel all round.
    pub fn with_border(self) -> Self {
        Self { origin: self.origin.map(|at| at - 1), size: self.size.map(|side| side + 2) }
    }
}

/// A picture and its place.
pub struct Sprite {
    pub region: Region,
    /// Fills the region with its border.
    pub pixels: Vec<[u8; 4]>,
    slot: AllocId,
}

/// The sprites, packed. A sprite keeps its place while others come and change.
#[derive(Clone)]
pub struct Atlas {
    room: AtlasAllocator,
    named: BTreeMap<String, Arc<Sprite>>,
    white: Arc<Sprite>,
    placeholder: Arc<Sprite>,
}

impl Default for Atlas {
    fn default() -> Self {
        let rows = MAX_HEIGHT - GLYPH_ROWS;
        let mut room = AtlasAllocator::new(size2(ATLAS_WIDTH.into(), rows.into()));
        let check = |at: usize| match (at % 32 / 8 + at / 32 / 8) % 2 {
            0 => [255, 0, 255, 255],
            _ => [0, 0, 0, 255],
        };
        let checks: Vec<[u8; 4]> = (0..32 * 32).map(check).collect();
        let [white, placeholder] =
            [Picture::new([1, 1], &[[255; 4]]), Picture::new([32, 32], &checks)]
                .map(|picture| place(&mut room, picture).expect("an empty atlas has room"));
        Self { room, named: BTreeMap::new(), white, placeholder }
    }
}

impl Atlas {
    /// Adds or replaces a sprite. If there is no room, nothing changes.
    pub fn insert(&mut self, name: &str, picture: Picture) -> Result<(), String> {
        let [width, height] = picture.size;
        let sprite = match self.named.get(name) {
            Some(old) if old.region.size == picture.size => {
                Arc::new(Sprite { region: old.region, pixels: picture.pixels, slot: old.slot })
            }
            old => {
                let mut room = self.room.clone();
                if let Some(old) = old {
                    room.deallocate(old.slot);
                }
                let sprite = place(&mut room, picture).ok_or_else(|| {
                    format!(
                        "no room for {width} x {height} more pixels: all sprites together must fit \
                         in {ATLAS_WIDTH} x {}. Scale some down",
                        MAX_HEIGHT - GLYPH_ROWS
                    )
                })?;
                self.room = room;
                sprite
            }
        };
        self.named.insert(name.to_owned(), sprite);
        Ok(())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.named.keys().map(String::as_str)
    }

    pub fn region(&self, name: &str) -> Option<Region> {
        self.named.get(name).map(|sprite| sprite.region)
    }

    /// A white point. Having no size is what tells the shader that a quad is a plain rectangle.
    pub fn white(&self) -> Region {
        Region { size: [0, 0], ..self.white.region }
    }

    /// What stands in for a sprite that does not exist.
    pub fn placeholder(&self) -> Region {
        self.placeholder.region
    }

    /// Every picture, the built-in ones too.
    pub fn sprites(&self) -> impl Iterator<Item = &Arc<Sprite>> {
        [&self.white, &self.placeholder].into_iter().chain(self.named.values())
    }

    /// The pictures that `old` does not have.
    pub fn changed_since<'a>(&'a self, old: &'a Self) -> impl Iterator<Item = &'a Arc<Sprite>> {
        let is_old = |name, new| old.named.get(name).is_some_and(|old| Arc::ptr_eq(old, new));
        self.named.iter().filter(move |(name, new)| !is_old(*name, new)).map(|(_, new)| new)
    }

    /// How tall the texture must be. Software GL keeps all of it in memory, used or not.
    pub fn height(&self) -> u16 {
        let ends = self.sprites().map(|sprite| sprite.region.origin[1] + sprite.region.size[1] + 1);
        ends.fold(GLYPH_ROWS, u16::max).next_multiple_of(256)
    }
}

fn place(room: &mut AtlasAllocator, picture: Picture) -> Option<Arc<Sprite>> {
    let [width, height] = picture.size.map(i32::from);
    let slot = room.allocate(size2(width + 2, height + 2))?;
    let corner = slot.rectangle.min;
    let origin = [corner.x as u16 + 1, corner.y as u16 + 1 + GLYPH_ROWS];
    let region = Region { origin, size: picture.size };
    Some(Arc::new(Sprite { region, pixels: picture.pixels, slot: slot.id }))
}
