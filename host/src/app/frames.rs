//! Frames, for the window and for screenshots: the game, the tools and the overlay.

use std::path::Path;
use std::time::Duration;

use hotshot_play::input::HostKey;
use hotshot_render::{View, text_units};
use hotshot_world::{FaultKind, Mode, Past};

use super::App;
use crate::build::Origin;
use crate::display::overlay::{self, Hints};
use crate::tools::Tools;
use crate::tools::inspector::Sight;
use crate::tools::trails::Trails;

/// What the trails may take of each frame, so that scrubbing stays smooth.
const TRAILS_BUDGET: Duration = Duration::from_millis(6);
/// How many ticks a graph may read in each frame, for the same reason.
const GRAPH_BUDGET: usize = 240;

impl App {
    /// Gives the window a frame, if it is waiting for one and there is anything new.
    pub(super) fn show(&mut self) {
        let margin = self.game.display.wanted_view.as_ref().map(|view| view.margin);
        let is_resized = margin.is_some_and(|it| self.game.session.simulation.set_margin(it));
        let is_new = self.game.display.needs_frame || self.game.is_playing() || is_resized;
        let Some(mut view) = self.game.display.wanted_view.take_if(|_| is_new) else { return };
        self.fill(&mut view, self.clock.blend(super::now()), Some(TRAILS_BUDGET));
        self.game.session.player.sight =
            view.game.list.world_camera().map(|camera| (camera, view.size()));
        let inspector_is_busy = self.inspect(&view);
        self.game.display.needs_frame = inspector_is_busy
            || self.game.tools.shows_trails && self.game.tools.trails.is_growing();
        if let Some(window) = self.game.display.stage.window() {
            window.show(view);
        }
    }

    pub(super) fn screenshot(&mut self, file: &Path) -> anyhow::Result<()> {
        let mut view = View::default();
        self.fill(&mut view, 1.0, None);
        self.game.display.stage.screen().screenshot(&view, file)
    }

    fn fill(&mut self, view: &mut View, blend: f32, trails_budget: Option<Duration>) {
        self.game.draw(blend);
        view.game.copy_from(&self.game.display.frame.list, &self.game.display.frame.quads);
        let size =
            self.game.session.simulation.engine.view_of(self.game.session.simulation.games.shown());
        (view.game.list.view, view.is_pixel_art) = (size, self.assets.identity.pixel_art);
        view.fills_window = self.assets.identity.fill_window;
        view.look = self.game.tools.look;
        let zoom = view.seen(view.game.list.world_camera()).map_or(1.0, |camera| camera.zoom);
        let (simulation, trails) = (&mut self.game.session.simulation, &mut self.game.tools.trails);
        let is_past = simulation.games.past().is_some();
        match self.game.tools.shows_trails
            && is_past
            && trails.trace(simulation, trails_budget).is_ok()
        {
            true => {
                let frame = view.trails.get_or_insert_default();
                frame.paint(Trails::MAX_QUADS, |canvas| trails.draw(canvas, size / zoom));
                frame.list.view = size;
            }
            false => view.trails = None,
        }
        // In the past it takes a tick, which must not hang at each step back.
        let hangs = is_past && trails.fault().is_some_and(|fault| fault.kind == FaultKind::Hang);
        match (self.game.options.watch && !hangs).then(|| simulation.shown_debug()) {
            Some(debug) => view.debug.copy_from(&debug.list, &debug.quads),
            None => view.debug.paint(0, |_| {}),
        }
        (view.debug.list.view, view.overlay.list.view) = (size, text_units(size));
        let (run, catalog) =
            (&self.game.session.simulation.run, self.game.session.simulation.engine.catalog());
        let hints = Hints {
            fault: run.fault(),
            resume_key: self.game.key_for(HostKey::Pause).filter(|_| run.is_paused()),
            revert_key: self
                .game
                .key_for(HostKey::Revert)
                .filter(|_| self.game.session.simulation.can_revert()),
            mend_key: self.game.key_for(HostKey::Mend),
            bad_files: (self.assets.bad.iter())
                .map(|(file, error)| (file.as_path(), error.as_str(), catalog.is_stale(file)))
                .collect(),
            is_watching: self.game.options.watch,
            is_starting: self.reloads.is_starting()
                && matches!(self.game.options.origin, Origin::Cargo(_)),
            time: self.time_hint(),
        };
        view.overlay.paint(overlay::MAX_QUADS, |canvas| {
            overlay::draw(canvas, &self.game.console.status, &hints)
        });
    }

    /// What is unusual about the time, if anything.
    fn time_hint(&self) -> Option<String> {
        let (tick, speed) = (self.game.session.simulation.games.shown().tick(), self.clock.speed());
        let last = self
            .game
            .session
            .simulation
            .games
            .timeline()
            .range()
            .map_or(tick, |range| *range.end());
        Some(
            match (
                self.game.session.simulation.games.past(),
                self.game.tools.trails.fault(),
                self.game.session.simulation.mode(),
            ) {
                (Some(Past { today: Err(cause), .. }), ..) => cause.clone(),
                (Some(_), Some(fault), _) => {
                    format!("tick {tick} of {last}; trails end in a {fault}")
                }
                (Some(_), ..) => format!("tick {tick} of {last}"),
                (.., Mode::Loop(stretch)) => {
                    format!("loop: ticks {} to {}", stretch.from(), stretch.to())
                }
                (.., Mode::Replay(_)) => format!("replay: tick {tick}"),
                _ if speed != 1.0 => format!("speed {speed}"),
                _ => return None,
            },
        )
    }

    /// Runs one frame of the inspector, if it is open, and obeys it. True if it wants another.
    fn inspect(&mut self, view: &View) -> bool {
        let (is_playing, shows_trails, has_world) =
            (self.game.is_playing(), self.game.tools.shows_trails, self.game.has_world());
        let Tools { inspector, inquiry, tripwire, graphs, .. } = &mut self.game.tools;
        let (Some(inspector), Some(window), true) = (
            inspector.as_mut().filter(|it| it.is_open()),
            self.game.display.stage.window(),
            has_world,
        ) else {
            return false;
        };
        let simulation = &self.game.session.simulation;
        let (timings, has_graphs) = (&simulation.timings, graphs.keep_up(simulation, GRAPH_BUDGET));
        let sight = Sight {
            view,
            shown: simulation.games.shown(),
            present: simulation.games.present(),
            tweaks: simulation.engine.tweaks(),
            timeline: simulation.games.timeline(),
            in_past: simulation.games.past().is_some(),
            stretch: simulation.mode().stretch(),
            speed: self.clock.speed(),
            is_playing,
            shows_trails,
            inquiry,
            tripwire: tripwire.as_ref(),
            graphs: &graphs.pinned,
            millis: [
                timings.tick.last_millis as f32,
                timings.record_millis(simulation.games.timeline()) as f32,
                timings.draw.last_millis as f32,
                window.frames().draw_millis,
            ],
        };
        let Some((frame, wishes)) = inspector.run(&sight) else { return false };
        window.show_panels(frame);
        let wants_another = inspector.is_moving() || !wishes.is_empty() || !has_graphs;
        // The rest may count on one, as playing a loop does on making it.
        if let Err(error) = wishes.into_iter().try_for_each(|wish| self.obey(wish?).map(drop)) {
            self.game.console.status.warn(error);
        }
        wants_another
    }
}
