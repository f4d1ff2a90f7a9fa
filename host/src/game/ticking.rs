//! Time: running ticks, stopping at a fault, and doing what gameplay asks.

use std::time::{Duration, Instant};

use hotshot_api::Request;

use super::{Game, Stage};
use crate::control::{Event, Fields};
use crate::engine::Ticked;
use crate::library::Fault;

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

/// A mean in which the last sixty or so values count most.
#[derive(Default)]
pub struct Average {
    pub millis: f64,
    count: u32,
}

impl Average {
    pub fn add(&mut self, time: Duration) {
        self.count = (self.count + 1).min(60);
        self.millis += (time.as_secs_f64() * 1e3 - self.millis) / f64::from(self.count);
    }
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
        self.engine.state().map_or(0, |state| state.tick())
    }

    /// Runs the ticks that are due.
    pub(super) fn keep_time(&mut self) {
        self.audio.set_paused(!self.is_playing());
        if !self.is_playing() {
            return self.clock.stop();
        }
        if self.clock.next_tick().is_none() {
            self.controls.forget_taps();
        }
        let due = self.clock.take_due(Instant::now());
        if due > 0 {
            self.step(due.into());
        }
    }

    /// Runs this many ticks, or fewer if one faults or quits.
    pub(super) fn step(&mut self, ticks: u64) {
        self.status.clear_fault();
        for _ in 0..ticks {
            self.tick();
            if self.status.fault.is_some() || self.ending.is_some() {
                return;
            }
        }
        if let Stage::Headless(_) = self.stage {
            self.draw(1.0);
        }
    }

    fn tick(&mut self) {
        self.gather_input();
        let start = Instant::now();
        match self.engine.tick(&self.input, &mut self.debug) {
            Ok(Ticked::Plainly) => self.timings.tick.add(start.elapsed()),
            Ok(Ticked::IntoScene) => self.report_data(&[], &[]),
            Ok(Ticked::SceneRefused(refusal)) => {
                self.status.warn(format!("cannot change the scene: {refusal}"))
            }
            Err(fault) => return self.faulted(fault),
        }
        self.controls.end_tick();
        self.serve_requests();
        if self.options.watch {
            self.point_out_non_finite();
        }
    }

    /// Stops the game on its last good tick.
    pub(super) fn faulted(&mut self, fault: Fault) {
        let tick = self.tick_count();
        log::error!("gameplay stopped on tick {tick} with a {fault}");
        self.output.event(&Event::Fault { kind: fault.kind, message: &fault.message, tick });
        self.status.fault = Some((fault, tick));
        self.needs_frame = true;
        // Nobody could see it, fix it or answer it.
        if matches!(self.stage, Stage::Headless(_)) && !self.options.watch && !self.options.control
        {
            self.end(Err(anyhow::anyhow!("the game cannot go on after that fault")));
        }
    }

    pub(super) fn serve_requests(&mut self) {
        while let Some(request) = self.engine.next_request() {
            match request {
                Request::Quit => self.end(Ok(())),
                Request::Sound { sound, volume, pitch, pan } => {
                    self.audio.play(sound, volume, pitch, pan)
                }
                Request::Music(music) => self.audio.music(music),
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
