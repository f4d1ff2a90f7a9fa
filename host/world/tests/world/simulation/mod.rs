//! The rules of time and of reloading, with a closure as the library.

mod edits;
mod files;
mod many_files;
mod model;
mod players;
mod rules;
mod stale_keys;

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use hotshot_api::abi::Call;
use hotshot_api::{Input, World};
use hotshot_world::schema::{Kind, PoolType, Schema};
use hotshot_world::{Block, Catalog, Code, Disk, Event, Fault, Lineage, Recording, Refusal};
use hotshot_world::{Replay, ReplayWriter, Setup, Simulation, State};
use serde_json::Value;

use crate::game::{Project, Tally, pool, schema};

const PREFABS: &str = "assets/prefabs/all.toml";

type Function = Rc<dyn Fn(&mut World) -> Result<(), Fault>>;

/// Stands for one build of a library. Of its types, its functions know only `Tally`.
#[derive(Clone)]
struct Build {
    schema: Arc<Schema>,
    start: Function,
    update: Function,
    hook: Option<Function>,
}

impl Build {
    /// One whose ticks count 1 each.
    fn of(mut pools: Vec<PoolType>) -> Self {
        pools.push(pool::<Tally>("Tally", Kind::Resource));
        pools.sort_by(|a, b| a.name.cmp(&b.name));
        Self {
            schema: schema(pools),
            start: Rc::new(|_| Ok(())),
            update: Rc::new(|_| Ok(())),
            hook: None,
        }
        .counting(1)
    }

    fn counting(&self, stride: u32) -> Self {
        self.updating(move |world| {
            world.resource_mut::<Tally>().shots += stride;
            Ok(())
        })
    }

    fn updating(&self, update: impl Fn(&mut World) -> Result<(), Fault> + 'static) -> Self {
        Self { update: Rc::new(update), ..self.clone() }
    }

    fn starting(&self, start: impl Fn(&mut World) -> Result<(), Fault> + 'static) -> Self {
        Self { start: Rc::new(start), ..self.clone() }
    }
}

// SAFETY: the functions get only a `World`, and every schema has `Tally` as this binary has it.
unsafe impl Code for Build {
    fn schema(&self) -> &Arc<Schema> {
        &self.schema
    }

    fn has_hook(&self) -> bool {
        self.hook.is_some()
    }

    unsafe fn call(&mut self, call: Call, block: &mut Block) -> Result<(), Fault> {
        // SAFETY: the caller vouches for the block.
        let (world, mut outcome) = (unsafe { World::new(block.memory().as_mut_ptr()) }, Ok(()));
        match call {
            Call::Start => world.run_start(&mut |world| outcome = (self.start)(world)),
            Call::Update => world.run_tick(&mut |world| outcome = (self.update)(world)),
            Call::Reloaded => {
                world.run_start(&mut |world| outcome = self.hook.as_ref().unwrap()(world))
            }
            _ => {}
        }
        outcome
    }
}

/// A paused game of the scene `duel`, which has one `ship`.
struct Game {
    project: Project,
    simulation: Simulation<Build>,
}

impl Game {
    /// `ship` is what the prefab says after its capacity.
    fn new(ship: &str, build: Build) -> Self {
        let project = Project::new();
        project.write(PREFABS, &format!("[ship]\ncapacity = 3\n{ship}\n"));
        project.write(
            "assets/scenes/duel.toml",
            "prefabs = [\"all\"]\n[[entities]]\nprefab = \"ship\"\n",
        );
        project.write("assets/tuning/rules.toml", "");
        let simulation = Self::launch(&project, Lineage::default(), build).unwrap();
        Self { project, simulation }
    }

    fn launch(
        project: &Project,
        lineage: Lineage,
        build: Build,
    ) -> Result<Simulation<Build>, Refusal> {
        let setup = Setup { scene: "duel".into(), recording: Recording::Auto, ..Setup::default() };
        let catalog = Catalog::after(Arc::new(Disk::new(project.root())), lineage);
        let mut simulation = Simulation::new(catalog, Block::new(None).unwrap(), &setup);
        simulation.run.pause();
        simulation.swap(build, &Input::default()).map(|_| simulation)
    }

    /// Quits, and starts again with only the record of edits.
    fn run_again(&mut self, build: Build) -> Result<(), Refusal> {
        let record = self.simulation.engine.catalog().lineage().to_json();
        self.simulation =
            Self::launch(&self.project, Lineage::parse(record.as_bytes()).unwrap(), build)?;
        Ok(())
    }

    /// Saves code, and returns its changes.
    #[track_caller]
    fn swap(&mut self, build: Build) -> String {
        self.simulation.swap(build, &Input::default()).unwrap().changes.join("\n")
    }

    #[track_caller]
    fn write(&mut self, file: &str, text: &str) {
        self.project.write(file, text);
        self.simulation.reload_data(&[PathBuf::from(file)], &Input::default()).unwrap();
    }

    fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.project.root().join(file)).unwrap()
    }

    #[track_caller]
    fn step(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| _ = self.simulation.tick(&Input::default()).unwrap());
    }

    /// Sets a field of the first ship.
    #[track_caller]
    fn set(&mut self, pool: &str, field: &str, value: Value) {
        let ship = Some("0v1".parse().unwrap());
        self.simulation.edit("set", |state| state.set(pool, ship, field, &value)).unwrap();
    }

    fn world(&mut self) -> Value {
        self.simulation.games.shown().to_json(true).into()
    }

    /// The first ship's component.
    fn row(&mut self, pool: &str) -> Value {
        self.world()["pools"][pool]["rows"]["0v1"].take()
    }

    /// The tick, and what `Tally` has counted.
    fn count(&mut self) -> (u64, u64) {
        (
            self.simulation.games.shown().tick(),
            self.world()["resources"]["Tally"]["shots"].as_u64().unwrap(),
        )
    }

    /// The world as a file would give it back.
    fn save(&mut self) -> State {
        State::from_save(&self.simulation.games.shown().to_save()).unwrap()
    }

    fn record(&mut self) {
        self.simulation.writer = Some(ReplayWriter::new(self.simulation.games.present()));
    }

    /// Ends the recording.
    fn recorded(&mut self) -> Replay {
        let (mut writer, mut file) = (self.simulation.writer.take().unwrap(), Vec::new());
        writer.finish(self.simulation.games.present());
        writer.drain_into(&mut file).unwrap();
        Replay::from_bytes("a.replay".as_ref(), file).unwrap()
    }

    fn events(&mut self) -> Vec<Event> {
        std::iter::from_fn(|| self.simulation.next_event()).collect()
    }
}

/// A build with these types, each written as `Kind Name { fields }`.
macro_rules! build {
    ($($kind:ident $name:ident $fields:tt)*) => {{
        $(#[derive(Clone, Copy, hotshot_api::Data)] struct $name $fields)*
        super::Build::of(vec![$(crate::game::pool::<$name>(stringify!($name), hotshot_world::schema::Kind::$kind)),*])
    }};
}
use build;
