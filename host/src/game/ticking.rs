//! Time: running ticks, stopping at a fault, and doing what gameplay asks.

use std::time::Instant;

use hotshot_api::Request;
use hotshot_world::{MarkKind, Recorder};

use super::{Game, Stage};
use crate::average::Average;
use crate::engine::Ticked;
use crate::library::Fault;
use crate::tools::control::{Event, Fields};

/// What `stats` reports, and what has been reported already.
#[derive(Default)]
pub struct Timings {
    pub tick: Average,
    pub draw: Average,
    /// The steps of the last reload, in milliseconds.
    pub reload: Fields,
    /// By pool: whether its NaN has been pointed out, so that it is not again at every tick.
    non_finite: Vec<bool>,
}

impl Game {
    /// Whether ticks follow the clock.
    pub(super) fn is_playing(&self) -> bool {
        !self.paused
            && self.status.fault.is_none()
            && self.engine.state().is_some()
            && self.ending.is_none()
    }

    pub(super) fn tick_count(&self) -> u64 {
        self.shown().map_or(0, |state| state.tick())
    }

    /// Runs the ticks that are due.
    pub(super) fn keep_time(&mut self) {
        let waits = !self.is_playing() || self.is_hidden;
        self.audio.set_paused(waits);
        if waits {
            return self.clock.stop();
        }
        if self.clock.next_tick().is_none() {
            self.controls.forget_taps();
        }
        let due = self.clock.take_due(Instant::now());
        if due > 0
            && let Err(error) = self.step(due.into())
        {
            self.paused = true;
            self.status.warn(error);
        }
    }

    /// Runs this many ticks, or fewer if one faults, quits or ends a replay.
    pub(super) fn step(&mut self, ticks: u64) -> Result<(), String> {
        self.status.clear_fault();
        for _ in 0..ticks {
            self.leave_past()?;
            let was_replaying = self.playback.is_some();
            self.tick()?;
            if self.status.fault.is_some() || self.ending.is_some() {
                return Ok(());
            }
            if was_replaying && self.playback.is_none() {
                break;
            }
        }
        if let Stage::Headless(_) = self.stage {
            self.draw(1.0);
        }
        Ok(())
    }

    fn tick(&mut self) -> Result<(), String> {
        if self.playback.is_some() {
            let Some(input) = self.replay_input()? else { return Ok(()) };
            self.input = input;
        } else if let Some(input) = self.loop_input()? {
            self.input = input;
        } else {
            self.gather_input();
        }
        self.record(Recorder::before_tick);
        let start = Instant::now();
        let ticked = match self.engine.tick(&self.input, &mut self.debug) {
            Ok(ticked) => ticked,
            Err(fault) => {
                self.faulted(fault);
                return Ok(());
            }
        };
        let took = start.elapsed();
        self.keep_tick(matches!(ticked, Ticked::IntoScene));
        match ticked {
            Ticked::Plainly => self.timings.tick.add(took),
            Ticked::IntoScene => self.report_data(&[], &[]),
            Ticked::SceneRefused(refusal) => {
                self.status.warn(format!("cannot change the scene: {refusal}"))
            }
        }
        self.controls.end_tick();
        self.serve_requests();
        if self.options.watch {
            self.point_out_non_finite();
        }
        self.announce_lap();
        self.check_replay()
    }

    /// Puts the tick that has just run in the history and in the recording.
    fn keep_tick(&mut self, changed_scene: bool) {
        let (Some(state), input) = (self.engine.state(), self.input) else { return };
        self.timeline.record(state, &input, !self.paused);
        if changed_scene {
            // The recording gets the new world whole, before its first tick.
            self.timeline.mark(state.tick(), MarkKind::Scene, &state.blueprint().scene);
        } else {
            self.record(|recorder, state| recorder.after_tick(state, &input));
        }
    }

    /// Stops the game on its last good tick.
    pub(super) fn faulted(&mut self, fault: Fault) {
        let tick = self.tick_count();
        log::error!("gameplay stopped on tick {tick} with a {fault}");
        self.output.event(&Event::Fault { kind: fault.kind, message: &fault.message, tick });
        self.timeline.mark(tick, MarkKind::Fault, &fault.to_string());
        self.status.fault = Some((fault, tick));
        self.needs_frame = true;
        // Nobody could see it, fix it or answer it.
        if matches!(self.stage, Stage::Headless(_)) && !self.options.watch && !self.options.control
        {
            self.end(Err(anyhow::anyhow!("the game cannot go on after that fault")));
        }
    }

    pub(super) fn serve_requests(&mut self) {
        let is_rerun = self.playback.is_some() || self.stretch.is_some();
        while let Some(request) = self.engine.next_request() {
            match request {
                Request::Sound { sound, volume, pitch, pan } => {
                    self.audio.play(sound, volume, pitch, pan)
                }
                Request::Music(music) => self.audio.music(music),
                // What was played before may be heard again, but leaves nothing behind.
                _ if is_rerun => {}
                Request::Quit => self.end(Ok(())),
                Request::Score(score) => self.profile.add_score(score),
                Request::Set(setting, value) => {
                    self.profile.set(setting, value);
                    self.apply_settings();
                }
                Request::Rebind(action) => self.controls.rebind(action),
                Request::ResetBindings => self.controls.reset_bindings(),
                // The engine has changed the scene already.
                _ => {}
            }
        }
        self.keep_player_changes();
    }

    fn point_out_non_finite(&mut self) {
        let Some(state) = self.engine.state() else { return };
        self.timings.non_finite.resize(state.schema().pools.len(), false);
        for (pool, reported) in self.timings.non_finite.iter_mut().enumerate() {
            let found = state.non_finite(pool);
            if let (false, Some(found)) = (std::mem::replace(reported, found.is_some()), found) {
                let (tick, field, value) = (state.tick(), &found.field, found.value.to_string());
                let owner = found
                    .entity
                    .and_then(|entity| Some(format!(" of {} {entity}", state.prefab_of(entity)?)));
                let message =
                    format!("{field}{} became {value} on tick {tick}", owner.unwrap_or_default());
                let entity = found.entity.map(|entity| entity.to_string());
                self.output.event(&Event::NonFinite {
                    entity,
                    field,
                    value,
                    tick,
                    message: &message,
                });
                self.status.warn(message);
            }
        }
    }
}
