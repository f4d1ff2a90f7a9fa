//! Loads a gameplay library and calls it, in this process or in a worker.

mod copy;
mod loader;
mod needs;
pub mod output;
mod remote;
mod report;
mod run_folder;
mod trace;
pub mod worker;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU16, Ordering};

use anyhow::{Context, anyhow};
use hotshot_api::Input;
use hotshot_api::abi::{self, Call};
use hotshot_world::schema::Schema;
use hotshot_world::{Block, Code, Fault, Spot};

pub use copy::{LibraryCopy, symbols_of};
use loader::Loader;
pub use remote::Limits;
use remote::Remote;
pub use report::own_frames;
pub use run_folder::RunFolder;
pub use trace::Trace;

/// Moves the lines that a preview's report of a fault names to where they are in the saved source.
pub type Places = Box<dyn Fn(&str) -> String + Send>;

/// Where a library's code runs.
#[derive(Clone, Debug)]
pub enum Isolation {
    /// In the host. Only a panic is survived, but a debugger sees everything.
    InProcess,
    /// In a worker, which maps the block at this path. Anything is survived.
    Worker(PathBuf, Limits),
}

impl Isolation {
    /// A block. Given the `worker`'s limits, it is one that workers can map.
    pub fn with_block(worker: Option<Limits>, folder: &Path) -> std::io::Result<(Self, Block)> {
        let Some(limits) = worker else { return Ok((Self::InProcess, Block::new(None)?)) };
        let (file, path) = crate::platform::shared_file(folder)?;
        Ok((Self::Worker(path, limits), Block::new(Some(file))?))
    }
}

enum Runner {
    InProcess(Loader),
    /// A worker that has died is started again for the next call.
    Worker {
        block: PathBuf,
        limits: Limits,
        remote: Option<Remote>,
    },
}

/// A library that has passed every check.
pub struct Library {
    // Before `copy`, so that a worker is gone before its file is deleted.
    runner: Runner,
    copy: LibraryCopy,
    schema: Arc<Schema>,
    /// Kept so that the next library, whose schema is mostly the same, need not be parsed.
    schema_text: String,
    /// Only a preview has these.
    places: Option<Places>,
    is_muted: bool,
    has_hook: bool,
    number: u16,
    /// The field whose changes its calls are to note, and what the last one did to it.
    traced: Option<(Spot, Trace)>,
}

impl Library {
    /// Loads the copy, and reads its schema. `known` is the library that it may replace.
    pub fn open(
        copy: LibraryCopy,
        isolation: &Isolation,
        block: &mut Block,
        known: Option<&Library>,
    ) -> anyhow::Result<Self> {
        let runner = match isolation {
            Isolation::InProcess => Runner::InProcess(Loader::open(copy.path())?),
            Isolation::Worker(path, limits) => Runner::Worker {
                block: path.clone(),
                limits: *limits,
                remote: Some(Remote::start(copy.path(), path, *limits)?),
            },
        };
        static COUNT: AtomicU16 = AtomicU16::new(1);
        let mut library = Self {
            runner,
            copy,
            schema: Arc::default(),
            schema_text: String::new(),
            places: None,
            is_muted: false,
            has_hook: false,
            number: COUNT.fetch_add(1, Ordering::Relaxed),
            traced: None,
        };
        block.begin(&Input::default(), 1.0);
        // SAFETY: this call needs no world.
        unsafe { library.call(Call::Describe, block) }
            .context("the library failed to describe its data")?;
        (library.schema_text, library.has_hook) = (block.take_schema(), block.has_hook());
        library.schema = match known {
            Some(known) if known.schema_text == library.schema_text => known.schema.clone(),
            _ => Arc::new(Schema::parse(&library.schema_text).map_err(|cause| anyhow!(cause))?),
        };
        Ok(library)
    }

    /// Makes it a preview, whose faults are traced to the source as it was saved.
    pub fn previewing(self, places: Places) -> Self {
        Self { places: Some(places), ..self }
    }

    /// Lets `call` call it in its worker, and notes what that does to one field.
    pub fn tracing<T>(&mut self, spot: &Spot, call: impl FnOnce(&mut Self) -> T) -> (T, Trace) {
        self.traced = Some((spot.clone(), Trace::default()));
        (call(self), self.traced.take().map(|(_, trace)| trace).unwrap_or_default())
    }

    /// The worker's process id, if one is running.
    pub fn worker_id(&self) -> Option<u32> {
        match &self.runner {
            Runner::Worker { remote, .. } => remote.as_ref().map(Remote::id),
            Runner::InProcess(_) => None,
        }
    }
}

// SAFETY: safe gameplay writes only valid values, and other gameplay is its author's to answer for.
unsafe impl Code for Library {
    fn schema(&self) -> &Arc<Schema> {
        &self.schema
    }

    fn number(&self) -> u16 {
        self.number
    }

    fn is_isolated(&self) -> bool {
        matches!(self.runner, Runner::Worker { .. })
    }

    fn mute(&mut self, is_muted: bool) {
        self.is_muted = is_muted;
    }

    fn has_hook(&self) -> bool {
        self.has_hook
    }

    fn rest(&mut self) {
        if let Runner::Worker { remote, .. } = &mut self.runner {
            // A worker takes a millisecond to die, which the next code need not wait for.
            remote.take().map(|worker| std::thread::spawn(move || drop(worker)));
        }
    }

    unsafe fn call(&mut self, call: Call, block: &mut Block) -> Result<(), Fault> {
        let outcome = match &mut self.runner {
            Runner::InProcess(loader) => {
                // SAFETY: the caller vouches for the block.
                Ok(unsafe { loader.call(call, block.memory(), self.is_muted) })
            }
            Runner::Worker { block: path, limits, remote } => {
                let worker = remote
                    .take()
                    .map_or_else(|| Remote::start(self.copy.path(), path, *limits), Ok);
                worker.map_err(|error| Fault::crash(format!("{error:#}"))).and_then(|mut worker| {
                    let outcome = worker.call(call, block, self.is_muted, self.traced.as_mut())?;
                    *remote = Some(worker);
                    Ok(outcome)
                })
            }
        };
        match outcome {
            Ok(abi::DONE) => Ok(()),
            outcome => {
                let mut fault = report::read(&block.report(), outcome.err());
                if let Some(places) = &self.places {
                    fault.message = places(&fault.message);
                    // A base's lines are from before the edit. The locator finds the true ones.
                    fault.backtrace.iter_mut().for_each(|frame| frame.line = None);
                }
                Err(fault)
            }
        }
    }
}
