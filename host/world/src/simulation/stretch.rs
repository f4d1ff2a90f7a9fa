//! A part of the past that is played again and again.

use std::collections::BTreeMap;

use hotshot_api::Input;

use crate::formats::replay::hashes::Fields;
use crate::{State, Timeline};

/// At most this many ticks of each lap are held against the last.
const SAMPLES: u64 = 240;

/// It has its own copy of what it needs, because each lap writes over the history of the last.
pub struct Stretch {
    start: State,
    inputs: Vec<Input>,
    /// By tick, each field's hash in the last lap under today's code and data.
    last_lap: BTreeMap<u64, Vec<u32>>,
    /// The fields that those are of.
    fields: Option<Fields>,
    /// Whether this lap has been left alone since its start.
    is_undisturbed: bool,
}

impl Stretch {
    pub(super) fn cut(timeline: &mut Timeline, from: u64, to: u64) -> Result<Self, String> {
        if from >= to {
            return Err(format!("a loop must end after it starts, and {to} is not after {from}"));
        }
        timeline.state_at(to)?;
        let (start, inputs) = (timeline.state_at(from)?, timeline.inputs(from + 1..=to));
        let mut stretch =
            Self { start, inputs, last_lap: BTreeMap::new(), fields: None, is_undisturbed: true };
        if timeline.is_undisturbed_since(from) {
            for tick in from + 1..=to {
                if stretch.is_sampled(tick) {
                    stretch.drift(&timeline.state_at(tick)?);
                }
            }
        }
        Ok(stretch)
    }

    /// The tick that each lap sets out from.
    pub fn from(&self) -> u64 {
        self.start.tick()
    }

    /// The tick that it ends on.
    pub fn to(&self) -> u64 {
        self.from() + self.inputs.len() as u64
    }

    pub(super) fn start(&self) -> &State {
        &self.start
    }

    /// The inputs that lead on from a tick to the end. Outside the stretch there are none.
    pub(super) fn inputs_after(&self, tick: u64) -> &[Input] {
        let done = tick.checked_sub(self.from());
        done.and_then(|done| self.inputs.get(done as usize..)).unwrap_or_default()
    }

    pub(super) fn begin_lap(&mut self) -> &State {
        self.is_undisturbed = true;
        &self.start
    }

    /// An edit at the start holds for every lap. True if it was one.
    pub(super) fn edited(&mut self, state: &State) -> bool {
        self.forget_laps();
        let copy = state.try_clone().ok().filter(|copy| copy.tick() == self.from());
        copy.map(|copy| self.start = copy).is_some()
    }

    /// This lap and the next have a reason to go another way than the last.
    pub(super) fn forget_laps(&mut self) {
        (self.last_lap, self.fields, self.is_undisturbed) = (BTreeMap::new(), None, false);
    }

    fn is_sampled(&self, tick: u64) -> bool {
        self.to().abs_diff(tick).is_multiple_of((self.to() - self.from()).div_ceil(SAMPLES))
    }

    /// The first field in which this world differs from the last lap's, for no reason.
    pub(super) fn drift(&mut self, state: &State) -> Option<String> {
        if !self.is_undisturbed || !self.is_sampled(state.tick()) {
            return None;
        }
        let fields = self.fields.get_or_insert_with(|| Fields::of(&state.blueprint().schema));
        let mut hashes = Vec::new();
        fields.hash(state, &mut hashes);
        let last = self.last_lap.insert(state.tick(), hashes)?;
        fields.first_difference(&last, &self.last_lap[&state.tick()]).map(str::to_owned)
    }
}
