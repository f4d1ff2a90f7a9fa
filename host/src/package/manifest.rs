//! A project's `Cargo.toml`: the one that it starts with, and what an upgrade does to it.

use std::path::Path;

use anyhow::Context;
use toml_edit::{Array, DocumentMut, InlineTable, Item, TableLike, Value, value};

pub fn parse(contents: &[u8]) -> anyhow::Result<DocumentMut> {
    Ok(str::from_utf8(contents)?.parse()?)
}

/// Cuts a checkout's manifest down to gameplay, as its main crate, and the crates in `folders`.
pub fn keep_only(manifest: &mut DocumentMut, folders: &[&str]) -> anyhow::Result<()> {
    let is_kept = |path: &str| folders.iter().any(|folder| Path::new(path).starts_with(folder));
    let workspace = manifest["workspace"].as_table_mut().context("there is no [workspace]")?;
    let members = workspace["members"].as_array_mut().context("there are no members")?;
    members.retain(|member| member.as_str().is_some_and(|it| it == "gameplay" || is_kept(it)));
    members.fmt();
    workspace.insert("default-members", value(Array::from_iter(["gameplay"])));
    let crates = workspace["dependencies"].as_table_mut().context("there are no dependencies")?;
    crates.retain(|_, it| it.get("path").and_then(Item::as_str).is_none_or(is_kept));
    // Cargo would warn of each of the host's dependencies that is named there.
    let dev = manifest["profile"]["dev"].as_table_mut().context("there is no [profile.dev]")?;
    dev.remove("package");
    Ok(())
}

/// What an item says, whatever its spaces, comments and quotes.
pub fn bare(item: &Item) -> String {
    match (item.as_table_like(), item.as_value()) {
        (Some(table), _) => table.iter().map(|(key, it)| format!("{key}={};", bare(it))).collect(),
        (_, Some(Value::Array(items))) => items.iter().map(|it| bare(&value(it)) + ",").collect(),
        (_, Some(Value::String(text))) => text.value().clone(),
        (_, Some(other)) => other.clone().decorated("", "").to_string(),
        _ => item.to_string(),
    }
}

/// Brings what a release has changed into a user's manifest. It only ever adds to what is theirs.
pub struct Merge<F> {
    /// Whether an earlier release wrote this at that path.
    pub was_written: F,
    /// The paths that were changed.
    pub changed: Vec<String>,
    /// Where both changed a value, so that the user's stays, and what the release has there.
    pub disputed: Vec<(String, String)>,
}

impl<F: Fn(&str, &Item) -> bool> Merge<F> {
    pub fn tables(&mut self, path: &str, theirs: &mut dyn TableLike, ours: &dyn TableLike) {
        for (key, ours) in ours.iter() {
            // The host's crates inherit from these, and would not build with one missing.
            let is_needed = matches!(path, ".workspace.dependencies" | ".workspace.package");
            let path = format!("{path}.{key}");
            match theirs.get_mut(key) {
                Some(theirs) => self.items(&path, theirs, ours),
                // It would take features from them.
                None if key == "default-features" => {}
                // They have removed it.
                None if !is_needed && (self.was_written)(&path, ours) => {}
                None => {
                    theirs.insert(key, ours.clone());
                    self.changed.push(path);
                }
            }
        }
    }

    fn items(&mut self, path: &str, theirs: &mut Item, ours: &Item) {
        let (old, is_theirs) = (bare(theirs), !(self.was_written)(path, theirs));
        if old == bare(ours) {
            return;
        }
        if let (Some(theirs), Some(ours)) = (theirs.as_table_like_mut(), ours.as_table_like()) {
            return self.tables(path, theirs, ours);
        }
        let has_version = theirs.get("version").is_some_and(|it| bare(it) == bare(ours));
        if has_version || is_theirs && (self.was_written)(path, ours) {
            return;
        }
        match (theirs.as_value_mut(), ours.as_value()) {
            (Some(theirs), Some(ours)) if !is_theirs => replace(theirs, ours.clone()),
            (Some(Value::Array(theirs)), Some(Value::Array(ours))) => {
                for item in ours {
                    if !theirs.iter().any(|it| it.as_str() == item.as_str()) {
                        theirs.push(item.clone());
                    }
                }
            }
            // A dependency is a version, or a table with one.
            (Some(version @ Value::String(_)), Some(Value::InlineTable(ours))) => {
                let mut table = InlineTable::from_iter([("version", version.clone())]);
                self.tables(path, &mut table, ours);
                table.fmt();
                return replace(version, table.into());
            }
            _ => self.disputed.push((path.to_owned(), bare(ours))),
        }
        if bare(theirs) != old {
            self.changed.push(path.to_owned());
        }
    }
}

/// Changes a value, and keeps the comment after it.
pub fn replace(old: &mut Value, mut new: Value) {
    *new.decor_mut() = old.decor().clone();
    *old = new;
}
