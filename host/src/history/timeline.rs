//! What has been played, and the place in it that is being looked at.

use std::ops::RangeInclusive;
use std::time::Instant;

use hotshot_api::Input;
use hotshot_world::{History, Mark, MarkKind, State};
use serde_json::{Value, json};

use crate::average::Average;

/// Recording reads all of the pools at every tick. Above this size the player would feel it.
const CHEAP_BYTES: usize = 2_000_000;

/// Equal marks closer than this are one: a slider makes one in every frame of a drag.
const SAME_MARK_TICKS: u64 = 60;

/// Which ticks are recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recording {
    /// All, except those of a large world that follow the clock.
    Auto,
    On,
    Off,
}

pub struct Timeline {
    history: History,
    recording: Recording,
    /// The size of the world whose last tick was too costly to record.
    skipped_bytes: Option<usize>,
    past: Option<Past>,
    record_time: Average,
    seek_time: Average,
}

/// A world out of the history.
pub struct Past {
    /// As it was, in the schema of its time.
    pub state: State,
    /// The same under today's code and data, which is all that they can draw or run.
    pub today: Result<State, String>,
    /// Whether it has been changed by hand since.
    pub is_edited: bool,
}

impl Timeline {
    pub fn new(recording: Recording) -> Self {
        Self {
            history: History::default(),
            recording,
            skipped_bytes: None,
            past: None,
            record_time: Average::default(),
            seek_time: Average::default(),
        }
    }

    /// Changes what is recorded from `present` on.
    pub fn set_recording(&mut self, recording: Recording, present: &State) {
        (self.recording, self.skipped_bytes) = (recording, None);
        if recording == Recording::Off {
            self.history.clear();
        } else if self.range().is_none() {
            self.amend(present);
        }
    }

    /// Keeps the outcome of a tick. `is_live` says that a player is waiting for the next one.
    pub fn record(&mut self, state: &State, input: &Input, is_live: bool) {
        let bytes = state.lasting_bytes().len();
        let is_costly = self.recording == Recording::Auto && is_live && bytes > CHEAP_BYTES;
        self.skipped_bytes = is_costly.then_some(bytes);
        if is_costly || self.recording == Recording::Off {
            return self.history.clear();
        }
        let start = Instant::now();
        self.history.record(state, input);
        self.record_time.add(start.elapsed());
    }

    /// Keeps a change that no tick made. Later ticks go.
    pub fn amend(&mut self, state: &State) {
        if self.recording != Recording::Off && self.skipped_bytes.is_none() {
            self.history.amend(state);
        }
    }

    /// Goes on from another world. Earlier ticks stay only if they led to it, as after a quick-load.
    pub fn jump_to(&mut self, state: &State) {
        (self.past, self.skipped_bytes) = (None, None);
        if !self.history.state_at(state.tick()).is_ok_and(|then| then.hash() == state.hash()) {
            self.history.clear();
        }
        self.amend(state);
    }

    pub fn mark(&mut self, tick: u64, kind: MarkKind, text: &str) {
        let repeats = self.marks().last().is_some_and(|last| {
            last.kind == kind && last.text == text && last.tick.abs_diff(tick) < SAME_MARK_TICKS
        });
        if !repeats && self.range().is_some_and(|range| range.contains(&tick)) {
            self.history.mark(tick, kind, text);
        }
    }

    pub fn marks(&self) -> &[Mark] {
        self.history.marks()
    }

    /// The ticks that can be looked at.
    pub fn range(&self) -> Option<RangeInclusive<u64>> {
        self.history.range()
    }

    /// Why nothing is being recorded, if so.
    pub fn why_off(&self) -> Option<String> {
        match (self.recording, self.skipped_bytes) {
            (Recording::Off, _) => Some("history is off".to_owned()),
            (_, Some(bytes)) => Some(format!(
                "history is off in play, because recording a world of {:.1} MB would slow it; step \
                 by hand, or turn history on",
                bytes as f64 / 1e6
            )),
            _ => self.history.refusal().map(str::to_owned),
        }
    }

    /// The world as it was at a tick.
    pub fn state_at(&mut self, tick: u64) -> Result<State, String> {
        if let Some(reason) = self.why_off() {
            return Err(reason);
        }
        let start = Instant::now();
        self.history.state_at(tick).inspect(|_| self.seek_time.add(start.elapsed()))
    }

    /// The inputs that led to each of these ticks, as far as they are recorded.
    pub fn inputs(&mut self, ticks: RangeInclusive<u64>) -> Vec<Input> {
        self.history.inputs(ticks)
    }

    /// What is being looked at, unless that is the present.
    pub fn past(&self) -> Option<&Past> {
        self.past.as_ref()
    }

    /// Looks at another world or, with `None`, at the present. Returns what was looked at before.
    pub fn look_at(&mut self, past: Option<Past>) -> Option<Past> {
        std::mem::replace(&mut self.past, past)
    }

    /// The bytes in use.
    pub fn memory(&self) -> usize {
        self.history.memory()
    }

    /// What recording a tick has cost lately.
    pub fn record_millis(&self) -> f64 {
        if self.why_off().is_some() { 0.0 } else { self.record_time.millis }
    }

    /// What `stats` says.
    pub fn to_json(&self) -> Value {
        let (from, to) = self.range().map(RangeInclusive::into_inner).unzip();
        let mark = |Mark { tick, kind, text }: &Mark| {
            let kind = format!("{kind:?}").to_lowercase();
            json!({ "tick": tick, "kind": kind, "text": text })
        };
        json!({
            "from": from,
            "to": to,
            "in_past": self.past.is_some(),
            "off": self.why_off(),
            "bytes": self.memory(),
            "max_bytes": History::CAP,
            "record_millis": self.record_millis(),
            "seek_millis": self.seek_time.millis,
            "marks": self.marks().iter().map(mark).collect::<Value>(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::world;

    fn play(timeline: &mut Timeline, state: &mut State, ticks: u64, is_live: bool) {
        for _ in 0..ticks {
            state.set_tick(state.tick() + 1);
            timeline.record(state, &Input::default(), is_live);
        }
    }

    #[test]
    fn a_large_world_is_recorded_only_when_stepped_or_when_asked() {
        let (mut timeline, mut state) = (Timeline::new(Recording::Auto), world(100_000));
        timeline.jump_to(&state);
        play(&mut timeline, &mut state, 2, true);
        assert_eq!(timeline.range(), None);
        assert!(timeline.state_at(1).err().unwrap().contains("MB would slow it"));

        play(&mut timeline, &mut state, 2, false);
        assert_eq!((timeline.range(), timeline.why_off()), (Some(3..=4), None));
        timeline.set_recording(Recording::On, &state);
        play(&mut timeline, &mut state, 2, true);
        assert_eq!(timeline.range(), Some(3..=6));
    }

    #[test]
    fn a_jump_keeps_only_a_past_that_led_to_it() {
        let (mut timeline, mut state) = (Timeline::new(Recording::Auto), world(4));
        timeline.jump_to(&state);
        play(&mut timeline, &mut state, 9, true);
        state.set_tick(5);
        timeline.jump_to(&state);
        assert_eq!(timeline.range(), Some(0..=5));
        state.spawn("rock", None).unwrap();
        timeline.jump_to(&state);
        assert_eq!(timeline.range(), Some(5..=5));
    }

    #[test]
    fn a_drag_leaves_one_mark() {
        let (mut timeline, mut state) = (Timeline::new(Recording::Auto), world(4));
        for _ in 0..30 {
            play(&mut timeline, &mut state, 1, true);
            timeline.mark(state.tick(), MarkKind::Edit, "set Body.radius");
        }
        timeline.mark(state.tick(), MarkKind::Fault, "panic");
        let marks: Vec<_> = timeline.marks().iter().map(|mark| (mark.tick, mark.kind)).collect();
        assert_eq!(marks, [(1, MarkKind::Edit), (30, MarkKind::Fault)]);
    }
}
