//! A base: the whole crate, built as a Rust `dylib` that patches can link to and take over.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempDir;

use super::original::Original;
use super::source::Source;
use super::toolchain::{Toolchain, tells_of_addresses, write_files};
use crate::build::rustc::{Job, Patience, build_folder};
use crate::build::watch::{Inputs, Reader};
use crate::platform;

pub struct Base {
    pub toolchain: Arc<Toolchain>,
    pub original: Original,
    pub library: PathBuf,
    /// An empty library of the same name. Linked to this, a patch need not read the base's symbols.
    pub stand_in: PathBuf,
    /// What else went into it, by `include_str!` say.
    included: BTreeMap<PathBuf, Vec<u8>>,
    /// Holds the library for as long as a patch may need it.
    _folder: TempDir,
}

impl Base {
    /// Builds one from the source as it is now. `None` if that cannot be done, or `last` will do.
    pub fn build(
        toolchain: Arc<Toolchain>,
        inputs: &Inputs,
        last: Option<&Self>,
        run_folder: &Path,
        job: &Job,
    ) -> Option<Self> {
        let project = toolchain.recipe.folder();
        let known = last.map_or_else(Source::default, |last| last.original.source.clone());
        let source = known.update(&toolchain.root, |_| false, |file| toolchain.read(file))?;
        let is_current = last.is_some_and(|last| {
            Arc::ptr_eq(&last.toolchain, &toolchain)
                && last.includes_the_same()
                && source.is(&known)
        });
        (!is_current).then_some(())?;

        let modules: BTreeSet<_> = source.files.keys().map(|file| project.join(file)).collect();
        let others = inputs.read_by(Reader::Gameplay).filter(|file| !modules.contains(*file));
        let included: BTreeMap<_, _> =
            others.filter_map(|file| Some((file.to_owned(), fs::read(file).ok()?))).collect();
        let (original, files) = Original::open_up(source);

        // One folder for every run, because rustc's incremental cache is of no use in another.
        let bench = build_folder(toolchain.recipe.out_folder())?.join("preview");
        let (sources, outputs) = (bench.join("source"), bench.join("output"));
        fs::create_dir_all(&bench).ok()?;
        let turn = File::create(bench.join("lock")).ok()?;
        turn.lock().ok()?;
        for folder in [&sources, &outputs] {
            fs::remove_dir_all(folder).ok();
        }
        let beside = included
            .iter()
            .filter_map(|(file, bytes)| Some((file.strip_prefix(project).ok()?, bytes)));
        write_files(&sources, beside)?;
        write_files(&sources, files)?;

        let mut rustc = toolchain.rustc(&sources, "");
        rustc.arg(sources.join(&toolchain.root)).arg("--out-dir").arg(&outputs);
        rustc.args(["--crate-type=dylib", "--crate-name", &toolchain.crate_name]);
        rustc.arg(format!("-Cincremental={}", bench.join("incremental").to_str()?));
        // A patch will ask for it by this path. A mere name would be searched for, and under
        // `cargo run` the search finds cargo's own build of gameplay.
        let folder = tempfile::Builder::new().prefix("base-").tempdir_in(run_folder).ok()?;
        let name = format!("lib{}.so", toolchain.crate_name);
        let place = folder.path().file_name()?.to_str()?;
        let soname = format!("$ORIGIN/{place}/{name}");
        rustc.arg(format!("-Clink-arg=-Wl,-soname,{soname}"));
        // Its calls to itself are bound now, and not each time that it is loaded.
        rustc.arg("-Clink-arg=-Wl,-Bsymbolic");
        platform::end_with_this_thread(&mut rustc);
        let mut is_sound = true;
        let read = |line: &str| is_sound &= !tells_of_addresses(line);
        (job.run(rustc, Patience::Cancel, read).ok()? && is_sound).then_some(())?;

        let library = folder.path().join(&name);
        fs::copy(outputs.join(name), &library).ok()?;
        let stand_in = folder.path().join("stand-in.so");
        let mut lld = toolchain.linker();
        lld.args(["-soname", &soname, "--as-needed"]).arg(&library).arg("-o").arg(&stand_in);
        job.run(lld, Patience::Cancel, |_| {}).ok()?.then_some(())?;
        Some(Self { toolchain, original, library, stand_in, included, _folder: folder })
    }

    /// Whether the files that it includes are as they were.
    pub fn includes_the_same(&self) -> bool {
        self.included.iter().all(|(file, bytes)| fs::read(file).is_ok_and(|now| now == *bytes))
    }
}
