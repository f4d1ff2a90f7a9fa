//! The runs of cargo that shipping needs. Its progress and errors go straight to the terminal.

use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, ensure};
use cargo_metadata::{Artifact, Message, Metadata, MetadataCommand};

use crate::build::cargo_in;

const NO_CARGO: &str = "cannot run cargo; install Rust from https://rustup.rs";

/// Builds the project's gameplay, and returns the library.
pub fn build_gameplay(root: &Path, profile: &str) -> anyhow::Result<PathBuf> {
    // A player may not have the Visual C++ runtime. Given like this, the flag replaces no other.
    let runtime = cfg!(target_env = "msvc").then_some(["--", "-Ctarget-feature=+crt-static"]);
    let options = [&["--lib", "--profile", profile], runtime.as_slice().as_flattened()].concat();
    library_among(build(root, "gameplay", &options)?, std::env::consts::DLL_EXTENSION)
}

/// Builds a package for a browser, and returns the module.
pub fn build_module(
    root: &Path,
    package: &str,
    options: &[&str],
    linking: &[String],
) -> anyhow::Result<PathBuf> {
    let linking = Vec::from_iter(linking.iter().map(String::as_str));
    library_among(build(root, package, &[&["--lib"], options, &linking].concat())?, "wasm")
}

fn library_among(artifacts: Vec<Artifact>, extension: &str) -> anyhow::Result<PathBuf> {
    let artifact = artifacts.into_iter().rfind(|it| it.target.is_cdylib());
    let mut files = artifact.into_iter().flat_map(|artifact| artifact.filenames);
    let library = files.find(|file| file.extension() == Some(extension));
    Ok(library.context("cargo built no library; gameplay needs crate-type = [\"cdylib\"]")?.into())
}

/// Builds a package's program, and returns it.
pub fn build_program(root: &Path, package: &str, options: &[&str]) -> anyhow::Result<PathBuf> {
    let program = build(root, package, options)?.into_iter().find_map(|it| it.executable);
    Ok(program.with_context(|| format!("cargo built no {package}"))?.into())
}

fn build(root: &Path, package: &str, options: &[&str]) -> anyhow::Result<Vec<Artifact>> {
    let mut cargo = cargo_in(root)?
        .args(["rustc", "--package", package])
        .arg("--message-format=json-render-diagnostics")
        .args(options)
        .stdout(Stdio::piped())
        .spawn()
        .context(NO_CARGO)?;
    let mut artifacts = Vec::new();
    for message in Message::parse_stream(BufReader::new(cargo.stdout.take().context(NO_CARGO)?)) {
        if let Message::CompilerArtifact(artifact) = message? {
            artifacts.push(artifact);
        }
    }
    ensure!(cargo.wait()?.success(), "{package} does not compile");
    Ok(artifacts)
}

/// The crates that a workspace uses on a platform.
pub fn metadata(root: &Path, platform: &str) -> anyhow::Result<Metadata> {
    let output = cargo_in(root)?
        .args(["metadata", "--format-version=1", "--filter-platform", platform])
        .stderr(Stdio::inherit())
        .output()
        .context(NO_CARGO)?;
    ensure!(output.status.success(), "cargo cannot list the crates whose licences must be shipped");
    Ok(MetadataCommand::parse(String::from_utf8(output.stdout)?)?)
}

/// Drops from the lock file the crates that the workspace does not use, and keeps the others'
/// versions. Where this cannot be done now, the first build does it.
pub fn trim_lock_file(root: &Path) {
    if let Ok(mut cargo) = cargo_in(root) {
        cargo.args(["update", "--workspace", "--offline"]).output().ok();
    }
}
