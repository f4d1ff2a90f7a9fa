//! How the host learns what cargo tells rustc.
//!
//! It names its own binary as cargo's wrapper for the workspace's crates. Cargo then starts that
//! binary in place of rustc, and [`wrap_compiler`] runs the command and leaves notes about it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use anyhow::Context;

use super::unit;
use crate::build::rustc::Recipe;
use crate::build::watch::Look;
use crate::library::{RunFolder, symbols_of};
use crate::platform;

/// Set only for cargo's children: the folder for the notes, and the user's own wrapper, if any.
const NOTES_FOLDER: &str = "HOTSHOT_NOTES";
const USERS_WRAPPER: &str = "HOTSHOT_WRAPPER";

/// The command that compiled gameplay.
const RECIPE: &str = "recipe.json";
/// A copy of the library, taken while cargo still holds its lock. Afterwards, another project that
/// shares the target folder may write over the original.
const LIBRARY: &str = "built";
/// The files that rustc read for a crate that failed, about which cargo says nothing.
const FAILED: &str = "failed.json";

/// The host's end.
pub struct Wrapper {
    folder: PathBuf,
    /// The host's file, as it was at the start.
    program: Option<(PathBuf, Look)>,
}

/// What a run of cargo left.
pub struct Notes {
    pub recipe: Option<Recipe>,
    pub library: Option<PathBuf>,
    pub read_in_vain: Vec<PathBuf>,
}

impl Wrapper {
    pub fn new(run_folder: &Path) -> Self {
        let program = env::current_exe().ok().map(|file| (file.clone(), Look::glance(&file)));
        Self { folder: run_folder.to_owned(), program }
    }

    /// Makes this run of cargo leave notes. Without them, every build goes through cargo.
    pub fn put_in(&self, cargo: &mut Command, users_own: Option<&OsStr>) {
        // The file may be gone, or be another program by now. But while it can be used it is better,
        // because cargo compiles the workspace's crates afresh for each new name.
        let file = self.program.as_ref().filter(|(file, then)| then.is_unwritten(file));
        if let Some(host) = file.map(|(file, _)| file.clone()).or_else(platform::running_program) {
            RunFolder::restore(&self.folder);
            fs::remove_file(self.folder.join(LIBRARY)).ok();
            cargo.env("RUSTC_WORKSPACE_WRAPPER", host).env(NOTES_FOLDER, &self.folder);
            cargo.env(USERS_WRAPPER, users_own.unwrap_or_default());
        }
    }

    /// Reads the notes, and deletes them: a recipe holds the user's environment.
    pub fn take_notes(&self) -> Notes {
        let take = |name| {
            let bytes = fs::read(self.folder.join(name)).unwrap_or_default();
            fs::remove_file(self.folder.join(name)).ok();
            bytes
        };
        Notes {
            recipe: serde_json::from_slice(&take(RECIPE)).ok().map(Recipe::dated),
            library: Some(self.folder.join(LIBRARY)).filter(|library| library.is_file()),
            read_in_vain: serde_json::from_slice(&take(FAILED)).unwrap_or_default(),
        }
    }
}

/// If cargo started this process as its compiler wrapper, does that job.
pub fn wrap_compiler() -> Option<anyhow::Result<ExitCode>> {
    let folder = PathBuf::from(env::var_os(NOTES_FOLDER)?);
    let wrapper = env::var_os(USERS_WRAPPER).filter(|wrapper| !wrapper.is_empty());
    let recipe = Recipe::of_this_process(wrapper)?.steadied();
    let mut rustc = recipe.command();
    // The recipe leaves out cargo's job server, which is there for now.
    rustc.envs(env::vars_os());
    let status = rustc.status().with_context(|| format!("cannot run {:?}", rustc.get_program()));
    Some(status.map(|status| {
        // The folder may have been deleted, which is no reason for a build to fail.
        leave_notes(&recipe, status.success(), &folder).ok();
        status.code().map_or(ExitCode::FAILURE, |code| ExitCode::from(code as u8))
    }))
}

fn leave_notes(recipe: &Recipe, succeeded: bool, folder: &Path) -> anyhow::Result<()> {
    if !succeeded {
        let files = unit::read_by_rustc(&recipe.list_of_sources(), recipe.folder());
        fs::write(folder.join(FAILED), serde_json::to_vec(&files.unwrap_or_default())?)?;
    }
    if recipe.builds_gameplay() {
        fs::write(folder.join(RECIPE), serde_json::to_vec(recipe)?)?;
        if succeeded {
            let (library, kept) = (recipe.library(), folder.join(LIBRARY));
            fs::copy(&library, &kept)?;
            fs::copy(symbols_of(&library), symbols_of(&kept)).ok();
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hosts_file_is_the_wrapper_only_while_it_is_the_host() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("hotshot");
        fs::write(&file, "the host").unwrap();
        let program = Some((file.clone(), Look::glance(&file)));
        let wrapper = Wrapper { folder: folder.path().join("run"), program };
        let named = || {
            let mut cargo = Command::new("cargo");
            wrapper.put_in(&mut cargo, None);
            let (_, value) =
                cargo.get_envs().find(|(name, _)| *name == "RUSTC_WORKSPACE_WRAPPER")?;
            value.map(PathBuf::from)
        };
        assert_eq!(named(), Some(file.clone()));
        fs::remove_file(&file).unwrap();
        assert_eq!(named(), platform::running_program());
        fs::write(&file, "another program").unwrap();
        assert_eq!(named(), platform::running_program());
    }
}
