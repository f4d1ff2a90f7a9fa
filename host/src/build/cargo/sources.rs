//! Gathers a build's inputs from what cargo and rustc have said.

use std::path::{Path, PathBuf};

use super::unit::{self, Unit};
use super::{Report, settings};
use crate::build::rustc::{Diagnostics, Recipe, steady_maths};
use crate::build::watch::{Inputs, Reader, Reading, Tree, digest_of};

/// All that a run of cargo got as far as reading. What it should have made again and did not, or
/// made from files that were changing, is thrown away.
pub fn of_cargo(reading: &mut Reading, root: &Path, report: &Report, recipe: Option<&Recipe>) {
    reading.note(Reader::Cargo, settings::of_project(root));
    let others = report.local.iter().filter_map(|it| it.manifest_path.as_std_path().parent());
    for package in others.chain([root.join("gameplay").as_path()]) {
        reading.note(Reader::Cargo, settings::of_package(package));
    }

    let compiled = |artifact| Unit::compiled(artifact, settings::workspace(root), recipe);
    let runs = report.scripts.values().flat_map(|(package, out_dirs)| {
        out_dirs.iter().map(|out_dir| Unit::script_run(package, out_dir))
    });
    // Cargo would notice a change of this wrapper, if the host did not stand in for it and add to it.
    let tools = digest_of((settings::workspace_wrapper(root), steady_maths()));
    for unit in report.local.iter().filter_map(compiled).chain(runs) {
        unit.check(reading, tools);
    }
    for package in report.failed_scripts() {
        reading.note(Reader::Cargo, [package]);
        reading.note(Reader::Cargo, unit::read_by_script(&report.complaint, package));
    }

    // Gameplay needs no seal, since it is compiled every time.
    if let Some(recipe) = recipe {
        of_rustc(reading, recipe);
    } else if let Some(library) = report.library() {
        // Cargo leaves a list of its own beside what it was asked for.
        let listed = unit::read_by_cargo(&library.with_extension("d"));
        reading.note(Reader::Gameplay, listed.unwrap_or_else(|| vec![root.join("gameplay")]));
    }
}

/// What rustc read for gameplay.
pub fn of_rustc(reading: &mut Reading, recipe: &Recipe) {
    reading.note(Reader::Gameplay, of_gameplay(recipe));
}

/// The same, as a list.
pub fn of_gameplay(recipe: &Recipe) -> Vec<PathBuf> {
    unit::read_by_rustc(&recipe.list_of_sources(), recipe.folder()).unwrap_or_default()
}

/// A build that fails does not get to see all its inputs, so this adds whatever might mend it:
/// what the last build read, what the errors speak of, and the code of every local package.
pub fn of_failure(
    reading: &mut Reading,
    reader: Reader,
    root: &Path,
    diagnostics: &Diagnostics,
    last: &Inputs,
) {
    reading.note(reader, last.paths());
    let workspace = settings::workspace(root);
    let mentioned = diagnostics.mentions.iter().map(|path| workspace.join(path));
    reading.note(reader, mentioned.filter(|path| !path.is_dir()));
    for package in settings::local_packages(root) {
        reading.note(reader, settings::of_package(&package).chain(code_of(&package)));
    }
}

/// `src/lib.rs` counts even where it is missing.
fn code_of(package: &Path) -> Vec<PathBuf> {
    let mut files = Tree::under(&package.join("src")).files;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "rs"));
    files.push(package.join("src/lib.rs"));
    files
}
