//! Gathers a scene's prefabs from its files, and lays each over those that it extends.

use std::collections::HashSet;

use super::files::{Content, DataFile, PrefabEntry};
use super::{Catalog, PREFABS};
use crate::names::spell;
use crate::state::MAX_PREFABS;
use crate::{PrefabPlan, Problem, Step, TomlFile, unknown};

/// A prefab, and the file that it is written in.
type Written<'a> = (&'a PrefabEntry, &'a TomlFile);

impl Catalog {
    /// The prefabs of a `scene`, whose `source` lists these `files`.
    pub(super) fn prefabs(
        &self,
        scene: &str,
        source: &TomlFile,
        files: &[String],
    ) -> Result<Vec<PrefabPlan>, Problem> {
        let (mut all, mut ids) = (Vec::<Written>::new(), HashSet::new());
        for (index, name) in files.iter().enumerate() {
            let DataFile { source, content, .. } = (self.named("prefab file", PREFABS, name))
                .map_err(|it| {
                    source.problem(&["prefabs".into(), Step::Index(index)], it.message)
                })?;
            let Content::Prefabs(prefabs) = content else { continue };
            for prefab in prefabs {
                if !ids.insert(prefab.id) {
                    let message =
                        format!("the scene `{scene}` already has a prefab `{}`", prefab.id);
                    return Err(
                        source.problem(&[spell(prefab.id.as_str()).as_str().into()], message)
                    );
                }
                all.push((prefab, source));
            }
        }
        // Before any chain is followed, since that is slow for thousands.
        if all.len() > MAX_PREFABS {
            let message =
                format!("the scene has {} prefabs; the limit is {MAX_PREFABS}", all.len());
            return Err(source.problem(&[], message));
        }
        all.iter().map(|prefab| Ok(self.plan(&self.ancestry(scene, *prefab, &all)?))).collect()
    }

    /// A prefab, then the one that it extends, and so on.
    fn ancestry<'a>(
        &self,
        scene: &str,
        (mut heir, mut source): Written<'a>,
        all: &[Written<'a>],
    ) -> Result<Vec<&'a PrefabEntry>, Problem> {
        let mut line = vec![heir];
        while let Some(base) = heir.extends {
            let problem = |message| {
                source
                    .problem(&[spell(heir.id.as_str()).as_str().into(), "extends".into()], message)
            };
            if let Some(start) = line.iter().position(|prefab| prefab.id == base) {
                let circle: String =
                    line[start..].iter().map(|it| format!(", which extends `{}`", it.id)).collect();
                let circle = circle.replacen(", which", "", 1);
                return Err(problem(format!(
                    "a prefab cannot extend itself: `{}`{circle}",
                    heir.id
                )));
            }
            let found = all.iter().find(|(prefab, _)| prefab.id == base);
            (heir, source) =
                *found.ok_or_else(|| problem(self.absent(base.as_str(), scene, all)))?;
            line.push(heir);
        }
        Ok(line)
    }

    fn plan(&self, ancestry: &[&PrefabEntry]) -> PrefabPlan {
        let mut components: Vec<(usize, Vec<u8>)> = Vec::new();
        for patch in ancestry.iter().rev().flat_map(|prefab| &prefab.components) {
            match components.iter_mut().find(|(pool, _)| *pool == patch.pool) {
                Some((_, inherited)) => patch.apply(self.schema(), inherited),
                None => components.push((patch.pool, patch.over_default(self.schema()))),
            }
        }
        let capacity = ancestry.iter().find_map(|prefab| prefab.capacity);
        PrefabPlan { id: ancestry[0].id, capacity: capacity.unwrap_or_default(), components }
    }

    /// Why a prefab is not among the scene's.
    fn absent(&self, name: &str, scene: &str, all: &[Written]) -> String {
        let has_it = |file: &DataFile| matches!(&file.content, Content::Prefabs(prefabs) if prefabs.iter().any(|it| *it.id == name));
        match self.files.iter().find(|(_, file)| has_it(file)) {
            Some((path, _)) => format!(
                "`{name}` is in {}; add that file to the `prefabs` of the scene `{scene}`",
                path.display()
            ),
            None => unknown("prefab", name, all.iter().map(|(prefab, _)| prefab.id.as_str())),
        }
    }
}
