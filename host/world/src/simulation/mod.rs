//! The rules of time and of reloading, with no window, process, thread or clock.
//!
//! | file | rules |
//! |---|---|
//! | `tick` | what a tick does, and what a fault does |
//! | `swap` | new code, new data and new scenes |
//! | `rewind` | the past, loops, saves and replays |
//!
//! Whatever goes wrong, the world that a simulation holds is the last good one.

mod code;
mod event;
mod fault;
mod hook;
mod playback;
mod present;
mod rewind;
mod stretch;
mod swap;
mod tick;
mod timings;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use hotshot_api::Input;
use hotshot_api::glam::Vec2;

use crate::catalog::Rules;
use crate::{
    Block, Blueprint, Catalog, Failing, Frame, GameFile, Migrated, Recorder, Recording, State,
};
use crate::{Timeline, Tweak};
pub use code::Code;
use code::Versions;
pub use event::Event;
pub use fault::{Fault, FaultKind, StackFrame};
pub use playback::Playback;
use present::Present;
pub use stretch::Stretch;
pub use swap::{Refusal, Swapped};
pub use timings::{Average, Timings};

/// How a simulation starts.
pub struct Setup {
    /// The first scene.
    pub scene: String,
    /// Its seed.
    pub seed: u64,
    /// The [persistent resources](State::persistent_part) of an earlier run.
    pub persistent: Option<State>,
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
            persistent: None,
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
    code: Versions<C>,
    rules: Rules,
    present: Present,
    timeline: Timeline,
    /// What is being looked at, unless that is the present. Looking changes nothing.
    past: Option<Past>,
    /// The games that a restart or a load has replaced, oldest first.
    abandoned: Vec<(State, Timeline)>,
    recorder: Option<Recorder>,
    mode: Mode,
    run: Run,
    last: LastTick,
    events: VecDeque<Event>,
    timings: Timings,
}

/// Where a tick's input comes from.
pub enum Mode {
    /// The player.
    Live,
    /// A stretch of the past, again and again.
    Loop(Box<Stretch>),
    /// A file.
    Replay(Box<Playback>),
}

/// Whether ticks should follow the clock.
pub enum Run {
    /// They should.
    Playing,
    /// The user has stopped time.
    Paused,
    /// Gameplay has, until it is fixed.
    Faulted {
        /// How.
        fault: Fault,
        /// The last good tick.
        tick: u64,
        /// Whether it was in `draw`, which is then not called again.
        in_draw: bool,
        /// Whether the user has stopped time too.
        is_paused: bool,
    },
}

/// A world out of the history.
pub struct Past {
    /// As it was, in the types of its time.
    pub state: State,
    /// The same under today's code and data, which is all that they can draw or run.
    pub today: Result<Migrated, String>,
    /// Whether it has been changed by hand since.
    is_edited: bool,
}

#[derive(Default)]
struct LastTick {
    input: Input,
    /// What it drew for debugging.
    debug: Frame,
    /// By pool: whether a NaN has been pointed out. `None` if nobody wants to know.
    non_finite: Option<Vec<bool>>,
}

impl<C: Code> Simulation<C> {
    /// A simulation that waits for code. The catalog need not have read anything.
    pub fn new(catalog: Catalog, block: Block, setup: &Setup) -> Self {
        let empty = Arc::new(Blueprint::empty(Arc::default(), &setup.scene));
        let state = match &setup.persistent {
            Some(stored) => stored.persistent_part(&setup.scene, setup.seed),
            None => State::new(empty, setup.seed),
        };
        let state = state.expect("memory for an empty world");
        Self::around(state, catalog, block, setup)
    }

    pub(crate) fn around(state: State, catalog: Catalog, mut block: Block, setup: &Setup) -> Self {
        block.set_files(catalog.files().clone());
        block.set_views(&catalog);
        block.game_view = GameFile::read(&**catalog.files()).unwrap_or_default().view;
        Self {
            code: Versions::default(),
            rules: Rules::new(catalog),
            present: Present::new(state, block),
            timeline: Timeline::new(setup.recording),
            past: None,
            abandoned: Vec::new(),
            recorder: None,
            mode: Mode::Live,
            run: Run::Playing,
            last: LastTick {
                non_finite: setup.checks_numbers.then(Vec::new),
                ..LastTick::default()
            },
            // Room for a tick's requests, so that a tick never allocates.
            events: VecDeque::with_capacity(512),
            timings: Timings::new(setup.stopwatch),
        }
    }

    /// The code that runs, once there is any.
    pub fn code(&self) -> Option<&C> {
        self.code.running.as_ref().map(|version| &version.code)
    }

    /// How many times code has taken over. Previews do not count.
    pub fn generation(&self) -> u32 {
        self.code.generation
    }

    /// The block, for a call that needs no world, such as the one for new code's schema.
    pub fn block(&mut self) -> (&mut Block, Option<&C>) {
        self.settle();
        (&mut self.present.block, self.code.running.as_ref().map(|version| &version.code))
    }

    /// The data files in use.
    pub fn catalog(&self) -> &Catalog {
        &self.rules.catalog
    }

    /// The data files that something is wrong with.
    pub fn failing(&self) -> &Failing {
        &self.rules.failing
    }

    /// The tuning values that differ from their files.
    pub fn tweaks(&self) -> &[Tweak] {
        self.rules.tweaks.list()
    }

    /// The world that the next tick would run on, if nobody were looking at the past.
    pub fn present(&mut self) -> &State {
        self.settle();
        &self.present.state
    }

    /// The present, or in a large world what it was at most half a second ago. This costs nothing.
    pub fn recent(&self) -> &State {
        &self.present.state
    }

    /// The size of the view in the scene that is being looked at.
    pub fn view(&self) -> Vec2 {
        let state = self.past.as_ref().map_or(&self.present.state, |past| &past.state);
        self.present.block.view_of(&state.blueprint().scene)
    }

    /// Changes the view of the scenes that have none of their own.
    pub fn set_game_view(&mut self, view: Vec2) {
        if view != self.present.block.game_view {
            self.settle();
            self.present.block.game_view = view;
            self.rules_changed(GameFile::FILE);
        }
    }

    /// The world that is being looked at.
    pub fn shown(&mut self) -> &State {
        self.worlds().0
    }

    /// That one and the present, and the simulation to ask about the rest.
    pub fn worlds(&mut self) -> (&State, &State, &Self) {
        self.settle();
        let present = &self.present.state;
        (self.past.as_ref().map_or(present, |past| &past.state), present, self)
    }

    /// The tick of the world that is being looked at.
    pub fn tick_count(&self) -> u64 {
        self.past.as_ref().map_or(self.present.tick(), |past| past.state.tick())
    }

    /// Whether the present is still the world of this [`State::revision`].
    pub fn is_at(&self, revision: u64) -> bool {
        self.present.is_settled() && self.present.state.revision() == revision
    }

    /// What has been played.
    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// What is being looked at, unless that is the present.
    pub fn past(&self) -> Option<&Past> {
        self.past.as_ref()
    }

    /// Where the next tick's input comes from.
    pub fn mode(&self) -> &Mode {
        &self.mode
    }

    /// The input of the last tick.
    pub fn input(&self) -> &Input {
        &self.last.input
    }

    /// What the last tick drew for debugging.
    pub fn debug(&self) -> &Frame {
        &self.last.debug
    }

    /// What things have cost lately.
    pub fn timings(&self) -> &Timings {
        &self.timings
    }

    /// What recording a tick has cost lately.
    pub fn record_millis(&self) -> f64 {
        if self.timeline.why_off().is_some() { 0.0 } else { self.timings.record.millis }
    }

    /// The oldest thing that has happened and has not been told yet.
    pub fn next_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    /// Whether ticks should follow the clock.
    pub fn run(&self) -> &Run {
        &self.run
    }

    /// Stops time.
    pub fn pause(&mut self) {
        match &mut self.run {
            Run::Faulted { is_paused, .. } => *is_paused = true,
            run => *run = Run::Paused,
        }
    }

    /// Plays on from the world that is being looked at, even after a fault.
    pub fn resume(&mut self) -> Result<(), String> {
        self.leave_past()?;
        self.run = Run::Playing;
        Ok(())
    }

    /// Forgets a fault, so that gameplay can try again.
    pub fn forgive(&mut self) {
        self.run = if self.run.is_paused() { Run::Paused } else { Run::Playing };
    }
}

impl Run {
    /// Whether the user has stopped time.
    pub fn is_paused(&self) -> bool {
        matches!(self, Self::Paused | Self::Faulted { is_paused: true, .. })
    }

    /// What has stopped the game, and its last good tick.
    pub fn fault(&self) -> Option<(&Fault, u64)> {
        match self {
            Self::Faulted { fault, tick, .. } => Some((fault, *tick)),
            _ => None,
        }
    }
}

impl Mode {
    /// The loop's first and last tick.
    pub fn stretch(&self) -> Option<(u64, u64)> {
        match self {
            Self::Loop(stretch) => Some((stretch.from(), stretch.to())),
            _ => None,
        }
    }
}
