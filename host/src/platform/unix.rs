//! Linux and macOS.

use std::ffi::CStr;
use std::fs::{File, Metadata};
use std::io;
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, SystemTime};

/// A process has its terminal from the start.
pub fn join_console() {}

/// Here stderr is always open.
pub fn show_unseen_error(_error: &str) {}

/// Takes stdout for the caller alone. Whatever else prints from now on goes to stderr.
pub fn take_stdout() -> io::Result<File> {
    take_stream(io::stdout(), io::stderr())
}

/// Takes stdin for the caller alone. Whatever else reads from now on finds it empty.
pub fn take_stdin() -> io::Result<File> {
    take_stream(io::stdin(), File::open("/dev/null")?)
}

fn take_stream(stream: impl AsFd, stand_in: impl AsFd) -> io::Result<File> {
    let original = stream.as_fd().try_clone_to_owned()?;
    // SAFETY: both descriptors are open, and the stream's number stays open afterwards.
    if unsafe { libc::dup2(stand_in.as_fd().as_raw_fd(), stream.as_fd().as_raw_fd()) } < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(original.into())
}

/// Sends stdout and stderr nowhere, until the result is dropped.
pub fn mute_output() -> io::Result<impl Drop> {
    struct Muted(File, File);
    impl Drop for Muted {
        fn drop(&mut self) {
            take_stream(io::stdout(), &self.0).and(take_stream(io::stderr(), &self.1)).ok();
        }
    }
    let nowhere = File::create("/dev/null")?;
    Ok(Muted(take_stream(io::stdout(), &nowhere)?, take_stream(io::stderr(), &nowhere)?))
}

/// A file for the host and its workers to map, and the path by which a worker opens it.
#[cfg(target_os = "linux")]
pub fn shared_file(_folder: &Path) -> io::Result<(File, PathBuf)> {
    use std::os::fd::FromRawFd;
    // SAFETY: the name is a C string.
    let descriptor = unsafe { libc::memfd_create(c"hotshot".as_ptr(), libc::MFD_CLOEXEC) };
    if descriptor < 0 {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the descriptor is new, so nothing else owns it.
    let file = unsafe { File::from_raw_fd(descriptor) };
    Ok((file, format!("/proc/{}/fd/{descriptor}", std::process::id()).into()))
}

/// A file for the host and its workers to map, and the path by which a worker opens it.
#[cfg(not(target_os = "linux"))]
pub fn shared_file(folder: &Path) -> io::Result<(File, PathBuf)> {
    super::file_on_disk(folder)
}

/// This very program, even if its file has been rebuilt since it started.
pub fn own_program() -> io::Result<PathBuf> {
    if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { std::env::current_exe() }
}

/// The absolute path, with links resolved.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize()
}

/// When a file was last written or renamed, which no program can set back, and which file it is.
pub fn last_change(file: &Metadata) -> (SystemTime, u64) {
    let since = Duration::new(file.ctime().max(0) as u64, file.ctime_nsec() as u32);
    (SystemTime::UNIX_EPOCH + since, file.ino())
}

/// Ends this process when the host does, however the host ends and whatever this one is stuck in.
pub fn die_with_host(host: u32) {
    let orphaned = move || std::os::unix::process::parent_id() != host;
    #[cfg(target_os = "linux")]
    // SAFETY: this only sets a flag on our own process.
    unsafe {
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL)
    };
    #[cfg(not(target_os = "linux"))]
    std::thread::spawn(move || {
        while !orphaned() {
            std::thread::sleep(Duration::from_millis(200));
        }
        // SAFETY: `_exit` runs no handlers, so it cannot wait on the stuck thread.
        unsafe { libc::_exit(1) }
    });
    if orphaned() {
        std::process::exit(1);
    }
}

/// Makes allocations fail past `bytes`, and keeps a crash from writing a core file.
pub fn limit_memory(bytes: u64) {
    for (resource, wanted) in [(libc::RLIMIT_DATA, bytes), (libc::RLIMIT_CORE, 0)] {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: both pointers are to a whole `rlimit`.
        unsafe {
            libc::getrlimit(resource, &mut limit);
            limit.rlim_cur = limit.rlim_max.min(wanted as libc::rlim_t);
            libc::setrlimit(resource, &limit);
        }
    }
    #[cfg(target_os = "macos")]
    watch_heap(bytes);
}

/// macOS refuses a limit on data, so there a thread looks, and ends the process as Rust would.
#[cfg(target_os = "macos")]
fn watch_heap(bytes: u64) {
    static WATCHER: std::sync::Once = std::sync::Once::new();
    let watch = move || {
        // SAFETY: this only reads the allocator's counts.
        while unsafe { libc::mstats() }.bytes_used as u64 <= bytes {
            std::thread::sleep(Duration::from_millis(50));
        }
        let words = b"memory allocation of more failed\n";
        // SAFETY: the length is that of the words. Neither call takes a lock that gameplay may hold.
        unsafe {
            libc::write(libc::STDERR_FILENO, words.as_ptr().cast(), words.len());
            libc::_exit(1)
        }
    };
    WATCHER.call_once(|| drop(std::thread::spawn(watch)));
}

/// How a process ended, to follow "the library".
pub fn describe_end(status: ExitStatus) -> String {
    match status.signal() {
        None => format!("called process::exit({})", status.code().unwrap_or_default()),
        Some(libc::SIGSEGV) => "hit a segmentation fault (SIGSEGV)".to_owned(),
        Some(libc::SIGABRT) => "aborted (SIGABRT)".to_owned(),
        Some(signal) => {
            // SAFETY: `strsignal` returns null, or a C string that lasts until its next call.
            let name = unsafe { libc::strsignal(signal).as_ref().map(|name| CStr::from_ptr(name)) };
            format!(
                "was stopped by signal {signal} ({})",
                name.unwrap_or_default().to_string_lossy()
            )
        }
    }
}

/// Lets [`kill_family`] reach the processes that this command starts.
pub fn start_family(command: &mut Command) {
    command.process_group(0);
}

/// Kills a child that has not been waited for, and what it started: a compiler and its linker.
pub fn kill_family(child: &mut Child) {
    // SAFETY: the child has not been waited for, so the group of that number is still its own.
    unsafe { libc::killpg(child.id() as libc::pid_t, libc::SIGKILL) };
    child.kill().ok();
}

/// Makes a new folder closed to other users.
pub fn keep_private(builder: &mut tempfile::Builder) {
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
}

/// Lets a file be run.
pub fn make_executable(path: &Path) -> io::Result<()> {
    std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))
}
