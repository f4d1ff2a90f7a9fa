//! `assets/game.toml`: what a game says about itself.

use std::path::Path;

use hotshot_api::FIELD;
use hotshot_api::glam::Vec2;
use unicode_normalization::UnicodeNormalization;

use super::files::read_view;
use super::touch::Touch;
use crate::schema::Reader;
use crate::{Files, Problem};

const MAX_NAME_BYTES: usize = 64;

/// A game's identity. A project need not have the file, nor the file any key.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GameFile {
    /// The window's title, the bundle's name, and the folder of the player's files.
    pub name: Option<String>,
    /// What the window shows, in the game's own units, unless a scene has a view of its own.
    pub view: Vec2,
    /// Where the game starts.
    pub first_scene: Option<String>,
    /// Whether pictures keep their pixels sharp.
    pub pixel_art: bool,
    /// Whether more of the game shows where a window of another shape would have bars.
    pub fill_window: bool,
    /// What tells its files from those of another game of its name, on a site that has both.
    pub id: Option<String>,
    /// Its controls on a screen that is touched.
    pub touch: Touch,
}

impl Default for GameFile {
    fn default() -> Self {
        Self {
            name: None,
            view: FIELD,
            first_scene: None,
            pixel_art: false,
            fill_window: false,
            id: None,
            touch: Touch::default(),
        }
    }
}

impl GameFile {
    /// Its place in a project.
    pub const FILE: &str = "assets/game.toml";

    /// What a game with no name is called. Such games share one folder of options and scores.
    pub const NAMELESS: &str = "Hotshot";

    /// Where the game starts: where it says, or in its only scene, or else in `title`.
    pub fn opening_scene(&self, files: &dyn Files) -> String {
        let only = <[_; 1]>::try_from(super::Catalog::scene_names(files)).ok().map(|[only]| only);
        self.first_scene.clone().or(only).unwrap_or_else(|| "title".to_owned())
    }

    /// Reads a project's.
    pub fn read(files: &dyn Files) -> Result<Self, Problem> {
        const KEYS: [&str; 7] =
            ["name", "view", "first_scene", "pixel_art", "fill_window", "id", "touch"];
        let (mut game, mut reader) = (Self::default(), Reader::default());
        if files.lacks(Path::new(Self::FILE)) {
            return Ok(game);
        }
        let file = files.toml(Path::new(Self::FILE))?;
        for (key, value) in &file.values() {
            reader.inside(key.as_str().into(), |reader| {
                let is_name = |text: &&str| {
                    let len = text.len().min(text.nfc().map(char::len_utf8).sum());
                    (1..=MAX_NAME_BYTES).contains(&len) && !text.contains(char::is_control)
                };
                let name = value.as_str().map(str::trim).filter(is_name).map(str::to_owned);
                match (KEYS[reader.choose("key", key, KEYS.into_iter())?], value.as_bool()) {
                    ("view", _) => game.view = read_view(reader, value),
                    ("touch", _) => game.touch = Touch::read(reader, value),
                    ("pixel_art", Some(switch)) => game.pixel_art = switch,
                    ("fill_window", Some(switch)) => game.fill_window = switch,
                    ("pixel_art" | "fill_window", None) => reader.expected("true or false", value),
                    _ if name.is_none() => {
                        reader.expected(&format!("a name of 1 to {MAX_NAME_BYTES} bytes"), value)
                    }
                    ("name", _) => game.name = name,
                    ("id", _) => game.id = name,
                    _ => game.first_scene = name.map(|it| it.trim_end_matches(".toml").to_owned()),
                }
                Some(())
            });
        }
        reader.mistakes.first().map_or(Ok(game), |it| Err(file.problem(&it.path, &it.message)))
    }

    /// The view of a scene, before there is any code to read the rest of its file with. Mistakes
    /// are reported then.
    pub fn view_of(&self, files: &dyn Files, scene: &str) -> Vec2 {
        let file = files.toml(Path::new(&format!("assets/scenes/{scene}.toml")));
        let mut reader = Reader::default();
        let own = file.ok().and_then(|it| Some(read_view(&mut reader, it.values().get("view")?)));
        own.filter(|_| reader.mistakes.is_empty()).unwrap_or(self.view)
    }

    /// The name as a file or a folder can have it: `Cave Diver!` is `cave-diver`.
    pub fn file_name(&self) -> Option<String> {
        Some(plain(&self.name.as_ref()?.nfc().collect::<String>()))
    }

    /// What earlier releases made of it, which differs if it was typed in decomposed Unicode.
    pub fn former_file_name(&self) -> Option<String> {
        self.name.as_deref().map(plain)
    }
}

fn plain(name: &str) -> String {
    let name = name.to_lowercase();
    let words: Vec<_> =
        name.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    let hash = || format!("game-{:08x}", hotshot_api::describe::key(&name) as u32);
    if words.is_empty() { hash() } else { words.join("-") }
}
