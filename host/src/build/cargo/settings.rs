//! The files that cargo reads for itself, of which it keeps no list.

use std::collections::BTreeSet;
use std::env;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

use toml_edit::{DocumentMut, Item, TableLike, Value};

/// The folder that cargo runs rustc in.
pub fn workspace(root: &Path) -> &Path {
    root.ancestors().find(|folder| folder.join("Cargo.toml").is_file()).unwrap_or(root)
}

/// All the places where a file would change a build in `root`, whether or not one is there.
pub fn of_project(root: &Path) -> Vec<PathBuf> {
    let toolchains = root
        .ancestors()
        .flat_map(|folder| ["rust-toolchain", "rust-toolchain.toml"].map(|name| folder.join(name)));
    configurations(root).into_iter().chain(toolchains).chain([lock_file(root)]).collect()
}

/// The same for the package in this folder. Its workspace may be any folder above it.
pub fn of_package(folder: &Path) -> impl Iterator<Item = PathBuf> {
    folder.ancestors().map(|folder| folder.join("Cargo.toml")).chain([folder.join("build.rs")])
}

pub fn lock_file(root: &Path) -> PathBuf {
    workspace(root).join("Cargo.lock")
}

/// Cargo's configuration files, the one that has the last word first.
pub fn configurations(root: &Path) -> Vec<PathBuf> {
    let home = env::var_os("CARGO_HOME").map(|home| root.join(home));
    let home = home.or_else(|| Some(env::home_dir()?.join(".cargo")));
    let folders = root.ancestors().map(|folder| folder.join(".cargo")).chain(home);
    let mut files = Vec::new();
    for folder in folders {
        ["config", "config.toml"].iter().for_each(|name| include(folder.join(name), &mut files));
    }
    files
}

fn include(file: PathBuf, files: &mut Vec<PathBuf>) {
    if files.contains(&file) {
        return;
    }
    files.push(file.clone());
    let configuration = read(&file);
    let entries = configuration.get("include").and_then(Item::as_array).into_iter().flatten();
    let paths = entries
        .filter_map(|it| it.as_str().or_else(|| it.as_inline_table()?.get("path")?.as_str()));
    for path in paths.collect::<Vec<_>>().into_iter().rev() {
        include(join(file.parent().unwrap_or(&file), path), files);
    }
}

/// The user's own wrapper for the workspace's crates, in whose place the host puts itself.
pub fn workspace_wrapper(root: &Path) -> Option<OsString> {
    // A bare name is looked up in PATH, and any other path starts from `base`.
    let program = |name: &Path, base: &Path| match name.components().count() {
        0 | 1 => name.as_os_str().to_owned(),
        _ => base.join(name).into(),
    };
    let variables = ["RUSTC_WORKSPACE_WRAPPER", "CARGO_BUILD_RUSTC_WORKSPACE_WRAPPER"];
    let set = variables.iter().find_map(env::var_os).map(|name| program(name.as_ref(), root));
    let configured = |file: &PathBuf| {
        let configuration = read(file);
        let name = configuration.get("build")?.get("rustc-workspace-wrapper")?.as_str()?;
        Some(program(name.as_ref(), file.parent()?.parent()?))
    };
    set.or_else(|| configurations(root).iter().find_map(configured)).filter(|name| !name.is_empty())
}

/// The folders of gameplay and of every package that a manifest leads to from there, even those
/// that are missing. Cargo names only the ones that it gets as far as building.
pub fn local_packages(root: &Path) -> BTreeSet<PathBuf> {
    let mut packages = BTreeSet::new();
    let mut ahead = vec![root.join("gameplay"), workspace(root).to_owned()];
    while let Some(folder) = ahead.pop() {
        if packages.insert(folder.clone()) {
            let manifest = read(&folder.join("Cargo.toml"));
            each_path(manifest.as_table(), &mut |path| ahead.push(join(&folder, path)));
        }
    }
    packages.retain(|folder| !folder.is_file());
    packages
}

/// Visits each `path = ".."`, in whichever table.
fn each_path(table: &dyn TableLike, visit: &mut dyn FnMut(&str)) {
    for (key, item) in table.iter() {
        match item.as_table_like() {
            Some(table) => each_path(table, visit),
            None if key == "path" => {
                item.as_value().and_then(Value::as_str).map_or((), &mut *visit)
            }
            None => {}
        }
    }
}

/// Empty if the file is missing or bad, which is for cargo to say.
pub fn read(file: &Path) -> DocumentMut {
    std::fs::read_to_string(file).ok().and_then(|text| text.parse().ok()).unwrap_or_default()
}

/// Joins as cargo does, which takes `..` at its word even after a link.
fn join(folder: &Path, path: &str) -> PathBuf {
    let mut joined = PathBuf::new();
    for part in folder.join(path).components() {
        match part {
            Component::ParentDir => drop(joined.pop()),
            part => joined.push(part),
        }
    }
    joined
}
