//! Ways to look into a running game and to steer it.

pub mod control;
pub mod graphs;
pub mod hitboxes;
pub mod inspector;
pub mod locator;
pub mod stats;
pub mod trails;
pub mod why;

use graphs::Graphs;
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
    /// `None` until it is first opened.
    inspector: Option<Box<Inspector>>,
}

impl Tools {
    pub fn new(shows_trails: bool) -> Self {
        Self { shows_trails, ..Self::default() }
    }

    /// Returns whether it is open now.
    pub fn toggle_inspector(&mut self) -> bool {
        self.inspector.get_or_insert_with(|| Box::new(Inspector::new())).toggle()
    }

    /// The inspector, while it is open.
    pub fn inspector(&mut self) -> Option<&mut Inspector> {
        self.inspector.as_deref_mut().filter(|inspector| inspector.is_open())
    }
}
