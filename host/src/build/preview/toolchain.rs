//! The compiler, set up as cargo sets it up for gameplay, and the linker that comes with it.

use std::ffi::OsString;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use crate::build::rustc::{Recipe, Shortcuts, standard_library};

/// The recipe's options that say what to make and where to put it.
const OUTPUTS: [&str; 7] = [
    "--crate-type",
    "--emit",
    "--out-dir",
    "--error-format",
    "--json",
    "incremental",
    "extra-filename",
];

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
        let (mut root, mut crate_name, mut options) = (None, None, Vec::new());
        let mut arguments = recipe.arguments.iter().map(|argument| argument.to_str());
        while let Some(argument) = arguments.next() {
            let option = match argument? {
                flag @ ("-C" | "--crate-name" | "--crate-type" | "--out-dir") => {
                    vec![flag, arguments.next()??]
                }
                word => vec![word],
            };
            let is_output = |word: &&str| OUTPUTS.contains(&word.split('=').next().unwrap_or(word));
            match option[..] {
                ["--crate-name", name] => crate_name = Some(name.to_owned()),
                [file] if file.ends_with(".rs") && root.is_none() => {
                    root = Some(PathBuf::from(file))
                }
                _ if option.iter().any(is_output) => {}
                _ => options.extend(option.into_iter().map(OsString::from)),
            }
        }
        let stays_inside =
            |path: &PathBuf| path.components().all(|it| matches!(it, Component::Normal(_)));
        let lld = standard_library(&recipe)?.parent()?.join("bin/rust-lld");
        let (root, crate_name) = (root.filter(stays_inside)?, crate_name?);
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
