//! Where a player's files are kept.

use std::path::{Path, PathBuf};

use hotshot_world::GameFile;

use crate::platform::Home;
use crate::v1;

/// A player's folders. They may not exist yet.
#[derive(Clone, Debug)]
pub struct Folders {
    /// For `options.toml`.
    pub config: PathBuf,
    /// For `scores.toml` and saves.
    pub data: PathBuf,
}

impl Folders {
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
        let name = game.file_name().filter(|name| *name != v1::NAME.to_lowercase());
        let own = name.map(|name| Path::new("games").join(name)).unwrap_or_default();
        Some(Self { config: config.join(&own), data: data.join(&own) })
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
