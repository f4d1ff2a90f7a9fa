//! The recent past: every tick's world and input, exactly, within a fixed amount of memory.

mod condition;
mod curve;
mod delta;
mod reader;
mod recall;
mod setting;
mod subject;
mod tape;
mod timeline;

use std::ops::RangeInclusive;

use hotshot_api::{Input, TICK_RATE};
use lz4_flex::block::CompressTable;

use crate::State;
use crate::input_bytes::InputBytes;
pub use condition::Condition;
pub use curve::Curve;
use delta::{Image, PACKED_PIECE, PIECE};
pub(crate) use reader::{Reader, Sample};
use setting::Setting;
pub use subject::{Gauge, Subject};
pub use tape::Author;
use tape::Frame;
pub(crate) use tape::Tape;
pub use timeline::{Recording, Timeline};

/// Older ticks are dropped even if there is room for them.
const MAX_TICKS: u64 = 120 * TICK_RATE as u64;
/// A seek unpacks the frames since a key frame, so these two bound its time.
const KEY_TICKS: u64 = 4 * TICK_RATE as u64;
const KEY_BYTES: u64 = 2 << 20;
const MAX_MARKS: usize = 256;
const MAX_MARK_BYTES: usize = 256;
/// The frames' index, and a generous sum for the marks, the input and the buffers for one piece.
const FIXED_BYTES: usize = tape::INDEX_BYTES + (512 << 10);

/// The last two minutes, or as much of them as fits the cap.
///
/// | after | call |
/// |---|---|
/// | a tick | [`record`](Self::record) |
/// | a start, restart, load, scene change, spawn or `set` | [`amend`](Self::amend) |
/// | a migration or a seek | nothing |
///
/// A seek to the tick of a migration so shows the world as it was played, and resuming from there
/// migrates it again. A seek to the tick of an edit shows the edit, which resuming would else lose.
pub struct History {
    cap: usize,
    tape: Tape,
    marks: Vec<Mark>,
    refusal: Option<String>,

    // One frame, unpacked: what the next delta is taken against, and where a seek sets out from.
    world: Image,
    input: Image,
    setting: Option<Setting>,
    /// That frame's `start`, unless it is gone.
    unpacked: Option<u64>,

    converter: InputBytes,
    table: CompressTable,
    packed: Vec<u8>,
}

/// Something that happened at a tick, for the timeline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    /// When.
    pub tick: u64,
    /// What.
    pub kind: MarkKind,
    /// The details, cut to 256 bytes.
    pub text: String,
}

/// What a [`Mark`] marks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkKind {
    /// New code or data.
    Reload,
    /// A panic, crash or hang.
    Fault,
    /// A change by hand.
    Edit,
    /// Another scene, a restart or a load.
    Scene,
}

impl Default for History {
    fn default() -> Self {
        Self::new(Self::CAP)
    }
}

impl History {
    /// The default cap, in bytes.
    pub const CAP: usize = 64_000_000;

    /// An empty history that never takes more than `cap` bytes, or 1.2 MB if that is more.
    pub fn new(cap: usize) -> Self {
        Self {
            cap,
            tape: Tape::new(),
            marks: Vec::with_capacity(MAX_MARKS),
            refusal: None,
            world: Image::default(),
            input: Image::new(InputBytes::LEN),
            setting: None,
            unpacked: None,
            converter: InputBytes::new(),
            table: CompressTable::large(),
            packed: vec![0; PACKED_PIECE],
        }
    }

    /// Keeps the world that a tick has left, and the input that it had. If play has resumed from
    /// the past, the former future goes. Allocates only when the blueprint has changed.
    pub fn record(&mut self, state: &State, input: &Input) {
        self.record_by(None, state, input, Author::Tick(0));
    }

    /// The prelude is filed under the same tick, where no seek finds it.
    fn record_by(
        &mut self,
        prelude: Option<(&State, Author)>,
        state: &State,
        input: &Input,
        by: Author,
    ) {
        self.keep_until(state.tick().checked_sub(1));
        for (world, author) in prelude.into_iter().chain([(state, by)]) {
            self.write(world, input, state.tick(), author);
        }
    }

    /// Takes `state` as the world at its tick from now on, and drops any later ticks. If the history
    /// does not have that tick, it starts afresh there.
    pub fn amend(&mut self, state: &State) {
        self.amend_by(state, Author::Edit);
    }

    fn amend_by(&mut self, state: &State, by: Author) {
        let tick = state.tick();
        self.keep_until(Some(tick));
        let input = self.input_at(tick).unwrap_or_default();
        // An earlier amendment is replaced, so that dragging a slider does not use up the tape.
        let frames = &self.tape.frames;
        if frames.iter().nth_back(1).is_some_and(|frame| frame.tick == tick)
            && frames.back().is_some_and(|frame| frame.author == by)
        {
            self.truncate(frames.len() - 1);
        }
        self.write(state, &input, tick, by);
    }

    /// Forgets every tick and mark.
    pub fn clear(&mut self) {
        self.truncate(0);
        self.marks.clear();
    }

    /// The ticks that it has, if any.
    pub fn range(&self) -> Option<RangeInclusive<u64>> {
        Some(self.tape.frames.front()?.tick..=self.tape.frames.back()?.tick)
    }

    /// Why it has no ticks, if the world is too large for it.
    pub fn refusal(&self) -> Option<&str> {
        self.refusal.as_deref()
    }

    /// The bytes in use, buffers included.
    pub fn memory(&self) -> usize {
        FIXED_BYTES + 2 * self.world.bytes.len() + self.tape.used()
    }

    /// Marks a tick, once it is recorded. The newest 256 marks are kept, for as long as their ticks are.
    pub fn mark(&mut self, tick: u64, kind: MarkKind, text: &str) {
        if self.marks.len() == MAX_MARKS {
            self.marks.remove(0);
        }
        let text = text[..text.floor_char_boundary(MAX_MARK_BYTES)].to_owned();
        self.marks.push(Mark { tick, kind, text });
    }

    /// The marks, in the order that they were made.
    pub fn marks(&self) -> &[Mark] {
        &self.marks
    }

    /// Drops what comes after `tick`; or everything, if that would leave a gap before the next frame.
    fn keep_until(&mut self, tick: Option<u64>) {
        let count = tick.and_then(|tick| self.tape.find(tick)).map_or(0, |place| place + 1);
        if count < self.tape.frames.len() {
            self.truncate(count);
            self.marks.retain(|mark| count > 0 && Some(mark.tick) <= tick);
        }
    }

    fn truncate(&mut self, count: usize) {
        self.tape.truncate(count);
        self.unpacked.take_if(|start| *start >= self.tape.end());
    }

    fn write(&mut self, state: &State, input: &Input, tick: u64, author: Author) {
        let known = self.setting.as_ref().is_some_and(|setting| setting.describes(state));
        let mut new_setting = false;
        if !known {
            let setting = Setting::of(state);
            new_setting = self.setting.as_ref().is_none_or(|old| old.packed != setting.packed);
            (self.setting, self.refusal) = (Some(setting), None);
        }
        let world_len = state.lasting_bytes().len();
        if self.refusal.is_none() && (!known || world_len > self.world.bytes.len()) {
            self.share_out(world_len);
        }
        if self.refusal.is_some() {
            return;
        }

        let frame = Frame::new(tick, author, world_len, self.needs_key(world_len));
        if !self.write_frame(frame, state, input, new_setting) {
            self.truncate(0);
            if !self.write_frame(Frame { is_key: true, ..frame }, state, input, true) {
                return self.refuse(world_len);
            }
        }
        while tick - self.tape.frames[0].tick > MAX_TICKS + KEY_TICKS && self.tape.drop_oldest() {}
        let first = self.tape.frames[0].tick;
        self.marks.retain(|mark| mark.tick >= first);
    }

    /// Divides the cap between the tape and an image large enough for every world on it.
    fn share_out(&mut self, world_len: usize) {
        // One image takes two fifths at most, which leaves room for two key frames and their deltas.
        let spare = self.cap.saturating_sub(FIXED_BYTES);
        if world_len > spare / 5 {
            return self.refuse(world_len);
        }
        let needed =
            self.tape.frames.iter().map(|frame| frame.world_len).fold(world_len, usize::max);
        if needed != self.world.bytes.len() {
            (self.world, self.unpacked) = (Image::default(), None);
            self.tape.resize(spare - 2 * needed);
            self.world = Image::new(needed);
        }
    }

    fn refuse(&mut self, world_len: usize) {
        self.clear();
        self.tape.resize(0);
        self.world = Image::default();
        let (size, cap) = (world_len as f64 / 1e6, self.cap as f64 / 1e6);
        self.refusal = Some(format!(
            "there is no history, because a world of {size:.1} MB is too large for its {cap:.0} MB; \
             lower a capacity"
        ));
    }

    fn needs_key(&self, world_len: usize) -> bool {
        let frames = &self.tape.frames;
        let Some(last) = frames.back() else { return true };
        if self.unpacked != Some(last.start) || last.world_len != world_len {
            return true;
        }
        let key = self.tape.key_before(frames.len() - 1);
        let Some(first_delta) = frames.get(key + 1) else { return false };
        let key_bytes = first_delta.start - frames[key].start;
        let delta_bytes = self.tape.end() - first_delta.start;
        // The last term keeps one drop from taking most of a huge world's history.
        last.tick - frames[key].tick >= KEY_TICKS - 1
            || delta_bytes > KEY_BYTES.max(2 * key_bytes)
            || key_bytes + delta_bytes > self.tape.capacity() as u64 / 3
    }

    /// False if the tape has no room, which leaves half a frame on it.
    fn write_frame(
        &mut self,
        frame: Frame,
        state: &State,
        input: &Input,
        new_setting: bool,
    ) -> bool {
        let (memory, start) = (state.lasting_bytes(), self.tape.end());
        self.unpacked = Some(start);
        let (is_key, frame) = (frame.is_key, Frame { start, ..frame });
        let setting = self.setting.as_ref().filter(|_| is_key || new_setting);
        if !self.tape.begin(frame)
            || !self.tape.push(setting.map_or(&[], |setting| &setting.packed))
        {
            return false;
        }
        let mut pack = |image: &mut Image, start: usize, new: &[u8]| {
            let len = match is_key {
                true => image.pack_key(start, new, &mut self.table, &mut self.packed),
                false => image.pack_delta(start, new, &mut self.packed),
            };
            self.tape.push(&self.packed[..len])
        };
        pack(&mut self.input, 0, self.converter.of(input))
            && memory
                .chunks(PIECE)
                .enumerate()
                .all(|(piece, new)| pack(&mut self.world, piece * PIECE, new))
    }
}
