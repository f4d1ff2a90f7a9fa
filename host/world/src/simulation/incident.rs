//! A call that has been made, kept so that it can be made again.

use std::fmt;

use hotshot_api::Input;
use hotshot_api::abi::Call;

use super::call::{call_on, commit};
use super::{Code, Fault};
use crate::block::Surroundings;
use crate::{Block, State};

/// All that a call was given. A call is pure, so this is enough to make it do the same again.
pub struct Incident {
    /// The [number](Code::number) of the code that made it.
    pub code: u16,
    /// The world before it.
    pub state: State,
    pub(super) call: Call,
    pub(super) input: Input,
    pub(super) blend: f32,
    pub(super) surroundings: Surroundings,
}

impl Incident {
    /// Makes the same call of other code, on a block that no game uses, and returns the world that
    /// it leaves. `None` if the code has other types.
    pub fn repeat(&self, code: &mut dyn Code, block: &mut Block) -> Option<Result<State, Fault>> {
        (self.state.schema() == &**code.schema()).then_some(())?;
        let mut state = self.state.try_clone().ok()?;
        block.surround(self.surroundings.clone());
        let outcome = call_on(&state, block, code, self.call, &self.input, self.blend);
        Some(outcome.and_then(|()| commit(&mut state, block, code)).map(|()| state))
    }
}

impl fmt::Debug for Incident {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:?} on tick {}", self.call, self.state.tick())
    }
}
