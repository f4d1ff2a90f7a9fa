//! Loads a gameplay library and calls it, in this process or in a worker.

mod copy;
mod loader;
mod needs;
mod remote;
mod run_folder;
pub mod worker;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, anyhow};
use hotshot_api::Input;
use hotshot_api::boundary::{self, Call};
use hotshot_world::schema::Schema;
use hotshot_world::{Block, Code, Fault, FaultKind};

use crate::build::Places;
pub use copy::LibraryCopy;
use loader::Loader;
use remote::Remote;
pub use run_folder::RunFolder;

/// Where a library's code runs.
#[derive(Clone, Debug)]
pub enum Isolation {
    /// In the host. Only a panic is survived, but a debugger sees everything.
    InProcess,
    /// In a worker, which maps the block at this path. Anything is survived.
    Worker(PathBuf),
}

impl Isolation {
    /// A block, which with `is_isolated` workers can map.
    pub fn with_block(is_isolated: bool, run_folder: &Path) -> std::io::Result<(Self, Block)> {
        let (file, path) =
            is_isolated.then(|| crate::platform::shared_file(run_folder)).transpose()?.unzip();
        Ok((path.map_or(Self::InProcess, Self::Worker), Block::new(file)?))
    }
}

enum Runner {
    InProcess(Loader),
    /// A worker that has died is started again for the next call.
    Worker {
        block: PathBuf,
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
            Isolation::Worker(path) => Runner::Worker {
                block: path.clone(),
                remote: Some(Remote::start(copy.path(), path)?),
            },
        };
        let mut library =
            Self { runner, copy, schema: Arc::default(), schema_text: String::new(), places: None };
        block.begin(&Input::default(), 1.0);
        // SAFETY: this call needs no world.
        unsafe { library.call(Call::Describe, block) }
            .context("the library failed to describe its data")?;
        library.schema_text = block.report();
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

    fn is_isolated(&self) -> bool {
        matches!(self.runner, Runner::Worker { .. })
    }

    fn rest(&mut self) {
        if let Runner::Worker { remote, .. } = &mut self.runner {
            // A worker takes a millisecond to die, which the next code need not wait for.
            remote.take().map(|worker| std::thread::spawn(move || drop(worker)));
        }
    }

    unsafe fn call(&mut self, call: Call, block: &mut Block) -> Result<(), Fault> {
        let outcome = match &mut self.runner {
            // SAFETY: the caller vouches for the block.
            Runner::InProcess(loader) => Ok(unsafe { loader.call(call, block.memory()) }),
            Runner::Worker { block: path, remote } => {
                let worker =
                    remote.take().map_or_else(|| Remote::start(self.copy.path(), path), Ok);
                worker.map_err(|error| Fault::crash(format!("{error:#}"))).and_then(|mut worker| {
                    let outcome = worker.call(call, block.memory().len())?;
                    *remote = Some(worker);
                    Ok(outcome)
                })
            }
        };
        if matches!(outcome, Ok(boundary::DONE)) {
            return Ok(());
        }
        let report = block.report().trim_end().to_owned();
        let report = self.places.as_ref().map_or(report.clone(), |it| it.correct_report(&report));
        Err(match outcome {
            // A panic that cannot unwind aborts, after its hook has reported it.
            Err(fault) if !report.is_empty() => {
                Fault { message: format!("{report}; {}", fault.message), ..fault }
            }
            Err(fault) => fault,
            Ok(_) => Fault { kind: FaultKind::Panic, message: report },
        })
    }
}
