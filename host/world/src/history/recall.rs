//! Gets worlds and inputs back out of the history.

use std::ops::RangeInclusive;

use hotshot_api::Input;

use super::History;
use super::delta::{Image, PIECE};
use super::setting::Setting;
use super::tape::{Frame, Tape};
use crate::State;
use crate::input_bytes::InputBytes;

impl History {
    /// The world as it was at a tick, with the blueprint that it had then and with no effects.
    /// Nothing is dropped: the future goes only when the next tick is recorded.
    pub fn state_at(&mut self, tick: u64) -> Result<State, String> {
        let lack = || self.refusal.clone().unwrap_or_else(|| self.tape.lacks(tick));
        let target = self.tape.find(tick).ok_or_else(lack)?;
        let (frames, key) = (&self.tape.frames, self.tape.key_before(target));
        // Stepping forward goes on from the frame that is unpacked already.
        let held = self.unpacked.take();
        let held = (key..=target).find(|place| Some(frames[*place].start) == held);

        let mut setting = Vec::new();
        for frame in frames.range(..=target).skip(held.map_or(key, |held| held + 1)) {
            unpack_frame(&self.tape, frame, [&mut self.input, &mut self.world], &mut setting);
        }
        if !setting.is_empty() && self.setting.as_ref().is_none_or(|held| held.packed != setting) {
            self.setting = Some(Setting::unpack(&setting)?);
        }
        self.unpacked = Some(frames[target].start);

        let setting = self.setting.as_ref().expect("a key frame has a setting");
        let memory = &self.world.bytes[..frames[target].world_len];
        State::from_lasting_bytes(setting.blueprint.clone(), setting.seed, memory)
    }

    /// The input of the tick that led to the world at `tick`. For a world that no tick led to, it is
    /// the default.
    pub fn input_at(&mut self, tick: u64) -> Option<Input> {
        self.inputs(tick..=tick).pop()
    }

    /// The same for each of these ticks that the history has. To play a stretch again, take its
    /// inputs first: recording the first new tick drops the old ones.
    pub fn inputs(&mut self, ticks: RangeInclusive<u64>) -> Vec<Input> {
        let frames = &self.tape.frames;
        let first = frames.partition_point(|frame| frame.tick < *ticks.start());
        if first == frames.len() {
            return Vec::new();
        }
        let (mut image, mut part) = (Image::new(InputBytes::LEN), Vec::new());
        let (mut inputs, mut last_tick) = (Vec::new(), None);
        let from_key = frames.range(self.tape.key_before(first)..);
        for frame in from_key.take_while(|frame| frame.tick <= *ticks.end()) {
            let mut at = frame.start;
            self.tape.read(&mut at, &mut part);
            self.tape.read(&mut at, &mut part);
            unpack(&mut image, frame, 0, &part);
            // An amended tick has two frames, with the same input.
            if last_tick.replace(frame.tick) != Some(frame.tick) && ticks.contains(&frame.tick) {
                inputs.push(self.converter.read(&image.bytes).expect("these bytes were an input"));
            }
        }
        inputs
    }
}

/// Brings both images to this frame. `setting` gets the frame's, if it has one.
pub(super) fn unpack_frame(
    tape: &Tape,
    frame: &Frame,
    [input, world]: [&mut Image; 2],
    setting: &mut Vec<u8>,
) {
    let (mut at, mut part) = (frame.start, Vec::new());
    tape.read(&mut at, &mut part);
    if !part.is_empty() {
        std::mem::swap(setting, &mut part);
    }
    tape.read(&mut at, &mut part);
    unpack(input, frame, 0, &part);
    for start in (0..frame.world_len).step_by(PIECE) {
        tape.read(&mut at, &mut part);
        unpack(world, frame, start, &part);
    }
}

fn unpack(image: &mut Image, frame: &Frame, start: usize, packed: &[u8]) {
    if frame.is_key { image.unpack_key(start, packed) } else { image.unpack_delta(start, packed) }
}
