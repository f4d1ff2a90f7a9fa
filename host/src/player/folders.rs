//! Where a player's files are kept.

use std::path::{Path, PathBuf};
use std::{fs, io};

use hotshot_world::{Disk, Files, GameFile};

use crate::platform::Home;

/// A player's folders. They may not exist yet.
#[derive(Clone, Debug)]
pub struct Folders {
    /// For `options.toml`.
    pub config: PathBuf,
    /// For `scores.toml` and saves.
    pub data: PathBuf,
}

impl Folders {
    pub const NO_HOME: &str = "there is no home folder to keep saves in";

    /// The platform's folders for this user, unless they have no home. A run with no window has
    /// folders of its own inside those, so that a script costs nobody their game or their scores.
    pub fn of_run(has_window: bool) -> Option<Self> {
        let Home { config, data, .. } = Home::find()?;
        let own = |folder: PathBuf| if has_window { folder } else { folder.join("headless") };
        Some(Self { config: own(config), data: own(data) })
    }

    /// The same for a game, which has folders of its own if it has a name of its own.
    pub fn of_game(game: &GameFile, has_window: bool) -> Option<Self> {
        let Self { config, data } = Self::of_run(has_window)?;
        Some(Self { config: game_folder(&config, game), data: game_folder(&data, game) })
    }

    /// On Windows the first release kept a project's saves under its path as it was spelt. That
    /// path, if it has any.
    pub fn spelling_with_saves(project: &Path) -> Option<PathBuf> {
        let spelt = std::path::absolute(project).ok().filter(|_| cfg!(windows))?;
        let mut folders = [true, false].into_iter().filter_map(Self::of_run);
        folders.any(|folders| folders.of_project("saves", &spelt).is_dir()).then_some(spelt)
    }

    /// The folder for one kind of a project's files. The name is for people, and the hash tells two
    /// projects of one name apart.
    pub fn of_project(&self, kind: &str, project: &Path) -> PathBuf {
        let name = project.file_name().unwrap_or_default().to_string_lossy();
        let name = &name[..name.floor_char_boundary(64)];
        let hash = hotshot_api::describe::key(&project.to_string_lossy()) as u32;
        self.data.join(kind).join(format!("{name}-{hash:08x}"))
    }
}

fn game_folder(base: &Path, game: &GameFile) -> PathBuf {
    let [folder, former] = [game.file_name(), game.former_file_name()].map(|name| {
        let name = name.filter(|name| *name != GameFile::NAMELESS.to_lowercase());
        name.map_or(base.to_owned(), |name| base.join("games").join(name))
    });
    // A copy, since `Café` decomposed had the folder that a game named `Cafe` still has.
    let is_there = folder.exists() || !former.exists() || copy_whole(&former, &folder).is_ok();
    if is_there || folder.exists() { folder } else { former }
}

/// All of a folder's files or none, so that a copy that was cut short is made again.
fn copy_whole(from: &Path, to: &Path) -> io::Result<()> {
    let (files, parent) = (Disk::new(from).list(""), to.parent().unwrap_or(to));
    fs::create_dir_all(parent)?;
    let copy = tempfile::tempdir_in(parent)?;
    for file in files {
        let place = copy.path().join(&file);
        fs::create_dir_all(place.parent().unwrap_or(&place))?;
        fs::copy(from.join(file), place)?;
    }
    fs::rename(copy.path(), to)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_has_one_folder_however_it_is_typed_and_its_former_files_are_there() {
        let base = tempfile::tempdir().unwrap();
        let folder = |name: &str| {
            let mut game = GameFile::default();
            game.name = Some(name.to_owned());
            game_folder(base.path(), &game)
        };
        let former = base.path().join("games/de-ja-vu/saves/slot-1.save");
        fs::create_dir_all(former.parent().unwrap()).unwrap();
        fs::write(&former, "kept").unwrap();

        let today = folder("De\u{301}ja\u{300} vu");
        assert_eq!([&today, &folder("Déjà vu")], [&base.path().join("games/déjà-vu"); 2]);
        assert_eq!(fs::read(today.join("saves/slot-1.save")).unwrap(), fs::read(former).unwrap());
    }
}
