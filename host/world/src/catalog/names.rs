//! Which files are data files, and what they are called.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use hotshot_api::SceneId;

use super::files::DataFile;
use super::{Catalog, SCENES, TUNING};
use crate::folder::{is_left_alone, is_note, spellings};
use crate::{Files, Problem, unknown};

impl Catalog {
    /// Whether this path within a project is a data file.
    pub fn owns(file: &Path) -> bool {
        Self::FOLDERS.iter().any(|folder| name_in(folder, file).is_some())
    }

    /// The names of a project's scenes.
    pub fn scene_names(project: &dyn Files) -> Vec<String> {
        names_in(project, SCENES)
    }

    /// The whole name of the scene that an id may be short for.
    pub(crate) fn scene_named(&self, id: &str) -> String {
        let is_it = |name: &String| spellings(name).iter().any(|it| *SceneId::new(it) == id);
        let names = if id.contains('*') { Self::scene_names(&*self.project) } else { Vec::new() };
        names.into_iter().find(is_it).unwrap_or_else(|| id.to_owned())
    }

    /// The paths of the data files that are there now.
    pub fn paths(&self) -> Vec<PathBuf> {
        let files = Self::FOLDERS.into_iter().flat_map(|folder| self.project.list(folder));
        files.filter(|file| Self::owns(file)).collect()
    }

    /// Why nothing reads this file, if it lies among the data files and nothing does.
    pub fn stray(project: &dyn Files, file: &Path) -> Option<Problem> {
        why_unused(project, file, &|folder| project.list(folder).into())
    }

    /// Every such file in the project.
    pub fn strays(project: &dyn Files) -> Vec<Problem> {
        let strays_in = |folder| {
            let all = project.list(folder);
            let stray = |file: &PathBuf| why_unused(project, file, &|_| all[..].into());
            all.iter().filter_map(stray).collect::<Vec<_>>()
        };
        Self::FOLDERS.map(strays_in).concat()
    }

    /// The file of this name, or where it should be and why it is not in the catalog.
    pub(super) fn named(&self, what: &str, folder: &str, name: &str) -> Result<&DataFile, Problem> {
        let spellings = spellings(name);
        let is_it = |file: &PathBuf| {
            name_in(folder, file).is_some_and(|its| spellings.iter().any(|it| it == its))
        };
        let mut near =
            spellings.iter().flat_map(|name| self.files.range(namesakes(folder, name)).rev());
        if let Some((_, file)) = near.find(|(path, _)| is_it(path)) {
            return Ok(file);
        }
        Err(match self.project.list(folder).into_iter().rfind(is_it) {
            Some(path) => Problem::new(&path, format!("{} has to be mended first", path.display())),
            None => {
                let path = PathBuf::from(format!("{folder}/{name}.toml"));
                let unknown = unknown(what, name, names_in(&*self.project, folder));
                Problem::new(&path, format!("{} is missing: {unknown}", path.display()))
            }
        })
    }
}

/// `list` gives a folder's files in order.
fn why_unused<'a>(
    project: &dyn Files,
    file: &Path,
    list: &dyn Fn(&str) -> Cow<'a, [PathBuf]>,
) -> Option<Problem> {
    let folder = Catalog::FOLDERS.into_iter().find(|folder| file.starts_with(folder))?;
    let reason = match name_in(folder, file) {
        _ if is_left_alone(file) || !project.has(file) => return None,
        // Tuning is known by its tables, and not by its files.
        Some(_) if folder == TUNING || file.extension()? == "toml" => return None,
        Some(name) => {
            let (all, near) = (list(folder), namesakes(folder, name));
            let before = &all[..all.partition_point(|it| it <= near.end())];
            let used = before.iter().rfind(|it| name_in(folder, it) == Some(name));
            format!("`{name}` is {}; rename this one", used.filter(|it| *it != file)?.display())
        }
        None if is_note(file) => return None,
        None if is_toml(file) && file.parent() != Some(Path::new(folder)) => {
            format!("subfolders are not read; move it up into {folder}/")
        }
        None => "a data file is a .toml with a UTF-8 name; rename it".to_owned(),
    };
    Some(Problem::unused(file, &reason))
}

/// Where the files of one name sort. The last of them is used.
fn namesakes(folder: &str, name: &str) -> RangeInclusive<PathBuf> {
    format!("{folder}/{name}.TOML").into()..=format!("{folder}/{name}.toml").into()
}

fn is_toml(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

/// The name of a data file, if it is one and lies right in this folder.
fn name_in<'a>(folder: &str, file: &'a Path) -> Option<&'a str> {
    let is_data = file.parent() == Some(Path::new(folder)) && is_toml(file) && !is_left_alone(file);
    file.file_stem()?.to_str().filter(|_| is_data)
}

/// In order, and each once.
fn names_in(project: &dyn Files, folder: &str) -> Vec<String> {
    let files = project.list(folder);
    let mut names: Vec<_> = files.iter().filter_map(|file| name_in(folder, file)).collect();
    names.sort_unstable();
    names.dedup();
    names.into_iter().map(str::to_owned).collect()
}
