//! Saved files: each goes to whoever reads it, and a bad one leaves its last good version in use.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Instant;

use hotshot_render::Art;
use hotshot_sound::Audio;
use hotshot_world::folder::is_companion;
use hotshot_world::{Catalog, Disk, Files, GameFile, Problem, Refusal};

use super::{Arrival, Game};
use crate::build::{Saved, is_part_of_host};

pub struct Assets {
    pub files: Disk,
    /// The game's identity as it is now.
    pub identity: GameFile,
    /// The files whose last good version is in use, each with the reason.
    pub bad: BTreeMap<PathBuf, String>,
}

impl Assets {
    /// Names the files that could not be read at the start.
    pub fn new(game: &mut Game, problems: impl Iterator<Item = Problem>) -> Self {
        let files = Disk::new(&game.options.project.root);
        let mut assets = Self { files, identity: game.options.game.clone(), bad: BTreeMap::new() };
        problems.for_each(|problem| assets.failed(game, &problem.file, &problem.to_string()));
        assets.apply_identity(game);
        assets
    }

    /// Names the files that nothing reads, once gameplay's `start` has had its chance to.
    pub fn tell_strays(&self, game: &mut Game) {
        let files = &self.files;
        for stray in
            [game.display.art.strays(files), Audio::strays(files), Catalog::strays(files)].concat()
        {
            if !self.is_gameplays(game, &stray.file) {
                log::warn!("{stray}");
                game.console.file_unused(&stray);
            }
        }
    }

    fn is_gameplays(&self, game: &Game, file: &Path) -> bool {
        is_companion(&self.files, file) || game.session.simulation.engine.has_asked_for(file)
    }

    /// Data may be what a refused library was waiting for, so this can end in its arrival.
    pub fn saved(&mut self, game: &mut Game, saved: &Saved) -> Result<Option<Arrival>, Refusal> {
        let root = game.options.project.root.clone();
        let files: Vec<&Path> =
            saved.files.iter().filter_map(|file| file.strip_prefix(&root).ok()).collect();
        if let Some(file) = files.iter().find(|file| is_part_of_host(file)).map(|it| it.display()) {
            let warning =
                format!("{file} is part of the host; rebuild and restart the host to use it");
            game.console.status.warn(warning);
        }
        let mut for_gameplay = Vec::new();
        for file in &files {
            let of_player = game.session.player.reload(&self.files, file);
            let of_player = of_player.inspect(|_| game.apply_settings());
            let of_host = of_player.or_else(|| self.reload_identity(game, file));
            let outcome = of_host.or_else(|| game.display.reload(&root, file));
            // Gameplay can read any asset, and alone knows what to make of those that nobody else does.
            let is_gameplays = file.starts_with("assets")
                && !Catalog::owns(file)
                && game.has_world()
                && (outcome.is_none() && self.files.has(file)
                    || game.session.simulation.engine.has_asked_for(file));
            for_gameplay.extend(is_gameplays.then(|| file.to_string_lossy()));
            match outcome.or(is_gameplays.then_some(Ok(()))) {
                Some(Ok(())) => self.announce(game, file),
                Some(Err(problem)) => self.failed(game, file, &problem.to_string()),
                None if Catalog::stray(&self.files, file).is_some() => self.announce(game, file),
                None => {}
            }
        }
        let has_art = files.iter().any(|file| Art::owns(file));
        if has_art {
            self.retry_art(game, files.last().copied());
        }
        if !for_gameplay.is_empty() {
            game.session.simulation.reload_files(&for_gameplay.join(", "));
            game.tell_news();
        }
        let is_data =
            |file: &&&Path| Catalog::owns(file) && Catalog::stray(&self.files, file).is_none();
        let data: Vec<PathBuf> = files.iter().filter(is_data).map(PathBuf::from).collect();
        // A new sprite may be what a data file was missing.
        if data.is_empty() && (!has_art || game.session.simulation.engine.failing().is_empty()) {
            return Ok(None);
        }
        self.reload_data(game, &data, saved.at)
    }

    /// Says that a file has been taken in, unless it lies among the host's and nothing uses it.
    fn announce(&mut self, game: &mut Game, file: &Path) {
        self.bad.remove(file);
        let stray = game.display.art.stray(&self.files, file);
        let stray = stray.or_else(|| Audio::stray(&self.files, file));
        let stray = stray.or_else(|| Catalog::stray(&self.files, file));
        let Some(stray) = stray.filter(|_| !self.is_gameplays(game, file)) else {
            return game.console.file_reloaded(file, &[]);
        };
        game.console.file_unused(&stray);
        game.console.status.warn(stray.to_string());
    }

    pub fn failed(&mut self, game: &mut Game, file: &Path, error: &str) {
        game.console.file_failed(file, error);
        // A file that is gone may never come back, so it must not stay on screen for good.
        if game.options.project.root.join(file).exists() || Catalog::owns(file) {
            self.bad.insert(file.to_owned(), error.to_owned());
        } else {
            self.bad.remove(file);
            let warning =
                format!("{} is gone; whatever was loaded from it stays in use", file.display());
            game.console.status.warn(warning);
        }
    }

    /// One file can mend another, by being what it includes or by giving up its name or its room.
    fn retry_art(&mut self, game: &mut Game, just_tried: Option<&Path>) {
        for file in self.bad.keys().filter(|file| Art::owns(file)).cloned().collect::<Vec<_>>() {
            let root = &game.options.project.root;
            if just_tried != Some(&file) && game.display.reload(root, &file) == Some(Ok(())) {
                self.announce(game, &file);
            }
        }
    }

    fn reload_identity(&mut self, game: &mut Game, file: &Path) -> Option<Result<(), Problem>> {
        let identity = (file == Path::new(GameFile::FILE)).then(|| GameFile::read(&self.files))?;
        Some(identity.map(|identity| {
            let (status, project) = (&mut game.console.status, &game.options.project);
            if identity.file_name() != self.identity.file_name() {
                status.say("from the next start, the player's files go by that name".to_owned());
            }
            if let Some(Err(error)) =
                identity.first_scene.as_ref().map(|it| project.check_scene(it))
            {
                status.warn(format!("{}: {error}", GameFile::FILE));
            }
            self.identity = identity;
            self.apply_identity(game);
        }))
    }

    fn apply_identity(&self, game: &mut Game) {
        game.session.simulation.set_game_view(self.identity.view);
        if let Some(window) = game.display.stage.window() {
            window.fit(self.identity.view_of(&self.files, &game.options.scene));
            window.set_title(self.identity.name.as_deref().unwrap_or(GameFile::NAMELESS));
        }
    }

    pub fn reload_data(
        &mut self,
        game: &mut Game,
        files: &[PathBuf],
        saved_at: Instant,
    ) -> Result<Option<Arrival>, Refusal> {
        let (session, mut arrival) = (&mut game.session, None);
        match session.simulation.reload_data(files, session.player.gather()) {
            Ok(swapped) if swapped.new_code => {
                // The arrival names those that are still bad.
                let failing = session.simulation.engine.failing();
                let good: Vec<_> =
                    files.iter().filter(|it| !failing.contains_key(*it)).cloned().collect();
                good.iter().for_each(|file| self.announce(game, file));
                arrival = Arrival::of(swapped, saved_at);
            }
            outcome if !game.has_world() => _ = outcome?,
            Ok(swapped) => {
                self.report_data(game, files, &swapped.changes);
                swapped.changes.into_iter().for_each(|change| game.console.status.say(change));
            }
            Err(refusal) => files.iter().for_each(|it| self.failed(game, it, &refusal.to_string())),
        }
        Ok(arrival)
    }

    /// Announces how each of `files` fared, and any other data file whose fortunes have changed.
    pub fn report_data(&mut self, game: &mut Game, files: &[PathBuf], changes: &[String]) {
        let failing = game.session.simulation.engine.failing().clone();
        let known_bad = self.bad.keys().filter(|file| Catalog::owns(file));
        let mut all: Vec<PathBuf> = known_bad.chain(failing.keys()).chain(files).cloned().collect();
        all.sort();
        all.dedup();
        for file in all {
            let lines = |problems: &Vec<Problem>| {
                problems.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n")
            };
            match failing.get(&file).map(lines) {
                None => {
                    self.bad.remove(&file);
                    game.console.file_reloaded(&file, changes);
                }
                Some(error) if files.contains(&file) || self.bad.get(&file) != Some(&error) => {
                    self.failed(game, &file, &error);
                }
                Some(_) => {}
            }
        }
    }
}
