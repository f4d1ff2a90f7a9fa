//! The edits that a project's types have been through, a save at a time.
//!
//! What one save did can be read off its two schemas. What ten saves did cannot: a field that was
//! renamed and then retyped looks removed, and a removal and a later addition look like a rename.
//! So each save's findings are kept, and an old world follows them.

use std::sync::Arc;

use hotshot_api::describe::key;
use serde::{Deserialize, Serialize};

use super::Plan;
use crate::State;
use crate::schema::{Field, Schema, Shape, Type, leaves};

const MAX_STEPS: usize = 1000;

/// Heads the [`Name`] of a prefab. No type can be called this.
pub(super) const PREFABS: &str = "";

/// The way to something: a pool's name, and then each field's or variant's. Fields in nested
/// structs count as one, such as `stats.hp`.
pub type Name = Vec<String>;

/// What one save did to a [`Name`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    /// Whatever has this name now, nothing had before.
    Added,
    Removed,
    RenamedFrom(String),
}

/// How a project's types came to be what they are. The host keeps it from one run to the next.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lineage {
    schema: Arc<Schema>,
    /// Oldest first; the last led to `schema`.
    steps: Vec<Arc<Step>>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Step {
    /// What the worlds that were made after it are marked with.
    edition: u64,
    /// A hash of all the names after it, to place a world that has no such mark.
    names: u64,
    edits: Vec<(Name, Edit)>,
    /// Whether it may have held a rename that nobody can be sure of.
    is_doubtful: bool,
}

/// The last steps of a lineage.
#[derive(Clone, Copy)]
pub struct Steps<'a>(&'a [Arc<Step>]);

impl Default for Lineage {
    /// That of a project which has no types yet.
    fn default() -> Self {
        Self::new(Arc::default())
    }
}

impl Lineage {
    /// A lineage that starts with these types.
    pub fn new(schema: Arc<Schema>) -> Self {
        let mut lineage = Self { schema, steps: Vec::new() };
        lineage.push(hash_of_names(&lineage.schema), Vec::new(), false);
        lineage
    }

    /// Reads what [`to_json`](Self::to_json) wrote.
    pub fn parse(json: &[u8]) -> Result<Self, String> {
        let mut lineage: Self = serde_json::from_slice(json).map_err(|error| error.to_string())?;
        Arc::make_mut(&mut lineage.schema).check()?;
        Ok(lineage)
    }

    /// All of it, for a file.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a lineage is only text, numbers and lists")
    }

    /// A number that differs after any step.
    pub fn edition(&self) -> u64 {
        self.steps.last().map_or(0, |step| step.edition)
    }

    /// Today's types.
    pub fn schema(&self) -> &Arc<Schema> {
        &self.schema
    }

    /// Goes on to `schema`, by the plan that leads there from today's.
    pub(crate) fn advance(&mut self, schema: Arc<Schema>, plan: &Plan) {
        let (found, names) = (&plan.differences, hash_of_names(&schema));
        self.schema = schema;
        if !found.edits.is_empty() || self.steps.last().is_none_or(|last| last.names != names) {
            self.push(names, found.edits.clone(), !found.doubts.is_empty());
        }
    }

    /// Notes prefabs' former and new names.
    pub(crate) fn rename_prefabs(&mut self, renames: impl Iterator<Item = (String, String)>) {
        let name = |own: &String| vec![PREFABS.to_owned(), own.clone()];
        let mut edits = Vec::new();
        for (old, new) in renames {
            edits.extend([(name(&old), Edit::Added), (name(&new), Edit::RenamedFrom(old))]);
        }
        if !edits.is_empty() {
            self.push(hash_of_names(&self.schema), edits, false);
        }
    }

    fn push(&mut self, names: u64, edits: Vec<(Name, Edit)>, is_doubtful: bool) {
        if self.steps.len() == MAX_STEPS {
            self.steps.remove(0);
        }
        let edition = key(&format!("{} {names} {edits:?}", self.edition()));
        self.steps.push(Arc::new(Step { edition, names, edits, is_doubtful }));
    }

    /// The edition that a world's types are of, by its mark or else by their names.
    pub(crate) fn edition_of(&self, state: &State) -> Option<u64> {
        let steps = || self.steps.iter().rev();
        let step = steps().find(|step| step.edition == state.heritage().edition).or_else(|| {
            let names = hash_of_names(state.schema());
            steps().find(|step| step.names == names)
        });
        step.map(|step| step.edition)
    }

    /// The steps from an edition to today's, if they are all known.
    pub(crate) fn since(&self, edition: u64) -> Option<Steps<'_>> {
        let place = self.steps.iter().rposition(|step| step.edition == edition)?;
        let steps = &self.steps[place + 1..];
        steps.iter().all(|step| !step.is_doubtful).then_some(Steps(steps))
    }

    /// What the last part of a name has been, newest first.
    pub(crate) fn former_names(&self, name: &[String]) -> Vec<String> {
        let mut former = Vec::new();
        Steps(&self.steps).walk_back(name, |_, name| former.extend(name.last().cloned()));
        former.dedup();
        former.retain(|former| Some(former) != name.last());
        former
    }

    /// Every name that has been given up within `parent`, or with no parent by a pool.
    pub(crate) fn given_up_in(&self, parent: &[String]) -> Vec<String> {
        let mut names = Vec::new();
        Steps(&self.steps).walk_back(parent, |step, parent| {
            for (name, edit) in &step.edits {
                match (name.split_last().filter(|(_, within)| *within == parent), edit) {
                    (Some((own, _)), Edit::Removed) | (Some(_), Edit::RenamedFrom(own)) => {
                        names.push(own.clone())
                    }
                    _ => {}
                }
            }
        });
        names
    }
}

impl Steps<'_> {
    /// Whether they renamed, added or removed anything inside what has this name today.
    pub fn reach_into(self, name: &[String]) -> bool {
        let mut found = false;
        self.walk_back(name, |step, name| {
            let is_inside = |inner: &Name| inner.len() > name.len() && inner.starts_with(name);
            found |= step.edits.iter().any(|(inner, _)| is_inside(inner));
        });
        found
    }

    /// What the last part of one of today's names was before these steps, if it was there.
    pub fn origin(self, name: &[String]) -> Option<String> {
        self.walk_back(name, |_, _| {})?.pop()
    }

    /// Undoes the steps on a name, and returns it if it was there before them all. `visit` gets
    /// each step after which it was there, and what it was called then.
    fn walk_back(self, name: &[String], mut visit: impl FnMut(&Step, &[String])) -> Option<Name> {
        let mut name = name.to_vec();
        let mut is_there = vec![true; name.len()];
        for step in self.0.iter().rev() {
            if !is_there.contains(&false) {
                visit(step, &name);
            }
            // Inside out, because a step knows a field by the new name of what holds it.
            for depth in (0..name.len()).rev() {
                if is_there[..depth].contains(&false) {
                    continue;
                }
                // What is added under the name of something removed is that thing, come back.
                let applies = |(its_name, edit): &&(Name, Edit)| {
                    *its_name == name[..=depth] && (*edit == Edit::Removed) != is_there[depth]
                };
                match step.edits.iter().find(applies).map(|(_, edit)| edit) {
                    Some(Edit::RenamedFrom(former)) => name[depth].clone_from(former),
                    Some(Edit::Added | Edit::Removed) => is_there[depth] = !is_there[depth],
                    None => {}
                }
            }
        }
        (!is_there.contains(&false)).then_some(name)
    }
}

/// Neither order, layout nor defaults count.
fn hash_of_names(schema: &Schema) -> u64 {
    fn named(name: &str, inside: u64) -> u64 {
        crate::state::hash::mix(key(name), inside)
    }
    fn of_fields(fields: &[Field]) -> u64 {
        let hashes = leaves(fields).into_iter().map(|leaf| named(&leaf.path, of(&leaf.field.ty)));
        hashes.fold(0, u64::wrapping_add)
    }
    fn of(ty: &Type) -> u64 {
        match &ty.shape {
            Shape::Enum { variants, .. } => (variants.iter())
                .map(|variant| named(&variant.name, of_fields(&variant.fields)))
                .fold(0, u64::wrapping_add),
            _ => ty.inner().map_or_else(|| of_fields(ty.fields()), of),
        }
    }
    schema.pools.iter().map(|pool| named(&pool.name, of(&pool.ty))).fold(0, u64::wrapping_add)
}
