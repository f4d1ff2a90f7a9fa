//! The command with which cargo compiled gameplay, kept so that it can be run again without cargo.

use std::env;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::{Dependencies, Dependency, MATHS_METHODS, steady_maths};

/// What cargo locks while it builds. Which of them it makes depends on its version and settings.
const LOCKS: [&str; 2] = [".cargo-lock", ".cargo-build-lock"];

/// The folder of cargo's products for one profile, from any path within it.
pub fn build_folder(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| LOCKS.iter().any(|lock| folder.join(lock).is_file()))
}

/// A command, whole.
#[derive(Clone, Serialize, Deserialize)]
pub struct Recipe {
    /// The user's `RUSTC_WORKSPACE_WRAPPER`, through which the program is started.
    wrapper: Option<OsString>,
    program: OsString,
    arguments: Vec<OsString>,
    variables: Vec<(OsString, OsString)>,
    folder: OsString,
    /// Those that do not come with the api crate.
    #[serde(skip)]
    pub dependencies: Dependencies,
    /// [`Self::ingredients`], with their dates when cargo last ran.
    #[serde(skip)]
    dates: Vec<(PathBuf, Option<SystemTime>)>,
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
            dependencies: Dependencies::default(),
            dates: Vec::new(),
        })
    }

    /// The same with [`steady_maths`], where that works.
    pub fn steadied(mut self) -> Self {
        let has_other_backend =
            self.arguments.iter().any(|it| it.to_string_lossy().contains("codegen-backend"));
        if self.options("-C").any(|it| it == "lto=off") && !has_other_backend && !self.is_for_web()
        {
            self.arguments.push(steady_maths().into());
        }
        self
    }

    /// The methods of floats whose last bits depend on what is inlined, with spaces between them.
    pub fn unsteady_maths(&self) -> &'static str {
        match self.arguments.contains(&steady_maths().into()) {
            // With Microsoft's runtime it is `pow`, unless its exponent is known.
            true if cfg!(windows) => "powi",
            true => "",
            false => MATHS_METHODS,
        }
    }

    /// The same without some dependencies, and with others that it does not name yet.
    pub fn with_other_crates<'a>(
        &self,
        without: &[&Dependency],
        with: impl Iterator<Item = &'a Dependency>,
    ) -> Self {
        let is_dropped = |file: &Path| without.iter().any(|it| it.library == file);
        let mut recipe = self.clone();
        recipe.dates.retain(|(file, _)| !is_dropped(file));
        let is_pair = |pair: &[OsString]| {
            pair[0] == "--extern" && crate_of(&pair[1]).is_some_and(|it| is_dropped(it.1))
        };
        while let Some(place) = recipe.arguments.windows(2).position(is_pair) {
            recipe.arguments.drain(place..place + 2);
        }
        for Dependency { name, library, .. } in with {
            if !self.names_crate(name) {
                let option =
                    OsString::from_iter([name.as_ref(), "=".as_ref(), library.as_os_str()]);
                recipe.arguments.extend(["--extern".into(), option]);
            }
        }
        recipe
    }

    /// Notes what cargo has left, for [`Self::still_holds`].
    pub fn dated(self) -> Self {
        Self {
            dates: self.ingredients().map(|file| (file.to_owned(), date_of(file))).collect(),
            ..self
        }
    }

    /// Whether the compiler and the built dependencies are as cargo left them.
    pub fn still_holds(&self) -> bool {
        self.dates.iter().all(|(file, date)| date_of(file) == *date)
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

    /// The arguments, without the options of these names.
    pub fn arguments_without(&self, names: &[&str]) -> Vec<OsString> {
        let (mut kept, mut arguments) = (Vec::new(), self.arguments.iter());
        while let Some(argument) = arguments.next() {
            let value = ["-C", "--crate-name", "--crate-type", "--out-dir"]
                .contains(&argument.to_str().unwrap_or_default())
                .then(|| arguments.next());
            let option = [Some(argument), value.flatten()].into_iter().flatten();
            if !option.clone().any(|word| names.contains(&name_of(word))) {
                kept.extend(option.cloned());
            }
        }
        kept
    }

    pub fn names_crate(&self, name: &str) -> bool {
        self.options("--extern").filter_map(crate_of).any(|it| it.0 == name)
    }

    pub fn has_option(&self, name: &str) -> bool {
        self.arguments.iter().any(|argument| name_of(argument) == name)
    }

    /// Waits for cargo's own locks on that folder. Only the first is waited for, so that no order
    /// in which cargo takes them can leave each side waiting for the other.
    pub fn lock(&self) -> Option<Vec<File>> {
        let folder = build_folder(self.out_folder())?;
        let open = |name: &&str| File::options().write(true).open(folder.join(name)).ok();
        let locks: Vec<_> = LOCKS.iter().filter_map(open).collect();
        let (first, others) = locks.split_first()?;
        (first.lock().is_ok() && others.iter().all(|it| it.try_lock().is_ok())).then_some(locks)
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
        match self.is_for_web() {
            true => self.output("", ".wasm"),
            false => self.output(env::consts::DLL_PREFIX, env::consts::DLL_SUFFIX),
        }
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

    /// Where cargo says that the dependencies were written.
    pub fn dependency_folders(&self) -> impl Iterator<Item = &Path> {
        self.options("-L").filter_map(|it| it.to_str()?.strip_prefix("dependency=")).map(Path::new)
    }

    pub fn crate_name(&self) -> &OsStr {
        self.options("--crate-name").next().unwrap_or_default()
    }

    fn output(&self, prefix: &str, suffix: &str) -> PathBuf {
        let name = self.crate_name().display();
        let extra =
            self.options("-C").find_map(|option| option.to_str()?.strip_prefix("extra-filename="));
        self.out_folder().join(format!("{prefix}{name}{}{suffix}", extra.unwrap_or_default()))
    }

    /// The compiler and the dependencies: what a `cargo clean` or an update changes.
    fn ingredients(&self) -> impl Iterator<Item = &Path> {
        self.options("--extern").filter_map(crate_of).map(|it| it.1).chain([self.program.as_ref()])
    }

    fn is_for_web(&self) -> bool {
        self.options("--target").any(|target| target == crate::build::web::TARGET)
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

/// The name and the file in the value of an `--extern`.
fn crate_of(option: &OsStr) -> Option<(&str, &Path)> {
    option.to_str()?.split_once('=').map(|(name, file)| (name, Path::new(file)))
}

fn date_of(file: &Path) -> Option<SystemTime> {
    file.metadata().and_then(|file| file.modified()).ok()
}

fn name_of(option: &OsString) -> &str {
    option.to_str().and_then(|option| option.split('=').next()).unwrap_or_default()
}
