//! Ticks and frames, and the faults that stop them.

use hotshot_api::Input;
use hotshot_api::abi::Call;

use super::call::{call_on, commit};
use super::engine::{Before, scene_asked_of, seed_after};
use super::versions::Record;
use super::{Code, Event, Fault, Mode, Refusal, Run, Simulation};
use crate::{Author, Frame, MarkKind, ReplayWriter, State};

/// How a tick has left the present.
enum Ticked {
    Plainly,
    IntoScene,
}

impl<C: Code> Simulation<C> {
    /// Runs a tick on the world that is being looked at, paused or not. A loop or a replay gives
    /// its own input. False if no other should follow at once: it faulted, or a replay has ended.
    pub fn tick(&mut self, input: &Input) -> Result<bool, String> {
        self.tick_by(None, input)
    }

    /// The same, by other code of the same schema, which changes no scene.
    pub(crate) fn tick_by(
        &mut self,
        stand_in: Option<&mut dyn Code>,
        input: &Input,
    ) -> Result<bool, String> {
        self.run.forgive();
        self.leave_past()?;
        let was_replaying = matches!(self.mode, Mode::Replay(_));
        if self.next_input(input)? {
            self.guard(None)?;
            self.take_over();
            self.record(|writer, state, _| writer.before_tick(state));
            let present = Some(self.games.present()).filter(|it| self.games.timeline().lacks(it));
            let (prelude, start) = (present.and_then(|it| it.try_clone().ok()), self.timings.now());
            match self.update(stand_in) {
                Ok(ticked) => {
                    self.timings.tick.add(self.timings.now() - start);
                    self.after_tick(prelude.as_ref(), ticked)?;
                }
                Err(fault) => self.faulted(fault, false),
            }
        }
        Ok(self.run.fault().is_none() && was_replaying == matches!(self.mode, Mode::Replay(_)))
    }

    fn update(&mut self, stand_in: Option<&mut dyn Code>) -> Result<Ticked, Fault> {
        let (engine, state) = (&mut self.engine, &mut self.games.now.state);
        let (block, follows_scenes) = (&mut engine.block, stand_in.is_none());
        let code: &mut dyn Code = match (stand_in, &mut engine.code.running) {
            (Some(code), _) => code,
            (None, Some(version)) => &mut version.code,
            (None, None) => return Err(Fault::crash("no code is running yet")),
        };
        call_on(state, block, code, Call::Update, &engine.input, 1.0)?;
        block.copy_debug(&mut self.debug);

        let Some(scene) = scene_asked_of(block).filter(|_| follows_scenes) else {
            commit(state, block, code)?;
            self.events.extend(self.mode.pass_on(Event::asked(block, state)));
            return Ok(Ticked::Plainly);
        };
        // The tick is kept aside: if the new scene faults, it is undone, and asks again after the fix.
        let mut after = state.try_clone().map_err(Fault::crash)?;
        commit(&mut after, block, code)?;
        let mut events: Vec<_> = Event::asked(block, &after).collect();
        let (seed, input) = (seed_after(state.rng(), after.tick()), engine.input);
        let ticked = match engine.begin(Before::Asker(&after), scene.as_str(), seed, &input) {
            Ok(begun) => {
                engine.set_rules(begun.rules);
                events.extend(begun.events);
                *state = begun.state;
                Ticked::IntoScene
            }
            Err(Refusal::Fault(fault)) => return Err(fault),
            Err(refusal) => {
                events.push(Event::SceneRefused(refusal));
                *state = after;
                Ticked::Plainly
            }
        };
        self.events.extend(self.mode.pass_on(events));
        Ok(ticked)
    }

    fn after_tick(&mut self, prelude: Option<&State>, ticked: Ticked) -> Result<(), String> {
        self.engine.code.judge(Record::Good);
        self.engine.input.unread = self.engine.block.unread();
        let (start, game) = (self.timings.now(), &mut self.games.now);
        let (state, timeline) = (&game.state, &mut game.timeline);
        if timeline.wants(state, !self.run.is_paused()) {
            let by = match ticked {
                Ticked::Plainly => Author::Tick(self.engine.number()),
                Ticked::IntoScene => Author::Start(self.engine.number()),
            };
            let prelude = prelude.map(|state| (state, Author::Reload(self.engine.number())));
            timeline.record(prelude, state, &self.engine.input, by);
            self.timings.record.add(self.timings.now() - start);
        }
        match ticked {
            // The replay gets the new world whole, before its first tick.
            Ticked::IntoScene => {
                timeline.mark(state.tick(), MarkKind::Scene, &state.blueprint().scene)
            }
            Ticked::Plainly => self.record(ReplayWriter::after_tick),
        }
        self.point_out_non_finite();
        self.check_rerun()
    }

    /// Draws the world that is being looked at. If it cannot be drawn, `frame` stays as it is.
    pub fn draw(&mut self, input: &Input, blend: f32, frame: &mut Frame) {
        let state = match self.games.past().map(|past| &past.today) {
            _ if matches!(self.run, Run::Faulted { in_draw: true, .. }) => return,
            None => self.games.present(),
            Some(Ok(today)) => &today.state,
            Some(Err(_)) => return,
        };
        let start = self.timings.now();
        match self.engine.draw(state, input, blend) {
            Ok(true) => {
                self.engine.block.copy_frame(frame);
                self.engine.misses.check_drawing(frame);
                self.timings.draw.add(self.timings.now() - start);
            }
            Ok(false) => {}
            Err(fault) => self.faulted(fault, true),
        }
    }

    /// Stops the game on its last good tick.
    pub(super) fn faulted(&mut self, fault: Fault, in_draw: bool) {
        self.engine.code.judge(Record::Faulted);
        self.stop(fault, in_draw);
    }

    /// The same, without blaming the running code.
    pub(super) fn stop(&mut self, fault: Fault, in_draw: bool) {
        let (tick, is_paused) = (self.games.shown().tick(), self.run.is_paused());
        self.games.now.timeline.mark(tick, MarkKind::Fault, &fault.to_string());
        self.events.push_back(Event::Fault { fault: fault.clone(), tick });
        self.run = Run::Faulted { fault, tick, in_draw, is_paused };
    }

    fn record(&mut self, write: impl Fn(&mut ReplayWriter, &State, &Input)) {
        if let Some(writer) = &mut self.writer {
            write(writer, self.games.present(), &self.engine.input);
        }
    }

    fn point_out_non_finite(&mut self) {
        let (Some(reported), state) = (&mut self.non_finite, self.games.present()) else { return };
        reported.resize(state.schema().pools.len(), false);
        for (pool, reported) in reported.iter_mut().enumerate() {
            let found = state.non_finite(pool);
            if let (false, Some(found)) = (std::mem::replace(reported, found.is_some()), found) {
                let prefab =
                    found.entity.and_then(|it| state.prefab_of(it)).map(|id| id.to_string());
                self.events.push_back(Event::NonFinite { found, prefab, tick: state.tick() });
            }
        }
    }
}

/// For a [`Sandbox`](crate::Sandbox), which works on the block itself.
#[cfg(not(target_family = "wasm"))]
impl<C: Code> Simulation<C> {
    /// The present as the next call will find it. What is done to it there counts as that call's work.
    pub(crate) fn working_copy(&mut self) -> &mut crate::Block {
        self.engine.block.load(self.games.present()).expect("memory for the world");
        &mut self.engine.block
    }

    /// The block, and the world that it was last loaded from or copied to.
    pub(crate) fn last_call(&self) -> (&crate::Block, &State) {
        (&self.engine.block, self.games.present())
    }

    /// Makes a call other than a tick on the present, by other code of the same schema.
    pub(crate) fn call_by(
        &mut self,
        code: &mut dyn Code,
        call: Call,
        input: &Input,
    ) -> Result<(), Fault> {
        call_on(self.games.present(), &mut self.engine.block, code, call, input, 1.0)
    }
}
