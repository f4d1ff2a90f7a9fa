//! Shows the game to the inspector, and obeys it.

use super::{Game, Stage};
use crate::tools::inspector::{Inspector, Sight};

impl Game {
    pub(super) fn toggle_inspector(&mut self) {
        if let (Stage::Window(window), true) = (&self.stage, self.options.watch) {
            let inspector = self.inspector.get_or_insert_with(|| Box::new(Inspector::new()));
            window.open_panels(inspector.toggle());
        }
    }

    /// The inspector, while it is open.
    pub(super) fn inspector(&mut self) -> Option<&mut Inspector> {
        self.inspector.as_deref_mut().filter(|inspector| inspector.is_open())
    }

    /// Runs one frame of it. True if it wants another.
    pub(super) fn inspect(&mut self) -> bool {
        let is_playing = self.is_playing();
        let (Some(inspector), Stage::Window(window), Some(present)) =
            (self.inspector.as_mut().filter(|it| it.is_open()), &self.stage, self.engine.state())
        else {
            return false;
        };
        let sight = Sight {
            shown: self.timeline.past().map_or(present, |past| &past.state),
            present,
            tweaks: self.engine.tweaks(),
            timeline: &self.timeline,
            stretch: self.stretch.as_ref().map(|stretch| (stretch.from(), stretch.to())),
            speed: self.clock.speed(),
            is_playing,
            shows_trails: self.shows_trails,
            millis: [
                self.timings.tick.last_millis as f32,
                self.timeline.record_millis() as f32,
                self.timings.draw.last_millis as f32,
                window.frames().draw_millis,
            ],
        };
        let Some((frame, wishes)) = inspector.run(&sight) else { return false };
        window.show_panels(frame);
        let wants_another = inspector.is_moving() || !wishes.is_empty();
        for wish in wishes {
            // The rest may count on this one, as playing a loop does on making it.
            if let Err(error) = wish.and_then(|command| self.obey(command)) {
                self.status.warn(error);
                break;
            }
        }
        wants_another
    }
}
