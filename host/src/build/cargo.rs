//! Builds gameplay with cargo.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use anyhow::Context;
use cargo_metadata::{Message, PackageId};

use super::diagnostics::Diagnostics;
use super::process::{Job, Patience};
use super::recipe;
use super::sources::Inputs;

/// Cargo, ready for its arguments.
pub fn cargo_in(root: &Path) -> std::io::Result<Command> {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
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

/// A run of cargo, and where its findings go.
pub struct Cargo<'a> {
    pub root: &'a Path,
    pub profile: &'a str,
    /// Where the command that compiles gameplay is to be written down.
    pub recipe_file: &'a Path,
    pub diagnostics: &'a mut Diagnostics,
    pub inputs: &'a mut Inputs,
    /// Gets lines such as "Compiling glam v0.34.4".
    pub progress: &'a dyn Fn(&str),
}

impl Cargo<'_> {
    /// Returns the library, wherever cargo says it put it; `None` if the build failed.
    pub fn build(mut self, job: &Job) -> anyhow::Result<Option<PathBuf>> {
        let (mut library, mut complaint) = (None, String::new());
        let succeeded =
            job.run(self.command()?, Patience::Finish, |line| match serde_json::from_str(line) {
                Ok(message) => library = self.read(message).or(library.take()),
                Err(_) if line.starts_with("error") || !complaint.is_empty() => {
                    complaint += &format!("{line}\n")
                }
                Err(_) => (self.progress)(line.trim()),
            });
        let succeeded = succeeded
            .context("cannot run cargo; install Rust from https://rustup.rs, or pass --library")?;
        if succeeded {
            return library
                .context("cargo built no library; gameplay needs crate-type = [\"cdylib\"]")
                .map(Some);
        }
        if self.diagnostics.errors.is_empty() {
            self.diagnostics.add_text(if complaint.is_empty() {
                "cargo failed without a word"
            } else {
                &complaint
            });
        }
        Ok(None)
    }

    fn command(&self) -> anyhow::Result<Command> {
        let mut cargo = cargo_in(self.root)?;
        cargo.args(["build", "--lib", "--package", "gameplay", "--profile", self.profile]);
        cargo.args(["--message-format=json-diagnostic-rendered-ansi", "--color=never"]);
        recipe::record_in(&mut cargo, self.recipe_file);
        Ok(cargo)
    }

    /// Returns the library, if this message names it.
    fn read(&mut self, message: Message) -> Option<PathBuf> {
        match message {
            Message::CompilerMessage(message) => {
                self.note_crate(&message.package_id, message.target.src_path.as_std_path());
                self.diagnostics.add(&message.message);
                None
            }
            Message::CompilerArtifact(artifact) => {
                self.note_crate(&artifact.package_id, artifact.target.src_path.as_std_path());
                let in_gameplay = artifact.manifest_path.parent()?.file_name()? == "gameplay";
                let mut files = artifact
                    .filenames
                    .into_iter()
                    .filter(|_| in_gameplay && artifact.target.is_cdylib());
                files
                    .find(|file| file.extension() == Some(env::consts::DLL_EXTENSION))
                    .map(PathBuf::from)
            }
            _ => None,
        }
    }

    fn note_crate(&mut self, package: &PackageId, source: &Path) {
        if package.repr.starts_with("path+") {
            let folder = source.ancestors().find(|folder| folder.join("Cargo.toml").is_file());
            self.inputs.crates.extend(folder.map(Path::to_owned));
        }
    }
}
