//! A real, pool-backed world for gameplay's unit tests.

use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hotshot_api::boundary::{Header, Occupancy, Slot, Span};
use hotshot_api::{Canvas, Entity, Input, PrefabId, Request, World, describe};

use crate::schema::Schema;
use crate::state::bytes;
use crate::{Block, Catalog, Cue, Divergence, Frame, Replay, State, migrate};

/// A world for the types that the test binary declares, with no host and no library.
///
/// ```no_run
/// # fn update(_: &mut hotshot_api::World) {}
/// let mut game = hotshot_world::Sandbox::scene("classic");
/// game.hold(&["fire"]);
/// game.tick(update);
/// assert_eq!(game.world().occupancy("bullet").live, 2);
/// ```
///
/// It is for tests, so it panics where the host would show an error.
pub struct Sandbox {
    /// Only its layout is kept up to date: the block is the world.
    origin: State,
    block: Block,
    input: Input,
}

impl Sandbox {
    /// A scene from the project's `assets/`, with seed 1. Gameplay's `start` has not run.
    #[track_caller]
    pub fn scene(name: &str) -> Self {
        Self::seeded(name, 1)
    }

    /// The same with another seed.
    #[track_caller]
    pub fn seeded(name: &str, seed: u64) -> Self {
        Self::of(
            Self::catalog(&project_root())
                .populate(name, seed)
                .unwrap_or_else(|problem| panic!("{problem}")),
        )
    }

    /// The data files of the project at `root`, read through this binary's schema.
    #[track_caller]
    pub fn catalog(root: &Path) -> Catalog {
        let (catalog, problems) = Catalog::load(root, Self::schema());
        let problems: Vec<String> = problems.iter().map(ToString::to_string).collect();
        assert!(problems.is_empty(), "{}", problems.join("\n"));
        catalog
    }

    /// The schema of the types that this binary declares.
    #[track_caller]
    pub fn schema() -> Arc<Schema> {
        Arc::new(Schema::parse(&describe::schema()).unwrap_or_else(|cause| panic!("{cause}")))
    }

    /// A world that was saved or built elsewhere, migrated to today's code and data.
    #[track_caller]
    pub fn migrated(state: &State) -> Self {
        Self::migrated_to(&Self::catalog(&project_root()), state)
    }

    /// A save, migrated to today's code and data. A test's working directory is its crate's folder.
    #[track_caller]
    pub fn from_save(path: impl AsRef<Path>) -> Self {
        Self::migrated(&State::load(path.as_ref()).unwrap_or_else(|problem| panic!("{problem}")))
    }

    /// Plays a replay to its end with today's code and data, unless it diverges first.
    ///
    /// ```no_run
    /// # fn update(_: &mut hotshot_api::World) {}
    /// let mut game = hotshot_world::Sandbox::replay("tests/win.replay", update).unwrap();
    /// assert_eq!(game.world().occupancy("enemy").live, 0);
    /// ```
    #[track_caller]
    pub fn replay(
        path: impl AsRef<Path>,
        update: impl FnMut(&mut World),
    ) -> Result<Self, Divergence> {
        Self::replay_in(&Self::catalog(&project_root()), path, update)
    }

    /// The same, with data files other than the project's.
    #[track_caller]
    pub fn replay_in(
        catalog: &Catalog,
        path: impl AsRef<Path>,
        update: impl FnMut(&mut World),
    ) -> Result<Self, Divergence> {
        Self::play(catalog, path.as_ref(), update, |replay, game| replay.check(&game.state()))
    }

    /// Plays a replay's inputs whatever comes of them. This is for the recording of a bug, which
    /// must diverge once the bug is fixed.
    #[track_caller]
    pub fn replay_inputs(path: impl AsRef<Path>, update: impl FnMut(&mut World)) -> Self {
        let catalog = Self::catalog(&project_root());
        let Ok(game) = Self::play(&catalog, path.as_ref(), update, |_, _| Ok::<_, Infallible>(()));
        game
    }

    #[track_caller]
    fn play<E>(
        catalog: &Catalog,
        path: &Path,
        mut update: impl FnMut(&mut World),
        check: impl Fn(&mut Replay, &Self) -> Result<(), E>,
    ) -> Result<Self, E> {
        let mut replay = Replay::open(path).unwrap_or_else(|problem| panic!("{problem}"));
        if let Some(warning) = replay.cut() {
            eprintln!("{warning}");
        }
        let mut game = None;
        while let Some(cue) = replay.next_cue().unwrap_or_else(|problem| panic!("{problem}")) {
            match cue {
                Cue::World(state) => game = Some(Self::migrated_to(catalog, &state)),
                Cue::Tick(input) => {
                    let game = game.as_mut().expect("a replay starts with a world");
                    game.input = input;
                    game.tick(&mut update);
                    check(&mut replay, game)?;
                }
            }
        }
        Ok(game.expect("a replay starts with a world"))
    }

    #[track_caller]
    fn migrated_to(catalog: &Catalog, state: &State) -> Self {
        let blueprint = catalog.blueprint(&state.blueprint().scene);
        let blueprint = blueprint.unwrap_or_else(|problem| panic!("{problem}"));
        Self::of(migrate(state, blueprint).unwrap_or_else(|cause| panic!("{cause}")).state)
    }

    /// A world that has this binary's [`schema`](Self::schema).
    #[track_caller]
    pub fn of(mut state: State) -> Self {
        assert!(*state.schema() == *Self::schema(), "the world was laid out for another schema");
        state.validate().unwrap_or_else(|cause| panic!("{cause}"));
        let mut block = Block::new(None).expect("memory for a block");
        block.load(&state).expect("memory for the world");
        block.begin(&Input::default(), 1.0);
        Self { origin: state, block, input: Input::default() }
    }

    /// The world, to set up a test or to look at its outcome.
    pub fn world(&mut self) -> World<'_> {
        self.block.write_input(&self.input);
        // SAFETY: `of` checked that the block is laid out for this binary, and `self` stays borrowed.
        unsafe { World::new(self.block.memory().as_mut_ptr()) }
    }

    /// Holds exactly these actions from now on. Those that are new count as pressed for one tick.
    #[track_caller]
    pub fn hold(&mut self, actions: &[&str]) {
        for name in actions {
            self.input
                .action_mut(name)
                .expect("at most 32 actions, with names of at most 16 bytes");
        }
        for action in &mut self.input.actions {
            let held = actions.contains(&action.name.as_str());
            action.pressed |= held && action.value == 0.0;
            action.value = f32::from(held);
        }
    }

    /// The input of the next tick.
    pub fn input_mut(&mut self) -> &mut Input {
        &mut self.input
    }

    /// Runs gameplay's `start`.
    pub fn start(&mut self, mut start: impl FnMut(&mut World)) {
        self.block.begin(&self.input, 1.0);
        self.world().run_start(&mut start);
    }

    /// Runs one system, or all of `update`, as a tick.
    pub fn tick(&mut self, system: impl FnMut(&mut World)) {
        self.run(1, system);
    }

    /// Runs it for this many ticks.
    pub fn run(&mut self, ticks: u32, mut system: impl FnMut(&mut World)) {
        for _ in 0..ticks {
            self.block.begin(&self.input, 1.0);
            self.world().run_tick(&mut system);
            self.input.actions.iter_mut().for_each(|action| action.pressed = false);
            self.input.pointer_moved = false;
        }
    }

    /// What the last tick asked of the host.
    pub fn requests(&self) -> Vec<Request> {
        self.block.requests().collect()
    }

    /// What `draw` draws now.
    pub fn draw(&mut self, mut draw: impl FnMut(&World, &mut Canvas)) -> Frame {
        self.block.begin(&self.input, 1.0);
        self.world().run_draw(&mut draw);
        let mut frame = Frame::default();
        self.block.copy_frame(&mut frame);
        frame
    }

    /// A copy of the world, as the host would hold it.
    pub fn state(&self) -> State {
        let mut state = self.origin.try_clone().expect("memory for a copy of the world");
        state.copy_live(self.block.world());
        // What a test despawned between ticks goes now, because a state has no doomed entities.
        let header: &Header = bytes::one(self.block.world(), 0);
        let doomed = Span { len: header.doomed_count, ..header.doomed };
        for &index in bytes::array::<u32>(self.block.world(), doomed) {
            let slot = &mut state.slots_mut()[index as usize];
            slot.state = Slot::LIVE;
            let entity = Entity::new(index, slot.generation);
            state.despawn(entity);
        }
        state
    }

    /// The world's hash.
    pub fn hash(&self) -> u64 {
        self.state().hash()
    }

    /// How full each prefab is.
    pub fn pools(&self) -> Vec<(PrefabId, Occupancy)> {
        let state = self.state();
        let prefabs = state.blueprint().prefabs.iter().enumerate();
        prefabs.map(|(number, prefab)| (prefab.id, state.occupancy(number))).collect()
    }
}

/// Cargo runs a test in its crate's folder, which lies somewhere below the project's.
fn project_root() -> PathBuf {
    let here = std::env::current_dir().expect("a working directory");
    let root = here.ancestors().find(|folder| folder.join("assets/scenes").is_dir());
    root.expect("a folder with assets/scenes/, here or further up").to_owned()
}
