//! Looking at the past, and going on from another world than the present: one out of the history,
//! a loop's first, a save or a replay's.

use hotshot_api::Input;

use super::{Code, Event, Mode, Past, Playback, Refusal, Run, Simulation, Stretch};
use crate::schema::PoolType;
use crate::{Cue, MarkKind, Migrated, Recording, Replay, State};

/// Someone who has hit the wrong key has often hit it twice.
const MAX_ABANDONED: usize = 3;

/// How often a replay's tick that has diverged is run again, to see whether it always ends the same.
const DRIFT_TRIALS: usize = 8;

impl<C: Code> Simulation<C> {
    /// Pauses, and looks at a tick or, with `None`, at the present.
    pub fn seek(&mut self, tick: Option<u64>) -> Result<(), String> {
        self.settle();
        let (start, present) = (self.timings.now(), &self.present.state);
        let then = tick.map(|tick| self.timeline.state_at(tick)).transpose()?;
        self.timings.seek.add(self.timings.now() - start);
        // The present is the better of two equal worlds, because it has its effects.
        let then = then.filter(|then| {
            then.tick() != present.tick() || then.blueprint() != present.blueprint()
        });
        self.past = then.map(|state| self.past_of(state, false));
        self.events.push_back(Event::Moved);
        self.pause();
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
        self.pause();
        let target = self.tick_count().saturating_add_signed(if forward { 1 } else { -1 });
        match self.timeline.range() {
            _ if target == self.present.tick() => self.seek(None)?,
            Some(range) if range.contains(&target) => self.seek(Some(target))?,
            None if !forward => self.seek(Some(target))?,
            _ => return Ok(!forward),
        }
        Ok(true)
    }

    /// Changes which ticks go into the history.
    pub fn set_recording(&mut self, recording: Recording) {
        self.settle();
        self.timeline.set_recording(recording, &self.present.state);
    }

    /// The inputs that lead on from the past that is being looked at, as far as they are known.
    pub fn inputs_ahead(&mut self, count: usize) -> Vec<Input> {
        let tick = self.tick_count();
        let mut inputs = self.timeline.inputs(tick + 1..=tick + count as u64);
        // In the middle of a lap, the loop knows more of the future than the history does.
        if let Mode::Loop(stretch) = &self.mode {
            inputs.extend(stretch.inputs_after(tick).iter().take(count).skip(inputs.len()));
        }
        inputs
    }

    fn past_of(&mut self, state: State, is_edited: bool) -> Past {
        let today = self.adopt(&state).map_err(|refusal| {
            format!(
                "today's code and data cannot take the world of tick {}: {refusal}",
                state.tick()
            )
        });
        Past { state, today, is_edited }
    }

    /// Makes the world that is being looked at the present. Its future goes with the next tick.
    pub(super) fn leave_past(&mut self) -> Result<(), String> {
        if let Some(Past { today: Err(cause), .. }) = &self.past {
            return Err(cause.clone());
        }
        let Some(Past { today: Ok(Migrated { state, changes }), is_edited, .. }) = self.past.take()
        else {
            return Ok(());
        };
        self.timeline.go_back_to(state.tick());
        self.present.replace(state);
        self.events.extend([Event::Moved, Event::LeftPast(changes)]);
        if let Mode::Replay(_) = self.mode {
            self.go_live();
        }
        if is_edited {
            self.keep_edit("edited in the past");
        }
        Ok(())
    }

    /// Changes the world that is being looked at. In the past, that is only a trial until play
    /// resumes from it.
    pub fn edit<T>(
        &mut self,
        what: &str,
        change: impl FnOnce(&mut State) -> Result<T, String>,
    ) -> Result<T, String> {
        let mut state = self.shown().try_clone()?;
        let outcome = change(&mut state)?;
        if self.past.is_some() {
            self.past = Some(self.past_of(state, true));
            self.events.push_back(Event::Changed);
        } else {
            self.present.replace(state);
            self.keep_edit(what);
        }
        Ok(outcome)
    }

    fn keep_edit(&mut self, what: &str) {
        let state = &self.present.state;
        self.timeline.amend(state);
        self.timeline.mark(state.tick(), MarkKind::Edit, what);
        if let Mode::Loop(stretch) = &mut self.mode {
            stretch.edited(state);
        }
    }

    /// Follows each change of the code or the data.
    pub(super) fn rules_changed(&mut self, what: &str) {
        self.hook_present();
        self.past = self.past.take().map(|past| self.past_of(past.state, past.is_edited));
        self.timeline.rules_changed(&self.present.state, what);
        self.events.push_back(Event::Changed);
        if let Mode::Loop(stretch) = &mut self.mode {
            stretch.forget_laps();
        }
    }

    /// Goes on from a save, and returns what it took to suit today's code and data.
    pub fn load(&mut self, save: &State, name: &str) -> Result<Vec<String>, Refusal> {
        self.settle();
        let Migrated { mut state, changes } = self.rules.adopt(save)?;
        // A save from before a persistent resource was declared must not reset it.
        let lineage = &self.rules.catalog.lineage;
        let had = lineage.pools_from(save);
        let as_saved = |pool: &PoolType| had.contains(&&*pool.name) && !pool.is_kept_on_load();
        state.inherit(&self.present.state, lineage, as_saved).map_err(Refusal::Migration)?;
        self.run_hook(&mut state).map_err(Refusal::Fault)?;
        let keeps_history = self.timeline.leads_to(&state);
        self.go_live();
        self.replace_world(state, keeps_history, &format!("loaded {name}"));
        Ok(changes)
    }

    /// Goes back to the game that the last restart or load replaced, with its history. The present
    /// one is kept in turn, behind any others.
    pub fn undo(&mut self) -> Result<Vec<String>, String> {
        self.settle();
        let (world, timeline) =
            self.abandoned.pop().ok_or("there is no restart or load to undo")?;
        let Migrated { state, changes } = match self.adopt(&world) {
            Ok(migrated) => migrated,
            Err(refusal) => {
                self.abandoned.push((world, timeline));
                return Err(format!("today's code and data cannot take that game: {refusal}"));
            }
        };
        let left = (self.present.replace(state), std::mem::replace(&mut self.timeline, timeline));
        self.abandoned.insert(0, left);
        self.timeline.rules_changed(&self.present.state, "undo");
        self.go_live();
        self.world_replaced();
        Ok(changes)
    }

    /// Whether there is a game to go back to.
    pub fn can_undo(&self) -> bool {
        !self.abandoned.is_empty()
    }

    pub(super) fn replace_world(&mut self, state: State, keeps_history: bool, what: &str) {
        self.settle();
        let mut timeline = self.timeline.another();
        if !keeps_history {
            std::mem::swap(&mut timeline, &mut self.timeline);
        }
        self.timeline.amend(&state);
        self.timeline.mark(state.tick(), MarkKind::Scene, what);
        let world = self.present.replace(state);
        if world.tick() > 0 {
            let shortest =
                (0..self.abandoned.len()).min_by_key(|place| self.abandoned[*place].0.tick());
            shortest
                .filter(|_| self.abandoned.len() == MAX_ABANDONED)
                .map(|place| self.abandoned.remove(place));
            self.abandoned.push((world, timeline));
        }
        self.world_replaced();
    }

    fn world_replaced(&mut self) {
        self.past = None;
        self.code.real.iter_mut().for_each(|real| real.tick = None);
        self.last.debug.paint(0, |_| {});
        self.events.push_back(Event::Moved);
        self.forgive();
    }

    /// Goes to the start of a stretch, which repeats from now on. It neither pauses nor resumes.
    pub fn start_loop(&mut self, from: u64, to: u64) -> Result<(), String> {
        self.settle();
        let stretch = Stretch::cut(&mut self.timeline, from, to)?;
        let past = self.past_of(stretch.start().try_clone()?, false);
        past.today.as_ref()?;
        self.go_live();
        (self.past, self.mode) = (Some(past), Mode::Loop(Box::new(stretch)));
        self.events.push_back(Event::Moved);
        Ok(())
    }

    /// Plays on from wherever the loop is.
    pub fn stop_loop(&mut self) {
        if let Mode::Loop(_) = self.mode {
            self.go_live();
        }
    }

    /// Plays the rest of a replay from its first world, to which nothing is added.
    pub fn play(&mut self, first: &State, replay: Replay) -> Result<Vec<String>, Refusal> {
        let Migrated { state, changes } = self.rules.adopt(first)?;
        self.replace_world(state, false, "replay");
        self.mode = Mode::Replay(Box::new(Playback::new(replay)));
        Ok(changes)
    }

    pub(super) fn go_live(&mut self) {
        if let Mode::Replay(_) = std::mem::replace(&mut self.mode, Mode::Live) {
            self.events.push_back(Event::ReplayStopped);
        }
    }

    /// Sets the input of the next tick, after going wherever a loop or a replay has to go first.
    /// False if there is none to run: a replay has ended, or holds the tick's outcome instead.
    pub(super) fn next_input(&mut self, player: &Input) -> Result<bool, String> {
        if let Mode::Loop(stretch) = &mut self.mode
            && stretch.inputs_after(self.present.tick()).is_empty()
        {
            let start = stretch.begin_lap().try_clone()?;
            let again =
                self.adopt(&start).map_err(|it| format!("the loop cannot start again: {it}"))?;
            self.timeline.go_back_to(start.tick());
            self.present.replace(again.state);
        }
        // By reference, because an input is kilobytes long.
        let recorded;
        let next = match &self.mode {
            Mode::Live => Some(player),
            Mode::Loop(stretch) => stretch.inputs_after(self.present.tick()).first(),
            Mode::Replay(_) => {
                recorded = self.replay_input()?;
                recorded.as_ref()
            }
        };
        Ok(next.map(|next| self.last.input = *next).is_some())
    }

    fn replay_input(&mut self) -> Result<Option<Input>, String> {
        while let Mode::Replay(playback) = &mut self.mode {
            let cue =
                playback.next_cue(&self.present.state).map_err(|problem| problem.to_string())?;
            let world = match cue {
                Some(Cue::Tick(input)) => return Ok(Some(input)),
                Some(Cue::World(world)) => world,
                None => {
                    let (tick, diverged) = (self.present.tick(), playback.has_diverged());
                    self.events.push_back(Event::ReplayEnded { tick, diverged });
                    self.mode = Mode::Live;
                    self.pause();
                    break;
                }
            };
            let Migrated { state, .. } = self.rules.adopt(&world).map_err(|refusal| {
                self.mode = Mode::Live;
                format!("the replay cannot go on from tick {}: {refusal}", world.tick())
            })?;
            // A change of scene is recorded as the world that it led to.
            let is_next_tick = self.present.replace(state).tick() + 1 == world.tick();
            let state = &self.present.state;
            if is_next_tick && self.timeline.wants(state, !self.run.is_paused()) {
                self.timeline.record(state, &Input::default());
                self.timeline.mark(state.tick(), MarkKind::Scene, &state.blueprint().scene);
            }
            self.timeline.amend(state);
            if is_next_tick {
                break;
            }
        }
        Ok(None)
    }

    /// Holds the tick that has just run against the last lap, or against the replay.
    pub(super) fn check_rerun(&mut self) -> Result<(), String> {
        let (state, tick) = (&self.present.state, self.present.tick());
        let drift = match &mut self.mode {
            Mode::Live => None,
            Mode::Loop(stretch) => {
                let (from, to) = (stretch.from(), stretch.to());
                self.events.extend((tick == to).then(|| Event::Looped {
                    from,
                    to,
                    hash: state.hash(),
                }));
                stretch.drift(state)
            }
            Mode::Replay(playback) => playback.ticked(state).and_then(|(divergence, before)| {
                self.events.push_back(Event::ReplayDiverged(divergence));
                self.drift_from(&before?)
            }),
        };
        if let Some(field) = drift.filter(|_| !std::mem::replace(&mut self.code.has_drifted, true))
        {
            self.events.push_back(Event::Drifted { tick, field });
        }
        while matches!(&self.mode, Mode::Replay(playback) if !playback.has_ticks_left()) {
            self.replay_input()?;
        }
        Ok(())
    }

    /// A field in which the last tick, run again from `before`, does not end as it did.
    fn drift_from(&mut self, before: &State) -> Option<String> {
        let input = self.last.input;
        (0..DRIFT_TRIALS).find_map(|_| {
            let mut again = before.try_clone().ok()?;
            self.rehearse(&mut again, &input).ok().filter(|goes_on| *goes_on)?;
            again.first_difference(&self.present.state)
        })
    }
}
