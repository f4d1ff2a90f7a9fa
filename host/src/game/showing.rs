//! Frames: for the window, and for screenshots.

use std::path::Path;
use std::time::Instant;

use super::overlay::{self, Hints};
use super::{Game, Stage};
use crate::input::HostKey;
use crate::render::View;

impl Game {
    /// Gives the window a frame, if it is waiting for one and there is anything new.
    pub(super) fn show(&mut self) {
        let is_new = self.needs_frame || self.is_playing();
        let Some(mut view) = self.wanted_view.take_if(|_| is_new) else { return };
        self.fill(&mut view, self.clock.blend(Instant::now()));
        self.needs_frame = false;
        if let Stage::Window(window) = &self.stage {
            window.show(view);
        }
    }

    pub(super) fn screenshot(&mut self, file: &Path) -> anyhow::Result<()> {
        let mut view = View::default();
        self.fill(&mut view, 1.0);
        self.stage.screen().screenshot(&view, file)
    }

    /// Calls gameplay's `draw`. With no window this still finds a fault in it as soon as it is saved.
    pub(super) fn draw(&mut self, blend: f32) {
        if self.status.draw_is_broken {
            return;
        }
        self.gather_input();
        let start = Instant::now();
        match self.engine.draw(None, &self.input, blend, &mut self.frame) {
            Ok(()) => self.timings.draw.add(start.elapsed()),
            Err(fault) => {
                self.faulted(fault);
                self.status.draw_is_broken = true;
            }
        }
    }

    fn fill(&mut self, view: &mut View, blend: f32) {
        self.draw(blend);
        view.game.copy_from(&self.frame.list, &self.frame.quads);
        if self.options.watch {
            view.debug.copy_from(&self.debug.list, &self.debug.quads);
        }
        let has_keys = matches!(self.stage, Stage::Window(_));
        let key = |key: HostKey, applies: bool| {
            self.controls.host_label(key).filter(|_| has_keys && applies)
        };
        let hints = Hints {
            resume_key: key(HostKey::Pause, self.paused),
            revert_key: key(HostKey::Revert, self.engine.can_revert()),
            is_watching: self.options.watch,
        };
        view.overlay
            .paint(overlay::MAX_QUADS, |canvas| overlay::draw(canvas, &self.status, &hints));
    }
}
