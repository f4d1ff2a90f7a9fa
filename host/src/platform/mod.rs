//! What the host needs from the operating system and std does not offer.

mod awake;
#[cfg(windows)]
mod console;
mod home;
#[cfg(unix)]
mod interrupted;
#[cfg(unix)]
mod last_act;
#[cfg(target_os = "linux")]
mod layout;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod trap;
#[cfg(unix)]
mod unix;
mod wheel;
#[cfg(windows)]
mod windows;

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};

pub use awake::Awake;
#[cfg(windows)]
pub use console::*;
pub use home::Home;
#[cfg(unix)]
pub use last_act::*;
#[cfg(target_os = "linux")]
pub use layout::keyboard_layout;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
pub use trap::trap_writes;
#[cfg(unix)]
pub use unix::*;
pub use wheel::events_per_notch;
#[cfg(windows)]
pub use windows::*;

/// Whether the watcher is told when a writer closes a file.
pub const REPORTS_CLOSED_FILES: bool = cfg!(target_os = "linux");

/// Whether the system watches each folder by itself. Elsewhere one watch covers a whole tree, and
/// many small ones do harm: Windows will not rename a folder that has a watched one inside it.
pub const WATCHES_FOLDERS_SINGLY: bool = cfg!(target_os = "linux");

/// Whether a program is signed as it is linked, so that it will not start once a byte has changed.
pub const SIGNS_PROGRAMS: bool = cfg!(target_vendor = "apple");

/// Whether a process that crashes or hangs can say where it was.
pub const HAS_LAST_ACT: bool = cfg!(unix);

/// Whether [`trap_writes`] sees any. It needs a processor that a program can tell to take one step.
pub const HAS_WRITE_TRAPS: bool = cfg!(all(target_os = "linux", target_arch = "x86_64"));

/// Here nothing is trapped.
///
/// # Safety
///
/// None is needed.
#[cfg(not(all(target_os = "linux", target_arch = "x86_64")))]
pub unsafe fn trap_writes<T>(
    _memory: std::ops::Range<usize>,
    _look: fn() -> Vec<std::ops::Range<usize>>,
    run: impl FnOnce() -> T,
) -> T {
    run()
}

/// Whether a patch can be linked and loaded in the way that previews do it.
pub const HAS_PREVIEWS: bool =
    cfg!(any(all(target_os = "linux", target_env = "gnu"), target_env = "msvc"));

/// Lets this thread, and the processes that it starts, have a core only when nothing else wants it.
#[cfg(not(windows))]
pub fn lower_priority() {
    #[cfg(target_os = "linux")]
    // SAFETY: the pointer is to a whole `sched_param`, and zeros are what this policy wants in it.
    unsafe {
        libc::sched_setscheduler(0, libc::SCHED_IDLE, &std::mem::zeroed())
    };
}

/// Keeps a long job from outliving the thread that starts it, even if the host is killed.
pub fn end_with_this_thread(_command: &mut std::process::Command) {
    #[cfg(target_os = "linux")]
    // SAFETY: between fork and exec, this makes one system call.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(_command, || {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            Ok(())
        })
    };
}

/// The character on each key that has one.
pub type Layout = HashMap<winit::keyboard::KeyCode, char>;

/// Here the window learns each key as it is pressed.
#[cfg(not(target_os = "linux"))]
pub fn keyboard_layout() -> Option<Layout> {
    None
}

/// A path by which others can start this very program, though its file be gone or replaced.
pub fn running_program() -> Option<PathBuf> {
    cfg!(target_os = "linux").then(|| format!("/proc/{}/exe", std::process::id()).into())
}

/// A file for two processes to map, in `folder`.
#[cfg_attr(
    target_os = "linux",
    expect(dead_code, reason = "Linux has files with no disk behind them")
)]
fn file_on_disk(folder: &Path) -> std::io::Result<(File, PathBuf)> {
    let path = folder.join("block");
    Ok((File::options().read(true).write(true).create_new(true).open(&path)?, path))
}

/// The time since the first call.
pub fn now() -> std::time::Duration {
    use std::sync::LazyLock;
    use std::time::Instant;

    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}
