//! Windows.

use std::fs::{File, Metadata};
use std::io;
use std::os::windows::fs::MetadataExt;
use std::os::windows::process::CommandExt;
use std::path::{Component, Path, PathBuf, Prefix};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::SystemTime;

use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_PROCESS_MEMORY, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectExtendedLimitInformation, SetInformationJobObject,
};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, GetCurrentProcess, GetCurrentThread, GetThreadPriority,
    IDLE_PRIORITY_CLASS, INFINITE, OpenProcess, PROCESS_SYNCHRONIZE, SetThreadPriority,
    THREAD_PRIORITY_IDLE, TerminateProcess, WaitForSingleObject,
};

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

/// The one spelling of a path: absolute, with links resolved, and in the case that the disk has.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    // Some drives, such as those in memory, cannot say.
    let real = path.canonicalize().or_else(|_| path.metadata().and(std::path::absolute(path)))?;
    // It starts with `\\?\`, which cargo's paths never do.
    let mut parts = real.components();
    let Some(Component::Prefix(drive)) = parts.next() else { return Ok(real) };
    let drive = match drive.kind() {
        Prefix::VerbatimDisk(letter) => format!("{}:", char::from(letter).to_ascii_uppercase()),
        Prefix::VerbatimUNC(server, share) => {
            format!(r"\\{}\{}", server.display(), share.display())
        }
        _ => return Ok(real),
    };
    Ok(Path::new(&drive).components().chain(parts).collect())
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

/// Lets this thread, and the families that it starts, have a core only when nothing else wants it.
pub fn lower_priority() {
    // SAFETY: these calls take only numbers and the handle that they return.
    unsafe { SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_IDLE) };
}

/// Keeps Ctrl-C from the processes that this command starts.
pub fn start_family(command: &mut Command) {
    // SAFETY: as above.
    let is_idle = unsafe { GetThreadPriority(GetCurrentThread()) } == THREAD_PRIORITY_IDLE;
    command
        .creation_flags(CREATE_NEW_PROCESS_GROUP | if is_idle { IDLE_PRIORITY_CLASS } else { 0 });
}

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
