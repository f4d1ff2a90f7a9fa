//! Private copies of libraries.
//!
//! The host never loads the file that the compiler writes. A system loader hands back the old code
//! for a path that it has seen, Windows locks a loaded file, and writing over one crashes its user.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, bail, ensure};
use object::{Object, ObjectSegment};
use tempfile::TempDir;

const MAX_LIBRARY_BYTES: u64 = 1 << 30;

/// This run's own folder. It is locked while the run lasts, so that the next run can tell what a
/// killed one left behind.
pub struct Copies {
    // Before `folder`: Windows cannot delete an open file.
    _lock: File,
    folder: TempDir,
    count: AtomicU64,
}

/// A whole library under a name that no other will have. Dropping it deletes the file.
pub struct LibraryCopy {
    path: PathBuf,
    _folder: Arc<Copies>,
}

impl Copies {
    /// A folder in the user's cache, which unlike `/tmp` can be trusted to allow running code.
    pub fn new() -> anyhow::Result<Arc<Self>> {
        let cache = directories::ProjectDirs::from("", "", "Hotshot")
            .map(|folders| folders.cache_dir().join("runs"));
        let in_cache = cache.and_then(|cache| Self::within(&cache).ok());
        let temporary = std::env::temp_dir().join("hotshot-runs");
        let copies = in_cache.map_or_else(|| Self::within(&temporary), Ok);
        Ok(Arc::new(
            copies.with_context(|| format!("cannot make a folder in {}", temporary.display()))?,
        ))
    }

    fn within(parent: &Path) -> std::io::Result<Self> {
        fs::create_dir_all(parent)?;
        // Held so that no other host sweeps our folder away before it is locked.
        let turn = File::create(parent.join("lock"))?;
        turn.lock()?;
        for run in fs::read_dir(parent)?.flatten().map(|entry| entry.path()) {
            if File::open(run.join("lock")).is_ok_and(|lock| lock.try_lock().is_ok()) {
                fs::remove_dir_all(run).ok();
            }
        }
        let mut builder = tempfile::Builder::new();
        crate::platform::keep_private(&mut builder);
        let folder = builder.prefix("run-").tempdir_in(parent)?;
        let lock = File::create(folder.path().join("lock"))?;
        lock.lock()?;
        Ok(Self { _lock: lock, folder, count: AtomicU64::new(0) })
    }

    /// The folder, for other files that should not outlast the run.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Copies a library, and checks the copy: the original may still be changing.
    pub fn copy(self: &Arc<Self>, original: &Path) -> anyhow::Result<LibraryCopy> {
        let metadata =
            original.metadata().with_context(|| format!("cannot read {}", original.display()))?;
        ensure!(metadata.is_file(), "{} is not a file", original.display());
        ensure!(
            metadata.len() <= MAX_LIBRARY_BYTES,
            "{} is larger than the limit of 1 GiB",
            original.display()
        );
        self.take_in(original, |to| fs::copy(original, to).map(drop))
    }

    /// The same for a library that was built in this folder, which only needs its new name.
    pub fn rename(self: &Arc<Self>, original: &Path) -> anyhow::Result<LibraryCopy> {
        self.take_in(original, |to| fs::rename(original, to))
    }

    fn take_in(
        self: &Arc<Self>,
        original: &Path,
        fetch: impl FnOnce(&Path) -> std::io::Result<()>,
    ) -> anyhow::Result<LibraryCopy> {
        let name = format!(
            "gameplay-{}{}",
            self.count.fetch_add(1, Ordering::Relaxed),
            std::env::consts::DLL_SUFFIX
        );
        let copy = LibraryCopy { path: self.folder().join(name), _folder: self.clone() };
        fetch(&copy.path).with_context(|| format!("cannot copy {}", original.display()))?;
        check_whole(&copy.path)
            .with_context(|| format!("{} is not a whole library", original.display()))?;
        Ok(copy)
    }
}

/// A system loader does not check: it maps a short file, and dies of SIGBUS on the missing part.
fn check_whole(path: &Path) -> anyhow::Result<()> {
    let file = File::open(path)?;
    let len = file.metadata()?.len();
    let reader = object::ReadCache::new(file);
    let library =
        object::File::parse(&reader).context("it is cut short, or it is another kind of file")?;
    for (start, size) in library.segments().map(|segment| segment.file_range()) {
        if start.saturating_add(size) > len {
            bail!("it is cut short at {len} bytes");
        }
    }
    Ok(())
}

impl LibraryCopy {
    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for LibraryCopy {
    fn drop(&mut self) {
        // Windows refuses while it is loaded; then the next run's sweep gets it.
        fs::remove_file(&self.path).ok();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dead_runs_folder_is_swept_and_a_live_ones_is_not() {
        let parent = tempfile::tempdir().unwrap();
        let dead = parent.path().join("run-dead");
        fs::create_dir(&dead).unwrap();
        fs::write(dead.join("lock"), "").unwrap();
        let live = Copies::within(parent.path()).unwrap();
        let _next = Copies::within(parent.path()).unwrap();
        assert!(!dead.exists());
        assert!(live.folder().exists());
    }
}
