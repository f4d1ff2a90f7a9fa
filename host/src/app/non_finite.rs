//! A number that has gone wrong, and the line that made it so.

use std::sync::mpsc;

use hotshot_world::{Condition, NonFinite, Subject, Until};

use super::mistakes::PATIENCE;
use super::{Game, Message};
use crate::tools::control::Event;
use crate::tools::why::{self, Write};

/// A field that goes wrong again within this many ticks is not traced again: it may in each.
const CALM_TICKS: u64 = 600;

impl Game {
    pub fn went_non_finite(&mut self, found: &NonFinite, prefab: Option<String>, tick: u64) {
        let (field, value) = (&found.field, found.value.to_string());
        let owner =
            prefab.zip(found.entity).map(|(prefab, entity)| format!(" of {prefab} {entity}"));
        let mut message =
            format!("{field}{} became {value} on tick {tick}", owner.unwrap_or_default());
        // A person is told at once, and of the line a moment later. A script gets one event.
        if self.display.stage.window().is_some() && !self.options.control {
            let (inbox, start) = (self.inbox.clone(), format!("{field} got its {value}"));
            let tell = move |write| drop(inbox.send(Message::Warning(start + &place_of(&write))));
            self.trace_non_finite(found, tick, tell);
            return self.console.status.warn(message);
        }
        let (done, traced) = mpsc::channel();
        self.trace_non_finite(found, tick, move |write| drop(done.send(write)));
        let write = traced.recv_timeout(PATIENCE).unwrap_or_default();
        message += &place_of(&write);
        self.console.event(&Event::NonFinite {
            entity: found.entity.map(|entity| entity.to_string()),
            field,
            value,
            tick,
            message: &message,
            file: write.file.as_deref(),
            line: write.line,
            function: write.backtrace.first().map(|_| write.function.as_str()),
            backtrace: &write.backtrace,
        });
        self.console.status.warn(message);
    }

    /// Calls `done` from another thread, if the write can be found.
    fn trace_non_finite(
        &mut self,
        found: &NonFinite,
        tick: u64,
        done: impl FnOnce(Write) + Send + 'static,
    ) -> Option<()> {
        let simulation = &self.session.simulation;
        let (running, traced) = (simulation.engine.number(), &mut self.mistakes.traced);
        traced
            .retain(|(code, _, at)| *code == running && (at + 1..at + CALM_TICKS).contains(&tick));
        traced.iter().all(|(_, field, _)| *field != found.field).then_some(())?;
        traced.push((running, found.field.clone(), tick));

        let path = found.field.replace('[', ".").replace(']', "");
        let (pool, field) = path.split_once('.')?;
        let mut subject =
            Subject { pool: Some(pool.to_owned()), entity: found.entity, field: field.to_owned() };
        // No path leads into an enum or an option.
        while subject.value_in(simulation.games.present()).is_none() {
            subject.field.truncate(subject.field.rfind('.')?);
        }
        let archive = simulation.archive().ok()?;
        self.mistakes.locator.with_doubles(move |doubles| {
            let answer = why::why(&archive, &subject, Until::Tick(tick), doubles, running);
            let is_bad = |value: &Option<_>| Condition::NonFinite.holds(None, value.as_ref());
            let mut writes = answer.into_iter().flat_map(|answer| answer.writes);
            writes.rfind(|write| is_bad(&write.after) && !is_bad(&write.before)).map(done);
        });
        Some(())
    }
}

fn place_of(write: &Write) -> String {
    let place = write.file.as_ref().zip(write.line);
    place
        .map(|(file, line)| format!(", in `{}`, at {file}:{line}", write.function))
        .unwrap_or_default()
}
