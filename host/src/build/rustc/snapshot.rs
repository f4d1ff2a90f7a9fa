//! The files that one version of gameplay was compiled from. They outlast the next save, so that
//! the lines of older code can still be found.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use crate::build::watch::Look;

/// Snapshots share the files that did not change between them.
#[derive(Clone, Default)]
pub struct Snapshot(Arc<[Arc<Source>]>);

struct Source {
    path: PathBuf,
    look: Look,
    bytes: Vec<u8>,
}

impl Snapshot {
    /// The next one, of files that looked like this. `None` if one of them no longer does.
    pub fn next(&self, files: impl Iterator<Item = (PathBuf, Look)>) -> Option<Self> {
        let sources = files.map(|(path, look)| {
            if let Some(known) =
                self.0.iter().find(|it| it.look.digest == look.digest && it.path == path)
            {
                return Some(known.clone());
            }
            let bytes = fs::read(&path).ok().filter(|_| look.again(&path).digest == look.digest)?;
            Some(Arc::new(Source { path, look, bytes }))
        });
        sources.collect::<Option<_>>().map(Self)
    }

    /// The same files, as they are saved now.
    pub fn again(&self) -> Option<Self> {
        self.next(self.0.iter().map(|it| (it.path.clone(), it.look.again(&it.path))))
    }

    /// One line of a file, counted from 1.
    pub fn line(&self, file: &Path, line: u32) -> Option<String> {
        let text = String::from_utf8_lossy(&self.0.iter().find(|it| it.path == file)?.bytes);
        Some(text.lines().nth(line.checked_sub(1)? as usize)?.trim().to_owned())
    }

    /// Writes each file where [`mirrored`] says.
    pub fn write(&self, folder: &Path) -> io::Result<()> {
        self.0.iter().try_for_each(|source| {
            let path = mirrored(folder, &source.path);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(path, &source.bytes)
        })
    }
}

impl PartialEq for Snapshot {
    fn eq(&self, other: &Self) -> bool {
        let is_same = |(a, b): (&Arc<Source>, &Arc<Source>)| {
            a.look.digest == b.look.digest && a.path == b.path
        };
        self.0.len() == other.0.len() && self.0.iter().zip(other.0.iter()).all(is_same)
    }
}

/// An absolute path, with `folder` as its root. So the files can name each other as they did.
pub fn mirrored(folder: &Path, path: &Path) -> PathBuf {
    let steps =
        path.components().filter(|it| matches!(it, Component::Normal(_) | Component::ParentDir));
    folder.components().chain(steps).collect()
}
