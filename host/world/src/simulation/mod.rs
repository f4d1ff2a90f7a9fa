//! The rules of time and of reloading, with no window, process, thread or clock.
//!
//! | part | holds |
//! |---|---|
//! | [`Engine`] | today's code and data, and what they make of any world |
//! | [`Games`] | the present, its past, and the games before it |
//! | `Ledger` | what the player has earned |
//!
//! A [`Simulation`] keeps those in step through a `tick`, a `swap`, new `data`, a `preview`, a
//! `rewind` or a `rerun`. Whatever goes wrong, the world that it holds is the last good one.

mod archive;
mod call;
mod code;
mod data;
mod engine;
mod event;
mod fault;
mod games;
mod incident;
mod ledger;
mod playback;
mod preview;
mod rerun;
mod rewind;
mod run;
mod stretch;
mod swap;
mod tick;
mod timings;
mod versions;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use crate::{Author, Block, Blueprint, Catalog, Frame, Progress, Recording, ReplayWriter, State};
pub use archive::{Archive, Change, Suspect, Until};
pub use code::Code;
pub use engine::Engine;
pub use event::Event;
pub use fault::{Fault, FaultKind, Refusal, StackFrame};
pub use games::{Games, Past};
pub use incident::Incident;
use ledger::{Keep, Ledger};
pub use playback::Playback;
pub use rerun::Mode;
pub use rewind::Loader;
pub use run::Run;
pub use stretch::Stretch;
pub use swap::Swapped;
pub use timings::{Average, Timings};

/// How a simulation starts.
pub struct Setup {
    /// The first scene.
    pub scene: String,
    /// Its seed.
    pub seed: u64,
    /// What the player has earned in earlier runs.
    pub progress: Progress,
    /// Which ticks go into the history.
    pub recording: Recording,
    /// Whether to look for NaN after each tick.
    pub checks_numbers: bool,
    /// The time since any fixed moment, which only [`Timings`] depend on.
    pub stopwatch: fn() -> Duration,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            scene: String::new(),
            seed: 1,
            progress: Progress::default(),
            recording: Recording::Off,
            checks_numbers: false,
            stopwatch: Duration::default,
        }
    }
}

/// Code, data and a world, which change together or not at all, and the world's past.
///
/// Until its first [`swap`](Self::swap), its world has no scene.
pub struct Simulation<C> {
    /// The code and the data.
    pub engine: Engine<C>,
    /// The worlds.
    pub games: Games,
    /// Whether ticks should follow the clock.
    pub run: Run,
    /// The replay that is being made, if any.
    pub writer: Option<ReplayWriter>,
    /// What the last tick drew for debugging.
    pub debug: Frame,
    /// What things have cost lately.
    pub timings: Timings,
    mode: Mode,
    ledger: Ledger,
    trial: Option<preview::Trial>,
    /// By pool: whether a NaN has been pointed out. `None` if nobody wants to know.
    non_finite: Option<Vec<bool>>,
    /// The generation that has been seen to drift, which is said once.
    drifted: Option<u32>,
    events: VecDeque<Event>,
}

impl<C: Code> Simulation<C> {
    /// A simulation that waits for code. The catalog need not have read anything.
    pub fn new(catalog: Catalog, block: Block, setup: &Setup) -> Self {
        let empty = Arc::new(Blueprint::empty(Arc::default(), &setup.scene));
        let state = State::new(empty, setup.seed).expect("memory for an empty world");
        Self::around(state, catalog, block, setup)
    }

    pub(crate) fn around(state: State, catalog: Catalog, block: Block, setup: &Setup) -> Self {
        let mut ledger = Ledger::new(setup.progress.clone());
        ledger.open_at(state.persistent_part());
        Self {
            engine: Engine::new(catalog, block),
            games: Games::new(state, setup.recording),
            run: Run::Playing,
            writer: None,
            debug: Frame::default(),
            timings: Timings::new(setup.stopwatch),
            mode: Mode::Live,
            ledger,
            trial: None,
            non_finite: setup.checks_numbers.then(Vec::new),
            drifted: None,
            // Room for a tick's requests, so that a tick never allocates.
            events: VecDeque::with_capacity(512),
        }
    }

    /// Where the next tick's input comes from.
    pub fn mode(&self) -> &Mode {
        &self.mode
    }

    /// The present, if it is the player's own to keep: not a replay's, and not a preview's.
    pub fn own_world(&self) -> Option<&State> {
        let is_own = self.engine.code().is_some() && !self.ledger.is_foreign();
        Some(self.games.present()).filter(|_| is_own && !self.is_previewing())
    }

    /// The oldest thing that has happened and has not been told yet.
    pub fn next_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    /// Tells what the player has earned by now, if there is anything new. Ticks do not, because a
    /// game may earn something in each.
    pub fn note_progress(&mut self) -> bool {
        let noted = self.ledger.note(self.games.present(), self.engine.catalog().lineage());
        let is_new = noted == Ok(true);
        self.events.extend(is_new.then(|| Event::Earned(self.ledger.earned.clone())));
        self.events.extend(noted.err().map(Event::Trouble));
        is_new
    }

    /// The one way for the present to become a world that play did not lead to.
    fn jump(&mut self, keep: Keep, go: impl FnOnce(&mut Self)) {
        self.note_progress();
        self.ledger.close(keep);
        go(self);
        // A replay's world stays as it was recorded until the player touches it.
        if !self.ledger.is_foreign() {
            self.take_over();
        }
    }

    /// Makes the present the player's, unless it is being played again.
    fn take_over(&mut self) {
        let game = &mut self.games.now;
        if let Mode::Live = self.mode {
            let revision = game.state.revision();
            let opened = self.ledger.open(&mut game.state, self.engine.catalog().lineage());
            self.events.extend(opened.err().map(Event::Trouble));
            if game.state.revision() != revision {
                game.timeline.amend(&game.state, Author::Host);
            }
        }
    }
}
