//! A library, its data and its world, which change together or not at all.
//!
//! The engine has no clock, no window and no files of its own to watch. It is told what to do, and
//! whatever goes wrong, the world that it holds is the last good one.

mod data;
mod swap;
mod tweaks;
mod write_back;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hotshot_api::boundary::Call;
use hotshot_api::{Input, Request, Rng};
use hotshot_world::{Block, Catalog, Frame, Problem, State};

use crate::library::{Fault, Isolation, Library, LibraryCopy};
use crate::platform;
pub use swap::{Refusal, Swapped};
pub use tweaks::Tweak;
use tweaks::Tweaks;

/// The data files that cannot be used as they are on disk, each with the reasons.
pub type Failing = BTreeMap<PathBuf, Vec<Problem>>;

/// Runs gameplay.
pub struct Engine {
    root: PathBuf,
    isolation: Isolation,
    block: Block,
    /// `None` until a library has started a scene.
    live: Option<Live>,
    /// The newest library, if it loaded well but could not take over. New data may change that.
    waiting: Option<Library>,
    /// Earlier libraries that never faulted, oldest first.
    good: Vec<Arc<LibraryCopy>>,
    failing: Failing,
    tweaks: Tweaks,
    generation: u32,
    /// The scene to start when there is no world yet.
    first_scene: String,
    seed: u64,
    /// What the last call asked for.
    requests: Vec<Request>,
}

struct Live {
    library: Library,
    catalog: Catalog,
    state: State,
    record: Record,
}

/// How a library has behaved so far.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Record {
    Untried,
    Good,
    Faulted,
}

/// What else a tick did.
pub enum Ticked {
    /// Nothing else.
    Plainly,
    /// It changed the scene.
    IntoScene,
    /// It asked for a scene that cannot be started, and the old one goes on.
    SceneRefused(Refusal),
}

impl Engine {
    /// An engine with no library. With `isolated`, libraries will run in a worker.
    pub fn new(
        root: &Path,
        run_folder: &Path,
        isolated: bool,
        scene: &str,
        seed: u64,
    ) -> std::io::Result<Self> {
        let (file, isolation) =
            match isolated.then(|| platform::shared_file(run_folder)).transpose()? {
                Some((file, path)) => (Some(file), Isolation::Worker(path)),
                None => (None, Isolation::InProcess),
            };
        Ok(Self {
            root: root.to_owned(),
            isolation,
            block: Block::new(file)?,
            live: None,
            waiting: None,
            good: Vec::new(),
            failing: Failing::new(),
            tweaks: Tweaks::default(),
            generation: 0,
            first_scene: scene.to_owned(),
            seed,
            requests: Vec::with_capacity(256),
        })
    }

    /// The world, once there is one.
    pub fn state(&self) -> Option<&State> {
        self.live.as_ref().map(|live| &live.state)
    }

    /// The same, to edit it. It must keep its schema.
    pub fn state_mut(&mut self) -> Option<&mut State> {
        self.live.as_mut().map(|live| &mut live.state)
    }

    /// The data files in use.
    pub fn catalog(&self) -> Option<&Catalog> {
        self.live.as_ref().map(|live| &live.catalog)
    }

    /// How many libraries have run.
    pub fn generation(&self) -> u32 {
        self.generation
    }

    /// The seed that the scene started with.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The data files whose last good version is in use.
    pub fn failing(&self) -> &Failing {
        &self.failing
    }

    /// Whether there is an earlier library to go back to.
    pub fn can_revert(&self) -> bool {
        !self.good.is_empty()
    }

    /// The worker's process id, if one is running.
    pub fn worker_id(&self) -> Option<u32> {
        self.live.as_ref()?.library.worker_id()
    }

    /// Hands over one of the requests that gameplay has made, oldest first.
    pub fn next_request(&mut self) -> Option<Request> {
        (!self.requests.is_empty()).then(|| self.requests.remove(0))
    }

    /// Runs one tick, and copies what it drew for debugging. After a fault the world is unchanged.
    pub fn tick(&mut self, input: &Input, debug: &mut Frame) -> Result<Ticked, Fault> {
        let Some(live) = &mut self.live else { return Ok(Ticked::Plainly) };
        let outcome = run(
            &mut live.library,
            Call::Update,
            &live.state,
            input,
            &mut self.block,
            &self.isolation,
        );
        outcome.inspect_err(|_| live.record = Record::Faulted)?;
        self.block.copy_debug(debug);
        self.requests.clear();
        self.requests.extend(self.block.requests());

        let scene = self.requests.iter().rev().find_map(|request| match request {
            Request::Scene(scene) => Some(*scene),
            _ => None,
        });
        let mut ticked = Ticked::Plainly;
        if let Some(scene) = scene {
            // The tick is not committed first: if the new scene faults, the tick that asked for it is
            // undone, and asks again once the fault is fixed.
            let tick = live.state.tick() + 1;
            let seed = Rng::new(live.state.rng().state() ^ tick).bits();
            match self.change_scene(scene.as_str(), seed, tick, input) {
                Ok(_) => return Ok(Ticked::IntoScene),
                Err(Refusal::Fault(fault)) => {
                    self.requests.clear();
                    return Err(fault);
                }
                Err(refusal) => ticked = Ticked::SceneRefused(refusal),
            }
        }
        if let Some(live) = &mut self.live {
            self.block.commit(&mut live.state);
            if live.record == Record::Untried {
                live.record = Record::Good;
            }
        }
        Ok(ticked)
    }

    /// Runs a tick on `other`, which must have the same schema, and drops what it asks for. False
    /// if that was another scene. A fault is not held against the library.
    pub fn rehearse(&mut self, other: &mut State, input: &Input) -> Result<bool, Fault> {
        let Some(live) = &mut self.live else { return Ok(false) };
        run(&mut live.library, Call::Update, other, input, &mut self.block, &self.isolation)?;
        self.block.commit(other);
        Ok(!self.block.requests().any(|request| matches!(request, Request::Scene(_))))
    }

    /// Draws the world, or `other`, which must have the same schema. After a fault `frame` is unchanged.
    pub fn draw(
        &mut self,
        other: Option<&State>,
        input: &Input,
        blend: f32,
        frame: &mut Frame,
    ) -> Result<(), Fault> {
        let Some(live) = &mut self.live else { return Ok(()) };
        prepare(&live.library, other.unwrap_or(&live.state), &mut self.block)?;
        self.block.begin(input, blend);
        live.library
            .call(Call::Draw, &mut self.block)
            .inspect_err(|_| live.record = Record::Faulted)?;
        self.block.copy_frame(frame);
        Ok(())
    }
}

/// Puts `state` in the block, after making sure that the library would not misread it.
fn prepare(library: &Library, state: &State, block: &mut Block) -> Result<(), Fault> {
    let schema = &state.blueprint().schema;
    assert!(
        Arc::ptr_eq(schema, library.schema()) || schema == library.schema(),
        "a world must be migrated first"
    );
    block.load(state).map_err(|error| Fault::crash(format!("no memory for the world: {error}")))
}

/// Makes a call that changes the world. The outcome stays in the block, for the caller to commit.
fn run(
    library: &mut Library,
    call: Call,
    state: &State,
    input: &Input,
    block: &mut Block,
    isolation: &Isolation,
) -> Result<(), Fault> {
    prepare(library, state, block)?;
    block.begin(input, 1.0);
    library.call(call, block)?;
    block.discard();
    if matches!(isolation, Isolation::Worker(_)) && !state.handles_agree(block.world()) {
        return Err(Fault::crash("a stray write damaged the pools' handle tables"));
    }
    Ok(())
}
