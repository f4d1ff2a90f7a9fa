//! The thread that builds: with rustc alone where that is sure to be right, and otherwise with cargo.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use super::Origin;
use super::cargo::Cargo;
use super::diagnostics::Diagnostics;
use super::machine::Scope;
use super::process::{Job, Patience};
use super::recipe::{self, Recipe};
use super::shortcuts::Shortcuts;
use super::sources::Inputs;
use crate::library::LibraryCopy;

/// Word from the builder's thread.
pub enum News {
    /// A line such as "Compiling glam v0.34.4".
    Progress(String),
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
    pub(super) inputs: Inputs,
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
            recipe: None,
            shortcuts: None,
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
    /// From the last run of cargo, if that got as far as gameplay.
    recipe: Option<Recipe>,
    shortcuts: Option<Shortcuts>,
}

impl Bench {
    /// Builds, and reports exactly once.
    fn build(&mut self, origin: &Origin, scope: Scope) {
        let profile = match origin {
            Origin::File(file) => return self.report(Built::new(self.copy(file))),
            Origin::Cargo(profile) => profile,
        };
        if scope == Scope::Gameplay && self.with_rustc().is_some() {
            return;
        }
        let built = self.with_cargo(profile);
        self.report(built);
        self.shortcuts = self.recipe.as_ref().map(Shortcuts::find);
    }

    fn with_cargo(&mut self, profile: &str) -> Built {
        let (mut built, start) = (Built::new(Outcome::Failed), Instant::now());
        let recipe_file = self.run_folder.join("recipe.json");
        let kept = recipe::kept_library(&recipe_file);
        fs::remove_file(&kept).ok();
        let cargo = Cargo {
            root: &self.root,
            profile,
            recipe_file: &recipe_file,
            diagnostics: &mut built.diagnostics,
            inputs: &mut built.inputs,
            progress: &|line| (self.news)(News::Progress(line.to_owned())),
        };
        match cargo.build(&self.job) {
            Ok(Some(_)) if kept.is_file() => {
                built.outcome = LibraryCopy::renamed(&kept, &self.run_folder).into()
            }
            Ok(Some(library)) => built.outcome = self.copy(&library),
            Ok(None) => {}
            Err(error) => built.diagnostics.add_text(&format!("error: {error:#}")),
        }
        built.steps.push(("cargo", start.elapsed()));
        self.recipe = Recipe::take(&recipe_file);
        built.inputs.files.extend(self.recipe.iter().flat_map(|recipe| recipe.files_read()));
        built
    }

    /// `None` if it has not reported, and cargo has to be asked after all.
    fn with_rustc(&self) -> Option<()> {
        let (recipe, start) = (self.recipe.as_ref()?, Instant::now());
        let _lock = recipe.lock().filter(|_| recipe.still_holds())?;
        let mut rustc = recipe.command();
        self.shortcuts.as_ref()?.apply(&mut rustc);

        let finish = |outcome: Outcome, diagnostics: Diagnostics| {
            let inputs = Inputs { files: recipe.files_read(), ..Inputs::default() };
            self.report(Built {
                outcome,
                diagnostics,
                steps: vec![("rustc", start.elapsed())],
                inputs,
            });
        };
        // Taken by whichever report comes first.
        let mut unreported = Some(Diagnostics::default());
        self.job
            .run(rustc, Patience::Cancel, |line| {
                if let (Ok(found), Some(diagnostics)) =
                    (serde_json::from_str(line), &mut unreported)
                {
                    diagnostics.add(&found);
                // rustc announces the library before it has tidied its cache and freed its memory.
                } else if let Some(diagnostics) = unreported.take_if(|_| announces_library(line)) {
                    finish(self.copy(&recipe.library()), diagnostics);
                }
            })
            .ok();

        let Some(diagnostics) = unreported else { return Some(()) };
        recipe.sweep();
        // A failure with no place in the code may be the recipe's fault.
        let is_explained =
            diagnostics.errors.iter().any(|error| error.line > 0) || self.job.is_cancelled();
        is_explained.then(|| finish(Outcome::Failed, diagnostics))
    }

    fn copy(&self, library: &Path) -> Outcome {
        LibraryCopy::of(library, &self.run_folder).into()
    }

    fn report(&self, built: Built) {
        (self.news)(News::Built(Box::new(built)));
    }
}

fn announces_library(line: &str) -> bool {
    serde_json::from_str::<serde_json::Value>(line).is_ok_and(|message| message["emit"] == "link")
}

impl Built {
    fn new(outcome: Outcome) -> Self {
        Self {
            outcome,
            diagnostics: Diagnostics::default(),
            steps: Vec::new(),
            inputs: Inputs::default(),
        }
    }
}

impl From<anyhow::Result<LibraryCopy>> for Outcome {
    fn from(copy: anyhow::Result<LibraryCopy>) -> Self {
        copy.map_or_else(Self::Unusable, Self::Library)
    }
}
