//! Errors in users' files, worded so that they can be mended.

use std::fmt;
use std::path::{Path, PathBuf};

use hotshot_api::SpriteId;

use crate::names::spell;

/// Something wrong with a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// The file, relative to the project.
    pub file: PathBuf,
    /// The line, from 1, where there is one.
    pub line: Option<usize>,
    /// What is wrong, and what was expected.
    pub message: String,
}

impl Problem {
    /// A problem with a file as a whole.
    pub fn new(file: &Path, message: impl fmt::Display) -> Self {
        Self { file: crate::folder::with_slashes(file), line: None, message: message.to_string() }
    }

    /// A file that lies among the assets and that nothing reads. `reason` ends with a remedy.
    pub fn unused(file: &Path, reason: &str) -> Self {
        Self::new(file, format!("not used: {reason}, or move it to a `source` folder"))
    }

    /// The same problem, on a line.
    pub fn on_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.file.display())?;
        if let Some(line) = self.line {
            write!(out, ":{line}")?;
        }
        write!(out, ": {}", self.message)
    }
}

impl std::error::Error for Problem {}

/// Says that there is no `what` called `name`, and suggests the nearest of `known` or lists them.
pub fn unknown<S: AsRef<str>>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = S>,
) -> String {
    const MOST_LISTED: usize = 24;
    // A name of any length can come from a file; comparing and printing it must stay quick.
    let name: String = spell(name).chars().take(80).collect();
    let known: Vec<String> = known.into_iter().map(|known| spell(known.as_ref())).collect();
    // Of a long name that was never met, an id has kept only the end.
    let end = name.rsplit_once('*').filter(|_| name.len() == size_of::<SpriteId>()).map(|it| it.0);
    let distance = |known: &&String| {
        let skipped = end.map_or(0, |end| known.len().saturating_sub(end.len()));
        let known = known[known.ceil_char_boundary(skipped)..].to_lowercase();
        strsim::osa_distance(&known, &end.unwrap_or(&name).to_lowercase())
    };
    let nearest = known.iter().min_by_key(distance);
    let advice = match nearest {
        Some(nearest) if distance(&nearest) <= end.unwrap_or(&name).len().div_ceil(3) => {
            format!("did you mean `{nearest}`?")
        }
        Some(_) if known.len() > MOST_LISTED => {
            format!("expected one of: {}, ...", known[..MOST_LISTED].join(", "))
        }
        Some(_) => format!("expected one of: {}", known.join(", ")),
        None => "there are none".to_owned(),
    };
    let name = end.map_or(name.clone(), |end| format!("...{end}"));
    format!("unknown {what} `{name}`; {advice}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_near_miss_gets_a_suggestion_and_a_far_one_the_list() {
        let known = ["position", "friction"];
        assert_eq!(
            unknown("field", "fricton", known),
            "unknown field `fricton`; did you mean `friction`?"
        );
        assert_eq!(
            unknown("field", "mass", known),
            "unknown field `mass`; expected one of: position, friction"
        );
    }
}
