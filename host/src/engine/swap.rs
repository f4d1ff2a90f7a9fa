//! Every way in which the code, the data or the scene changes. Each builds the new world beside the
//! old one, and only then swaps.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use hotshot_api::Input;
use hotshot_api::boundary::Call;
use hotshot_world::{Catalog, Migrated, Problem, State, migrate};

use super::data::{Taken, check_tuning_given, take_in};
use super::{Engine, Failing, Live, Record, run};
use crate::library::{Fault, Library, LibraryCopy};

/// A library can run well for a while and fault later, so more than one is kept to go back to.
const MAX_GOOD: usize = 4;

pub(super) const NO_LIBRARY: &str = "no library is running yet";

/// A change that went through.
#[derive(Debug, Default)]
pub struct Swapped {
    /// Whether another library runs now.
    pub new_library: bool,
    /// What happened to the world, a line each.
    pub changes: Vec<String>,
    /// For a library, how long the swap took once it was loaded.
    pub took: Duration,
}

/// Why a change did not go through. Everything is as it was.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    /// The library cannot be used at all.
    #[error("{0:#}")]
    Library(anyhow::Error),
    /// The world cannot be migrated.
    #[error("{0}")]
    Migration(String),
    /// The data files do not make a scene.
    #[error("{}", .0.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))]
    Data(Vec<Problem>),
    /// Gameplay's `start` failed.
    #[error(transparent)]
    Fault(Fault),
}

/// How a scene is to begin.
struct Beginning<'a> {
    scene: &'a str,
    seed: u64,
    tick: u64,
    input: &'a Input,
}

impl Engine {
    /// Loads a library, and lets it take over the world or start the first one.
    pub fn load(&mut self, copy: Arc<LibraryCopy>, input: &Input) -> Result<Swapped, Refusal> {
        self.waiting = None;
        let known = self.live.as_ref().map(|live| &live.library);
        self.waiting = Some(
            Library::open(copy, &self.isolation, &mut self.block, known)
                .map_err(Refusal::Library)?,
        );
        let start = Instant::now();
        self.adopt(input).map(|swapped| Swapped { took: start.elapsed(), ..swapped })
    }

    /// Goes back to the last library that ran without a fault.
    pub fn revert(&mut self, input: &Input) -> Result<Swapped, Refusal> {
        let none =
            || Refusal::Library(anyhow::anyhow!("no earlier library has run without a fault"));
        let copy = self.good.last().cloned().ok_or_else(none)?;
        // Neither this library nor the one that it replaces is anything to go back to next.
        let earlier = self.good[..self.good.len() - 1].to_vec();
        let swapped = self.load(copy, input)?;
        self.good = earlier;
        self.judge(Record::Good);
        Ok(swapped)
    }

    /// Drops a library that was refused, once its source has moved on.
    pub fn forget_refused(&mut self) {
        self.waiting = None;
    }

    /// Why the next start would refuse the data, though the running game can use it.
    pub fn trouble_at_next_start(&self) -> Option<Problem> {
        check_tuning_given(self.catalog()?).err()
    }

    fn judge(&mut self, record: Record) {
        if let Some(live) = &mut self.live {
            live.record = record;
        }
    }

    /// Takes in changed data files, along with those that failed before. See [`Self::failing`].
    pub fn reload_data(&mut self, files: &[PathBuf], input: &Input) -> Result<Swapped, Refusal> {
        if self.live.is_none() {
            return if self.waiting.is_some() { self.adopt(input) } else { Ok(Swapped::default()) };
        }
        // These files may be what a refused library was waiting for.
        if let Some(swapped) = self.waiting.is_some().then(|| self.adopt(input).ok()).flatten() {
            return Ok(swapped);
        }
        let Some(live) = &mut self.live else { return Ok(Swapped::default()) };
        let mut files: Vec<PathBuf> = self.failing.keys().chain(files).cloned().collect();
        files.sort();
        files.dedup();
        let Taken { catalog, made, failing } =
            carry_over(&live.state, &live.catalog, &self.root, &files, true)?;
        (live.catalog, self.failing) = (catalog, failing);
        let changes = live.accept(made);
        self.tweaks.apply(&mut live.state);
        Ok(Swapped { changes, ..Swapped::default() })
    }

    /// Starts the scene again, with the same seed and the newest code and data.
    pub fn restart(&mut self, input: &Input) -> Result<Swapped, Refusal> {
        let scene =
            self.state().map_or(&self.first_scene, |state| &state.blueprint().scene).clone();
        let beginning = Beginning { scene: &scene, seed: self.seed, tick: 0, input };
        let mut newest = self.waiting.take();
        let begun = self.begin(&mut newest, &beginning);
        self.waiting = newest;
        begun
    }

    /// Replaces the world with one from elsewhere, migrated to today's code and data.
    pub fn adopt_state(&mut self, state: &State, seed: u64) -> Result<Swapped, Refusal> {
        let Migrated { state, changes } = self.migrated(state)?;
        if let Some(live) = &mut self.live {
            (live.state, self.seed) = (state, seed);
        }
        Ok(Swapped { changes, ..Swapped::default() })
    }

    /// What a world from elsewhere would be under today's code and data.
    pub fn migrated(&self, state: &State) -> Result<Migrated, Refusal> {
        let catalog = self.catalog().ok_or_else(no_library)?;
        let blueprint = catalog
            .blueprint(&state.blueprint().scene)
            .map_err(|problem| Refusal::Data(vec![problem]))?;
        migrate(state, self.tweaks.over(blueprint)).map_err(Refusal::Migration)
    }

    pub(super) fn change_scene(
        &mut self,
        scene: &str,
        seed: u64,
        tick: u64,
        input: &Input,
    ) -> Result<Swapped, Refusal> {
        self.begin(&mut None, &Beginning { scene, seed, tick, input })
    }

    /// Lets the waiting library take over. If it cannot, it goes on waiting.
    fn adopt(&mut self, input: &Input) -> Result<Swapped, Refusal> {
        let (Some(live), Some(library)) = (&mut self.live, &self.waiting) else {
            return self.restart(input);
        };
        let mut changes = Vec::new();
        // Most saves change no type, and then there is nothing to do but swap.
        if !Arc::ptr_eq(library.schema(), live.catalog.schema()) || !self.failing.is_empty() {
            let base = live.catalog.migrated(library.schema().clone());
            let Taken { catalog, made, failing } = carry_over(
                &live.state,
                &base,
                &self.root,
                &every_file(&base, &self.failing),
                !self.failing.is_empty(),
            )?;
            (live.catalog, self.failing) = (catalog, failing);
            changes = live.accept(made);
            self.tweaks.apply(&mut live.state);
        }
        if let Some(library) = self.waiting.take() {
            let outgoing = (
                std::mem::replace(&mut live.library, library),
                std::mem::replace(&mut live.record, Record::Untried),
            );
            self.retire(Some(outgoing));
        }
        Ok(Swapped { new_library: true, changes, ..Swapped::default() })
    }

    /// Starts a scene under `newest`, which is taken if all goes well, or else under the live library.
    fn begin(
        &mut self,
        newest: &mut Option<Library>,
        beginning: &Beginning,
    ) -> Result<Swapped, Refusal> {
        let (known, running) =
            self.live.as_mut().map(|live| (&live.catalog, &mut live.library)).unzip();
        let library = newest.as_mut().or(running).ok_or_else(no_library)?;
        let schema = library.schema().clone();
        let base = known.map_or_else(
            || Catalog::new(&self.root, schema.clone()),
            |known| known.migrated(schema.clone()),
        );

        let populate = |catalog: &Catalog| catalog.populate(beginning.scene, beginning.seed);
        let taken = take_in(&base, &self.root, &every_file(&base, &self.failing), populate);
        let Taken { catalog, made: mut state, failing } =
            taken.map_err(|(problem, failing)| unplayable(Some(problem), failing))?;
        // With no last good version to fall back on, the game would run on zeros.
        if known.is_none() {
            if failing.keys().any(|file| file.starts_with(Catalog::TUNING)) {
                return Err(unplayable(None, failing));
            }
            check_tuning_given(&catalog).map_err(|problem| Refusal::Data(vec![problem]))?;
        }

        self.tweaks.apply(&mut state);
        state.set_tick(beginning.tick);
        if let Err(fault) =
            run(library, Call::Start, &state, beginning.input, &mut self.block, &self.isolation)
        {
            if newest.is_none() {
                self.judge(Record::Faulted);
            }
            return Err(Refusal::Fault(fault));
        }
        self.block.commit(&mut state);
        self.requests.extend(self.block.requests());
        (self.failing, self.seed) = (failing, beginning.seed);

        let new_library = newest.is_some();
        match (newest.take(), &mut self.live) {
            (Some(library), _) => {
                let outgoing =
                    self.live.replace(Live { library, catalog, state, record: Record::Untried });
                self.retire(outgoing.map(|live| (live.library, live.record)));
            }
            (None, Some(live)) => (live.catalog, live.state) = (catalog, state),
            (None, None) => unreachable!("a library has just run"),
        }
        Ok(Swapped { new_library, ..Swapped::default() })
    }

    /// Counts a new library, and remembers the outgoing one if it is worth going back to.
    fn retire(&mut self, outgoing: Option<(Library, Record)>) {
        self.generation += 1;
        let Some((library, record)) = outgoing else { return };
        if record == Record::Good || record == Record::Untried && self.good.is_empty() {
            if self.good.len() == MAX_GOOD {
                self.good.remove(0);
            }
            self.good.push(library.copy().clone());
        }
        // Its worker takes a millisecond to die, which the new code need not wait for.
        std::thread::spawn(move || drop(library));
    }
}

impl Live {
    pub(super) fn accept(&mut self, migrated: Option<Migrated>) -> Vec<String> {
        let Some(Migrated { state, changes }) = migrated else { return Vec::new() };
        self.state = state;
        changes
    }
}

/// Takes in `files`, and migrates `state` to the outcome unless it is laid out for that already.
fn carry_over(
    state: &State,
    base: &Catalog,
    root: &Path,
    files: &[PathBuf],
    has_new_text: bool,
) -> Result<Taken<Option<Migrated>>, Refusal> {
    let scene = &state.blueprint().scene;
    let carry = |catalog: &Catalog| {
        let blueprint = catalog.blueprint(scene)?;
        let unchanged = Arc::ptr_eq(&blueprint.schema, &state.blueprint().schema)
            && blueprint == *state.blueprint();
        let migrated = (!unchanged).then(|| migrate(state, blueprint)).transpose();
        let migrated = migrated.map_err(|cause| Problem::new(Path::new(""), cause))?;
        // Data from which the scene could not be started again is bad data, too.
        if has_new_text {
            catalog.populate(scene, 0)?;
        }
        Ok(migrated)
    };
    take_in(base, root, files, carry).map_err(|(problem, _)| {
        match problem.file.as_os_str().is_empty() {
            true => Refusal::Migration(problem.message),
            false => Refusal::Data(vec![problem]),
        }
    })
}

fn every_file(catalog: &Catalog, failing: &Failing) -> Vec<PathBuf> {
    let mut files = catalog.paths();
    files.extend(failing.keys().filter(|file| !files.contains(file)).cloned().collect::<Vec<_>>());
    files
}

/// The mistakes in the files come first, since they are the likely cause of `problem`.
fn unplayable(problem: Option<Problem>, failing: Failing) -> Refusal {
    Refusal::Data(failing.into_values().flatten().chain(problem).collect())
}

fn no_library() -> Refusal {
    Refusal::Library(anyhow::anyhow!(NO_LIBRARY))
}
