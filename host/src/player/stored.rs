//! A value that is kept in a file, which another running game may change too.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use hotshot_world::{Disk, Files, Problem, TomlFile, clear_half_written, write_atomically};

use super::profile::Messages;

/// The format that is written, and the newest that is read.
const VERSION: u64 = 1;

/// The contents of one of a player's files.
pub(crate) trait Contents: Clone + Default + PartialEq {
    const FILE: &str;
    type Change;

    fn apply(&mut self, change: &Self::Change);
    fn read(file: &TomlFile) -> Result<Self, Problem>;
    /// The text of the file, after its version.
    fn write(&self) -> String;
}

pub(super) struct Stored<T: Contents> {
    folder: Option<PathBuf>,
    value: T,
    /// Changes that `value` has and the file lacks. They are made again on whatever the file holds
    /// by then, which keeps what other games have written.
    unsaved: Vec<T::Change>,
}

enum Found<T> {
    Nothing,
    Good(T),
    Damaged(Problem),
}

impl<T: Contents> Stored<T> {
    pub fn open(folder: Option<PathBuf>, model: Option<PathBuf>, messages: &mut Messages) -> Self {
        let mut stored = Self { folder, value: T::default(), unsaved: Vec::new() };
        if let Some(folder) = &stored.folder {
            clear_half_written(folder);
            // Only setting a file aside takes the lock, so a read-only profile can be read.
            let value = look(folder).and_then(|found| match found {
                Found::Nothing => Ok(model.and_then(|model| copy_of(&model, messages))),
                Found::Good(value) => Ok(Some(value)),
                Found::Damaged(_) => lock(folder).and_then(|_lock| take(folder, messages)),
            });
            match value {
                Ok(value) => stored.value = value.unwrap_or_default(),
                Err(error) => messages.say(not_kept::<T>(folder, &error)),
            }
        }
        stored
    }

    pub fn get(&self) -> &T {
        &self.value
    }

    pub fn change(&mut self, change: T::Change, messages: &mut Messages) {
        self.value.apply(&change);
        if let Some(folder) = self.folder.clone() {
            self.unsaved.push(change);
            if let Err(error) = self.save(&folder, messages) {
                messages.say(not_kept::<T>(&folder, &error));
            }
        }
    }

    fn save(&mut self, folder: &Path, messages: &mut Messages) -> io::Result<()> {
        fs::create_dir_all(folder)?;
        let _lock = lock(folder)?;
        let on_disk: Option<T> = take(folder, messages)?;
        let merged = on_disk.clone().map(|mut value| {
            self.unsaved.iter().for_each(|change| value.apply(change));
            value
        });
        let value = merged.unwrap_or_else(|| self.value.clone());
        if on_disk.as_ref() != Some(&value) {
            let text = format!("version = {VERSION}\n{}", value.write());
            write_atomically(&folder.join(T::FILE), text.as_bytes())?;
        }
        self.value = value;
        self.unsaved.clear();
        Ok(())
    }
}

/// What the file in someone else's folder holds. Whatever is wrong with it, it is left as it is.
fn copy_of<T: Contents>(folder: &Path, messages: &mut Messages) -> Option<T> {
    clear_half_written(folder);
    match look(folder) {
        Ok(Found::Good(value)) => return Some(value),
        Ok(Found::Nothing) => {}
        Ok(Found::Damaged(problem)) => {
            messages.say(format!("{problem}; this run does without the damaged file"))
        }
        Err(error) => messages.say(format!("{}: {error}", folder.join(T::FILE).display())),
    }
    None
}

fn not_kept<T: Contents>(folder: &Path, error: &io::Error) -> String {
    format!("{}: {error}; changes will last until you quit", folder.join(T::FILE).display())
}

/// Reads the file. An error means that it may be sound, and must be left as it is.
fn look<T: Contents>(folder: &Path) -> io::Result<Found<T>> {
    let path = folder.join(T::FILE);
    match path.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Found::Nothing),
        Err(error) => return Err(error),
        Ok(metadata) if !metadata.is_file() => return Err(io::Error::other("not a regular file")),
        Ok(_) => drop(File::open(&path)?),
    }
    let file = match Disk::new(folder).toml(Path::new(T::FILE)) {
        Ok(file) => file,
        Err(problem) => return Ok(Found::Damaged(problem)),
    };
    match file.values().get("version").and_then(|version| version.as_u64()) {
        Some(VERSION) => Ok(T::read(&file).map_or_else(Found::Damaged, Found::Good)),
        Some(newer) if newer > VERSION => Err(io::Error::other(format!(
            "a newer Hotshot wrote this in format {newer}, and this one knows {VERSION}, so it is \
             left untouched"
        ))),
        _ => {
            let expected = format!("expected `version = {VERSION}`");
            Ok(Found::Damaged(file.problem(&["version".into()], expected)))
        }
    }
}

/// Reads the file, and moves it out of the way if it is damaged. The caller holds the lock.
fn take<T: Contents>(folder: &Path, messages: &mut Messages) -> io::Result<Option<T>> {
    match look(folder)? {
        Found::Nothing => Ok(None),
        Found::Good(value) => Ok(Some(value)),
        Found::Damaged(problem) => {
            let aside = set_aside(&folder.join(T::FILE))?;
            messages
                .say(format!("{problem}; the damaged file is set aside as {}", aside.display()));
            Ok(None)
        }
    }
}

/// Renames a file to `NAME.damaged-1`, or the next free number.
pub(super) fn set_aside(file: &Path) -> io::Result<PathBuf> {
    let aside = (1..u32::MAX)
        .map(|number| file.with_added_extension(format!("damaged-{number}")))
        .find(|path| path.symlink_metadata().is_err())
        .ok_or(ErrorKind::AlreadyExists)?;
    fs::rename(file, &aside).map(|()| aside)
}

/// Keeps other games out of `folder` until the result is dropped.
fn lock(folder: &Path) -> io::Result<File> {
    let file = File::options().create(true).append(true).read(true).open(folder.join(".lock"))?;
    // Not a blocking lock: the game that holds it may be stopped in a debugger.
    for _ in 0..1000 {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(1)),
            // Some network drives have no locks, and saving without one beats not saving.
            Ok(()) | Err(TryLockError::Error(_)) => return Ok(file),
        }
    }
    Err(io::Error::other("another Hotshot keeps it locked"))
}
