//! How a call can fail without harming its world: gameplay works on a copy in the block, which is
//! copied back only once the call has ended well.

use hotshot_api::Input;
use hotshot_api::abi::Call;

use super::{Code, Fault, Incident};
use crate::{Block, State};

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
        let (code, input, surroundings) = (code.number(), *input, block.surroundings());
        let incident = |state| Incident { code, state, call, input, blend, surroundings };
        fault.during(state.try_clone().ok().map(incident))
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
