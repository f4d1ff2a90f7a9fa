//! The command with which cargo compiled gameplay, kept so that it can be run again without cargo.

use std::env;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

/// A command, whole.
#[derive(Clone, Serialize, Deserialize)]
pub struct Recipe {
    /// The user's `RUSTC_WORKSPACE_WRAPPER`, through which the program is started.
    wrapper: Option<OsString>,
    program: OsString,
    pub arguments: Vec<OsString>,
    variables: Vec<(OsString, OsString)>,
    folder: OsString,
    /// The dates of [`Self::ingredients`] when cargo last ran.
    #[serde(skip)]
    dates: Vec<Option<SystemTime>>,
}

impl Recipe {
    /// The command that this process was given as its arguments.
    pub fn of_this_process(wrapper: Option<OsString>) -> Option<Self> {
        let mut arguments = env::args_os().skip(1);
        Some(Self {
            wrapper,
            program: arguments.next()?,
            arguments: arguments.collect(),
            // Cargo's job server will be gone when the command runs again.
            variables: env::vars_os().filter(|(name, _)| name != "CARGO_MAKEFLAGS").collect(),
            folder: env::current_dir().ok()?.into(),
            dates: Vec::new(),
        })
    }

    /// Notes what cargo has left, for [`Self::still_holds`].
    pub fn dated(self) -> Self {
        Self { dates: self.ingredient_dates(), ..self }
    }

    /// Whether the compiler and the built dependencies are as cargo left them.
    pub fn still_holds(&self) -> bool {
        self.dates == self.ingredient_dates()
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
        let mut rustc = Command::new(self.wrapper.as_ref().unwrap_or(&self.program));
        rustc.args(self.wrapper.as_ref().and(Some(&self.program)));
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
        let crate_name = self.crate_name().to_string_lossy();
        for entry in fs::read_dir(self.out_folder()).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.ends_with(".rcgu.o") && name.starts_with(&*crate_name) {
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

    /// The file in which rustc lists the files that it read.
    pub fn list_of_sources(&self) -> PathBuf {
        self.output("", ".d")
    }

    /// The folder that it runs in.
    pub fn folder(&self) -> &Path {
        self.folder.as_ref()
    }

    /// Whether the library is to leave Rust's standard library out, and find it when it is loaded.
    pub fn prefers_dynamic(&self) -> bool {
        self.arguments.iter().any(|argument| argument.to_string_lossy().contains("prefer-dynamic"))
    }

    pub fn builds_gameplay(&self) -> bool {
        self.variable("CARGO_PKG_NAME").is_some_and(|name| name == "gameplay")
            && self.options("--crate-type").any(|kind| kind == "cdylib")
    }

    pub fn out_folder(&self) -> &Path {
        Path::new(self.options("--out-dir").next().unwrap_or_default())
    }

    fn crate_name(&self) -> &OsStr {
        self.options("--crate-name").next().unwrap_or_default()
    }

    fn output(&self, prefix: &str, suffix: &str) -> PathBuf {
        let name = self.crate_name().display();
        let extra =
            self.options("-C").find_map(|option| option.to_str()?.strip_prefix("extra-filename="));
        self.out_folder().join(format!("{prefix}{name}{}{suffix}", extra.unwrap_or_default()))
    }

    /// The compiler and the dependencies: what a `cargo clean` or an update changes.
    fn ingredients(&self) -> impl Iterator<Item = PathBuf> {
        let dependencies =
            self.options("--extern").filter_map(|option| Some(option.to_str()?.split_once('=')?.1));
        dependencies.map(PathBuf::from).chain([(&self.program).into()])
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
