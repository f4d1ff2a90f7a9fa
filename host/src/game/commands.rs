//! Carries out the control protocol's commands.

use anyhow::anyhow;
use serde_json::{Value, json};

use super::travel::NO_WORLD;
use super::{Game, Stage};
use crate::history::Paths;
use crate::tools::control::{Command, Fields, Line};

impl Game {
    /// Answers the commands that have come, in order. A script need not wait for `ready`: commands
    /// are held back until the first build has ended, one way or the other.
    pub(super) fn obey_commands(&mut self) {
        let needs_no_world = |line: &Option<Line>| {
            line.as_ref().is_some_and(|line| line.command == Ok(Command::Quit))
        };
        while self.ending.is_none()
            && (!self.is_starting() || self.lines.front().is_some_and(needs_no_world))
        {
            match self.lines.pop_front() {
                Some(Some(Line { name, command })) => {
                    let outcome = command.and_then(|command| self.obey(command));
                    self.output.reply(&name, outcome);
                }
                Some(None) => self.end(Ok(())),
                None => return,
            }
        }
    }

    /// What `--ticks` does once the first library runs.
    pub(super) fn run_ticks_and_end(&mut self, ticks: u64) {
        if self.status.fault.is_none()
            && let Err(error) = self.step(ticks)
        {
            self.end(Err(anyhow!(error)));
        }
        let state = self.obey(Command::State);
        self.output.reply("state", state);
        self.end(
            self.status
                .fault
                .as_ref()
                .map_or(Ok(()), |(_, tick)| Err(anyhow!("stopped on tick {tick} of {ticks}"))),
        );
    }

    pub(super) fn obey(&mut self, command: Command) -> Result<Fields, String> {
        let mut reply = Fields::new();
        match command {
            Command::Pause => self.paused = true,
            Command::Resume => self.resume()?,
            Command::Restart => self.restart()?,
            Command::Revert => self.revert()?,
            Command::Quit => self.end(Ok(())),
            Command::Hold(actions) => {
                self.controls.hold(&actions.iter().map(String::as_str).collect::<Vec<_>>())?
            }
            Command::Screenshot(file) => {
                self.screenshot(&file).map_err(|error| format!("{error:#}"))?
            }
            Command::State => reply = self.describe(true)?,
            Command::Stats => {
                reply = self.describe(false)?;
                reply.extend(self.measurements());
            }
            Command::Step(ticks) => {
                self.shown()?;
                self.step(ticks)?;
                reply.extend(
                    self.status.fault.as_ref().map(|(fault, _)| ("fault".to_owned(), json!(fault))),
                );
            }
            Command::Spawn { prefab, at } => {
                let what = format!("spawn {prefab}");
                let entity = self.edit(&what, |state| state.spawn(&prefab, Some(at)))?;
                reply.insert("entity".into(), entity.to_string().into());
            }
            Command::Set { pool, entity, field, value } => {
                let what = format!("set {pool}.{field}");
                self.edit(&what, |state| state.set(&pool, entity, &field, &value))?
            }
            Command::Tune { tuning, field, value } => {
                self.engine.tune(&tuning, &field, value)?;
                self.rules_changed(&format!("tune {tuning}.{field}"));
            }
            Command::UndoTuning => {
                self.engine.drop_tweaks()?;
                self.rules_changed("tune undo");
            }
            Command::WriteTuning => {
                let files = self.engine.write_tweaks()?;
                files.iter().for_each(|file| self.status.say(format!("wrote {file}")));
                reply.insert("files".into(), files.into());
            }
            Command::Seek(tick) => self.seek(tick)?,
            Command::Speed(speed) => self.clock.set_speed(speed),
            Command::Loop(Some((from, to))) => self.start_loop(from, to)?,
            Command::Loop(None) => self.stretch = None,
            Command::ShowTrails(shown) => self.shows_trails = shown,
            Command::Trails => {
                self.trace(None)?;
                for (name, paths) in
                    [("newest", &self.trails.newest), ("former", &self.trails.former)]
                {
                    reply.insert(name.into(), paths.as_ref().map(Paths::to_json).into());
                }
            }
            Command::History(recording) => {
                self.timeline.set_recording(recording, self.engine.state().ok_or(NO_WORLD)?)
            }
            Command::Save(file) => self.save(&file)?,
            Command::Load(file) => self.load(&file)?,
        }
        Ok([("tick".to_owned(), self.tick_count().into())].into_iter().chain(reply).collect())
    }

    fn describe(&self, with_rows: bool) -> Result<Fields, String> {
        let state = self.shown()?;
        let mut fields = Fields::new();
        fields.insert("generation".into(), self.engine.generation().into());
        fields.insert("hash".into(), format!("{:016x}", state.hash()).into());
        fields.extend(state.to_json(with_rows));
        Ok(fields)
    }

    fn measurements(&self) -> Fields {
        let mut timings = json!({
            "tick_millis": self.timings.tick.millis,
            "draw_millis": self.timings.draw.millis,
            "reload": self.timings.reload,
        });
        if let Stage::Window(window) = &self.stage {
            let frames = window.frames();
            timings["frames"] = frames.count.into();
            timings["fps"] = frames.fps.into();
            timings["render_millis"] = frames.draw_millis.into();
            timings["draw_calls"] = frames.draw_calls.into();
        }
        let fields: [(&str, Value); _] = [
            ("paused", (!self.is_playing()).into()),
            ("fault", json!(self.status.fault.as_ref().map(|(fault, _)| fault))),
            ("seed", self.engine.seed().into()),
            ("worker", self.engine.worker_id().into()),
            ("quality", self.input.quality.into()),
            ("quads", self.frame.quads.len().into()),
            ("timings", timings),
            ("speed", self.clock.speed().into()),
            ("history", self.timeline.to_json()),
            ("loop", json!(self.stretch.as_ref().map(|stretch| [stretch.from(), stretch.to()]))),
            ("replay", self.playback.as_ref().map(|playback| playback.to_json()).into()),
            ("autosave", self.autosave.as_ref().map(|it| it.file().to_string_lossy()).into()),
        ];
        fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
    }
}
