//! Why a save is not previewed.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;

/// What comes ahead of the real build, or why it does not.
pub type Early<T> = Result<T, Waiting>;

/// A reason to wait for the real build, and the place that it is about.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Waiting {
    /// Follows "Waiting for the build: ".
    pub reason: String,
    /// From the workspace's folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<PathBuf>,
    /// From 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
}

impl Waiting {
    /// One that is about no place.
    pub fn because(reason: impl ToString) -> Self {
        Self { reason: reason.to_string(), file: None, line: None }
    }

    pub(super) fn at(file: &Path, line: usize, reason: impl ToString) -> Self {
        let line = Some(line).filter(|line| *line > 0);
        Self { reason: reason.to_string(), file: Some(file.to_owned()), line }
    }
}

impl From<std::io::Error> for Waiting {
    fn from(error: std::io::Error) -> Self {
        Self::because(format!("the preview failed: {error}"))
    }
}

impl fmt::Display for Waiting {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.reason)?;
        match self.file.as_deref().and_then(Path::file_name).zip(self.line) {
            Some((file, line)) => write!(out, " ({}:{line})", file.display()),
            None => Ok(()),
        }
    }
}
