//! Pauses the game at the tick in which a field comes to pass a test.

use hotshot_world::{Condition, Subject};
use serde_json::Value;

#[derive(Clone, Debug, PartialEq)]
pub struct Tripwire {
    pub subject: Subject,
    pub condition: Condition,
}

impl Tripwire {
    /// A test that was passed before the tick too does not count, or play could never go on.
    pub fn is_tripped(&self, before: Option<&Value>, after: Option<&Value>) -> bool {
        self.condition.holds(before, after) && !self.condition.holds(before, before)
    }
}
