//! Sprites, fonts and shaders as read from the project, with no GL.

mod atlas;
mod picture;
#[cfg(test)]
pub(super) mod tests;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fontdue::{Font, FontSettings};
use hotshot_api::SpriteId;
use hotshot_world::{Problem, read_bytes, read_text};

pub(super) use self::atlas::{ATLAS_WIDTH, Atlas, GLYPH_ROWS, Region};
use self::picture::Picture;

pub(super) const SPRITE_FOLDER: &str = "assets/sprites";
pub(super) const SHADER_FOLDER: &str = "shaders";
const SHADERS: [&str; 6] =
    ["quad.vert", "quad.frag", "screen.vert", "bright.frag", "blur.frag", "copy.frag"];
/// In the order of [`Face`].
const FONTS: [&str; 2] = ["assets/fonts/display.ttf", "assets/fonts/mono.ttf"];
const MAX_FONT_BYTES: u64 = 4 << 20;
const MAX_PNG_BYTES: u64 = 32 << 20;

/// One of the two fonts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Face {
    /// The game's.
    Display,
    /// The host's.
    Mono,
}

/// The fonts that could be read, in the order of [`Face`].
pub(super) type Fonts = [Option<Arc<Font>>; 2];

/// The last good version of every sprite, font and shader. Clones share their memory, which is
/// also how the renderer sees what a reload left alone.
#[derive(Clone, Default)]
pub struct Art {
    pub(super) atlas: Arc<Atlas>,
    pub(super) fonts: Fonts,
    pub(super) shaders: BTreeMap<&'static str, Arc<str>>,
}

enum Kind {
    Sprite,
    Font(usize),
    Shader(&'static str),
}

impl Kind {
    fn of(file: &Path) -> Option<Self> {
        if file.parent()? == Path::new(SPRITE_FOLDER) {
            // Editors and file managers leave hidden files with the same ending.
            let hidden = file.file_name()?.as_encoded_bytes().starts_with(b".");
            return (!hidden && file.extension()?.eq_ignore_ascii_case("png"))
                .then_some(Self::Sprite);
        }
        let font = FONTS.iter().position(|font| file == Path::new(font));
        let shader = SHADERS.into_iter().find(|name| file == Path::new(SHADER_FOLDER).join(name));
        font.map(Self::Font).or(shader.map(Self::Shader))
    }
}

impl Art {
    /// Reads everything that can be read, and lists what could not.
    pub fn load(root: &Path) -> (Self, Vec<Problem>) {
        let (mut art, mut problems) = (Self::default(), Vec::new());
        let shaders = SHADERS.map(|name| Path::new(SHADER_FOLDER).join(name));
        let mut files: Vec<PathBuf> = shaders.into_iter().chain(FONTS.map(PathBuf::from)).collect();
        match sprite_files(root) {
            Ok(sprites) => files.extend(sprites),
            Err(problem) => problems.push(problem),
        }
        problems.extend(files.iter().filter_map(|file| art.reload(root, file).err()));
        (art, problems)
    }

    /// Whether this file, named relative to the project, is a sprite, a font or a shader.
    pub fn owns(file: &Path) -> bool {
        Kind::of(file).is_some()
    }

    /// Reads one changed or new file. If it is bad or gone, its last good version stays.
    pub fn reload(&mut self, root: &Path, file: &Path) -> Result<(), Problem> {
        let bad = |message: String| Problem::new(file, message);
        match Kind::of(file) {
            Some(Kind::Sprite) => {
                let bytes = read_bytes(root, file, MAX_PNG_BYTES)?;
                let name = sprite_name(file).map_err(bad)?;
                let picture = Picture::decode(&bytes).map_err(bad)?;
                Arc::make_mut(&mut self.atlas).insert(name, picture).map_err(bad)?;
            }
            Some(Kind::Font(face)) => {
                let bytes = read_bytes(root, file, MAX_FONT_BYTES)?;
                let font = Font::from_bytes(bytes, FontSettings::default()).map_err(|error| {
                    bad(format!("expected a TrueType or OpenType font ({error})"))
                })?;
                self.fonts[face] = Some(Arc::new(font));
            }
            Some(Kind::Shader(name)) => {
                self.shaders.insert(name, read_text(root, file)?.into());
            }
            None => {}
        }
        Ok(())
    }

    /// The sprites' names, in order.
    pub fn sprite_names(&self) -> impl Iterator<Item = &str> {
        self.atlas.names()
    }
}

fn sprite_files(root: &Path) -> Result<Vec<PathBuf>, Problem> {
    let folder = Path::new(SPRITE_FOLDER);
    let entries = root.join(folder).read_dir().map_err(|error| {
        Problem::new(folder, format!("this folder cannot be read ({error}); restore it"))
    })?;
    let files = entries.flatten().map(|entry| folder.join(entry.file_name()));
    let mut files: Vec<PathBuf> = files.filter(|file| Art::owns(file)).collect();
    files.sort();
    Ok(files)
}

fn sprite_name(file: &Path) -> Result<&str, String> {
    let name = file.file_stem().and_then(|stem| stem.to_str());
    let name = name.ok_or("a sprite's name must be UTF-8; rename the file")?;
    let (length, limit) = (name.len(), size_of::<SpriteId>());
    if length > limit {
        return Err(format!("the name has {length} bytes; the limit is {limit}. Rename the file"));
    }
    Ok(name)
}
