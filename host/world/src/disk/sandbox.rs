//! A real, pool-backed world for gameplay's unit tests.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hotshot_api::abi::{Call, Header, Occupancy, Slot, Span};
use hotshot_api::glam::Vec2;
use hotshot_api::{Canvas, Edit, Entity, Input, PrefabId, Request, Seat, World, describe};

use crate::catalog::Rules;
use crate::schema::Schema;
use crate::state::bytes;
use crate::{
    Answers, Block, Catalog, Code, Cue, Disk, Divergence, Event, Fault, Frame, Mode, Replay, Setup,
    Simulation, State,
};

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
/// It is for tests, so it panics where the host would show an error, and at the name of a prefab,
/// a map, a layer or a tag that is not there.
pub struct Sandbox {
    /// It has no code of its own: each call brings the function to run.
    simulation: Simulation<Linked<fn(World)>>,
    schema: Arc<Schema>,
    input: Input,
}

/// A function of this binary, as code of the schema that the binary declares.
struct Linked<F>(Arc<Schema>, F);

// SAFETY: all that the function gets is a `World`, which writes only valid values.
unsafe impl<F: FnMut(World)> Code for Linked<F> {
    fn schema(&self) -> &Arc<Schema> {
        &self.0
    }

    unsafe fn call(&mut self, _: Call, block: &mut Block) -> Result<(), Fault> {
        // SAFETY: the caller vouches that the block has our schema, and `of` that this is the binary's.
        self.1(unsafe { World::new(block.memory().as_mut_ptr()) });
        Ok(())
    }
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
        let catalog = Self::catalog(&project_root());
        let state = catalog.populate(name, seed).unwrap_or_else(|problem| panic!("{problem}"));
        Self::with(catalog, state)
    }

    /// The data files of the project at `root`, read through this binary's schema.
    #[track_caller]
    pub fn catalog(root: &Path) -> Catalog {
        let (catalog, problems) = Catalog::load(Arc::new(Disk::new(root)), Self::schema());
        let problems: Vec<String> = problems.iter().map(ToString::to_string).collect();
        assert!(problems.is_empty(), "{}", problems.join("\n"));
        catalog
    }

    /// The schema of the types that this binary declares.
    #[track_caller]
    pub fn schema() -> Arc<Schema> {
        let thread = std::thread::Builder::new().stack_size(describe::STACK_BYTES);
        let text = thread.spawn(describe::schema).expect("a thread").join().expect("a schema");
        Arc::new(Schema::parse(&text).unwrap_or_else(|cause| panic!("{cause}")))
    }

    /// A world that was saved or built elsewhere, migrated to today's code and data.
    #[track_caller]
    pub fn migrated(state: &State) -> Self {
        Self::migrated_to(Self::catalog(&project_root()), state)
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
        Self::play(catalog, path.as_ref(), update, true)
    }

    /// Plays a replay's inputs whatever comes of them. This is for the recording of a bug, which
    /// must diverge once the bug is fixed.
    #[track_caller]
    pub fn replay_inputs(path: impl AsRef<Path>, update: impl FnMut(&mut World)) -> Self {
        let played = Self::play(&Self::catalog(&project_root()), path.as_ref(), update, false);
        played.expect("no divergence stops it")
    }

    #[track_caller]
    fn play(
        catalog: &Catalog,
        path: &Path,
        mut update: impl FnMut(&mut World),
        must_agree: bool,
    ) -> Result<Self, Divergence> {
        let mut replay = Replay::open(path).unwrap_or_else(|problem| panic!("{problem}"));
        if let Some(warning) = replay.cut() {
            eprintln!("{warning}");
        }
        let Ok(Some(Cue::World(first))) = replay.next_cue() else {
            panic!("no memory for the replay")
        };
        let mut game = Self::migrated_to(catalog.clone(), &first);
        game.simulation.play(&first, replay).unwrap_or_else(|refusal| panic!("{refusal}"));
        loop {
            game.step(&mut update);
            while let Some(event) = game.simulation.next_event() {
                match event {
                    Event::ReplayDiverged(divergence) if must_agree => return Err(divergence),
                    Event::ReplayEnded { .. } => {
                        game.simulation.working_copy();
                        return Ok(game);
                    }
                    _ => {}
                }
            }
        }
    }

    #[track_caller]
    fn migrated_to(catalog: Catalog, state: &State) -> Self {
        let migrated = Rules::new(catalog.clone()).adopt(state);
        Self::with(catalog, migrated.unwrap_or_else(|refusal| panic!("{refusal}")).state)
    }

    /// A world that has this binary's [`schema`](Self::schema).
    #[track_caller]
    pub fn of(state: State) -> Self {
        let project = Arc::new(Disk::new(find_project_root().unwrap_or_default()));
        Self::with(Catalog::new(project, Arc::default()), state)
    }

    #[track_caller]
    fn with(catalog: Catalog, mut state: State) -> Self {
        assert!(*state.schema() == *Self::schema(), "the world was laid out for another schema");
        state.validate().unwrap_or_else(|cause| panic!("{cause}"));
        let (schema, block) =
            (state.blueprint().schema.clone(), Block::new(None).expect("memory for a block"));
        let answers = Answers::from_files(catalog.files().clone(), true);
        let mut simulation = Simulation::around(state, catalog, block, &Setup::default());
        simulation.working_copy().set_answers(answers);
        simulation.working_copy().begin(&Input::default(), 1.0);
        Self { simulation, schema, input: Input::default() }
    }

    /// The world, to set up a test or to look at its outcome.
    pub fn world(&mut self) -> World<'_> {
        let block = self.simulation.working_copy();
        block.write_input(&self.input);
        // SAFETY: `with` checked that the block is laid out for this binary, and `self` stays borrowed.
        unsafe { World::new(block.memory().as_mut_ptr()) }
    }

    /// Holds exactly these actions from now on. Those that are new count as pressed for one tick.
    /// `2:fire` is player 2's, who is present from then on. Plain `fire` is player 1's too.
    #[track_caller]
    pub fn hold(&mut self, actions: &[&str]) {
        const LIMITS: &str = "at most 4 players, of 32 actions, with names of at most 16 bytes";
        let named = || actions.iter().map(|text| Input::split_action(text));
        for (player, name) in named() {
            self.input.player_action_mut(player, name).expect(LIMITS);
        }
        if self.input.seats[0] != Seat::Unused {
            for (_, name) in named().filter(|(player, _)| *player == Input::ANYONE) {
                self.input.player_action_mut(1, name).expect(LIMITS);
            }
        }
        for (number, places) in self.input.all_actions_mut() {
            for action in places {
                let held = named().any(|(player, name)| {
                    action.name == name
                        && (player == number || (player, number) == (Input::ANYONE, 1))
                });
                action.pressed |= held && action.value == 0.0;
                action.value = f32::from(held);
            }
        }
    }

    /// Types this in the next tick, and then presses an editing key, if there is one.
    #[track_caller]
    pub fn type_text(&mut self, text: &str, then: Option<Edit>) {
        write!(self.input.text, "{text}").expect("at most 256 bytes of text in a tick");
        self.input.set_edit(then);
    }

    /// Turns the wheel by so many notches in the next tick.
    pub fn wheel(&mut self, notches: f32) {
        self.input.wheel += notches;
    }

    /// Takes the pointer to a place in the view, by the next tick.
    pub fn point(&mut self, place: Vec2) {
        (self.input.pointer, self.input.pointer_moved) = (place, true);
    }

    /// The input of the next tick.
    pub fn input_mut(&mut self) -> &mut Input {
        &mut self.input
    }

    /// Runs gameplay's `start`.
    pub fn start(&mut self, mut start: impl FnMut(&mut World)) {
        self.call(Call::Start, |world| world.run_start(&mut start));
    }

    fn call(&mut self, call: Call, function: impl FnMut(World)) {
        let called =
            self.simulation.call_by(&mut Linked(self.schema.clone(), function), call, &self.input);
        called.expect("memory for the world");
    }

    /// Runs one system, or all of `update`, as a tick.
    pub fn tick(&mut self, system: impl FnMut(&mut World)) {
        self.run(1, system);
    }

    /// Runs it for this many ticks.
    pub fn run(&mut self, ticks: u32, mut system: impl FnMut(&mut World)) {
        for _ in 0..ticks {
            self.step(&mut system);
            while self.simulation.next_event().is_some() {}
        }
    }

    fn step(&mut self, system: &mut dyn FnMut(&mut World)) {
        let mut code = Linked(self.schema.clone(), |world: World| world.run_tick(system));
        let is_replaying = matches!(self.simulation.mode(), Mode::Replay(_));
        let ticked = self.simulation.tick_by(Some(&mut code), &self.input);
        ticked.unwrap_or_else(|cause| panic!("{cause}"));
        if is_replaying {
            self.input = *self.simulation.engine.input();
        }
        for (_, actions) in self.input.all_actions_mut() {
            actions.iter_mut().for_each(|action| action.pressed = false);
        }
        self.input.pointer_moved = false;
        (self.input.text, self.input.wheel) = Default::default();
        self.input.set_edit(None);
    }

    /// What the last tick asked of the host.
    pub fn requests(&self) -> Vec<Request> {
        self.simulation.last_call().0.requests().collect()
    }

    /// What `draw` draws now.
    pub fn draw(&mut self, mut draw: impl FnMut(&World, &mut Canvas)) -> Frame {
        self.call(Call::Draw, |world| world.run_draw(&mut draw));
        let mut frame = Frame::default();
        self.simulation.last_call().0.copy_frame(&mut frame);
        frame
    }

    /// A copy of the world, as the host would hold it.
    pub fn state(&self) -> State {
        let (block, origin) = self.simulation.last_call();
        let mut state = origin.try_clone().expect("memory for a copy of the world");
        state.copy_live(block.world());
        // What a test despawned between ticks goes now, because a state has no doomed entities.
        let header: &Header = bytes::one(block.world(), 0);
        let doomed = Span { len: header.doomed_count, ..header.doomed };
        for &index in bytes::array::<u32>(block.world(), doomed) {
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

fn project_root() -> PathBuf {
    find_project_root().expect("a folder with assets/scenes/, here or further up")
}

/// Cargo runs a test in its crate's folder, which lies somewhere below the project's.
fn find_project_root() -> Option<PathBuf> {
    let here = std::env::current_dir().ok()?;
    here.ancestors().find(|folder| folder.join("assets/scenes").is_dir()).map(Path::to_owned)
}
