//! A game's files, wherever they are: in a folder, or in memory.

mod table;
mod text;

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

pub use table::Table;
use text::MAX_TEXT_BYTES;
pub(crate) use text::decode;

use crate::{Problem, TomlFile};

/// Where a game's assets and shaders come from. Paths count from the project, as `assets/game.toml`.
pub trait Files: Send + Sync {
    /// The files under a folder, at any depth and in order, without those that are
    /// [left alone](crate::folder::is_left_alone).
    fn list(&self, folder: &str) -> Vec<PathBuf>;

    /// A file's length. Anything but a regular file is an error.
    fn size(&self, file: &Path) -> io::Result<u64>;

    /// A file's contents, whatever its length. See [`read`](Self::read).
    fn contents(&self, file: &Path) -> io::Result<Vec<u8>>;

    /// Whether nothing at all is there, not even something that cannot be read.
    fn lacks(&self, file: &Path) -> bool {
        let kind = self.size(file).map_err(|error| error.kind());
        matches!(kind, Err(ErrorKind::NotFound | ErrorKind::NotADirectory))
    }

    /// Whether there is such a file.
    fn has(&self, file: &Path) -> bool {
        self.size(file).is_ok()
    }

    /// A file's contents, unless it is longer than `limit` bytes.
    fn read(&self, file: &Path, limit: u64) -> Result<Vec<u8>, Problem> {
        let failed = |error: io::Error| match error.kind() {
            ErrorKind::NotFound => {
                Problem::new(file, "this file is missing; check its name, or restore it")
            }
            _ => Problem::new(file, format!("cannot be read: {error}")),
        };
        let size = self.size(file).map_err(failed)?;
        if size > limit {
            let message = format!("the file has {size} bytes; the limit is {} MiB", limit >> 20);
            return Err(Problem::new(file, message));
        }
        self.contents(file).map_err(failed)
    }

    /// A file's text, with no byte order mark and with `\n` at the ends of lines.
    fn text(&self, file: &Path) -> Result<String, Problem> {
        decode(file, &self.read(file, MAX_TEXT_BYTES)?)
    }

    /// A TOML file.
    fn toml(&self, file: &Path) -> Result<TomlFile, Problem> {
        TomlFile::parse(file, self.text(file)?)
    }
}
