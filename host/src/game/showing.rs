//! Frames: for the window, and for screenshots.

use std::path::Path;
use std::time::{Duration, Instant};

use super::overlay::{self, Hints};
use super::travel::TRAILS_BUDGET;
use super::{Game, Stage};
use crate::build::Origin;
use crate::display::render::View;
use crate::history::{Past, Trails};
use crate::player::input::HostKey;

impl Game {
    /// Gives the window a frame, if it is waiting for one and there is anything new.
    pub(super) fn show(&mut self) {
        let is_new = self.needs_frame || self.is_playing();
        let Some(mut view) = self.wanted_view.take_if(|_| is_new) else { return };
        let inspector_is_busy = self.inspect();
        self.fill(&mut view, self.clock.blend(Instant::now()), Some(TRAILS_BUDGET));
        self.needs_frame = inspector_is_busy || self.shows_trails && self.trails.is_growing();
        if let Stage::Window(window) = &self.stage {
            window.show(view);
        }
    }

    pub(super) fn screenshot(&mut self, file: &Path) -> anyhow::Result<()> {
        let mut view = View::default();
        self.fill(&mut view, 1.0, None);
        self.stage.screen().screenshot(&view, file)
    }

    /// Calls gameplay's `draw`. With no window this still finds a fault in it as soon as it is saved.
    pub(super) fn draw(&mut self, blend: f32) {
        if self.status.draw_is_broken {
            return;
        }
        self.gather_input();
        let start = Instant::now();
        // A past that today's code cannot take leaves the last frame on screen, under the reason.
        let Ok(past) = self.timeline.past().map(|past| past.today.as_ref()).transpose() else {
            return;
        };
        match self.engine.draw(past, &self.input, blend, &mut self.frame) {
            Ok(()) => self.timings.draw.add(start.elapsed()),
            Err(fault) => {
                self.faulted(fault);
                self.status.draw_is_broken = true;
            }
        }
    }

    fn fill(&mut self, view: &mut View, blend: f32, trails_budget: Option<Duration>) {
        self.draw(blend);
        view.game.copy_from(&self.frame.list, &self.frame.quads);
        view.debug.paint(0, |_| {});
        if self.timeline.past().is_none() {
            if self.options.watch {
                view.debug.copy_from(&self.debug.list, &self.debug.quads);
            }
        } else if self.shows_trails && self.trace(trails_budget).is_ok() {
            view.debug.paint(Trails::MAX_QUADS, |canvas| self.trails.draw(canvas));
        }
        let has_keys = matches!(self.stage, Stage::Window(_));
        let key = |key: HostKey, applies: bool| {
            self.controls.host_label(key).filter(|_| has_keys && applies)
        };
        let hints = Hints {
            resume_key: key(HostKey::Pause, self.paused),
            revert_key: key(HostKey::Revert, self.engine.can_revert()),
            is_watching: self.options.watch,
            is_starting: self.is_starting() && matches!(self.options.origin, Origin::Cargo(_)),
            time: self.time_hint(),
        };
        view.overlay
            .paint(overlay::MAX_QUADS, |canvas| overlay::draw(canvas, &self.status, &hints));
    }

    /// What is unusual about the time, if anything.
    fn time_hint(&self) -> Option<String> {
        let (tick, speed) = (self.tick_count(), self.clock.speed());
        let last = self.timeline.range().map_or(tick, |range| *range.end());
        let trail_fault = self.trails.newest.as_ref().and_then(|paths| paths.fault.as_ref());
        Some(match (self.timeline.past(), trail_fault, &self.stretch) {
            (Some(Past { today: Err(cause), .. }), ..) => cause.clone(),
            (Some(_), Some(fault), _) => format!("tick {tick} of {last}; trails end in a {fault}"),
            (Some(_), ..) => format!("tick {tick} of {last}"),
            (.., Some(stretch)) => format!("loop: ticks {} to {}", stretch.from(), stretch.to()),
            _ if self.playback.is_some() => format!("replay: tick {tick}"),
            _ if speed != 1.0 => format!("speed {speed}"),
            _ => return None,
        })
    }
}
