//! New code: from the end of a build to the simulation.

use std::time::{Duration, Instant};

use anyhow::anyhow;
use hotshot_world::{Refusal, Swapped};

use super::App;
use crate::build::{Built, Outcome, Preview};
use crate::display::status::Code;
use crate::library::Library;
use crate::player::Opening;
use crate::tools::control::Event;

impl App {
    /// A preview that cannot be used is dropped without a word: its build is on the way.
    pub(super) fn preview_finished(&mut self, preview: Preview) {
        if !self.reloader.previewer().is_some_and(|previewer| previewer.wants(&preview)) {
            return;
        }
        let (block, running) = self.simulation.block();
        let library = Library::open(preview.library, &self.isolation, block, running);
        if library.is_ok_and(|it| self.simulation.preview(it.previewing(preview.places)).is_ok()) {
            self.told_misses.clear();
            self.console.previewed(preview.saved_at.elapsed().as_millis() as u64);
            self.draw(1.0);
        }
    }

    /// The real build has come to nothing, so its preview must not run on.
    fn withdraw_preview(&mut self) {
        if self.simulation.withdraw_preview() {
            self.console.status.say("the preview is taken back".to_owned());
            self.draw(1.0);
        }
    }

    pub(super) fn build_finished(&mut self, built: Built) {
        let Some(saved_at) = self.reloader.finished(&built) else { return };
        let Built { outcome, diagnostics, mut steps, with_lines, .. } = built;
        self.locator.follow(with_lines);
        diagnostics.print();
        let is_first_try = !self.has_world() && self.console.status.code_error.is_none();
        self.console.status.warnings = diagnostics.warnings;

        let start = Instant::now();
        self.simulation.forget_refused();
        let library = match outcome {
            Outcome::Library(copy) => {
                let (block, running) = self.simulation.block();
                Library::open(copy, &self.isolation, block, running)
            }
            Outcome::Unusable(error) => Err(error),
            Outcome::Failed => {
                self.withdraw_preview();
                self.console.event(&Event::BuildFailed { diagnostics: &diagnostics.errors });
                let rendered = diagnostics.errors.iter().map(|error| error.rendered.as_str());
                self.console.status.code_failed(rendered.collect());
                return self.give_up_or_wait("gameplay does not compile");
            }
        };
        let loaded = start.elapsed();
        let library = library.map_err(|error| Refusal::Code(format!("{error:#}")));
        match library.and_then(|library| self.simulation.swap(library, self.player.gather())) {
            Ok(swapped) => {
                steps.extend([("load", loaded), ("swap", start.elapsed() - loaded)]);
                self.library_swapped(&swapped, saved_at, &steps);
            }
            // A project that was broken before we came is no edit to be survived.
            Err(refusal @ Refusal::Data(_)) if is_first_try => self.end(Err(refusal.into())),
            Err(refusal) => {
                self.withdraw_preview();
                self.library_refused(refusal);
            }
        }
    }

    /// Announces a library that has taken over.
    pub(super) fn library_swapped(
        &mut self,
        swapped: &Swapped,
        saved_at: Instant,
        steps: &[(&str, Duration)],
    ) {
        let (generation, millis) =
            (self.simulation.generation(), saved_at.elapsed().as_millis() as u64);
        match self.console.status.code {
            // The save is to be compared with the code before it, and not with its own preview.
            Code::Previewed(_) => self.tools.trails.drop_newest(),
            _ => self.told_misses.clear(),
        }
        let is_first = !std::mem::replace(&mut self.console.is_ready, true);
        if is_first {
            if let Err(error) = self.open_files() {
                return self.end(Err(anyhow!(error)));
            }
            let hint = if self.options.watch { "; save a file to see it change" } else { "" };
            log::info!("ready in {millis} ms{hint}");
        }
        self.console.loaded(is_first, generation, millis, steps, &swapped.changes);
        if let Some(problem) = self.simulation.trouble_at_next_start() {
            self.console.status.warn(problem.to_string());
        }
        // Every file that is still bad is named again: under the new code it may be for a new reason.
        let failing: Vec<_> = self.simulation.failing().keys().cloned().collect();
        self.report_data(&failing, &[]);
        self.draw(1.0);
        if let (true, Some(ticks)) = (is_first, self.options.ticks) {
            self.run_ticks_and_end(ticks);
        }
    }

    /// Does what the command line asked for, once the first library runs.
    fn open_files(&mut self) -> Result<(), String> {
        let opening = std::mem::take(&mut self.options.opening);
        let save = opening.world().filter(|_| !matches!(opening, Opening::Replay(..)));
        let loaded = save.map_or(Ok(()), |(file, state)| self.load(file, state));
        let mut resumed = None;
        match (opening, loaded) {
            (Opening::NotResumed(cause), _) | (Opening::Autosave(..), Err(cause)) => {
                self.console
                    .status
                    .warn(format!("cannot resume: {cause}; starting the scene afresh"));
            }
            (_, Err(cause)) => return Err(cause),
            (Opening::Autosave(file, _), _) => resumed = Some(file),
            (Opening::Replay(file, first, replay), _) => {
                replay.cut().into_iter().for_each(|cut| self.console.status.warn(cut.to_string()));
                let changes = self.simulation.play(&first, *replay).map_err(|refusal| {
                    format!(
                        "{}: today's code and data cannot take this world: {refusal}",
                        file.display()
                    )
                })?;
                self.console.world_changed(changes);
            }
            (Opening::Fresh | Opening::Save(..), _) => {}
        }
        self.saves.start(&mut self.simulation, resumed.as_deref());
        let recording =
            self.options.record.as_ref().map(|file| self.simulation.start_recording(file));
        recording.unwrap_or(Ok(())).map_err(|problem| problem.to_string())
    }

    pub(super) fn library_refused(&mut self, refusal: Refusal) {
        self.tell_events();
        let error = match (&refusal, self.saves.stored_progress()) {
            (Refusal::Migration(cause), Some((_, file))) if !self.has_world() => {
                format!("{}: {cause}; to start afresh, delete that file", file.display())
            }
            _ => refusal.to_string(),
        };
        let advice = match refusal {
            Refusal::Fault(_) => {
                self.console.status.code_failed(String::new());
                return self.give_up_or_wait("gameplay failed to start");
            }
            Refusal::Migration(_) => {
                "\nChange the code or the data, or restart the scene to use this code."
            }
            _ => "",
        };
        self.console.event(&Event::ReloadRejected { error: &error });
        self.console
            .status
            .code_failed(format!("error: the new code cannot be used\n{error}{advice}"));
        self.give_up_or_wait(&format!("the library was rejected: {error}"));
    }

    fn give_up_or_wait(&mut self, cause: &str) {
        match self.has_world() {
            true => log::error!("{cause}; the old code runs on"),
            false if self.options.watch => log::error!("{cause}; waiting for a save"),
            false => self.end(Err(anyhow!("{cause}"))),
        }
    }
}
