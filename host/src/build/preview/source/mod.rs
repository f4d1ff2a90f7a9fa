//! The gameplay crate as previews see it: files, items, and the names that each item mentions.

mod item;
mod macros;
mod members;
mod mentions;
mod outline;
mod rules;
mod tokens;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use item::{Item, Module, Owner, Role, Type};
pub use macros::{Macros, Words};
pub use mentions::Mentions;
pub use rules::telling;
pub use tokens::{Tokens, unraw};

use super::waiting::{Early, Waiting};

/// One version of the crate. Versions share the files in which they agree.
#[derive(Clone, Default)]
pub struct Source {
    /// By their paths, as rustc names them.
    pub files: BTreeMap<PathBuf, Arc<File>>,
}

pub struct File {
    pub module: Module,
    pub text: String,
    /// Its own and those of its inline modules, in order.
    pub items: Vec<Item>,
}

impl Source {
    /// The crate whose root file is `root`, if all of it is understood.
    ///
    /// `read` gives a file's text, if there is such a file. It is not asked for a file of this version that `is_fresh`, and
    /// only a text that differs is parsed, so the work is as large as the save and not as the crate.
    pub fn update(
        &self,
        root: &Path,
        is_fresh: impl Fn(&Path) -> bool,
        read: impl Fn(&Path) -> Option<Early<String>>,
    ) -> Early<Self> {
        let (folder, mut files) = (root.parent().unwrap_or(root), BTreeMap::new());
        let mut wanted = vec![(Module::default(), vec![root.to_owned()])];
        while let Some((module, paths)) = wanted.pop() {
            let known = |path: &Path| self.files.get(path).filter(|file| file.module == module);
            let fresh = paths.iter().find_map(|path| Some((path, known(path)?)));
            let (path, file) = match fresh.filter(|(path, _)| is_fresh(path)) {
                Some((path, file)) => (path, file.clone()),
                None => {
                    let found = paths.iter().find_map(|path| Some((path, read(path)?)));
                    let (path, text) = found.ok_or_else(|| about(&paths[0], "cannot be read"))?;
                    let text = text?;
                    match known(path).filter(|file| file.text == text) {
                        Some(same) => (path, same.clone()),
                        None => (path, File::parse(path, text, &module)?),
                    }
                }
            };
            for item in &file.items {
                if let Role::Module { is_inline: false } = item.role {
                    let child = item.module.child(&item.spelling);
                    let stem = folder.join(child.names().collect::<PathBuf>());
                    wanted.push((child, vec![stem.with_extension("rs"), stem.join("mod.rs")]));
                }
            }
            if files.insert(path.clone(), file).is_some() {
                return Err(about(path, "is the file of two modules"));
            }
        }
        Ok(Self { files })
    }

    /// Whether an update found nothing new.
    pub fn is(&self, known: &Self) -> bool {
        self.files.values().map(Arc::as_ptr).eq(known.files.values().map(Arc::as_ptr))
    }

    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.files.values().flat_map(|file| &file.items)
    }

    /// The items in those of its files that the other version does not share.
    pub fn items_apart_from<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Item> {
        let is_shared = |path, file| other.files.get(path).is_some_and(|it| Arc::ptr_eq(it, file));
        let files = self.files.iter().filter(move |(path, file)| !is_shared(*path, *file));
        files.flat_map(|(_, file)| &file.items)
    }
}

impl File {
    fn parse(path: &Path, text: String, module: &Module) -> Early<Arc<Self>> {
        let items = outline::items(path, &text, module)?;
        Ok(Arc::new(Self { module: module.clone(), text, items }))
    }
}

fn about(file: &Path, rest: &str) -> Waiting {
    Waiting::at(file, 0, format!("{} {rest}", file.file_name().unwrap_or_default().display()))
}
