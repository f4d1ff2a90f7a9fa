//! The file of a game's `Persistent` resources. It is a save that has nothing else in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use hotshot_world::State;

use super::autosave::Autosave;
use super::stored::set_aside;

const FILE: &str = "persistent.save";

pub struct Progress {
    file: PathBuf,
    /// What the file holds, or is about to.
    kept: Option<State>,
    writer: Option<Autosave>,
}

impl Progress {
    /// Reads the file in `folder` or, if there is none yet, the one in `model`. A damaged one is set
    /// aside. One that cannot be read just now, or is of a newer format, is left as it is, and then
    /// nothing will be written.
    pub fn open(folder: &Path, model: &Path, warnings: &mut Vec<String>) -> Option<Self> {
        let own = folder.join(FILE);
        let source = [own.clone(), model.join(FILE)].into_iter().find(|file| file.exists());
        let kept = match source.as_deref().map(State::load).transpose() {
            Ok(kept) => kept,
            Err(problem) if source.as_ref() != Some(&own) => {
                warnings.push(problem.to_string());
                None
            }
            Err(problem) => {
                let is_damaged =
                    fs::File::open(&own).is_ok() && !problem.message.contains("newer Hotshot");
                let aside = is_damaged.then(|| set_aside(&own).ok()).flatten();
                warnings.push(match &aside {
                    Some(aside) => format!("{problem}; it is set aside as {}", aside.display()),
                    None => format!("{problem}; progress will last until you quit"),
                });
                aside.map(|_| None)?
            }
        };
        Some(Self { file: own, kept, writer: None })
    }

    pub fn file(&self) -> &Path {
        &self.file
    }

    pub fn stored(&self) -> Option<&State> {
        self.kept.as_ref()
    }

    /// When this world's progress is to be written, if it is new.
    pub fn due(&self, world: &State) -> Option<Instant> {
        // Code that declares none, perhaps for a moment, leaves the file alone.
        if !world.schema().pools.iter().any(|pool| pool.is_persistent()) {
            return None;
        }
        let kept = self.kept.as_ref().filter(|kept| world.has_persistent_part(kept));
        match &self.writer {
            Some(writer) => writer.due(|saved| kept.is_some_and(|kept| kept.revision() == saved)),
            None => kept.is_none().then(Instant::now),
        }
    }

    /// Writes it, on another thread. Returns an earlier failure.
    pub fn keep(&mut self, world: &State, now: Instant) -> Option<String> {
        if self.due(world).is_some_and(|due| due <= now || self.writer.is_none()) {
            let part = world.persistent_part("", 0).ok()?;
            // An edit may have dropped values, which a later run could not bring back.
            if self.kept.as_ref().is_some_and(|kept| kept.schema() != part.schema()) {
                fs::copy(&self.file, self.file.with_extension("before-edit.save")).ok();
            }
            let writer = self.writer.get_or_insert_with(|| Autosave::prompt(self.file.clone()));
            writer.save(self.kept.insert(part), now);
        }
        self.writer.as_ref()?.failure()
    }

    /// Writes the last of it, and waits until that is on disk.
    pub fn finish(mut self, world: Option<&State>) -> Result<(), String> {
        let failure = world.and_then(|world| self.keep(world, self.due(world)?));
        self.writer.zip(self.kept).map_or(Ok(()), |(writer, kept)| writer.finish(&kept))?;
        failure.map_or(Ok(()), Err)
    }
}
