//! From a save to a library that is ready to load: watching, and building off the game's thread.
//!
//! ```text
//! watcher -> Saved -> Reloader (machine) -> builder's thread: cargo, or rustc alone -> News
//! ```

mod builder;
mod cargo;
mod diagnostics;
mod machine;
mod process;
pub mod recipe;
mod settle;
mod shortcuts;
mod sources;
mod watcher;

use std::path::{Path, PathBuf};
use std::time::Instant;

pub use builder::{Built, News, Outcome};
pub use cargo::cargo_in;
pub use diagnostics::Diagnostic;
pub use watcher::Saved;

use crate::project::Project;
use builder::Builder;
use machine::{Action, Machine, Scope};
use sources::Sources;
use watcher::Watcher;

/// Where libraries come from.
#[derive(Clone, Debug)]
pub enum Origin {
    /// The project's gameplay crate, built with this cargo profile.
    Cargo(String),
    /// A file that someone else builds.
    File(PathBuf),
}

/// Turns saves into libraries.
pub struct Reloader {
    machine: Machine,
    builder: Builder,
    sources: Sources,
    watcher: Option<Watcher>,
}

impl Reloader {
    /// Starts the first build. If there is a `saved`, it gets every save in the project from now on.
    pub fn start(
        project: &Project,
        origin: Origin,
        run_folder: &Path,
        news: impl Fn(News) + Send + 'static,
        saved: Option<impl Fn(Saved) + Send + 'static>,
    ) -> anyhow::Result<Self> {
        let root = &project.root;
        if let Origin::Cargo(_) = origin {
            project.check_sources()?;
        }
        let sources = Sources::new(root, &origin);
        let mut watcher = saved.map(Watcher::start).transpose()?;
        if let Some(watcher) = &mut watcher {
            watcher.watch(root, false)?;
            for folder in ["assets", "shaders"] {
                watcher.watch(&root.join(folder), true)?;
            }
            sources.folders().try_for_each(|(folder, deep)| watcher.watch(folder, deep))?;
        }
        let builder = Builder::start(root, origin, run_folder, news);
        let mut reloader = Self { machine: Machine::Idle, builder, sources, watcher };
        let action = reloader.machine.saved(Scope::Everything, Instant::now());
        reloader.act(action);
        Ok(reloader)
    }

    /// Whether a build is running.
    pub fn is_busy(&self) -> bool {
        self.machine != Machine::Idle
    }

    /// Builds, if any of the files goes into the library. True if that starts a build, rather than
    /// joining one that is running.
    pub fn saved(&mut self, saved: &Saved) -> bool {
        let Some(scope) = saved.files.iter().filter_map(|file| self.sources.scope_of(file)).max()
        else {
            return false;
        };
        let was_idle = !self.is_busy();
        let action = self.machine.saved(scope, saved.at);
        self.act(action);
        was_idle
    }

    /// Takes the end of a build. Returns when its sources were saved, or `None` if they have been
    /// saved again since, in which case the next build has begun.
    pub fn finished(&mut self, built: &Built) -> Option<Instant> {
        self.sources.learn(&built.inputs);
        if let Some(watcher) = &mut self.watcher {
            for error in self
                .sources
                .folders()
                .filter_map(|(folder, deep)| watcher.watch(folder, deep).err())
            {
                log::warn!("{error:#}");
            }
        }
        let action = self.machine.finished();
        self.act(action)
    }

    fn act(&mut self, action: Action) -> Option<Instant> {
        match action {
            Action::Build(scope) => self.builder.build(scope),
            Action::Cancel => self.builder.cancel(),
            Action::Load(saved_at) => return Some(saved_at),
            Action::Nothing => {}
        }
        None
    }
}
