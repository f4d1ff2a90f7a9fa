//! A game's fonts, by name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hotshot_api::SpriteId;

use super::Font;
use crate::folder::{spellings, with_slashes};
use crate::{Files, Problem};

/// Their folder in a project.
pub const FOLDER: &str = "assets/fonts";

const MAX_BYTES: u64 = 256 << 20;
/// Of several files with one name, the earliest kind is used.
const KINDS: [&str; 4] = ["ttf", "otf", "ttc", "otc"];

/// The last good version of each font, in the order in which they stand in for each other:
/// `display`, `mono`, and the rest by name.
#[derive(Clone, Default)]
pub struct Fonts(Vec<Named>);

#[derive(Clone)]
struct Named {
    name: String,
    ids: [SpriteId; 3],
    font: Arc<Font>,
}

impl Fonts {
    /// The game's font and the host's, which every project has.
    pub const USUAL: [&str; 2] = ["display", "mono"];

    /// The name of the font in this file: `story` for `assets/fonts/story.ttf`.
    pub fn name_of(file: &Path) -> Option<String> {
        kind_of(file)?;
        let name = with_slashes(file.strip_prefix(FOLDER).ok()?.with_extension(""));
        let name = name.to_str()?;
        let usual = Self::USUAL.into_iter().find(|usual| usual.eq_ignore_ascii_case(name));
        Some(usual.unwrap_or(name).to_owned())
    }

    /// The file that the font of this name is read from.
    pub fn file_of(files: &dyn Files, name: &str) -> Option<PathBuf> {
        let all = files.list(FOLDER).into_iter().rev();
        all.filter(|file| Self::name_of(file).as_deref() == Some(name)).min_by_key(|it| kind_of(it))
    }

    /// Reads the font that this file is named for. If it is bad or gone, its last good version stays.
    pub fn reload(&mut self, files: &dyn Files, file: &Path) -> Result<(), Problem> {
        let Some(name) = Self::name_of(file) else { return Ok(()) };
        let file = &Self::file_of(files, &name).unwrap_or(file.to_owned());
        let font =
            Font::open(files.read(file, MAX_BYTES)?).map_err(|why| Problem::new(file, why))?;
        self.0.retain(|other| other.name != name);
        self.0.push(Named { ids: spellings(&name).map(|it| crate::names::id(&it)), name, font });
        self.0.sort_by_cached_key(|it| (!Self::USUAL.contains(&it.name.as_str()), it.name.clone()));
        Ok(())
    }

    /// The number of the font with this name, or with this text of an id.
    pub fn find(&self, name: &str) -> Option<usize> {
        let id = SpriteId::new(name);
        self.0.iter().position(|it| it.ids.contains(&id))
    }

    /// The font with this number.
    pub fn get(&self, number: usize) -> Option<&Font> {
        self.0.get(number).map(|it| &*it.font)
    }

    /// Their names, by number.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|it| it.name.as_str())
    }

    /// Each with its number: `first`, and then those that stand in for it.
    pub(super) fn starting_with(
        &self,
        first: usize,
    ) -> impl Iterator<Item = (usize, &Font)> + Clone {
        std::iter::once(first).chain(0..self.0.len()).filter_map(|it| Some((it, self.get(it)?)))
    }
}

impl PartialEq for Fonts {
    fn eq(&self, other: &Self) -> bool {
        let is_same = |(one, other): (&Named, &Named)| Arc::ptr_eq(&one.font, &other.font);
        self.names().eq(other.names()) && self.0.iter().zip(&other.0).all(is_same)
    }
}

fn kind_of(file: &Path) -> Option<usize> {
    KINDS.iter().position(|kind| file.extension().is_some_and(|its| its.eq_ignore_ascii_case(kind)))
}
