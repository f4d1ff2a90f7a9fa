//! Sprites, fonts and shaders as read from the project, with no GL.

mod atlas;
mod bitmap;
mod shader;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fontdue::{Font, FontSettings};
use hotshot_world::folder::{is_left_alone, is_note};
use hotshot_world::levels::{self, Pictures};
use hotshot_world::{Files, Problem, names, sprites};

pub(super) use self::atlas::{ATLAS_WIDTH, Atlas, GLYPH_ROWS, Region, Room, Sprite};
pub(super) use self::bitmap::Bitmap;
pub(super) use self::shader::Shader;

pub(super) const SPRITE_FOLDER: &str = sprites::FOLDER;
pub(super) const SHADER_FOLDER: &str = "shaders";
const FONT_FOLDER: &str = "assets/fonts";
const FOLDERS: [&str; 3] = [SHADER_FOLDER, FONT_FOLDER, SPRITE_FOLDER];
const SHADERS: [&str; 6] =
    ["quad.vert", "quad.frag", "screen.vert", "bright.frag", "blur.frag", "copy.frag"];
/// In the order of [`Face`]. Either may be an OTF instead.
const FONTS: [&str; 2] = ["assets/fonts/display.ttf", "assets/fonts/mono.ttf"];
const MAX_FONT_BYTES: u64 = 4 << 20;
const MAX_SPRITE_BYTES: u64 = 32 << 20;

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
    pub(super) shaders: BTreeMap<&'static str, Arc<Shader>>,
    pub(super) levels: Pictures,
}

impl Art {
    /// Reads everything that can be read, and lists what could not: shaders and fonts first.
    pub fn load(files: &dyn Files) -> (Self, Vec<Problem>) {
        let mut art = Self::default();
        let mut sprites = files.list(SPRITE_FOLDER);
        // Where two files want one name or the last room, this decides.
        sprites.sort_by_key(|file| !Self::is_plain_sprite(file));
        let shaders = SHADERS.map(|name| Path::new(SHADER_FOLDER).join(name));
        let all = shaders.into_iter().chain(FONTS.map(PathBuf::from)).chain(sprites);
        let mut problems: Vec<_> =
            all.filter_map(|file| art.reload_own(files, &file).err()).collect();
        problems.extend(art.reload_levels(files, Path::new("")));
        (art, problems)
    }

    /// Whether it has every shader and font. Nothing is drawn without them.
    pub fn can_draw(&self) -> bool {
        self.shaders.len() == SHADERS.len() && self.fonts.iter().all(Option::is_some)
    }

    /// Whether this is a PNG right in the sprites' folder.
    pub fn is_plain_sprite(file: &Path) -> bool {
        file.parent() == Some(Path::new(SPRITE_FOLDER)) && has_extension(file, &["png"])
    }

    /// Whether this file, named relative to the project, lies among the sprites, fonts or shaders, or
    /// could be part of a map.
    pub fn owns(file: &Path) -> bool {
        Self::is_in_folders(file) || levels::may_use(file)
    }

    fn is_in_folders(file: &Path) -> bool {
        FOLDERS.iter().any(|folder| file.starts_with(folder)) && !is_left_alone(file)
    }

    /// Reads one changed or new file. If it is bad or gone, its last good version stays.
    pub fn reload(&mut self, files: &dyn Files, file: &Path) -> Result<(), Problem> {
        self.reload_own(files, file)?;
        let may_matter = levels::may_use(file) && sprites::name_of(file).is_none();
        let problems =
            (may_matter || self.levels.uses(file)).then(|| self.reload_levels(files, file));
        problems.into_iter().flatten().next().map_or(Ok(()), Err)
    }

    /// Reads the pictures of the maps and animations that are new, or use the file which was `saved`.
    fn reload_levels(&mut self, files: &dyn Files, saved: &Path) -> Vec<Problem> {
        let (sources, mut problems) = self.levels.update(files, saved);
        for source in sources {
            let (name, file) = (&source.name, &source.file);
            let added = source.pixels(files, |bytes| Bitmap::plain(file, bytes)).and_then(|it| {
                let (atlas, bitmap) =
                    (Arc::make_mut(&mut self.atlas), Bitmap::new(it.size, &it.rgba));
                atlas
                    .insert(name, file, bitmap, |it| files.has(it))
                    .map_err(|why| Problem::new(file, why))
            });
            problems.extend(added.err());
        }
        problems
    }

    fn reload_own(&mut self, files: &dyn Files, file: &Path) -> Result<(), Problem> {
        if !Self::is_in_folders(file) {
            return Ok(());
        }
        if let Some(name) = sprites::name_of(file) {
            let bytes = files.read(file, MAX_SPRITE_BYTES)?;
            let added = Bitmap::decode(file, &bytes).and_then(|bitmap| {
                let exists =
                    |other: &Path| files.has(other) && !levels::is_exported_as(other, file);
                Arc::make_mut(&mut self.atlas).insert(&name, file, bitmap, exists)
            });
            added.map_err(|message| Problem::new(file, message))?;
        } else if let Some(face) = face_of(file) {
            let file = &font_file(files, face).unwrap_or(file.to_owned());
            let font = Font::from_bytes(files.read(file, MAX_FONT_BYTES)?, FontSettings::default());
            self.fonts[face] = Some(Arc::new(font.map_err(|error| {
                Problem::new(file, format!("expected a TrueType or OpenType font ({error})"))
            })?));
        } else if file.starts_with(SHADER_FOLDER) {
            let outcomes = SHADERS.map(|name| self.reload_shader(files, name, file));
            outcomes.into_iter().collect::<Result<(), _>>()?;
        }
        Ok(())
    }

    /// Reads a shader again, if the file that was `saved` is part of it.
    fn reload_shader(
        &mut self,
        files: &dyn Files,
        name: &'static str,
        saved: &Path,
    ) -> Result<(), Problem> {
        let mut shader = Shader::default();
        let outcome = shader.include(files, &Path::new(SHADER_FOLDER).join(name));
        if shader.files.iter().any(|file| file == saved) {
            outcome?;
            self.shaders.insert(name, Arc::new(shader));
        }
        Ok(())
    }

    /// Why nothing uses this file, if it lies among the art and nothing does.
    pub fn stray(&self, files: &dyn Files, file: &Path) -> Option<Problem> {
        let reason = match face_of(file) {
            _ if !Self::is_in_folders(file) || !files.has(file) => return None,
            _ if self.levels.uses(file) => return None,
            Some(face) => {
                let used = font_file(files, face).filter(|used| used != file)?;
                format!("{} is used in its place; remove one of them", used.display())
            }
            None if is_note(file) || sprites::name_of(file).is_some() => return None,
            None if file.starts_with(FONT_FOLDER) => {
                "the fonts are `display` and `mono`, each a .ttf or an .otf; rename it".to_owned()
            }
            None if file.starts_with(SPRITE_FOLDER) => {
                "a sprite is a .png, .jpg or .aseprite with a UTF-8 name; export it as one"
                    .to_owned()
            }
            None if self.shaders.values().any(|it| it.files.iter().any(|it| it == file)) => {
                return None;
            }
            None => format!("it is none of {}; #include it in one", SHADERS.join(", ")),
        };
        Some(Problem::unused(file, &reason))
    }

    /// Every such file in the project.
    pub fn strays(&self, files: &dyn Files) -> Vec<Problem> {
        let all = FOLDERS.into_iter().flat_map(|folder| files.list(folder));
        all.filter_map(|file| self.stray(files, &file)).collect()
    }

    /// The sprites' names, in order.
    pub fn sprite_names(&self) -> impl Iterator<Item = String> {
        let mut names: Vec<_> = self.atlas.ids().map(|id| names::spell(id.as_str())).collect();
        names.sort();
        names.into_iter()
    }
}

fn has_extension(file: &Path, known: &[&str]) -> bool {
    file.extension().is_some_and(|its| known.iter().any(|known| its.eq_ignore_ascii_case(known)))
}

/// Which of the two fonts a file of this name would be.
fn face_of(file: &Path) -> Option<usize> {
    let as_ttf = file.with_extension("ttf");
    let is_it = |font: &&str| as_ttf.iter().map(|it| it.to_ascii_lowercase()).eq(Path::new(font));
    FONTS.iter().position(is_it).filter(|_| has_extension(file, &["ttf", "otf"]))
}

/// The file that a font is read from. Of several, `.ttf` in lower case sorts last.
fn font_file(files: &dyn Files, face: usize) -> Option<PathBuf> {
    files.list(FONT_FOLDER).into_iter().rfind(|file| face_of(file) == Some(face))
}
