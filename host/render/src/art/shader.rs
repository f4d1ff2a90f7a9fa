//! A shader's text, with the files that it includes put in place.

use std::path::{Component, Path, PathBuf};

use hotshot_world::{Files, Problem};

use super::SHADER_FOLDER;

/// What is given to the driver, but for the `#version` line.
#[derive(Default)]
pub struct Shader {
    /// ASCII, with no comments.
    pub text: String,
    /// The shader's own file, and then each that it includes or tried to.
    pub files: Vec<PathBuf>,
    /// For each line of the text, the place in `files` and the line that it came from.
    origins: Vec<(usize, usize)>,
}

impl Shader {
    /// One that is part of the host.
    pub fn built_in(name: &str, text: &str) -> Self {
        Self { text: text.to_owned(), files: vec![name.into()], origins: Vec::new() }
    }

    /// Its own file.
    pub fn file(&self) -> &Path {
        &self.files[0]
    }

    /// Adds a file's text, unless it is in already.
    pub fn include(&mut self, files: &dyn Files, file: &Path) -> Result<(), Problem> {
        if self.files.iter().any(|known| known == file) {
            return Ok(());
        }
        let place = self.files.len();
        self.files.push(file.to_owned());
        let lines = without_comments(&files.text(file)?).map_err(|line| {
            Problem::new(file, "this comment never ends; close it with `*/`").on_line(line)
        })?;
        for (number, line) in lines {
            let bad = |message: String| Problem::new(file, message).on_line(number);
            match directive(&line) {
                Some(("version", _)) => {}
                Some(("include", name)) => {
                    let other = beside(file, name).map_err(bad)?;
                    if !files.has(&other) {
                        let message = format!("cannot include {}: it is missing", other.display());
                        self.files.push(other);
                        return Err(bad(message));
                    }
                    self.include(files, &other)?;
                }
                _ => {
                    // Some drivers refuse anything but ASCII, even in a part that is switched off.
                    let ascii = |c: char| if c.is_ascii() && c != '\0' { c } else { '?' };
                    self.text.extend(line.chars().map(ascii).chain(['\n']));
                    self.origins.push((place, number));
                }
            }
        }
        Ok(())
    }

    /// Moves a problem from a line of the text to the file and line that the user wrote.
    pub fn locate(&self, problem: Problem) -> Problem {
        let Some(line) = problem.line else { return problem };
        // The end of the text is one line past its last.
        match self.origins.get(line.saturating_sub(1)).or(self.origins.last()) {
            Some(&(file, line)) => Problem::new(&self.files[file], problem.message).on_line(line),
            None => problem,
        }
    }
}

/// The lines as GLSL's preprocessor sees them, each with the number of the line that its code
/// starts on: a comment is one space, however long. Fails with the line of one that never ends.
fn without_comments(source: &str) -> Result<Vec<(usize, String)>, usize> {
    let (mut lines, mut code, mut start, mut open) = (Vec::new(), String::new(), 1, None);
    for (number, mut rest) in (1..).zip(source.lines()) {
        if code.trim().is_empty() {
            start = number;
        }
        while let Some(next) = rest.chars().next() {
            let mut used = 2;
            match (open, rest.get(..2)) {
                (None, Some("//")) => break,
                (None, Some("/*")) => open = Some(number),
                (Some(_), Some("*/")) => {
                    open = None;
                    code.push(' ');
                }
                _ => {
                    code.extend(open.is_none().then_some(next));
                    used = next.len_utf8();
                }
            }
            rest = &rest[used..];
        }
        if open.is_none() {
            lines.push((start, std::mem::take(&mut code)));
        }
    }
    open.map_or(Ok(lines), Err)
}

/// The word after a line's `#`, and what follows that.
fn directive(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start().strip_prefix('#')?.trim_start();
    let (word, rest) = line.split_at(line.find(|c: char| !c.is_alphabetic()).unwrap_or(line.len()));
    Some((word, rest.trim()))
}

/// The file that `"name"` or `<name>` means in `file`.
fn beside(file: &Path, quoted: &str) -> Result<PathBuf, String> {
    let name = [('"', '"'), ('<', '>')]
        .into_iter()
        .find_map(|(open, close)| quoted.strip_prefix(open)?.strip_suffix(close))
        .ok_or("expected a file's name in quotes, as in `#include \"noise.glsl\"`")?;
    let mut path = file.parent().unwrap_or(file).to_owned();
    for part in Path::new(name).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => _ = path.pop(),
            part => path.push(part),
        }
    }
    if !path.starts_with(SHADER_FOLDER) {
        return Err(format!("cannot include {name}: it must lie under {SHADER_FOLDER}/"));
    }
    Ok(hotshot_world::folder::with_slashes(path))
}
