//! Gameplay's code, wherever it runs.

use std::sync::Arc;

use hotshot_api::abi::Call;

use super::Fault;
use crate::Block;
use crate::schema::Schema;

/// Gameplay: a library, a worker that has loaded one, or a closure in a test.
///
/// # Safety
///
/// A call that ends well must leave only valid values of the schema's types in the world.
pub unsafe trait Code {
    /// The types that it declares.
    fn schema(&self) -> &Arc<Schema>;

    /// Makes a call.
    ///
    /// # Safety
    ///
    /// The block must hold a world of this code's schema.
    unsafe fn call(&mut self, call: Call, block: &mut Block) -> Result<(), Fault>;

    /// Tells it from the other code that this run has had lately. The history notes it with each tick.
    fn number(&self) -> u16 {
        0
    }

    /// Whether a stray write of its own would be survived, and so is worth looking for.
    fn is_isolated(&self) -> bool {
        false
    }

    /// Drops what it prints from now on, or stops doing so.
    fn mute(&mut self, _is_muted: bool) {}

    /// Whether [`Call::Reloaded`] does anything.
    fn has_hook(&self) -> bool {
        false
    }

    /// Frees what it can: it will not be called for a while, if ever.
    fn rest(&mut self) {}
}
