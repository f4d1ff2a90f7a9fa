//! Private copies of libraries.
//!
//! The host never loads the file that the compiler writes. A system loader hands back the old code
//! for a path that it has seen, Windows locks a loaded file, and writing over one crashes its user.

use std::env::consts::DLL_SUFFIX;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Seek;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, bail, ensure};
use object::{Object, ObjectSegment};

use super::RunFolder;

const MAX_LIBRARY_BYTES: u64 = 1 << 30;

/// A whole library under a name that no other will have. Dropping it deletes the file.
pub struct LibraryCopy {
    path: PathBuf,
    /// The library and those that it needs. They are held open, so as to outlive their names.
    files: Vec<(PathBuf, File)>,
    own_folder: Option<PathBuf>,
}

impl LibraryCopy {
    /// Copies a library into `folder`, and checks the copy: the original may still be changing.
    pub fn of(original: &Path, folder: &Path) -> anyhow::Result<Self> {
        let metadata =
            original.metadata().with_context(|| format!("cannot read {}", original.display()))?;
        ensure!(metadata.is_file(), "{} is not a file", original.display());
        ensure!(
            metadata.len() <= MAX_LIBRARY_BYTES,
            "{} is larger than the limit of 1 GiB",
            original.display()
        );
        Self::fetch(original, folder, |to| fs::copy(original, to).map(drop))
    }

    /// The same for a library that is in `folder` already, and only needs its new name.
    pub fn renamed(original: &Path, folder: &Path) -> anyhow::Result<Self> {
        Self::fetch(original, folder, |to| fs::rename(original, to))
    }

    fn fetch(
        original: &Path,
        folder: &Path,
        fetch: impl FnOnce(&Path) -> std::io::Result<()>,
    ) -> anyhow::Result<Self> {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let number = COUNT.fetch_add(1, Ordering::Relaxed);
        let name = format!("gameplay-{number}");
        // Windows looks for a library's symbols beside it, under a name that every build has.
        let own_folder = cfg!(windows).then(|| folder.join(&name));
        let path = own_folder.as_deref().unwrap_or(folder).join(name + DLL_SUFFIX);
        let mut copy = Self { path: path.clone(), files: Vec::new(), own_folder };
        RunFolder::restore(folder);
        copy.own_folder.iter().try_for_each(fs::create_dir)?;
        let file = fetch(&path).and_then(|()| File::open(&path));
        copy.files
            .push((path, file.with_context(|| format!("cannot copy {}", original.display()))?));
        let symbols = check_whole(&copy.path)
            .with_context(|| format!("{} is not a whole library", original.display()))?;
        // Without them it runs all the same.
        symbols.map(|name| fs::copy(symbols_of(original), copy.path.with_file_name(name)));
        Ok(copy)
    }

    /// Adds copies of the shared libraries that it needs, which the next build may write over too.
    pub fn needing(mut self, libraries: &[PathBuf]) -> anyhow::Result<Self> {
        for library in libraries {
            let folder = folder_of_needs(&self.path);
            let path = folder.join(library.file_name().unwrap_or_default());
            let file = fs::create_dir_all(folder)
                .and_then(|()| fs::copy(library, &path))
                .and_then(|_| File::open(&path))
                .with_context(|| format!("cannot copy {}", library.display()))?;
            self.files.push((path, file));
        }
        Ok(self)
    }

    /// Where it is. If it has been deleted, it is put back first.
    pub fn path(&self) -> &Path {
        for (path, file) in self.files.iter().filter(|(path, _)| !path.exists()) {
            self.path.parent().inspect(|folder| RunFolder::restore(folder));
            if let Err(error) = put_back(file, path) {
                log::warn!("{} was deleted, and cannot be put back: {error}", path.display());
            }
        }
        &self.path
    }
}

/// Where Microsoft's linker puts the symbols of a library. Other linkers leave them inside.
pub fn symbols_of(library: &Path) -> PathBuf {
    library.with_extension("pdb")
}

/// Where the libraries that a copy needs are, under their own names.
pub(super) fn folder_of_needs(copy: &Path) -> PathBuf {
    copy.with_extension("needs")
}

fn put_back(mut file: &File, path: &Path) -> std::io::Result<u64> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    file.rewind()?;
    std::io::copy(&mut file, &mut File::create_new(path)?)
}

impl Drop for LibraryCopy {
    fn drop(&mut self) {
        self.files.clear();
        // Windows refuses while it is loaded; then the next run's sweep gets it.
        fs::remove_file(&self.path).ok();
        fs::remove_dir_all(folder_of_needs(&self.path)).ok();
        self.own_folder.as_ref().map(fs::remove_dir_all);
    }
}

/// A system loader does not check: it maps a short file, and dies of SIGBUS on the missing part.
/// Returns the name of its file of symbols, if it has one.
fn check_whole(path: &Path) -> anyhow::Result<Option<OsString>> {
    let file = File::open(path)?;
    let len = file.metadata()?.len();
    let reader = object::ReadCache::new(file);
    // A browser checks its own.
    if object::ReadRef::read_bytes_at(&reader, 0, 4) == Ok(b"\0asm") {
        return Ok(None);
    }
    let library =
        object::File::parse(&reader).context("it is cut short, or it is another kind of file")?;
    for (start, size) in library.segments().map(|segment| segment.file_range()) {
        if start.saturating_add(size) > len {
            bail!("it is cut short at {len} bytes");
        }
    }
    let symbols = library.pdb_info().ok().flatten().and_then(|it| str::from_utf8(it.path()).ok());
    Ok(symbols.and_then(|path| Path::new(path).file_name()).map(OsString::from))
}
