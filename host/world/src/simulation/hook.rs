//! Gameplay's `reloaded`, which gets each world that has not run under today's code and data yet.

use std::path::Path;
use std::sync::Arc;

use hotshot_api::abi::Call;

use super::present::advance;
use super::tick::pass_on;
use super::{Code, Fault, Mode, Refusal, Simulation};
use crate::migrate::Heritage;
use crate::{Migrated, State};

impl<C: Code> Simulation<C> {
    /// Whether gameplay has ever asked for this file of the project, or one in this folder.
    pub fn has_asked_for(&self, path: &Path) -> bool {
        path.strip_prefix("assets").is_ok_and(|name| self.present.block.has_asked_for(name))
    }

    /// Lets gameplay read those files afresh, because one has been saved.
    pub fn reload_files(&mut self, what: &str) {
        self.settle();
        self.present.block.forget_files();
        self.forgive();
        self.rules_changed(what);
    }

    /// What a world from another time would be under today's code and data.
    pub(super) fn adopt(&mut self, state: &State) -> Result<Migrated, Refusal> {
        let mut migrated = self.rules.adopt(state)?;
        self.run_hook(&mut migrated.state).map_err(Refusal::Fault)?;
        Ok(migrated)
    }

    /// Counts a change of code or data, and lets the hook see the present.
    pub(super) fn hook_present(&mut self) {
        self.code.rules += 1;
        // A replay has the worlds that the hook made when it was recorded.
        let is_due = self.present.state.heritage().rules != self.code.rules;
        if is_due
            && self.code().is_some_and(Code::has_hook)
            && !matches!(self.mode, Mode::Replay(_))
        {
            self.code.touch(self.present.tick());
            let copy = self.present.state.try_clone().map_err(Fault::crash);
            match copy.and_then(|mut state| self.run_hook(&mut state).map(|()| state)) {
                Ok(state) => {
                    pass_on(self.present.block.requests(), &self.mode, &mut self.events);
                    self.present.replace(state);
                }
                Err(fault) => self.faulted(fault, false),
            }
        }
    }

    pub(super) fn run_hook(&mut self, state: &mut State) -> Result<(), Fault> {
        let rules = self.code.rules;
        let is_due = |code: &&mut dyn Code| code.has_hook() && state.heritage().rules != rules;
        if let Some(code) = self.code.running().filter(is_due) {
            advance(state, &mut self.present.block, code, Call::Reloaded, &self.last.input)?;
            mark_seen(state, rules);
        }
        Ok(())
    }
}

pub fn mark_seen(state: &mut State, rules: u64) {
    state.set_heritage(Arc::new(Heritage { rules, ..Heritage::clone(state.heritage()) }));
}
