//! `rustc | lld` for one patch, started before there is one.
//!
//! Half of a small build goes into starting the two programs and opening the crates. So rustc is
//! given a crate that includes its own standard input, and gets as far as that while nobody waits.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::{Child, ChildStdin, Stdio};
use std::sync::{Arc, Mutex, PoisonError};

use tempfile::TempDir;

use super::base::Base;
use super::original::Files;
use super::toolchain::{tells_of_addresses, write_files};
use crate::library::LibraryCopy;

/// It does not compile if its input turns out to be empty.
const STUB: &str = r#"extern crate __base as _; include!("/dev/stdin"); const _: () = __READ;"#;
const LIBRARY: &str = "patch.so";
const MESSAGES: &str = "messages";

pub struct Pipeline {
    input: ChildStdin,
    pub rustc: Arc<Process>,
    lld: Process,
    base: Arc<Base>,
    folder: TempDir,
}

impl Pipeline {
    pub fn start(base: &Arc<Base>, run_folder: &Path) -> Option<Self> {
        let folder = tempfile::Builder::new().prefix("patch-").tempdir_in(run_folder).ok()?;
        let (here, library) = (folder.path(), &base.library);
        write_files(here, [("stub.rs", STUB)])?;

        let mut rustc = base.toolchain.rustc(&here.join("source"), ".");
        rustc.arg(here.join("stub.rs")).arg("--out-dir").arg(here);
        // It has the crate's own name, which shows in logs, and symbols that differ all the same.
        rustc.args(["--crate-name", &base.toolchain.crate_name, "-Cmetadata=patch"]);
        rustc.args(["--crate-type=cdylib", "--emit=obj=-"]);
        rustc.args(["-Ccodegen-units=1", "--extern"]);
        rustc.arg(OsString::from_iter(["__base=".as_ref(), library.as_os_str()]));
        rustc.stderr(File::create(here.join(MESSAGES)).ok()?);
        let mut rustc = rustc.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().ok()?;
        let (input, object) = (rustc.stdin.take()?, rustc.stdout.take()?);
        let rustc = Arc::new(Process(rustc.into()));

        // The patch names its base as a library that it needs. So loading the one loads the other,
        // whose entry symbol is then found through it: to the host, a patch is a whole library.
        let mut lld = base.toolchain.linker();
        lld.arg(&base.stand_in).args(["/dev/stdin", "-o"]).arg(here.join(LIBRARY));
        let lld = lld.stdin(object).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()?;
        Some(Self { input, rustc, lld: Process(lld.into()), base: base.clone(), folder })
    }

    pub fn finish(self, files: &Files) -> Option<LibraryCopy> {
        let Self { mut input, rustc, lld, base, folder } = self;
        let sources = folder.path().join("source");
        write_files(&sources, files)?;
        let root = sources.join(&base.toolchain.root);
        write!(input, "include!({:?}); const __READ: () = ();", root.to_str()?).ok()?;
        drop(input);
        // Once lld has ended so has rustc, and waiting for it keeps nobody from killing it.
        (lld.succeeds() && rustc.succeeds()).then_some(())?;
        let messages = fs::read_to_string(folder.path().join(MESSAGES)).ok()?;
        (!messages.lines().any(tells_of_addresses)).then_some(())?;
        LibraryCopy::renamed(&folder.path().join(LIBRARY), folder.path().parent()?).ok()
    }
}

/// A child that another thread can kill, and that ends when it is dropped.
pub struct Process(Mutex<Child>);

impl Process {
    pub fn kill(&self) {
        self.with(Child::kill).ok();
    }

    fn succeeds(&self) -> bool {
        self.with(Child::wait).is_ok_and(|status| status.success())
    }

    fn with<T>(&self, work: impl FnOnce(&mut Child) -> T) -> T {
        work(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        self.succeeds();
    }
}
