//! Packs one piece of memory: whole for a key frame, or else as what changed since the last frame.
//!
//! Most words do not change in a tick, and those that do mostly change by as much as last time: a
//! bullet flies straight, a timer counts down. So a delta holds, for each changed word, only how its
//! step differs from its last step, which often fits one byte. Wrapping sums keep this exact.
//!
//! ```text
//! for each 64 bytes that changed:  | blocks skipped | a bit for each word | one number a bit |
//! ```

use lz4_flex::block::{CompressTable, compress_into_with_table, decompress_into};

/// The most that is packed at a time.
pub const PIECE: usize = 64 << 10;
/// The most that a piece can pack to: five bytes for a word, and four more for a block.
pub const PACKED_PIECE: usize = PIECE / BLOCK * (5 * WORDS + 4);

const BLOCK: usize = 64;
const WORDS: usize = BLOCK / 4;

/// Some memory as one frame had it, and each word's last step.
#[derive(Default)]
pub struct Image {
    pub bytes: Vec<u8>,
    steps: Vec<u32>,
}

impl Image {
    /// An image of `len` bytes, a multiple of 64. It takes twice that much memory.
    pub fn new(len: usize) -> Self {
        Self { bytes: vec![0; len], steps: vec![0; len / 4] }
    }

    fn part(&mut self, start: usize, len: usize) -> (&mut [u8], &mut [u32]) {
        (&mut self.bytes[start..][..len], &mut self.steps[start / 4..][..len / 4])
    }

    /// Takes `new` as the bytes from `start` on, and packs it whole. Returns the packed length.
    pub fn pack_key(
        &mut self,
        start: usize,
        new: &[u8],
        table: &mut CompressTable,
        out: &mut [u8],
    ) -> usize {
        let (bytes, steps) = self.part(start, new.len());
        bytes.copy_from_slice(new);
        steps.fill(0);
        compress_into_with_table(new, out, table).expect("room for the worst case")
    }

    pub fn unpack_key(&mut self, start: usize, packed: &[u8]) {
        let len = decompress_into(packed, &mut self.bytes[start..]).expect("what `pack_key` wrote");
        self.part(start, len).1.fill(0);
    }

    /// Takes `new` as the bytes from `start` on, and packs what changed. Returns the packed length.
    pub fn pack_delta(&mut self, start: usize, new: &[u8], out: &mut [u8]) -> usize {
        let (old, steps) = self.part(start, new.len());
        if old == new {
            return 0;
        }
        let (old, steps) = (old.as_chunks_mut::<BLOCK>().0, steps.as_chunks_mut::<WORDS>().0);
        let (mut end, mut next_block) = (0, 0);
        for (block, new) in new.as_chunks::<BLOCK>().0.iter().enumerate() {
            if old[block] == *new {
                continue;
            }
            let before: [u32; WORDS] = bytemuck::cast(std::mem::replace(&mut old[block], *new));
            let after: [u32; WORDS] = bytemuck::cast(*new);
            let mut changed = 0_u16;
            for word in 0..WORDS {
                changed |= u16::from(before[word] != after[word]) << word;
            }
            put_number((block - next_block) as u32, out, &mut end);
            next_block = block + 1;
            [out[end], out[end + 1]] = changed.to_le_bytes();
            end += 2;
            while changed != 0 {
                let word = changed.trailing_zeros() as usize;
                changed &= changed - 1;
                let step = after[word].wrapping_sub(before[word]);
                let surprise = step.wrapping_sub(steps[block][word]) as i32;
                steps[block][word] = step;
                // The sign goes in the lowest bit, so that small either way is short.
                put_number((surprise << 1 ^ surprise >> 31) as u32, out, &mut end);
            }
        }
        end
    }

    pub fn unpack_delta(&mut self, start: usize, packed: &[u8]) {
        let words = self.bytes[start..].as_chunks_mut::<4>().0;
        let steps = &mut self.steps[start / 4..];
        let (mut at, mut block) = (0, 0);
        while at < packed.len() {
            block += take_number(packed, &mut at) as usize;
            let mut changed = u16::from_le_bytes([packed[at], packed[at + 1]]);
            at += 2;
            while changed != 0 {
                let word = block * WORDS + changed.trailing_zeros() as usize;
                changed &= changed - 1;
                let folded = take_number(packed, &mut at);
                steps[word] = steps[word].wrapping_add(folded >> 1 ^ (folded & 1).wrapping_neg());
                words[word] =
                    u32::from_ne_bytes(words[word]).wrapping_add(steps[word]).to_ne_bytes();
            }
            block += 1;
        }
    }
}

/// Seven bits to a byte, lowest first; the top bit says that more follow.
#[inline(always)]
fn put_number(mut number: u32, out: &mut [u8], end: &mut usize) {
    while number >= 0x80 {
        out[*end] = number as u8 | 0x80;
        *end += 1;
        number >>= 7;
    }
    out[*end] = number as u8;
    *end += 1;
}

#[inline(always)]
fn take_number(packed: &[u8], at: &mut usize) -> u32 {
    let (mut number, mut shift) = (0, 0);
    loop {
        let byte = packed[*at];
        *at += 1;
        number |= u32::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return number;
        }
        shift += 7;
    }
}
