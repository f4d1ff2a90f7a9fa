//! From a save to a library that is ready to load: watching, and building off the game's thread.
//!
//! ```text
//! watcher -> Saved -> Reloader (machine) -> builder's thread: cargo, or rustc alone -> News
//!    ^                                                   |
//!    +------------- inputs: all that the build read -----+
//! ```
//!
//! Imports run one way: `builder` uses `cargo`, which like `preview` uses `rustc` and `watch`.

mod builder;
mod cargo;
mod machine;
mod preview;
mod rustc;
mod watch;
pub mod web;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

pub use builder::{Built, News, Origin, Outcome};
pub use cargo::{cargo_in, wrap_compiler};
pub use preview::{Ahead, Early, Preview, Waiting};
pub use rustc::{Diagnostic, Job, LineBuild};
pub use watch::{Saved, Watch};

use crate::project::Project;
use builder::Builder;
use machine::{Action, Machine, Scope};
use preview::Previewer;
use watch::{Inputs, Watcher, is_litter};

/// What the host reads for itself.
const DATA: [&str; 2] = ["assets", "shaders"];
/// What the host is made of.
const HOST: &[&str] = &[
    "host/src",
    "host/Cargo.toml",
    "host/build.rs",
    "host/play",
    "host/render",
    "host/sound",
    "host/web",
    "host/world/src",
    "host/world/Cargo.toml",
];

/// Turns saves into libraries.
pub struct Reloader {
    root: PathBuf,
    /// Gameplay's folder of code, unless someone else builds it.
    code: Option<PathBuf>,
    machine: Machine,
    builder: Builder,
    watcher: Watcher,
    previewer: Option<Previewer>,
    /// Of the last build.
    inputs: Arc<Inputs>,
    /// The assets that gameplay reads, and that the watcher would take for litter.
    hidden: Vec<PathBuf>,
    /// What has been saved during this build. Only its end can tell whether that came too late.
    meanwhile: Option<Saved>,
}

impl Reloader {
    /// Starts the first build. Unless `watch` is off, `saved` gets every save from now on.
    pub fn start(
        project: &Project,
        origin: Origin,
        run_folder: &Path,
        watch: Watch,
        news: impl Fn(News) + Clone + Send + 'static,
        saved: impl Fn(Saved) + Send + 'static,
    ) -> anyhow::Result<Self> {
        let root = &project.root;
        let is_built = !matches!(origin, Origin::File(_));
        if is_built {
            project.check_sources()?;
        }
        let mut reloader = Self {
            root: root.clone(),
            code: is_built.then(|| root.join("gameplay/src")),
            machine: Machine::Idle,
            builder: Builder::start(root, origin, run_folder, news.clone()),
            watcher: Watcher::start(root, watch, saved, move |text| news(News::Warning(text))),
            previewer: None,
            inputs: Arc::default(),
            hidden: Vec::new(),
            meanwhile: None,
        };
        reloader.build(Scope::Everything, Instant::now());
        reloader.watch();
        Ok(reloader)
    }

    /// From now on, `report` gets a preview of each save, or the reason why it has none.
    pub fn start_previews(&mut self, run_folder: &Path, report: impl Fn(Ahead) + Send + 'static) {
        self.previewer = self.code.is_some().then(|| Previewer::start(run_folder, report));
    }

    /// Makes every save from now on wait for its build.
    pub fn stop_previews(&mut self) {
        self.previewer = None;
    }

    /// `None` if previews are off.
    pub fn previewer(&self) -> Option<&Previewer> {
        self.previewer.as_ref()
    }

    /// Whether a build is running.
    pub fn is_busy(&self) -> bool {
        self.machine != Machine::Idle
    }

    /// Builds, if any of the files goes into the library. True if that starts a build, rather than
    /// joining one that is running.
    pub fn saved(&mut self, saved: &Saved) -> bool {
        let matters = |file: &PathBuf| self.inputs.is_outdated_by(file) || self.is_stray(file);
        let matters = saved.files.iter().any(matters);
        if let Some(previewer) = self.previewer.as_ref().filter(|_| matters) {
            previewer.saved(saved.clone());
        }
        if !self.is_busy() {
            return matters && self.build(Scope::Changes, saved.at);
        }
        if saved.files.iter().any(|file| self.inputs.differs_at(file)) {
            self.builder.cancel();
        }
        let mut files = self.meanwhile.take().map_or(Vec::new(), |earlier| earlier.files);
        files.extend(saved.files.iter().cloned());
        self.meanwhile = Some(Saved { files, at: saved.at });
        false
    }

    /// Has cargo build now. Returns what has changed and not been reported, whatever the watcher saw.
    pub fn reload(&mut self) -> Saved {
        let saved = self.watcher.take_changes();
        self.build(Scope::Everything, saved.at);
        saved
    }

    /// Takes the end of a build. Returns when its sources were saved, or `None` if they have been
    /// saved again since, in which case the next build has begun.
    pub fn finished(&mut self, built: &Built) -> Option<Instant> {
        let last = std::mem::replace(&mut self.inputs, built.inputs.clone());
        if !self.inputs.paths().eq(last.paths()) {
            self.watch();
        }
        let mut doubtful = self.meanwhile.take().unwrap_or_else(|| Saved {
            files: Vec::new(),
            at: self.machine.saved_at().unwrap_or_else(Instant::now),
        });
        // Nobody was watching the new inputs until now.
        let unwatched = self.inputs.paths().filter(|path| !last.contains(path));
        doubtful.files.extend(unwatched.map(Path::to_owned));
        if built.is_stale || doubtful.files.iter().any(|file| self.inputs.is_outdated_by(file)) {
            self.build(Scope::Changes, doubtful.at);
        }
        let action = self.machine.finished();
        if let (Some(previewer), Machine::Idle) = (&self.previewer, self.machine) {
            previewer.rest(built);
        }
        self.act(action)
    }

    /// Watches those of these files of the project that are hidden.
    pub fn watch_hidden(&mut self, files: impl Iterator<Item = PathBuf>) {
        let files = files.filter(|file| file.ancestors().any(is_litter));
        let mut hidden: Vec<_> = files.map(|file| self.root.join(file)).collect();
        hidden.sort();
        hidden.dedup();
        if std::mem::replace(&mut self.hidden, hidden) != self.hidden {
            self.watch();
        }
    }

    /// Whether this is code that no `mod` has named so far. Its save gets a build like any other's.
    fn is_stray(&self, file: &Path) -> bool {
        let is_code = self.code.as_ref().is_some_and(|code| file.starts_with(code));
        is_code && file.extension().is_some_and(|kind| kind == "rs") && !self.inputs.contains(file)
    }

    fn watch(&self) {
        let own = DATA.iter().chain(HOST).map(|part| self.root.join(part)).chain(self.code.clone());
        let own = own.chain(self.hidden.iter().cloned());
        self.watcher.watch(own.chain(self.inputs.paths().map(Path::to_owned)).collect());
    }

    /// True if none was running.
    fn build(&mut self, scope: Scope, saved_at: Instant) -> bool {
        let was_idle = !self.is_busy();
        let action = self.machine.saved(scope, saved_at);
        self.act(action);
        was_idle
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

/// Whether this path within a project is one of the host's own sources, which no reload reaches.
pub fn is_part_of_host(file: &Path) -> bool {
    let is_source = file.extension().is_some_and(|kind| kind == "rs" || kind == "toml");
    is_source && HOST.iter().any(|part| file.starts_with(part))
}
