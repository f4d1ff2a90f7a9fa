//! Files in memory.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock};

use super::Files;
use crate::folder::is_left_alone;

/// Files that were fetched, or made by a test. They can change while they are shared.
#[derive(Default)]
pub struct Table(RwLock<BTreeMap<PathBuf, Vec<u8>>>);

impl Table {
    /// Adds a file, or replaces it.
    pub fn put(&self, file: impl Into<PathBuf>, contents: impl Into<Vec<u8>>) {
        self.0.write().unwrap_or_else(PoisonError::into_inner).insert(file.into(), contents.into());
    }

    /// Deletes a file.
    pub fn remove(&self, file: &Path) {
        self.0.write().unwrap_or_else(PoisonError::into_inner).remove(file);
    }

    fn with<T>(&self, file: &Path, look: fn(&Vec<u8>) -> T) -> io::Result<T> {
        let files = self.0.read().unwrap_or_else(PoisonError::into_inner);
        files.get(file).map(look).ok_or(io::ErrorKind::NotFound.into())
    }
}

impl Files for Table {
    fn list(&self, folder: &str) -> Vec<PathBuf> {
        let files = self.0.read().unwrap_or_else(PoisonError::into_inner);
        files.keys().filter(|it| it.starts_with(folder) && !is_left_alone(it)).cloned().collect()
    }

    fn size(&self, file: &Path) -> io::Result<u64> {
        self.with(file, |contents| contents.len() as u64)
    }

    fn contents(&self, file: &Path) -> io::Result<Vec<u8>> {
        self.with(file, Vec::clone)
    }
}
