//! Everything that the host says: to a script as events, and to a person on screen and in the terminal.

use std::path::Path;
use std::time::Duration;

use hotshot_world::folder::with_slashes;
use serde::Serialize;

use super::output::Output;
use super::{Event, Fields};
use crate::build::Waiting;
use crate::display::status::{Code, Status};

pub struct Console {
    output: Output,
    pub status: Status,
    /// What the command that is being answered has done to the world's layout.
    pub changes: Option<Vec<String>>,
    /// The steps of the last reload, in milliseconds.
    pub reload_steps: Fields,
}

impl Console {
    pub fn new(wants_events: bool) -> std::io::Result<Self> {
        let (output, status) = (Output::new(wants_events)?, Status::default());
        Ok(Self { output, status, changes: None, reload_steps: Fields::new() })
    }

    pub fn event(&mut self, event: &Event) {
        self.output.event(event);
    }

    /// Answers a command. The `world`'s keys follow those of the outcome.
    pub fn reply(
        &mut self,
        name: &str,
        outcome: Result<Fields, String>,
        world: Option<impl Serialize>,
    ) {
        self.output.reply(name, outcome, world);
    }

    /// Whether the script has gone away.
    pub fn is_closed(&self) -> bool {
        self.output.is_closed()
    }

    pub fn build_started(&mut self) {
        (self.status.code, self.status.waiting) = (Code::Building(String::new()), None);
        self.event(&Event::BuildStarted);
    }

    pub fn build_progressed(&mut self, line: &str) {
        if !line.is_empty() && !line.starts_with("Finished") {
            log::info!("  {line}");
            // What follows the version is a path, which would fill the screen.
            self.status.code =
                Code::Building(line.split(" (").next().unwrap_or_default().to_owned());
        }
    }

    pub fn previewed(&mut self, millis: u64) {
        log::info!("previewed in {millis} ms");
        (self.status.code, self.status.code_error) = (Code::Previewed(millis), None);
        self.event(&Event::Previewed { millis });
    }

    pub fn waiting(&mut self, why: Waiting) {
        let why = Waiting { file: why.file.map(with_slashes), ..why };
        let line = format!("Waiting for the build: {why}");
        log::info!("{line}");
        if let Code::Previewed(_) = self.status.code {
            self.status.code = Code::Building(String::new());
        }
        self.status.waiting = Some(line);
        self.event(&Event::Waiting(&why));
    }

    pub fn previews_are_off(&mut self, why: &str) {
        let reason = format!("previews are off, so every save waits for its build: {why}");
        self.event(&Event::Waiting(&Waiting::because(&reason)));
        self.status.say(reason);
    }

    /// Announces a library that has taken over, this many milliseconds after its save.
    pub fn loaded(
        &mut self,
        is_first: bool,
        generation: u32,
        millis: u64,
        steps: &[(&str, Duration)],
        changes: &[String],
    ) {
        let tenths = |time: &Duration| (time.as_secs_f64() * 1e4).round() / 10.0;
        self.reload_steps =
            steps.iter().map(|(step, time)| ((*step).to_owned(), tenths(time).into())).collect();
        if is_first {
            (self.status.code, self.status.code_error) = (Code::Running, None);
            return self.event(&Event::Ready { generation });
        }
        let each: Vec<_> =
            self.reload_steps.iter().map(|(step, time)| format!("{step} {time}")).collect();
        let each = if each.is_empty() { String::new() } else { format!(" ({})", each.join(", ")) };
        log::info!("reloaded in {millis} ms{each}");
        self.status.reloaded(millis);
        let (warnings, steps) = (self.status.warnings, &self.reload_steps);
        self.output.event(&Event::Reloaded { generation, millis, changes, warnings, steps });
        changes.iter().for_each(|change| self.status.say(change.clone()));
    }

    /// Tells what it took for a world from another time to suit today's code and data.
    pub fn world_changed(&mut self, changes: Vec<String>) {
        changes.iter().for_each(|change| self.status.say(change.clone()));
        self.changes = Some(changes);
    }

    pub fn file_reloaded(&mut self, path: &Path, changes: &[String]) {
        log::info!("reloaded {}", path.display());
        self.event(&Event::AssetReloaded { path, changes });
    }

    /// Tells a script of a file that nothing reads. The game is none the worse, so it is no error.
    pub fn file_unused(&mut self, problem: &hotshot_world::Problem) {
        self.event(&Event::AssetUnused {
            path: &problem.file,
            error: &problem.to_string(),
            unused: true,
        });
    }

    pub fn file_failed(&mut self, path: &Path, error: &str) {
        error.lines().for_each(|line| log::error!("{line}"));
        self.event(&Event::AssetFailed { path, error });
    }
}
