//! Gameplay and the workspace's other crates, as the one crate that previews work on.
//!
//! The crate `rules` is read as if it were gameplay's module `rules`, in `gameplay/src/rules.rs`.
//! So an edit to it is previewed as any other is. No line moves.

use std::fs;
use std::path::{Path, PathBuf};

use super::source::{Item, Role, Source, Tokens, Type};
use super::waiting::{Early, Waiting};

#[derive(Default)]
pub struct Crates {
    /// The workspace's. The other paths start from it.
    pub folder: PathBuf,
    /// Gameplay's root file.
    pub root: PathBuf,
    /// The name and the root file of each crate that is joined to it.
    pub joined: Vec<(String, PathBuf)>,
}

impl Crates {
    /// Where a file of the one crate is on the disk.
    pub fn real_path(&self, file: &Path) -> PathBuf {
        self.find(file).map_or_else(|| file.to_owned(), |(_, real)| real)
    }

    /// The same for the place of a reason to wait.
    pub fn locate(&self, why: Waiting) -> Waiting {
        Waiting { file: why.file.map(|file| self.real_path(&file)), ..why }
    }

    /// Whether a file on the disk is code of a joined crate.
    pub fn has_joined(&self, real: &Path) -> bool {
        let mut folders = self.joined.iter().filter_map(|(_, root)| root.parent());
        real.extension().is_some_and(|it| it == "rs")
            && folders.any(|it| real.starts_with(self.folder.join(it)))
    }

    /// The text of a file of the one crate, if there is such a file.
    pub fn read(&self, file: &Path) -> Option<Early<String>> {
        let text = fs::read_to_string(self.folder.join(self.real_path(file))).ok()?;
        Some(if self.joined.is_empty() { Ok(text) } else { self.join(file, text) })
    }

    /// Makes sure that the real build has the same pools. rustc links no crate that is never named.
    pub fn check_linked(&self, source: &Source) -> Early<()> {
        let crate_of = |item: &Item| self.find(&item.file).map(|(name, _)| name);
        let mut unlinked: Vec<_> = self.joined.iter().map(|(name, _)| name.as_str()).collect();
        let is_named = |name: &str, unlinked: &[&str]| {
            let mut linked =
                source.items().filter(|it| it.mentions.doors().any(|door| door == name));
            linked.any(|it| crate_of(it).is_none_or(|its| !unlinked.contains(&its)))
        };
        while let Some(place) = unlinked.iter().position(|name| is_named(name, &unlinked)) {
            unlinked.remove(place);
        }
        let mut pooled = source
            .items()
            .filter(|it| matches!(it.role, Role::Type(Type { may_be_pooled: true, .. })));
        let stray = pooled.find(|it| crate_of(it).is_some_and(|its| unlinked.contains(&its)));
        stray.map_or(Ok(()), |it| Err(it.waits("is in a crate that gameplay does not use")))
    }

    /// The joined crate that a file is of, and its real path.
    fn find(&self, file: &Path) -> Option<(&str, PathBuf)> {
        let file = file.strip_prefix(self.root.parent()?).ok()?;
        self.joined.iter().find_map(|(name, root)| {
            let real = match file.strip_prefix(name) {
                Ok(inside) => root.parent()?.join(inside),
                Err(_) => (file.with_extension("") == Path::new(name)).then(|| root.clone())?,
            };
            Some((name.as_str(), real))
        })
    }

    /// Makes `crate` mean a joined crate's module, and gives each module the names of the others.
    fn join(&self, file: &Path, mut text: String) -> Early<String> {
        let own = self.find(file).map(|(name, _)| name);
        // What is wrong with it is said when it is parsed.
        let Ok((tokens, _)) = Tokens::of(&text) else { return Ok(text) };
        let tokens = tokens.within(&(0..text.len()));
        let word = |index: usize| tokens.get(index).map_or("", |token| token.text);
        let names = || self.joined.iter().map(|(name, _)| name.as_str());
        let others =
            names().filter(|name| own != Some(name) && tokens.iter().any(|it| it.text == *name));
        let imports: String = others.map(|name| format!(" use crate::{name};")).collect();

        let (mut additions, mut opens_module) = (Vec::new(), Vec::new());
        for (index, token) in tokens.iter().enumerate() {
            let around = [-2, -1, 0, 1].map(|by| word(index.wrapping_add_signed(by)));
            match (around, own) {
                ([before, _, "{", _], _) => opens_module.push(before == "mod"),
                ([_, _, "}", _], _) if opens_module.pop() == Some(true) => {
                    additions.push((token.at, imports.clone()));
                }
                ([two, one, "crate", _], Some(own)) => {
                    additions
                        .extend(([two, one] == ["pub", "("]).then(|| (token.at, "in ".to_owned())));
                    additions.push((token.at + "crate".len(), format!("::{own}")));
                }
                (
                    [.., it @ "feature", "="]
                    | [.., it @ ("env" | "option_env" | "file" | "module_path"), "!"],
                    Some(_),
                ) => {
                    let line = text[..token.at].split('\n').count();
                    return Err(Waiting::at(
                        file,
                        line,
                        format!("`{it}` would be gameplay's in a preview"),
                    ));
                }
                _ => {}
            }
        }
        let tail = if file == self.root {
            names().map(|name| format!(" mod {name};")).collect()
        } else {
            imports
        };
        additions.iter().rev().for_each(|(at, addition)| text.insert_str(*at, addition));
        Ok(text + "\n" + &tail)
    }
}
