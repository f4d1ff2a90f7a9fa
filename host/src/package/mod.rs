//! Getting the game to other people: what an installed host carries, `hotshot new`, `upgrade` and
//! `bundle`. docs/shipping.md is the user's side of it.

mod archive;
mod bundle;
mod cargo;
mod carried;
mod checkout;
mod files;
mod licenses;
mod manifest;
mod native;
mod new;
mod ready;
mod release;
mod trial;
mod upgrade;
pub mod web;

use std::fs;
use std::path::Path;

use anyhow::Context;

pub use bundle::bundle;
pub use new::{Template, new_project};
pub use ready::ReadyGame;
pub use release::check_release;
pub use upgrade::upgrade;

/// Whether a player needs this file of a project.
fn is_played(name: &str) -> bool {
    let is_source = name.split('/').rev().skip(1).any(|folder| folder == "source");
    (name.starts_with("assets/") || name.starts_with("shaders/")) && !is_source
}

/// The files that a player needs. A hidden one may be private, so gameplay's source has to name it.
fn played_files(root: &Path) -> anyhow::Result<Vec<String>> {
    let sources = files::list(root, &["gameplay/src"]).unwrap_or_default();
    let code: String = sources.iter().flat_map(|it| fs::read_to_string(root.join(it))).collect();
    let is_named = |name: &str| code.split('"').any(|text| text.split('/').any(|it| it == name));
    let names = files::list_with(root, &["assets", "shaders"], &is_named);
    let mut names = names.context("cannot list the game's files")?;
    names.retain(|name| is_played(name));
    Ok(names)
}

/// Writes a file, and makes the folders above it.
fn put(path: &Path, contents: impl AsRef<[u8]>) -> anyhow::Result<()> {
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
    let written = folder.and_then(|()| fs::write(path, contents));
    written.with_context(|| format!("cannot write {}", path.display()))
}

fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_player_gets_neither_litter_nor_sources() {
        let root = tempfile::tempdir().unwrap();
        let played = [
            "assets/maps/.secret",
            "assets/sprites/source.png",
            "assets/with space/é.wav",
            "shaders/a.frag",
        ];
        let others = [
            "assets/sprites/source/ship.svg",
            "assets/.env",
            "assets/keys.toml~",
            "assets/.keys.toml.swp",
            "assets/target/CACHEDIR.TAG",
            "gameplay/src/lib.rs",
        ];
        played.iter().chain(&others).for_each(|name| put(&root.path().join(name), "").unwrap());
        put(&root.path().join("gameplay/src/lib.rs"), r#"world.file("maps/.secret"); it.env"#)
            .unwrap();
        assert_eq!(played_files(root.path()).unwrap(), played);
    }

    #[cfg(unix)]
    #[test]
    fn a_looping_link_is_refused() {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir(root.path().join("assets")).unwrap();
        std::os::unix::fs::symlink(".", root.path().join("assets/again")).unwrap();
        let error = files::list(root.path(), &["assets"]).unwrap_err().to_string();
        assert!(error.contains("assets/again") && error.contains("looping link"), "{error}");
    }
}
