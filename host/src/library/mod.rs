//! Loads a gameplay library and calls it, in this process or in a worker.

mod copy;
mod fault;
mod loader;
mod needs;
mod remote;
mod run_folder;
pub mod worker;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, anyhow};
use hotshot_api::Input;
use hotshot_api::boundary::{self, Call};
use hotshot_world::Block;
use hotshot_world::schema::Schema;

pub use copy::LibraryCopy;
pub use fault::{Fault, FaultKind};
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
    copy: Arc<LibraryCopy>,
    schema: Arc<Schema>,
    /// Kept so that the next library, whose schema is mostly the same, need not be parsed.
    schema_text: String,
}

impl Library {
    /// Loads the copy, and reads its schema. `known` is the library that it may replace.
    pub fn open(
        copy: Arc<LibraryCopy>,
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
        let mut library = Self { runner, copy, schema: Arc::default(), schema_text: String::new() };
        block.begin(&Input::default(), 1.0);
        library.call(Call::Describe, block).context("the library failed to describe its data")?;
        library.schema_text = block.report();
        library.schema = match known {
            Some(known) if known.schema_text == library.schema_text => known.schema.clone(),
            _ => Arc::new(Schema::parse(&library.schema_text).map_err(|cause| anyhow!(cause))?),
        };
        Ok(library)
    }

    /// The types that it declares.
    pub fn schema(&self) -> &Arc<Schema> {
        &self.schema
    }

    /// Its file, from which it can be opened again.
    pub fn copy(&self) -> &Arc<LibraryCopy> {
        &self.copy
    }

    /// The worker's process id, if one is running.
    pub fn worker_id(&self) -> Option<u32> {
        match &self.runner {
            Runner::Worker { remote, .. } => remote.as_ref().map(Remote::id),
            Runner::InProcess(_) => None,
        }
    }

    /// Makes a call. Except for [`Call::Describe`], the block must hold a world of this library's
    /// schema; the engine is the only caller, and sees to that.
    pub(crate) fn call(&mut self, call: Call, block: &mut Block) -> Result<(), Fault> {
        let outcome = match &mut self.runner {
            // SAFETY: see above.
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
        block.discard();
        let report = block.report().trim_end().to_owned();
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
