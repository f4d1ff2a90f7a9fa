//! What the benchmarks share. Each is a file or folder of `benches/`, and prints Markdown tables,
//! which `docs/performance.md` sums up.

pub mod plot;
pub mod timing;
pub mod waits;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};

/// The folder with `gameplay/` and `assets/`.
pub fn project() -> &'static Path {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    package.ancestors().nth(2).expect("this package is host/benchmarks")
}

/// Runs `cargo build` in the project with these arguments, and returns the file made for `target`.
pub fn build(target: &str, arguments: &[&str]) -> anyhow::Result<PathBuf> {
    let output = Command::new(env!("CARGO"))
        .args(["build", "--quiet", "--message-format=json-render-diagnostics"])
        .args(arguments)
        .current_dir(project())
        .stderr(Stdio::inherit())
        .output()
        .context("cannot run cargo")?;
    ensure!(output.status.success(), "{target} did not build");
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
    let file = messages.map_while(Result::ok).find_map(|message: serde_json::Value| {
        let file = message["filenames"][0].as_str()?;
        (message["target"]["name"] == target).then(|| file.into())
    });
    file.with_context(|| format!("cargo made no file for {target}"))
}

/// Builds the host as `cargo run` does, which is where the harness looks for it.
pub fn build_host() -> anyhow::Result<PathBuf> {
    build("hotshot", &["--bin", "hotshot"])
}

/// Starts a Markdown table.
pub fn heading(columns: &[&str]) {
    println!("\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

/// 100000 as "100,000".
pub fn grouped(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
