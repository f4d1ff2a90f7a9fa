//! New code: what the game does, and says, as a build goes by.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::anyhow;

use super::Game;
use super::status::Code;
use crate::build::{Built, Outcome};
use crate::engine::{Refusal, Swapped};
use crate::tools::control::Event;

impl Game {
    /// Whether a build is on its way to giving the game its first world.
    pub(super) fn is_starting(&self) -> bool {
        self.engine.state().is_none() && self.reloader.is_busy()
    }

    pub(super) fn build_started(&mut self) {
        self.status.code = Code::Building(String::new());
        self.output.event(&Event::BuildStarted);
    }

    pub(super) fn build_progressed(&mut self, line: String) {
        if !line.is_empty() && !line.starts_with("Finished") {
            log::info!("  {line}");
            // What follows the version is a path, which would fill the screen.
            self.status.code =
                Code::Building(line.split(" (").next().unwrap_or_default().to_owned());
        }
    }

    pub(super) fn build_finished(&mut self, built: Built) {
        let Some(saved_at) = self.reloader.finished(&built) else { return };
        let Built { outcome, diagnostics, mut steps, .. } = built;
        diagnostics.print();
        let is_first_try = self.engine.state().is_none() && self.status.code_error.is_none();
        self.status.warnings = diagnostics.warnings;

        let start = Instant::now();
        self.gather_input();
        self.engine.forget_refused();
        let loaded = match outcome {
            Outcome::Library(copy) => self.engine.load(Arc::new(copy), &self.input),
            Outcome::Unusable(error) => Err(Refusal::Library(error)),
            Outcome::Failed => {
                self.output.event(&Event::BuildFailed { diagnostics: &diagnostics.errors });
                self.status.code_failed(
                    diagnostics.errors.iter().map(|error| error.rendered.as_str()).collect(),
                );
                return self.give_up_or_wait("gameplay does not compile");
            }
        };
        match loaded {
            Ok(swapped) => {
                steps.push(("load", start.elapsed().saturating_sub(swapped.took)));
                steps.push(("swap", swapped.took));
                self.library_swapped(&swapped, saved_at, &steps);
            }
            // A project that was broken before we came is no edit to be survived.
            Err(refusal @ Refusal::Data(_)) if is_first_try => self.end(Err(refusal.into())),
            Err(refusal) => self.library_refused(refusal),
        }
    }

    /// Announces a library that has taken over, and lets a faulted game go on under it.
    pub(super) fn library_swapped(
        &mut self,
        swapped: &Swapped,
        saved_at: Instant,
        steps: &[(&str, Duration)],
    ) {
        let (generation, millis) =
            (self.engine.generation(), saved_at.elapsed().as_millis() as u64);
        let tenths = |time: &Duration| (time.as_secs_f64() * 1e4).round() / 10.0;
        self.timings.reload =
            steps.iter().map(|(step, time)| ((*step).to_owned(), tenths(time).into())).collect();
        let breakdown: Vec<_> =
            steps.iter().map(|(step, time)| format!("{step} {}", tenths(time))).collect();
        let breakdown =
            if steps.is_empty() { String::new() } else { format!(" ({})", breakdown.join(", ")) };

        self.status.clear_fault();
        self.rules_changed(&format!("code, generation {generation}"));
        if generation == 1 {
            if let Err(error) = self.open_files() {
                return self.end(Err(anyhow!(error)));
            }
            (self.status.code, self.status.code_error) = (Code::Running, None);
            let hint = if self.options.watch { "; save a file to see it change" } else { "" };
            log::info!("ready in {millis} ms{hint}");
            self.output.event(&Event::Ready { generation });
        } else {
            self.status.reloaded(millis);
            log::info!("reloaded in {millis} ms{breakdown}");
            let (changes, warnings, steps) =
                (&swapped.changes, self.status.warnings, &self.timings.reload);
            self.output.event(&Event::Reloaded { generation, millis, changes, warnings, steps });
        }
        swapped.changes.iter().for_each(|change| self.status.say(change.clone()));
        if let Some(problem) = self.engine.trouble_at_next_start() {
            self.status.warn(problem.to_string());
        }
        // Every file that is still bad is named again: under the new code it may be for a new reason.
        let failing: Vec<_> = self.engine.failing().keys().cloned().collect();
        self.report_data(&failing, &[]);
        self.serve_requests();
        self.draw(1.0);
        if let (1, Some(ticks)) = (generation, self.options.ticks) {
            self.run_ticks_and_end(ticks);
        }
    }

    pub(super) fn library_refused(&mut self, refusal: Refusal) {
        let error = refusal.to_string();
        let advice = match refusal {
            Refusal::Fault(fault) => {
                self.status.code_failed(String::new());
                self.faulted(fault);
                return self.give_up_or_wait("gameplay failed to start");
            }
            Refusal::Migration(_) => {
                "\nChange the code or the data, or restart the scene to use this code."
            }
            _ => "",
        };
        self.output.event(&Event::ReloadRejected { error: &error });
        self.status.code_failed(format!("error: the new code cannot be used\n{error}{advice}"));
        self.give_up_or_wait(&format!("the library was rejected: {error}"));
    }

    fn give_up_or_wait(&mut self, cause: &str) {
        match self.engine.state() {
            _ if !self.options.watch => self.end(Err(anyhow!("{cause}"))),
            Some(_) => log::error!("{cause}; the old code runs on"),
            None => log::error!("{cause}; waiting for a save"),
        }
    }

    pub(super) fn restart(&mut self) -> Result<(), String> {
        self.gather_input();
        let restarted = self.engine.restart(&self.input);
        if restarted.is_ok() {
            self.world_replaced("restart");
            self.stop_replay();
        }
        match restarted {
            Ok(swapped) if swapped.new_library => {
                self.library_swapped(&swapped, Instant::now(), &[])
            }
            Ok(_) => {
                self.status.clear_fault();
                self.report_data(&[], &[]);
                self.serve_requests();
            }
            Err(Refusal::Fault(fault)) => {
                let error = fault.to_string();
                self.faulted(fault);
                return Err(error);
            }
            Err(refusal) => return Err(refusal.to_string()),
        }
        Ok(())
    }

    pub(super) fn revert(&mut self) -> Result<(), String> {
        let start = Instant::now();
        let swapped = self
            .engine
            .revert(&self.input)
            .map_err(|refusal| format!("cannot go back: {refusal}"))?;
        self.library_swapped(&swapped, start, &[]);
        self.status.say("back to the last good code, until the next save".to_owned());
        Ok(())
    }
}
