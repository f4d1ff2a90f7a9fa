//! The compiler and the linker for one patch.
//!
//! Half of a small build goes into starting the two programs and opening the crates. So on Linux
//! they are started before there is a patch: rustc is given a crate that includes its own standard
//! input, and gets as far as that while nobody waits. On Windows, rustc starts at the save, and links.

use std::env::consts::DLL_EXTENSION;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::{fs, slice};

use object::{Object, ObjectSection};
use tempfile::TempDir;

use super::base::Base;
use super::original::Files;
use super::patch::SCOPE;
use super::toolchain::objection;
use super::waiting::{Early, Waiting};
use crate::library::LibraryCopy;

pub struct Pipeline {
    /// rustc and lld, if they have been started.
    ahead: Option<(Arc<Process>, Process)>,
    base: Arc<Base>,
    folder: TempDir,
}

impl Pipeline {
    pub fn start(base: &Arc<Base>, run_folder: &Path) -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix("patch-").tempdir_in(run_folder)?;
        let mut pipeline = Self { ahead: None, base: base.clone(), folder };
        if cfg!(unix) {
            // It does not compile if its input turns out to be empty.
            let mut rustc = pipeline.rustc(r#"include!("/dev/stdin"); const _: () = __READ;"#)?;
            let here = pipeline.folder.path();
            rustc.args(["--emit=obj", "--json=artifacts", "--out-dir"]).arg(here);
            let rustc = Process::start(rustc.stdin(Stdio::piped()))?;
            // The patch names its base as a library that it needs. So loading the one loads the
            // other, whose entry symbol is then found through it: to the host, a patch is a library.
            let mut lld = base.toolchain.linker();
            lld.arg(base.stand_in())
                .arg(here.join(base.toolchain.crate_name()).with_extension("o"));
            lld.arg(&base.toolchain.built_ins).arg("-o").arg(pipeline.library());
            // It waits for the end of this list of no more arguments.
            let lld = Process::start(lld.arg("@/dev/stdin").stdin(Stdio::piped()))?;
            pipeline.ahead = Some((Arc::new(rustc), lld));
        }
        Ok(pipeline)
    }

    /// It does this once. `started` gets the compiler, in order to kill it if a later save comes.
    pub fn finish(
        &mut self,
        files: &Files,
        started: impl FnOnce(&Arc<Process>),
    ) -> Early<LibraryCopy> {
        let sources = self.folder.path().join("source");
        self.base.write(&sources, files)?;
        let root = sources.join(&self.base.toolchain.crates.root);
        let code = format!("include!({:?}); const __READ: () = ();", root.to_string_lossy());
        let (rustc, lld) = match &self.ahead {
            Some((rustc, lld)) => (rustc.clone(), Some(lld)),
            None => {
                let mut rustc = self.rustc(&code)?;
                // Otherwise it would find std's own `dylib` too, and refuse to have both.
                for file in &self.base.toolchain.static_std {
                    rustc
                        .arg("--extern")
                        .arg(OsString::from_iter(["std=".as_ref(), file.as_os_str()]));
                }
                rustc.arg("-o").arg(self.library()).stdin(Stdio::null());
                (Arc::new(Process::start(&mut rustc)?), None)
            }
        };
        started(&rustc);
        let (input, messages) = rustc.with(|it| (it.stdin.take(), it.stderr.take()));
        input.map_or(Ok(()), |mut input| input.write_all(code.as_bytes()))?;
        // Waiting for these keeps nobody from killing rustc. It announces its object well before it ends.
        let mut has_object = false;
        for line in messages.into_iter().flat_map(|it| BufReader::new(it).lines()) {
            let line = line?;
            objection(&line).map_or(Ok(()), Err)?;
            has_object = line.starts_with(r#"{"$message_type":"artifact""#);
            if has_object {
                break;
            }
        }
        if !lld.map_or_else(|| rustc.succeeds(), |lld| has_object && lld.succeeds()) {
            return Err(Waiting::because("the preview failed"));
        }
        if names_its_scopes(&fs::read(self.library())?) {
            return Err(Waiting::because(
                "a dependency asks for the name of an edited function's type",
            ));
        }
        let needs = if cfg!(unix) { &[] } else { slice::from_ref(&self.base.library) };
        let run_folder = self.folder.path().parent().unwrap_or(self.folder.path());
        let copy =
            LibraryCopy::renamed(&self.library(), run_folder).and_then(|it| it.needing(needs));
        copy.map_err(|error| Waiting::because(format!("the preview failed: {error:#}")))
    }

    fn rustc(&self, code: &str) -> io::Result<Command> {
        let here = self.folder.path();
        fs::write(here.join("stub.rs"), format!("extern crate __base as _; {code}"))?;
        let mut rustc = self.base.toolchain.rustc(&here.join("source"), ".");
        // It has the base's name, and symbols that differ all the same.
        rustc.arg(here.join("stub.rs")).arg("-Cmetadata=patch");
        rustc.args(["--crate-type=cdylib", "-Ccodegen-units=1", "--extern"]);
        rustc.arg(OsString::from_iter(["__base=".as_ref(), self.base.library.as_os_str()]));
        Ok(rustc)
    }

    fn library(&self) -> PathBuf {
        self.folder.path().join("patch").with_extension(DLL_EXTENSION)
    }
}

/// Whether `type_name` has put a path in a patch's constants that the real build does not have.
fn names_its_scopes(library: &[u8]) -> bool {
    let Ok(library) = object::File::parse(library) else { return false };
    let constants =
        [".rodata", ".rdata"].into_iter().filter_map(|it| library.section_by_name(it)?.data().ok());
    constants
        .into_iter()
        .any(|bytes| String::from_utf8_lossy(bytes).contains(&format!("::{SCOPE}")))
}

/// A child that another thread can kill, and that ends when it is dropped.
pub struct Process(Mutex<Child>);

impl Process {
    fn start(command: &mut Command) -> io::Result<Self> {
        Ok(Self(command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?.into()))
    }

    pub fn kill(&self) {
        self.with(Child::kill).ok();
    }

    fn succeeds(&self) -> bool {
        // Waiting closes its input.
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
