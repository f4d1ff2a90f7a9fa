//! Packs one piece of memory: whole for a key frame, or else as what changed since the last frame.
//!
//! Most words do not change in a tick, and those that do mostly change by as much as last time: a
//! bullet flies straight, a timer counts down. So each word is expected to take its last step again,
//! and a delta holds only the surprises: by how much a step differs, which often fits one byte.
//! Wrapping sums keep this exact.
//!
//! ```text
//! for each 64 bytes with a surprise:  | blocks skipped | a bit for each word | one number a bit |
//! ```

use std::array::from_fn;

use lz4_flex::block::{CompressTable, compress_into_with_table, decompress_into};

/// The most that is packed at a time.
pub const PIECE: usize = 64 << 10;
/// The most that a piece can pack to: five bytes for a word, and four more for a block.
pub const PACKED_PIECE: usize = PIECE / BLOCK * (5 * WORDS + 4);

const BLOCK: usize = 64;
const WORDS: usize = BLOCK / 4;

type Words = [u32; WORDS];

/// Some memory as one frame had it, and each word's last step.
#[derive(Default)]
pub struct Image {
    pub bytes: Vec<u8>,
    steps: Vec<Words>,
    /// For each block, whether any of its steps may be other than zero.
    moving: Vec<bool>,
}

impl Image {
    /// An image of `len` bytes, a multiple of 64. It takes twice that much memory.
    pub fn new(len: usize) -> Self {
        Self {
            bytes: vec![0; len],
            steps: vec![[0; WORDS]; len / BLOCK],
            moving: vec![false; len / BLOCK],
        }
    }

    fn part(
        &mut self,
        start: usize,
        len: usize,
    ) -> (&mut [[u8; BLOCK]], &mut [Words], &mut [bool]) {
        let blocks = start / BLOCK..(start + len) / BLOCK;
        (
            &mut self.bytes.as_chunks_mut().0[blocks.clone()],
            &mut self.steps[blocks.clone()],
            &mut self.moving[blocks],
        )
    }

    fn stop(&mut self, start: usize, len: usize) {
        let (_, steps, moving) = self.part(start, len);
        steps.as_flattened_mut().fill(0);
        moving.fill(false);
    }

    /// Takes `new` as the bytes from `start` on, and packs it whole. Returns the packed length.
    pub fn pack_key(
        &mut self,
        start: usize,
        new: &[u8],
        table: &mut CompressTable,
        out: &mut [u8],
    ) -> usize {
        self.bytes[start..][..new.len()].copy_from_slice(new);
        self.stop(start, new.len());
        compress_into_with_table(new, out, table).expect("room for the worst case")
    }

    pub fn unpack_key(&mut self, start: usize, packed: &[u8]) {
        let len = decompress_into(packed, &mut self.bytes[start..]).expect("what `pack_key` wrote");
        self.stop(start, len);
    }

    /// Takes `new` as the bytes from `start` on, and packs what changed. Returns the packed length.
    pub fn pack_delta(&mut self, start: usize, new: &[u8], out: &mut [u8]) -> usize {
        let (old, steps, moving) = self.part(start, new.len());
        if !moving.contains(&true) && old.as_flattened() == new {
            return 0;
        }
        let (mut end, mut next_block) = (0, 0);
        for (block, new) in new.as_chunks::<BLOCK>().0.iter().enumerate() {
            let [before, after]: [Words; 2] = [old[block], *new].map(bytemuck::cast);
            let step: Words = from_fn(|word| after[word].wrapping_sub(before[word]));
            if !std::mem::replace(&mut moving[block], any(&step)) && !moving[block] {
                continue;
            }
            let surprises: Words = from_fn(|word| step[word].wrapping_sub(steps[block][word]));
            old[block] = *new;
            if !any(&surprises) {
                continue;
            }
            steps[block] = step;
            let mut changed =
                (0..WORDS).fold(0, |bits, word| bits | u16::from(surprises[word] != 0) << word);
            put_number((block - next_block) as u32, out, &mut end);
            next_block = block + 1;
            [out[end], out[end + 1]] = changed.to_le_bytes();
            end += 2;
            while changed != 0 {
                let surprise = surprises[changed.trailing_zeros() as usize] as i32;
                changed &= changed - 1;
                // The sign goes in the lowest bit, so that small either way is short.
                put_number((surprise << 1 ^ surprise >> 31) as u32, out, &mut end);
            }
        }
        end
    }

    /// Moves the piece at `start` on by a frame, which even an empty delta does.
    pub fn unpack_delta(&mut self, start: usize, packed: &[u8]) {
        let (bytes, steps, moving) = self.part(start, PIECE.min(self.bytes.len() - start));
        let (mut at, mut block) = (0, 0);
        while at < packed.len() {
            block += take_number(packed, &mut at) as usize;
            let mut changed = u16::from_le_bytes([packed[at], packed[at + 1]]);
            at += 2;
            while changed != 0 {
                let step = &mut steps[block][changed.trailing_zeros() as usize];
                changed &= changed - 1;
                let folded = take_number(packed, &mut at);
                *step = step.wrapping_add(folded >> 1 ^ (folded & 1).wrapping_neg());
            }
            moving[block] = any(&steps[block]);
            block += 1;
        }
        for block in (0..moving.len()).filter(|block| moving[*block]) {
            let before: Words = bytemuck::cast(bytes[block]);
            let after: Words = from_fn(|word| before[word].wrapping_add(steps[block][word]));
            bytes[block] = bytemuck::cast(after);
        }
    }
}

/// With no branch, so that it takes a few vector instructions.
#[inline(always)]
fn any(words: &Words) -> bool {
    words.iter().fold(0, |all, word| all | word) != 0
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
