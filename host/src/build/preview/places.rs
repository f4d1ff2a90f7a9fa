//! Where a line of a preview is in the saved source.
//!
//! A patch has the true lines. The base's code has the lines of before the edit, which may have moved
//! it. A patch's paths start with `./`, which tells the two apart.

use std::path::Path;
use std::sync::Arc;

use hotshot_world::folder::with_slashes;

use super::base::Base;
use super::source::{Source, Tokens};

/// The two versions of the source that a preview is made of.
pub struct Places {
    pub(super) base: Arc<Base>,
    pub(super) saved: Source,
}

/// A file, and a line and a column that count from 1.
type Place = (String, usize, usize);

impl Places {
    /// Corrects each `file:line:column: ` that starts a line of a panic's report.
    pub fn correct_report(&self, report: &str) -> String {
        let correct = |line: &str| {
            let (place, message) = line.split_once(": ")?;
            let mut parts = place.rsplitn(3, ':');
            let (column, line) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
            let (file, line, column) = self.correct((parts.next()?.to_owned(), line, column));
            Some(format!("{file}:{line}:{column}: {message}"))
        };
        let lines = report.split('\n').map(|line| correct(line).unwrap_or_else(|| line.to_owned()));
        lines.collect::<Vec<_>>().join("\n")
    }

    fn correct(&self, place: Place) -> Place {
        let (file, line, column) = match place.0.strip_prefix("./") {
            Some(file) => (file.to_owned(), place.1, place.2),
            None => self.follow(&place).unwrap_or(place),
        };
        let file = self.base.toolchain.crates.real_path(file.as_ref());
        (with_slashes(&file).display().to_string(), line, column)
    }

    /// Code that still runs in the base has the tokens that it had, so they can be counted off.
    fn follow(&self, (path, line, column): &Place) -> Option<Place> {
        let old = self.base.original.source.files.get(Path::new(path))?;
        let mut lines = old.text.split_inclusive('\n');
        let start: usize = lines.by_ref().take(line.checked_sub(1)?).map(str::len).sum();
        let code = lines.next()?.trim_end().char_indices().take((*column).max(1));
        let byte = start + code.skip_while(|(_, it)| it.is_whitespace()).last()?.0;
        let item = old.items.iter().rfind(|item| item.bytes.contains(&byte))?;
        let index = Tokens::of(&old.text).ok()?.0.within(&(item.bytes.start..byte + 1)).len() - 1;

        let (path, new, item) = self.saved.files.iter().find_map(|(path, file)| {
            Some((path, file, file.items.iter().find(|it| it.key == item.key)?))
        })?;
        let before = &new.text[..Tokens::of(&new.text).ok()?.0.within(&item.bytes).get(index)?.at];
        let column = before.rsplit('\n').next()?.chars().count() + 1;
        Some((path.display().to_string(), before.split('\n').count(), column))
    }
}
