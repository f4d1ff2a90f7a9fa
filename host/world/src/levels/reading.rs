//! One reading of a map or an animation: the files that it takes, and the pictures that it needs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use hotshot_api::SpriteId;
use serde::de::DeserializeOwned;

use super::source::{Source, Treatment};
use crate::files::decode;
use crate::folder::{as_spelt, asset_at, has_extension, is_left_alone};
use crate::sprites::ASEPRITE;
use crate::{Files, Problem, names, sprites};

const MAX_FILE_BYTES: u64 = 64 << 20;

pub struct Reading<'a> {
    pub files: &'a dyn Files,
    /// The files that the outcome depends on, whether they are there or not.
    pub reads: BTreeSet<PathBuf>,
    /// The pictures that it needs besides the plain sprites, by name.
    pub sources: BTreeMap<String, Source>,
    /// What will not be shown as in the editor.
    pub warnings: BTreeSet<String>,
}

impl<'a> Reading<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        let (reads, sources, warnings) = Default::default();
        Self { files, reads, sources, warnings }
    }

    pub fn warn(&mut self, file: &Path, what: &str) {
        self.warnings.insert(Problem::new(file, what).to_string());
    }

    pub fn bytes(&mut self, file: &Path) -> Result<Vec<u8>, Problem> {
        self.reads.insert(file.to_owned());
        self.files.read(file, MAX_FILE_BYTES)
    }

    pub fn text(&mut self, file: &Path) -> Result<String, Problem> {
        decode(file, &self.bytes(file)?)
    }

    /// `what` says what the file should be.
    pub fn json<T: DeserializeOwned>(&mut self, file: &Path, what: &str) -> Result<T, Problem> {
        serde_json::from_str(&self.text(file)?).map_err(|error| {
            Problem::new(file, format!("expected {what}: {error}")).on_line(error.line().max(1))
        })
    }

    /// The file that `from` names. It must lie among the assets, or a bundle would lack it.
    pub fn beside(&mut self, from: &Path, name: &str) -> Result<PathBuf, Problem> {
        let file = asset_at(from.parent().unwrap_or(from), name).filter(|it| !is_left_alone(it));
        let why = "which is outside assets/, hidden or in a `source` folder; move it among the \
                   assets, and tell the editor where";
        let file = file.ok_or_else(|| Problem::new(from, format!("it uses {name}, {why}")))?;
        let file = as_spelt(self.files, file);
        self.reads.insert(file.clone());
        Ok(file)
    }

    /// The same for one that has to be there.
    pub fn needed(&mut self, from: &Path, name: &str) -> Result<PathBuf, Problem> {
        let file = self.beside(from, name)?;
        let missing =
            || Problem::new(from, format!("it uses {}, which is missing", file.display()));
        if self.files.has(&file) { Ok(file) } else { Err(missing()) }
    }

    /// The sprite for a picture that `from` uses.
    pub fn picture(&mut self, from: &Path, file: PathBuf, treatment: Treatment) -> SpriteId {
        let plain = self.sprite_name(&file).filter(|_| matches!(treatment, Treatment::None));
        let source = Source::new(plain, file, treatment);
        let (id, file) = (names::id(&source.name), source.file.display());
        if !self.files.has(&source.file) {
            self.warn(from, &format!("it uses {file}, which is missing"));
        } else if !has_extension(&source.file, &[&sprites::KINDS[..], &ASEPRITE].concat()) {
            self.warn(from, &format!("it uses {file}, which is no .png, .jpg or .aseprite"));
        } else if sprites::name_of(&source.file).as_ref() != Some(&source.name) {
            self.sources.insert(source.name.clone(), source);
        }
        id
    }

    /// The sprite's name for a file among the sprites. An export beside Aseprite's own file has that.
    fn sprite_name(&mut self, file: &Path) -> Option<String> {
        let name = names::name_in(sprites::FOLDER, file)?;
        let exports = sprites::KINDS.map(|kind| file.with_extension(kind));
        self.reads.extend(exports.clone());
        let has_export = exports.iter().any(|export| self.files.has(export));
        (!has_extension(file, &ASEPRITE) || !has_export).then_some(name)
    }
}
