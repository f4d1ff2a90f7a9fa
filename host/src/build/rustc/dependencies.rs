//! The crates that a user has added to gameplay, as far as previews must know them.

use std::path::PathBuf;

/// What cargo has said of them.
#[derive(Clone, Default)]
pub struct Dependencies {
    /// All of them, direct or not.
    pub crates: Vec<Dependency>,
    /// Why the local ones cannot be compiled as modules of gameplay, if they cannot.
    pub why_apart: Option<&'static str>,
}

/// One library.
#[derive(Clone)]
pub struct Dependency {
    /// As code spells it.
    pub name: String,
    /// The file of its root module.
    pub root: PathBuf,
    /// Every file that rustc read for it.
    pub sources: Vec<PathBuf>,
    /// What rustc made of them.
    pub library: PathBuf,
    pub is_local: bool,
    pub is_procedural: bool,
    /// Whether a local crate depends on it.
    pub is_near: bool,
}
