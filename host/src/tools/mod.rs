//! Ways to look into a running game and to steer it.

pub mod control;
pub mod graphs;
pub mod hitboxes;
pub mod inspector;
pub mod locator;
pub mod stats;
pub mod trails;
pub mod why;

use glam::Vec2;
use graphs::Graphs;
use hotshot_api::Camera;
use inspector::Inspector;
use trails::Trails;
use why::{Inquiry, Tripwire};

/// The tools that keep something from one frame to the next.
#[derive(Default)]
pub struct Tools {
    pub trails: Trails,
    pub shows_trails: bool,
    pub inquiry: Inquiry,
    pub tripwire: Option<Tripwire>,
    pub graphs: Graphs,
    /// Where the user looks, if not at the whole of the game's view.
    pub look: Option<Camera>,
    /// `None` until it is first opened.
    pub inspector: Option<Box<Inspector>>,
}

impl Tools {
    pub fn new(shows_trails: bool) -> Self {
        Self { shows_trails, ..Self::default() }
    }

    /// Returns whether it is open now.
    pub fn toggle_inspector(&mut self) -> bool {
        // Only the inspector has the way back.
        self.look = None;
        self.inspector.get_or_insert_with(|| Box::new(Inspector::new())).toggle()
    }

    /// The point of the game's view, of this size, that is shown at `place`.
    pub fn in_games_view(&self, view: Vec2, place: Vec2) -> Vec2 {
        self.look.map_or(place, |look| look.to_world(view, place))
    }

    /// The inspector, while it is open.
    pub fn inspector(&mut self) -> Option<&mut Inspector> {
        self.inspector.as_deref_mut().filter(|inspector| inspector.is_open())
    }
}
