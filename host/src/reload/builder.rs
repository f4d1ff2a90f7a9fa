//! The thread that builds: with rustc alone where that is sure to be right, and otherwise with cargo.

use std::fs;
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use super::Origin;
use super::cargo::Cargo;
use super::diagnostics::Diagnostics;
use super::machine::Scope;
use super::process::{Job, Patience};
use super::recipe::{self, Recipe};
use super::sources::Inputs;
use crate::library::{Copies, LibraryCopy};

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

pub struct Builder {
    orders: mpsc::Sender<Scope>,
    job: Arc<Job>,
    /// The thread holds the folder only while it builds, so that it is deleted when the game ends.
    _copies: Arc<Copies>,
}

impl Builder {
    pub fn start(
        root: &Path,
        origin: Origin,
        copies: Arc<Copies>,
        news: impl Fn(News) + Send + 'static,
    ) -> Self {
        let (orders, scopes) = mpsc::channel();
        let job = Arc::new(Job::default());
        let (root, shared_job, folder) = (root.to_owned(), job.clone(), Arc::downgrade(&copies));
        std::thread::spawn(move || {
            let mut recipe = None;
            for scope in scopes {
                let Some(copies) = folder.upgrade() else { return };
                let bench = Bench {
                    root: &root,
                    copies,
                    job: &shared_job,
                    recipe: &mut recipe,
                    news: &news,
                };
                news(News::Built(Box::new(bench.build(&origin, scope))));
            }
        });
        Self { orders, job, _copies: copies }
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

/// What one build has to work with.
struct Bench<'a> {
    root: &'a Path,
    copies: Arc<Copies>,
    job: &'a Job,
    /// From the last run of cargo, if that got as far as gameplay.
    recipe: &'a mut Option<Recipe>,
    news: &'a dyn Fn(News),
}

impl Bench<'_> {
    fn build(mut self, origin: &Origin, scope: Scope) -> Built {
        match origin {
            Origin::File(file) => Built::new(self.copies.copy(file).into()),
            Origin::Cargo(profile) => {
                let quick = if scope == Scope::Gameplay { self.with_rustc() } else { None };
                quick.unwrap_or_else(|| self.with_cargo(profile))
            }
        }
    }

    fn with_cargo(&mut self, profile: &str) -> Built {
        let (mut built, start) = (Built::new(Outcome::Failed), Instant::now());
        let recipe_file = self.copies.folder().join("recipe.json");
        let kept = recipe::kept_library(&recipe_file);
        fs::remove_file(&kept).ok();
        let cargo = Cargo {
            root: self.root,
            profile,
            recipe_file: &recipe_file,
            diagnostics: &mut built.diagnostics,
            inputs: &mut built.inputs,
            progress: &|line| (self.news)(News::Progress(line.to_owned())),
        };
        match cargo.build(self.job) {
            Ok(Some(_)) if kept.is_file() => built.outcome = self.copies.rename(&kept).into(),
            Ok(Some(library)) => built.outcome = self.copies.copy(&library).into(),
            Ok(None) => {}
            Err(error) => built.diagnostics.add_text(&format!("error: {error:#}")),
        }
        built.steps.push(("cargo", start.elapsed()));
        *self.recipe = Recipe::take(&recipe_file);
        built.inputs.files.extend(self.recipe.iter().flat_map(|recipe| recipe.files_read(None)));
        built
    }

    /// `None` if cargo has to be asked after all.
    fn with_rustc(&mut self) -> Option<Built> {
        let recipe = self.recipe.as_ref().filter(|recipe| recipe.still_holds())?;
        let (mut built, start) = (Built::new(Outcome::Failed), Instant::now());
        // Emptied first, so that neither a killed build's litter nor an older library is in it.
        let out = self.copies.folder().join("out");
        fs::remove_dir_all(&out).ok();
        fs::create_dir(&out).ok()?;

        let read_line = |line: &str| {
            serde_json::from_str(line).iter().for_each(|found| built.diagnostics.add(found))
        };
        let succeeded = self.job.run(recipe.command(&out), Patience::Cancel, read_line).ok()?;
        built.steps.push(("rustc", start.elapsed()));
        built.inputs.files = recipe.files_read(Some(&out));
        if succeeded {
            built.outcome = self.copies.rename(&recipe.library(Some(&out))).into();
        }
        // A failure with no place in the code may be the recipe's fault.
        let explained = built.diagnostics.errors.iter().any(|error| error.line > 0);
        (succeeded || explained || self.job.is_cancelled()).then_some(built)
    }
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
