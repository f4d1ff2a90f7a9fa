//! What the first release took for granted of every game, and its projects still count on: one
//! name, a first scene, and a table of scores with waves.

pub mod scores;

use std::path::{Path, PathBuf};

use crate::player::Folders;

/// The name of a game that gives none. Such games share one folder of options and scores.
pub const NAME: &str = "Hotshot";

/// Where a game starts that does not say.
pub const FIRST_SCENE: &str = "title";

/// On Windows a project's saves were kept under its path as it was spelt. That path, if it has any.
pub fn spelling_with_saves(project: &Path) -> Option<PathBuf> {
    let spelt = std::path::absolute(project).ok().filter(|_| cfg!(windows))?;
    let mut folders = [true, false].into_iter().filter_map(Folders::of_run);
    folders.any(|folders| folders.of_project("saves", &spelt).is_dir()).then_some(spelt)
}
