//! Looking at the past, and going on from another world than the present: one out of the history,
//! a save, or a game that was abandoned.

use super::games::Replacing;
use super::{Code, Event, Keep, Mode, Past, Refusal, Run, Simulation};
use crate::{Author, Frame, MarkKind, Migrated, Progress, Recording, State};

/// Who asks for a load, which says what becomes of the persistent resources. Those that are kept on
/// load always stay.
#[derive(Clone, Copy, PartialEq)]
pub enum Loader {
    /// Gameplay. The player has chosen the save's values, so they are stored.
    Player,
    /// A tool. The world has the save's values, and what is stored stays until play changes it.
    Developer,
    /// The next run. The save may be older than what is stored, so that stays in the world too.
    Resuming,
}

impl<C: Code> Simulation<C> {
    /// Pauses, and looks at a tick or, with `None`, at the present.
    pub fn seek(&mut self, tick: Option<u64>) -> Result<(), String> {
        let (start, game) = (self.timings.now(), &mut self.games.now);
        let then = tick.map(|tick| game.timeline.state_at(tick)).transpose()?;
        self.timings.seek.add(self.timings.now() - start);
        // The present is the better of two equal worlds, because it has its effects.
        let then = then.filter(|then| {
            then.tick() != game.state.tick() || then.blueprint() != game.state.blueprint()
        });
        self.games.past = then.map(|state| self.past_of(state, false));
        self.events.push_back(Event::Moved);
        self.run.pause();
        if let Run::Faulted { in_draw, .. } = &mut self.run {
            *in_draw = false;
        }
        if let Mode::Loop(stretch) = &mut self.mode {
            stretch.forget_laps();
        }
        Ok(())
    }

    /// Pauses, and looks one tick further along the history. False beyond its end.
    pub fn nudge(&mut self, forward: bool) -> Result<bool, String> {
        self.run.pause();
        let target = self.games.shown().tick().saturating_add_signed(if forward { 1 } else { -1 });
        match self.games.timeline().range() {
            _ if target == self.games.present().tick() => self.seek(None)?,
            Some(range) if range.contains(&target) => self.seek(Some(target))?,
            None if !forward => self.seek(Some(target))?,
            _ => return Ok(!forward),
        }
        Ok(true)
    }

    /// Plays on from the world that is being looked at, even after a fault.
    pub fn resume(&mut self) -> Result<(), String> {
        self.leave_past()?;
        self.run = Run::Playing;
        Ok(())
    }

    /// Changes which ticks go into the history.
    pub fn set_recording(&mut self, recording: Recording) {
        self.games.now.timeline.set_recording(recording, &self.games.now.state);
    }

    pub(super) fn past_of(&mut self, state: State, is_edited: bool) -> Past {
        let today = self.engine.adopt(&state, &self.ledger.earned).map_err(|refusal| {
            let tick = state.tick();
            format!("today's code and data cannot take the world of tick {tick}: {refusal}")
        });
        Past { state, today, is_edited, debug: None }
    }

    /// What the tick that led to the world that is shown draws for debugging. In the past, that
    /// tick is run again for it, by today's code.
    pub fn shown_debug(&mut self) -> &Frame {
        if let Some(tick) =
            self.games.past().filter(|it| it.debug.is_none()).map(|it| it.state.tick())
        {
            let debug = Some(self.debug_of(tick).unwrap_or_default());
            self.games.past.as_mut().expect("it was just seen").debug = debug;
        }
        self.games.past().and_then(|past| past.debug.as_ref()).unwrap_or(&self.debug)
    }

    fn debug_of(&mut self, tick: u64) -> Option<Frame> {
        let timeline = &mut self.games.now.timeline;
        let before = timeline.state_at(tick.checked_sub(1)?).ok()?;
        let input = timeline.inputs(tick..=tick).pop()?.completed_by(&self.engine.input);
        let mut state = self.engine.adopt(&before, &self.ledger.earned).ok()?.state;
        self.engine.rehearse(&mut state, &input).ok()?;
        let mut debug = Frame::default();
        self.engine.block.copy_debug(&mut debug);
        Some(debug)
    }

    /// Makes the world that is being looked at the present. Its future goes with the next tick.
    pub(super) fn leave_past(&mut self) -> Result<(), String> {
        if let Some(Past { today: Err(cause), .. }) = self.games.past() {
            return Err(cause.clone());
        }
        let Some(Past { state, today: Ok(today), is_edited, .. }) = self.games.past.take() else {
            return Ok(());
        };
        self.guard(Some(&state))?;
        if let Mode::Replay(_) = self.mode {
            self.go_live();
        }
        self.go_back_to(today.state);
        self.events.extend([Event::Moved, Event::LeftPast(today.changes)]);
        if is_edited {
            self.keep_edit("edited in the past");
        }
        Ok(())
    }

    pub(super) fn go_back_to(&mut self, state: State) {
        self.games.now.timeline.go_back_to(state.tick());
        self.jump(Keep::Nothing, |this| this.games.now.state = state);
    }

    /// Changes the world that is being looked at. In the past, that is only a trial until play
    /// resumes from it.
    pub fn edit<T>(
        &mut self,
        what: &str,
        change: impl FnOnce(&mut State) -> Result<T, String>,
    ) -> Result<T, String> {
        let mut state = self.games.shown().try_clone()?;
        let outcome = change(&mut state)?;
        if self.games.past().is_some() {
            self.games.past = Some(self.past_of(state, true));
            self.events.push_back(Event::Changed);
        } else {
            let (by, game) = (Author::Reload(self.engine.number()), &mut self.games.now);
            // Or what a reload has done since the last tick would pass for part of the edit.
            if game.timeline.lacks(&game.state) {
                game.timeline.amend(&game.state, by);
            }
            game.state = state;
            self.keep_edit(what);
        }
        Ok(outcome)
    }

    fn keep_edit(&mut self, what: &str) {
        let (state, timeline) = (&self.games.now.state, &mut self.games.now.timeline);
        timeline.amend(state, Author::Edit);
        timeline.mark(state.tick(), MarkKind::Edit, what);
        if let Mode::Loop(stretch) = &mut self.mode
            && stretch.edited(state)
        {
            self.trial.iter_mut().for_each(|trial| trial.has_made_loop = true);
        }
    }

    /// Goes on from a save, and returns what it took to suit today's code and data.
    pub fn load(&mut self, save: &State, name: &str, by: Loader) -> Result<Vec<String>, Refusal> {
        self.note_progress();
        let Migrated { mut state, changes } = self.engine.rules.adopt(save)?;
        let (lineage, schema) = (self.engine.catalog().lineage(), state.blueprint().schema.clone());
        // The player's own come first, because the save may be from before a field was declared.
        self.ledger.give(Keep::All, &mut state, lineage).map_err(Refusal::Migration)?;
        let own = state.persistent_part();
        let as_saved =
            |pool: usize, _| by != Loader::Resuming && !schema.pools[pool].is_kept_on_load();
        Progress::of(save).give(&mut state, lineage, as_saved).map_err(Refusal::Migration)?;
        let unchanged = if by == Loader::Player { own } else { state.persistent_part() };
        self.engine.run_hook(&mut state).map_err(Refusal::Fault)?;

        let is_within = self.games.now.timeline.leads_to(&state);
        self.go_live();
        self.replace_game(state, &format!("loaded {name}"), Author::Load, is_within);
        self.ledger.open_at(unchanged);
        Ok(changes)
    }

    /// Goes back to the game that the last restart or load replaced, with its history. The present
    /// one is kept in turn, behind any others.
    pub fn undo(&mut self) -> Result<Vec<String>, String> {
        self.note_progress();
        let before = self.games.last_abandoned().ok_or("there is no restart or load to undo")?;
        let Migrated { state, changes } = (self.engine.adopt(before, &self.ledger.earned))
            .map_err(|refusal| format!("today's code and data cannot take that game: {refusal}"))?;
        let mut guarded = Ok(());
        self.trial.iter_mut().for_each(|trial| trial.keep = Keep::Records);
        self.go_live();
        self.jump(Keep::Records, |this| {
            this.games.undo();
            guarded = this.guard(None);
            this.games.now.state = state;
        });
        self.games.now.timeline.rules_changed(&self.games.now.state, "undo");
        self.game_replaced();
        guarded.map(|()| changes)
    }

    /// The caller has noted the progress, and says how it is counted from here on.
    pub(super) fn replace_game(&mut self, state: State, what: &str, by: Author, is_within: bool) {
        let how = match (self.is_previewing(), is_within) {
            (true, _) => Replacing::OnTrial,
            (false, true) => Replacing::Within,
            (false, false) => Replacing::Afresh,
        };
        self.games.replace(state, what, by, how);
        self.game_replaced();
    }

    fn game_replaced(&mut self) {
        self.debug.paint(0, |_| {});
        self.events.push_back(Event::Moved);
        self.run.forgive();
    }
}
