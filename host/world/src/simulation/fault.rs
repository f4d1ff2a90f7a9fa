//! The ways in which a call can fail, and a change be refused.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::Incident;
use crate::Problem;

/// A call that did not end well.
#[derive(Clone, Debug, Serialize, thiserror::Error)]
#[error("{kind}: {message}")]
pub struct Fault {
    /// How it failed.
    pub kind: FaultKind,
    /// What is known, starting with the file and line where there is one.
    pub message: String,
    /// Gameplay's own frames, innermost first, as far as they are known.
    pub backtrace: Vec<StackFrame>,
    #[serde(skip)]
    incident: Option<Arc<Incident>>,
}

/// A function that was running.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct StackFrame {
    /// Its path within the crate, such as `homing::steer`.
    pub function: String,
    /// Known only for code that was built with line tables.
    pub file: Option<String>,
    /// The same.
    pub line: Option<u32>,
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

/// Why a change did not go through. Everything is as it was.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    /// There is no code that could be used.
    #[error("{0}")]
    Code(String),
    /// The world cannot be migrated.
    #[error("{0}")]
    Migration(String),
    /// The data files do not make a scene.
    #[error("{}", .0.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))]
    Data(Vec<Problem>),
    /// Gameplay's `start` failed.
    #[error(transparent)]
    Fault(Fault),
}

impl Fault {
    /// A fault of which no more is known.
    pub fn new(kind: FaultKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), backtrace: Vec::new(), incident: None }
    }

    /// A crash.
    pub fn crash(message: impl Into<String>) -> Self {
        Self::new(FaultKind::Crash, message)
    }

    /// Notes the call that failed.
    pub(super) fn during(self, incident: Option<Incident>) -> Self {
        Self { incident: incident.map(Arc::new), ..self }
    }

    /// The call that failed, if it was one.
    pub fn incident(&self) -> Option<&Incident> {
        self.incident.as_deref()
    }

    /// Whether both come from the very same call.
    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        self.incident.as_ref().map(Arc::as_ptr) == other.incident.as_ref().map(Arc::as_ptr)
    }

    /// The backtrace in words, a line for each frame.
    pub fn whereabouts(&self) -> String {
        let innermost = if self.kind == FaultKind::Hang { "stuck in" } else { "in" };
        let links = std::iter::once(innermost).chain(std::iter::repeat("called from"));
        links.zip(&self.backtrace).map(|(link, frame)| format!("  {link} {frame}\n")).collect()
    }
}

impl fmt::Display for StackFrame {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "`{}`", self.function)?;
        let place = self.file.as_ref().zip(self.line);
        place.map_or(Ok(()), |(file, line)| write!(out, ", at {file}:{line}"))
    }
}
