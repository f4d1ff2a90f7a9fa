//! Writes users' files so that a crash or a full disk leaves the old contents whole.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

const PREFIX: &str = ".writing-";

/// Replaces the file at `path` with `bytes`, all at once. Its folder must exist.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Through a symbolic link, not over it: people link their settings into a repository.
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let old = path.metadata().ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::other("it is not a regular file"));
    }
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    clear_half_written(folder);
    let mut new = tempfile::Builder::new().prefix(PREFIX).make_in(folder, |path| {
        let file = File::create_new(path)?;
        // The lock tells it from a leftover. If it was swept away just before, another name is tried.
        file.lock().ok();
        if path.exists() { Ok(file) } else { Err(io::ErrorKind::AlreadyExists.into()) }
    })?;
    new.write_all(bytes)?;
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
    }
    // Without this, a power cut could keep the rename and lose the contents.
    new.as_file().sync_all()?;
    // On Windows a lock also keeps readers out, unless it is a shared one.
    if cfg!(windows) {
        new.as_file().unlock().and_then(|()| new.as_file().lock_shared()).ok();
    }
    replace(new.path(), &path)?;
    new.disable_cleanup(true);
    Ok(())
}

/// Windows may refuse while a watcher or a virus scanner has the old file open, which is not for long.
fn replace(new: &Path, old: &Path) -> io::Result<()> {
    const DENIED_OR_IN_USE: [Option<i32>; 2] = [Some(5), Some(32)];
    let mut waits = (0..10).map(|tries| Duration::from_millis(2 << tries));
    loop {
        match fs::rename(new, old) {
            Err(error) if cfg!(windows) && DENIED_OR_IN_USE.contains(&error.raw_os_error()) => {
                let cause = format!("it is read-only, or another program keeps it open: {error}");
                std::thread::sleep(waits.next().ok_or(io::Error::new(error.kind(), cause))?);
            }
            outcome => return outcome,
        }
    }
}

/// Deletes what a program that was killed in [`write_atomically`] has left in a folder.
pub fn clear_half_written(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(file) = File::open(entry.path())
            && file.try_lock().is_ok()
        {
            fs::remove_file(entry.path()).ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_replaced_and_nothing_else_is_left() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        write_atomically(&path, b"a long first text").unwrap();
        write_atomically(&path, b"second").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"second");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        assert!(write_atomically(folder.path(), b"").is_err());
    }

    #[test]
    fn a_dead_writers_file_is_cleared_and_a_live_ones_is_not() {
        let folder = tempfile::tempdir().unwrap();
        let [dead, live] = [".writing-dead", ".writing-live"].map(|name| folder.path().join(name));
        fs::write(&dead, "half").unwrap();
        let writer = File::create(&live).unwrap();
        writer.lock().unwrap();
        write_atomically(&folder.path().join("a"), b"").unwrap();
        assert_eq!([dead.exists(), live.exists()], [false, true]);
    }

    #[test]
    fn a_file_is_replaced_while_a_reader_comes_and_goes() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        fs::write(&path, "old").unwrap();
        let reader = File::open(&path).unwrap();
        std::thread::scope(|scope| {
            let writer = scope.spawn(|| write_atomically(&path, b"new"));
            std::thread::sleep(Duration::from_millis(100));
            drop(reader);
            writer.join().unwrap().unwrap();
        });
        assert_eq!(fs::read(&path).unwrap(), b"new");
    }

    #[cfg(unix)]
    #[test]
    fn a_link_stays_a_link() {
        let folder = tempfile::tempdir().unwrap();
        let (real, link) = (folder.path().join("real"), folder.path().join("link"));
        fs::write(&real, "old").unwrap();
        std::os::unix::fs::symlink(&real, &link).unwrap();
        write_atomically(&link, b"new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(real).unwrap(), b"new");
    }
}
