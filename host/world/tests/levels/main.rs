//! What lies beside the pools: maps, animations, files, names, and state on the heap.

mod animations;
mod changes;
mod heap;
mod ldtk;
mod names;
mod text;
mod tiled;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use hotshot_api::abi::Call;
use hotshot_api::{Canvas, Input, Resource, TileChanges, World};
use hotshot_world::schema::Schema;
use hotshot_world::{Block, Catalog, Code, Fault, Files, Frame, Recording, Sandbox};
use hotshot_world::{Setup, Simulation, Table};

#[derive(Clone, Copy, Resource)]
struct Dug(TileChanges<3>);

type Job = Box<dyn FnMut(World)>;

/// Code whose every call does what the test has last asked for.
#[derive(Clone)]
struct Puppet(Arc<Schema>, Rc<RefCell<Option<Job>>>);

// SAFETY: a job gets only a `World`, and the schema is this binary's.
unsafe impl Code for Puppet {
    fn schema(&self) -> &Arc<Schema> {
        &self.0
    }

    unsafe fn call(&mut self, _: Call, block: &mut Block) -> Result<(), Fault> {
        let Some(mut job) = self.1.take() else { return Ok(()) };
        // SAFETY: the caller vouches for the block.
        let run = || job(unsafe { World::new(block.memory().as_mut_ptr()) });
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(run));
        outcome.map_err(|it| Fault::crash(it.downcast_ref::<String>().cloned().unwrap_or_default()))
    }
}

struct Game {
    files: Arc<Table>,
    code: Puppet,
    simulation: Simulation<Puppet>,
}

impl Game {
    /// With these files under `assets/`.
    fn new(assets: &[(&str, &str)]) -> Self {
        let files = Arc::new(Table::default());
        for (name, text) in [("scenes/main.toml", "prefabs = []")].iter().chain(assets) {
            files.put(format!("assets/{name}"), *text);
        }
        let code = Puppet(Sandbox::schema(), Rc::default());
        let setup = Setup { scene: "main".into(), recording: Recording::Auto, ..Setup::default() };
        let catalog = Catalog::new(files.clone(), Arc::default());
        let mut simulation = Simulation::new(catalog, Block::new(None).unwrap(), &setup);
        simulation.run.pause();
        simulation.swap(code.clone(), &Input::default()).unwrap();
        Self { files, code, simulation }
    }

    fn save(&mut self, name: &str, bytes: impl Into<Vec<u8>>) {
        self.files.put(format!("assets/{name}"), bytes);
        self.simulation.reload_files(name);
    }

    /// What a tick of this gives, or its fault.
    fn attempt<T: 'static>(
        &mut self,
        job: impl Fn(&mut World) -> T + 'static,
    ) -> Result<T, String> {
        let (send, outcome) = std::sync::mpsc::channel();
        let tick = move |world: World| world.run_tick(&mut |world| send.send(job(world)).unwrap());
        self.code.1.replace(Some(Box::new(tick)));
        self.simulation.tick(&Input::default()).unwrap();
        outcome.try_recv().map_err(|_| self.simulation.run.fault().unwrap().0.message.clone())
    }

    #[track_caller]
    fn tick<T: 'static>(&mut self, job: impl Fn(&mut World) -> T + 'static) -> T {
        self.attempt(job).unwrap()
    }

    #[track_caller]
    fn draw(&mut self, paint: impl Fn(&mut Canvas) + 'static) -> Frame {
        let draw = move |world: World| world.run_draw(&mut |_, canvas| paint(canvas));
        self.code.1.replace(Some(Box::new(draw)));
        let mut frame = Frame::default();
        self.simulation.draw(&Input::default(), 1.0, &mut frame);
        assert_eq!(self.simulation.run.fault().map(|it| &it.0.message), None);
        frame
    }

    fn warnings(&mut self) -> Vec<String> {
        let (engine, files): (_, &dyn Files) = (&mut self.simulation.engine, &*self.files);
        let misses = std::iter::from_fn(|| engine.next_miss());
        misses.filter_map(|miss| miss.warning(files, &Input::default())).collect()
    }
}

/// Each quad's middle, and the top left of what it shows.
fn drawn(frame: &Frame) -> Vec<([f32; 2], [u16; 2])> {
    let corner = |number| frame.list.picture(number).map_or([0; 2], |it| it.sheet.corner);
    frame.quads.iter().map(|quad| (quad.position.into(), corner(quad.picture))).collect()
}

#[track_caller]
fn assert_says(message: impl ToString, part: &str) {
    let message = message.to_string();
    assert!(message.contains(part), "expected {part:?} in {message:?}");
}
