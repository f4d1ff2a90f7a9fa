//! The runs of cargo that shipping needs. Its progress and errors go straight to the terminal.

use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, ensure};
use cargo_metadata::{Artifact, Message, Metadata, MetadataCommand};

use crate::build::cargo_in;

const NO_CARGO: &str = "cannot run cargo; install Rust from https://rustup.rs";

/// Builds the project's gameplay for release, and returns the library.
pub fn build_gameplay(root: &Path) -> anyhow::Result<PathBuf> {
    // A player may not have the Visual C++ runtime. Given like this, the flag replaces no other.
    let target: &[_] = match cfg!(target_env = "msvc") {
        true => &["--lib", "--", "-Ctarget-feature=+crt-static"],
        false => &["--lib"],
    };
    let artifact = build(root, "gameplay", target)?.into_iter().rfind(|it| it.target.is_cdylib());
    let mut files = artifact.into_iter().flat_map(|artifact| artifact.filenames);
    let library = files.find(|file| file.extension() == Some(std::env::consts::DLL_EXTENSION));
    Ok(library.context("cargo built no library; gameplay needs crate-type = [\"cdylib\"]")?.into())
}

/// Builds a checkout's host for release, and returns the program.
pub fn build_host(root: &Path) -> anyhow::Result<PathBuf> {
    let program = build(root, "host", &["--bin=hotshot"])?.into_iter().find_map(|it| it.executable);
    Ok(program.context("cargo built no host")?.into())
}

fn build(root: &Path, package: &str, target: &[&str]) -> anyhow::Result<Vec<Artifact>> {
    let mut cargo = cargo_in(root)?
        .args(["rustc", "--release", "--package", package])
        .arg("--message-format=json-render-diagnostics")
        .args(target)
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

/// The crates that a workspace uses on this platform.
pub fn metadata(root: &Path) -> anyhow::Result<Metadata> {
    let output = cargo_in(root)?
        .args(["metadata", "--format-version=1", "--filter-platform=host-tuple"])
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
