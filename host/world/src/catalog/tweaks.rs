//! Tuning values that are being tried out, on top of what their files say.

use std::sync::Arc;

use serde_json::Value;

use crate::migrate::{Apart, Plan};
use crate::schema::{Kind, Reader, Schema};
use crate::{Blueprint, unknown};

/// A tuning value that differs from its file's.
#[derive(Clone, Debug, PartialEq)]
pub struct Tweak {
    /// The struct's name.
    pub tuning: String,
    /// The path of one of its leaves.
    pub field: String,
    /// The value in use.
    pub value: Value,
    /// What the file says. Once it says something else, the file has the last word.
    pub was: Value,
}

#[derive(Clone, Default)]
pub struct Tweaks(Vec<Tweak>);

impl Tweaks {
    pub fn list(&self) -> &[Tweak] {
        &self.0
    }

    pub fn set(
        &mut self,
        files: &Blueprint,
        tuning: &str,
        field: &str,
        value: &Value,
    ) -> Result<(), String> {
        let mut trial = files.clone();
        let was = replace(&mut trial, tuning, field, value)?;
        self.0.retain(|other| other.tuning != tuning || other.field != field);
        if trial != *files {
            // Read back, so that it is as the field's type has rounded it.
            let value = replace(&mut trial, tuning, field, value)?;
            self.0.push(Tweak { tuning: tuning.to_owned(), field: field.to_owned(), value, was });
        }
        Ok(())
    }

    /// A blueprint that came from the files, with the tweaks in it.
    pub fn over(&self, mut files: Arc<Blueprint>) -> Arc<Blueprint> {
        for tweak in &self.0 {
            files = tweak.over(&files).map_or(files, Arc::new);
        }
        files
    }

    /// The tweaks that still hold over `files`, and a line for each that a change from the types
    /// `before` has ended.
    pub fn follow(&self, before: &Arc<Schema>, files: &Blueprint) -> (Self, Vec<String>) {
        if self.0.is_empty() || Arc::ptr_eq(before, &files.schema) {
            let held = self.0.iter().filter(|tweak| tweak.over(files).is_some());
            return (Self(held.cloned().collect()), Vec::new());
        }
        let plan = Plan::new(before, &files.schema, Apart::OneSave);
        let (mut held, mut ended) = (Self::default(), Vec::new());
        for tweak @ Tweak { tuning, field, value, .. } in &self.0 {
            if held.follow_one(tweak, before, &plan, files).is_none() {
                ended.push(format!(
                    "{tuning}.{field}: dropped the tuned value {value}, which has no place now"
                ));
            }
        }
        (held, ended)
    }

    fn follow_one(
        &mut self,
        tweak: &Tweak,
        before: &Schema,
        plan: &Plan,
        files: &Blueprint,
    ) -> Option<()> {
        let from = before.find(&tweak.tuning)?;
        let (to, plan) = plan.target(from)?;
        let (old_type, pool) = (&before.pools[from].ty, &files.schema.pools[to]);
        let (old_leaves, leaves) = (old_type.leaves(), pool.ty.leaves());
        let source = old_leaves.iter().position(|leaf| leaf.path == tweak.field)?;
        let leaf = &leaves[plan.leaf_sources.iter().position(|it| *it == Some(source))?];
        // As it was typed is best: 0.1 stays 0.1 in an `f64`. A renamed variant has to be converted.
        self.set(files, &pool.name, &leaf.path, &tweak.value).ok().or_else(|| {
            let mut old = old_type.default_value();
            Reader::default().read(
                &old_leaves[source].field.ty,
                &tweak.value,
                &mut old[old_leaves[source].range()],
            );
            let new = plan.convert_over(&old, &files.values[to]);
            let is_carried = new[leaf.range()] != files.values[to][leaf.range()];
            let value = is_carried.then(|| leaf.field.ty.to_json(&new[leaf.range()]))?;
            self.set(files, &pool.name, &leaf.path, &value).ok()
        })
    }
}

impl Tweak {
    fn over(&self, files: &Blueprint) -> Option<Blueprint> {
        let mut tweaked = files.clone();
        let was = replace(&mut tweaked, &self.tuning, &self.field, &self.value).ok()?;
        (was == self.was).then_some(tweaked)
    }
}

/// Sets a leaf of a tuning, and returns what it was.
fn replace(
    blueprint: &mut Blueprint,
    tuning: &str,
    field: &str,
    value: &Value,
) -> Result<Value, String> {
    let tunings = || blueprint.schema.of_kind(Kind::Tuning);
    let (pool, found) = tunings()
        .find(|(_, pool)| pool.name == tuning)
        .ok_or_else(|| unknown("tuning", tuning, tunings().map(|(_, pool)| &pool.name)))?;
    let leaves = found.ty.leaves();
    let leaf = (leaves.iter().find(|leaf| leaf.path == field))
        .ok_or_else(|| unknown("field", field, leaves.iter().map(|leaf| &leaf.path)))?;
    let bytes = &mut blueprint.values[pool][leaf.range()];
    let (was, mut reader) = (leaf.field.ty.to_json(bytes), Reader::default());
    reader.read(&leaf.field.ty, value, bytes);
    reader.finish().map(|()| was)
}
