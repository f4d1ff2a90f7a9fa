//! The gameplay library, loaded and ticked as the host's engine does it.

use std::sync::Arc;

use anyhow::{Error, bail, ensure};
use benchmarks::timing::cpu_nanos;
use hotshot_api::boundary::{self, Call, ENTRY_SYMBOL, Entry, Slot};
use hotshot_api::{Entity, Input};
use hotshot_world::schema::Schema;
use hotshot_world::{Block, Catalog, Frame, State};

pub struct Library {
    entry: Entry,
    catalog: Catalog,
}

impl Library {
    pub fn build() -> anyhow::Result<Self> {
        let path = benchmarks::build("gameplay", &["--release", "--package", "gameplay"])?;
        // SAFETY: it is the project's own library, it is never unloaded, the symbol has this type,
        // and `Identify` touches no memory.
        let (entry, identity) = unsafe {
            let library = Box::leak(Box::new(libloading::Library::new(&path)?));
            let entry = *library.get::<Entry>(ENTRY_SYMBOL)?;
            (entry, entry(Call::Identify as u32, std::ptr::null_mut()))
        };
        ensure!(identity == boundary::identity(), "the library was built for another API");
        let mut block = Block::new(None)?;
        call(entry, Call::Describe, &mut block);
        let schema = Schema::parse(&block.report()).map_err(Error::msg)?;
        let (catalog, problems) = Catalog::load(benchmarks::project(), Arc::new(schema));
        if let Some(problem) = problems.first() {
            bail!("{problem}");
        }
        Ok(Self { entry, catalog })
    }

    /// The swarm as its file gives it, with so many tenths of its bullets and raiders.
    pub fn scene(&self, tenths: u32) -> anyhow::Result<State> {
        let mut blueprint = Arc::unwrap_or_clone(self.catalog.blueprint("swarm")?);
        for prefab in &mut blueprint.prefabs[1..] {
            prefab.capacity = prefab.capacity * tenths / 10;
        }
        let mut scaled = State::new(Arc::new(blueprint), 1).map_err(Error::msg)?;
        scaled.spawn("beacon", Some(hotshot_api::FIELD / 2.0)).map_err(Error::msg)?;
        Ok(scaled)
    }

    pub fn start(&self, mut state: State) -> anyhow::Result<Game> {
        let (mut block, input) = (Block::new(None)?, Input::default());
        block.load(&state)?;
        block.begin(&input, 1.0);
        call(self.entry, Call::Start, &mut block);
        block.commit(&mut state);
        Ok(Game { entry: self.entry, block, state, input, debug: Frame::default() })
    }
}

fn call(entry: Entry, call: Call, block: &mut Block) {
    // SAFETY: every block here is laid out for this library's schema.
    let outcome = unsafe { entry(call as u32, block.memory().as_mut_ptr()) };
    assert_eq!(outcome, boundary::DONE, "{}", block.report());
}

pub struct Game {
    entry: Entry,
    block: Block,
    pub state: State,
    input: Input,
    debug: Frame,
}

/// In bytes.
pub struct Memory {
    pub components: usize,
    /// The slots, and the owner of each row.
    pub handles: usize,
    pub in_use: usize,
}

impl Game {
    /// Returns the nanoseconds of the call, of the copy back, and of the check between them.
    pub fn tick(&mut self) -> [f64; 3] {
        let update = cpu_nanos(|| {
            self.block.load(&self.state).expect("memory");
            self.block.begin(&self.input, 1.0);
            call(self.entry, Call::Update, &mut self.block);
            self.block.copy_debug(&mut self.debug);
        });
        let check = cpu_nanos(|| assert!(self.state.handles_agree(self.block.world())));
        [update, cpu_nanos(|| self.block.commit(&mut self.state)), check]
    }

    pub fn live(&self) -> usize {
        let prefabs = 0..self.state.blueprint().prefabs.len();
        prefabs.map(|prefab| self.state.entities(prefab).len()).sum()
    }

    pub fn memory(&mut self) -> Memory {
        const PAGE: usize = 4096;
        let pools = 0..self.state.schema().pools.len();
        let components = pools.flat_map(|pool| self.state.rows(pool)).map(|(_, row)| row.len());
        let capacity = self.state.blueprint().entity_capacity();
        // The world counts whole. Before it, a page of zeros was never written to, and costs nothing.
        let world = self.block.world().len();
        let memory = self.block.memory();
        let pages = memory[..memory.len() - world].chunks(PAGE);
        Memory {
            components: components.sum(),
            handles: capacity * (size_of::<Slot>() + size_of::<Entity>()),
            in_use: world + pages.filter(|page| page.iter().any(|byte| *byte != 0)).count() * PAGE,
        }
    }
}
