//! The command with which cargo compiled gameplay, kept so that it can be run again without cargo.
//!
//! To learn it, the host names its own binary as cargo's compiler wrapper. Cargo then starts that
//! binary in place of rustc, and [`wrap_compiler`] writes the command down before it runs it.

use std::collections::BTreeSet;
use std::env;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::SystemTime;

use anyhow::Context;
use serde::{Deserialize, Serialize};

/// Set only for cargo's children: the file to write the recipe to.
const RECIPE_FILE: &str = "HOTSHOT_RECIPE_FILE";

/// A command, whole.
#[derive(Serialize, Deserialize)]
pub(super) struct Recipe {
    program: OsString,
    arguments: Vec<OsString>,
    variables: Vec<(OsString, OsString)>,
    folder: OsString,
    /// The dates of [`Self::ingredients`] when cargo last ran.
    #[serde(skip)]
    dates: Vec<Option<SystemTime>>,
}

/// Makes this run of cargo leave its recipe in `file`.
pub(super) fn record_in(cargo: &mut Command, file: &Path) {
    // If our own file has been replaced there is no recipe, and every build goes through cargo.
    if let Some(host) = env::current_exe().ok().filter(|host| host.is_file()) {
        cargo.env("RUSTC_WORKSPACE_WRAPPER", host).env(RECIPE_FILE, file);
    }
}

/// If cargo started this process as its compiler wrapper, does that job.
pub fn wrap_compiler() -> Option<anyhow::Result<ExitCode>> {
    let file = env::var_os(RECIPE_FILE)?;
    let mut arguments = env::args_os().skip(1);
    let program = arguments.next()?;
    let run = || {
        let recipe = Recipe {
            program,
            arguments: arguments.collect(),
            // Cargo's job server will be gone when the command runs again.
            variables: env::vars_os().filter(|(name, _)| name != "CARGO_MAKEFLAGS").collect(),
            folder: env::current_dir()?.into(),
            dates: Vec::new(),
        };
        let status = Command::new(&recipe.program)
            .args(&recipe.arguments)
            .status()
            .context("cannot run rustc")?;
        if recipe.builds_gameplay() {
            fs::write(&file, serde_json::to_vec(&recipe)?)?;
            if status.success() {
                fs::copy(recipe.library(), kept_library(file.as_ref())).ok();
            }
        }
        Ok(status.code().map_or(ExitCode::FAILURE, |code| ExitCode::from(code as u8)))
    };
    Some(run())
}

/// Where the wrapper leaves a copy of the library. It takes that copy while cargo still holds its
/// lock; afterwards, another project that shares the target folder may write over the original.
pub(super) fn kept_library(recipe_file: &Path) -> PathBuf {
    recipe_file.with_extension(env::consts::DLL_EXTENSION)
}

impl Recipe {
    /// Reads the recipe and deletes its file, which holds the user's environment.
    pub fn take(file: &Path) -> Option<Self> {
        let bytes = fs::read(file).ok()?;
        fs::remove_file(file).ok();
        let mut recipe: Self = serde_json::from_slice(&bytes).ok()?;
        recipe.dates = recipe.ingredient_dates();
        Some(recipe)
    }

    /// Whether cargo would run this very command again, given that only gameplay's code has changed.
    /// With a build script there is no telling.
    pub fn still_holds(&self) -> bool {
        self.variable("OUT_DIR").is_none() && self.dates == self.ingredient_dates()
    }

    /// Whether the user's configuration has a say in how gameplay is linked.
    pub fn chooses_its_own_linking(&self) -> bool {
        let is_choice = |argument: &str| {
            ["linker", "link-arg", "link-self", "--target"]
                .iter()
                .any(|word| argument.contains(word))
        };
        self.arguments.iter().any(|argument| is_choice(&argument.to_string_lossy()))
    }

    /// The compiler, with no arguments.
    pub fn compiler(&self) -> Command {
        let mut rustc = Command::new(&self.program);
        rustc.current_dir(&self.folder).env_clear().envs(self.variables.iter().cloned());
        rustc
    }

    /// The command. It writes where cargo had it write: with any other folder, rustc would throw
    /// its incremental cache away. So run it only while holding [`Self::lock`].
    pub fn command(&self) -> Command {
        let mut rustc = self.compiler();
        rustc.args(&self.arguments);
        rustc
    }

    /// Waits for cargo's own lock on that folder.
    pub fn lock(&self) -> Option<File> {
        let open =
            |folder: &Path| File::options().write(true).open(folder.join(".cargo-lock")).ok();
        let lock = self.out_folder().ancestors().find_map(open)?;
        lock.lock().ok().map(|()| lock)
    }

    /// Deletes the object files and temporary folders that a killed compiler leaves.
    pub fn sweep(&self) {
        for entry in fs::read_dir(self.out_folder()).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.ends_with(".rcgu.o") && name.starts_with("gameplay") {
                fs::remove_file(entry.path()).ok();
            } else if name.starts_with("rustc") && entry.path().is_dir() {
                fs::remove_dir_all(entry.path()).ok();
            }
        }
    }

    /// The library that the command writes.
    pub fn library(&self) -> PathBuf {
        self.output(env::consts::DLL_PREFIX, env::consts::DLL_SUFFIX)
    }

    /// The files that rustc read, by the list that it left beside the library.
    pub fn files_read(&self) -> BTreeSet<PathBuf> {
        let list = fs::read_to_string(self.output("", ".d")).unwrap_or_default();
        // Each file has a line of its own, `path:`, with its spaces escaped.
        let files = list
            .lines()
            .filter_map(|line| line.strip_suffix(':'))
            .filter(|line| !line.starts_with('#'));
        let paths = files.map(|file| Path::new(&self.folder).join(file.replace("\\ ", " ")));
        paths.filter_map(|path| crate::platform::real_path(&path).ok()).collect()
    }

    fn builds_gameplay(&self) -> bool {
        self.variable("CARGO_PKG_NAME").is_some_and(|name| name == "gameplay")
            && self.options("--crate-type").any(|kind| kind == "cdylib")
    }

    fn out_folder(&self) -> &Path {
        Path::new(self.options("--out-dir").next().unwrap_or_default())
    }

    fn output(&self, prefix: &str, suffix: &str) -> PathBuf {
        let name = self.options("--crate-name").next().unwrap_or_default().display();
        let extra =
            self.options("-C").find_map(|option| option.to_str()?.strip_prefix("extra-filename="));
        self.out_folder().join(format!("{prefix}{name}{}{suffix}", extra.unwrap_or_default()))
    }

    /// The compiler, the dependencies and the lock file: what a `cargo clean` or an update changes.
    fn ingredients(&self) -> impl Iterator<Item = PathBuf> {
        let dependencies =
            self.options("--extern").filter_map(|option| Some(option.to_str()?.split_once('=')?.1));
        dependencies
            .map(PathBuf::from)
            .chain([(&self.program).into(), Path::new(&self.folder).join("Cargo.lock")])
    }

    fn ingredient_dates(&self) -> Vec<Option<SystemTime>> {
        self.ingredients()
            .map(|file| file.metadata().and_then(|file| file.modified()).ok())
            .collect()
    }

    /// The value after each `flag`.
    fn options(&self, flag: &str) -> impl Iterator<Item = &OsStr> {
        self.arguments
            .windows(2)
            .filter(move |pair| pair[0] == flag)
            .map(|pair| pair[1].as_os_str())
    }

    fn variable(&self, name: &str) -> Option<&OsStr> {
        self.variables.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_os_str())
    }
}
