//! The data that a running game goes by. A change makes a new set beside the old, along with the
//! world to match, so that both can be swapped in or neither.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::take_in::{Failing, Taken, take_in};
use super::tweaks::Tweaks;
use super::{Catalog, write_back};
use crate::schema::{Kind, Schema};
use crate::{Migrated, Problem, Refusal, State};

#[derive(Clone)]
pub struct Rules {
    pub catalog: Catalog,
    pub failing: Failing,
    pub tweaks: Tweaks,
}

/// New rules, and the world under them unless it needs no change.
type Carried = Result<(Rules, Option<Migrated>), Refusal>;

impl Rules {
    pub fn new(catalog: Catalog) -> Self {
        Self { catalog, failing: Failing::new(), tweaks: Tweaks::default() }
    }

    /// What a world from any time or place would be under these rules.
    pub fn adopt(&self, state: &State) -> Result<Migrated, Refusal> {
        let files = self.catalog.blueprint(&state.blueprint().scene);
        let files = files.map_err(|problem| Refusal::Data(vec![problem]))?;
        self.catalog.lineage.migrate(state, self.tweaks.over(files)).map_err(Refusal::Migration)
    }

    /// Reads these files again, and those that failed before.
    pub fn with_files(&self, files: &[PathBuf], state: &State) -> Carried {
        self.carry(&self.catalog, files.to_vec(), state, true)
    }

    /// Reads every file again, through the schema of the next save.
    pub fn with_schema(&self, schema: &Arc<Schema>, state: &State) -> Carried {
        let base = self.catalog.migrated(schema.clone());
        self.carry(&base, base.paths(), state, !self.failing.is_empty())
    }

    fn carry(
        &self,
        base: &Catalog,
        files: Vec<PathBuf>,
        state: &State,
        has_new_text: bool,
    ) -> Carried {
        let (scene, before) = (&state.blueprint().scene, state.blueprint());
        let carry = |catalog: &Catalog| {
            let files = catalog.blueprint(scene)?;
            let (tweaks, ended) = self.tweaks.follow(self.catalog.schema(), &files);
            let after = tweaks.over(files);
            let is_same = Arc::ptr_eq(&after.schema, &before.schema) && after == *before;
            let migrated = (!is_same).then(|| catalog.lineage.migrate(state, after)).transpose();
            let mut migrated = migrated.map_err(|cause| Problem::new(Path::new(""), cause))?;
            migrated.iter_mut().for_each(|migrated| migrated.changes.extend_from_slice(&ended));
            // Data from which the scene could not be started again is bad data, too.
            if has_new_text {
                catalog.populate(scene, 0)?;
            }
            Ok((tweaks, migrated))
        };
        match take_in(base, &self.with_failing(files), carry) {
            Ok(Taken { catalog, made: (tweaks, migrated), failing }) => {
                Ok((Self { catalog, failing, tweaks }, migrated))
            }
            Err((problem, _)) if problem.file == Path::new("") => {
                Err(Refusal::Migration(problem.message))
            }
            Err((problem, _)) => Err(Refusal::Data(vec![problem])),
        }
    }

    /// Reads every file again, and fills a scene for gameplay's `start`.
    pub fn with_scene(
        &self,
        schema: &Arc<Schema>,
        scene: &str,
        seed: u64,
    ) -> Result<(Self, State), Refusal> {
        // The mistakes in the files come first, since they are the likely cause.
        let unplayable = |problem: Option<Problem>, failing: Failing| {
            Refusal::Data(failing.into_values().flatten().chain(problem).collect())
        };
        let base = self.catalog.migrated(schema.clone());
        let taken = take_in(&base, &self.with_failing(base.paths()), |it| it.populate(scene, seed));
        let Taken { catalog, made: mut state, failing } =
            taken.map_err(|(problem, failing)| unplayable(Some(problem), failing))?;
        let (tweaks, _) = self.tweaks.follow(self.catalog.schema(), state.blueprint());
        let rules = Self { catalog, failing, tweaks };

        // With no last good version to fall back on, the game would run on zeros.
        if self.catalog.files.is_empty() {
            let is_lost =
                |file: &PathBuf| file.starts_with(Catalog::TUNING) && !rules.catalog.is_stale(file);
            if rules.failing.keys().any(is_lost) {
                return Err(unplayable(None, rules.failing));
            }
            rules.check_tuning_given().map_err(|problem| Refusal::Data(vec![problem]))?;
        }
        if !rules.tweaks.list().is_empty() {
            state = rules.adopt(&state)?.state;
        }
        Ok((rules, state))
    }

    fn with_failing(&self, mut files: Vec<PathBuf>) -> Vec<PathBuf> {
        files.extend(self.failing.keys().cloned());
        files.sort();
        files.dedup();
        files
    }

    pub fn with_tweak(
        &self,
        state: &State,
        tuning: &str,
        field: &str,
        value: &Value,
    ) -> Result<Self, String> {
        let files =
            self.catalog.blueprint(&state.blueprint().scene).map_err(|it| it.to_string())?;
        let mut rules = self.clone();
        rules.tweaks.set(&files, tuning, field, value)?;
        Ok(rules)
    }

    pub fn write_tweaks(&self, state: &State) -> Result<Vec<(PathBuf, String)>, Problem> {
        write_back::write(&self.catalog, state, self.tweaks.list())
    }

    /// Tuning with neither a table nor a default of its own has most likely lost its file.
    pub fn check_tuning_given(&self) -> Result<(), Problem> {
        let files = self.catalog.tuning_files();
        for (pool, tuning) in self.catalog.schema().of_kind(Kind::Tuning) {
            if files[pool].is_none() && tuning.ty.default_value().iter().all(|byte| *byte == 0) {
                let message = format!(
                    "the game cannot start without a table [{}]; add it to a file here, or restore the file",
                    tuning.name
                );
                return Err(Problem::new(Path::new(Catalog::TUNING), message));
            }
        }
        Ok(())
    }
}
