//! Where each sprite lies in the one texture. Its top rows are left to the letters.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use etagere::{AllocId, AtlasAllocator, size2};
use hotshot_api::SpriteId;
use hotshot_world::folder::spellings;
use hotshot_world::names;

use super::bitmap::Bitmap;

/// Room for two pictures 1024 wide side by side, with their borders.
pub const ATLAS_WIDTH: u16 = 2112;
/// The rows that hold letters.
pub const GLYPH_ROWS: u16 = 768;
const MAX_HEIGHT: u16 = 8192;

/// A rectangle of the atlas, in texels from its top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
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

    /// How tall a texture must be to hold it. Software GL keeps all of one in memory, used or not.
    pub fn texture_height(self) -> u16 {
        (self.origin[1] + self.size[1] + 1).next_multiple_of(256)
    }
}

/// Which parts of the atlas below the letters are free.
#[derive(Clone)]
pub struct Room(AtlasAllocator);

impl Room {
    /// A place for a picture of this size and its border, and what to give it back with.
    pub fn take(&mut self, size: [u16; 2]) -> Option<(Region, AllocId)> {
        let slot = self.0.allocate(size2(i32::from(size[0]) + 2, i32::from(size[1]) + 2))?;
        let corner = slot.rectangle.min;
        let origin = [corner.x as u16 + 1, corner.y as u16 + 1 + GLYPH_ROWS];
        Some((Region { origin, size }, slot.id))
    }

    pub fn give_back(&mut self, slot: AllocId) {
        self.0.deallocate(slot);
    }
}

/// A picture and its place.
pub struct Sprite {
    pub region: Region,
    pub bitmap: Bitmap,
    file: PathBuf,
    slot: AllocId,
}

/// The sprites, packed. A sprite keeps its place while others come and change.
#[derive(Clone)]
pub struct Atlas {
    pub room: Room,
    named: HashMap<SpriteId, Arc<Sprite>>,
    /// The id in `named`, by each other spelling of its name.
    spellings: HashMap<SpriteId, SpriteId>,
    white: Arc<Sprite>,
    placeholder: Arc<Sprite>,
}

impl Default for Atlas {
    fn default() -> Self {
        let rows = MAX_HEIGHT - GLYPH_ROWS;
        let mut room = Room(AtlasAllocator::new(size2(ATLAS_WIDTH.into(), rows.into())));
        let check = |at: usize| match (at % 32 / 8 + at / 32 / 8) % 2 {
            0 => [255, 0, 255, 255],
            _ => [0, 0, 0, 255],
        };
        let checks: Vec<[u8; 4]> = (0..32 * 32).map(check).collect();
        let [white, placeholder] =
            [Bitmap::new([1, 1], &[[255; 4]]), Bitmap::new([32, 32], &checks)].map(|bitmap| {
                let (region, slot) = room.take(bitmap.size).expect("an empty atlas has room");
                Arc::new(Sprite { region, bitmap, file: PathBuf::new(), slot })
            });
        Self { room, named: HashMap::new(), spellings: HashMap::new(), white, placeholder }
    }
}

impl Atlas {
    /// Adds or replaces a sprite. If that fails, nothing changes.
    pub fn insert(
        &mut self,
        name: &str,
        file: &Path,
        bitmap: Bitmap,
        exists: impl Fn(&Path) -> bool,
    ) -> Result<(), String> {
        let (id, [width, height]) = (names::id(name), bitmap.size);
        let (region, slot) = match self.named.get(&id) {
            Some(old) if old.file != file && exists(&old.file) => {
                let other = old.file.display();
                return Err(format!("{other} is the sprite `{name}` already; rename one of them"));
            }
            Some(old) if old.region.size == bitmap.size => Some((old.region, old.slot)),
            Some(_) => self.take_in_place_of(bitmap.size, |old| old == id),
            None => self.room.take(bitmap.size),
        }
        // A deleted sprite stays in use, as any last good version does, until its room is needed.
        .or_else(|| {
            let gone = self.named.iter().filter(|(_, sprite)| !exists(&sprite.file));
            let gone: HashSet<_> = gone.map(|(id, _)| *id).collect();
            self.take_in_place_of(bitmap.size, |old| old == id || gone.contains(&old))
        })
        .ok_or_else(|| {
            format!(
                "no room for {width} x {height} more pixels: all sprites together must fit in \
                 {ATLAS_WIDTH} x {}. Scale some down",
                MAX_HEIGHT - GLYPH_ROWS
            )
        })?;
        self.named.insert(id, Arc::new(Sprite { region, bitmap, file: file.to_owned(), slot }));
        let others = spellings(name).into_iter().filter(|other| other != name);
        self.spellings.extend(others.map(|other| (names::id(&other), id)));
        Ok(())
    }

    /// Drops some sprites and takes a place, unless there would be no room even then.
    fn take_in_place_of(
        &mut self,
        size: [u16; 2],
        goes: impl Fn(SpriteId) -> bool,
    ) -> Option<(Region, AllocId)> {
        let mut room = self.room.clone();
        self.named.iter().filter(|(id, _)| goes(**id)).for_each(|(_, it)| room.give_back(it.slot));
        let place = room.take(size)?;
        self.named.retain(|id, _| !goes(*id));
        self.room = room;
        Some(place)
    }

    pub fn ids(&self) -> impl Iterator<Item = &SpriteId> {
        self.named.keys()
    }

    pub fn sprite(&self, id: SpriteId) -> Option<&Sprite> {
        self.named.get(&id).or_else(|| self.named.get(self.spellings.get(&id)?)).map(Arc::as_ref)
    }

    /// One white texel.
    pub fn white(&self) -> Region {
        self.white.region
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
        let is_old = |id, new| old.named.get(id).is_some_and(|old| Arc::ptr_eq(old, new));
        self.named.iter().filter(move |(id, new)| !is_old(*id, new)).map(|(_, new)| new)
    }

    /// How tall the texture must be.
    pub fn height(&self) -> u16 {
        self.sprites().map(|sprite| sprite.region.texture_height()).fold(GLYPH_ROWS, u16::max)
    }
}
