//! Going to the past, and playing on from it.

use std::time::{Duration, Instant};

use hotshot_api::Input;
use hotshot_world::{MarkKind, State};

use super::Game;
use crate::history::{Past, Stretch, Trails};
use crate::tools::control::Event;

pub(super) const NO_WORLD: &str = "there is no world yet, because no library has started";

/// What the trails may take of each frame, so that scrubbing stays smooth.
pub(super) const TRAILS_BUDGET: Duration = Duration::from_millis(6);

impl Game {
    /// The world that is being looked at: the past one, or else the engine's.
    pub(super) fn shown(&self) -> Result<&State, String> {
        let past = self.timeline.past().map(|past| &past.state);
        past.or(self.engine.state()).ok_or_else(|| NO_WORLD.to_owned())
    }

    /// Pauses, and looks at a tick or, with `None`, at the present.
    pub(super) fn seek(&mut self, tick: Option<u64>) -> Result<(), String> {
        let present = self.engine.state().ok_or(NO_WORLD)?;
        let then = tick.map(|tick| self.timeline.state_at(tick)).transpose()?;
        // The present is the better of two equal worlds, because it has its effects.
        let then = then.filter(|then| {
            then.tick() != present.tick() || then.blueprint() != present.blueprint()
        });
        let past = then.map(|state| self.past(state, false));
        self.timeline.look_at(past);
        self.trails.clear();
        (self.paused, self.status.draw_is_broken) = (true, false);
        Ok(())
    }

    fn past(&self, state: State, is_edited: bool) -> Past {
        let today =
            self.engine.migrated(&state).map(|migrated| migrated.state).map_err(|refusal| {
                format!(
                    "today's code and data cannot take the world of tick {}: {refusal}",
                    state.tick()
                )
            });
        Past { state, today, is_edited }
    }

    /// Moves along the recording by a tick. Beyond its end, that means running one.
    pub(super) fn nudge(&mut self, forward: bool) -> Result<(), String> {
        self.paused = true;
        let (tick, range) = (self.tick_count(), self.timeline.range());
        let target = if forward { tick + 1 } else { tick.saturating_sub(1) };
        match range {
            _ if Some(target) == self.engine.state().map(State::tick) => self.seek(None),
            Some(range) if range.contains(&target) => self.seek(Some(target)),
            _ if forward => self.step(1),
            Some(_) => Ok(()),
            None => self.seek(Some(target)),
        }
    }

    /// Makes the world that is being looked at the present. Its future goes with the next tick.
    pub(super) fn leave_past(&mut self) -> Result<(), String> {
        let Some(past) = self.timeline.past() else { return Ok(()) };
        let (today, is_edited) = (past.today.as_ref()?, past.is_edited);
        self.engine.adopt_state(today, today.seed()).map_err(|refusal| refusal.to_string())?;
        self.timeline.look_at(None);
        self.trails.clear();
        self.stop_replay();
        if is_edited {
            self.keep_edit("edited in the past");
        }
        Ok(())
    }

    /// Changes the world that is being looked at. In the past, that is only a trial until play
    /// resumes from it.
    pub(super) fn edit<T>(
        &mut self,
        what: &str,
        change: impl FnOnce(&mut State) -> Result<T, String>,
    ) -> Result<T, String> {
        let Some(past) = self.timeline.past() else {
            let outcome = change(self.engine.state_mut().ok_or(NO_WORLD)?)?;
            self.keep_edit(what);
            return Ok(outcome);
        };
        let mut state = past.state.try_clone()?;
        let outcome = change(&mut state)?;
        self.timeline.look_at(Some(self.past(state, true)));
        self.trails.outdate();
        Ok(outcome)
    }

    fn keep_edit(&mut self, what: &str) {
        let Some(state) = self.engine.state() else { return };
        self.timeline.amend(state);
        self.timeline.mark(state.tick(), MarkKind::Edit, what);
        if let Some(stretch) = self.stretch.as_mut().filter(|loop_| loop_.from() == state.tick())
            && let Ok(copy) = state.try_clone()
        {
            stretch.start = copy;
        }
    }

    /// Call this as soon as the code or the data have changed, before anything is drawn.
    pub(super) fn rules_changed(&mut self, what: &str) {
        if let Some(Past { state, is_edited, .. }) = self.timeline.look_at(None) {
            self.timeline.look_at(Some(self.past(state, is_edited)));
        }
        self.trails.outdate();
        self.timeline.mark(self.engine.state().map_or(0, State::tick), MarkKind::Reload, what);
    }

    /// Call this when the engine's world no longer follows from the last one.
    pub(super) fn world_replaced(&mut self, what: &str) {
        let Some(state) = self.engine.state() else { return };
        self.timeline.jump_to(state);
        self.timeline.mark(state.tick(), MarkKind::Scene, what);
        self.trails.clear();
        self.stretch = None;
        self.debug.paint(0, |_| {});
    }

    /// Goes to the start of a stretch, which repeats from now on. It neither pauses nor resumes.
    pub(super) fn start_loop(&mut self, from: u64, to: u64) -> Result<(), String> {
        let stretch = Stretch::cut(&mut self.timeline, from, to)?;
        let past = self.past(stretch.start.try_clone()?, false);
        past.today.as_ref()?;
        self.timeline.look_at(Some(past));
        self.trails.clear();
        self.stretch = Some(stretch);
        Ok(())
    }

    /// The loop's input for the next tick, after going back to its start if a lap is over.
    pub(super) fn loop_input(&mut self) -> Result<Option<Input>, String> {
        let mut tick = self.tick_count();
        let Some(stretch) = &self.stretch else { return Ok(None) };
        if stretch.inputs_after(tick).is_empty() {
            self.engine
                .adopt_state(&stretch.start, stretch.start.seed())
                .map_err(|refusal| format!("the loop cannot start again: {refusal}"))?;
            tick = stretch.from();
        }
        Ok(stretch.inputs_after(tick).first().copied())
    }

    pub(super) fn announce_lap(&mut self) {
        if let (Some(stretch), Some(state)) = (&self.stretch, self.engine.state())
            && state.tick() == stretch.to()
        {
            let hash = format!("{:016x}", state.hash());
            self.output.event(&Event::Looped { from: stretch.from(), to: stretch.to(), hash });
        }
    }

    /// Works on the trails from the past that is being looked at.
    pub(super) fn trace(&mut self, budget: Option<Duration>) -> Result<(), String> {
        let past = self.timeline.past().ok_or("trails start in the past; seek to a tick first")?;
        if self.trails.newest.is_none() {
            let state = past.today.as_ref()?.try_clone()?;
            let tick = state.tick();
            let mut inputs = self.timeline.inputs(tick + 1..=tick + Trails::TICKS as u64);
            // In the middle of a lap, the loop knows more of the future than the history does.
            if let Some(stretch) = &self.stretch {
                let known = stretch.inputs_after(tick).iter().take(Trails::TICKS);
                inputs.extend(known.skip(inputs.len()));
            }
            if inputs.is_empty() {
                inputs.push(self.input);
            }
            self.trails.begin(state, inputs);
        }
        let deadline = budget.map(|budget| Instant::now() + budget);
        self.trails.advance(deadline, |state, input| self.engine.rehearse(state, input));
        Ok(())
    }
}
