//! Puts a scene's files together: into a blueprint, and into a world that is ready to start.

use std::path::Path;
use std::sync::Arc;

use hotshot_api::glam::Vec2;

use super::files::{Content, DataFile, SceneEntry};
use super::{Catalog, SCENES};
use crate::folder::spellings;
use crate::migrate::Heritage;
use crate::schema::PoolType;
use crate::{Blueprint, Problem, State, Step};

impl Catalog {
    /// What a world of this scene is made of.
    pub fn blueprint(&self, name: &str) -> Result<Arc<Blueprint>, Problem> {
        let (file, scene) = self.scene(name)?;
        let mut blueprint = Blueprint::empty(self.schema().clone(), name);
        blueprint.prefabs = self.prefabs(name, &file.source, &scene.prefab_files)?;
        for (pool, capacity) in &scene.effects {
            blueprint.effect_capacities[*pool] = *capacity;
        }
        for patch in &scene.resources {
            patch.apply(self.schema(), &mut blueprint.values[patch.pool]);
        }

        let mut tuned: Vec<Option<&Path>> = vec![None; blueprint.values.len()];
        for (path, file) in &self.files {
            let Content::Tuning(patches) = &file.content else { continue };
            for patch in patches {
                if let Some(other) = tuned[patch.pool].replace(path) {
                    let name = self.schema().pools[patch.pool].name.as_str();
                    return Err(file.source.problem(
                        &[name.into()],
                        format!("`{name}` is also in {}", other.display()),
                    ));
                }
                patch.apply(self.schema(), &mut blueprint.values[patch.pool]);
            }
        }
        Ok(Arc::new(blueprint))
    }

    /// What the window shows of a scene, if the scene has a view of its own.
    pub fn view(&self, scene: &str) -> Option<Vec2> {
        self.scene(scene).ok()?.1.view
    }

    /// Each scene that has a view of its own, in each of its spellings.
    pub(crate) fn views(&self) -> impl Iterator<Item = (String, Vec2)> {
        let views = self.files.iter().filter_map(|(path, file)| match &file.content {
            Content::Scene(scene) => Some((path.file_stem()?.to_str()?, scene.view?)),
            _ => None,
        });
        views.flat_map(|(name, view)| spellings(name).map(|name| (name, view)))
    }

    /// A world with the scene's entities in it, before gameplay's `start` has run.
    pub fn populate(&self, name: &str, seed: u64) -> Result<State, Problem> {
        let (file, scene) = self.scene(name)?;
        let mut state = State::new(self.blueprint(name)?, seed)
            .map_err(|cause| file.source.problem(&[], cause))?;
        state.set_heritage(Arc::new(Heritage::new(self.lineage.edition())));
        for (index, placement) in scene.entities.iter().enumerate() {
            let problem = |key: &str, cause: String| {
                file.source.problem(&["entities".into(), Step::Index(index), key.into()], cause)
            };
            let entity = state
                .spawn(placement.prefab.as_str(), placement.at)
                .map_err(|cause| problem("prefab", cause))?;
            for patch in &placement.overrides {
                let PoolType { name: component, kind, .. } = &self.schema().pools[patch.pool];
                if kind.is_sparse() {
                    state.gain(entity, patch.pool).map_err(|cause| problem(component, cause))?;
                }
                let lacking = || {
                    problem(
                        component,
                        format!("the prefab `{}` has no {component}", placement.prefab),
                    )
                };
                patch.apply(self.schema(), state.row_mut(entity, patch.pool).ok_or_else(lacking)?);
            }
        }
        Ok(state)
    }

    fn scene(&self, name: &str) -> Result<(&DataFile, &SceneEntry), Problem> {
        match self.named("scene", SCENES, name)? {
            file @ DataFile { content: Content::Scene(scene), .. } => Ok((file, scene)),
            _ => unreachable!("a file is read as its folder says"),
        }
    }
}
