//! The compiler, set up as cargo sets it up for gameplay, and the linker that comes with it.

use std::ffi::OsString;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::process::Command;

use cargo_metadata::diagnostic::Diagnostic;
use hotshot_world::folder::with_slashes;

use super::Build;
use super::crates::Crates;
use super::source::{Source, Words, telling};
use super::waiting::{Early, Waiting};
use crate::build::rustc::{
    Dependency, Diagnostics, Recipe, Shortcuts, in_standard_library, rust_lld,
};
use crate::build::watch::Reader;

/// The recipe's options that say what to make and where to put it.
const OUTPUTS: &str =
    "--crate-name --crate-type --emit --out-dir --error-format --json incremental extra-filename";

/// rustc's lints for code that looks at a function's address, which in a preview may be another.
const ADDRESS_LINTS: [&str; 2] =
    ["unpredictable_function_pointer_comparisons", "function_casts_as_integer"];

pub struct Toolchain {
    /// The run of cargo that it is made from.
    pub build: Build,
    pub crates: Crates,
    /// Those of the macros of the other dependencies.
    pub words: Words,
    /// Why the workspace's other crates are not among `crates`.
    why_apart: Option<Waiting>,
    /// The build's, without the joined crates.
    recipe: Recipe,
    lld: PathBuf,
    /// Rust's own `cbrt` and the like. A patch that lacked them would get the system's.
    pub built_ins: PathBuf,
    /// The files of std that is linked statically, as a base has it.
    pub static_std: Vec<PathBuf>,
    options: Vec<OsString>,
}

impl Toolchain {
    /// It joins the workspace's other crates to gameplay, unless there is a reason not to.
    pub fn of(build: &Build, why_apart: Option<Waiting>) -> Early<Self> {
        let (folder, dependencies) = (build.recipe.folder(), &build.recipe.dependencies);
        let why_apart = why_apart.or(dependencies.why_apart.map(Waiting::because));
        let (joined, apart): (Vec<_>, Vec<_>) =
            dependencies.crates.iter().partition(|it| it.is_local && why_apart.is_none());
        let borrowed = apart.iter().copied().filter(|it| it.is_near && !joined.is_empty());
        let recipe = build.recipe.with_other_crates(&joined, borrowed);

        let mut options = recipe.arguments_without(&OUTPUTS.split(' ').collect::<Vec<_>>());
        let root = options.extract_if(.., |it| it.as_encoded_bytes().ends_with(b".rs")).next();
        let stays_inside =
            |path: &PathBuf| path.components().all(|it| matches!(it, Component::Normal(_)));
        let root = root.map(PathBuf::from).filter(stays_inside);
        let root = root.ok_or_else(|| Waiting::because("gameplay lies outside its workspace"))?;
        let joined = joined.iter().map(|it| (it.name.clone(), within(folder, &it.root))).collect();
        Ok(Self {
            build: build.clone(),
            crates: Crates { folder: folder.to_owned(), root, joined },
            words: words_of(&apart, &recipe)?,
            lld: rust_lld(&recipe).ok_or_else(|| Waiting::because("Rust has no rust-lld"))?,
            built_ins: in_standard_library(&recipe, "libcompiler_builtins-", "rlib")
                .ok_or_else(|| Waiting::because("Rust has no compiler_builtins"))?,
            static_std: (["rlib", "rmeta"].iter())
                .filter_map(|kind| in_standard_library(&recipe, "libstd-", kind))
                .collect(),
            why_apart,
            recipe,
            options,
        })
    }

    /// Makes sure that nothing has changed but its crates' code. It relies on no watcher.
    pub fn check(&self) -> Early<()> {
        let Build { recipe, inputs } = &self.build;
        let others = inputs.read_by(Reader::Cargo).filter(|it| !self.crates.has_joined(it));
        // Cargo's answer to a changed manifest is the worse to name.
        let changed = others.filter(|file| inputs.is_outdated_by(file));
        let Some(file) = changed.min_by_key(|file| file.ends_with("Cargo.lock")) else {
            let rebuilt = || Waiting::because("the compiler or a dependency has been replaced");
            return self.recipe.still_holds().then_some(()).ok_or_else(rebuilt);
        };
        let is_code =
            recipe.dependencies.crates.iter().any(|it| it.sources.iter().any(|it| it == file));
        let name = within(&self.crates.folder, file);
        Err(Waiting::at(
            &name,
            0,
            match self.why_apart.as_ref().filter(|_| is_code) {
                Some(why) => format!("{} is in a crate that is built apart: {why}", name.display()),
                None => format!("{} changed", name.display()),
            },
        ))
    }

    /// The crate as it is saved now. See [`Source::update`].
    pub fn read(&self, known: &Source, is_fresh: impl Fn(&Path) -> bool) -> Early<Source> {
        let source = known.update(&self.crates.root, is_fresh, |file| self.crates.read(file))?;
        self.crates.check_linked(&source)?;
        for word in self.recipe.unsteady_maths().split_whitespace() {
            let is_systems = |from| !["math", "libm", "log"].contains(&from);
            let mut calls = source.items().filter(|it| {
                it.mentions.has_method(word)
                    || it.mentions.qualifiers(word).any(is_systems)
                        && it.mentions.finals.contains(word)
            });
            calls.next().map_or(Ok(()), |item| Err(item.waits(&telling(word))))?;
        }
        Ok(source)
    }

    /// Code that makes a base hold each crate from a registry, though nothing uses it yet.
    pub fn links(&self) -> String {
        let crates =
            self.recipe.dependencies.crates.iter().filter(|it| !it.is_local && !it.is_procedural);
        let direct = crates.filter(|it| self.recipe.names_crate(&it.name));
        direct.map(|it| format!("extern crate {} as _;", it.name)).collect()
    }

    pub fn crate_name(&self) -> &str {
        self.recipe.crate_name().to_str().unwrap_or_default()
    }

    /// lld, for a shared library on Linux.
    pub fn linker(&self) -> Command {
        let mut lld = Command::new(&self.lld);
        lld.args(["-flavor", "gnu", "-shared", "--threads=1", "--eh-frame-hdr", "-z", "now"]);
        lld
    }

    /// rustc for a crate in `folder`, whose files are to be known as if they were in `known_as`.
    /// It has gameplay's own name, which shows in logs.
    pub fn rustc(&self, folder: &Path, known_as: &str) -> Command {
        let mut rustc = self.recipe.compiler();
        Shortcuts { linker: Vec::new() }.apply(&mut rustc);
        rustc.args(ADDRESS_LINTS.map(|lint| format!("--force-warn={lint}")));
        rustc.args(["--error-format=json", "--crate-name", self.crate_name()]);
        rustc.args(&self.options).arg("--cap-lints=allow").arg("--remap-path-prefix");
        rustc.arg(OsString::from_iter([folder.as_os_str(), "=".as_ref(), known_as.as_ref()]));
        if cfg!(windows) {
            rustc.arg(OsString::from_iter(["-Clinker=".as_ref(), self.lld.as_os_str()]));
            rustc.arg("-Clinker-flavor=lld-link");
        }
        rustc
    }
}

/// What a line from [`Toolchain::rustc`] has against a preview, if anything.
pub fn objection(line: &str) -> Option<Waiting> {
    let found: Diagnostic = serde_json::from_str(line).ok()?;
    let at = |file: &str, line, reason: &str| match file.trim_start_matches(['.', '/', '\\']) {
        "" => Waiting::because(reason),
        file => Waiting::at(file.as_ref(), line, reason),
    };
    if found.code.as_ref().is_some_and(|code| ADDRESS_LINTS.contains(&&*code.code)) {
        let place = found.spans.first()?;
        return Some(at(&place.file_name, place.line_start, "a function's address is looked at"));
    }
    let mut diagnostics = Diagnostics::default();
    diagnostics.add(&found);
    let error = diagnostics.errors.pop()?;
    Some(at(&error.file, error.line, &format!("the preview failed: {}", error.message)))
}

fn words_of(crates: &[&Dependency], recipe: &Recipe) -> Early<Words> {
    let mut words = Words::default();
    let maths = recipe
        .unsteady_maths()
        .split_whitespace()
        .flat_map(|it| [format!(".{it}("), format!("::{it}(")]);
    let maths: Vec<_> = maths.collect();
    for Dependency { name, sources, is_local, is_procedural, .. } in crates {
        for file in sources {
            let text = fs::read_to_string(file).unwrap_or_default();
            // What is left of another's `type_name` shows in a patch's library.
            let mut unsteady =
                maths.iter().map(String::as_str).chain(is_local.then_some("type_name"));
            if let Some(word) = unsteady.find(|it| text.contains(it)) {
                let reason = format!("`{name}` {}", telling(word.trim_matches(['.', ':', '('])));
                return Err(Waiting::at(&within(recipe.folder(), file), 0, reason));
            }
            words.add(&text, *is_procedural);
        }
    }
    Ok(words)
}

fn within(folder: &Path, file: &Path) -> PathBuf {
    with_slashes(file.strip_prefix(folder).unwrap_or(file))
}
