//! Which files are sprites, and what they are called.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use hotshot_api::SpriteId;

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

/// The names of the sprites in the project at `root`.
pub fn names(root: &Path) -> Vec<String> {
    files_under(root, FOLDER).iter().filter_map(|file| name_of(file)).collect()
}

/// Whether this path in a project is hidden, an editor's litter, or inside a `source` folder.
pub fn is_left_alone(file: &Path) -> bool {
    let is_litter = |part: &std::ffi::OsStr| {
        let name = part.to_string_lossy().to_lowercase();
        let ends = ["~", ".swp", ".swo", ".tmp", ".bak", ".orig", "___jb_tmp___", "___jb_old___"];
        name.starts_with(['.', '#'])
            || ends.iter().any(|end| name.ends_with(end))
            || ["thumbs.db", "desktop.ini", "__macosx", "4913"].contains(&name.as_str())
    };
    file.iter().any(is_litter) || file.iter().rev().skip(1).any(|folder| folder == "source")
}

/// The other files under a folder of the project at `root`, through links, in order.
pub fn files_under(root: &Path, folder: &str) -> Vec<PathBuf> {
    /// `above` holds the real folders that led here, since a link can lead back to one of them.
    fn visit(root: &Path, path: PathBuf, above: &[PathBuf], found: &mut Vec<PathBuf>) {
        let full = root.join(&path);
        if !full.is_dir() {
            found.extend((!above.is_empty() && !is_left_alone(&path)).then_some(path));
        } else if let Some(real) = full.canonicalize().ok().filter(|real| !above.contains(real))
            && !is_left_alone(&path.join("file"))
        {
            let above = [above, &[real]].concat();
            for entry in full.read_dir().into_iter().flatten().flatten() {
                visit(root, path.join(entry.file_name()), &above, found);
            }
        }
    }
    let mut found = Vec::new();
    visit(root, folder.into(), &[], &mut found);
    found.sort();
    found
}
