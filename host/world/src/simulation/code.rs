//! Gameplay's code, and which version of it runs.

use std::sync::Arc;

use hotshot_api::abi::Call;

use super::Fault;
use crate::Block;
use crate::schema::Schema;

/// Code can run well for a while and fault later, so more than one version is kept to go back to.
const MAX_GOOD: usize = 4;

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

/// How code has behaved so far.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Record {
    Untried,
    Good,
    Faulted,
}

pub struct Version<C> {
    pub code: C,
    pub record: Record,
}

pub struct Versions<C> {
    pub running: Option<Version<C>>,
    /// While that is a preview, what to go back to.
    pub real: Option<BeforePreview<C>>,
    /// The newest code, if it could not take over. New data or a restart may change that.
    pub waiting: Option<C>,
    /// Earlier code that never faulted, oldest first.
    pub good: Vec<C>,
    pub generation: u32,
    /// Counts the changes of code and data, from 1.
    pub rules: u64,
    /// Whether the running code has been seen to drift, which is said once.
    pub has_drifted: bool,
}

pub struct BeforePreview<C> {
    pub version: Version<C>,
    /// The earliest tick that a preview has played on from.
    pub tick: Option<u64>,
}

impl<C> Default for Versions<C> {
    fn default() -> Self {
        Self {
            running: None,
            real: None,
            waiting: None,
            good: Vec::new(),
            generation: 0,
            rules: 1,
            has_drifted: false,
        }
    }
}

impl<C: Code> Versions<C> {
    pub fn running(&mut self) -> Option<&mut dyn Code> {
        self.running.as_mut().map(|version| &mut version.code as _)
    }

    /// A fault is never forgotten.
    pub fn judge(&mut self, record: Record) {
        if let Some(version) = self.running.as_mut().filter(|it| it.record != Record::Faulted) {
            version.record = record;
        }
    }

    /// Lets `code` run, and remembers the outgoing code if it is worth going back to.
    pub fn install(&mut self, code: C) {
        self.end_preview();
        (self.generation, self.has_drifted) = (self.generation + 1, false);
        let Some(Version { code, record }) =
            self.replace(Version { code, record: Record::Untried })
        else {
            return;
        };
        if record == Record::Good || record == Record::Untried && self.good.is_empty() {
            self.good.push(code);
            self.good.drain(..self.good.len().saturating_sub(MAX_GOOD));
        }
    }

    /// Lets `code` run until the next [`install`](Self::install) or [`end_preview`](Self::end_preview).
    pub fn preview(&mut self, code: C) {
        let outgoing = self.replace(Version { code, record: Record::Untried });
        if self.real.is_none() {
            self.real = outgoing.map(|version| BeforePreview { version, tick: None });
        }
    }

    /// Notes that the running code is about to change the world of this tick.
    pub fn touch(&mut self, tick: u64) {
        if let Some(real) = &mut self.real {
            real.tick = real.tick.into_iter().chain([tick]).min();
        }
    }

    /// If a preview was running, returns the earliest tick that it played on from, if any.
    pub fn end_preview(&mut self) -> Option<Option<u64>> {
        let BeforePreview { version, tick } = self.real.take()?;
        self.replace(version);
        Some(tick)
    }

    fn replace(&mut self, version: Version<C>) -> Option<Version<C>> {
        let mut outgoing = self.running.replace(version)?;
        outgoing.code.rest();
        Some(outgoing)
    }
}
