//! Ticks and frames, and the faults that stop them.

use hotshot_api::abi::Call;
use hotshot_api::{Input, Request, SceneId};

use super::code::Record;
use super::present::{call_on, commit, rehearse};
use super::swap::seed_after;
use super::{Code, Event, Fault, Mode, Refusal, Run, Simulation};
use crate::{Block, Frame, MarkKind, Problem, Recorder, State};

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
        self.forgive();
        self.leave_past()?;
        let was_replaying = matches!(self.mode, Mode::Replay(_));
        if self.next_input(input)? {
            self.record(|recorder, state, _| recorder.before_tick(state));
            self.code.touch(self.present.tick());
            match self.update(stand_in) {
                Ok(ticked) => self.after_tick(ticked)?,
                Err(fault) => self.faulted(fault, false),
            }
        }
        Ok(self.run.fault().is_none() && was_replaying == matches!(self.mode, Mode::Replay(_)))
    }

    fn update(&mut self, stand_in: Option<&mut dyn Code>) -> Result<Ticked, Fault> {
        let (start, input, rng) = (self.timings.now(), &self.last.input, self.present.rng());
        let is_watched = self.timeline.wants(&self.present.state, !self.run.is_paused())
            || self.recorder.is_some()
            || !matches!(self.mode, Mode::Live);
        let may_wait = !is_watched && (stand_in.is_some() || self.present.state.is_large());
        let follows_scenes = stand_in.is_none();
        let code: &mut dyn Code = match stand_in {
            Some(code) => code,
            None => self.code.running().ok_or_else(|| Fault::crash("no code is running yet"))?,
        };
        self.present.call(code, Call::Update, input, 1.0)?;
        self.present.block.copy_debug(&mut self.last.debug);

        let Some(scene) = scene_asked_of(&self.present.block).filter(|_| follows_scenes) else {
            self.present.keep(code, input, may_wait)?;
            pass_on(self.present.block.requests(), &self.mode, &mut self.events);
            self.timings.tick.add(self.timings.now() - start);
            return Ok(Ticked::Plainly);
        };
        // The tick is kept aside: if the new scene faults, it is undone, and asks again after the fix.
        let mut after = self.present.state.try_clone().map_err(Fault::crash)?;
        let requests: Vec<_> = self.present.block.requests().collect();
        let begun = commit(&mut after, &mut self.present.block, code).map_err(Refusal::Fault);
        let input = *input;
        let seed = seed_after(rng, after.tick());
        let begun =
            begun.and_then(|()| self.begin(None, Some(&after), scene.as_str(), seed, &input));
        if let Err(Refusal::Fault(fault)) = begun {
            self.code.running().map(|code| self.present.recover(code));
            return Err(fault);
        }
        pass_on(requests.into_iter(), &self.mode, &mut self.events);
        Ok(match begun {
            Ok(begun) => {
                let state = self.enter(begun);
                self.present.replace(state);
                Ticked::IntoScene
            }
            Err(refusal) => {
                self.present.replace(after);
                self.events.push_back(Event::SceneRefused(refusal));
                Ticked::Plainly
            }
        })
    }

    fn after_tick(&mut self, ticked: Ticked) -> Result<(), String> {
        self.code.judge(Record::Good);
        if !self.present.is_settled() {
            return Ok(());
        }
        let (start, state) = (self.timings.now(), &self.present.state);
        if self.timeline.wants(state, !self.run.is_paused()) {
            self.timeline.record(state, &self.last.input);
            self.timings.record.add(self.timings.now() - start);
        }
        match ticked {
            // The recording gets the new world whole, before its first tick.
            Ticked::IntoScene => {
                self.timeline.mark(state.tick(), MarkKind::Scene, &state.blueprint().scene)
            }
            Ticked::Plainly => self.record(Recorder::after_tick),
        }
        self.point_out_non_finite();
        self.check_rerun()
    }

    /// Draws the world that is being looked at. If it cannot be drawn, `frame` stays as it is.
    pub fn draw(&mut self, input: &Input, blend: f32, frame: &mut Frame) {
        let start = self.timings.now();
        let (Some(code), false) =
            (self.code.running(), matches!(self.run, Run::Faulted { in_draw: true, .. }))
        else {
            return;
        };
        let drawn = match self.past.as_ref().map(|past| &past.today) {
            None => self.present.call(code, Call::Draw, input, blend),
            Some(Ok(today)) => {
                call_on(&today.state, &mut self.present.block, code, Call::Draw, input, blend)
            }
            Some(Err(_)) => return,
        };
        match drawn {
            Ok(()) => {
                self.present.block.copy_frame(frame);
                self.timings.draw.add(self.timings.now() - start);
            }
            Err(fault) => self.faulted(fault, true),
        }
    }

    /// Runs a tick on `other`, which must have today's types, and drops what it asks for. False if
    /// that was another scene. A fault stops nothing, and is not held against the code.
    pub fn rehearse(&mut self, other: &mut State, input: &Input) -> Result<bool, Fault> {
        self.settle();
        let Some(code) = self.code.running() else { return Ok(false) };
        rehearse(other, &mut self.present.block, code, input)?;
        Ok(scene_asked_of(&self.present.block).is_none())
    }

    /// Brings the present's state up to date. Whatever reads or changes that state starts here.
    pub(super) fn settle(&mut self) {
        if let Some(Err(fault)) = self.code.running().map(|code| self.present.settle(code)) {
            self.faulted(fault, false);
        }
    }

    /// Stops the game on its last good tick.
    pub(super) fn faulted(&mut self, fault: Fault, in_draw: bool) {
        self.code.judge(Record::Faulted);
        self.stop(fault, in_draw);
    }

    /// The same, without blaming the running code.
    pub(super) fn stop(&mut self, fault: Fault, in_draw: bool) {
        let (tick, is_paused) = (self.tick_count(), self.run.is_paused());
        self.timeline.mark(tick, MarkKind::Fault, &fault.to_string());
        self.events.push_back(Event::Fault { fault: fault.clone(), tick });
        self.run = Run::Faulted { fault, tick, in_draw, is_paused };
    }

    /// Takes a better backtrace for the fault that has stopped the game, if it still has.
    pub fn locate_fault(&mut self, located: &Fault) {
        if let Run::Faulted { fault, .. } = &mut self.run
            && fault.is_same_as(located)
        {
            fault.backtrace.clone_from(&located.backtrace);
        }
    }

    /// Writes a replay from the present on.
    pub fn start_recording(&mut self, file: &std::path::Path) -> Result<(), Problem> {
        self.recorder = Some(Recorder::create(file, self.present())?);
        Ok(())
    }

    /// Ends that replay, if there is one.
    pub fn finish_recording(&mut self) -> Result<(), Problem> {
        self.recorder.take().map_or(Ok(()), |recorder| recorder.finish(self.present()))
    }

    fn record(&mut self, write: impl Fn(&mut Recorder, &State, &Input) -> Result<(), Problem>) {
        if let Some(Err(problem)) =
            self.recorder.as_mut().map(|it| write(it, &self.present.state, &self.last.input))
        {
            self.recorder = None;
            self.events.push_back(Event::RecordingFailed(problem));
        }
    }

    fn point_out_non_finite(&mut self) {
        let (Some(reported), state) = (&mut self.last.non_finite, &self.present.state) else {
            return;
        };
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

    /// The present as the next call will find it. What is done to it there counts as that call's work.
    pub(crate) fn working_copy(&mut self) -> &mut Block {
        self.present.block.load(&self.present.state).expect("memory for the world");
        &mut self.present.block
    }

    /// The block, and the world that it was last loaded from or copied to.
    pub(crate) fn last_call(&self) -> (&Block, &State) {
        (&self.present.block, &self.present.state)
    }

    /// Makes a call other than a tick on the present, by other code of the same schema.
    pub(crate) fn call_by(
        &mut self,
        code: &mut dyn Code,
        call: Call,
        input: &Input,
    ) -> Result<(), Fault> {
        self.present.call(code, call, input, 1.0)
    }
}

/// Of several, the last counts.
pub fn scene_asked_of(block: &Block) -> Option<SceneId> {
    block.requests().fold(None, |scene, request| match request {
        Request::Scene(scene) => Some(scene),
        _ => scene,
    })
}

pub fn pass_on(
    requests: impl Iterator<Item = Request>,
    mode: &Mode,
    events: &mut impl Extend<Event>,
) {
    let gets_through = |request: &Request| match request {
        Request::Sound { .. } | Request::Music(_) => true,
        Request::Scene(_) => false,
        _ => matches!(mode, Mode::Live),
    };
    events.extend(requests.filter(gets_through).map(Event::Request));
}
