//! Reads maps and animations from the editors' files, into the [records](hotshot_api::abi::levels)
//! that gameplay is given.

#![cfg_attr(
    not(all(feature = "aseprite", feature = "ldtk", feature = "tiled")),
    allow(dead_code, unused_imports, reason = "the readers share their tools")
)]

#[cfg(feature = "aseprite")]
mod aseprite;
mod export;
#[cfg(feature = "ldtk")]
mod ldtk;
mod map_writer;
mod pictures;
mod reading;
mod records;
mod source;
mod tags;
#[cfg(feature = "tiled")]
mod tiled;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use hotshot_api::abi::Span;
use hotshot_api::abi::levels::TileChange;

use crate::folder::{has_extension, is_left_alone, spellings};
use crate::names::name_in;
use crate::schema::{Kind, Shape, Type};
use crate::sprites::ASEPRITE;
use crate::{Files, Problem, State, sprites};
pub use pictures::Pictures;
use reading::Reading;
pub(crate) use source::is_own_picture;
pub use source::{Pixels, Source};

/// The maps' folder in a project.
pub const MAPS: &str = "assets/maps";
/// Of two maps with one name, the kind that comes first here is used.
const MAP_KINDS: [&str; 4] = ["tmx", "tmj", "ldtk", "json"];
const PART_KINDS: [&str; 5] = ["tsx", "tsj", "tx", "tj", "ldtkl"];

/// Whether a map or an animation could be made from this file of a project.
pub fn may_use(file: &Path) -> bool {
    let kinds: [&[_]; 4] = [&MAP_KINDS, &PART_KINDS, &ASEPRITE, &sprites::KINDS];
    file.starts_with("assets") && !is_left_alone(file) && has_extension(file, &kinds.concat())
}

/// Whether `export` is a picture beside this file of Aseprite's, and so takes over its sprite's name.
pub fn is_exported_as(file: &Path, export: &Path) -> bool {
    has_extension(file, &ASEPRITE) && file.with_extension("") == export.with_extension("")
}

/// A folder that has a file for each name.
#[derive(Clone, Copy, PartialEq)]
enum Shelf {
    Maps,
    Animations,
}

impl Shelf {
    /// Its files with their names. Of namesakes, the one that is used comes first.
    fn list(self, files: &dyn Files, is_wanted: impl Fn(&str) -> bool) -> Vec<(String, PathBuf)> {
        let (folder, kinds, mark): (_, &[_], _) = match self {
            Self::Maps => (MAPS, &MAP_KINDS, "\"tiledversion\""),
            Self::Animations => (sprites::FOLDER, &["aseprite", "ase", "json"], "\"sourceSize\""),
        };
        // Any other JSON is gameplay's own.
        let is_ours = |file: &Path| {
            !has_extension(file, &["json"])
                || Reading::new(files).text(file).is_ok_and(|text| text.contains(mark))
        };
        let all = files.list(folder);
        let of_kind = |kind| all.iter().filter(move |file| has_extension(file, &[kind]));
        let named = |file: &PathBuf| Some((name_in(folder, file)?, file.clone()));
        let named = kinds.iter().copied().flat_map(of_kind).filter_map(named);
        named.filter(|(name, file)| is_wanted(name) && is_ours(file)).collect()
    }

    fn find(self, files: &dyn Files, name: &str) -> Vec<(String, PathBuf)> {
        let spellings = spellings(name);
        self.list(files, |its| spellings.iter().any(|it| it == its))
    }
}

/// The records of the map with this name, if there is one.
pub(crate) fn map(files: &dyn Files, name: &str) -> Option<Result<Vec<u8>, Problem>> {
    let (mut found, mut level) = (Shelf::Maps.find(files, name), None);
    if found.is_empty() {
        let (project, its_level) = name.rsplit_once('/')?;
        (found, level) = (Shelf::Maps.find(files, project), Some(its_level));
        found.retain(|(_, file)| has_extension(file, &["ldtk"]));
    }
    let ((name, file), others) = found.split_first()?;
    let mut reading = Reading::new(files);
    for (_, other) in others {
        reading.warn(other, &format!("not used: the map `{name}` is {}", file.display()));
    }
    read_map(&mut reading, file, level).transpose()
}

#[allow(unused_variables, reason = "a build may have neither reader")]
fn read_map(
    reading: &mut Reading,
    file: &Path,
    level: Option<&str>,
) -> Result<Option<Vec<u8>>, Problem> {
    match has_extension(file, &["ldtk"]) {
        #[cfg(feature = "ldtk")]
        true => ldtk::read(reading, file, level),
        #[cfg(feature = "tiled")]
        false => tiled::read(reading, file).map(Some),
        #[allow(unreachable_patterns, reason = "a build may have both")]
        _ => Err(Problem::new(file, "this build of the game reads no such map")),
    }
}

/// The records of the tags of the sprite with this name, if it has any file of Aseprite's.
pub(crate) fn animation(files: &dyn Files, name: &str) -> Option<Result<Vec<u8>, Problem>> {
    let (_, file) = Shelf::Animations.find(files, name).into_iter().next()?;
    Some(read_animation(&mut Reading::new(files), &file))
}

fn read_animation(reading: &mut Reading, file: &Path) -> Result<Vec<u8>, Problem> {
    let (frames, tags) = match has_extension(file, &ASEPRITE) {
        false => export::read(reading, file)?,
        #[cfg(feature = "aseprite")]
        true => aseprite::read(reading, file)?,
        #[cfg(not(feature = "aseprite"))]
        true => return Err(Problem::new(file, source::NO_ASEPRITE)),
    };
    tags::write(&frames, tags).map_err(|why| Problem::new(file, why))
}

pub(crate) fn map_names(files: &dyn Files) -> Vec<String> {
    let mut names = Vec::new();
    for (name, _file) in Shelf::Maps.list(files, |_| true) {
        names.push(name.clone());
        #[cfg(feature = "ldtk")]
        if has_extension(&_file, &["ldtk"]) {
            names.extend(ldtk::level_names(files, &_file).map(|level| format!("{name}/{level}")));
        }
    }
    names
}

pub(crate) fn animation_names(files: &dyn Files) -> Vec<String> {
    Shelf::Animations.list(files, |_| true).into_iter().map(|(name, _)| name).collect()
}

/// Where a world keeps its changed cells: the list in the first resource that has a `TileChanges`.
pub(crate) fn changes_in(state: &State) -> Option<Span> {
    static CHANGE: LazyLock<Type> = LazyLock::new(Type::of::<TileChange>);
    fn find(ty: &Type, offset: usize) -> Option<Span> {
        match &ty.shape {
            Shape::List { item, capacity, start: 4 } if item.same_layout(&CHANGE) => {
                Some(Span { offset: offset as u32, len: *capacity as u32 })
            }
            _ => ty.fields().iter().find_map(|field| find(&field.ty, offset + field.offset)),
        }
    }
    state.schema().of_kind(Kind::Resource).find_map(|(pool, resource)| {
        find(&resource.ty, state.values(pool).as_ptr().addr() - state.bytes().as_ptr().addr())
    })
}
