//! Follows one field along a tape. It has its own images, so the history's stay as they are.

use std::sync::Arc;

use hotshot_api::Input;
use hotshot_api::abi::Header;
use serde_json::Value;

use super::delta::Image;
use super::recall::unpack_frame;
use super::setting::Setting;
use super::tape::Tape;
use super::{Author, Gauge, Subject};
use crate::State;
use crate::input_bytes::InputBytes;

pub struct Reader {
    pub subject: Subject,
    world: Image,
    world_len: usize,
    input: Image,
    setting: Option<Setting>,
    /// `None` while the worlds cannot have the subject.
    gauge: Option<Arc<Gauge>>,
    /// The moment of the frame that is unpacked.
    held: Option<u64>,
}

/// The subject in one world.
pub struct Sample {
    pub tick: u64,
    pub author: Author,
    gauge: Option<Arc<Gauge>>,
    bytes: Option<Vec<u8>>,
}

impl Sample {
    pub fn of(subject: &Subject, state: &State, author: Author) -> Self {
        Self::new(subject.gauge(state).ok().map(Arc::new), state.bytes(), author)
    }

    fn new(gauge: Option<Arc<Gauge>>, world: &[u8], author: Author) -> Self {
        let Header { tick, .. } = bytemuck::pod_read_unaligned(&world[..size_of::<Header>()]);
        Self { tick, author, bytes: gauge.as_ref().and_then(|gauge| gauge.bytes(world)), gauge }
    }

    pub fn value(&self) -> Option<Value> {
        self.gauge.as_ref()?.value(self.bytes.as_ref()?)
    }

    /// Bytes can differ where values do not, but are much quicker to compare.
    pub fn differs_from(&self, other: &Self) -> bool {
        let gauges = [self, other].map(|sample| sample.gauge.as_ref().map(Arc::as_ptr));
        (gauges[0] != gauges[1] || self.bytes != other.bytes) && self.value() != other.value()
    }
}

impl Reader {
    pub fn new(subject: Subject) -> Self {
        let (world, input) = (Image::default(), Image::new(InputBytes::LEN));
        Self { subject, world, world_len: 0, input, setting: None, gauge: None, held: None }
    }

    /// The subject in the frame at `place`. The next frame is the cheapest to read.
    pub fn read(&mut self, tape: &Tape, place: usize) -> Result<Sample, String> {
        let (frames, held) = (&tape.frames, self.held.take());
        let is_start =
            |place: &usize| frames[*place].is_key || Some(frames[place - 1].moment) == held;
        let (first, frame) = ((0..=place).rfind(is_start).unwrap_or(0), frames[place]);
        if frame.world_len > self.world.bytes.len() {
            self.world = Image::new(frame.world_len);
        }
        let mut setting = Vec::new();
        for frame in frames.range(first..=place) {
            unpack_frame(tape, frame, [&mut self.input, &mut self.world], &mut setting);
        }
        let is_new =
            !setting.is_empty() && self.setting.as_ref().is_none_or(|it| it.packed != setting);
        if is_new {
            self.setting = Some(Setting::unpack(&setting)?);
        }
        if std::mem::replace(&mut self.world_len, frame.world_len) != frame.world_len || is_new {
            self.gauge = self.subject.gauge(&self.state()?).ok().map(Arc::new);
        }
        self.held = Some(frame.moment);
        Ok(Sample::new(self.gauge.clone(), &self.world.bytes, frame.author))
    }

    /// The whole world that was last read.
    pub fn state(&self) -> Result<State, String> {
        let Setting { blueprint, seed, .. } = self.setting.as_ref().expect("a frame was read");
        State::from_lasting_bytes(blueprint.clone(), *seed, &self.world.bytes[..self.world_len])
    }

    /// The input that led to it.
    pub fn input(&self) -> Input {
        InputBytes::new().read(&self.input.bytes).expect("these bytes were an input")
    }
}
