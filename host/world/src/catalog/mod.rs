//! The data files, as they last read well.
//!
//! A catalog migrates with the pools. So when an editor renames a field in the Rust and not in the
//! TOML, the game goes on with the values that the file gave before.

mod files;
mod patch;
mod scene;

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::migrate::Plan;
use crate::schema::{Field, Reader, Schema, Shape, Type};
use crate::{Problem, TomlFile, read_text};
use files::DataFile;

const PREFABS: &str = "assets/prefabs";
const SCENES: &str = "assets/scenes";
const TUNING: &str = "assets/tuning";

/// A project's prefabs, scenes and tuning, read through one schema.
#[derive(Clone)]
pub struct Catalog {
    root: PathBuf,
    schema: Arc<Schema>,
    /// By path within the project.
    files: BTreeMap<PathBuf, DataFile>,
    renames: Vec<(String, String)>,
}

impl Catalog {
    /// The folder of the tuning files, within a project.
    pub const TUNING: &str = TUNING;

    /// A catalog for the project at `root` that has read nothing yet.
    pub fn new(root: &Path, schema: Arc<Schema>) -> Self {
        let mut renames = Vec::new();
        for pool in &schema.pools {
            renames.push((pool.was.clone(), pool.name.clone()));
            hinted_renames(&pool.ty, &mut renames);
        }
        renames.retain(|(former, _)| !former.is_empty());
        Self { root: root.to_owned(), schema, files: BTreeMap::new(), renames }
    }

    /// A catalog that has read every file it can, and what is wrong with the others.
    pub fn load(root: &Path, schema: Arc<Schema>) -> (Self, Vec<Problem>) {
        let mut catalog = Self::new(root, schema);
        let problems =
            catalog.paths().iter().filter_map(|file| catalog.read(file).err()).flatten().collect();
        (catalog, problems)
    }

    /// The schema that the files were read through.
    pub fn schema(&self) -> &Arc<Schema> {
        &self.schema
    }

    /// Whether this path within a project is a data file.
    pub fn owns(file: &Path) -> bool {
        let in_folder =
            [PREFABS, SCENES, TUNING].iter().any(|folder| file.parent() == Some(Path::new(folder)));
        in_folder && file.extension().is_some_and(|extension| extension == "toml")
    }

    /// The scene that this path within a project holds, if it is a scene file.
    pub fn scene_in(file: &Path) -> Option<&str> {
        file.file_stem()?.to_str().filter(|name| path_of(SCENES, name) == file)
    }

    /// The names of the scenes in the project at `root`.
    pub fn scene_names(root: &Path) -> Vec<String> {
        names_in(root, SCENES, "toml")
    }

    /// The paths of the data files that are on disk now.
    pub fn paths(&self) -> Vec<PathBuf> {
        let in_folder = |folder| {
            names_in(&self.root, folder, "toml").into_iter().map(move |name| path_of(folder, &name))
        };
        [PREFABS, TUNING, SCENES].into_iter().flat_map(in_folder).collect()
    }

    /// The file that sets a tuning, by the tuning's pool number.
    pub fn tuning_file(&self, pool: usize) -> Option<&Path> {
        self.files.iter().find_map(|(path, file)| match &file.content {
            files::Content::Tuning(patches) if patches.iter().any(|patch| patch.pool == pool) => {
                Some(path.as_path())
            }
            _ => None,
        })
    }

    /// Reads one file again. If anything is wrong with it, the version read before stays.
    pub fn read(&mut self, file: &Path) -> Result<(), Vec<Problem>> {
        let text = read_text(&self.root, file).map_err(|problem| vec![problem])?;
        // After a reload every file is read through the new schema, and few of them have changed.
        let source = match self.files.get(file).filter(|known| known.source.text() == text) {
            Some(known) => known.source.clone(),
            None => Arc::new(TomlFile::parse(file, text).map_err(|problem| vec![problem])?),
        };
        let sprites = LazyCell::new(|| names_in(&self.root, "assets/sprites", "png"));
        let mut reader =
            Reader { renames: &self.renames, sprites: Some(&sprites), ..Reader::default() };
        let read = match file {
            _ if file.starts_with(PREFABS) => files::read_prefabs,
            _ if file.starts_with(SCENES) => files::read_scene,
            _ => files::read_tuning,
        };
        let content = read(&mut reader, &self.schema, &source.values());
        if !reader.mistakes.is_empty() {
            return Err(reader
                .mistakes
                .iter()
                .map(|mistake| source.problem(&mistake.path, &mistake.message))
                .collect());
        }
        self.files.insert(file.to_owned(), DataFile { source, content });
        Ok(())
    }

    /// Drops a file that has been deleted.
    pub fn forget(&mut self, file: &Path) {
        self.files.remove(file);
    }

    /// The same data under another schema.
    pub fn migrated(&self, schema: Arc<Schema>) -> Self {
        let plan = Plan::new(&self.schema, &schema);
        let mut next = Self { files: self.files.clone(), ..Self::new(&self.root, schema) };
        next.files.values_mut().for_each(|file| file.content.migrate(&plan));
        // Older renames lead to today's names in one step, so the list does not grow without end.
        for (former, mut name) in self.renames.iter().chain(&plan.differences.renames).cloned() {
            if let Some((_, newer)) = plan.differences.renames.iter().find(|(old, _)| *old == name)
            {
                name.clone_from(newer);
            }
            if former != name && !next.renames.contains(&(former.clone(), name.clone())) {
                next.renames.push((former, name));
            }
        }
        next
    }
}

fn path_of(folder: &str, name: &str) -> PathBuf {
    Path::new(folder).join(format!("{name}.toml"))
}

/// The sorted names of the files with this extension, without it. Editors' hidden files are skipped.
fn names_in(root: &Path, folder: &str, extension: &str) -> Vec<String> {
    let entries = std::fs::read_dir(root.join(folder)).into_iter().flatten().flatten();
    let name_of = |entry: std::fs::DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        let (stem, found) = name.rsplit_once('.')?;
        (found.eq_ignore_ascii_case(extension) && !stem.starts_with(['.', '#']))
            .then(|| stem.to_owned())
    };
    let mut names: Vec<String> = entries.filter_map(name_of).collect();
    names.sort();
    names
}

/// Adds every `#[was]` in the type, as (former name, name).
fn hinted_renames(ty: &Type, renames: &mut Vec<(String, String)>) {
    let in_fields = |fields: &[Field], renames: &mut Vec<(String, String)>| {
        for field in fields {
            renames.push((field.was.clone(), field.name.clone()));
            hinted_renames(&field.ty, renames);
        }
    };
    match &ty.shape {
        Shape::Array { item: inner, .. } | Shape::Option { some: inner, .. } => {
            hinted_renames(inner, renames)
        }
        Shape::Enum { variants, .. } => {
            for variant in variants {
                renames.push((variant.was.clone(), variant.name.clone()));
                in_fields(&variant.fields, renames);
            }
        }
        _ => in_fields(ty.fields(), renames),
    }
}
