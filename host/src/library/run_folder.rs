//! A folder for the files that should not outlast a run, even one that is killed.

use std::fs::{self, File};
use std::path::Path;

use anyhow::Context;
use tempfile::TempDir;

use crate::platform::Home;

/// This run's own folder, which dropping deletes. It is locked until then, so that the next run can
/// tell what a killed one left behind.
pub struct RunFolder {
    // Before `folder`: Windows cannot delete an open file.
    _lock: File,
    folder: TempDir,
}

impl RunFolder {
    /// A folder in the user's cache, which unlike `/tmp` can be trusted to allow running code.
    pub fn new() -> anyhow::Result<Self> {
        let in_cache = Home::find().and_then(|home| Self::within(&home.cache.join("runs")).ok());
        let temporary = std::env::temp_dir().join("hotshot-runs");
        let folder = in_cache.map_or_else(|| Self::within(&temporary), Ok);
        folder.with_context(|| format!("cannot make a folder in {}", temporary.display()))
    }

    fn within(parent: &Path) -> std::io::Result<Self> {
        fs::create_dir_all(parent)?;
        // Held so that no other host sweeps our folder away before it is locked.
        let turn = File::create(parent.join("lock"))?;
        turn.lock()?;
        for run in fs::read_dir(parent)?.flatten().map(|entry| entry.path()) {
            if run.is_dir() && !is_in_use(&run) {
                fs::remove_dir_all(run).ok();
            }
        }
        let mut builder = tempfile::Builder::new();
        crate::platform::keep_private(&mut builder);
        let folder = builder.prefix("run-").tempdir_in(parent)?;
        let lock = File::create(folder.path().join("lock"))?;
        lock.lock()?;
        Ok(Self { _lock: lock, folder })
    }

    /// Makes the folder at this path again, if whoever cleans the cache has deleted it.
    pub fn restore(path: &Path) {
        if let (false, Some(parent), Some(name)) = (path.is_dir(), path.parent(), path.file_name())
        {
            let mut builder = tempfile::Builder::new();
            crate::platform::keep_private(&mut builder);
            builder.prefix(name).rand_bytes(0).disable_cleanup(true);
            // If this fails, so does the next write there, and says why.
            fs::create_dir_all(parent).and_then(|()| builder.tempdir_in(parent)).ok();
        }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// A folder with no lock is one whose run could delete only part of it.
fn is_in_use(run: &Path) -> bool {
    match File::open(run.join("lock")) {
        Ok(lock) => lock.try_lock().is_err(),
        Err(error) => error.kind() != std::io::ErrorKind::NotFound,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_folders_of_dead_runs_are_swept_and_a_live_ones_is_not() {
        let parent = tempfile::tempdir().unwrap();
        let dead =
            [("run-killed", "lock"), ("run-half-deleted", "gameplay-0")].map(|(run, file)| {
                let run = parent.path().join(run);
                fs::create_dir(&run).unwrap();
                fs::write(run.join(file), "").unwrap();
                run
            });
        let live = RunFolder::within(parent.path()).unwrap();
        let _next = RunFolder::within(parent.path()).unwrap();
        assert_eq!(dead.map(|run| run.exists()), [false, false]);
        assert!(live.path().exists());
    }
}
