//! Where on the disk the watched paths really are, and by way of which folders and links.
//!
//! The system tells of changes in a folder, not at a path. So every folder on the way to a path is
//! watched: any of them may be made, removed or swapped, and any link may be pointed elsewhere.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::look::{Tree, is_litter};

#[derive(Default)]
pub struct Routes {
    /// The files at and under the watched paths, as they were asked for. Some are missing.
    pub files: BTreeSet<PathBuf>,
    /// Each real path that is on the way to something.
    steps: HashSet<PathBuf>,
    /// For each real file, and each real folder whose contents count, the paths that lead to it.
    to_files: HashMap<PathBuf, Vec<PathBuf>>,
    to_folders: HashMap<PathBuf, Vec<PathBuf>>,
    resolved: HashMap<PathBuf, PathBuf>,
}

impl Routes {
    pub fn to(paths: &BTreeSet<PathBuf>) -> Self {
        let mut routes = Self::default();
        for path in paths {
            let Tree { folders, files } = Tree::under(path);
            for file in files.into_iter().chain(folders.is_empty().then(|| path.clone())) {
                let real = routes.resolve(&file);
                routes.to_files.entry(real).or_default().push(file.clone());
                routes.files.insert(file);
            }
            for folder in folders {
                let real = routes.resolve(&folder);
                routes.to_folders.entry(real).or_default().push(folder);
            }
        }
        routes
    }

    /// The files, where they really are or would be.
    pub fn real_files(&self) -> impl Iterator<Item = &Path> {
        self.to_files.keys().map(PathBuf::as_path)
    }

    /// The real folders in which something can happen that matters.
    pub fn folders(&self) -> BTreeSet<&Path> {
        let on_the_way = self.steps.iter().filter_map(|step| step.parent());
        let mut folders: BTreeSet<_> =
            on_the_way.chain(self.to_folders.keys().map(PathBuf::as_path)).collect();
        folders.retain(|folder| folder.is_dir());
        folders
    }

    /// The watched paths that lead to this real file, which may be a new one in a watched folder.
    pub fn leading_to(&self, real: &Path) -> Vec<PathBuf> {
        let folders = real.parent().and_then(|parent| self.to_folders.get(parent));
        let folders = folders.filter(|_| !is_litter(real)).into_iter().flatten();
        let within = folders.filter_map(|folder| Some(folder.join(real.file_name()?)));
        within.chain(self.to_files.get(real).into_iter().flatten().cloned()).collect()
    }

    /// Whether the routes may be others, once this real path has been made, removed or renamed.
    pub fn pass(&self, real: &Path) -> bool {
        self.steps.contains(real) || !self.leading_to(real).is_empty()
    }

    /// Follows links as the system does, but notes each step, and goes on past what is missing.
    fn resolve(&mut self, path: &Path) -> PathBuf {
        if let Some(real) = self.resolved.get(path) {
            return real.clone();
        }
        let Some(parent) = path.parent() else { return path.to_owned() };
        // Until it is known better, so that a circle of links ends here.
        self.resolved.insert(path.to_owned(), path.to_owned());
        let folder = self.resolve(parent);
        let real = match path.file_name() {
            Some(name) => {
                let step = folder.join(name);
                self.steps.insert(step.clone());
                fs::read_link(&step).map_or(step, |target| self.resolve(&folder.join(target)))
            }
            // The path ends in `..`.
            None => folder.parent().unwrap_or(&folder).to_owned(),
        };
        self.resolved.insert(path.to_owned(), real.clone());
        real
    }
}
