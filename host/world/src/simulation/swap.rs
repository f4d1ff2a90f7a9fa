//! New code. The new world is built beside the old one, and only then are both swapped in.

use std::sync::Arc;

use hotshot_api::Input;

use super::engine::Before;
use super::{Code, Event, Fault, Keep, Mode, Refusal, Simulation};
use crate::catalog::Rules;
use crate::schema::Schema;
use crate::{Author, Migrated};

/// A change that went through.
#[derive(Debug, Default)]
pub struct Swapped {
    /// Whether other code runs now.
    pub new_code: bool,
    /// What happened to the world, a line each.
    pub changes: Vec<String>,
}

impl<C: Code> Simulation<C> {
    /// Lets new code take over the world, or start the first one. Code that is refused waits for
    /// new data or a restart.
    pub fn swap(&mut self, code: C, input: &Input) -> Result<Swapped, Refusal> {
        self.engine.code.receive(code);
        self.adopt_waiting(input)
    }

    /// The same for the real build of the preview that is running. The world has been through that
    /// edit already.
    pub fn confirm(&mut self, code: C, input: &Input) -> Result<Swapped, Refusal> {
        let preview = self.engine.code.running.as_ref().filter(|_| self.is_previewing());
        let save = preview.map(|preview| preview.save);
        let build = self.engine.code.receive(code);
        build.save = save.unwrap_or(build.save);
        self.adopt_waiting(input)
    }

    /// Drops code that was refused, once its source has moved on.
    pub fn forget_refused(&mut self) {
        self.engine.code.waiting = None;
    }

    /// Whether there is earlier code to go back to.
    pub fn can_revert(&self) -> bool {
        self.engine.code.last_good().is_some() || self.is_previewing()
    }

    /// Goes back to the last code that ran without a fault.
    pub fn revert(&mut self) -> Result<Swapped, Refusal> {
        if self.withdraw_preview() {
            return Ok(Swapped { new_code: true, ..Swapped::default() });
        }
        let none = || Refusal::Code("no earlier library has run without a fault".to_owned());
        let schema = self.engine.code.last_good().ok_or_else(none)?.schema().clone();
        let changes = self.carry_over(&schema)?;
        self.engine.code.go_back();
        Ok(self.install_waiting(changes))
    }

    /// Starts the scene again, with the same seed and the newest code and data. See [`Self::undo`].
    pub fn restart(&mut self, input: &Input) -> Result<Swapped, Refusal> {
        self.note_progress();
        let (is_first, present) = (self.engine.code().is_none(), self.games.present());
        let (scene, before) = (&present.blueprint().scene, Before::Nothing(&self.ledger.earned));
        let begun = self.engine.begin(before, scene, present.seed(), input);
        let begun = begun.inspect_err(|refusal| match (refusal, &self.engine.code.waiting) {
            (Refusal::Fault(fault), Some(_)) => self.stop(fault.clone(), false),
            (Refusal::Fault(fault), None) => self.faulted(fault.clone(), false),
            _ => {}
        })?;
        self.go_live();
        let newest = self.engine.code.waiting.as_ref().map(|version| version.code.number());
        let by = Author::Start(newest.unwrap_or(self.engine.number()));
        self.replace_game(begun.state, if is_first { "start" } else { "restart" }, by, false);
        self.engine.set_rules(begun.rules);
        self.ledger.open_at(begun.inherited);
        self.events.extend(begun.events);
        Ok(self.install_waiting(Vec::new()))
    }

    pub(super) fn adopt_waiting(&mut self, input: &Input) -> Result<Swapped, Refusal> {
        let (Some(newest), Some(_)) = (&self.engine.code.waiting, self.engine.code()) else {
            return self.restart(input);
        };
        let changes = self.carry_over(&newest.code.schema().clone());
        let changes = changes.inspect_err(|_| _ = self.withdraw_preview())?;
        Ok(self.install_waiting(changes))
    }

    /// Takes the data and the world to the schema of code that is about to be installed.
    fn carry_over(&mut self, schema: &Arc<Schema>) -> Result<Vec<String>, Refusal> {
        // Most saves change no type, and then there is nothing to do.
        if Arc::ptr_eq(schema, self.engine.catalog().schema()) && self.engine.failing().is_empty() {
            return Ok(Vec::new());
        }
        let (rules, migrated) = self.engine.rules.with_schema(schema, self.games.present())?;
        self.accept(rules, migrated)
    }

    fn install_waiting(&mut self, mut changes: Vec<String>) -> Swapped {
        if self.engine.code.waiting.is_none() {
            return Swapped::default();
        }
        self.engine.code.install();
        if let Some(trial) = self.trial.take() {
            changes.splice(..0, trial.changes);
            self.games.trust_all();
            self.events.push_back(Event::Confirmed);
        }
        self.run.forgive();
        if self.engine.generation() > 1 {
            self.rules_changed(&format!("code, generation {}", self.engine.generation()));
        }
        Swapped { new_code: true, changes }
    }

    pub(super) fn accept(
        &mut self,
        mut rules: Rules,
        new: Option<Migrated>,
    ) -> Result<Vec<String>, Refusal> {
        let Some(Migrated { mut state, changes }) = new else {
            self.engine.set_rules(rules);
            return Ok(Vec::new());
        };
        self.note_progress();
        let (old, lineage) = (self.games.present(), &mut rules.catalog.lineage);
        self.ledger.earned.fill_gaps(old, &mut state, lineage).map_err(Refusal::Migration)?;
        lineage.note_prefabs(old, &mut state);
        self.jump(Keep::Nothing, |this| {
            this.engine.set_rules(rules);
            this.games.now.state = state;
        });
        Ok(changes)
    }

    /// Follows each change of the code or the data.
    pub(super) fn rules_changed(&mut self, what: &str) {
        self.engine.block.drop_caches();
        self.engine.misses.follow_save(self.engine.code.running.as_ref().map_or(0, |it| it.save));
        // A replay has the worlds that the hook made when it was recorded.
        if !matches!(self.mode, Mode::Replay(_))
            && let Err(fault) = self.hook_present()
        {
            self.faulted(fault, false);
        }
        self.games.past = self.games.past.take().map(|it| self.past_of(it.state, it.is_edited));
        self.games.now.timeline.rules_changed(&self.games.now.state, what);
        self.events.push_back(Event::Changed);
        if let Mode::Loop(stretch) = &mut self.mode {
            stretch.forget_laps();
        }
    }

    fn hook_present(&mut self) -> Result<(), Fault> {
        if self.engine.is_hook_due(self.games.present()) {
            self.guard(None).map_err(Fault::crash)?;
            self.engine.run_hook(&mut self.games.now.state)?;
            let asked = Event::asked(&self.engine.block, self.games.present());
            self.events.extend(self.mode.pass_on(asked));
        }
        Ok(())
    }
}
