//! What has been played: a [`History`], and the rules for what goes into it.

use std::ops::RangeInclusive;
use std::sync::Arc;

use hotshot_api::Input;

use super::{Author, History, Mark, MarkKind, Tape};
use crate::State;
use crate::migrate::Heritage;

/// Equal marks closer than this are one: a slider makes one in every frame of a drag.
const SAME_MARK_TICKS: u64 = 60;

/// Which ticks are recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recording {
    /// All, except those of a large world that follow the clock.
    Auto,
    /// All.
    On,
    /// None.
    Off,
}

/// The ticks of one game that can be looked at again.
pub struct Timeline {
    history: History,
    recording: Recording,
    /// The size of the world whose last tick was too costly to record.
    skipped_bytes: Option<usize>,
    /// What the worlds had from each of these ticks on.
    heritages: Vec<(u64, Arc<Heritage>)>,
    /// From this tick on, nothing but ticks under today's code and data has changed the world.
    undisturbed_since: u64,
    /// That of the world that was kept last.
    revision: u64,
}

impl Timeline {
    pub(crate) fn new(recording: Recording) -> Self {
        let history = History::default();
        Self {
            history,
            recording,
            skipped_bytes: None,
            heritages: Vec::new(),
            undisturbed_since: 0,
            revision: 0,
        }
    }

    /// An empty one, which records the same ticks.
    pub(crate) fn another(&self) -> Self {
        Self::new(self.recording)
    }

    /// Changes what is recorded from `present` on.
    pub(crate) fn set_recording(&mut self, recording: Recording, present: &State) {
        (self.recording, self.skipped_bytes) = (recording, None);
        if recording == Recording::Off {
            self.history.clear();
        } else if self.range().is_none() {
            self.amend(present, Author::Host);
        }
    }

    /// Whether a tick of this world is to be recorded. One that is not leaves a gap, so the earlier
    /// ones go. `is_live` says that a player is waiting for the next.
    pub(crate) fn wants(&mut self, state: &State, is_live: bool) -> bool {
        let is_costly = self.recording == Recording::Auto && is_live && state.is_large();
        self.skipped_bytes = is_costly.then(|| state.lasting_bytes().len());
        if is_costly {
            self.history.clear();
        }
        !is_costly && self.recording != Recording::Off
    }

    /// Keeps the outcome of a tick that it [`wants`](Self::wants).
    /// `prelude` is the world that the tick set out from, if it [`lacks`](Self::lacks) that.
    pub(crate) fn record(
        &mut self,
        prelude: Option<(&State, Author)>,
        state: &State,
        input: &Input,
        by: Author,
    ) {
        self.history.record_by(prelude, state, input, by);
        self.kept(state);
    }

    /// Whether this world may differ from the last that was kept, as it does after a migration.
    pub(crate) fn lacks(&self, state: &State) -> bool {
        state.revision() != self.revision && self.range().is_some()
    }

    pub(crate) fn tape(&self) -> &Tape {
        &self.history.tape
    }

    /// Keeps a change that no tick made. Later ticks go.
    pub(crate) fn amend(&mut self, state: &State, by: Author) {
        self.undisturbed_since = state.tick();
        if self.recording != Recording::Off && self.skipped_bytes.is_none() {
            self.history.amend_by(state, by);
            self.kept(state);
        }
    }

    fn kept(&mut self, state: &State) {
        self.revision = state.revision();
        let (tick, first) = (state.tick(), self.range().map_or(u64::MAX, |range| *range.start()));
        let up_to =
            |heritages: &[(u64, _)], tick| heritages.partition_point(|(from, _)| *from <= tick);
        self.heritages
            .truncate(tick.checked_sub(1).map_or(0, |before| up_to(&self.heritages, before)));
        if self.heritages.last().is_none_or(|(_, last)| !Arc::ptr_eq(last, state.heritage())) {
            self.heritages.push((tick, state.heritage().clone()));
        }
        self.heritages.drain(..up_to(&self.heritages, first).saturating_sub(1));
    }

    /// Marks a change of code or data. A world that was too large to record gets another chance.
    pub(crate) fn rules_changed(&mut self, present: &State, what: &str) {
        self.undisturbed_since = present.tick();
        if !present.is_large() {
            self.set_recording(self.recording, present);
        }
        self.mark(present.tick(), MarkKind::Reload, what);
    }

    /// Notes that play goes on from an earlier tick.
    pub(crate) fn go_back_to(&mut self, tick: u64) {
        self.undisturbed_since = self.undisturbed_since.min(tick);
    }

    pub(crate) fn is_undisturbed_since(&self, tick: u64) -> bool {
        self.undisturbed_since <= tick
    }

    /// Whether this world is one of its own, as after a quick-load.
    pub(crate) fn leads_to(&mut self, state: &State) -> bool {
        self.history.state_at(state.tick()).is_ok_and(|then| then.hash() == state.hash())
    }

    pub(crate) fn mark(&mut self, tick: u64, kind: MarkKind, text: &str) {
        let repeats = self.marks().last().is_some_and(|last| {
            last.kind == kind && last.text == text && last.tick.abs_diff(tick) < SAME_MARK_TICKS
        });
        if !repeats && self.range().is_some_and(|range| range.contains(&tick)) {
            self.history.mark(tick, kind, text);
        }
    }

    /// What happened when, in the order that it was marked.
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
    pub(crate) fn state_at(&mut self, tick: u64) -> Result<State, String> {
        self.why_off().map_or(Ok(()), Err)?;
        let mut state = self.history.state_at(tick)?;
        if let Some((_, heritage)) = self.heritages.iter().rfind(|(from, _)| *from <= tick) {
            state.set_heritage(heritage.clone());
        }
        Ok(state)
    }

    /// The inputs that led to each of these ticks, as far as they are recorded.
    pub(crate) fn inputs(&mut self, ticks: RangeInclusive<u64>) -> Vec<Input> {
        self.history.inputs(ticks)
    }

    /// The bytes in use.
    pub fn memory(&self) -> usize {
        self.history.memory()
    }
}
