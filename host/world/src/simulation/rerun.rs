//! Ticks that are played again from their inputs: loops and replays.

use hotshot_api::{Input, Request};

use super::{Code, Event, Keep, Playback, Refusal, Simulation, Stretch};
use crate::{Author, Cue, MarkKind, Migrated, Replay, State};

/// How often a replay's tick that has diverged is run again, to see whether it always ends the same.
const DRIFT_TRIALS: usize = 8;

/// Where a tick's input comes from.
pub enum Mode {
    /// The player.
    Live,
    /// A stretch of the past, again and again.
    Loop(Box<Stretch>),
    /// A file.
    Replay(Box<Playback>),
}

impl Mode {
    /// The loop's first and last tick.
    pub fn stretch(&self) -> Option<(u64, u64)> {
        match self {
            Self::Loop(stretch) => Some((stretch.from(), stretch.to())),
            _ => None,
        }
    }

    /// What was played before may be heard again, but leaves nothing behind.
    pub(super) fn pass_on(
        &self,
        events: impl IntoIterator<Item = Event>,
    ) -> impl Iterator<Item = Event> {
        events.into_iter().filter(move |event| match event {
            Event::Request(Request::Sound { .. } | Request::Music(_) | Request::Voice(_)) => true,
            Event::Request(_) | Event::Save(..) => matches!(self, Self::Live),
            _ => true,
        })
    }
}

impl<C: Code> Simulation<C> {
    /// Goes to the start of a stretch, which repeats from now on. It neither pauses nor resumes.
    pub fn start_loop(&mut self, from: u64, to: u64) -> Result<(), String> {
        let stretch = Stretch::cut(&mut self.games.now.timeline, from, to)?;
        let past = self.past_of(stretch.start().try_clone()?, false);
        past.today.as_ref()?;
        self.go_live();
        self.jump(Keep::Nothing, |this| this.mode = Mode::Loop(Box::new(stretch)));
        self.games.past = Some(past);
        self.trial.iter_mut().for_each(|trial| trial.has_made_loop = true);
        self.events.push_back(Event::Moved);
        Ok(())
    }

    /// Plays on from wherever the loop is.
    pub fn stop_loop(&mut self) {
        if let Mode::Loop(_) = self.mode {
            self.jump(Keep::Nothing, Self::go_live);
        }
    }

    /// Plays the rest of a replay from its first world, to which nothing is added.
    pub fn play(&mut self, first: &State, replay: Replay) -> Result<Vec<String>, Refusal> {
        let Migrated { state, changes } = self.engine.rules.adopt(first)?;
        self.jump(Keep::All, |this| {
            this.replace_game(state, "replay", Author::Load, false);
            this.mode = Mode::Replay(Box::new(Playback::new(replay)));
        });
        Ok(changes)
    }

    /// The inputs that lead on from the past that is being looked at, as far as they are known.
    pub fn inputs_ahead(&mut self, count: usize) -> Vec<Input> {
        let tick = self.games.shown().tick();
        let mut inputs = self.games.now.timeline.inputs(tick + 1..=tick + count as u64);
        // In the middle of a lap, the loop knows more of the future than the history does.
        if let Mode::Loop(stretch) = &self.mode {
            inputs.extend(stretch.inputs_after(tick).iter().take(count).skip(inputs.len()));
        }
        inputs.iter().map(|input| input.completed_by(&self.engine.input)).collect()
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
            && stretch.inputs_after(self.games.present().tick()).is_empty()
        {
            let start = stretch.begin_lap().try_clone()?;
            let again = (self.engine.adopt(&start, &self.ledger.earned))
                .map_err(|refusal| format!("the loop cannot start again: {refusal}"))?;
            self.guard(Some(&start))?;
            self.go_back_to(again.state);
        }
        // By reference, because an input is kilobytes long.
        let recorded;
        let next = match &self.mode {
            Mode::Live => Some(player),
            Mode::Loop(stretch) => stretch.inputs_after(self.games.present().tick()).first(),
            Mode::Replay(_) => {
                recorded = self.replay_input()?;
                recorded.as_ref()
            }
        };
        Ok(next.map(|next| self.engine.input = next.completed_by(player)).is_some())
    }

    fn replay_input(&mut self) -> Result<Option<Input>, String> {
        while let Mode::Replay(playback) = &mut self.mode {
            let game = &mut self.games.now;
            let world = match playback.next_cue(&game.state).map_err(|it| it.to_string())? {
                Some(Cue::Tick(input)) => return Ok(Some(input)),
                Some(Cue::World(world)) => world,
                None => {
                    let (tick, diverged) = (game.state.tick(), playback.has_diverged());
                    self.events.push_back(Event::ReplayEnded { tick, diverged });
                    self.mode = Mode::Live;
                    self.run.pause();
                    break;
                }
            };
            let Migrated { state, .. } = self.engine.rules.adopt(&world).map_err(|refusal| {
                self.mode = Mode::Live;
                format!("the replay cannot go on from tick {}: {refusal}", world.tick())
            })?;
            // A change of scene is recorded as the world that it led to.
            let is_next_tick = std::mem::replace(&mut game.state, state).tick() + 1 == world.tick();
            let (state, timeline) = (&game.state, &mut game.timeline);
            if is_next_tick && timeline.wants(state, !self.run.is_paused()) {
                timeline.record(None, state, &Input::default(), Author::Load);
                timeline.mark(state.tick(), MarkKind::Scene, &state.blueprint().scene);
            }
            timeline.amend(state, Author::Load);
            if is_next_tick {
                break;
            }
        }
        Ok(None)
    }

    /// Holds the tick that has just run against the last lap, or against the replay.
    pub(super) fn check_rerun(&mut self) -> Result<(), String> {
        let (state, tick) = (self.games.present(), self.games.present().tick());
        let drift = match &mut self.mode {
            Mode::Live => None,
            Mode::Loop(stretch) => {
                let (from, to) = (stretch.from(), stretch.to());
                let looped = || Event::Looped { from, to, hash: state.hash() };
                self.events.extend((tick == to).then(looped));
                stretch.drift(state)
            }
            Mode::Replay(playback) => playback.ticked(state).and_then(|(divergence, before)| {
                self.events.push_back(Event::ReplayDiverged(divergence));
                let (before, input) = (before?, self.engine.input);
                (0..DRIFT_TRIALS).find_map(|_| {
                    let mut again = before.try_clone().ok()?;
                    self.engine.rehearse(&mut again, &input).ok().filter(|goes_on| *goes_on)?;
                    again.first_difference(state)
                })
            }),
        };
        let generation = self.engine.generation();
        if let Some(field) = drift.filter(|_| self.drifted.replace(generation) != Some(generation))
        {
            self.events.push_back(Event::Drifted { tick, field });
        }
        while matches!(&self.mode, Mode::Replay(playback) if !playback.has_ticks_left()) {
            self.replay_input()?;
        }
        Ok(())
    }
}
