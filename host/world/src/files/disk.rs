//! A project's folder.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::Files;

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
}

impl Files for Disk {
    fn list(&self, folder: &str) -> Vec<PathBuf> {
        crate::folder::files_under(&self.root, folder)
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
