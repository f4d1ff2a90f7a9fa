//! Tuning values that are being tried out, on top of what their files say.

use std::sync::Arc;

use hotshot_world::schema::{Kind, Reader};
use hotshot_world::{Blueprint, State, migrate, unknown};
use serde_json::Value;

use super::swap::NO_LIBRARY;
use super::{Engine, write_back};

/// Everything is by name, so a tweak outlives a change of layout.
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

#[derive(Default)]
pub struct Tweaks(Vec<Tweak>);

impl Engine {
    /// The tuning values that differ from their files.
    pub fn tweaks(&self) -> &[Tweak] {
        &self.tweaks.0
    }

    /// Uses another value for a tuning's field, until its file changes that field.
    pub fn tune(&mut self, tuning: &str, field: &str, value: Value) -> Result<(), String> {
        let live = self.live.as_ref().ok_or(NO_LIBRARY)?;
        let scene = &live.state.blueprint().scene;
        let files = live.catalog.blueprint(scene).map_err(|problem| problem.to_string())?;
        self.tweaks.set(&files, tuning, field, value)?;
        self.retune()
    }

    /// Goes back to what the tuning files say.
    pub fn drop_tweaks(&mut self) -> Result<(), String> {
        self.tweaks.0.clear();
        self.retune()
    }

    /// Writes the tweaks into their files, whose reload then ends them. Returns the files.
    pub fn write_tweaks(&self) -> Result<Vec<String>, String> {
        let live = self.live.as_ref().ok_or(NO_LIBRARY)?;
        write_back::write(&self.root, &live.catalog, &live.state, &self.tweaks.0)
            .map_err(|problem| problem.to_string())
    }

    fn retune(&mut self) -> Result<(), String> {
        let retuned = self.state().map(|state| self.migrated(state)).transpose();
        if let Some(live) = &mut self.live {
            live.accept(retuned.map_err(|refusal| refusal.to_string())?);
        }
        Ok(())
    }
}

impl Tweaks {
    fn set(
        &mut self,
        files: &Blueprint,
        tuning: &str,
        field: &str,
        value: Value,
    ) -> Result<(), String> {
        let mut trial = files.clone();
        let was = replace(&mut trial, tuning, field, &value)?;
        self.0.retain(|other| other.tuning != tuning || other.field != field);
        if trial != *files {
            // Read back, so that it is as the field's type has rounded it.
            let value = replace(&mut trial, tuning, field, &value)?;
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

    /// Tweaks a world whose blueprint came from the files, and forgets the tweaks that those overrule.
    pub fn apply(&mut self, state: &mut State) {
        self.0.retain(|tweak| tweak.over(state.blueprint()).is_some());
        if !self.0.is_empty()
            && let Ok(tweaked) = migrate(state, self.over(state.blueprint().clone()))
        {
            *state = tweaked.state;
        }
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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::testing::world;

    #[test]
    fn a_tweak_holds_until_its_file_changes_that_field() {
        let (mut tweaks, mut state) = (Tweaks::default(), world(1));
        let mut files = Blueprint::clone(state.blueprint());
        tweaks.set(&files, "Gravity", "pull", json!(9.5)).unwrap();
        tweaks.set(&files, "Gravity", "toward", json!([1, 2])).unwrap();
        tweaks.apply(&mut state);
        let gravity = |state: &State| state.to_json(true)["tuning"]["Gravity"].clone();
        assert_eq!(gravity(&state), json!({"pull": 9.5, "toward": [1.0, 2.0]}));

        replace(&mut files, "Gravity", "pull", &json!(3)).unwrap();
        let mut state = State::new(Arc::new(files), 1).unwrap();
        tweaks.apply(&mut state);
        assert_eq!(gravity(&state), json!({"pull": 3.0, "toward": [1.0, 2.0]}));
        assert_eq!(tweaks.0.len(), 1);
    }

    #[test]
    fn a_bad_value_changes_nothing_and_the_files_own_ends_the_tweak() {
        let (mut tweaks, files) = (Tweaks::default(), world(1).blueprint().clone());
        tweaks.set(&files, "Gravity", "pull", json!(2)).unwrap();
        for (tuning, field, cause) in [
            ("Body", "radius", "unknown tuning"),
            ("Gravity", "pul", "did you mean `pull`?"),
            ("Gravity", "pull", "expected a finite number"),
        ] {
            assert!(tweaks.set(&files, tuning, field, json!("x")).unwrap_err().contains(cause));
        }
        assert_eq!(tweaks.0[0].value, 2.0);
        tweaks.set(&files, "Gravity", "pull", json!(0)).unwrap();
        assert!(tweaks.0.is_empty());
    }
}
