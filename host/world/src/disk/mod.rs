//! All of this crate that touches a disk. A browser has none, so there it is left out.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "this is their place")]

mod atomic;
mod recorder;
mod sandbox;

use std::path::{Path, PathBuf};
use std::{fs, io};

pub use atomic::{clear_half_written, write_atomically};
pub use recorder::Recorder;
pub use sandbox::Sandbox;

use crate::folder::{is_left_alone, with_slashes};
use crate::formats::wire::MAX_BYTES;
use crate::{Files, Problem, Replay, State};

/// The files in a folder of this machine.
#[derive(Clone, Debug)]
pub struct Disk {
    root: PathBuf,
}

impl Disk {
    /// Those of the project at `root`.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into() }
    }

    /// Gives files these texts, and keeps each one's kind of line ends. Returns the files.
    pub fn rewrite(&self, texts: Vec<(PathBuf, String)>) -> Result<Vec<PathBuf>, Problem> {
        let rewrite = |(file, text): (PathBuf, String)| {
            let path = self.root.join(&file);
            let has_returns = fs::read(&path).is_ok_and(|old| old.contains(&b'\r'));
            let text = text.replace('\n', if has_returns { "\r\n" } else { "\n" });
            fs::create_dir_all(path.parent().unwrap_or(&self.root))
                .and_then(|()| write_atomically(&path, text.as_bytes()))
                .map_err(|error| Problem::new(&file, format!("cannot be written: {error}")))?;
            Ok(file)
        };
        texts.into_iter().map(rewrite).collect()
    }

    /// `above` holds the real folders that led here, since a link can lead back to one of them.
    fn visit(&self, path: PathBuf, above: &[PathBuf], found: &mut Vec<PathBuf>) {
        let full = self.root.join(&path);
        if !full.is_dir() {
            found.extend((!above.is_empty() && !is_left_alone(&path)).then_some(path));
        } else if let Some(real) = full.canonicalize().ok().filter(|real| !above.contains(real))
            && !is_left_alone(&path.join("file"))
        {
            let above = [above, &[real]].concat();
            for entry in full.read_dir().into_iter().flatten().flatten() {
                self.visit(with_slashes(path.join(entry.file_name())), &above, found);
            }
        }
    }
}

impl Files for Disk {
    fn list(&self, folder: &str) -> Vec<PathBuf> {
        let mut found = Vec::new();
        self.visit(folder.into(), &[], &mut found);
        found.sort();
        found
    }

    fn size(&self, file: &Path) -> io::Result<u64> {
        // Opening a pipe would wait for ever.
        let found = self.root.join(file).metadata()?;
        found.is_file().then_some(found.len()).ok_or(io::Error::other("it is not a regular file"))
    }

    fn contents(&self, file: &Path) -> io::Result<Vec<u8>> {
        fs::read(self.root.join(file))
    }
}

impl State {
    /// Writes the world, without its effects, to a file. A crash leaves the old file whole.
    ///
    /// To keep the work off the game's thread, save a copy:
    ///
    /// ```no_run
    /// # fn autosave(state: &hotshot_world::State) -> Result<(), String> {
    /// let copy = state.try_clone()?;
    /// let saving = std::thread::spawn(move || copy.save("autosave.save".as_ref()));
    /// # Ok(()) }
    /// ```
    pub fn save(&self, path: &Path) -> Result<(), Problem> {
        write_atomically(path, &self.to_save())
            .map_err(|error| Problem::new(path, format!("cannot be written: {error}")))
    }

    /// Reads and checks a save. The world has the blueprint that it was saved with, so
    /// [`migrate`](crate::migrate) it before today's library sees it.
    pub fn load(path: &Path) -> Result<Self, Problem> {
        Self::from_save(&read_stored(path)?).map_err(|cause| Problem::new(path, cause))
    }
}

impl Replay {
    /// Reads and checks a replay. One that is [`cut`](Self::cut) after its first world still opens.
    pub fn open(path: &Path) -> Result<Self, Problem> {
        Self::from_bytes(path, read_stored(path)?)
    }
}

fn read_stored(path: &Path) -> Result<Vec<u8>, Problem> {
    Disk::new("").read(path, MAX_BYTES as u64)
}
