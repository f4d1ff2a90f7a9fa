//! Code that runs ahead of its real build. If that fails, all that it did is taken back.

use std::sync::Arc;

use super::{Code, Event, Keep, Mode, Refusal, Simulation};
use crate::catalog::Rules;
use crate::{Progress, ReplayWriter, State};

/// What a preview found, besides the worlds that [`Games`](super::Games) keeps.
pub struct Trial {
    earned: Progress,
    writer: Option<ReplayWriter>,
    /// Whether it has had a hand in the loop's first world.
    pub has_made_loop: bool,
    /// What the game that stands after it is to be given.
    pub keep: Keep,
    /// The data as the real code's types have it, once a preview has brought other types.
    real_rules: Option<Rules>,
    /// What those did to the world, which is told when a build has vouched for them.
    pub changes: Vec<String>,
}

impl<C: Code> Simulation<C> {
    /// Runs code until its build [confirms](Self::confirm) it, or it is
    /// [withdrawn](Self::withdraw_preview).
    pub fn preview(&mut self, code: C) -> Result<(), Refusal> {
        if self.engine.code().is_none() {
            return Err(Refusal::Code("no library is running yet".to_owned()));
        }
        if self.ledger.is_foreign() {
            return Err(Refusal::Code("a replay could not be wound back".to_owned()));
        }
        let retyped = (!Arc::ptr_eq(code.schema(), self.engine.catalog().schema()))
            .then(|| self.engine.rules.with_schema(code.schema(), self.games.present()))
            .transpose()?;
        if !self.is_previewing() {
            self.note_progress();
            self.events.push_back(Event::OnTrial);
        }
        let trial = self.trial.get_or_insert_with(|| Trial {
            earned: self.ledger.earned.clone(),
            writer: self.writer.clone(),
            has_made_loop: false,
            keep: Keep::Nothing,
            real_rules: None,
            changes: Vec::new(),
        });
        if let Some((rules, migrated)) = retyped {
            trial.real_rules.get_or_insert_with(|| self.engine.rules.clone());
            let guarded = self.guard(None).map_err(Refusal::Code);
            let changes = guarded.and_then(|()| self.accept(rules, migrated));
            let changes = changes.inspect_err(|_| _ = self.withdraw_preview())?;
            self.trial.iter_mut().for_each(|trial| trial.changes.extend_from_slice(&changes));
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

    /// Whether the world and the data are in a preview's types, for which no build has vouched.
    pub fn is_trying_types(&self) -> bool {
        self.trial.as_ref().is_some_and(|trial| trial.real_rules.is_some())
    }

    /// Goes back to the real code, and to all as the preview found it. False if none was running.
    pub fn withdraw_preview(&mut self) -> bool {
        let Some(trial) = self.trial.take() else { return false };
        let Trial { earned, writer, has_made_loop, keep, real_rules, .. } = trial;
        self.engine.code.end_preview();
        self.run.forgive();
        let was_retyped = real_rules.map(|rules| self.engine.set_rules(rules)).is_some();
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
        // Files that were saved meanwhile have been read only in the preview's types.
        let rules = &self.engine.rules;
        let read =
            was_retyped.then(|| rules.with_files(&rules.catalog.paths(), self.games.present()));
        if let Some(Err(refusal)) =
            read.map(|it| it.and_then(|(rules, new)| self.accept(rules, new)))
        {
            self.events.push_back(Event::Trouble(refusal.to_string()));
        }
        self.rules_changed("code, preview withdrawn");
        true
    }

    /// Notes that the code is about to go on from this world, or else from the present.
    pub(super) fn guard(&mut self, from: Option<&State>) -> Result<(), String> {
        if self.is_previewing() { self.games.guard(from) } else { Ok(()) }
    }
}
