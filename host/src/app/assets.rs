//! Saved files: each goes to whoever reads it, and a bad one leaves its last good version in use.

use std::path::{Path, PathBuf};
use std::time::Instant;

use hotshot_render::Art;
use hotshot_sound::Audio;
use hotshot_world::{Catalog, Disk, GameFile, Problem};

use super::App;
use crate::build::{Saved, is_part_of_host};

impl App {
    /// Builds the code, and reads the files that have changed, whatever the watcher saw.
    pub(super) fn reload(&mut self) {
        if !self.reloader.is_busy() {
            self.console.build_started();
        }
        let saved = self.reloader.reload();
        self.files_saved(&saved);
    }

    pub(super) fn files_saved(&mut self, saved: &Saved) {
        if self.reloader.saved(saved) {
            self.console.build_started();
        }
        if self.reloader.is_busy() {
            self.locator.outdate();
        }
        let root = self.options.project.root.clone();
        let files: Vec<&Path> =
            saved.files.iter().filter_map(|file| file.strip_prefix(&root).ok()).collect();
        if let Some(file) = files.iter().find(|file| is_part_of_host(file)).map(|it| it.display()) {
            let warning =
                format!("{file} is part of the host; rebuild and restart the host to use it");
            self.console.status.warn(warning);
        }
        let mut for_gameplay = Vec::new();
        for file in &files {
            let of_player = self.player.reload(&root, file).inspect(|_| self.apply_settings());
            let of_host = of_player.or_else(|| self.reload_game(&root, file));
            let outcome = of_host.or_else(|| self.display.reload(&root, file));
            // Gameplay can read any asset, and alone knows what to make of those that nobody else does.
            let is_gameplays = file.starts_with("assets")
                && !Catalog::owns(file)
                && self.has_world()
                && (outcome.is_none() && root.join(file).is_file()
                    || self.simulation.has_asked_for(file));
            for_gameplay.extend(is_gameplays.then(|| file.to_string_lossy()));
            match outcome.or(is_gameplays.then_some(Ok(()))) {
                Some(Ok(())) => self.announce(&root, file),
                Some(Err(problem)) => self.console.file_failed(&root, file, &problem.to_string()),
                None if Catalog::stray(&Disk::new(&root), file).is_some() => {
                    self.announce(&root, file)
                }
                None => {}
            }
        }
        self.retry_art(&root, &files);
        if !for_gameplay.is_empty() {
            self.simulation.reload_files(&for_gameplay.join(", "));
            self.tell_events();
        }
        let is_data = |file: &&&Path| {
            Catalog::owns(file) && Catalog::stray(&Disk::new(&root), file).is_none()
        };
        let data: Vec<PathBuf> = files.iter().filter(is_data).map(PathBuf::from).collect();
        // A new sprite may be what a data file was missing.
        if !data.is_empty()
            || files.iter().any(|file| Art::owns(file)) && !self.simulation.failing().is_empty()
        {
            self.reload_data(&data, saved.at);
        }
    }

    /// Says that a file has been taken in, unless it lies among the host's and nothing uses it.
    fn announce(&mut self, root: &Path, file: &Path) {
        let stray = self
            .display
            .art
            .stray(&Disk::new(root), file)
            .or_else(|| Audio::stray(&Disk::new(root), file));
        let stray = stray.or_else(|| Catalog::stray(&Disk::new(root), file));
        let Some(stray) = stray.filter(|_| !self.simulation.has_asked_for(file)) else {
            return self.console.file_reloaded(file, &[]);
        };
        self.console.file_unused(&stray);
        self.console.status.warn(stray.to_string());
    }

    /// One file can mend another, by being what it includes or by giving up its name or its room.
    fn retry_art(&mut self, root: &Path, saved: &[&Path]) {
        if !saved.iter().any(|file| Art::owns(file)) {
            return;
        }
        let bad = self.console.status.bad_files.keys();
        for file in bad.filter(|file| Art::owns(file)).cloned().collect::<Vec<_>>() {
            let has_just_failed = saved.last() == Some(&file.as_path());
            if !has_just_failed && self.display.reload(root, &file) == Some(Ok(())) {
                self.announce(root, &file);
            }
        }
    }

    fn reload_game(&mut self, root: &Path, file: &Path) -> Option<Result<(), Problem>> {
        let game = (file == Path::new(GameFile::FILE)).then(|| GameFile::read(&Disk::new(root)))?;
        Some(game.map(|game| {
            if game.file_name() != self.game.file_name() {
                self.console
                    .status
                    .say("from the next start, the player's files go by that name".to_owned());
            }
            if let Some(Err(error)) =
                game.first_scene.as_ref().map(|it| self.options.project.check_scene(it))
            {
                self.console.status.warn(format!("{}: {error}", GameFile::FILE));
            }
            self.game = game;
            self.apply_game();
        }))
    }

    /// Acts on the game's identity.
    pub(super) fn apply_game(&mut self) {
        self.simulation.set_game_view(self.game.view);
        if let Some(window) = self.display.stage.window() {
            window.fit(
                self.game.view_of(&Disk::new(&self.options.project.root), &self.options.scene),
            );
            window.set_title(self.game.name.as_deref().unwrap_or(crate::v1::NAME));
        }
    }

    pub(super) fn reload_data(&mut self, files: &[PathBuf], saved_at: Instant) {
        match self.simulation.reload_data(files, self.player.gather()) {
            Ok(swapped) if swapped.new_code => {
                self.library_swapped(&swapped, saved_at, &[]);
                let mut good = files.to_vec();
                good.retain(|file| !self.simulation.failing().contains_key(file));
                self.report_data(&good, &[]);
            }
            Ok(_) if !self.has_world() => {}
            Ok(swapped) => {
                self.report_data(files, &swapped.changes);
                swapped.changes.into_iter().for_each(|change| self.console.status.say(change));
            }
            Err(refusal) if !self.has_world() => self.library_refused(refusal),
            Err(refusal) => {
                let (root, error) = (&self.options.project.root, refusal.to_string());
                files.iter().for_each(|file| self.console.file_failed(root, file, &error));
            }
        }
        self.tell_events();
    }

    /// Announces how each of `files` fared, and any other data file whose fortunes have changed.
    pub(super) fn report_data(&mut self, files: &[PathBuf], changes: &[String]) {
        let known_bad = self.console.status.bad_files.keys().filter(|file| Catalog::owns(file));
        let mut all: Vec<PathBuf> =
            known_bad.chain(self.simulation.failing().keys()).chain(files).cloned().collect();
        all.sort();
        all.dedup();
        for file in all {
            let lines = |problems: &Vec<Problem>| {
                problems.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n")
            };
            match self.simulation.failing().get(&file).map(lines) {
                None => self.console.file_reloaded(&file, changes),
                Some(error)
                    if files.contains(&file)
                        || self.console.status.bad_files.get(&file) != Some(&error) =>
                {
                    self.console.file_failed(&self.options.project.root, &file, &error);
                }
                Some(_) => {}
            }
        }
    }
}
