//! A game that needs no building: a bundle's, or the one that an installed host carries.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};

use super::native::Layout;
use super::{carried, is_played};
use crate::library::RunFolder;
use crate::project::Project;

/// A folder with a library, `assets/` and `shaders/`.
pub struct ReadyGame {
    root: PathBuf,
    /// Keeps an unpacked game's folder until the run ends.
    unpacked: Option<RunFolder>,
}

impl ReadyGame {
    /// The bundle that this program is part of, if any.
    pub fn bundled() -> Option<Self> {
        let program = crate::platform::real_path(&std::env::current_exe().ok()?).ok()?;
        let is_game = |root: &PathBuf| {
            ["assets", "shaders", "gameplay"].map(|it| root.join(it).exists())
                == [true, true, false]
        };
        Layout::games_near(&program).find(is_game).map(|root| Self { root, unpacked: None })
    }

    /// The game inside this program, if any. Each run unpacks a copy of its own, which takes a few
    /// milliseconds and leaves no cache to be stale, damaged or fought over.
    pub fn carried() -> Option<anyhow::Result<Self>> {
        carried::is_present().then(|| {
            let folder = RunFolder::new()?;
            let library = library_in(Path::new(""));
            carried::unpack(folder.path(), |name| is_played(name) || library == Path::new(name))?;
            Ok(Self { root: folder.path().to_owned(), unpacked: Some(folder) })
        })
    }

    /// Its assets and shaders.
    pub fn project(&self) -> anyhow::Result<Project> {
        let mut project = Project::at(&self.root)?;
        if self.unpacked.is_some() {
            project.identity = "installed".into();
        }
        Ok(project)
    }

    /// Its gameplay.
    pub fn library(&self) -> PathBuf {
        library_in(&self.root)
    }
}

pub(super) fn library_in(folder: &Path) -> PathBuf {
    folder.join(format!("{DLL_PREFIX}gameplay{DLL_SUFFIX}"))
}
