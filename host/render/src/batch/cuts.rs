//! Copies of parts of sprites, made when they are first drawn, in the room that the sprites leave.
//!
//! A copy has a border of its own, so a frame never picks up its neighbour on the sheet. A shrunken
//! copy is a mipmap. Neither needs anything of the shaders.

use std::collections::HashMap;

use crate::art::{Atlas, Bitmap, Region, Room, Slot, Sprite, needs_own_page};

/// Once this many texels have been added, the copies that are out of use go.
const SWEEP_TEXELS: usize = 1 << 20;
/// What the smallest copy counts as.
const LEAST_TEXELS: usize = 256;
/// Between two sweeps, no more than this many are added.
const MOST_TEXELS: usize = 64 << 20;

struct Cut {
    region: Region,
    slot: Slot,
    last_used: u64,
}

#[derive(Default)]
pub struct Cuts {
    /// Taken from the atlas at the first copy.
    room: Option<Room>,
    /// By the part of the atlas that was copied, and the size of the copy.
    known: HashMap<(Region, [u16; 2]), Cut>,
    /// What the texture still has to be given.
    pub fresh: Vec<(Region, Bitmap)>,
    frame: u64,
    added: usize,
}

impl Cuts {
    /// Forgets every copy, because the atlas has changed.
    pub fn clear(&mut self) {
        *self = Self::default();
    }

    pub fn begin_frame(&mut self) {
        if let Some(room) = self.room.as_mut().filter(|_| self.added >= SWEEP_TEXELS) {
            let stale = self.known.extract_if(|_, cut| cut.last_used != self.frame);
            stale.for_each(|(_, cut)| room.give_back(cut.slot));
            self.added = 0;
        }
        self.frame += 1;
    }

    /// A copy of `part` of a sprite, of this size. With no room for one, it is the part itself.
    pub fn get(&mut self, atlas: &Atlas, sprite: &Sprite, part: Region, size: [u16; 2]) -> Region {
        // A window that scrolls over a large picture would take a new texture in every frame.
        if size == part.size && (part == sprite.region || needs_own_page(size)) {
            return part;
        }
        if let Some(cut) = self.known.get_mut(&(part, size)) {
            cut.last_used = self.frame;
            return cut.region;
        }
        if self.added > MOST_TEXELS {
            return part;
        }
        self.added += LEAST_TEXELS.max(usize::from(size[0]) * usize::from(size[1]));
        let room = self.room.get_or_insert_with(|| atlas.room.clone());
        let (region, slot) = room.take(size);
        let corner = [0, 1].map(|axis| part.origin[axis] - sprite.region.origin[axis]);
        self.fresh.push((region, sprite.bitmap.cut(corner, part.size, size)));
        self.known.insert((part, size), Cut { region, slot, last_used: self.frame });
        region
    }
}
