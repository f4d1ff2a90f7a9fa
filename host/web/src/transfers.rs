//! Saves and replays, to and from the desktop.

use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;

use hotshot_world::{Cue, Loader, Mode, Replay, ReplayWriter, State};
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::game::Game;

/// Past this, the bug report starts again. It holds about a quarter of an hour of the arcade.
const MAX_REPORT_BYTES: usize = 8 << 20;

/// The replay of what has been played, without its end.
#[derive(Clone, Default)]
pub struct Report(Rc<RefCell<Vec<u8>>>);

impl Write for Report {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[derive(Clone, Copy)]
pub enum Watched {
    Playing,
    Ended { diverged: bool },
}

#[wasm_bindgen]
impl Game {
    pub fn save(&self) -> Vec<u8> {
        self.session.simulation.games.present().to_save()
    }

    pub fn load(&mut self, file: &[u8]) -> Result<(), String> {
        let save = State::from_save(file).map_err(|it| it.to_string())?;
        self.stop_watching();
        let simulation = &mut self.session.simulation;
        simulation.load(&save, "a save", Loader::Player).map_err(|it| it.to_string())?;
        simulation.resume()
    }

    /// A replay of what has been played, with the tick that stopped it.
    pub fn bug_report(&mut self) -> Vec<u8> {
        let (simulation, mut file) = (&self.session.simulation, self.report.0.borrow().clone());
        let present = simulation.games.present();
        let mut writer = simulation.writer.clone().unwrap_or_else(|| ReplayWriter::new(present));
        if self.tick_has_faulted && simulation.run.fault().is_some() {
            writer.fatal_tick(present, simulation.engine.input());
        }
        writer.finish(present);
        writer.drain_into(&mut file).ok();
        file
    }

    /// Puts a replay in the game's place. No frame ticks it: [`watch`](Self::watch) does.
    pub fn start_watching(&mut self, file: Vec<u8>) -> Result<(), String> {
        let mut replay =
            Replay::from_bytes("the replay".as_ref(), file).map_err(|it| it.to_string())?;
        let Ok(Some(Cue::World(first))) = replay.next_cue() else {
            return Err("out of memory".into());
        };
        self.stop_watching();
        let simulation = &mut self.session.simulation;
        simulation.engine.code().ok_or("the game has not started")?;
        simulation.play(&first, replay).map_err(|it| it.to_string())?;
        simulation.run.pause();
        (simulation.writer, self.report) = (None, Report::default());
        self.watched = Some(Watched::Playing);
        Ok(())
    }

    /// Plays up to this many of its ticks. At its end, returns how it went, as JSON.
    pub fn watch(&mut self, ticks: u32) -> Result<Option<String>, String> {
        (0..ticks)
            .take_while(|_| matches!(self.watched, Some(Watched::Playing)) && self.tick())
            .count();
        let simulation = &self.session.simulation;
        let (tick, world) = (simulation.games.present().tick(), simulation.games.present());
        match (self.watched, simulation.run.fault(), simulation.mode()) {
            (Some(Watched::Ended { diverged }), ..) => {
                let hash = format!("{:016x}", world.hash());
                Ok(Some(json!({ "tick": tick, "hash": hash, "diverged": diverged }).to_string()))
            }
            (_, None, Mode::Replay(_)) => Ok(None),
            (_, fault, _) => {
                let cause = fault.map(|(fault, _)| format!(", with a {fault}")).unwrap_or_default();
                self.watched = self.watched.map(|_| Watched::Ended { diverged: true });
                Err(format!("the replay has stopped on tick {tick}{cause}"))
            }
        }
    }
}

impl Game {
    /// Goes back to the player's own game, if a replay has ended in its place.
    pub(crate) fn stop_watching(&mut self) {
        if self.watched.take_if(|it| matches!(it, Watched::Ended { .. })).is_some() {
            let (simulation, player) = (&mut self.session.simulation, &mut self.session.player);
            if simulation.undo().is_err() {
                simulation.restart(player.gather()).ok();
            }
            simulation.resume().ok();
        }
    }

    /// Starts the bug report, or starts it again.
    pub(crate) fn keep_report_short(&mut self) {
        let simulation = &self.session.simulation;
        let is_due = simulation.writer.is_none() || self.report.0.borrow().len() > MAX_REPORT_BYTES;
        if let Some(world) = simulation.own_world().filter(|_| is_due) {
            let writer = ReplayWriter::new(world);
            self.report = Report::default();
            self.session.record(writer, Box::new(self.report.clone()));
        }
    }
}
