//! End-to-end tests: the real binary, the real cargo and real libraries, on a scratch project.
//!
//! Those that need X11, Wayland, links or the frames of a crash are for Linux, or for Unix.

mod assets;
#[cfg(target_os = "linux")]
mod backtraces;
mod boundary;
mod command_line;
#[cfg(unix)]
mod differential;
mod drawing;
mod editing;
mod faults;
mod inputs;
#[cfg(target_os = "linux")]
mod inspector;
#[cfg(target_os = "linux")]
mod keyboard;
mod layouts;
mod levels;
mod libraries;
mod not_faults;
#[cfg(any(target_os = "linux", windows))]
mod previews;
mod released;
mod repository;
mod saves;
mod shipping;
#[cfg(target_os = "linux")]
mod soak;
mod time_travel;
mod user_files;
#[cfg(target_os = "linux")]
mod wayland;
#[cfg(target_os = "linux")]
mod web;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod why;
#[cfg(windows)]
mod win32;
#[cfg(target_os = "linux")]
mod windowed;

use hotshot_harness as harness;
