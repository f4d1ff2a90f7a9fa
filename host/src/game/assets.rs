//! Saved files: each goes to whoever reads it, and a bad one leaves its last good version in use.

use std::path::{Path, PathBuf};
use std::time::Instant;

use hotshot_world::{Catalog, Problem};

use super::Game;
use crate::build::Saved;
use crate::display::audio::Audio;
use crate::display::render::Art;
use crate::player::Profile;
use crate::player::input::Controls;
use crate::tools::control::Event;

impl Game {
    pub(super) fn files_saved(&mut self, saved: &Saved) {
        if self.reloader.saved(saved) {
            self.build_started();
        }
        let root = self.options.project.root.clone();
        let files: Vec<&Path> =
            saved.files.iter().filter_map(|file| file.strip_prefix(&root).ok()).collect();
        for file in &files {
            match self.reload_asset(&root, file) {
                Some(Ok(())) => self.file_reloaded(file, &[]),
                Some(Err(problem)) => self.file_failed(file, &problem.to_string()),
                None => {}
            }
        }
        let data: Vec<PathBuf> =
            files.iter().filter(|file| Catalog::owns(file)).map(PathBuf::from).collect();
        // A new sprite may be what a data file was missing.
        if !data.is_empty()
            || files.iter().any(|file| Art::owns(file)) && !self.engine.failing().is_empty()
        {
            self.reload_data(&data, saved.at);
        }
    }

    /// `None` if the file is a data file, or no asset at all.
    fn reload_asset(&mut self, root: &Path, file: &Path) -> Option<Result<(), Problem>> {
        Some(if Art::owns(file) {
            self.art.reload(root, file).and_then(|()| self.stage.screen().set_art(&self.art))
        } else if Audio::owns(file) {
            self.audio.reload(root, file)
        } else if file == Path::new(Controls::FILE) {
            self.controls.reload(root)
        } else if file == Path::new(Profile::DEFAULTS_FILE) {
            self.profile.reload_defaults(root).map(|()| self.apply_settings())
        } else {
            return None;
        })
    }

    fn reload_data(&mut self, files: &[PathBuf], saved_at: Instant) {
        self.gather_input();
        match self.engine.reload_data(files, &self.input) {
            Ok(swapped) if swapped.new_library => {
                self.library_swapped(&swapped, saved_at, &[]);
                let good: Vec<_> = files
                    .iter()
                    .filter(|file| !self.engine.failing().contains_key(*file))
                    .cloned()
                    .collect();
                self.report_data(&good, &[]);
            }
            // With no library there is no schema to read them by; the first one will.
            Ok(_) if self.engine.state().is_none() => {}
            Ok(swapped) => {
                // The data may have been what gameplay tripped over.
                if files.iter().any(|file| !self.engine.failing().contains_key(file)) {
                    self.status.clear_fault();
                }
                let names: Vec<_> = files.iter().map(|file| file.to_string_lossy()).collect();
                self.rules_changed(&names.join(", "));
                self.report_data(files, &swapped.changes);
                swapped.changes.into_iter().for_each(|change| self.status.say(change));
            }
            Err(refusal) if self.engine.state().is_none() => self.library_refused(refusal),
            Err(refusal) => {
                files.iter().for_each(|file| self.file_failed(file, &refusal.to_string()))
            }
        }
    }

    /// Announces how each of `files` fared, and any other data file whose fortunes have changed.
    pub(super) fn report_data(&mut self, files: &[PathBuf], changes: &[String]) {
        let known_bad = self.status.bad_files.keys().filter(|file| Catalog::owns(file));
        let mut all: Vec<PathBuf> =
            known_bad.chain(self.engine.failing().keys()).chain(files).cloned().collect();
        all.sort();
        all.dedup();
        for file in all {
            let lines = |problems: &Vec<Problem>| {
                problems.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n")
            };
            match self.engine.failing().get(&file).map(lines) {
                None => self.file_reloaded(&file, changes),
                Some(error)
                    if files.contains(&file)
                        || self.status.bad_files.get(&file) != Some(&error) =>
                {
                    self.file_failed(&file, &error);
                }
                Some(_) => {}
            }
        }
    }

    fn file_reloaded(&mut self, path: &Path, changes: &[String]) {
        self.status.bad_files.remove(path);
        log::info!("reloaded {}", path.display());
        self.output.event(&Event::AssetReloaded { path, changes });
    }

    pub(super) fn file_failed(&mut self, path: &Path, error: &str) {
        error.lines().for_each(|line| log::error!("{line}"));
        self.output.event(&Event::AssetFailed { path, error });
        // A file that is gone may never come back, so it must not stay on screen for good.
        if self.options.project.root.join(path).exists() || Catalog::owns(path) {
            self.status.bad_files.insert(path.to_owned(), error.to_owned());
        } else {
            self.status.bad_files.remove(path);
            self.status.warn(format!(
                "{} is gone; whatever was loaded from it stays in use",
                path.display()
            ));
        }
    }
}
