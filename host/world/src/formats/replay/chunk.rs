//! A replay is a row of chunks, each checked on its own, so that any whole beginning of one is good.
//!
//! ```text
//! | kind u8 | length u32 | check of those two u16 | body | checksum u32 |
//! ```
//!
//! A checksum goes on from the one before, so a chunk that is missing or out of place shows too.

use crc32fast::Hasher;

use crate::formats::wire::{Sink, Source};

/// The schema of `Input`.
pub const INPUT: u8 = b'I';
/// A save.
pub const WORLD: u8 = b'W';
/// What changed in the input and in the hashes.
pub const TICK: u8 = b'T';
/// The recording was closed.
pub const END: u8 = b'E';

const HEAD_BYTES: usize = 7;

/// The last chunk's checksum.
#[derive(Clone, Copy, Default)]
pub struct Chain(u32);

impl Chain {
    pub fn write(&mut self, kind: u8, body: &[u8], out: &mut Vec<u8>) {
        let start = out.len();
        out.push(kind);
        out.put_u32(body.len() as u32);
        let check = crc32fast::hash(&out[start..]) as u16;
        out.extend_from_slice(&check.to_le_bytes());
        out.extend_from_slice(body);
        let checksum = self.advance(body);
        out.put_u32(checksum);
    }

    /// The next chunk's kind and body, or `None` if the file stops before the end of it.
    pub fn read<'a>(&mut self, source: &mut Source<'a>) -> Result<Option<(u8, &'a [u8])>, String> {
        let Ok(head) = source.take(HEAD_BYTES) else { return Ok(None) };
        let mut rest = Source(&head[1..]);
        let len = rest.u32()?;
        // Without this check, a damaged length would be taken for a cut.
        if rest.u16()? != crc32fast::hash(&head[..5]) as u16 {
            return Err("the checksum of a chunk's head is wrong".to_owned());
        }
        let (Ok(body), Ok(checksum)) = (source.take(len as usize), source.u32()) else {
            return Ok(None);
        };
        if checksum != self.advance(body) {
            return Err("a checksum is wrong".to_owned());
        }
        Ok(Some((head[0], body)))
    }

    fn advance(&mut self, body: &[u8]) -> u32 {
        let mut hasher = Hasher::new_with_initial(self.0);
        hasher.update(body);
        self.0 = hasher.finalize();
        self.0
    }
}
