//! Puts the game inside a host that is being installed: the built library, and the checkout's files.
//!
//! Any other build carries nothing and names no gameplay file, so an edit to gameplay never
//! compiles the host again, and an error in gameplay never stops it.

#[path = "src/package/files.rs"]
mod files;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const CARRIED: &[&str] = &[
    ".rustfmt.toml",
    "Cargo.lock",
    "Cargo.toml",
    "LICENSE",
    "assets",
    "docs",
    "gameplay",
    "host",
    "shaders",
];

fn main() {
    // Gameplay runs on a main thread, which has 8 MiB of stack elsewhere and 1 MiB on Windows.
    match env::var("TARGET").unwrap_or_default().split_once("-windows-") {
        Some((_, "msvc")) => println!("cargo::rustc-link-arg-bins=/STACK:{}", 8 << 20),
        Some(_) => println!("cargo::rustc-link-arg-bins=-Wl,--stack,{}", 8 << 20),
        None => {}
    }
    if let Err(error) = carry() {
        println!("cargo::error={error}");
    }
}

/// Writes the files end to end in `carried.bin`, and their names and lengths in `carried.rs`.
fn carry() -> Result<(), Box<dyn Error>> {
    let host = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let root = host.parent().ok_or("host/ must lie in the workspace")?;
    let out = PathBuf::from(env::var("OUT_DIR")?);

    let mut carried = Vec::new();
    if is_install(root, &out) {
        CARRIED.iter().for_each(|part| println!("cargo::rerun-if-changed=../{part}"));
        // std's constants would be those of the system that builds.
        let library = String::from(match env::var("CARGO_CFG_TARGET_OS")?.as_str() {
            "windows" => "gameplay.dll",
            "macos" => "libgameplay.dylib",
            _ => "libgameplay.so",
        });
        carried.push((build_gameplay(root, &out.join("gameplay"))?.join(&library), library));
        carried
            .extend(files::list(root, CARRIED)?.into_iter().map(|name| (root.join(&name), name)));
    }
    let (mut bytes, mut index) = (Vec::new(), Vec::new());
    for (path, name) in carried {
        let contents = fs::read(&path).map_err(|error| files::named(&path, error))?;
        index.push((name, contents.len()));
        bytes.extend(contents);
    }
    fs::write(out.join("carried.bin"), bytes)?;
    Ok(fs::write(out.join("carried.rs"), format!("&{index:?}"))?)
}

/// Cargo does not tell a build script which command it is running, so this goes by two traces.
fn is_install(root: &Path, out: &Path) -> bool {
    // It is 0 in the top folder, 1 in host/ and unset for `--git`, so a build of one kind is never
    // mistaken for another's when they share a target folder.
    println!("cargo::rerun-if-env-changed=HOTSHOT_INSTALL");
    // Cargo leaves this file in the checkouts that it makes for `--git`.
    if root.join(".cargo-ok").exists() {
        // It does not look at the dates in those, but a missing file always counts as changed.
        println!("cargo::rerun-if-changed={}", out.join("missing").display());
        return true;
    }
    // A plain `cargo run` started in host/ has the 1 too.
    let is = |variable, value| env::var_os(variable).is_some_and(|it| it == value);
    is("HOTSHOT_INSTALL", "1") && is("PROFILE", "release")
}

/// Returns the folder that holds the library.
fn build_gameplay(root: &Path, out: &Path) -> Result<PathBuf, Box<dyn Error>> {
    // From nothing each time: cargo could take an older revision's library for this one's.
    fs::remove_dir_all(out).ok();
    let target = env::var("TARGET")?;
    let status = Command::new(env::var("CARGO")?)
        .current_dir(root)
        .args(["build", "--release", "--lib", "--package", "gameplay", "--target", &target])
        // The cargo that runs this script holds the lock on its own folders.
        .env("CARGO_TARGET_DIR", out)
        .env("CARGO_BUILD_BUILD_DIR", out)
        .status()?;
    if !status.success() {
        return Err("gameplay does not compile, so it cannot be installed; to mend it while the \
                    game runs, start `cargo run` in the project's top folder"
            .into());
    }
    Ok(out.join(target).join("release"))
}
