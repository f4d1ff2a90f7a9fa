//! `hotshot new`: a game to make one's own, without the host's sources.

use std::ffi::OsString;
use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;

use anyhow::{Context, bail, ensure};
use hotshot_world::GameFile;
use toml_edit::Value;

use super::checkout::Checkout;
use super::release::{RECORD, Release};
use super::{cargo, carried, files, manifest, put, read};

/// What every project starts with, whatever its template, and then has as its own.
const COPIED: &[&str] =
    &[".rustfmt.toml", "Cargo.lock", "LICENSE", "assets/fonts", "gameplay/clippy.toml"];

/// The game that a project starts as.
#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Template {
    /// The whole space shooter
    Shooter,
    /// One screenful: a square that moves, and a test
    Blank,
    /// A few hundred lines: pixel art, a camera, tile levels and coins that stay found
    Platformer,
    /// A short story: Tiled maps, an Aseprite hero, dialogue, lights, menus and a save
    Rpg,
}

impl Template {
    /// The folder of a checkout that has its `gameplay/` and `assets/`.
    fn folder(self) -> &'static str {
        match self {
            Self::Shooter => "",
            Self::Blank => "host/templates/blank",
            Self::Platformer => "host/templates/platformer",
            Self::Rpg => "host/templates/rpg",
        }
    }
}

/// Makes a project in `folder`, which must be new or empty. It makes all of it or none.
pub fn new_project(folder: &Path, template: Template) -> anyhow::Result<()> {
    let shown = folder.display();
    make(folder, template).with_context(|| format!("cannot make a project in {shown}"))?;
    if carried::is_present() {
        log::info!("made a project in {shown}; go there and run `hotshot`");
    } else {
        log::info!("made a project in {shown}; run it with `cargo run -- --project {shown}`");
    }
    Ok(())
}

fn make(folder: &Path, template: Template) -> anyhow::Result<()> {
    let folder = std::path::absolute(folder)?;
    let nearest = folder.ancestors().find(|it| it.symlink_metadata().is_ok());
    let nearest = nearest.context("its drive does not exist")?;
    ensure!(nearest.is_dir(), "{} is there already, and is not a folder", nearest.display());
    let missing = folder.strip_prefix(nearest)?;
    ensure!(!missing.iter().any(|name| name == ".."), "`..` follows a folder that does not exist");
    // A fresh `git init` is as good as empty.
    if nearest == folder
        && let Some(name) = names_in(&folder)?.into_iter().find(|name| name != ".git")
    {
        bail!("it holds {} already; name a new or empty folder", name.display());
    }

    // On the same disk, so that moving it into place copies nothing.
    let stage = tempfile::Builder::new().prefix(".hotshot-new-").tempdir_in(nearest)?;
    let project = stage.path().join(missing);
    fill(&project, &Checkout::open()?.root, template)?;
    let name =
        folder.file_name().unwrap_or_default().to_string_lossy().replace(char::is_control, "");
    let name = Some(name[..name.floor_char_boundary(64)].trim()).filter(|name| !name.is_empty());
    rename(&project.join(GameFile::FILE), &["name"], name.unwrap_or("My game"))?;
    add_id(&project.join(GameFile::FILE))?;
    move_contents(stage.path(), nearest)
}

/// All the games of a site such as itch.io share the browser's storage, and many share a name.
fn add_id(file: &Path) -> anyhow::Result<()> {
    let mut document = manifest::parse(&read(file)?)?;
    let id = Value::from(format!("{:08x}", RandomState::new().hash_one(()) as u32));
    let why = "     # in a browser, the player's files go by this and the name";
    document.insert("id", toml_edit::Item::Value(id.decorated(" ", why)));
    put(file, document.to_string())
}

fn fill(project: &Path, checkout: &Path, template: Template) -> anyhow::Result<()> {
    let game = checkout.join(template.folder());
    for (from, parts) in [(checkout, COPIED), (&game, &["assets", "gameplay"])] {
        for name in files::list(from, parts)? {
            put(&project.join(&name), read(&from.join(&name))?)?;
        }
    }
    rename(&project.join("gameplay/Cargo.toml"), &["package", "name"], "gameplay")?;
    let release = Release::read(checkout, false)?;
    release.files.iter().try_for_each(|(name, contents)| put(&project.join(name), contents))?;
    put(&project.join(RECORD), release.record())?;
    put(&project.join("Cargo.toml"), release.manifest.to_string())?;
    put(&project.join("README.md"), include_str!("templates/project-README.md"))?;
    put(&project.join(".gitignore"), "/target/\n/*.tar.gz\n/*.zip\n")?;
    cargo::trim_lock_file(project);
    Ok(())
}

/// Changes the name at `keys` in a TOML file, and keeps the comment after it.
fn rename(file: &Path, keys: &[&str], name: &str) -> anyhow::Result<()> {
    let mut document = manifest::parse(&read(file)?)?;
    let item = keys.iter().fold(document.as_item_mut(), |item, key| &mut item[key]);
    manifest::replace(item.as_value_mut().context("the template has no name")?, name.into());
    put(file, document.to_string())
}

/// Moves everything in `from` to `to`, or nothing.
fn move_contents(from: &Path, to: &Path) -> anyhow::Result<()> {
    let names = names_in(from)?;
    for (done, name) in names.iter().enumerate() {
        let moved = match to.join(name).symlink_metadata() {
            Ok(_) => Err(std::io::ErrorKind::AlreadyExists.into()),
            Err(_) => fs::rename(from.join(name), to.join(name)),
        };
        if let Err(error) = moved {
            names[..done].iter().try_for_each(|name| fs::rename(to.join(name), from.join(name)))?;
            return Err(files::named(&to.join(name), error).into());
        }
    }
    Ok(())
}

fn names_in(folder: &Path) -> std::io::Result<Vec<OsString>> {
    let mut names: Vec<_> = fs::read_dir(folder)?
        .map(|entry| Ok(entry?.file_name()))
        .collect::<std::io::Result<_>>()?;
    names.sort();
    Ok(names)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_appears_at_the_last_moment_is_kept_and_nothing_joins_it() {
        let [from, to] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        ["a", "b", "c"].iter().for_each(|name| put(&from.path().join(name), "ours").unwrap());
        put(&to.path().join("b"), "theirs").unwrap();
        assert!(move_contents(from.path(), to.path()).is_err());
        assert_eq!(names_in(to.path()).unwrap(), ["b"]);
        assert_eq!(read(&to.path().join("b")).unwrap(), b"theirs");
    }
}
