//! A world as a file. `docs/saves.md` has the format.
//!
//! Nothing in it follows from where things lie in a world's memory, and it carries its own schema,
//! so a later build can open it and [`migrate`](crate::migrate) it.

pub(crate) mod blueprint;
mod world;

use crate::State;
use crate::formats::wire::{Format, MAX_BYTES, Sink, Source, Unreadable};
use crate::migrate::Heritage;
use blueprint::Marks;

/// The magic, the version, two lengths and two checksums.
const HEAD_BYTES: usize = 28;

/// LZ4 cannot pack tighter than this.
const BEST_RATIO: usize = 255;

impl State {
    /// The bytes that [`save`](Self::save) writes.
    pub fn to_save(&self) -> Vec<u8> {
        let mut body = Vec::new();
        let Heritage { edition, spent_generation, .. } = **self.heritage();
        blueprint::write(self.blueprint(), Marks { edition, spent_generation }, &mut body);
        world::write(self, &mut body);
        let packed = lz4_flex::compress(&body);

        // The oldest version that can hold it, so that older builds open what they can.
        let version = if self.schema().sparse().next().is_some() { 2 } else { 1 };
        let mut file = Format::Save.start(version);
        file.put_u32(body.len() as u32);
        file.put_u32(packed.len() as u32);
        file.put_u32(crc32fast::hash(&packed));
        file.put_u32(crc32fast::hash(&file));
        file.extend_from_slice(&packed);
        file
    }

    /// The same as [`load`](Self::load), from bytes.
    pub fn from_save(file: &[u8]) -> Result<Self, Unreadable> {
        let body = unpack(file, Format::Save.after_start(file)?).map_err(Unreadable::Damaged)?;
        let mut source = Source(&body);
        let state = blueprint::read(&mut source).and_then(|(blueprint, marks)| {
            let mut state = world::read(blueprint.into(), &mut source)?;
            let Marks { edition, spent_generation } = marks;
            state
                .set_heritage(Heritage { edition, spent_generation, ..Heritage::default() }.into());
            Ok(state)
        });
        state
            .and_then(|state| source.finish().map(|()| state))
            .map_err(|cause| Unreadable::Damaged(Format::Save.damaged(&cause)))
    }
}

fn unpack(file: &[u8], after_start: &[u8]) -> Result<Vec<u8>, String> {
    let damaged = |cause: &str| Format::Save.damaged(cause);
    let mut source = Source(after_start);
    if file.len() < HEAD_BYTES {
        return Err(Format::Save.cut(file.len()));
    }
    let (len, packed_len) = (source.u32()? as usize, source.u32()? as usize);
    let (checksum, head_checksum) = (source.u32()?, source.u32()?);
    // The head has a checksum of its own, so that a damaged length is not taken for a cut.
    if head_checksum != crc32fast::hash(&file[..HEAD_BYTES - 4]) {
        return Err(damaged("the checksum of its head is wrong"));
    }
    if len > MAX_BYTES {
        let (size, limit) = (len >> 20, MAX_BYTES >> 20);
        return Err(format!("this save unpacks to {size} MiB; the limit is {limit} MiB"));
    }
    let packed = source.take(packed_len).map_err(|_| Format::Save.cut(file.len()))?;
    source.finish().map_err(|cause| damaged(&cause))?;
    if checksum != crc32fast::hash(packed) {
        return Err(damaged("its checksum is wrong"));
    }
    let body = (len / BEST_RATIO <= packed_len).then(|| lz4_flex::decompress(packed, len).ok());
    body.flatten().filter(|body| body.len() == len).ok_or_else(|| damaged("it does not unpack"))
}
