//! Saves, the autosave, and replays both ways.

use std::path::Path;
use std::time::Instant;

use anyhow::anyhow;
use hotshot_api::Input;
use hotshot_world::{Cue, MarkKind, Problem, Recorder, State};

use super::Game;
use super::travel::NO_WORLD;
use crate::saves::{self, Autosave, Opening};
use crate::tools::control::Event;

impl Game {
    /// Does what the command line asked for, once the first library runs.
    pub(super) fn open_files(&mut self) -> Result<(), String> {
        self.world_replaced("start");
        let opening = std::mem::take(&mut self.options.opening);
        let loaded = opening.world().map_or(Ok(()), |(file, state)| self.go_on_from(file, state));
        let mut resumed = false;
        match (opening, loaded) {
            (Opening::NotResumed(cause), _) | (Opening::Autosave(..), Err(cause)) => {
                self.status.warn(format!("cannot resume: {cause}; starting the scene afresh"));
            }
            (_, Err(cause)) => return Err(cause),
            (Opening::Autosave(..), _) => resumed = true,
            (Opening::Replay(_, _, playback), _) => {
                playback.cut().into_iter().for_each(|cut| self.status.warn(cut.to_string()));
                self.playback = Some(playback);
            }
            (Opening::Fresh | Opening::Save(..), _) => {}
        }

        let state = self.engine.state().ok_or(NO_WORLD)?;
        let recorder = self.options.record.as_ref().map(|file| Recorder::create(file, state));
        self.recorder = recorder.transpose().map_err(|problem| problem.to_string())?;
        // Watching a replay must not cost the user their own game.
        if self.playback.is_none() {
            let file = saves::autosave_file(&self.options.project.identity);
            self.autosave = file.ok().map(|file| Autosave::new(file, state, resumed));
        }
        Ok(())
    }

    /// Finishes the recording and the autosave, at exit.
    pub(super) fn close_files(&mut self) -> anyhow::Result<()> {
        let Some(state) = self.engine.state() else { return Ok(()) };
        if let Some(Err(error)) = self.autosave.take().map(|autosave| autosave.finish(state)) {
            log::warn!("{error}");
        }
        Ok(self.recorder.take().map_or(Ok(()), |recorder| recorder.finish(state))?)
    }

    pub(super) fn autosave_due(&self) -> Option<Instant> {
        self.autosave.as_ref()?.due(self.engine.state()?)
    }

    pub(super) fn keep_autosave(&mut self) {
        if let (Some(autosave), Some(state)) = (&mut self.autosave, self.engine.state())
            && let Some(failure) = autosave.keep_up(state, Instant::now())
        {
            self.status.warn(failure);
        }
    }

    pub(super) fn save(&self, file: &Path) -> Result<(), String> {
        self.shown()?.save(file).map_err(|problem| problem.to_string())
    }

    pub(super) fn load(&mut self, file: &Path) -> Result<(), String> {
        self.shown()?;
        self.go_on_from(file, &State::load(file).map_err(|problem| problem.to_string())?)?;
        self.stop_replay();
        Ok(())
    }

    pub(super) fn quick_save(&mut self) -> Result<(), String> {
        let file = saves::quick_save_file(&self.options.project.identity)?;
        // If this fails, so does saving, with the reason.
        file.parent().map(std::fs::create_dir_all);
        self.save(&file)?;
        self.status.say(format!("saved tick {} as {}", self.tick_count(), file.display()));
        Ok(())
    }

    pub(super) fn quick_load(&mut self) -> Result<(), String> {
        let file = saves::quick_save_file(&self.options.project.identity)?;
        if !file.exists() {
            return Err("this project has no quick-save yet".to_owned());
        }
        self.load(&file)
    }

    fn go_on_from(&mut self, file: &Path, state: &State) -> Result<(), String> {
        let swapped = self.engine.adopt_state(state, state.seed()).map_err(|refusal| {
            format!("{}: today's code and data cannot take this world: {refusal}", file.display())
        })?;
        let name = file.file_name().unwrap_or_default().display();
        self.world_replaced(&format!("loaded {name}"));
        self.status.clear_fault();
        self.status.say(format!("loaded tick {} from {name}", state.tick()));
        swapped.changes.into_iter().for_each(|change| self.status.say(change));
        Ok(())
    }

    /// Gives the recorder, if there is one, the engine's world. A failure ends the recording.
    pub(super) fn record(&mut self, write: impl Fn(&mut Recorder, &State) -> Result<(), Problem>) {
        if let (Some(recorder), Some(state)) = (&mut self.recorder, self.engine.state())
            && let Err(problem) = write(recorder, state)
        {
            self.recorder = None;
            self.complain(format!("the recording has stopped: {problem}"));
        }
    }

    /// The replay's input for the next tick. `None` if there is none to run: the replay has ended,
    /// or it holds the tick's outcome instead, as for a change of scene.
    pub(super) fn replay_input(&mut self) -> Result<Option<Input>, String> {
        while let Some(playback) = &mut self.playback {
            let world = match playback.next_cue().map_err(|problem| problem.to_string())? {
                Some(Cue::Tick(input)) => return Ok(Some(input)),
                Some(Cue::World(world)) => world,
                None => {
                    let (diverged, tick) = (playback.has_diverged(), self.tick_count());
                    self.output.event(&Event::ReplayEnded { tick, diverged });
                    self.status.say(format!("the replay has ended on tick {tick}"));
                    (self.playback, self.paused) = (None, true);
                    break;
                }
            };
            let is_next_tick = world.tick() == self.tick_count() + 1;
            if let Err(refusal) = self.engine.adopt_state(&world, world.seed()) {
                self.playback = None;
                return Err(format!(
                    "the replay cannot go on from tick {}: {refusal}",
                    world.tick()
                ));
            }
            let state = self.engine.state().ok_or(NO_WORLD)?;
            if is_next_tick {
                self.timeline.record(state, &Input::default(), !self.paused);
                self.timeline.mark(state.tick(), MarkKind::Scene, &state.blueprint().scene);
                break;
            }
            self.timeline.amend(state);
        }
        Ok(None)
    }

    /// Holds the tick that has just run against the replay.
    pub(super) fn check_replay(&mut self) -> Result<(), String> {
        let (Some(playback), Some(state)) = (&mut self.playback, self.engine.state()) else {
            return Ok(());
        };
        if let Some(divergence) = playback.ticked(state) {
            let (tick, fields) = (divergence.tick, &divergence.fields);
            self.output.event(&Event::ReplayDiverged { tick, fields });
            self.complain(divergence.to_string());
        }
        while self.ending.is_none() && self.playback.as_ref().is_some_and(|it| !it.has_ticks_left())
        {
            self.replay_input()?;
        }
        Ok(())
    }

    pub(super) fn stop_replay(&mut self) {
        if self.playback.take().is_some() {
            self.status.say("the replay has stopped; the controls are yours".to_owned());
        }
    }

    /// A warning for someone who is watching, and the end of a run that nobody is.
    fn complain(&mut self, message: String) {
        match self.options.ticks {
            Some(_) => self.end(Err(anyhow!(message))),
            None => self.status.warn(message),
        }
    }
}
