//! The ring buffer that frames are kept in. A frame is a row of parts, each a length and its bytes.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};

/// Two minutes, with an edit in every tick.
const MAX_FRAMES: usize = 16_384;

/// What the list of frames takes.
pub const INDEX_BYTES: usize = MAX_FRAMES * size_of::<Frame>();

/// One recorded world. Its parts are its setting, its input, and each piece of its memory.
#[derive(Clone, Copy)]
pub struct Frame {
    pub tick: u64,
    /// Where its first part is, counted in bytes ever written.
    pub start: u64,
    /// The length of the world's memory.
    pub world_len: usize,
    /// Whether it can be unpacked without the frames before it.
    pub is_key: bool,
    /// Greater than that of any earlier frame, on any tape.
    pub moment: u64,
    pub author: Author,
}

/// What made a recorded world out of the one before. Each number is [that of the code](crate::Code::number).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Author {
    /// Gameplay's `update`.
    Tick(u16),
    /// A scene's files, and gameplay's `start`.
    Start(u16),
    /// New code or data: a migration, and gameplay's `reloaded`.
    Reload(u16),
    /// The inspector, or a command.
    Edit,
    /// A save or a replay.
    Load,
    /// The host, giving the player their progress or taking a preview back.
    Host,
}

impl Frame {
    pub fn new(tick: u64, author: Author, world_len: usize, is_key: bool) -> Self {
        static MOMENTS: AtomicU64 = AtomicU64::new(0);
        let moment = MOMENTS.fetch_add(1, Ordering::Relaxed);
        Self { tick, start: 0, world_len, is_key, moment, author }
    }
}

/// Frames in the order of their ticks. The first is always a key frame.
#[derive(Clone)]
pub struct Tape {
    pub frames: VecDeque<Frame>,
    bytes: VecDeque<u8>,
    /// How many bytes have been dropped from the front.
    dropped: u64,
}

impl Tape {
    pub fn new() -> Self {
        Self { frames: VecDeque::with_capacity(MAX_FRAMES), bytes: VecDeque::new(), dropped: 0 }
    }

    /// Where the next part will be.
    pub fn end(&self) -> u64 {
        self.dropped + self.bytes.len() as u64
    }

    pub fn used(&self) -> usize {
        self.bytes.len()
    }

    pub fn capacity(&self) -> usize {
        self.bytes.capacity()
    }

    /// Changes the capacity, and drops the oldest frames if it must.
    pub fn resize(&mut self, capacity: usize) {
        while self.bytes.len() > capacity {
            if !self.drop_oldest() {
                self.truncate(0);
            }
        }
        self.bytes.shrink_to(capacity);
        self.bytes.reserve_exact(capacity - self.bytes.len());
    }

    /// Starts a frame. False if there is no room without dropping frames that it builds on.
    pub fn begin(&mut self, frame: Frame) -> bool {
        let room = self.frames.len() < MAX_FRAMES || self.drop_oldest();
        if room {
            self.frames.push_back(frame);
        }
        room
    }

    /// Adds a part to the newest frame. False as for [`begin`](Self::begin).
    pub fn push(&mut self, part: &[u8]) -> bool {
        while self.bytes.len() + 4 + part.len() > self.bytes.capacity() {
            if !self.drop_oldest() {
                return false;
            }
        }
        self.bytes.extend(&(part.len() as u32).to_ne_bytes());
        self.bytes.extend(part);
        true
    }

    /// Copies out the part at `at`, and moves on to the next.
    pub fn read(&self, at: &mut u64, part: &mut Vec<u8>) {
        let start = (*at - self.dropped) as usize + 4;
        let len = u32::from_ne_bytes(std::array::from_fn(|byte| self.bytes[start - 4 + byte]));
        let end = start + len as usize;
        let (front, back) = self.bytes.as_slices();
        let seam = front.len();
        part.clear();
        part.extend_from_slice(&front[start.min(seam)..end.min(seam)]);
        part.extend_from_slice(&back[start.saturating_sub(seam)..end.saturating_sub(seam)]);
        *at = self.dropped + end as u64;
    }

    /// The place of the last frame of this tick.
    pub fn find(&self, tick: u64) -> Option<usize> {
        let place = self.frames.partition_point(|frame| frame.tick <= tick).checked_sub(1)?;
        (self.frames[place].tick == tick).then_some(place)
    }

    /// The place of the frame of this moment, or else of the next.
    pub fn place_of(&self, moment: u64) -> Result<usize, usize> {
        self.frames.binary_search_by_key(&moment, |frame| frame.moment)
    }

    /// What to say of a tick that it does not have.
    pub fn lacks(&self, tick: u64) -> String {
        match self.frames.front().zip(self.frames.back()) {
            Some((Frame { tick: first, .. }, Frame { tick: last, .. })) => {
                format!("tick {tick} is not in the history, which has ticks {first} to {last}")
            }
            None => "the history is empty".to_owned(),
        }
    }

    /// The place of the key frame that the frame at `place` builds on.
    pub fn key_before(&self, place: usize) -> usize {
        self.frames.range(..=place).rposition(|frame| frame.is_key).unwrap_or(0)
    }

    /// Keeps only the first `count` frames.
    pub fn truncate(&mut self, count: usize) {
        if let Some(first_gone) = self.frames.get(count) {
            self.bytes.truncate((first_gone.start - self.dropped) as usize);
            self.frames.truncate(count);
        }
    }

    /// Drops the first key frame and those that build on it, unless they are all there is.
    pub fn drop_oldest(&mut self) -> bool {
        let Some(deltas) = self.frames.iter().skip(1).position(|frame| frame.is_key) else {
            return false;
        };
        self.frames.drain(..=deltas);
        let start = self.frames[0].start;
        self.bytes.drain(..(start - self.dropped) as usize);
        self.dropped = start;
        true
    }
}
