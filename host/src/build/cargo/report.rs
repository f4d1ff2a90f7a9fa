//! Runs cargo, and gathers what it says.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use anyhow::Context;
use cargo_metadata::{Artifact, Message, PackageId};

use super::settings;
use crate::build::rustc::{Diagnostics, Job, Patience};
use crate::build::watch::Reading;
use crate::build::web;

/// Cargo, ready for its arguments.
pub fn cargo_in(root: &Path) -> std::io::Result<Command> {
    let program = env::var_os("CARGO").unwrap_or("cargo".into());
    let mut cargo = Command::new(&program);
    // sccache looks for this in order to tell rustc behind another wrapper from a C compiler.
    cargo.env("CARGO", program);
    // `cargo run` hands these on from the host's own build, and they are not true of this one.
    cargo.current_dir(root).env_remove("OUT_DIR").env_remove("HOTSHOT_INSTALL");
    // A relative folder was meant from where the user stands.
    if let Some(folder) = env::var_os("CARGO_TARGET_DIR").filter(|folder| !folder.is_empty()) {
        cargo.env("CARGO_TARGET_DIR", std::path::absolute(folder)?);
    }
    // `export!` reads this, so a new value makes cargo compile gameplay whatever its dates say.
    cargo.env(
        "HOTSHOT_BUILD",
        SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos().to_string(),
    );
    Ok(cargo)
}

/// The command that builds gameplay, for a program to read and not a terminal.
pub fn build_command(root: &Path, profile: &str, is_for_web: bool) -> std::io::Result<Command> {
    let mut cargo = cargo_in(root)?;
    cargo.arg(if is_for_web { "rustc" } else { "build" });
    cargo.args(["--lib", "--package", "gameplay", "--profile", profile]);
    cargo.args(["--message-format=json-diagnostic-rendered-ansi", "--color=never"]);
    cargo.args(if is_for_web { web::for_gameplay() } else { Vec::new() });
    cargo.env("CARGO_TERM_PROGRESS_WHEN", "never");
    for setting in ["PROGRESS_TERM_INTEGRATION", "HYPERLINKS", "VERBOSE", "QUIET"] {
        cargo.env(format!("CARGO_TERM_{setting}"), "false");
    }
    Ok(cargo)
}

/// What a run of cargo made, or found made.
#[derive(Default)]
pub struct Report {
    pub succeeded: bool,
    /// The gameplay crate.
    pub gameplay: Option<Artifact>,
    /// The other crates that come from a path, and their build scripts and gameplay's.
    pub local: Vec<Artifact>,
    /// The folder of each local package with a build script, and its `OUT_DIR` if that ended well.
    pub scripts: BTreeMap<PackageId, (PathBuf, Vec<PathBuf>)>,
    /// Dependencies that were built as Rust `dylib`s.
    pub dylibs: Vec<PathBuf>,
    /// The libraries, local or not, but for those that come with the api crate.
    pub foreign: Vec<Artifact>,
    /// A file of each crate, local or not.
    made: Vec<PathBuf>,
    /// Cargo's own errors.
    pub complaint: String,
}

impl Report {
    /// `progress` gets lines such as "Compiling glam v0.34.4".
    pub fn of(
        cargo: Command,
        job: &Job,
        reading: &mut Reading,
        diagnostics: &mut Diagnostics,
        progress: impl Fn(&str),
    ) -> anyhow::Result<Self> {
        let mut report = Self::default();
        let mut lock_file = cargo.get_current_dir().map(settings::lock_file);
        let succeeded = job.run(cargo, Patience::Finish, |line| match serde_json::from_str(line) {
            Ok(message) => {
                // Cargo brings it up to date before it builds anything.
                lock_file.take().inspect(|file| reading.excuse(file));
                report.read(message, reading, diagnostics);
            }
            Err(_) if line.starts_with("error") || !report.complaint.is_empty() => {
                report.complaint += &format!("{line}\n")
            }
            Err(_) => progress(line.trim()),
        });
        report.succeeded = succeeded
            .context("cannot run cargo; install Rust from https://rustup.rs, or pass --library")?;
        if report.failed_scripts().next().is_some() {
            reading.scripts_ended = Some(SystemTime::now());
        }
        // The target folder was deleted under it.
        if !report.succeeded && report.made.iter().any(|file| !file.exists()) {
            reading.spoil();
        }
        Ok(report)
    }

    /// Gameplay's library, wherever cargo says it put it.
    pub fn library(&self) -> Option<&Path> {
        shared_library(self.gameplay.as_ref()?)
    }

    /// Why there is no library, where rustc has not said.
    pub fn cause_of_failure(&self) -> &str {
        match self.complaint.as_str() {
            _ if self.succeeded => {
                "error: cargo built no library; gameplay needs crate-type = [\"cdylib\"]"
            }
            "" => "cargo failed without a word",
            complaint => complaint,
        }
    }

    /// The folders of the packages whose build script was compiled, and did not run to its end.
    pub fn failed_scripts(&self) -> impl Iterator<Item = &Path> {
        self.scripts.values().filter(|(_, runs)| runs.is_empty()).map(|(folder, _)| &**folder)
    }

    fn read(&mut self, message: Message, reading: &mut Reading, diagnostics: &mut Diagnostics) {
        match message {
            Message::CompilerMessage(message) => diagnostics.add(&message.message),
            Message::CompilerArtifact(artifact) => self.add(artifact),
            Message::BuildScriptExecuted(run) => {
                if let Some((_, runs)) = self.scripts.get_mut(&run.package_id) {
                    runs.push(run.out_dir.into());
                    reading.scripts_ended = Some(SystemTime::now());
                }
            }
            _ => {}
        }
    }

    fn add(&mut self, artifact: Artifact) {
        let folder = artifact.manifest_path.parent().unwrap_or(&artifact.manifest_path);
        self.made.extend(artifact.filenames.first().map(PathBuf::from));
        let is_local = artifact.package_id.repr.starts_with("path+");
        if is_local && folder.ends_with("gameplay") && artifact.target.is_cdylib() {
            self.gameplay = Some(artifact);
            return;
        }
        if !artifact.target.is_custom_build() && !comes_with_the_api(&artifact) {
            self.foreign.push(artifact.clone());
        }
        if artifact.target.is_dylib() {
            self.dylibs.extend(shared_library(&artifact).map(Path::to_owned));
        }
        if is_local && artifact.target.is_custom_build() {
            self.scripts.entry(artifact.package_id.clone()).or_default().0 = folder.into();
        }
        self.local.extend(is_local.then_some(artifact));
    }
}

fn comes_with_the_api(artifact: &Artifact) -> bool {
    let ours = "hotshot_api hotshot_derive bytemuck glam inventory libm log proc_macro2 quote syn \
                unicode_ident";
    ours.split(' ').any(|it| it == artifact.target.name)
}

fn shared_library(artifact: &Artifact) -> Option<&Path> {
    let mut files = artifact.filenames.iter();
    Some(
        files
            .find(|file| {
                [Some(env::consts::DLL_EXTENSION), Some("wasm")].contains(&file.extension())
            })?
            .as_std_path(),
    )
}
