//! Names of any length, and the ids of 24 bytes that stand for them.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use hotshot_api::Text;

/// The long names that this process has met, by the text of their ids. It only serves to show them.
static LONG_NAMES: Mutex<BTreeMap<String, String>> = Mutex::new(BTreeMap::new());

/// The id for a name, which [`spell`] can turn back into it.
pub fn id<Id: for<'a> From<&'a str> + Deref<Target = Text<24>>>(name: &str) -> Id {
    let id = Id::from(name);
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

/// What a file is called within a folder: `foes/bat` for `FOLDER/foes/bat.png`.
pub fn name_in(folder: &str, file: &Path) -> Option<String> {
    let name = file.strip_prefix(folder).ok()?.with_extension("");
    let parts: Option<Vec<&str>> = name.iter().map(|part| part.to_str()).collect();
    Some(parts?.join("/"))
}
