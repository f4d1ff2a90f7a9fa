//! A base: the whole crate, built as a Rust `dylib` that patches can link to and take over.

use std::collections::{BTreeMap, BTreeSet};
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use hotshot_world::folder::with_slashes;
use tempfile::TempDir;

use super::original::{Files, Original};
use super::source::Source;
use super::toolchain::{Toolchain, objection};
use super::waiting::{Early, Waiting};
use crate::build::rustc::{Job, Patience, build_folder};
use crate::build::watch::{Inputs, Reader};
use crate::platform;

pub struct Base {
    pub toolchain: Arc<Toolchain>,
    pub original: Original,
    pub library: PathBuf,
    /// What else went into it, by `include_str!` say.
    included: BTreeMap<PathBuf, Vec<u8>>,
    /// Holds the library for as long as a patch may need it.
    folder: TempDir,
}

impl Base {
    /// Builds one from the source as it is now, unless `last` will do.
    pub fn build(
        toolchain: Arc<Toolchain>,
        inputs: &Inputs,
        last: Option<&Arc<Self>>,
        run_folder: &Path,
        job: &Job,
    ) -> Early<Arc<Self>> {
        let crates = &toolchain.crates;
        let known = last.map_or_else(Source::default, |last| last.original.source.clone());
        let source = toolchain.read(&known, |_| false)?;
        let is_current = |last: &&Arc<Self>| {
            Arc::ptr_eq(&last.toolchain, &toolchain) && last.check().is_ok() && source.is(&known)
        };
        if let Some(last) = last.filter(is_current) {
            return Ok(last.clone());
        }

        let modules: BTreeSet<_> = source.files.keys().map(|it| crates.folder.join(it)).collect();
        let others = inputs.read_by(Reader::Gameplay).filter(|file| !modules.contains(*file));
        let included =
            others.filter_map(|file| Some((file.to_owned(), fs::read(file).ok()?))).collect();
        let (original, mut files) = Original::open_up(source);
        files.entry(crates.root.clone()).or_default().push_str(&toolchain.links());
        let folder = tempfile::Builder::new().prefix("base-").tempdir_in(run_folder)?;
        let library = folder.path().join([DLL_PREFIX, toolchain.crate_name(), DLL_SUFFIX].concat());
        let base = Self { toolchain, original, library, included, folder };
        base.compile(&files, job)?;
        Ok(Arc::new(base))
    }

    /// Makes sure that nothing has changed but the code that it is made of.
    pub fn check(&self) -> Early<()> {
        self.toolchain.check()?;
        let mut files = self.included.iter();
        let changed = files.find(|(file, bytes)| !fs::read(file).is_ok_and(|now| now == **bytes));
        changed.map_or(Ok(()), |(file, _)| {
            let file = file.strip_prefix(&self.toolchain.crates.folder).unwrap_or(file);
            Err(Waiting::at(file, 0, format!("{} changed", with_slashes(file).display())))
        })
    }

    /// On Linux, an empty library of the same name. Linked to this, a patch need not read the base's symbols.
    pub fn stand_in(&self) -> PathBuf {
        self.folder.path().join("stand-in.so")
    }

    /// Writes the files of this base or of a patch, with those that they may include.
    pub fn write(&self, folder: &Path, files: &Files) -> io::Result<()> {
        let may_include = files.values().any(|text| text.contains("include"));
        let beside = self.included.iter().filter(|_| may_include).filter_map(|(file, bytes)| {
            Some((file.strip_prefix(&self.toolchain.crates.folder).ok()?, &**bytes))
        });
        for (file, bytes) in
            beside.chain(files.iter().map(|(file, text)| (&**file, text.as_bytes())))
        {
            let path = folder.join(file);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(&path, bytes)?;
        }
        Ok(())
    }

    fn compile(&self, files: &Files, job: &Job) -> Early<()> {
        let Toolchain { build, crates, .. } = &*self.toolchain;
        // One folder for every run, because rustc's incremental cache is of no use in another.
        let gone = || Waiting::because("cargo's build folder is gone");
        let bench = build_folder(build.recipe.out_folder()).ok_or_else(gone)?.join("preview");
        let (sources, outputs) = (bench.join("source"), bench.join("output"));
        fs::create_dir_all(&bench)?;
        let turn = File::create(bench.join("lock"))?;
        turn.lock()?;
        for folder in [&sources, &outputs] {
            fs::remove_dir_all(folder).ok();
        }
        self.write(&sources, files)?;

        let mut rustc = self.toolchain.rustc(&sources, "");
        rustc.arg(sources.join(&crates.root)).arg("--out-dir").arg(&outputs);
        rustc.arg("--crate-type=dylib");
        rustc.arg(format!("-Cincremental={}", bench.join("incremental").display()));
        // A patch will ask for it by this path. A mere name would be searched for, and under
        // `cargo run` the search finds cargo's own build of gameplay.
        let run_folder = self.folder.path().parent().unwrap_or(self.folder.path());
        let soname = Path::new("$ORIGIN")
            .join(self.library.strip_prefix(run_folder).unwrap_or(&self.library));
        if cfg!(unix) {
            rustc.arg(format!("-Clink-arg=-Wl,-soname,{}", soname.display()));
            // Its calls to itself are bound now, and not each time that it is loaded.
            rustc.arg("-Clink-arg=-Wl,-Bsymbolic");
        }
        run(rustc, job)?;

        // On Windows, what a patch links to is a second file.
        for file in fs::read_dir(outputs)? {
            let file = file?;
            fs::copy(file.path(), self.folder.path().join(file.file_name()))?;
        }
        if cfg!(unix) {
            let mut lld = self.toolchain.linker();
            lld.arg("-soname").arg(soname).arg("--as-needed").arg(&self.library);
            lld.arg("-o").arg(self.stand_in());
            run(lld, job)?;
        }
        Ok(())
    }
}

fn run(mut command: Command, job: &Job) -> Early<()> {
    platform::end_with_this_thread(&mut command);
    let mut first = None;
    let succeeded = job
        .run(command, Patience::Cancel, |line| first = first.take().or_else(|| objection(line)))?;
    first.or((!succeeded).then(|| Waiting::because("the preview failed"))).map_or(Ok(()), Err)
}
