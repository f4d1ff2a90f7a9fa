//! The data files, as they last read well.
//!
//! A catalog migrates with the pools. So when an editor renames a field in the Rust and not in the
//! TOML, the game goes on with the values that the file gives under the former name.

mod files;
mod game_file;
mod mend;
mod names;
mod patch;
mod prefabs;
mod rules;
mod scene;
mod take_in;
mod touch;
mod tweaks;
mod write_back;

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::migrate::{Apart, Plan};
use crate::schema::{Mistake, Reader, Schema, Sprites};
use crate::{Files, Lineage, Problem, TomlFile};
use files::{Content, DataFile};
pub use game_file::GameFile;
pub(crate) use rules::Rules;
pub use take_in::Failing;
pub use tweaks::Tweak;

const PREFABS: &str = "assets/prefabs";
const SCENES: &str = "assets/scenes";
const TUNING: &str = "assets/tuning";

/// A project's prefabs, scenes and tuning, read through one schema.
#[derive(Clone)]
pub struct Catalog {
    project: Arc<dyn Files>,
    pub(crate) lineage: Lineage,
    /// By path within the project.
    files: BTreeMap<PathBuf, DataFile>,
}

impl Catalog {
    /// The folders of the data files, within a project.
    pub const FOLDERS: [&str; 3] = [PREFABS, TUNING, SCENES];
    /// That of the tuning files.
    pub const TUNING: &str = TUNING;

    /// A catalog that has read nothing yet.
    pub fn new(project: Arc<dyn Files>, schema: Arc<Schema>) -> Self {
        Self::after(project, Lineage::new(schema))
    }

    /// The same, for a project whose earlier edits are known.
    pub fn after(project: Arc<dyn Files>, lineage: Lineage) -> Self {
        Self { project, lineage, files: BTreeMap::new() }
    }

    /// A catalog that has read every file it can, and what is wrong with the others.
    pub fn load(project: Arc<dyn Files>, schema: Arc<Schema>) -> (Self, Vec<Problem>) {
        let mut catalog = Self::new(project, schema);
        let problems = catalog.read(&catalog.paths()).into_values().flatten().collect();
        (catalog, problems)
    }

    /// The project's files, data or not.
    pub fn files(&self) -> &Arc<dyn Files> {
        &self.project
    }

    /// The schema that the files were read through.
    pub fn schema(&self) -> &Arc<Schema> {
        self.lineage.schema()
    }

    /// The edits that led to that schema.
    pub fn lineage(&self) -> &Lineage {
        &self.lineage
    }

    /// The file that sets a tuning, by the tuning's pool number.
    pub fn tuning_file(&self, pool: usize) -> Option<&Path> {
        self.tuning_files().get(pool).copied()?
    }

    /// The same for every pool at once.
    fn tuning_files(&self) -> Vec<Option<&Path>> {
        let mut files = vec![None; self.schema().pools.len()];
        for (path, file) in self.files.iter().rev() {
            let Content::Tuning(patches) = &file.content else { continue };
            patches.iter().for_each(|patch| files[patch.pool] = Some(path.as_path()));
        }
        files
    }

    /// Reads files again, and drops those that are gone. If anything is wrong with one, the version
    /// read before stays, unless all that is wrong is stale keys: those are read as what they have become.
    pub fn read(&mut self, files: &[PathBuf]) -> Failing {
        let project = self.project.clone();
        let sprites = LazyCell::new(move || crate::sprites::names(&*project));
        let mut failing = Failing::new();
        for file in files {
            if self.project.lacks(file) {
                self.files.remove(file);
                continue;
            }
            let (Ok(problems) | Err(problems)) = self.read_as_mended(file, &sprites);
            failing.extend((!problems.is_empty()).then(|| (file.clone(), problems)));
        }
        failing
    }

    /// It fails only if the file cannot be used. Returns its stale keys.
    fn read_as_mended(
        &mut self,
        file: &Path,
        sprites: &Sprites,
    ) -> Result<Vec<Problem>, Vec<Problem>> {
        let text = self.project.text(file).map_err(|problem| vec![problem])?;
        // After a reload every file is read through the new schema, and few of them have changed.
        let source = match self.files.get(file).filter(|known| known.source.text() == text) {
            Some(known) => known.source.clone(),
            None => Arc::new(TomlFile::parse(file, text).map_err(|problem| vec![problem])?),
        };
        let (mut content, mut mistakes) = self.interpret(file, &source, sprites);
        let mut stale = Vec::new();
        if !mistakes.is_empty()
            && let Some((text, keys)) = mend::mend(file, source.text(), &self.lineage)
            && let Ok(mended) = TomlFile::parse(file, text)
        {
            ((content, mistakes), stale) = (self.interpret(file, &mended, sprites), keys);
        }
        let is_usable = mistakes.is_empty();
        let problems =
            stale.iter().chain(&mistakes).map(|it| source.problem(&it.path, &it.message)).collect();
        if !is_usable {
            return Err(problems);
        }
        self.files
            .insert(file.to_owned(), DataFile { source, content, is_stale: !stale.is_empty() });
        Ok(problems)
    }

    fn interpret(
        &self,
        file: &Path,
        source: &TomlFile,
        sprites: &Sprites,
    ) -> (Content, Vec<Mistake>) {
        let mut reader = Reader { sprites: Some(sprites), ..Reader::default() };
        let read = match file {
            _ if file.starts_with(PREFABS) => files::read_prefabs,
            _ if file.starts_with(SCENES) => files::read_scene,
            _ => files::read_tuning,
        };
        (read(&mut reader, self.schema(), &source.values()), reader.mistakes)
    }

    /// Whether a file is in use though it has stale keys.
    pub fn is_stale(&self, file: &Path) -> bool {
        self.files.get(file).is_some_and(|file| file.is_stale)
    }

    /// Each file that has stale keys, and its text with those rewritten and nothing else.
    pub fn mend(&self) -> Vec<(PathBuf, String)> {
        let mended = |file: PathBuf| {
            let (text, _) = mend::mend(&file, &self.project.text(&file).ok()?, &self.lineage)?;
            Some((file, text))
        };
        self.paths().into_iter().filter_map(mended).collect()
    }

    /// The same data under the schema of the next save.
    pub fn migrated(&self, schema: Arc<Schema>) -> Self {
        let mut next = self.clone();
        if !Arc::ptr_eq(self.schema(), &schema) {
            let plan = Plan::new(self.schema(), &schema, Apart::OneSave);
            next.lineage.advance(schema, &plan);
            next.files.values_mut().for_each(|file| file.content.migrate(&plan));
        }
        next
    }
}
