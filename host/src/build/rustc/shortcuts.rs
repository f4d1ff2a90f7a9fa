//! Ways to make rustc finish sooner that leave its output the same: the allocator's settings and
//! calling the linker directly each save a few percent. Less optimisation, more codegen units and
//! more threads each made it slower.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::recipe::Recipe;

/// rustc's allocator gives memory back as it goes, which in so short a life only costs page faults.
/// Huge pages would save more of those. But a virtual machine may hand free ones back to its host
/// within seconds, and fetching them again makes a build a third longer.
const ALLOCATOR: &str = "dirty_decay_ms:-1,muzzy_decay_ms:-1,narenas:1";

/// What can be added to a recipe on this machine.
pub struct Shortcuts {
    /// rustc's arguments for calling the linker itself; none where it cannot.
    pub linker: Vec<OsString>,
}

impl Shortcuts {
    pub fn find(recipe: &Recipe) -> Self {
        Self { linker: direct_linker(recipe).unwrap_or_default() }
    }

    pub fn apply(&self, rustc: &mut Command) {
        rustc.args(&self.linker);
        if cfg!(target_os = "linux") {
            // Which name it reads depends on how the compiler was built.
            rustc.env("MALLOC_CONF", ALLOCATOR).env("_RJEM_MALLOC_CONF", ALLOCATOR);
        }
    }
}

/// On Linux, rustc reaches the linker that it ships with through three other programs, starting
/// with `cc`. All that `cc` adds that matters here is where the C library is.
fn direct_linker(recipe: &Recipe) -> Option<Vec<OsString>> {
    if !cfg!(all(target_os = "linux", target_env = "gnu")) || recipe.chooses_its_own_linking() {
        return None;
    }
    let lld = rust_lld(recipe)?;
    let mut arguments =
        vec!["-Clinker-flavor=ld.lld".into(), "-C".into(), with_prefix("linker=", &lld)];
    for library in ["libgcc_s.so", "libc.so"] {
        let file = ask(Command::new("cc").arg(format!("-print-file-name={library}")))?;
        arguments.push(with_prefix("-L", file.parent()?));
    }
    Some(arguments)
}

/// The linker that comes with Rust, if this one has it.
pub fn rust_lld(recipe: &Recipe) -> Option<PathBuf> {
    let lld = standard_library(recipe)?.with_file_name("bin").join("rust-lld");
    Some(lld.with_extension(std::env::consts::EXE_EXTENSION)).filter(|lld| lld.is_file())
}

/// The file of Rust's standard library whose name has this part and this extension.
pub fn in_standard_library(recipe: &Recipe, part: &str, extension: &str) -> Option<PathBuf> {
    let mut files =
        std::fs::read_dir(standard_library(recipe)?).ok()?.flatten().map(|it| it.path());
    files.find(|file| {
        file.extension().is_some_and(|it| it == extension)
            && file.file_name().is_some_and(|name| name.to_string_lossy().contains(part))
    })
}

/// The folder that holds it.
fn standard_library(recipe: &Recipe) -> Option<PathBuf> {
    ask(recipe.compiler().args(["--print", "target-libdir"]))
}

/// The existing path that a command prints.
fn ask(command: &mut Command) -> Option<PathBuf> {
    let path = PathBuf::from(String::from_utf8(command.output().ok()?.stdout).ok()?.trim());
    (path.is_absolute() && path.exists()).then_some(path)
}

fn with_prefix(prefix: &str, path: &Path) -> OsString {
    [prefix.as_ref(), path.as_os_str()].into_iter().collect()
}
