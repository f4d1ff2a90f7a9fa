//! Which files are sounds, and what they are called.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use hotshot_world::folder::is_note;
use hotshot_world::{Files, Problem};

use super::Audio;

/// Of two files with one name, the kind that comes first here is played.
const KINDS: [&str; 5] = ["wav", "flac", "ogg", "mp3", "opus"];

fn kind_of(file: &Path) -> Option<usize> {
    KINDS.iter().position(|kind| file.extension().is_some_and(|its| its.eq_ignore_ascii_case(kind)))
}

/// The name of the sound in this file of a project: `foes/bat` for `assets/sounds/foes/bat.ogg`.
pub fn name_of(file: &Path) -> Option<String> {
    kind_of(file)?;
    let name = file.strip_prefix(Audio::FOLDER).ok()?.with_extension("");
    let parts: Option<Vec<&str>> = name.iter().map(|part| part.to_str()).collect();
    Some(parts?.join("/"))
}

/// The file that is played under each name.
pub fn played(files: &dyn Files) -> BTreeMap<String, PathBuf> {
    let mut all = files.list(Audio::FOLDER);
    all.sort_by_key(|file| kind_of(file));
    all.into_iter().rev().filter_map(|file| Some((name_of(&file)?, file))).collect()
}

fn stray(played: &BTreeMap<String, PathBuf>, file: &Path) -> Option<Problem> {
    let reason = match name_of(file) {
        Some(name) => {
            let played = played.get(&name).filter(|played| *played != file)?;
            format!("the sound `{name}` is {}; rename this one", played.display())
        }
        None if is_note(file) => return None,
        None => "a sound is a .wav, .ogg, .opus, .mp3 or .flac with a UTF-8 name; export it as one"
            .to_owned(),
    };
    Some(Problem::unused(file, &reason))
}

impl Audio {
    /// Whether this file of a project is a sound, by its place and its name.
    pub fn plays(file: &Path) -> bool {
        name_of(file).is_some()
    }

    /// Why nothing plays this file, if it lies among the sounds and nothing does.
    pub fn stray(files: &dyn Files, file: &Path) -> Option<Problem> {
        (Self::owns(file) && files.has(file)).then(|| stray(&played(files), file))?
    }

    /// Every such file in the project.
    pub fn strays(files: &dyn Files) -> Vec<Problem> {
        let played = played(files);
        files.list(Self::FOLDER).iter().filter_map(|file| stray(&played, file)).collect()
    }
}
