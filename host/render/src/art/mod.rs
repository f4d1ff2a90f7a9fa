//! Sprites, fonts and shaders as read from the project, with no GL.

mod atlas;
mod bitmap;
mod orientation;
mod room;
mod shader;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use hotshot_world::folder::{is_left_alone, is_note, with_slashes};
use hotshot_world::levels::{self, Pictures};
use hotshot_world::text::{FOLDER as FONT_FOLDER, Fonts};
use hotshot_world::{Files, Problem, names, sprites};

pub(super) use self::atlas::{Atlas, Sprite};
pub(super) use self::bitmap::{Bitmap, premultiplied};
pub(super) use self::room::{GLYPH_AREAS, Region, Room, Slot, needs_own_page};
pub(super) use self::shader::Shader;

pub(super) const SPRITE_FOLDER: &str = sprites::FOLDER;
pub(super) const SHADER_FOLDER: &str = "shaders";
const FOLDERS: [&str; 3] = [SHADER_FOLDER, FONT_FOLDER, SPRITE_FOLDER];
/// Those that every project has.
const SHADERS: [&str; 6] =
    ["quad.vert", "quad.frag", "screen.vert", "bright.frag", "blur.frag", "copy.frag"];
const MAX_SPRITE_BYTES: u64 = 256 << 20;

/// The last good version of every sprite, font and shader. Clones share their memory, which is
/// also how the renderer sees what a reload left alone.
#[derive(Clone, Default)]
pub struct Art {
    pub(super) atlas: Arc<Atlas>,
    pub(super) fonts: Fonts,
    /// By their files' names under the shaders' folder.
    pub(super) shaders: BTreeMap<String, Arc<Shader>>,
    pub(super) levels: Pictures,
}

impl Art {
    /// Reads everything that can be read, and lists what could not: shaders and fonts first.
    pub fn load(files: &dyn Files) -> (Self, Vec<Problem>) {
        let mut art = Self::default();
        let mut sprites = files.list(SPRITE_FOLDER);
        // Where two files want one name or the last room, this decides.
        sprites.sort_by_key(|file| !Self::is_plain_sprite(file));
        let mut shaders = BTreeSet::from(SHADERS.map(|name| Path::new(SHADER_FOLDER).join(name)));
        shaders.extend(
            files.list(SHADER_FOLDER).into_iter().filter(|file| fragment_name(file).is_some()),
        );
        let named = files.list(FONT_FOLDER).into_iter().filter_map(|file| Fonts::name_of(&file));
        let fonts = BTreeSet::from_iter(named.chain(Fonts::USUAL.map(String::from)));
        // Any of a font's files leads to the one that is used.
        let fonts = fonts.into_iter().map(|name| Path::new(FONT_FOLDER).join(name + ".ttf"));
        let all = shaders.into_iter().chain(fonts).chain(sprites);
        let mut problems: Vec<_> =
            all.filter_map(|file| art.reload_own(files, &file).err()).collect();
        problems.extend(art.reload_levels(files, Path::new("")));
        (art, problems)
    }

    /// Whether it has the shaders and fonts that every project has. Nothing is drawn without them.
    pub fn can_draw(&self) -> bool {
        SHADERS.iter().all(|name| self.shaders.contains_key(*name))
            && Fonts::USUAL.iter().all(|name| self.fonts.find(name).is_some())
    }

    /// One of those shaders.
    pub(super) fn shader(&self, name: &str) -> Result<&Arc<Shader>, Problem> {
        self.shaders.get(name).ok_or_else(|| {
            Problem::new(
                &Path::new(SHADER_FOLDER).join(name),
                "this shader is missing or unreadable; restore it",
            )
        })
    }

    /// The others, by the names that gameplay has for them. A file that is included is only a part.
    pub(super) fn named_shaders(&self) -> impl Iterator<Item = (&str, &Arc<Shader>)> {
        let is_part = |it: &Shader| {
            self.shaders.values().any(|whole| whole.files[1..].contains(&it.files[0]))
        };
        let others = self
            .shaders
            .iter()
            .filter(move |(name, it)| !SHADERS.contains(&name.as_str()) && !is_part(it));
        others.filter_map(|(name, shader)| Some((name.strip_suffix(".frag")?, shader)))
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
        } else if file.starts_with(SHADER_FOLDER) {
            let mut names = BTreeSet::from(SHADERS.map(String::from));
            names.extend(self.shaders.keys().cloned().chain(fragment_name(file)));
            let outcomes =
                Vec::from_iter(names.into_iter().map(|it| self.reload_shader(files, it, file)));
            outcomes.into_iter().collect::<Result<(), _>>()?;
        } else {
            self.fonts.reload(files, file)?;
        }
        Ok(())
    }

    /// Reads a shader again, if the file that was `saved` is part of it.
    fn reload_shader(
        &mut self,
        files: &dyn Files,
        name: String,
        saved: &Path,
    ) -> Result<(), Problem> {
        let mut shader = Shader::default();
        let outcome = shader.include(files, &Path::new(SHADER_FOLDER).join(&name));
        if shader.files.iter().any(|file| file == saved) {
            outcome?;
            self.shaders.insert(name, Arc::new(shader));
        }
        Ok(())
    }

    /// Why nothing uses this file, if it lies among the art and nothing does.
    pub fn stray(&self, files: &dyn Files, file: &Path) -> Option<Problem> {
        let reason = match Fonts::name_of(file) {
            _ if !Self::is_in_folders(file) || !files.has(file) => return None,
            _ if self.levels.uses(file) => return None,
            Some(font) => {
                let used = Fonts::file_of(files, &font).filter(|used| used != file)?;
                format!("{} is used in its place; remove one of them", used.display())
            }
            None if fragment_name(file).is_some() => return None,
            None if is_note(file) || sprites::name_of(file).is_some() => return None,
            None if file.starts_with(FONT_FOLDER) => {
                "a font is a .ttf, .otf or .ttc with a UTF-8 name; convert it".to_owned()
            }
            None if file.starts_with(SPRITE_FOLDER) => {
                "a sprite is a .png, .jpg or .aseprite with a UTF-8 name; export it as one"
                    .to_owned()
            }
            None if self.shaders.values().any(|it| it.files.iter().any(|it| it == file)) => {
                return None;
            }
            None => "a shader is a .frag, quad.vert or screen.vert; #include it in one".to_owned(),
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

/// The name of a `.frag` file under the shaders' folder.
fn fragment_name(file: &Path) -> Option<String> {
    let name = with_slashes(file.strip_prefix(SHADER_FOLDER).ok()?);
    name.to_str().filter(|name| name.ends_with(".frag")).map(String::from)
}
