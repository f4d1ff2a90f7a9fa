//! Which files are sprites, and what they are called.

use std::collections::BTreeSet;
use std::path::Path;

use crate::Files;
use crate::folder::has_extension;
use crate::names::name_in;

/// Their folder in a project.
pub const FOLDER: &str = "assets/sprites";
/// The extensions of plain pictures.
pub(crate) const KINDS: [&str; 3] = ["png", "jpg", "jpeg"];
/// Those of Aseprite's files.
pub(crate) const ASEPRITE: [&str; 2] = ["aseprite", "ase"];

/// The name of the sprite in this file of a project: `foes/bat` for `assets/sprites/foes/bat.png`.
pub fn name_of(file: &Path) -> Option<String> {
    name_in(FOLDER, file).filter(|_| has_extension(file, &KINDS))
}

/// The names of a project's sprites.
pub fn names(files: &dyn Files) -> BTreeSet<String> {
    let mut all = files.list(FOLDER);
    all.retain(|file| has_extension(file, &KINDS) || has_extension(file, &ASEPRITE));
    all.iter().filter_map(|file| name_in(FOLDER, file)).collect()
}
