//! Which version of the code runs, and which others are kept.

use super::Code;

/// Code can run well for a while and fault later, so more than one version is kept to go back to.
const MAX_GOOD: usize = 4;

/// How code has behaved so far.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Record {
    Untried,
    Good,
    Faulted,
}

pub struct Version<C> {
    pub code: C,
    record: Record,
    /// Which save it is of, from 1. A preview and its build are of the same.
    pub save: u32,
}

pub struct Versions<C> {
    pub running: Option<Version<C>>,
    /// While that is a preview, what to go back to.
    real: Option<Version<C>>,
    /// The newest code, if it could not take over. New data or a restart may change that.
    pub waiting: Option<Version<C>>,
    /// Earlier code that never faulted, oldest first.
    good: Vec<C>,
    pub generation: u32,
    saves: u32,
}

impl<C> Default for Versions<C> {
    fn default() -> Self {
        Self { running: None, real: None, waiting: None, good: Vec::new(), generation: 0, saves: 0 }
    }
}

impl<C: Code> Versions<C> {
    /// Makes `code` the one that waits, as that of a new save.
    pub fn receive(&mut self, code: C) -> &mut Version<C> {
        self.saves += 1;
        self.waiting.insert(Version { code, record: Record::Untried, save: self.saves })
    }

    /// A fault is never forgotten.
    pub fn judge(&mut self, record: Record) {
        if let Some(version) = self.running.as_mut().filter(|it| it.record != Record::Faulted) {
            version.record = record;
        }
    }

    /// Lets the waiting code run, and remembers the outgoing code if it is worth going back to.
    pub fn install(&mut self) {
        self.end_preview();
        self.generation += 1;
        let newest = self.waiting.take();
        let Some(Version { code, record, .. }) = self.replace(newest) else { return };
        if record == Record::Good || record == Record::Untried && self.good.is_empty() {
            self.good.push(code);
            self.good.drain(..self.good.len().saturating_sub(MAX_GOOD));
        }
    }

    /// Lets it run until the next [`install`](Self::install) or [`end_preview`](Self::end_preview).
    pub fn preview(&mut self) {
        let newest = self.waiting.take();
        let outgoing = self.replace(newest);
        self.real = self.real.take().or(outgoing);
    }

    pub fn end_preview(&mut self) {
        self.real.take().map(|real| self.replace(Some(real)));
    }

    /// The last code that ran without a fault.
    pub fn last_good(&self) -> Option<&C> {
        self.good.last()
    }

    /// Makes that the one that waits. The running code will be nothing to go back to.
    pub fn go_back(&mut self) {
        self.judge(Record::Faulted);
        if let Some(code) = self.good.pop() {
            self.receive(code).record = Record::Good;
        }
    }

    fn replace(&mut self, version: Option<Version<C>>) -> Option<Version<C>> {
        let mut outgoing = std::mem::replace(&mut self.running, version)?;
        outgoing.code.rest();
        Some(outgoing)
    }
}
