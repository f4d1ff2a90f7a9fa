//! How gameplay and the host are linked for a browser, as two modules on one memory.
//!
//! ```text
//! | gameplay's stack | its statics | the host's stack | its statics | both heaps, as they grow |
//! ```

use std::path::Path;
use std::process::Command;

use anyhow::{Context, ensure};

pub const TARGET: &str = "wasm32-unknown-unknown";

/// It comes first, so that an overflow is a trap.
const GAMEPLAYS_STACK: usize = 4 << 20;
/// With its statics. The same number is in host/web/page/gameplay.js.
const GAMEPLAYS_BYTES: usize = 12 << 20;
const HOSTS_STACK: usize = 1 << 20;

/// What ends a `cargo rustc` of gameplay.
pub fn for_gameplay() -> Vec<String> {
    linking(&format!(
        "-zstack-size={GAMEPLAYS_STACK} --initial-memory={GAMEPLAYS_BYTES} --import-memory \
         --export-table --growable-table --export=__wasm_call_ctors"
    ))
}

/// The same for the host. Its stack grows down toward gameplay's part, and so keeps that free.
pub fn for_host() -> Vec<String> {
    linking(&format!("-zstack-size={} --export-table", GAMEPLAYS_BYTES + HOSTS_STACK))
}

fn linking(options: &str) -> Vec<String> {
    let options = options.split(' ').map(|option| format!("-Clink-arg={option}"));
    ["--target", TARGET, "--"].map(String::from).into_iter().chain(options).collect()
}

/// Refuses a toolchain that cannot build for a browser.
pub fn check_target(root: &Path) -> anyhow::Result<()> {
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    let output =
        rustc.current_dir(root).args(["--print=target-libdir", "--target", TARGET]).output();
    let output = output.context("cannot run rustc; install Rust from https://rustup.rs")?;
    ensure!(
        Path::new(String::from_utf8_lossy(&output.stdout).trim_end()).is_dir(),
        "Rust's target for browsers is missing; run `rustup target add {TARGET}`"
    );
    Ok(())
}
