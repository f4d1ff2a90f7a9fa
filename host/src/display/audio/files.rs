//! Which files are sounds, and what they are called.

use std::path::{Path, PathBuf};

use hotshot_world::folder::is_note;
use hotshot_world::{Disk, Files, Problem};

use super::Audio;

/// Of two files with one name, the kind that comes first here is played.
const KINDS: [&str; 4] = ["wav", "flac", "ogg", "mp3"];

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

/// The file that is played under the name of this one. That is itself, unless it has a namesake.
pub fn played_for(root: &Path, file: &Path) -> PathBuf {
    let beside = root.join(file).with_file_name("").read_dir().into_iter().flatten().flatten();
    let namesakes = beside
        .map(|entry| file.with_file_name(entry.file_name()))
        .filter(|other| other.file_stem() == file.file_stem() && !root.join(other).is_dir());
    let best = namesakes.filter_map(|other| Some((kind_of(&other)?, other))).min();
    best.map_or_else(|| file.to_owned(), |(_, best)| best)
}

impl Audio {
    /// Why nothing plays this file, if it lies among the sounds and nothing does.
    pub fn stray(root: &Path, file: &Path) -> Option<Problem> {
        let reason = match name_of(file) {
            _ if !Self::owns(file) || !root.join(file).is_file() => return None,
            Some(name) => {
                let played = Some(played_for(root, file)).filter(|played| played != file)?;
                format!("the sound `{name}` is {}; rename this one", played.display())
            }
            None if is_note(file) => return None,
            None => "a sound is a .wav, .ogg, .mp3 or .flac with a UTF-8 name; export it as one"
                .to_owned(),
        };
        Some(Problem::unused(file, &reason))
    }

    /// Every such file in the project.
    pub fn strays(root: &Path) -> Vec<Problem> {
        Disk::new(root)
            .list(Self::FOLDER)
            .iter()
            .filter_map(|file| Self::stray(root, file))
            .collect()
    }
}
