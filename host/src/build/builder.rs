//! The thread that builds: with rustc alone where that is sure to be right, and otherwise with cargo.

use std::cell::RefCell;
use std::env::consts::DLL_EXTENSION;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use super::cargo::{self, Report, Wrapper, dependencies, settings, sources};
use super::machine::Scope;
use super::rustc::{self, Diagnostics, Job, LineBuild, Patience, Recipe, Shortcuts, Snapshot};
use super::watch::{Inputs, Reader, Reading};
use crate::library::LibraryCopy;

/// Where libraries come from.
#[derive(Clone, Debug)]
pub enum Origin {
    /// The project's gameplay crate, built with this cargo profile.
    Cargo(String),
    /// The same, for a browser.
    Web(String),
    /// A file that someone else builds.
    File(PathBuf),
}

/// Word from the builder's thread, or the watcher's.
pub enum News {
    /// A line such as "Compiling glam v0.34.4".
    Progress(String),
    /// Something that the user should know about how saves are found.
    Warning(String),
    /// A build has ended.
    Built(Box<Built>),
}

/// The end of a build.
pub struct Built {
    /// What came of it.
    pub outcome: Outcome,
    /// What the compiler said.
    pub diagnostics: Diagnostics,
    /// How long each of its steps took.
    pub steps: Vec<(&'static str, Duration)>,
    /// How to build the same with line tables, unless someone else builds it.
    pub with_lines: Option<LineBuild>,
    pub(super) inputs: Arc<Inputs>,
    pub(super) recipe: Option<Arc<Recipe>>,
    /// Whether an input changed under it, so that it has to be done again.
    pub(super) is_stale: bool,
}

/// What came of a build.
pub enum Outcome {
    /// A library.
    Library(LibraryCopy),
    /// Errors, which are in the diagnostics.
    Failed,
    /// A file that is not a library.
    Unusable(anyhow::Error),
}

/// The game's end of the thread.
pub struct Builder {
    orders: mpsc::Sender<Scope>,
    job: Arc<Job>,
}

impl Builder {
    pub fn start(
        root: &Path,
        origin: Origin,
        run_folder: &Path,
        news: impl Fn(News) + Send + 'static,
    ) -> Self {
        let (orders, scopes) = mpsc::channel();
        let job = Arc::new(Job::default());
        let mut bench = Bench {
            root: root.to_owned(),
            run_folder: run_folder.to_owned(),
            job: job.clone(),
            news: Box::new(news),
            wrapper: Wrapper::new(run_folder),
            inputs: Arc::default(),
            needs: Vec::new(),
            recipe: None,
            shortcuts: None,
            snapshot: RefCell::default(),
        };
        std::thread::spawn(move || scopes.iter().for_each(|scope| bench.build(&origin, scope)));
        Self { orders, job }
    }

    pub fn build(&self, scope: Scope) {
        self.job.reset();
        self.orders.send(scope).ok();
    }

    pub fn cancel(&self) {
        self.job.cancel();
    }
}

impl Drop for Builder {
    fn drop(&mut self) {
        self.job.close();
    }
}

/// What the thread keeps from one build to the next.
struct Bench {
    root: PathBuf,
    /// Where the copies of the libraries go.
    run_folder: PathBuf,
    job: Arc<Job>,
    news: Box<dyn Fn(News) + Send>,
    wrapper: Wrapper,
    /// Of the last build.
    inputs: Arc<Inputs>,
    /// The shared libraries without which gameplay's does not load.
    needs: Vec<PathBuf>,
    /// From the last run of cargo, if that got as far as gameplay and was not stale.
    recipe: Option<Arc<Recipe>>,
    shortcuts: Option<Shortcuts>,
    /// The sources of the last library.
    snapshot: RefCell<Snapshot>,
}

impl Bench {
    /// Builds, and reports exactly once.
    fn build(&mut self, origin: &Origin, scope: Scope) {
        match origin {
            Origin::File(file) => {
                let mut attempt = Attempt::begin(&self.inputs);
                let outcome = LibraryCopy::of(file, &self.run_folder).into();
                attempt.reading.note(Reader::Cargo, [file]);
                self.inputs = self.report(attempt, outcome, None);
            }
            Origin::Cargo(profile) | Origin::Web(profile) => {
                let is_for_web = matches!(origin, Origin::Web(_));
                let shortcut = (scope == Scope::Changes).then(|| self.with_rustc()).flatten();
                self.inputs = shortcut.unwrap_or_else(|| self.with_cargo(profile, is_for_web));
            }
        }
    }

    fn with_cargo(&mut self, profile: &str, is_for_web: bool) -> Arc<Inputs> {
        let mut attempt = Attempt::begin(&self.inputs);
        self.recipe = None;
        let outcome = self.run_cargo(profile, is_for_web, &mut attempt).unwrap_or_else(|error| {
            attempt.diagnostics.add_text(&format!("error: {error:#}"));
            attempt.reading.note(Reader::Cargo, self.inputs.paths());
            Outcome::Failed
        });
        self.recipe.take_if(|_| attempt.reading.is_stale());
        let inputs = self.report(attempt, outcome, Some("cargo"));
        self.shortcuts = self.recipe.as_deref().map(Shortcuts::find);
        inputs
    }

    fn run_cargo(
        &mut self,
        profile: &str,
        is_for_web: bool,
        attempt: &mut Attempt,
    ) -> anyhow::Result<Outcome> {
        let Attempt { reading, diagnostics, .. } = attempt;
        let mut command = cargo::build_command(&self.root, profile, is_for_web)?;
        self.wrapper.put_in(&mut command, settings::workspace_wrapper(&self.root).as_deref());
        let progress = |line: &str| (self.news)(News::Progress(line.to_owned()));
        let report = Report::of(command, &self.job, reading, diagnostics, progress)?;
        let notes = self.wrapper.take_notes();
        self.recipe = notes.recipe.map(|mut recipe| {
            recipe.dependencies = dependencies::of(&self.root, &report, &recipe);
            Arc::new(recipe)
        });
        self.needs = needs(&report, self.recipe.as_deref());
        sources::of_cargo(reading, &self.root, &report, self.recipe.as_deref());

        let copy = match (notes.library, report.library().filter(|_| report.succeeded)) {
            (Some(kept), Some(_)) => LibraryCopy::renamed(&kept, &self.run_folder),
            (None, Some(library)) => LibraryCopy::of(library, &self.run_folder),
            (_, None) => {
                if diagnostics.errors.is_empty() {
                    diagnostics.add_text(report.cause_of_failure());
                }
                // With a recipe, it was gameplay that failed, and all else is known.
                let reader = if self.recipe.is_some() { Reader::Gameplay } else { Reader::Cargo };
                reading.note(reader, notes.read_in_vain);
                sources::of_failure(reading, reader, &self.root, diagnostics, &self.inputs);
                return Ok(Outcome::Failed);
            }
        };
        Ok(copy.and_then(|copy| copy.needing(&self.needs)).into())
    }

    /// `None` if it has not reported, and cargo has to be asked after all.
    fn with_rustc(&self) -> Option<Arc<Inputs>> {
        let recipe = self.recipe.as_ref()?;
        let _lock = recipe.lock()?;
        let mut attempt = Attempt::begin(&self.inputs);
        attempt.reading.keep(Reader::Cargo);
        if !recipe.still_holds() || !self.inputs.only_gameplay_changed() {
            return None;
        }
        let (mut rustc, library) = (recipe.command(), recipe.library());
        self.shortcuts.as_ref()?.apply(&mut rustc);

        let finish = |mut attempt: Attempt, outcome: Outcome| {
            sources::of_rustc(&mut attempt.reading, recipe);
            self.report(attempt, outcome, Some("rustc"))
        };
        let (mut unreported, mut reported) = (Some(attempt), None);
        let read = |line: &str| {
            // A macro may have printed something before it, on the same line.
            let message = &line[line.find(r#"{"$message_type""#).unwrap_or_default()..];
            if let (Ok(found), Some(attempt)) = (serde_json::from_str(message), &mut unreported) {
                attempt.diagnostics.add(&found);
            // rustc announces the library before it has tidied its cache and freed its memory.
            } else if let Some(attempt) = unreported.take_if(|_| announces(message, &library)) {
                let copy = LibraryCopy::of(&library, &self.run_folder);
                reported =
                    Some(finish(attempt, copy.and_then(|it| it.needing(&self.needs)).into()));
            }
        };
        self.job.run(rustc, Patience::Cancel, read).ok();

        let Some(mut attempt) = unreported else { return reported };
        recipe.sweep();
        let Attempt { reading, diagnostics, .. } = &mut attempt;
        if self.job.is_cancelled() {
            reading.note(Reader::Gameplay, self.inputs.paths());
            reading.spoil();
        } else if diagnostics.errors.iter().any(|error| error.line > 0) && recipe.still_holds() {
            sources::of_failure(reading, Reader::Gameplay, &self.root, diagnostics, &self.inputs);
        } else {
            // A failure with no place in the code may be the recipe's fault.
            return None;
        }
        Some(finish(attempt, Outcome::Failed))
    }

    fn report(
        &self,
        attempt: Attempt,
        outcome: Outcome,
        step: Option<&'static str>,
    ) -> Arc<Inputs> {
        let Attempt { start, reading, diagnostics } = attempt;
        let (is_stale, inputs) = (reading.is_stale(), Arc::new(reading.end()));
        let steps = step.map(|step| (step, start.elapsed())).into_iter().collect();
        let recipe = self.recipe.clone();
        let has_library = matches!(outcome, Outcome::Library(_));
        let with_lines = recipe.clone().filter(|_| has_library).and_then(|recipe| {
            let files = sources::of_gameplay(&recipe).into_iter();
            let looks = files.filter_map(|file| inputs.look_of(&file).map(|look| (file, look)));
            let sources = self.snapshot.borrow().next(looks)?;
            self.snapshot.replace(sources.clone());
            Some(LineBuild { recipe, needs: self.needs.clone(), sources })
        });
        let built = Built {
            outcome,
            diagnostics,
            steps,
            with_lines,
            inputs: inputs.clone(),
            recipe,
            is_stale,
        };
        (self.news)(News::Built(Box::new(built)));
        inputs
    }
}

/// A build that has not been reported.
struct Attempt {
    start: Instant,
    reading: Reading,
    diagnostics: Diagnostics,
}

impl Attempt {
    fn begin(last: &Inputs) -> Self {
        let start = Instant::now();
        Self { start, reading: Reading::begin(last), diagnostics: Diagnostics::default() }
    }
}

/// A crate of several types has several files, and rustc announces each as it is linked.
fn announces(line: &str, library: &Path) -> bool {
    let message: serde_json::Value = serde_json::from_str(line).unwrap_or_default();
    message["artifact"].as_str().is_some_and(|file| Path::new(file) == library)
}

/// The dependencies that are `dylib`s, and with them the standard library that they share.
fn needs(report: &Report, recipe: Option<&Recipe>) -> Vec<PathBuf> {
    let dynamic = recipe.filter(|recipe| !report.dylibs.is_empty() || recipe.prefers_dynamic());
    let standard = dynamic.and_then(|it| rustc::in_standard_library(it, "std-", DLL_EXTENSION));
    report.dylibs.iter().cloned().chain(standard).collect()
}

impl From<anyhow::Result<LibraryCopy>> for Outcome {
    fn from(copy: anyhow::Result<LibraryCopy>) -> Self {
        copy.map_or_else(Self::Unusable, Self::Library)
    }
}
