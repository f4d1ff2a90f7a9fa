//! The Rust `dylib`s that a library needs. Once they are loaded, the system finds them by name.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::hash::{DefaultHasher, Hasher};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::ensure;

use super::copy::folder_of_needs;

/// A hash of each one that this process has loaded. The first of a name is used for good.
static LOADED: Mutex<BTreeMap<OsString, u64>> = Mutex::new(BTreeMap::new());

/// Loads those that were copied with this library. One that fails is named by the library's error.
pub fn load(library: &Path) -> anyhow::Result<()> {
    let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
    let mut waiting = Vec::new();
    for file in fs::read_dir(folder_of_needs(library)).into_iter().flatten().flatten() {
        let (name, mut hasher) = (file.file_name(), DefaultHasher::new());
        hasher.write(&fs::read(file.path())?);
        let first = loaded.entry(name.clone()).or_insert_with(|| {
            waiting.push(file.path());
            hasher.finish()
        });
        ensure!(
            *first == hasher.finish(),
            "{} has changed, and a process cannot replace a `dylib`; restart the host",
            name.display()
        );
    }
    // They may need each other, and each round loads at least one more.
    for _ in 0..waiting.len() {
        waiting.retain(|file| {
            // SAFETY: this runs a library's start-up code, and running the user's code is our job.
            unsafe { libloading::Library::new(file) }.map(std::mem::forget).is_err()
        });
    }
    Ok(())
}
