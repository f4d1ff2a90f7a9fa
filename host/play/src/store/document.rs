//! The one policy for a stored value: write only what this game has changed, under a lock, merged
//! into what is there now.

use std::io;
use std::path::Path;

use hotshot_world::{Files, Lineage, Problem, Progress, Table, TomlFile, Unreadable};

use super::{EDITS_FILE, PROGRESS_FILE, Storage};

/// The format of the TOML files that is written, and the newest that is read.
const VERSION: u64 = 1;

/// The contents of one of a player's files.
pub trait Document: Clone + Default + Send + 'static {
    const FILE: &str;

    fn read(bytes: &[u8]) -> Result<Self, Unreadable>;
    fn write(&self) -> Vec<u8>;

    /// Takes over what a game has changed between two moments, and keeps the rest as it is.
    fn merge(&mut self, before: &Self, after: &Self) -> Result<(), String>;

    /// Where to keep a copy of the file before it becomes `next`.
    fn backup(&self, _next: &Self) -> Option<&'static str> {
        None
    }
}

/// This game's side of a document.
#[derive(Default)]
pub struct Kept<T> {
    /// This game's value when it last read or wrote the file. `None` if it could not read it: then
    /// it cannot tell what it has changed, and writes nothing.
    known: Option<T>,
    /// Its value now, until that is written.
    pub wanted: Option<T>,
}

impl<T: Document> Kept<T> {
    pub fn open(storage: &dyn Storage, say: &dyn Fn(String)) -> Self {
        // Only setting a file aside takes the lock, so that a read-only folder can be read.
        let found = storage.read(T::FILE).and_then(|bytes| match bytes.map(|it| T::read(&it)) {
            None => Ok(None),
            Some(Ok(value)) => Ok(Some(value)),
            Some(Err(_)) => {
                storage.lock(T::FILE).and_then(|_lock| Ok(take(storage, say)?.map(|it| it.0)))
            }
        });
        let known = found.inspect_err(|error| say(not_kept(storage, T::FILE, error))).ok();
        Self { known: known.map(Option::unwrap_or_default), wanted: None }
    }

    /// What was read.
    pub fn value(&self) -> T {
        self.known.clone().unwrap_or_default()
    }

    /// Writes what is wanted. False if that is to be tried again.
    pub fn save(&mut self, storage: &dyn Storage, say: &dyn Fn(String)) -> bool {
        let (Some(known), Some(wanted)) = (&self.known, &self.wanted) else { return true };
        let written = storage.lock(T::FILE).and_then(|_lock| {
            let Some((theirs, old)) = take::<T>(storage, say)? else {
                return storage.write(T::FILE, &wanted.write());
            };
            let mut merged = theirs.clone();
            merged.merge(known, wanted).map_err(io::Error::other)?;
            theirs.backup(&merged).map_or(Ok(()), |backup| storage.write(backup, &old))?;
            let new = merged.write();
            if new == old { Ok(()) } else { storage.write(T::FILE, &new) }
        });
        match &written {
            Ok(()) => self.known = self.wanted.take(),
            Err(error) => say(not_kept(storage, T::FILE, error)),
        }
        written.is_ok()
    }
}

pub fn not_kept(storage: &dyn Storage, file: &str, error: &io::Error) -> String {
    format!("{}: {error}; changes will last until you quit", storage.place(file))
}

/// Reads the file, or moves it out of the way if it is damaged. An error means that it may be sound,
/// and must be left as it is. The caller holds the lock.
fn take<T: Document>(
    storage: &dyn Storage,
    say: &dyn Fn(String),
) -> io::Result<Option<(T, Vec<u8>)>> {
    let Some(bytes) = storage.read(T::FILE)? else { return Ok(None) };
    match T::read(&bytes) {
        Ok(value) => Ok(Some((value, bytes))),
        Err(Unreadable::Newer(cause)) => Err(io::Error::other(cause)),
        Err(Unreadable::Damaged(cause)) => {
            let (place, aside) = (storage.place(T::FILE), storage.set_aside(T::FILE)?);
            say(format!("{place}: {cause}; the damaged file is set aside as {aside}"));
            Ok(None)
        }
    }
}

/// Reads a TOML file that starts with its version.
pub fn read_toml<T: Document>(
    bytes: &[u8],
    read: fn(&TomlFile) -> Result<T, Problem>,
) -> Result<T, Unreadable> {
    let damaged = |Problem { line, message, .. }| {
        Unreadable::Damaged(
            line.map(|line| format!("line {line}: ")).unwrap_or_default() + &message,
        )
    };
    let files = Table::default();
    files.put(T::FILE, bytes);
    let file = files.toml(Path::new(T::FILE)).map_err(damaged)?;
    match file.values().get("version").and_then(|version| version.as_u64()) {
        Some(VERSION) => read(&file).map_err(damaged),
        Some(newer) if newer > VERSION => Err(Unreadable::Newer(format!(
            "a newer Hotshot wrote this in format {newer}, and this one knows {VERSION}, so it is \
             left untouched"
        ))),
        _ => Err(Unreadable::Damaged(format!("expected `version = {VERSION}`"))),
    }
}

pub fn write_toml(text: &str) -> Vec<u8> {
    format!("version = {VERSION}\n{text}").into()
}

impl Document for Progress {
    const FILE: &str = PROGRESS_FILE;

    fn read(bytes: &[u8]) -> Result<Self, Unreadable> {
        Self::from_save(bytes)
    }

    fn write(&self) -> Vec<u8> {
        self.to_save()
    }

    fn merge(&mut self, before: &Self, after: &Self) -> Result<(), String> {
        self.merge(before, after)
    }

    /// An edit may have been a mistake.
    fn backup(&self, next: &Self) -> Option<&'static str> {
        (!self.has_same_types(next)).then_some("persistent.before-edit.save")
    }
}

impl Document for Lineage {
    const FILE: &str = EDITS_FILE;

    fn read(bytes: &[u8]) -> Result<Self, Unreadable> {
        let guessed = |cause| format!("{cause}; earlier edits will be guessed at");
        Self::parse(bytes).map_err(|cause| Unreadable::Damaged(guessed(cause)))
    }

    fn write(&self) -> Vec<u8> {
        self.to_json().into()
    }

    /// Two games of one project see the same edits.
    fn merge(&mut self, _: &Self, after: &Self) -> Result<(), String> {
        self.clone_from(after);
        Ok(())
    }
}
