//! What is at a path, known by its content. A date only says when it need not be read again.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::platform;

/// On the coarsest file systems, two writes this far apart can leave the same date.
const COARSEST_CLOCK: Duration = Duration::from_secs(2);
/// No asset may be larger. A file that is counts as changed whenever it is written.
const MAX_READ_BYTES: u64 = 64 << 20;

/// A file, the list of files under a folder, or nothing, as it was at one moment.
#[derive(Clone, Copy, Debug, Default)]
pub struct Look {
    /// A hash of the content.
    pub digest: u64,
    /// Only a file has one.
    stamp: Option<Stamp>,
    /// Whether any later write is sure to change the stamp.
    is_settled: bool,
}

/// What differs after a file is written or replaced, even with the same bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Stamp {
    len: u64,
    changed: SystemTime,
    identity: u64,
}

impl Look {
    pub fn at(path: &Path) -> Self {
        Self::take(path, |_| None)
    }

    /// Cheaper, where only [`Self::again`] and `==` are wanted: it leaves most files unread.
    pub fn glance(path: &Path) -> Self {
        Self::take(path, |now| now.is_settled.then_some(0))
    }

    /// The same path, as it is now.
    pub fn again(&self, path: &Path) -> Self {
        Self::take(path, |now| (self.is_settled && self.stamp == now.stamp).then_some(self.digest))
    }

    /// Whether this is of a file that has not been written since, as far as its stamp can tell.
    pub fn is_unwritten(&self, path: &Path) -> bool {
        self.stamp.is_some() && self.stamp == Self::take(path, |_| Some(0)).stamp
    }

    /// The same, but with a folder counted as nothing.
    pub fn of_file(self) -> Self {
        if self.stamp.is_some() { self } else { Self::default() }
    }

    /// When the file was last written or put in place, whatever date it was given.
    pub fn changed_at(&self) -> Option<SystemTime> {
        self.stamp.map(|stamp| stamp.changed)
    }

    fn take(path: &Path, known_digest: impl Fn(&Self) -> Option<u64>) -> Self {
        match path.metadata() {
            Ok(file) if file.is_file() => {
                let (changed, identity) = platform::last_change(&file);
                let look = Self {
                    digest: 0,
                    stamp: Some(Stamp { len: file.len(), changed, identity }),
                    is_settled: changed.elapsed().is_ok_and(|age| age > COARSEST_CLOCK),
                };
                let digest = known_digest(&look).or_else(|| match file.len() {
                    ..=MAX_READ_BYTES => digest_of_file(path).ok(),
                    _ => Some(digest_of(look.stamp)),
                });
                Self { digest: digest.unwrap_or_default(), ..look }
            }
            Ok(folder) if folder.is_dir() => {
                let files = Tree::under(path).files;
                let names: Vec<_> = files.iter().map(|file| file.strip_prefix(path).ok()).collect();
                Self { digest: digest_of(names), ..Self::default() }
            }
            _ => Self::default(),
        }
    }
}

/// Equal if nothing has been written in between.
impl PartialEq for Look {
    fn eq(&self, other: &Self) -> bool {
        (self.stamp, self.digest) == (other.stamp, other.digest)
    }
}

pub fn digest_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn digest_of_file(path: &Path) -> std::io::Result<u64> {
    let (mut file, mut hasher) = (BufReader::new(File::open(path)?), DefaultHasher::new());
    while let chunk @ [_, ..] = file.fill_buf()? {
        hasher.write(chunk);
        let len = chunk.len();
        file.consume(len);
    }
    Ok(hasher.finish())
}

/// All that is under a folder, through links, but for litter and build folders. It is sorted.
#[derive(Default)]
pub struct Tree {
    /// The folder itself comes first.
    pub folders: Vec<PathBuf>,
    pub files: Vec<PathBuf>,
}

impl Tree {
    /// Empty, unless `path` is a folder.
    pub fn under(path: &Path) -> Self {
        let mut tree = Self::default();
        tree.enter(path, &mut Vec::new());
        tree
    }

    /// `above` holds the folders that led here, since a link can lead back to one of them.
    fn enter(&mut self, folder: &Path, above: &mut Vec<PathBuf>) -> Option<()> {
        let entries = fs::read_dir(folder).ok()?;
        above.push(platform::real_path(folder).ok().filter(|real| !above.contains(real))?);
        self.folders.push(folder.to_owned());
        let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
        paths.sort();
        for path in paths.into_iter().filter(|path| !is_litter(path)) {
            if !path.is_dir() {
                self.files.push(path);
            } else if !path.join("CACHEDIR.TAG").exists() {
                self.enter(&path, above);
            }
        }
        above.pop().map(drop)
    }
}

/// Whether this is hidden, or an editor's swap, lock or backup file.
pub fn is_litter(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(['.', '#']) || name.ends_with('~')
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn other_bytes_under_the_same_size_and_date_are_seen() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let looks = ["one", "two", "one"].map(|text| {
            fs::write(&file, text).unwrap();
            file.as_file().set_modified(SystemTime::UNIX_EPOCH).unwrap();
            Look::at(file.path())
        });
        assert_ne!(looks[0], looks[1]);
        assert_eq!(looks[1].again(file.path()).digest, looks[0].digest);
    }

    #[test]
    fn a_huge_file_is_known_by_its_stamp() {
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len(1 << 30).unwrap();
        let look = Look::at(file.path());
        assert_eq!(look.digest, digest_of(look.stamp));
    }

    #[test]
    fn a_tree_follows_links_but_not_in_circles_and_leaves_out_litter_and_builds() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name| folder.path().join(name);
        for file in ["top/a", "top/a~", "top/target/CACHEDIR.TAG", "far/b"] {
            fs::create_dir_all(at(file).parent().unwrap()).unwrap();
            fs::write(at(file), "").unwrap();
        }
        std::os::unix::fs::symlink("../far", at("top/near")).unwrap();
        std::os::unix::fs::symlink("../top", at("far/back")).unwrap();
        assert_eq!(Tree::under(&at("top")).files, [at("top/a"), at("top/near/b")]);
    }
}
