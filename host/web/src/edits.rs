//! Code and files that arrive: at the start, later, or because they were saved.

use std::path::{Path, PathBuf};

use hotshot_play::Session;
use hotshot_render::Art;
use hotshot_sound::Audio;
use hotshot_world::folder::is_companion;
use hotshot_world::{Catalog, Files, GameFile, Problem, Refusal, Swapped};
use wasm_bindgen::prelude::*;

use crate::game::Game;
use crate::library::{Gameplay, Library};

#[wasm_bindgen]
impl Game {
    /// Lets new code take over the world, or start the first one.
    pub fn swap(&mut self, module: Gameplay) {
        self.session.simulation.forget_refused();
        let (block, running) = self.session.simulation.engine.block();
        let library = Library::open(module, block, running).map_err(Refusal::Code);
        let swapped = library.and_then(|library| self.session.swap(library, false));
        self.swapped(swapped);
    }

    /// Takes in sounds that were downloaded after the start. Nothing about the game has changed.
    pub fn add_sounds(&mut self, files: Vec<String>) {
        for file in files.iter().map(Path::new) {
            let outcome = self.audio.reload(&*self.files, file);
            self.report_on(file, outcome.err().as_slice());
        }
    }

    /// Takes in files that have been saved or deleted.
    pub fn reload(&mut self, files: Vec<String>) {
        let files: Vec<PathBuf> = files.into_iter().map(PathBuf::from).collect();
        let (data, others): (Vec<_>, Vec<_>) = files.into_iter().partition(|it| Catalog::owns(it));
        // One file can mend another, by being what it includes or by giving up its name.
        let mut retried = std::mem::take(&mut self.bad_files);
        retried.retain(|file| !others.contains(file));
        for file in [others.clone(), retried].concat() {
            let mut problem = self.read_again(&file).err();
            // It may never come back, so it must not stay on the page for good.
            if problem.take_if(|_| !self.files.has(&file)).is_some() {
                self.page.say(&format!("{} is gone; what it held stays in use", file.display()));
            }
            self.report_on(&file, problem.as_slice());
            if problem.is_some() {
                self.bad_files.push(file);
            }
        }
        others.iter().chain(&data).for_each(|file| self.tell_if_stray(file));
        let Session { simulation, player, .. } = &mut self.session;
        if others.iter().any(|file| simulation.engine.has_asked_for(file)) {
            simulation.reload_files("files");
        }
        // A new sprite may be what a data file was missing.
        if !data.is_empty() || !simulation.engine.failing().is_empty() {
            let swapped = simulation.reload_data(&data, player.gather());
            self.swapped(swapped);
        }
    }
}

impl Game {
    fn read_again(&mut self, file: &Path) -> Result<(), Problem> {
        let (files, screen) = (&*self.files, &mut self.screen);
        if let Some(outcome) = self.session.player.reload(files, file) {
            self.apply_settings();
            return outcome;
        } else if file == Path::new(GameFile::FILE) {
            self.identity = GameFile::read(files)?;
            self.session.simulation.set_game_view(self.identity.view);
        } else if Art::owns(file) {
            screen.art.reload(files, file)?;
            screen.renderer.iter_mut().try_for_each(|renderer| renderer.set_art(&screen.art))?;
        } else if Audio::owns(file) {
            self.audio.reload(files, file)?;
        }
        Ok(())
    }

    fn tell_if_stray(&self, file: &Path) {
        let (files, engine) = (&*self.files, &self.session.simulation.engine);
        let stray = self.screen.art.stray(files, file).or_else(|| Audio::stray(files, file));
        let stray = stray.or_else(|| Catalog::stray(files, file));
        if let Some(stray) =
            stray.filter(|_| !is_companion(files, file) && !engine.has_asked_for(file))
        {
            self.page.say(&stray.to_string());
        }
    }

    fn report_on(&self, subject: &Path, problems: &[Problem]) {
        let lines: Vec<_> = problems.iter().map(Problem::to_string).collect();
        self.page.trouble(&subject.to_string_lossy(), &lines.join("\n"));
    }

    pub(crate) fn swapped(&mut self, swapped: Result<Swapped, Refusal>) {
        match swapped {
            Ok(Swapped { new_code, changes }) => {
                changes.iter().for_each(|change| self.page.say(change));
                if new_code {
                    self.page.trouble("code", "");
                }
            }
            Err(Refusal::Fault(_)) => {}
            Err(refusal) => {
                self.page.trouble("code", &format!("This code cannot be used: {refusal}"))
            }
        }
        let failing = self.session.simulation.engine.failing().values().flatten();
        self.report_on(Path::new("data"), &Vec::from_iter(failing.cloned()));
        self.tell_news();
    }
}
