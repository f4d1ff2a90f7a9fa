//! The gameplay library, in a simulation like the host's.

use std::fs;
use std::sync::Arc;

use anyhow::{Error, ensure};
use hotshot_api::abi::{self, Call, ENTRY_SYMBOL, Entry, Slot};
use hotshot_api::{Entity, Input};
use hotshot_world::schema::Schema;
use hotshot_world::{Block, Catalog, Code, Disk, Fault, Recording, Setup, Simulation, State};
use tempfile::TempDir;

#[derive(Clone)]
pub struct Library {
    entry: Entry,
    schema: Arc<Schema>,
    /// Whether its worlds are checked, as they are while the host watches for edits.
    is_watched: bool,
}

// SAFETY: it is the project's own gameplay, which has no unsafe code.
unsafe impl Code for Library {
    fn schema(&self) -> &Arc<Schema> {
        &self.schema
    }

    unsafe fn call(&mut self, call: Call, block: &mut Block) -> Result<(), Fault> {
        // SAFETY: the caller vouches for the block.
        let outcome = unsafe { (self.entry)(call as u32, block.memory().as_mut_ptr()) };
        assert_eq!(outcome, abi::DONE, "{}", block.report());
        Ok(())
    }

    fn is_isolated(&self) -> bool {
        self.is_watched
    }
}

impl Library {
    pub fn build() -> anyhow::Result<Self> {
        let path = benchmarks::build("gameplay", &["--release", "--package", "gameplay"])?;
        // SAFETY: it is the project's own library, it is never unloaded, the symbol has this type,
        // and `Identify` touches no memory.
        let (entry, fingerprint) = unsafe {
            let library = Box::leak(Box::new(libloading::Library::new(&path)?));
            let entry = *library.get::<Entry>(ENTRY_SYMBOL)?;
            (entry, entry(Call::Identify as u32, std::ptr::null_mut()))
        };
        ensure!(fingerprint == abi::fingerprint(), "the library was built for another API");
        let (mut library, mut block) =
            (Self { entry, schema: Arc::default(), is_watched: false }, Block::new(None)?);
        // SAFETY: this call needs no world.
        unsafe { library.call(Call::Describe, &mut block) }?;
        library.schema = Arc::new(Schema::parse(&block.take_schema()).map_err(Error::msg)?);
        Ok(library)
    }

    /// The scene of a [`project`], before `start`.
    pub fn scene(&self, project: &TempDir) -> anyhow::Result<State> {
        Ok(Catalog::load(Arc::new(Disk::new(project.path())), self.schema.clone())
            .0
            .populate("swarm", 1)?)
    }

    pub fn start(&self, project: &TempDir, is_watched: bool) -> anyhow::Result<Game> {
        let recording = if is_watched { Recording::Auto } else { Recording::Off };
        let setup = Setup {
            scene: "swarm".into(),
            recording,
            checks_numbers: is_watched,
            ..Setup::default()
        };
        let mut simulation = Simulation::new(
            Catalog::new(Arc::new(Disk::new(project.path())), Arc::default()),
            Block::new(None)?,
            &setup,
        );
        simulation.swap(Self { is_watched, ..self.clone() }, &Input::default())?;
        Ok(Game(simulation, Input::default()))
    }
}

/// A copy of the data files, in which the swarm has so many tenths of its bullets and raiders.
pub fn project(tenths: u32) -> anyhow::Result<TempDir> {
    let copy = tempfile::tempdir()?;
    for folder in Catalog::FOLDERS.into_iter().chain(["assets/sprites"]) {
        fs::create_dir_all(copy.path().join(folder))?;
        let files = fs::read_dir(benchmarks::project().join(folder))?.flatten();
        for file in files.filter(|file| file.path().is_file()) {
            fs::copy(file.path(), copy.path().join(folder).join(file.file_name()))?;
        }
    }
    let scale = |line: &str| {
        let number = line.strip_prefix("capacity = ")?.split(' ').next()?.replace('_', "");
        let capacity = number.parse::<u32>().ok().filter(|capacity| *capacity > 1)?;
        Some(format!("capacity = {}", capacity * tenths / 10))
    };
    let file = copy.path().join("assets/prefabs/swarm.toml");
    let text = fs::read_to_string(&file)?;
    let lines: Vec<_> = text.lines().map(|line| scale(line).unwrap_or(line.to_owned())).collect();
    fs::write(file, lines.join("\n"))?;
    Ok(copy)
}

pub struct Game(Simulation<Library>, Input);

/// In bytes.
pub struct Memory {
    pub components: usize,
    /// The slots, and the owner of each row.
    pub handles: usize,
    pub in_use: usize,
}

impl Game {
    pub fn tick(&mut self) {
        assert_eq!(self.0.tick(&self.1), Ok(true));
        while self.0.next_event().is_some() {}
    }

    pub fn state(&mut self) -> &State {
        self.0.games.present()
    }

    pub fn live(&mut self) -> usize {
        let state = self.state();
        (0..state.blueprint().prefabs.len()).map(|prefab| state.entities(prefab).len()).sum()
    }

    pub fn memory(&mut self) -> Memory {
        const PAGE: usize = 4096;
        let state = self.state();
        let rows = (0..state.schema().pools.len()).flat_map(|pool| state.rows(pool));
        let components = rows.map(|(_, row)| row.len()).sum();
        let handles =
            state.blueprint().entity_capacity() * (size_of::<Slot>() + size_of::<Entity>());
        // The world counts whole. Before it, a page of zeros was never written to, and costs nothing.
        let block = self.0.engine.block().0;
        let world = block.world().len();
        let memory = block.memory();
        let pages = memory[..memory.len() - world].chunks(PAGE);
        let in_use = world + pages.filter(|page| page.iter().any(|byte| *byte != 0)).count() * PAGE;
        Memory { components, handles, in_use }
    }
}
