//! A replay that is being played.

use hotshot_api::Input;

use crate::{Cue, Divergence, Problem, Replay, State};

/// How far a replay has got.
pub struct Playback {
    replay: Replay,
    /// The input of a tick that has not ended well yet. After a fault it is given again.
    pending: Option<Input>,
    /// The world before that tick, where a copy is cheap.
    before: Option<State>,
    played: u64,
    diverged_at: Option<u64>,
}

impl Playback {
    pub(super) fn new(replay: Replay) -> Self {
        Self { replay, pending: None, before: None, played: 0, diverged_at: None }
    }

    /// What to do next, or `None` at the end.
    pub(super) fn next_cue(&mut self, present: &State) -> Result<Option<Cue>, Problem> {
        let cue =
            self.pending.map_or_else(|| self.replay.next_cue(), |it| Ok(Some(Cue::Tick(it))))?;
        if let Some(Cue::Tick(input)) = cue {
            let is_wanted = !self.has_diverged() && !present.is_large();
            (self.pending, self.before) =
                (Some(input), is_wanted.then(|| present.try_clone().ok()).flatten());
        }
        Ok(cue)
    }

    /// Takes the outcome of a tick. Returns the first divergence, from which the rest follow, and
    /// the world before it.
    pub(super) fn ticked(&mut self, state: &State) -> Option<(Divergence, Option<State>)> {
        (self.pending, self.played) = (None, self.played + 1);
        let mut divergence = (!self.has_diverged()).then(|| self.replay.check(state).err())??;
        divergence.entity = self.before.as_ref().and_then(|it| self.replay.culprit(it, state));
        self.diverged_at = Some(divergence.tick);
        Some((divergence, self.before.take()))
    }

    pub(super) fn has_ticks_left(&self) -> bool {
        self.played < self.replay.ticks()
    }

    pub(super) fn has_diverged(&self) -> bool {
        self.diverged_at.is_some()
    }

    /// The ticks played, the ticks in all, and the tick at which it went another way.
    pub fn progress(&self) -> (u64, u64, Option<u64>) {
        (self.played, self.replay.ticks(), self.diverged_at)
    }
}
