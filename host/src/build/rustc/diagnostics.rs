//! The compiler's errors and warnings.

use std::io::Write;

use cargo_metadata::diagnostic::{self, DiagnosticLevel};
use hotshot_world::folder::with_slashes;
use serde::Serialize;

/// One error.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Diagnostic {
    /// The file, as rustc names it; empty if the error has no place.
    pub file: String,
    /// From 1, or 0 if the error has no place.
    pub line: usize,
    /// Likewise.
    pub column: usize,
    /// The headline.
    pub message: String,
    /// All of it, as rustc renders it.
    pub rendered: String,
}

/// What a build had to say.
#[derive(Debug, Default)]
pub struct Diagnostics {
    /// The errors.
    pub errors: Vec<Diagnostic>,
    /// How many warnings there were.
    pub warnings: usize,
    /// Errors and warnings in colour, held back until it is clear that the build is not stale.
    transcript: String,
    /// The paths that the errors speak of, as they were written. Some may be no paths at all.
    pub(in crate::build) mentions: Vec<String>,
}

impl Diagnostics {
    pub(in crate::build) fn add(&mut self, found: &diagnostic::Diagnostic) {
        let place = found.spans.iter().find(|span| span.is_primary);
        let rendered = found.rendered.as_ref().unwrap_or(&found.message).clone();
        let files = found.spans.iter().map(|span| &span.file_name);
        let rendered = &files.fold(rendered, |text, file| text.replace(file, &name_of(file)));
        // A summary, which counts the errors before it, has nothing but its headline.
        let is_bare = place.is_none() && found.code.is_none() && found.children.is_empty();
        match found.level {
            DiagnosticLevel::Warning if place.is_none() => return,
            DiagnosticLevel::Error if is_bare && !self.errors.is_empty() => return,
            DiagnosticLevel::Warning => self.warnings += 1,
            DiagnosticLevel::Error | DiagnosticLevel::Ice => {
                // A note may be the linker's whole command, and is left out.
                let helps = found.children.iter().filter(|it| it.level == DiagnosticLevel::Help);
                helps.chain([found]).for_each(|it| self.note_paths_in(&it.message));
                self.mentions.extend(place.map(|span| span.file_name.clone()));
                // An error inside `assert!` or a derive is shown where the user wrote it.
                let place = std::iter::successors(place, |span| {
                    span.expansion.as_ref().map(|from| &from.span)
                })
                .last();
                self.errors.push(Diagnostic {
                    file: name_of(place.map_or("", |span| &span.file_name)),
                    line: place.map_or(0, |span| span.line_start),
                    column: place.map_or(0, |span| span.column_start),
                    message: found.message.clone(),
                    rendered: anstream::adapter::strip_str(rendered).to_string(),
                });
            }
            _ => return,
        }
        self.transcript += rendered;
    }

    /// An error that is only text: cargo's own, or a tool's that would not start.
    pub(in crate::build) fn add_text(&mut self, text: &str) {
        let text = text.trim();
        let place = text.lines().find_map(|line| line.trim_start().strip_prefix("--> "));
        let mut parts = place.unwrap_or_default().rsplitn(3, ':');
        let mut number = || parts.next().and_then(|number| number.parse().ok()).unwrap_or(0);
        let (column, line) = (number(), number());
        let spelt = parts.next().unwrap_or_default();
        let file = name_of(spelt);
        let text = &text.replace(spelt, &file);
        self.note_paths_in(text);
        self.mentions.push(file.clone());
        let message = text.strip_prefix("error: ").unwrap_or(text).to_owned();
        self.errors.push(Diagnostic { file, line, column, message, rendered: text.to_owned() });
        self.transcript += &format!("{text}\n");
    }

    /// As in ``couldn't read `src/late.txt` ``, or `create file "src/late.rs"`.
    fn note_paths_in(&mut self, text: &str) {
        for (line, quote) in text.lines().flat_map(|line| [(line, '`'), (line, '"')]) {
            let quoted = line.split(quote).skip(1).step_by(2);
            let paths = quoted.filter(|text| text.contains(std::path::is_separator));
            self.mentions.extend(paths.map(str::to_owned));
        }
    }

    /// Prints them in the terminal.
    pub fn print(&self) {
        anstream::stderr().lock().write_all(self.transcript.as_bytes()).ok();
    }
}

fn name_of(file: &str) -> String {
    with_slashes(file).display().to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_manifest_error_has_its_place() {
        let mut diagnostics = Diagnostics::default();
        diagnostics.add_text("error: unclosed table\n  --> gameplay/Cargo.toml:12:5\n   |\n");
        let Diagnostic { file, line, column, .. } = &diagnostics.errors[0];
        assert_eq!((file.as_str(), *line, *column), ("gameplay/Cargo.toml", 12, 5));
    }
}
