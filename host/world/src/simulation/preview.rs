//! Code that runs ahead of its real build. If that fails, all that it did is taken back.

use std::sync::Arc;

use super::{Code, Event, Keep, Mode, Refusal, Simulation};
use crate::{Progress, ReplayWriter, State};

/// What a preview found, besides the worlds that [`Games`](super::Games) keeps.
pub struct Trial {
    earned: Progress,
    writer: Option<ReplayWriter>,
    /// Whether it has had a hand in the loop's first world.
    pub has_made_loop: bool,
    /// What the game that stands after it is to be given.
    pub keep: Keep,
}

impl<C: Code> Simulation<C> {
    /// Runs code of the same schema until its build [confirms](Self::confirm) it, or it is
    /// [withdrawn](Self::withdraw_preview).
    pub fn preview(&mut self, code: C) -> Result<(), Refusal> {
        if self.engine.code().is_none_or(|running| !Arc::ptr_eq(running.schema(), code.schema())) {
            return Err(Refusal::Code("a preview must share the running code's schema".to_owned()));
        }
        if self.ledger.is_foreign() {
            return Err(Refusal::Code("a replay could not be wound back".to_owned()));
        }
        if !self.is_previewing() {
            self.note_progress();
            let (earned, writer) = (self.ledger.earned.clone(), self.writer.clone());
            self.trial = Some(Trial { earned, writer, has_made_loop: false, keep: Keep::Nothing });
            self.events.push_back(Event::OnTrial);
        }
        self.engine.code.receive(code);
        self.engine.code.preview();
        self.run.forgive();
        self.rules_changed("code, previewed");
        Ok(())
    }

    /// Whether the code that runs has yet to pass its real build.
    pub fn is_previewing(&self) -> bool {
        self.trial.is_some()
    }

    /// Goes back to the real code, and to all as the preview found it. False if none was running.
    pub fn withdraw_preview(&mut self) -> bool {
        let Some(Trial { earned, writer, has_made_loop, keep }) = self.trial.take() else {
            return false;
        };
        self.engine.code.end_preview();
        self.run.forgive();
        if self.games.take_back() {
            // Closed with no note, because what it earned is gone.
            self.ledger.close(keep);
            (self.ledger.earned, self.writer) = (earned, writer);
            self.events.extend([Event::TakenBack, Event::Moved]);
            self.debug.paint(0, |_| {});
            if has_made_loop {
                self.mode = Mode::Live;
            }
            // The data may have changed since, or the world be one out of the history.
            let rules = self.engine.rules.clone();
            let today = rules.adopt(self.games.present());
            if let Err(refusal) = today.and_then(|today| self.accept(rules, Some(today))) {
                let trouble = format!("cannot go back to the world before the preview: {refusal}");
                self.events.push_back(Event::Trouble(trouble));
                self.restart(&self.engine.input.clone()).ok();
            }
        } else {
            self.events.push_back(Event::Confirmed);
        }
        self.rules_changed("code, preview withdrawn");
        true
    }

    /// Notes that the code is about to go on from this world, or else from the present.
    pub(super) fn guard(&mut self, from: Option<&State>) -> Result<(), String> {
        if self.is_previewing() { self.games.guard(from) } else { Ok(()) }
    }
}
