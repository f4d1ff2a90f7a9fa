//! Gathers the crates that a user has added, and says whether the local ones could be part of gameplay.

use std::path::Path;

use cargo_metadata::Artifact;
use toml_edit::{Item, Table};

use super::unit::Unit;
use super::{Report, settings};
use crate::build::rustc::{Dependencies, Dependency, Recipe};

pub fn of(root: &Path, report: &Report, recipe: &Recipe) -> Dependencies {
    let lock = settings::read(&settings::lock_file(root));
    let packages = lock.get("package").and_then(Item::as_array_of_tables).into_iter().flatten();
    let is_local = |artifact: &Artifact| report.local.contains(artifact);
    let local: Vec<_> = report.foreign.iter().filter(|it| is_local(it)).collect();
    let is_named = |entry: &str| local.iter().any(|it| it.target.name == crate_name(entry));
    let (near, far): (Vec<_>, Vec<_>) = packages
        .filter(|it| it.contains_key("source") || it["name"].as_str().is_some_and(is_named))
        .partition(|it| !it.contains_key("source"));
    let (near, far) = (needs_of(&near), needs_of(&far));

    let is_like_gameplay = |it: &&Artifact| {
        report.gameplay.as_ref().is_some_and(|gameplay| {
            (it.target.edition, &it.profile) == (gameplay.target.edition, &gameplay.profile)
        })
    };
    let reasons = [
        (!report.scripts.is_empty(), "a local crate has a build script"),
        (!local.iter().all(|it| it.target.is_lib()), "a local crate is not a plain library"),
        (!local.iter().all(is_like_gameplay), "a local crate has another edition or profile"),
        (far.iter().any(|entry| is_named(entry)), "a crate from elsewhere uses a local one"),
        // The lock file gives a version only where there are two.
        (near.iter().any(|entry| entry.contains(' ')), "a dependency comes in two versions"),
    ];
    let dependency = |artifact: &Artifact| {
        Some(Dependency {
            name: artifact.target.name.clone(),
            root: artifact.target.src_path.clone().into(),
            sources: Unit::compiled(artifact, settings::workspace(root), Some(recipe))?.sources,
            library: artifact.filenames.first()?.into(),
            is_local: is_local(artifact),
            is_procedural: artifact.target.is_proc_macro(),
            is_near: near.iter().any(|entry| crate_name(entry) == artifact.target.name),
        })
    };
    Dependencies {
        crates: report.foreign.iter().filter_map(dependency).collect(),
        why_apart: reasons.into_iter().find_map(|(holds, reason)| holds.then_some(reason)),
    }
}

/// What the lock file lists for these packages: a name, and perhaps a version.
fn needs_of<'a>(packages: &[&'a Table]) -> Vec<&'a str> {
    let lists = packages.iter().filter_map(|it| it.get("dependencies")?.as_array());
    lists.flatten().filter_map(|entry| entry.as_str()).collect()
}

fn crate_name(entry: &str) -> String {
    entry.split(' ').next().unwrap_or_default().replace('-', "_")
}
