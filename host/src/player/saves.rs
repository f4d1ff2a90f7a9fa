//! What is kept of a project from one run to the next: its autosave, quick-save, slots and persistent
//! resources, and the record of edits by which those are opened.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Instant;
use std::{fs, io};

use hotshot_world::{Catalog, Code, Disk, Files, GameFile, Lineage, Mode, Simulation, State};
use hotshot_world::{clear_half_written, write_atomically};

use super::Folders;
use super::autosave::Autosave;
use super::progress::Progress;
use crate::project::Project;

const NO_HOME: &str = "there is no home folder to keep saves in";
const MAX_RECORD_BYTES: u64 = 64 << 20;

pub struct Saves {
    folder: Option<PathBuf>,
    /// For what gameplay stores: this run's folder, and the player's.
    game_folders: Option<[PathBuf; 2]>,
    autosave: Option<Autosave>,
    progress: Option<Progress>,
    /// Where the lineage is kept. Runs with a window and without share it.
    record: Option<PathBuf>,
    recorded: Lineage,
    recording: Option<JoinHandle<()>>,
}

impl Saves {
    /// Clears up after a killed run, and reads what is known of the project's edits.
    pub fn open(
        project: &Project,
        game: &GameFile,
        has_window: bool,
        warnings: &mut Vec<String>,
    ) -> (Self, Lineage) {
        // Games with no name share their options and scores, but must not share their progress.
        let game_folder = |has_window| match game.name {
            Some(_) => Some(Folders::of_game(game, has_window)?.data),
            None => Self::folder(&project.identity, has_window),
        };
        let game_folders = game_folder(has_window).zip(game_folder(true)).map(<[_; 2]>::from);
        let progress =
            game_folders.as_ref().and_then(|[own, model]| Progress::open(own, model, warnings));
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
            let bytes = Disk::new("").read(file, MAX_RECORD_BYTES).map_err(|it| it.message);
            let lineage = bytes.and_then(|bytes| Lineage::parse(&bytes));
            lineage
                .inspect_err(|cause| {
                    warnings.push(format!(
                        "{}: {cause}; earlier edits will be guessed at",
                        file.display()
                    ))
                })
                .ok()
        });
        let recorded = read.unwrap_or_else(|| Lineage::new(Arc::default()));
        (
            Self {
                folder,
                game_folders,
                progress,
                autosave: None,
                record,
                recorded: recorded.clone(),
                recording: None,
            },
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

    /// The persistent resources as the last run left them, and their file.
    pub fn stored_progress(&self) -> Option<(&State, &Path)> {
        self.progress.as_ref().and_then(|progress| Some((progress.stored()?, progress.file())))
    }

    /// The file to write for one of gameplay's slots, and the one to read.
    pub fn slot(&self, name: &str) -> Result<[PathBuf; 2], String> {
        if name.is_empty() || !name.chars().all(|it| it.is_alphanumeric() || " -_".contains(it)) {
            return Err(format!(
                "{name:?} is no name for a slot; use letters, digits, spaces, - and _"
            ));
        }
        let folders = self.game_folders.as_ref().ok_or(NO_HOME)?;
        fs::create_dir_all(&folders[0]).ok();
        let [own, model] =
            folders.each_ref().map(|folder| folder.join(format!("slot-{name}.save")));
        Ok([own.clone(), if own.exists() || !model.exists() { own } else { model }])
    }

    /// Starts to autosave a game, which may have been `resumed` from a file.
    pub fn start(&mut self, simulation: &mut Simulation<impl Code>, resumed: Option<&Path>) {
        // Watching a replay must not cost the user their own game.
        if matches!(simulation.mode(), Mode::Replay(_)) {
            self.progress = None;
        } else if let Some(folder) = &self.folder {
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
        let autosave = self.autosave.as_ref()?.due(|revision| simulation.is_at(revision));
        let progress = self.progress.as_ref().filter(|_| is_for_real(simulation));
        autosave.into_iter().chain(progress.and_then(|it| it.due(simulation.recent()))).min()
    }

    /// Writes what has changed, on other threads. Returns an earlier failure.
    pub fn keep_up(&mut self, simulation: &mut Simulation<impl Code>) -> Option<String> {
        self.record(simulation.catalog().lineage());
        let (now, autosave) = (Instant::now(), self.autosave.as_mut()?);
        if autosave.due(|revision| simulation.is_at(revision)).is_some_and(|due| due <= now) {
            autosave.save(simulation.present(), now);
        }
        let progress = self.progress.as_mut().filter(|_| is_for_real(simulation));
        progress.and_then(|it| it.keep(simulation.recent(), now)).or_else(|| autosave.failure())
    }

    /// Writes the last world, and waits until everything is on disk.
    pub fn finish(&mut self, simulation: &mut Simulation<impl Code>) {
        self.record(simulation.catalog().lineage());
        self.recording.take().map(JoinHandle::join);
        let Some(autosave) = self.autosave.take() else { return };
        let (is_for_real, present) = (is_for_real(simulation), simulation.present());
        let progress = self.progress.take().map(|it| it.finish(is_for_real.then_some(present)));
        for error in progress.into_iter().chain([autosave.finish(present)]).filter_map(Result::err)
        {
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

/// What a loop plays again leaves nothing behind.
fn is_for_real(simulation: &Simulation<impl Code>) -> bool {
    matches!(simulation.mode(), Mode::Live)
}
