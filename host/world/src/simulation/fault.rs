//! The ways in which a call can fail.

use serde::Serialize;

/// A call that did not end well.
#[derive(Clone, Debug, Serialize, thiserror::Error)]
#[error("{kind}: {message}")]
pub struct Fault {
    /// How it failed.
    pub kind: FaultKind,
    /// What is known, starting with the file and line where there is one.
    pub message: String,
}

/// How a call failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(rename_all = "lowercase")]
pub enum FaultKind {
    /// It panicked.
    #[error("panic")]
    Panic,
    /// It took its process down, or wrote where it must not.
    #[error("crash")]
    Crash,
    /// It did not return.
    #[error("hang")]
    Hang,
}

impl Fault {
    /// A crash.
    pub fn crash(message: impl Into<String>) -> Self {
        Self { kind: FaultKind::Crash, message: message.into() }
    }
}
