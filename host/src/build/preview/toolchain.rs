//! The compiler, set up as cargo sets it up for gameplay, and the linker that comes with it.

use std::ffi::OsString;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use cargo_metadata::diagnostic::Diagnostic;

use super::source::is_steady_dependency;
use crate::build::rustc::{Recipe, Shortcuts, standard_library};

/// The recipe's options that say what to make and where to put it.
const OUTPUTS: &str =
    "--crate-name --crate-type --emit --out-dir --error-format --json incremental extra-filename";

/// rustc's lints for code that looks at a function's address, which in a preview may be another.
const ADDRESS_LINTS: [&str; 2] =
    ["unpredictable_function_pointer_comparisons", "function_casts_as_integer"];

/// Whether a line from [`Toolchain::rustc`] is one of those.
pub fn tells_of_addresses(line: &str) -> bool {
    let code = serde_json::from_str(line).ok().and_then(|found: Diagnostic| found.code);
    code.is_some_and(|code| ADDRESS_LINTS.contains(&&*code.code))
}

pub struct Toolchain {
    pub recipe: Arc<Recipe>,
    /// The crate's root file, from the recipe's folder.
    pub root: PathBuf,
    pub crate_name: String,
    lld: PathBuf,
    options: Vec<OsString>,
}

impl Toolchain {
    pub fn of(recipe: Arc<Recipe>) -> Option<Self> {
        let is_steady = |bytes: Vec<u8>| str::from_utf8(&bytes).map_or(true, is_steady_dependency);
        recipe.foreign_sources.iter().all(|it| fs::read(it).is_ok_and(is_steady)).then_some(())?;
        let mut options = recipe.arguments_without(&OUTPUTS.split(' ').collect::<Vec<_>>());
        let root = options.extract_if(.., |it| it.as_encoded_bytes().ends_with(b".rs")).next();
        let crate_name = recipe.crate_name().to_str()?.to_owned();
        let stays_inside =
            |path: &PathBuf| path.components().all(|it| matches!(it, Component::Normal(_)));
        let lld = standard_library(&recipe)?.parent()?.join("bin/rust-lld");
        let root = root.map(PathBuf::from).filter(stays_inside)?;
        lld.is_file().then_some(Self { recipe, root, crate_name, lld, options })
    }

    /// The text of one of the crate's files.
    pub fn read(&self, file: &Path) -> Option<String> {
        fs::read_to_string(self.recipe.folder().join(file)).ok()
    }

    /// lld, for a shared library.
    pub fn linker(&self) -> Command {
        let mut lld = Command::new(&self.lld);
        lld.args(["-flavor", "gnu", "-shared", "--threads=1", "--eh-frame-hdr", "-z", "now"]);
        lld
    }

    /// rustc for a crate in `folder`, whose files are to be known as if they were in `known_as`.
    pub fn rustc(&self, folder: &Path, known_as: &str) -> Command {
        let mut rustc = self.recipe.compiler();
        Shortcuts { linker: Vec::new() }.apply(&mut rustc);
        rustc.args(ADDRESS_LINTS.map(|lint| format!("--force-warn={lint}")));
        rustc.arg("--error-format=json");
        rustc.args(&self.options).arg("--cap-lints=allow").arg("--remap-path-prefix");
        rustc.arg(OsString::from_iter([folder.as_os_str(), "=".as_ref(), known_as.as_ref()]));
        rustc
    }
}

/// Writes files under a folder.
pub fn write_files<P: AsRef<Path>, B: AsRef<[u8]>>(
    folder: &Path,
    files: impl IntoIterator<Item = (P, B)>,
) -> Option<()> {
    files.into_iter().try_for_each(|(file, bytes)| {
        let path = folder.join(file);
        fs::create_dir_all(path.parent()?).and_then(|()| fs::write(&path, bytes)).ok()
    })
}
