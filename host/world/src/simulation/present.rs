//! The present world, and how a call on it can fail without harming it.
//!
//! Gameplay works on a copy in the block, which is copied back once a tick has ended well. For a
//! large world that copy would cost half as much as the tick. So there the block may run ahead, and
//! only the inputs are kept: a tick is pure, so after a fault they lead to the same world again.

use hotshot_api::abi::{Call, Header};
use hotshot_api::{Input, Rng};

use super::{Code, Fault};
use crate::state::bytes;
use crate::{Block, State};

/// The most ticks that are run again after a fault.
const MAX_AHEAD: usize = 30;

pub struct Present {
    /// The present itself once it [is settled](Self::is_settled), and until then a checkpoint.
    pub state: State,
    pub block: Block,
    /// The inputs of the ticks that only the block has.
    ahead: Vec<Input>,
}

impl Present {
    pub fn new(state: State, block: Block) -> Self {
        Self { state, block, ahead: Vec::with_capacity(MAX_AHEAD) }
    }

    pub fn is_settled(&self) -> bool {
        self.ahead.is_empty()
    }

    pub fn tick(&self) -> u64 {
        self.state.tick() + self.ahead.len() as u64
    }

    /// The generator, as the next tick will find it.
    pub fn rng(&self) -> Rng {
        if self.is_settled() {
            self.state.rng()
        } else {
            bytes::one::<Header>(self.block.world(), 0).rng
        }
    }

    /// Makes a call on the present. What it changes stays in the block, until that is kept.
    pub fn call(
        &mut self,
        code: &mut dyn Code,
        call: Call,
        input: &Input,
        blend: f32,
    ) -> Result<(), Fault> {
        let outcome = call_on(&self.state, &mut self.block, code, call, input, blend);
        match outcome {
            // Only now is there a copy of the world that the call was made on.
            Err(fault) if !self.is_settled() => {
                self.recover(code).ok();
                Err(fault.during(call, &self.state, input, blend))
            }
            outcome => outcome,
        }
    }

    /// Keeps the tick that has just run. With `may_wait`, the copy may be put off.
    pub fn keep(
        &mut self,
        code: &mut dyn Code,
        input: &Input,
        may_wait: bool,
    ) -> Result<(), Fault> {
        if may_wait && self.ahead.len() + 1 < MAX_AHEAD {
            self.ahead.push(*input);
            return Ok(());
        }
        let kept = commit(&mut self.state, &mut self.block, code);
        if kept.is_err() {
            self.recover(code)?;
        }
        self.ahead.clear();
        kept
    }

    /// Brings `state` up to date.
    pub fn settle(&mut self, code: &mut dyn Code) -> Result<(), Fault> {
        if !self.is_settled() && commit(&mut self.state, &mut self.block, code).is_err() {
            return self.recover(code);
        }
        self.ahead.clear();
        Ok(())
    }

    /// Does the same without the block, which cannot be trusted, by running the ticks again.
    pub fn recover(&mut self, code: &mut dyn Code) -> Result<(), Fault> {
        self.block.discard();
        self.ahead
            .drain(..)
            .try_for_each(|input| rehearse(&mut self.state, &mut self.block, code, &input))
    }

    /// Goes on from another world. The ticks that only the block has are lost.
    pub fn replace(&mut self, state: State) -> State {
        self.ahead.clear();
        self.block.discard();
        std::mem::replace(&mut self.state, state)
    }
}

/// Makes a call that changes a world. After a fault the world is as it was.
pub fn advance(
    state: &mut State,
    block: &mut Block,
    code: &mut dyn Code,
    call: Call,
    input: &Input,
) -> Result<(), Fault> {
    call_on(state, block, code, call, input, 1.0)?;
    commit(state, block, code)
}

/// Runs a tick that is not being played, so that what it prints would only mislead.
pub fn rehearse(
    state: &mut State,
    block: &mut Block,
    code: &mut dyn Code,
    input: &Input,
) -> Result<(), Fault> {
    code.mute(true);
    let outcome = advance(state, block, code, Call::Update, input);
    code.mute(false);
    outcome
}

pub fn call_on(
    state: &State,
    block: &mut Block,
    code: &mut dyn Code,
    call: Call,
    input: &Input,
    blend: f32,
) -> Result<(), Fault> {
    // `Arc` compares addresses first only for types that are `Eq`.
    let schema = &state.blueprint().schema;
    assert!(
        std::sync::Arc::ptr_eq(schema, code.schema()) || schema == code.schema(),
        "a world must be migrated first"
    );
    block.load(state).map_err(|error| Fault::crash(format!("no memory for the world: {error}")))?;
    block.begin(input, blend);
    // SAFETY: the block holds `state`, whose schema was just checked.
    unsafe { code.call(call, block) }.map_err(|fault| {
        block.discard();
        fault.during(call, state, input, blend)
    })
}

pub fn commit(state: &mut State, block: &mut Block, code: &dyn Code) -> Result<(), Fault> {
    if code.is_isolated() && !state.handles_agree(block.world()) {
        block.discard();
        return Err(Fault::crash("a stray write damaged the pools' handle tables"));
    }
    block.commit(state);
    Ok(())
}
