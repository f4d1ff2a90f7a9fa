//! Gameplay built once more, for the sake of a backtrace: unoptimised, and with line tables.

use std::env::consts::DLL_SUFFIX;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use super::process::{Job, Patience};
use super::recipe::Recipe;
use crate::library::LibraryCopy;

/// The recipe's options that would touch cargo's own files.
const LEFT_OUT: [&str; 4] = ["--out-dir", "--emit", "incremental", "extra-filename"];

/// Builds the sources as they are saved, against the dependencies of the last build.
#[derive(Clone)]
pub struct LineBuild {
    pub(in crate::build) recipe: Arc<Recipe>,
    pub(in crate::build) needs: Vec<PathBuf>,
}

impl LineBuild {
    /// `None` if they do not compile, which the ordinary build will say.
    pub fn run(&self, job: &Job, folder: &Path) -> Option<LibraryCopy> {
        let library = folder.join(format!("with-lines{DLL_SUFFIX}"));
        let mut rustc = self.command();
        rustc.arg("-o").arg(&library);
        job.run(rustc, Patience::Cancel, |_| {}).ok().filter(|succeeded| *succeeded)?;
        LibraryCopy::renamed(&library, folder).ok()?.needing(&self.needs).ok()
    }

    /// Whether both come from one run of cargo.
    pub fn is_same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.recipe, &other.recipe)
    }

    /// Of two values for an option, rustc takes the later.
    fn command(&self) -> Command {
        let mut rustc = self.recipe.compiler();
        // Unoptimised code would otherwise get assertions that the running code does not have.
        if self.recipe.has_option("opt-level") {
            rustc.arg("-Cdebug-assertions=off");
        }
        rustc.args(self.recipe.arguments_without(&LEFT_OUT));
        // Unoptimised, every function keeps its frame, and the build is several times as quick.
        rustc.args(["-Copt-level=0", "-Cdebuginfo=limited", "-Cstrip=none", "-Ccodegen-units=4"]);
        let project = self.recipe.folder().as_os_str();
        rustc.arg("--remap-path-prefix").arg(OsString::from_iter([project, "=".as_ref()]));
        rustc
    }
}
