//! Tells the files that are meant for the game from the rest.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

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
