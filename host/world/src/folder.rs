//! Tells the files that are meant for the game from the rest.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::Files;

/// A name as it is, composed, and decomposed. Keyboards give `é` as one character, and macOS
/// names files with two.
pub fn spellings(name: &str) -> [String; 3] {
    [name.to_owned(), name.nfc().collect(), name.nfd().collect()]
}

/// A path as messages and the control protocol give it, with `/` on every system.
pub fn with_slashes(path: impl AsRef<Path>) -> PathBuf {
    let path = path.as_ref();
    path.to_str().map_or_else(|| path.to_owned(), |text| text.replace(MAIN_SEPARATOR, "/").into())
}

/// Whether a file has one of these extensions, in either case.
pub fn has_extension(file: &Path, known: &[&str]) -> bool {
    file.extension().is_some_and(|its| known.iter().any(|known| its.eq_ignore_ascii_case(known)))
}

/// The file that `name` leads to from a folder of the project, unless that is not under `assets/`.
/// It goes by the text alone, so that it is the same on every system.
pub fn asset_at(folder: &Path, name: &str) -> Option<PathBuf> {
    let mut parts: Vec<&str> = folder.iter().map(|part| part.to_str()).collect::<Option<_>>()?;
    for (place, part) in name.split(['/', '\\']).enumerate() {
        match part {
            // The root, or a drive of Windows.
            "" if place == 0 => return None,
            _ if part.as_bytes().get(1) == Some(&b':') => return None,
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    matches!(parts[..], ["assets", _, ..]).then(|| parts.join("/").into())
}

/// The same file as it is spelt here. See [`spellings`].
pub(crate) fn as_spelt(files: &dyn Files, file: PathBuf) -> PathBuf {
    let spelt = spellings(&file.to_string_lossy()).map(PathBuf::from);
    spelt.into_iter().find(|it| files.has(it)).unwrap_or(file)
}

/// Whether this is data on a namesake, as `hero.json` is on `hero.png`. Gameplay may read it at any time.
pub fn is_companion(files: &dyn Files, file: &Path) -> bool {
    let data = ["atlas", "csv", "fnt", "json", "ron", "toml", "txt", "xml", "yaml", "yml"];
    let is_namesake = |it: &PathBuf| it.with_extension("") == file.with_extension("");
    has_extension(file, &data) && {
        let folder = file.parent().unwrap_or(file).to_string_lossy();
        files.list(&folder).iter().any(|it| is_namesake(it) && !has_extension(it, &data))
    }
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

/// Whether this is a licence or the like, which belongs beside the files that it speaks of.
pub fn is_note(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    ["licen", "readme", "copying", "credits", "ofl.", "ofl-"].iter().any(|word| name.contains(word))
}
