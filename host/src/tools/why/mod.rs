//! Questions about the past, and what is known of the last one.
//!
//! ```text
//! the history -> the tick -> that call again, in a double -> each write -> the same world? -> lines
//! ```

mod answer;
pub mod editor;
mod tripwire;
mod writes;

use hotshot_world::{Archive, Condition, Subject, Until};
use serde::Serialize;
use serde_json::Value;

pub use answer::{Answer, why};
pub use tripwire::Tripwire;
pub use writes::Write;

#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    Why(Subject, Until),
    /// The same field, before the change that was found last.
    Before,
    When {
        subject: Subject,
        condition: Condition,
        is_first: bool,
    },
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Finding {
    Why(Box<Answer>),
    When { tick: Option<u64>, value: Option<Value> },
}

/// The last question.
#[derive(Default)]
pub struct Inquiry {
    /// Counts the questions, so that the answer to an earlier one is not taken for its own.
    pub number: u64,
    pub subject: Option<Subject>,
    /// `None` while it is being looked for.
    pub finding: Option<Result<Finding, String>>,
}

impl Inquiry {
    /// Where [`Question::Before`] goes on.
    pub fn before(&self) -> Result<(Subject, Until), String> {
        match &self.finding {
            Some(Ok(Finding::Why(answer))) => {
                Ok((answer.subject.clone(), Until::Before(answer.moment)))
            }
            _ => Err("the last question was no `why` that found a change".to_owned()),
        }
    }

    /// Returns the number of the new question.
    pub fn begin(&mut self, subject: &Subject) -> u64 {
        *self = Self { number: self.number + 1, subject: Some(subject.clone()), finding: None };
        self.number
    }
}

pub fn when(
    archive: &Archive,
    subject: &Subject,
    condition: &Condition,
    is_first: bool,
) -> Result<Finding, String> {
    let (tick, value) = archive.when(subject, condition, is_first)?.unzip();
    Ok(Finding::When { tick, value: value.flatten() })
}
