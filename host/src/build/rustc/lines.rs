//! Gameplay built once more, for the sake of a backtrace: unoptimised, and with line tables.

use std::env::consts::DLL_SUFFIX;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use super::process::{Job, Patience};
use super::recipe::Recipe;
use super::snapshot::{Snapshot, mirrored};
use crate::library::LibraryCopy;
use crate::platform;

/// The recipe's options that would touch cargo's own files.
const LEFT_OUT: [&str; 4] = ["--out-dir", "--emit", "incremental", "extra-filename"];

/// Builds one version of the sources, against the dependencies of the last build.
#[derive(Clone)]
pub struct LineBuild {
    pub(in crate::build) recipe: Arc<Recipe>,
    pub(in crate::build) needs: Vec<PathBuf>,
    pub(in crate::build) sources: Snapshot,
}

impl LineBuild {
    /// `None` if they do not compile.
    pub fn run(&self, job: &Job, folder: &Path) -> Option<LibraryCopy> {
        let library = folder.join(format!("with-lines{DLL_SUFFIX}"));
        // The compiler knows its folder by the real path.
        let mirror = platform::real_path(folder).ok()?.join("sources");
        self.sources.write(&mirror).ok()?;
        let mut rustc = self.command(&mirror);
        rustc.arg("-o").arg(&library);
        job.run(rustc, Patience::Cancel, |_| {}).ok().filter(|succeeded| *succeeded)?;
        LibraryCopy::renamed(&library, folder).ok()?.needing(&self.needs).ok()
    }

    /// The same, of the sources as they are saved now.
    pub fn as_saved(&self) -> Option<Self> {
        Some(Self { sources: self.sources.again()?, ..self.clone() })
    }

    /// Whether both are of the same sources, and of one run of cargo.
    pub fn is_same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.recipe, &other.recipe) && self.has_sources_of(other)
    }

    pub fn has_sources_of(&self, other: &Self) -> bool {
        self.sources == other.sources
    }

    /// The text of a line that a backtrace names.
    pub fn line(&self, file: &str, line: u32) -> Option<String> {
        self.sources.line(&self.recipe.folder().join(file), line)
    }

    /// Of two values for an option, rustc takes the later.
    fn command(&self, mirror: &Path) -> Command {
        let mut rustc = self.recipe.compiler();
        // Unoptimised code would otherwise get assertions that the running code does not have.
        if self.recipe.has_option("opt-level") {
            rustc.arg("-Cdebug-assertions=off");
        }
        for argument in self.recipe.arguments_without(&LEFT_OUT).into_iter().map(PathBuf::from) {
            let copy = Some(mirrored(mirror, &argument))
                .filter(|it| argument.is_absolute() && it.is_file());
            rustc.arg(copy.unwrap_or(argument));
        }
        // Unoptimised, every function keeps its frame, and the build is several times as quick.
        rustc.args(["-Copt-level=0", "-Cdebuginfo=limited", "-Cstrip=none", "-Ccodegen-units=4"]);
        let project = mirrored(mirror, self.recipe.folder());
        for (from, to) in [(mirror, "=/"), (&project, "=")] {
            rustc
                .arg("--remap-path-prefix")
                .arg(OsString::from_iter([from.as_os_str(), to.as_ref()]));
        }
        rustc.current_dir(project);
        rustc
    }
}
