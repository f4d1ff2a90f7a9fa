//! Which files are sprites, and what they are called.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use hotshot_api::SpriteId;

use crate::Files;

/// Their folder in a project.
pub const FOLDER: &str = "assets/sprites";

/// The long names that this process has met, by the text of their ids. It only serves to show them.
static LONG_NAMES: Mutex<BTreeMap<String, String>> = Mutex::new(BTreeMap::new());

/// The id for a name, which [`spell`] can turn back into it.
pub fn id(name: &str) -> SpriteId {
    let id = SpriteId::new(name);
    if id.as_str() != name {
        let mut names = LONG_NAMES.lock().unwrap_or_else(PoisonError::into_inner);
        names.insert(id.to_string(), name.to_owned());
    }
    id
}

/// The whole name behind the text of an id, if it is known, and otherwise that text.
pub fn spell(id: &str) -> String {
    let names = LONG_NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    names.get(id).map_or(id, String::as_str).to_owned()
}

/// The name of the sprite in this file of a project: `foes/bat` for `assets/sprites/foes/bat.png`.
pub fn name_of(file: &Path) -> Option<String> {
    let kind = file.extension()?;
    ["png", "jpg", "jpeg"].into_iter().find(|known| kind.eq_ignore_ascii_case(known))?;
    let name = file.strip_prefix(FOLDER).ok()?.with_extension("");
    let parts: Option<Vec<&str>> = name.iter().map(|part| part.to_str()).collect();
    Some(parts?.join("/"))
}

/// The names of a project's sprites.
pub fn names(files: &dyn Files) -> BTreeSet<String> {
    files.list(FOLDER).iter().filter_map(|file| name_of(file)).collect()
}
