//! What cargo made for a local crate, and from which files.
//!
//! Cargo goes by dates, so it calls a crate fresh when a source comes back with an old one. Beside
//! each thing made, the host keeps a seal: a digest of what it was made from. Where the seal and
//! the sources disagree, the thing is deleted, and cargo has to make it again.

use std::env::consts::EXE_EXTENSION;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use cargo_metadata::Artifact;
use serde::{Deserialize, Serialize};

use crate::build::rustc::{Recipe, build_folder};
use crate::build::watch::{Reader, Reading, digest_of};

/// A compiled crate, or a run of a build script.
pub struct Unit {
    /// The files and folders that it was made from.
    pub sources: Vec<PathBuf>,
    /// The file that lists them, which is written afresh each time that the unit is made.
    list: PathBuf,
    /// Without these, cargo makes it again.
    outputs: Vec<PathBuf>,
    /// Whether cargo left it as it was, if cargo said.
    is_fresh: Option<bool>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Seal {
    /// The date of the unit's list, if there was one.
    made: Option<SystemTime>,
    /// A digest of its sources.
    from: u64,
}

impl Unit {
    /// Cargo names a `dylib` by a link that it has made elsewhere. The recipe says where to look.
    pub fn compiled(
        artifact: &Artifact,
        workspace: &Path,
        recipe: Option<&Recipe>,
    ) -> Option<Self> {
        let (file, target) = (artifact.filenames.first()?, &artifact.target);
        let (name, beside) = (target.name.replace('-', "_"), file.parent()?.as_std_path());
        let list = if target.is_custom_build() {
            // A script has a folder to itself.
            let mut files = fs::read_dir(beside).ok()?.flatten().map(|entry| entry.path());
            files.find(|file| file.extension().is_some_and(|kind| kind == "d"))?
        } else {
            // As in `librules-HASH.rlib`.
            let hash = file.file_stem()?.split_once('-').map(|(_, hash)| format!("-{hash}"));
            let mut folders = recipe.into_iter().flat_map(Recipe::dependency_folders);
            let real = file.file_name().and_then(|it| folders.find(|at| at.join(it).exists()));
            real.unwrap_or(beside).join(format!("{name}{}.d", hash.unwrap_or_default()))
        };
        let names = artifact.filenames.iter().filter_map(|file| file.file_name());
        let mut outputs: Vec<_> = names.map(|name| list.with_file_name(name)).collect();
        outputs.extend(target.is_custom_build().then(|| list.with_extension(EXE_EXTENSION)));
        let package = artifact.manifest_path.parent()?;
        let sources = read_by_rustc(&list, workspace).unwrap_or_else(|| vec![package.into()]);
        Some(Self { sources, list, outputs, is_fresh: Some(artifact.fresh) })
    }

    /// The run of `package`'s build script that was given this `OUT_DIR`.
    pub fn script_run(package: &Path, out_dir: &Path) -> Self {
        // No message repeats what it printed. Cargo keeps that in one of two places, by its layout.
        let [old, new] = ["output", "run/stdout"].map(|file| out_dir.with_file_name(file));
        let list = if new.parent().is_some_and(Path::is_dir) { new } else { old };
        let printed = String::from_utf8_lossy(&fs::read(&list).unwrap_or_default()).into_owned();
        let mut sources = read_by_script(&printed, package);
        // Cargo's own rule for a script that names nothing.
        if sources.is_empty() && !printed.contains(":rerun-if-env-changed=") {
            sources.push(package.to_owned());
        }
        Self {
            sources: without_products(sources, &list),
            outputs: vec![list.clone()],
            list,
            is_fresh: None,
        }
    }

    /// Notes its sources, and throws it away unless it is sure to have been made from them as they
    /// are now. `tools` is a digest of whatever else it depends on that cargo does not know of.
    pub fn check(&self, reading: &mut Reading, tools: u64) {
        let (sources, held_still) = reading.note(Reader::Cargo, &self.sources);
        // The date tells this making from another, by a cargo that the host did not see to its end.
        let made = || self.list.metadata().and_then(|list| list.modified()).ok();
        let seal = || Seal { made: made(), from: digest_of((sources, tools)) };
        let file = self.list.with_extension("seal");
        let old: Option<Seal> =
            fs::read(&file).ok().and_then(|it| serde_json::from_slice(&it).ok());
        if old == Some(seal()) && self.is_fresh != Some(false) {
            return;
        }
        // Of a script, cargo does not say. One that was thrown away has surely run, whatever clock
        // the disk keeps.
        let is_fresh = self.is_fresh.unwrap_or_else(|| match old.map(|old| old.made) {
            Some(None) => false,
            sealed => sealed == Some(made()) || made() < Some(reading.began),
        });
        let is_wrong = is_fresh || !held_still;
        if is_wrong {
            self.outputs.iter().for_each(|output| drop(fs::remove_file(output)));
        }
        // Sealed either way, so that a unit which cargo will not make again is asked for only once.
        if fs::write(&file, serde_json::to_vec(&seal()).unwrap_or_default()).is_ok() && is_wrong {
            reading.spoil();
        }
    }
}

/// The files in one of rustc's lists, which name them from the folder that rustc ran in.
pub fn read_by_rustc(list: &Path, folder: &Path) -> Option<Vec<PathBuf>> {
    let text = fs::read_to_string(list).ok()?;
    // Each file has a line of its own, `path:`, with its spaces escaped.
    let lines = text.lines().filter(|line| !line.starts_with('#'));
    let files = lines.filter_map(|line| line.strip_suffix(':'));
    Some(without_products(files.map(|file| folder.join(file.replace("\\ ", " "))).collect(), list))
}

/// The files in one of cargo's lists, which is one line: `product: source source`.
pub fn read_by_cargo(list: &Path) -> Option<Vec<PathBuf>> {
    let text = fs::read_to_string(list).ok()?.replace("\\ ", "\0");
    let files = text.lines().next()?.split(' ').skip(1).map(|file| file.replace('\0', " ").into());
    Some(without_products(files.collect(), list))
}

/// The paths that a build script has named in what it printed.
pub fn read_by_script(printed: &str, package: &Path) -> Vec<PathBuf> {
    let orders = printed.lines().filter_map(|line| line.trim().strip_prefix("cargo:"));
    let paths =
        orders.filter_map(|it| it.trim_start_matches(':').strip_prefix("rerun-if-changed="));
    paths.map(|path| package.join(path)).collect()
}

/// Leaves out what lies in the same build folder as `list`, such as a build script's output.
fn without_products(mut paths: Vec<PathBuf>, list: &Path) -> Vec<PathBuf> {
    if let Some(build) = build_folder(list) {
        paths.retain(|path| !path.starts_with(build));
    }
    paths
}
