//! Which files go into the library.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Origin;
use super::machine::Scope;

/// What a build turned out to read.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    /// The folders of the crates that were built from a path.
    pub crates: BTreeSet<PathBuf>,
    /// The files that rustc read for gameplay, such as those of `include_str!`.
    pub files: BTreeSet<PathBuf>,
}

pub struct Sources {
    root: PathBuf,
    /// `None` when someone else builds the library.
    gameplay: Option<PathBuf>,
    inputs: Inputs,
    /// Files outside the crates, any change to which needs a whole build.
    settings: Vec<PathBuf>,
}

impl Sources {
    pub fn new(root: &Path, origin: &Origin) -> Self {
        let (gameplay, settings) = match origin {
            Origin::File(library) => (None, vec![library.clone()]),
            Origin::Cargo(_) => {
                let settings =
                    ["Cargo.toml", ".cargo/config.toml", "rust-toolchain.toml", "rust-toolchain"];
                (Some(root.join("gameplay")), settings.map(|file| root.join(file)).into())
            }
        };
        let inputs = Inputs { crates: gameplay.iter().cloned().collect(), ..Inputs::default() };
        Self { root: root.to_owned(), gameplay, inputs, settings }
    }

    /// Only ever adds, because a build that fails does not get to see all its inputs.
    pub fn learn(&mut self, inputs: &Inputs) {
        self.inputs.crates.extend(inputs.crates.iter().cloned());
        self.inputs.files.extend(inputs.files.iter().cloned());
    }

    /// The folders to watch, each with whether its subfolders count too.
    pub fn folders(&self) -> impl Iterator<Item = (&Path, bool)> {
        let crates =
            self.inputs.crates.iter().map(|folder| (folder.as_path(), *folder != self.root));
        let files = self.settings.iter().chain(&self.inputs.files);
        crates.chain(files.filter_map(|file| Some((file.parent()?, false))))
    }

    /// `None` for a file that does not matter, such as an editor's backup.
    pub fn scope_of(&self, file: &Path) -> Option<Scope> {
        if self.settings.iter().any(|setting| setting == file) {
            return Some(Scope::Everything);
        }
        // The deepest crate, since one can lie inside another.
        let owner = self.inputs.crates.iter().rfind(|folder| file.starts_with(folder));
        let Some((owner, within)) =
            owner.and_then(|owner| Some((owner, file.strip_prefix(owner).ok()?)))
        else {
            return self.inputs.files.contains(file).then_some(Scope::Gameplay);
        };
        let is_rust = within.extension().is_some_and(|extension| extension == "rs");
        let is_built = !["target", "tests", "benches", "examples"]
            .iter()
            .any(|other| within.starts_with(other));
        if within == Path::new("Cargo.toml") || within == Path::new("build.rs") {
            Some(Scope::Everything)
        } else if is_rust && is_built && !super::watcher::is_litter(file)
            || self.inputs.files.contains(file)
        {
            Some(if self.gameplay.as_ref() == Some(owner) {
                Scope::Gameplay
            } else {
                Scope::Everything
            })
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_gameplays_own_code_can_skip_cargo() {
        let mut sources = Sources::new(Path::new("/p"), &Origin::Cargo("edit".into()));
        sources.learn(&Inputs {
            crates: ["/p/host/api", "/p/gameplay/rules"].map(PathBuf::from).into(),
            files: ["/p/gameplay/names.txt"].map(PathBuf::from).into(),
        });
        for (file, scope) in [
            ("/p/gameplay/src/new.rs", Some(Scope::Gameplay)),
            ("/p/gameplay/names.txt", Some(Scope::Gameplay)),
            ("/p/gameplay/Cargo.toml", Some(Scope::Everything)),
            ("/p/gameplay/rules/src/lib.rs", Some(Scope::Everything)),
            ("/p/host/api/src/lib.rs", Some(Scope::Everything)),
            ("/p/Cargo.toml", Some(Scope::Everything)),
            ("/p/host/src/lib.rs", None),
            ("/p/gameplay/src/.#lib.rs", None),
            ("/p/gameplay/src/lib.rs~", None),
            ("/p/gameplay/target/out.rs", None),
        ] {
            assert_eq!(sources.scope_of(Path::new(file)), scope, "{file}");
        }
    }
}
