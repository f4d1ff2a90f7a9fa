//! Carries out commands, whether they come from the control protocol, a key or the inspector.

use std::time::Instant;

use anyhow::anyhow;
use hotshot_world::{Loader, Problem, State};
use serde_json::json;

use super::{App, Arrival, interrupt};
use crate::tools::control::{Command, Fields, Line};
use crate::tools::stats;
use crate::tools::why::editor;

impl App {
    /// Answers the commands that have come, in order. A script need not wait for `ready`: commands
    /// are held back until the first build has ended, one way or the other.
    pub(super) fn obey_commands(&mut self) {
        let needs_no_world = |line: &Option<Line>| {
            line.as_ref().is_some_and(|line| line.command == Ok(Command::Quit))
        };
        while self.game.ending.is_none()
            && self.awaited.is_none()
            && !interrupt::is_pending()
            && (!self.reloads.is_starting() || self.lines.front().is_some_and(needs_no_world))
        {
            match self.lines.pop_front() {
                Some(Some(Line { name, command })) => self.answer(&name, command),
                Some(None) => self.game.end(Ok(())),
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
        let is_question = matches!(command, Ok(Command::Ask(_)));
        let outcome = command.and_then(|command| self.obey(command));
        if is_question && outcome.is_ok() {
            self.awaited = Some((name.to_owned(), self.game.tools.inquiry.number));
            return;
        }
        // A script may look at the files as soon as it has the reply.
        self.game.session.wait();
        self.tell_news();
        let world = rows
            .filter(|_| outcome.is_ok())
            .map(|rows| self.game.session.simulation.games.shown().as_json(rows));
        self.game.console.reply(name, outcome, world);
    }

    /// What `--ticks` does once the first library runs.
    pub(super) fn run_ticks_and_end(&mut self, ticks: u64) {
        if self.game.session.simulation.run.fault().is_none()
            && let Err(error) = self.game.step(ticks)
        {
            self.game.end(Err(anyhow!(error)));
        }
        self.answer("state", Ok(Command::State));
        let is_whole =
            self.game.session.simulation.run.fault().is_none() && !interrupt::is_pending();
        let tick = self.game.session.simulation.games.shown().tick();
        self.game.end(if is_whole {
            Ok(())
        } else {
            Err(anyhow!("stopped on tick {tick} of {ticks}"))
        });
    }

    pub(super) fn obey(&mut self, command: Command) -> Result<Fields, String> {
        if command.needs_world() && !self.game.has_world() {
            return Err("there is no world yet, because no library has started".to_owned());
        }
        self.game.console.changes = None;
        let outcome = self.carry_out(command);
        self.tell_news();
        let mut reply = Fields::from_iter([(
            "tick".to_owned(),
            self.game.session.simulation.games.shown().tick().into(),
        )]);
        reply.extend(outcome?);
        reply.extend(
            self.game.console.changes.take().map(|changes| ("changes".to_owned(), changes.into())),
        );
        Ok(reply)
    }

    fn carry_out(&mut self, command: Command) -> Result<Fields, String> {
        let (simulation, mut reply) = (&mut self.game.session.simulation, Fields::new());
        let text = |problem: Problem| problem.to_string();
        match command {
            Command::Pause => simulation.run.pause(),
            Command::Resume => simulation.resume()?,
            Command::Restart => {
                let swapped = simulation
                    .restart(self.game.session.player.gather())
                    .map_err(|it| it.to_string())?;
                self.code_changed(Ok(Arrival::of(swapped, Instant::now())));
            }
            Command::Undo => {
                self.game.console.world_changed(simulation.undo()?);
                self.game
                    .console
                    .status
                    .say(format!("back on tick {}", simulation.games.shown().tick()));
            }
            Command::Revert => {
                let start = Instant::now();
                let swapped =
                    simulation.revert().map_err(|refusal| format!("cannot go back: {refusal}"))?;
                self.code_changed(Ok(Arrival::of(swapped, start)));
                self.game
                    .console
                    .status
                    .say("back to the last good code, until the next save".to_owned());
            }
            Command::Reload => {
                if !self.reloads.reloader.is_busy() {
                    self.game.console.build_started();
                }
                let saved = self.reloads.reloader.reload();
                self.files_saved(&saved);
            }
            Command::Quit => self.game.end(Ok(())),
            Command::Hold(actions) => self
                .game
                .session
                .player
                .controls
                .hold(&actions.iter().map(String::as_str).collect::<Vec<_>>())?,
            Command::Type(text) => self.game.session.player.controls.script(&text, 0.0),
            Command::Wheel(notches) => self.game.session.player.controls.script("", notches),
            Command::Screenshot(file) => {
                self.screenshot(&file).map_err(|error| format!("{error:#}"))?
            }
            Command::State | Command::Stats => {
                reply.insert("generation".into(), simulation.engine.generation().into());
                reply.insert(
                    "hash".into(),
                    format!("{:016x}", simulation.games.shown().hash()).into(),
                );
                if command == Command::Stats {
                    reply.extend(self.stats());
                    reply.insert(
                        "previews".into(),
                        self.reloads.reloader.previewer().map_or("off", |it| it.state()).into(),
                    );
                }
            }
            Command::Step(ticks) => {
                self.game.step(ticks)?;
                let fault = self.game.session.simulation.run.fault();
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
            Command::WriteTuning | Command::Mend if simulation.is_trying_types() => {
                return Err(
                    "the last save's types are still being built; try again in a moment".to_owned()
                );
            }
            Command::WriteTuning | Command::Mend => {
                let texts = match command {
                    Command::Mend => simulation.engine.catalog().mend(),
                    _ => simulation.write_tweaks().map_err(text)?,
                };
                let files = self.assets.files.rewrite(texts).map_err(text)?;
                files.iter().for_each(|file| {
                    self.game.console.status.say(format!("wrote {}", file.display()))
                });
                if files.is_empty() {
                    self.game.console.status.say("no file needed a change".to_owned());
                } else if !self.game.options.watch {
                    let outcome = self.assets.reload_data(&mut self.game, &files, Instant::now());
                    self.code_changed(outcome);
                }
                reply.insert("files".into(), json!(files));
            }
            Command::Seek(tick) => simulation.seek(tick)?,
            Command::Speed(speed) => self.clock.set_speed(speed),
            Command::Loop(Some((from, to))) => simulation.start_loop(from, to)?,
            Command::Loop(None) => simulation.stop_loop(),
            Command::ShowTrails(shown) => self.game.tools.shows_trails = shown,
            Command::Trails => {
                self.game.tools.trails.trace(simulation, None)?;
                reply = self.game.tools.trails.to_json();
            }
            Command::Ask(question) => self.game.ask(question)?,
            Command::PauseWhen(tripwire) => self.game.set_tripwire(tripwire)?,
            Command::Graph(subject) => {
                let graphs = &mut self.game.tools.graphs;
                let place = graphs.pin(subject, simulation)?;
                graphs.keep_up(simulation, usize::MAX);
                reply = graphs.pinned[place].to_json();
            }
            Command::DropGraphs(which) => (self.game.tools.graphs.pinned)
                .retain(|graph| which.as_ref().is_some_and(|it| it != graph.curve.subject())),
            Command::Open { file, line } => {
                editor::open(&self.game.options.project.root.join(file), line)?
            }
            Command::Look(look) => self.game.tools.look = look,
            Command::History(recording) => simulation.set_recording(recording),
            Command::Save(file) => simulation.games.shown().save(&file).map_err(text)?,
            Command::Load(file) => {
                self.game.load(&file, &State::load(&file).map_err(text)?, Loader::Developer)?
            }
        }
        Ok(reply)
    }

    fn stats(&mut self) -> Fields {
        let mut stats = stats::of(&self.game.session.simulation, &self.game.display);
        stats["timings"]["reload"] = self.game.console.reload_steps.clone().into();
        stats.extend([
            ("paused".to_owned(), (!self.game.is_playing()).into()),
            ("quality".to_owned(), self.game.session.player.gather().quality.into()),
            ("speed".to_owned(), self.clock.speed().into()),
            (
                "autosave".to_owned(),
                self.autosave.as_ref().map(|it| it.file().to_string_lossy()).into(),
            ),
        ]);
        stats
    }
}
