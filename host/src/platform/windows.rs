//! Windows.

use std::fs::{File, Metadata};
use std::io;
use std::os::windows::fs::MetadataExt;
use std::os::windows::io::{AsHandle, AsRawHandle, IntoRawHandle, RawHandle};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::SystemTime;

use windows_sys::Win32::System::Console::{
    STD_ERROR_HANDLE, STD_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_PROCESS_MEMORY, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectExtendedLimitInformation, SetInformationJobObject,
};
use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, INFINITE, OpenProcess, PROCESS_SYNCHRONIZE, TerminateProcess,
    WaitForSingleObject,
};

/// Takes stdout for the caller alone. Whatever else prints from now on goes to stderr.
pub fn take_stdout() -> io::Result<File> {
    take_stream(io::stdout(), STD_OUTPUT_HANDLE, io::stderr().as_raw_handle())
}

/// Takes stdin for the caller alone. Whatever else reads from now on finds it empty.
pub fn take_stdin() -> io::Result<File> {
    take_stream(io::stdin(), STD_INPUT_HANDLE, File::open("NUL")?.into_raw_handle())
}

fn take_stream(stream: impl AsHandle, which: STD_HANDLE, stand_in: RawHandle) -> io::Result<File> {
    let original = stream.as_handle().try_clone_to_owned()?;
    // SAFETY: the stand-in is never closed.
    if unsafe { SetStdHandle(which, stand_in) } == 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(original.into())
}

/// Sends stdout and stderr nowhere, until the result is dropped.
pub fn mute_output() -> io::Result<impl Drop> {
    struct Muted([RawHandle; 2], File);
    fn point_at(handles: [RawHandle; 2]) {
        for (which, handle) in [STD_OUTPUT_HANDLE, STD_ERROR_HANDLE].into_iter().zip(handles) {
            // SAFETY: the handle stays open for as long as it is the stream.
            unsafe { SetStdHandle(which, handle) };
        }
    }
    impl Drop for Muted {
        fn drop(&mut self) {
            point_at(self.0);
        }
    }
    let streams = [io::stdout().as_raw_handle(), io::stderr().as_raw_handle()];
    let muted = Muted(streams, File::create("NUL")?);
    point_at([muted.1.as_raw_handle(); 2]);
    Ok(muted)
}

/// Here only a panic says where it was.
pub fn before_death(_act: fn()) {}

/// Whether a child could be ended by way of its last act.
pub fn interrupt(_child: &Child) -> bool {
    false
}

/// A file for the host and its workers to map, and the path by which a worker opens it.
pub fn shared_file(folder: &Path) -> io::Result<(File, PathBuf)> {
    super::file_on_disk(folder)
}

/// This very program. Windows does not let its file be replaced while it runs.
pub fn own_program() -> io::Result<PathBuf> {
    std::env::current_exe()
}

/// The absolute path. `canonicalize` would give a `\\?\` path, which cargo's paths never match.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    path.metadata()?;
    std::path::absolute(path)
}

/// When a file was last written, and a number that tells it from one that takes its place.
pub fn last_change(file: &Metadata) -> (SystemTime, u64) {
    (file.modified().unwrap_or(SystemTime::UNIX_EPOCH), file.creation_time())
}

/// Ends this process when the host does, however the host ends and whatever this one is stuck in.
pub fn die_with_host(host: u32) {
    // SAFETY: these calls take only numbers and the handles that they return. If the host is gone
    // already, the wait fails at once.
    std::thread::spawn(move || unsafe {
        WaitForSingleObject(OpenProcess(PROCESS_SYNCHRONIZE, 0, host), INFINITE);
        TerminateProcess(GetCurrentProcess(), 1);
    });
}

/// Makes allocations fail past `bytes`, and keeps a crash from opening a dialog.
pub fn limit_memory(bytes: u64) {
    // SAFETY: the limits are plain numbers, for which zero means none, and their size goes with them.
    unsafe {
        let mut limits: JOBOBJECT_EXTENDED_LIMIT_INFORMATION = std::mem::zeroed();
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_PROCESS_MEMORY | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        limits.ProcessMemoryLimit = bytes as usize;
        let job = CreateJobObjectW(std::ptr::null(), std::ptr::null());
        let size = size_of_val(&limits) as u32;
        SetInformationJobObject(
            job,
            JobObjectExtendedLimitInformation,
            (&raw const limits).cast(),
            size,
        );
        AssignProcessToJobObject(job, GetCurrentProcess());
    }
}

/// How a process ended, to follow "the library".
pub fn describe_end(status: ExitStatus) -> String {
    match status.code().unwrap_or_default() as u32 {
        0xc000_0005 => "hit an access violation".to_owned(),
        0xc000_0409 => "aborted".to_owned(),
        code if code >= 0xc000_0000 => format!("was stopped by the exception {code:#x}"),
        code => format!("called process::exit({code})"),
    }
}

/// Windows finds a process's children by itself.
pub fn start_family(_command: &mut Command) {}

/// Kills a child that has not been waited for, and what it started: a compiler and its linker.
pub fn kill_family(child: &mut Child) {
    let mut taskkill = Command::new("taskkill");
    taskkill
        .args(["/T", "/F", "/PID", &child.id().to_string()])
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    taskkill.status().ok();
    child.kill().ok();
}

/// A user's cache and temporary folders are closed to others already.
pub fn keep_private(_builder: &mut tempfile::Builder) {}

/// Windows goes by a file's name.
pub fn make_executable(_path: &Path) -> io::Result<()> {
    Ok(())
}
