//! A TOML file, read as JSON values, that can still say which line a value came from.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value};
use toml_edit::{Document, Item, TableLike};

use crate::Problem;

/// One step on the way from the top of a file to a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// Into a table.
    Key(String),
    /// Into an array.
    Index(usize),
}

impl From<&str> for Step {
    fn from(key: &str) -> Self {
        Self::Key(key.to_owned())
    }
}

/// A parsed file.
pub struct TomlFile {
    file: PathBuf,
    document: Document<String>,
}

impl TomlFile {
    /// Parses the text of `file`.
    pub fn parse(file: &Path, text: String) -> Result<Self, Problem> {
        match Document::parse(text.clone()) {
            Ok(document) => Ok(Self { file: file.to_owned(), document }),
            Err(error) => {
                let line = error.span().map(|span| line_at(&text, span.start));
                // Pasted text brings them, and the line looks right.
                let is_unseen = |it: &char| {
                    !it.is_ascii() && it.is_whitespace() || "\u{200b}\u{feff}".contains(*it)
                };
                let unseen = line.and_then(|it| text.lines().nth(it - 1)?.chars().find(is_unseen));
                let hint = unseen.map(|it| {
                    format!("; this line has a special space, U+{:04X}: type it again", it as u32)
                });
                let message = error.message().trim().to_owned() + &hint.unwrap_or_default();
                Err(Problem { line, ..Problem::new(file, message) })
            }
        }
    }

    /// The text that it was parsed from.
    pub fn text(&self) -> &str {
        self.document.raw()
    }

    /// The file's tables and values, in the order they were written.
    pub fn values(&self) -> Map<String, Value> {
        table_to_json(self.document.as_table())
    }

    /// A problem with the value at `path`, or with the nearest value above it that the file has.
    pub fn problem(&self, path: &[Step], message: impl Display) -> Problem {
        let (mut item, mut span) = (self.document.as_item(), None);
        for step in path {
            let found = match step {
                Step::Index(index) => item.get(index).map(|inner| (inner, inner.span())),
                Step::Key(key) => item
                    .as_table_like()
                    .and_then(|table| table.get_key_value(key))
                    .map(|(key, inner)| (inner, key.span())),
            };
            let Some((inner, inner_span)) = found else { break };
            (item, span) = (inner, inner_span.or(span));
        }
        let line = span.map(|span| line_at(self.document.raw(), span.start));
        Problem { line, ..Problem::new(&self.file, message) }
    }
}

fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|byte| *byte == b'\n').count()
}

fn table_to_json(table: &dyn TableLike) -> Map<String, Value> {
    table.iter().map(|(key, item)| (key.to_owned(), item_to_json(item))).collect()
}

fn item_to_json(item: &Item) -> Value {
    match item {
        Item::None => Value::Null,
        Item::Value(value) => value_to_json(value),
        Item::Table(table) => table_to_json(table).into(),
        Item::ArrayOfTables(tables) => tables.iter().map(|table| table_to_json(table)).collect(),
    }
}

fn value_to_json(value: &toml_edit::Value) -> Value {
    use toml_edit::Value as Toml;
    match value {
        Toml::String(text) => text.value().as_str().into(),
        Toml::Integer(number) => (*number.value()).into(),
        // JSON has no NaN. As text it is refused, by name, wherever a number is expected.
        Toml::Float(number) if !number.value().is_finite() => number.value().to_string().into(),
        Toml::Float(number) => (*number.value()).into(),
        Toml::Boolean(flag) => (*flag.value()).into(),
        Toml::Datetime(date) => date.value().to_string().into(),
        Toml::Array(items) => items.iter().map(value_to_json).collect(),
        Toml::InlineTable(table) => table_to_json(table).into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<TomlFile, Problem> {
        TomlFile::parse(Path::new("a.toml"), text.to_owned())
    }

    #[test]
    fn a_path_leads_to_its_line() {
        let file = parse("[[ships]]\nx = 1\n[[ships]]\n\nPhysics.angle = 2\n").unwrap();
        let path = ["ships".into(), Step::Index(1), "Physics".into(), "angle".into()];
        assert_eq!(file.problem(&path, "wrong").to_string(), "a.toml:5: wrong");
    }

    #[test]
    fn a_syntax_error_has_its_line() {
        assert_eq!(parse("a = 1\nb = = 2\n").err().unwrap().line, Some(2));
        assert!(parse("a =\u{a0}1").err().unwrap().message.contains("special space, U+00A0"));
    }

    #[test]
    fn deep_nesting_is_refused() {
        let deep = format!("a = {}{}", "[".repeat(100_000), "]".repeat(100_000));
        assert!(parse(&deep).is_err());
        assert!(parse(&format!("a{} = 1", ".a".repeat(100_000))).is_err());
    }
}
