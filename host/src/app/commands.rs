//! Carries out commands, whether they come from the control protocol, a key or the inspector.

use std::path::Path;
use std::time::Instant;

use anyhow::anyhow;
use hotshot_world::{Disk, Problem, State};
use serde_json::json;

use super::{App, interrupt};
use crate::tools::control::{Command, Fields, Line};
use crate::tools::stats;

impl App {
    /// Answers the commands that have come, in order. A script need not wait for `ready`: commands
    /// are held back until the first build has ended, one way or the other.
    pub(super) fn obey_commands(&mut self) {
        let needs_no_world = |line: &Option<Line>| {
            line.as_ref().is_some_and(|line| line.command == Ok(Command::Quit))
        };
        while self.ending.is_none()
            && !interrupt::is_pending()
            && (!self.is_starting() || self.console.lines.front().is_some_and(needs_no_world))
        {
            match self.console.lines.pop_front() {
                Some(Some(Line { name, command })) => self.answer(&name, command),
                Some(None) => self.end(Ok(())),
                None => return,
            }
        }
    }

    fn answer(&mut self, name: &str, command: Result<Command, String>) {
        let rows = match command {
            Ok(Command::State) => Some(true),
            Ok(Command::Stats) => Some(false),
            _ => None,
        };
        let outcome = command.and_then(|command| self.obey(command));
        let world =
            rows.filter(|_| outcome.is_ok()).map(|rows| self.simulation.shown().as_json(rows));
        self.console.reply(name, outcome, world);
    }

    /// What `--ticks` does once the first library runs.
    pub(super) fn run_ticks_and_end(&mut self, ticks: u64) {
        if self.simulation.run().fault().is_none()
            && let Err(error) = self.step(ticks)
        {
            self.end(Err(anyhow!(error)));
        }
        self.answer("state", Ok(Command::State));
        let is_whole = self.simulation.run().fault().is_none() && !interrupt::is_pending();
        let tick = self.simulation.tick_count();
        self.end(if is_whole { Ok(()) } else { Err(anyhow!("stopped on tick {tick} of {ticks}")) });
    }

    pub(super) fn obey(&mut self, command: Command) -> Result<Fields, String> {
        if command.needs_world() && !self.has_world() {
            return Err("there is no world yet, because no library has started".to_owned());
        }
        self.console.changes = None;
        let outcome = self.carry_out(command);
        self.tell_events();
        let mut reply =
            Fields::from_iter([("tick".to_owned(), self.simulation.tick_count().into())]);
        reply.extend(outcome?);
        reply.extend(
            self.console.changes.take().map(|changes| ("changes".to_owned(), changes.into())),
        );
        Ok(reply)
    }

    fn carry_out(&mut self, command: Command) -> Result<Fields, String> {
        let (simulation, mut reply) = (&mut self.simulation, Fields::new());
        let text = |problem: Problem| problem.to_string();
        match command {
            Command::Pause => simulation.pause(),
            Command::Resume => simulation.resume()?,
            Command::Restart => {
                let swapped =
                    simulation.restart(self.player.gather()).map_err(|it| it.to_string())?;
                if swapped.new_code {
                    self.library_swapped(&swapped, Instant::now(), &[]);
                }
            }
            Command::Undo => {
                self.console.world_changed(simulation.undo()?);
                self.console.status.say(format!("back on tick {}", simulation.tick_count()));
            }
            Command::Revert => {
                let start = Instant::now();
                let swapped =
                    simulation.revert().map_err(|refusal| format!("cannot go back: {refusal}"))?;
                self.locator.follow(None);
                self.library_swapped(&swapped, start, &[]);
                self.console
                    .status
                    .say("back to the last good code, until the next save".to_owned());
            }
            Command::Reload => self.reload(),
            Command::Quit => self.end(Ok(())),
            Command::Hold(actions) => self
                .player
                .controls
                .hold(&actions.iter().map(String::as_str).collect::<Vec<_>>())?,
            Command::Screenshot(file) => {
                self.screenshot(&file).map_err(|error| format!("{error:#}"))?
            }
            Command::State | Command::Stats => {
                reply.insert("generation".into(), simulation.generation().into());
                reply.insert("hash".into(), format!("{:016x}", simulation.shown().hash()).into());
                if command == Command::Stats {
                    reply.extend(self.stats());
                    reply.insert(
                        "previews".into(),
                        self.reloader.previewer().map_or("off", |it| it.state()).into(),
                    );
                }
            }
            Command::Step(ticks) => {
                self.step(ticks)?;
                let fault = self.simulation.run().fault();
                reply.extend(fault.map(|(fault, _)| ("fault".to_owned(), json!(fault))));
            }
            Command::Spawn { prefab, at } => {
                let entity = simulation
                    .edit(&format!("spawn {prefab}"), |state| state.spawn(&prefab, Some(at)))?;
                reply.insert("entity".into(), entity.to_string().into());
            }
            Command::Set { pool, entity, field, value } => simulation
                .edit(&format!("set {pool}.{field}"), |state| {
                    state.set(&pool, entity, &field, &value)
                })?,
            Command::Tune { tuning, field, value } => simulation.tune(&tuning, &field, &value)?,
            Command::UndoTuning => simulation.drop_tweaks()?,
            Command::WriteTuning | Command::Mend => {
                let texts = match command {
                    Command::Mend => simulation.catalog().mend(),
                    _ => simulation.write_tweaks().map_err(text)?,
                };
                let files = Disk::new(&self.options.project.root).rewrite(texts).map_err(text)?;
                files
                    .iter()
                    .for_each(|file| self.console.status.say(format!("wrote {}", file.display())));
                if files.is_empty() {
                    self.console.status.say("no file needed a change".to_owned());
                } else if !self.options.watch {
                    self.reload_data(&files, Instant::now());
                }
                reply.insert("files".into(), json!(files));
            }
            Command::Seek(tick) => simulation.seek(tick)?,
            Command::Speed(speed) => self.clock.set_speed(speed),
            Command::Loop(Some((from, to))) => simulation.start_loop(from, to)?,
            Command::Loop(None) => simulation.stop_loop(),
            Command::ShowTrails(shown) => self.tools.shows_trails = shown,
            Command::Trails => {
                self.tools.trails.trace(simulation, None)?;
                reply = self.tools.trails.to_json();
            }
            Command::History(recording) => simulation.set_recording(recording),
            Command::Save(file) => simulation.shown().save(&file).map_err(text)?,
            Command::Load(file) => self.load(&file, &State::load(&file).map_err(text)?)?,
        }
        Ok(reply)
    }

    pub(super) fn load(&mut self, file: &Path, save: &State) -> Result<(), String> {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let changes = self.simulation.load(save, &name).map_err(|refusal| {
            format!("{}: today's code and data cannot take this world: {refusal}", file.display())
        })?;
        self.console.status.say(format!("loaded tick {} from {name}", save.tick()));
        self.console.world_changed(changes);
        Ok(())
    }

    fn stats(&mut self) -> Fields {
        let mut stats = stats::of(&mut self.simulation, &self.display);
        stats["timings"]["reload"] = self.console.reload_steps.clone().into();
        stats.extend([
            ("paused".to_owned(), (!self.is_playing()).into()),
            ("quality".to_owned(), self.player.gather().quality.into()),
            ("speed".to_owned(), self.clock.speed().into()),
            ("autosave".to_owned(), self.saves.autosave_file().map(Path::to_string_lossy).into()),
        ]);
        stats
    }
}
