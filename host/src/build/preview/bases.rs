//! The thread that keeps a base ready. The last one serves until the next is built, since a patch
//! may span any number of saves.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Build;
use super::base::Base;
use super::toolchain::Toolchain;
use super::waiting::Early;
use crate::build::rustc::Job;

pub struct Bases {
    run_folder: PathBuf,
    job: Arc<Job>,
    last: Option<Arc<Base>>,
}

impl Bases {
    pub fn new(run_folder: &Path, job: Arc<Job>) -> Self {
        Self { run_folder: run_folder.to_owned(), job, last: None }
    }

    /// A base of the source as it is now.
    pub fn after(&mut self, build: &Build) -> Early<Arc<Base>> {
        let known = self.last.as_ref().map(|last| last.toolchain.clone());
        let known = known.filter(|toolchain| Arc::ptr_eq(&toolchain.build.recipe, &build.recipe));
        let toolchain = known.map_or_else(|| Toolchain::of(build, None).map(Arc::new), Ok)?;
        let inputs = &build.inputs;
        let attempt = |it| Base::build(it, inputs, self.last.as_ref(), &self.run_folder, &self.job);
        let base = attempt(toolchain.clone()).or_else(|why| {
            // Unless a later save is to blame, gameplay may still have previews by itself.
            if toolchain.crates.joined.is_empty() || inputs.paths().any(|it| inputs.differs_at(it))
            {
                return Err(why);
            }
            attempt(Arc::new(Toolchain::of(build, Some(toolchain.crates.locate(why)))?))
        })?;
        Ok(self.last.insert(base).clone())
    }
}
