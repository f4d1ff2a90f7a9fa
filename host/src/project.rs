//! Finds the folder that holds the game.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use hotshot_world::folder::spellings;
use hotshot_world::{Catalog, Disk, unknown};

/// A folder with `assets/` and `shaders/`, and with `gameplay/` unless the library comes ready-made.
#[derive(Clone, Debug)]
pub struct Project {
    /// Absolute, with no links in it, as the watcher reports paths.
    pub root: PathBuf,
    /// What its saves are kept under: the root, unless that is another for each run.
    pub identity: PathBuf,
}

impl Project {
    /// The project in exactly this folder.
    pub fn at(folder: &Path) -> anyhow::Result<Self> {
        let root = crate::platform::real_path(folder)
            .with_context(|| format!("cannot open the project {}", folder.display()))?;
        for part in ["assets", "shaders"] {
            if !root.join(part).is_dir() {
                bail!("{} is not a Hotshot project: it has no {part}/ folder", root.display());
            }
        }
        let identity =
            crate::player::Folders::spelling_with_saves(folder).unwrap_or_else(|| root.clone());
        Ok(Self { root, identity })
    }

    /// The project that `folder` is in, if any.
    pub fn around(folder: &Path) -> Option<anyhow::Result<Self>> {
        folder.ancestors().find(|folder| folder.join("gameplay/Cargo.toml").is_file()).map(Self::at)
    }

    /// Refuses a project whose gameplay cannot be built.
    pub fn check_sources(&self) -> anyhow::Result<()> {
        if !self.root.join("gameplay/Cargo.toml").is_file() {
            let root = self.root.display();
            bail!("{root} has no gameplay/Cargo.toml; restore it, or play with --library");
        }
        Ok(())
    }

    /// Refuses an unknown scene now, rather than after a build.
    pub fn check_scene(&self, scene: &str) -> anyhow::Result<()> {
        let scenes = Catalog::scene_names(&Disk::new(&self.root));
        if !spellings(scene).iter().any(|name| scenes.contains(name)) {
            bail!("{} (scenes are the files in assets/scenes/)", unknown("scene", scene, scenes));
        }
        Ok(())
    }
}
