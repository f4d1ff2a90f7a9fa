//! Where each sprite lies in the textures.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hotshot_api::SpriteId;
use hotshot_world::folder::spellings;
use hotshot_world::names;

use super::bitmap::Bitmap;
use super::room::{Region, Room, Slot};

/// In all sprites together: 2 GiB of them.
const MAX_PIXELS: u64 = 1 << 29;

/// A picture and its place.
pub struct Sprite {
    pub region: Region,
    pub bitmap: Bitmap,
    file: PathBuf,
    slot: Slot,
}

/// The sprites, packed. A sprite keeps its place while others come and change.
#[derive(Clone)]
pub struct Atlas {
    pub room: Room,
    named: HashMap<SpriteId, Arc<Sprite>>,
    /// The id in `named`, by each other spelling of its name.
    spellings: HashMap<SpriteId, SpriteId>,
    /// How many the named ones have.
    pixels: u64,
    white: Arc<Sprite>,
    placeholder: Arc<Sprite>,
}

impl Default for Atlas {
    fn default() -> Self {
        let mut room = Room::default();
        let check = |at: usize| match (at % 32 / 8 + at / 32 / 8) % 2 {
            0 => [255, 0, 255, 255],
            _ => [0, 0, 0, 255],
        };
        let checks: Vec<[u8; 4]> = (0..32 * 32).map(check).collect();
        let [white, placeholder] =
            [Bitmap::new([1, 1], &[[255; 4]]), Bitmap::new([32, 32], &checks)].map(|bitmap| {
                let (region, slot) = room.take(bitmap.size);
                Arc::new(Sprite { region, bitmap, file: PathBuf::new(), slot })
            });
        Self {
            room,
            named: HashMap::new(),
            spellings: HashMap::new(),
            pixels: 0,
            white,
            placeholder,
        }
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
        let old = self.named.get(&id);
        if let Some(old) = old.filter(|old| old.file != file && exists(&old.file)) {
            let other = old.file.display();
            return Err(format!("{other} is the sprite `{name}` already; rename one of them"));
        }
        let mut going = Vec::from_iter(old.map(|_| id));
        let fits = |going: &[SpriteId]| {
            let freed: u64 = going.iter().map(|id| self.named[id].bitmap.area()).sum();
            self.pixels - freed + bitmap.area() <= MAX_PIXELS
        };
        if !fits(&going) {
            // A deleted sprite stays in use, as any last good version does, until its room is needed.
            let gone = self.named.iter().filter(|(other, it)| **other != id && !exists(&it.file));
            going.extend(gone.map(|(id, _)| *id));
        }
        if !fits(&going) {
            return Err(format!(
                "no room for {width} x {height} more pixels: all sprites together can have {} \
                 million. Scale some down",
                MAX_PIXELS / 1_000_000
            ));
        }
        for old in going.iter().filter_map(|id| self.named.remove(id)) {
            self.room.give_back(old.slot);
            self.pixels -= old.bitmap.area();
        }
        let (region, slot) = self.room.take(bitmap.size);
        self.pixels += bitmap.area();
        self.named.insert(id, Arc::new(Sprite { region, bitmap, file: file.to_owned(), slot }));
        let others = spellings(name).into_iter().filter(|other| other != name);
        self.spellings.extend(others.map(|other| (names::id(&other), id)));
        Ok(())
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
}
