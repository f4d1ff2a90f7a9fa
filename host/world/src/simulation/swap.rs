//! Every way in which the code, the data or the scene changes. Each builds the new world beside the
//! old one, and only then swaps.

use std::path::PathBuf;
use std::sync::Arc;

use hotshot_api::abi::Call;
use hotshot_api::{Input, Request, Rng};
use serde_json::Value;

use super::code::Record;
use super::hook::mark_seen;
use super::present::advance;
use super::tick::{pass_on, scene_asked_of};
use super::{Code, Event, Fault, Mode, Simulation};
use crate::catalog::Rules;
use crate::schema::Schema;
use crate::{Migrated, Problem, State};

/// The most scenes in a row whose `start` may ask for another.
const MAX_SCENE_CHAIN: usize = 16;

/// A change that went through.
#[derive(Debug, Default)]
pub struct Swapped {
    /// Whether other code runs now.
    pub new_code: bool,
    /// What happened to the world, a line each.
    pub changes: Vec<String>,
}

/// Why a change did not go through. Everything is as it was.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    /// There is no code that could be used.
    #[error("{0}")]
    Code(String),
    /// The world cannot be migrated.
    #[error("{0}")]
    Migration(String),
    /// The data files do not make a scene.
    #[error("{}", .0.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))]
    Data(Vec<Problem>),
    /// Gameplay's `start` failed.
    #[error(transparent)]
    Fault(Fault),
}

/// A scene whose `start` has run, and that has not replaced anything yet.
pub(super) struct Begun {
    rules: Rules,
    state: State,
    requests: Vec<Request>,
    /// Why the scene that it asked for in turn was not started.
    refusal: Option<Refusal>,
}

impl<C: Code> Simulation<C> {
    /// Lets new code take over the world, or start the first one. Code that is refused waits for
    /// new data or a restart.
    pub fn swap(&mut self, code: C, input: &Input) -> Result<Swapped, Refusal> {
        self.code.waiting = Some(code);
        self.adopt_waiting(input)
    }

    /// Drops code that was refused, once its source has moved on.
    pub fn forget_refused(&mut self) {
        self.code.waiting = None;
    }

    /// Runs code of the same schema ahead of its real build, until that is swapped in or the
    /// preview is [withdrawn](Self::withdraw_preview).
    pub fn preview(&mut self, code: C) -> Result<(), Refusal> {
        if self.code().is_none_or(|running| !Arc::ptr_eq(running.schema(), code.schema())) {
            return Err(Refusal::Code("a preview must share the running code's schema".to_owned()));
        }
        self.settle();
        self.code.preview(code);
        self.forgive();
        self.rules_changed("code, previewed");
        Ok(())
    }

    /// Goes back to the real code and, where the history has it, to the world that the preview
    /// found. False if no preview was running.
    pub fn withdraw_preview(&mut self) -> bool {
        self.settle();
        let Some(tick) = self.code.end_preview() else { return false };
        // A replay cannot be wound back.
        if let Some(tick) = tick.filter(|_| !matches!(self.mode, Mode::Replay(_)))
            && let Ok(then) = self.timeline.state_at(tick)
            && let Ok(Migrated { state, .. }) = self.rules.adopt(&then)
        {
            self.past.take_if(|past| past.state.tick() > tick);
            self.timeline.amend(&state);
            self.present.replace(state);
        }
        self.forgive();
        self.rules_changed("code, preview withdrawn");
        true
    }

    /// Whether there is earlier code to go back to.
    pub fn can_revert(&self) -> bool {
        !self.code.good.is_empty() || self.code.real.is_some()
    }

    /// Goes back to the last code that ran without a fault.
    pub fn revert(&mut self) -> Result<Swapped, Refusal> {
        if self.withdraw_preview() {
            return Ok(Swapped { new_code: true, ..Swapped::default() });
        }
        let none = || Refusal::Code("no earlier library has run without a fault".to_owned());
        let schema = self.code.good.last().ok_or_else(none)?.schema().clone();
        let changes = self.carry_over(&schema)?;
        // The code that is replaced is nothing to go back to next.
        self.code.judge(Record::Faulted);
        self.code.waiting = self.code.good.pop();
        let swapped = self.install_waiting(changes);
        self.code.judge(Record::Good);
        Ok(swapped)
    }

    /// Takes in changed data files, along with those that failed before. See [`Self::failing`].
    pub fn reload_data(&mut self, files: &[PathBuf], input: &Input) -> Result<Swapped, Refusal> {
        // These files may be what refused code was waiting for.
        match self.code.waiting.is_some().then(|| self.adopt_waiting(input)) {
            Some(Ok(swapped)) => return Ok(swapped),
            // With no code there is no schema to read them by; the first will.
            refused if self.code().is_none() => return refused.unwrap_or(Ok(Swapped::default())),
            _ => {}
        }
        self.settle();
        self.present.block.forget_files();
        let (rules, migrated) = self.rules.with_files(files, &self.present.state)?;
        let changes = self.accept(rules, migrated);
        // The data may have been what gameplay tripped over.
        if files
            .iter()
            .any(|file| !self.failing().contains_key(file) || self.catalog().is_stale(file))
        {
            self.forgive();
        }
        let names: Vec<_> = files.iter().map(|file| file.to_string_lossy()).collect();
        self.rules_changed(&names.join(", "));
        Ok(Swapped { new_code: false, changes })
    }

    /// Uses another value for a tuning's field, until its file changes that field.
    pub fn tune(&mut self, tuning: &str, field: &str, value: &Value) -> Result<(), String> {
        let rules = self.rules.with_tweak(&self.present.state, tuning, field, value)?;
        self.retune(rules, &format!("tune {tuning}.{field}"))
    }

    /// Goes back to what the tuning files say.
    pub fn drop_tweaks(&mut self) -> Result<(), String> {
        self.retune(Rules { tweaks: Default::default(), ..self.rules.clone() }, "tune undo")
    }

    /// The texts of the tweaks' files with the tweaks in them. Once written, their reload ends them.
    pub fn write_tweaks(&self) -> Result<Vec<(PathBuf, String)>, Problem> {
        self.rules.write_tweaks(&self.present.state)
    }

    fn retune(&mut self, rules: Rules, what: &str) -> Result<(), String> {
        let migrated = rules.adopt(self.present()).map_err(|refusal| refusal.to_string())?;
        self.accept(rules, Some(migrated));
        self.rules_changed(what);
        Ok(())
    }

    /// Why the next start would refuse the data, though the running game can use it.
    pub fn trouble_at_next_start(&self) -> Option<Problem> {
        self.rules.check_tuning_given().err()
    }

    /// Starts the scene again, with the same seed and the newest code and data. See [`Self::undo`].
    pub fn restart(&mut self, input: &Input) -> Result<Swapped, Refusal> {
        let (is_first, present) = (self.code().is_none(), self.present());
        let (scene, seed) = (present.blueprint().scene.clone(), present.seed());
        let mut newest = self.code.waiting.take();
        let begun = self.begin(newest.as_mut(), None, &scene, seed, input);
        self.code.waiting = newest;
        let begun = begun.inspect_err(|refusal| match refusal {
            Refusal::Fault(fault) if self.code.waiting.is_some() => self.stop(fault.clone(), false),
            Refusal::Fault(fault) => self.faulted(fault.clone(), false),
            _ => {}
        })?;
        self.go_live();
        let state = self.enter(begun);
        self.replace_world(state, false, if is_first { "start" } else { "restart" });
        Ok(self.install_waiting(Vec::new()))
    }

    fn adopt_waiting(&mut self, input: &Input) -> Result<Swapped, Refusal> {
        let (Some(code), Some(_)) = (&self.code.waiting, self.code()) else {
            return self.restart(input);
        };
        let changes = self.carry_over(&code.schema().clone())?;
        Ok(self.install_waiting(changes))
    }

    /// Takes the data and the world to the schema of code that is about to be installed.
    fn carry_over(&mut self, schema: &Arc<Schema>) -> Result<Vec<String>, Refusal> {
        self.settle();
        // Most saves change no type, and then there is nothing to do.
        if Arc::ptr_eq(schema, self.catalog().schema()) && self.failing().is_empty() {
            return Ok(Vec::new());
        }
        let (rules, migrated) = self.rules.with_schema(schema, &self.present.state)?;
        Ok(self.accept(rules, migrated))
    }

    fn accept(&mut self, rules: Rules, migrated: Option<Migrated>) -> Vec<String> {
        self.rules = rules;
        self.present.block.set_views(&self.rules.catalog);
        let Some(Migrated { mut state, changes }) = migrated else { return Vec::new() };
        self.rules.catalog.lineage.note_prefabs(&self.present.state, &mut state);
        self.present.replace(state);
        changes
    }

    fn install_waiting(&mut self, changes: Vec<String>) -> Swapped {
        let Some(code) = self.code.waiting.take() else { return Swapped::default() };
        self.code.install(code);
        self.forgive();
        match self.generation() {
            1 => self.code.rules += 1,
            generation => self.rules_changed(&format!("code, generation {generation}")),
        }
        Swapped { new_code: true, changes }
    }

    /// Starts a scene under `newest`, or else under the running code, and then each scene that
    /// `start` asks for. It goes on from the tick of the world that asked for it, or else from 0.
    pub(super) fn begin(
        &mut self,
        newest: Option<&mut C>,
        asker: Option<&State>,
        scene: &str,
        seed: u64,
        input: &Input,
    ) -> Result<Begun, Refusal> {
        let (tick, version) =
            (asker.map_or(0, State::tick), self.code.rules + u64::from(newest.is_some()));
        let code = newest.map(|code| code as &mut dyn Code).or(self.code.running());
        let code = code.ok_or_else(|| Refusal::Code("no library is running yet".to_owned()))?;
        let (block, mut requests) = (&mut self.present.block, Vec::new());
        let mut start = |rules: &Rules, last: &State, scene: &str, seed: u64| {
            let (rules, mut state) = rules.with_scene(code.schema(), scene, seed)?;
            state.inherit(last, &rules.catalog.lineage, |_| false).map_err(Refusal::Migration)?;
            state.set_tick(tick);
            mark_seen(&mut state, version);
            block.set_views(&rules.catalog);
            advance(&mut state, block, code, Call::Start, input).map_err(Refusal::Fault)?;
            requests.extend(block.requests());
            Ok((rules, state, scene_asked_of(block)))
        };
        let (mut rules, mut state, mut asked) =
            start(&self.rules, asker.unwrap_or(&self.present.state), scene, seed)?;
        let (mut refusal, mut chain) = (None, 1..MAX_SCENE_CHAIN);
        while let Some(scene) = asked.take() {
            let endless = || {
                Refusal::Code(format!(
                    "`start` has asked for {MAX_SCENE_CHAIN} scenes in a row, last for `{scene}`"
                ))
            };
            let seed = seed_after(state.rng(), tick);
            match chain
                .next()
                .ok_or_else(endless)
                .and_then(|_| start(&rules, &state, scene.as_str(), seed))
            {
                Ok(next) => (rules, state, asked) = next,
                Err(fault @ Refusal::Fault(_)) => return Err(fault),
                Err(other) => refusal = Some(other),
            }
        }
        Ok(Begun { rules, state, requests, refusal })
    }

    /// Takes over a scene's data and requests. Returns its world.
    pub(super) fn enter(&mut self, begun: Begun) -> State {
        self.rules = begun.rules;
        self.events.push_back(Event::SceneStarted);
        pass_on(begun.requests.into_iter(), &self.mode, &mut self.events);
        self.events.extend(begun.refusal.map(Event::SceneRefused));
        begun.state
    }
}

/// The seed of a scene that gameplay asks for.
pub fn seed_after(rng: Rng, tick: u64) -> u64 {
    Rng::new(rng.state() ^ tick).bits()
}
