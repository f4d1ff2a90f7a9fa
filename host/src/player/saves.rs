//! What is kept of a project from one run to the next: its autosave, its quick-save, and the record
//! of its edits by which those are opened.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Instant;
use std::{fs, io};

use hotshot_world::{Catalog, Code, Lineage, Mode, Simulation};
use hotshot_world::{clear_half_written, read_bytes, write_atomically};

use super::Folders;
use super::autosave::Autosave;
use crate::project::Project;

const NO_HOME: &str = "there is no home folder to keep saves in";
const MAX_RECORD_BYTES: u64 = 64 << 20;

pub struct Saves {
    folder: Option<PathBuf>,
    autosave: Option<Autosave>,
    /// Where the lineage is kept. Runs with a window and without share it.
    record: Option<PathBuf>,
    recorded: Lineage,
    recording: Option<JoinHandle<()>>,
}

impl Saves {
    /// Clears up after a killed run, and reads what is known of the project's edits.
    pub fn open(project: &Project, has_window: bool) -> (Self, Lineage) {
        let folder = Self::folder(&project.identity, has_window);
        let edits = Folders::of_run(true).map(|it| it.of_project("edits", &project.identity));
        let data = Catalog::FOLDERS.map(|folder| project.root.join(folder));
        let others = Self::folder(&project.identity, !has_window);
        [&folder, &others, &edits]
            .into_iter()
            .flatten()
            .chain(&data)
            .chain([&project.root])
            .for_each(|it| clear_half_written(it));

        let record = edits.map(|folder| folder.join("edits.json"));
        let read = record.as_deref().filter(|file| file.exists()).and_then(|file| {
            let bytes = read_bytes(Path::new(""), file, MAX_RECORD_BYTES).map_err(|it| it.message);
            let lineage = bytes.and_then(|bytes| Lineage::parse(&bytes));
            lineage
                .inspect_err(|cause| {
                    log::warn!("{}: {cause}; earlier edits will be guessed at", file.display())
                })
                .ok()
        });
        let recorded = read.unwrap_or_else(|| Lineage::new(Arc::default()));
        (
            Self { folder, autosave: None, record, recorded: recorded.clone(), recording: None },
            recorded,
        )
    }

    fn folder(project: &Path, has_window: bool) -> Option<PathBuf> {
        Some(Folders::of_run(has_window)?.of_project("saves", project))
    }

    /// The autosave to resume from: that of this kind of run, or else that of the other kind.
    pub fn last_autosave(project: &Path, has_window: bool) -> Result<PathBuf, String> {
        Self::folder(project, has_window).ok_or(NO_HOME)?;
        let folders =
            [has_window, !has_window].into_iter().filter_map(|it| Self::folder(project, it));
        let found = folders.map(|folder| folder.join(Autosave::FILE)).find(|file| file.exists());
        Ok(found.ok_or("this project has no autosave yet")?)
    }

    /// The place of the quick-save.
    pub fn quick_save(&self) -> Result<PathBuf, String> {
        let folder = self.folder.as_ref().ok_or(NO_HOME)?;
        // If this fails, so does saving, with the reason.
        fs::create_dir_all(folder).ok();
        Ok(folder.join("quick.save"))
    }

    /// Starts to autosave a game, which may have been `resumed` from a file.
    pub fn start(&mut self, simulation: &mut Simulation<impl Code>, resumed: Option<&Path>) {
        // Watching a replay must not cost the user their own game.
        if let (Some(folder), false) = (&self.folder, matches!(simulation.mode(), Mode::Replay(_)))
        {
            let file = folder.join(Autosave::FILE);
            let is_ours = resumed == Some(&file);
            self.autosave = Some(Autosave::new(file, simulation.present(), is_ours));
        }
    }

    pub fn autosave_file(&self) -> Option<&Path> {
        self.autosave.as_ref().map(Autosave::file)
    }

    /// When [`keep_up`](Self::keep_up) will have a world to write.
    pub fn due(&self, simulation: &Simulation<impl Code>) -> Option<Instant> {
        self.autosave.as_ref()?.due(|revision| simulation.is_at(revision))
    }

    /// Writes what has changed, on other threads. Returns an earlier failure.
    pub fn keep_up(&mut self, simulation: &mut Simulation<impl Code>) -> Option<String> {
        self.record(simulation.catalog().lineage());
        let (now, due) = (Instant::now(), self.due(simulation));
        let autosave = self.autosave.as_mut()?;
        if due.is_some_and(|due| due <= now) {
            autosave.save(simulation.present(), now);
        }
        autosave.failure()
    }

    /// Writes the last world, and waits until everything is on disk.
    pub fn finish(&mut self, simulation: &mut Simulation<impl Code>) {
        self.record(simulation.catalog().lineage());
        self.recording.take().map(JoinHandle::join);
        if let Some(Err(error)) = self.autosave.take().map(|it| it.finish(simulation.present())) {
            log::warn!("{error}");
        }
    }

    fn record(&mut self, lineage: &Lineage) {
        let is_same_edition = lineage.edition() == self.recorded.edition();
        if is_same_edition && Arc::ptr_eq(lineage.schema(), self.recorded.schema()) {
            return;
        }
        let (lineage, before) =
            (lineage.clone(), std::mem::replace(&mut self.recorded, lineage.clone()));
        let (Some(file), earlier) = (self.record.clone(), self.recording.take()) else { return };
        self.recording = Some(thread::spawn(move || {
            earlier.map(JoinHandle::join);
            let write = || -> io::Result<()> {
                fs::create_dir_all(file.parent().ok_or(io::ErrorKind::InvalidInput)?)?;
                write_atomically(&file, lineage.to_json().as_bytes())
            };
            if let Some(Err(error)) = (lineage != before).then(write) {
                log::warn!("cannot keep the record of edits: {}: {error}", file.display());
            }
        }));
    }
}
