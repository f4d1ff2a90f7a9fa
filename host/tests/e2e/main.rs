//! End-to-end tests: the real binary, the real cargo and real libraries, on a scratch project.
//!
//! They look at processes through `/proc`, so they are for Linux.

#![cfg(target_os = "linux")]

mod assets;
mod backtraces;
mod command_line;
mod differential;
mod drawing;
mod editing;
mod faults;
mod inputs;
mod inspector;
mod keyboard;
mod layouts;
mod libraries;
mod previews;
mod released;
mod saves;
mod shipping;
mod soak;
mod time_travel;
mod user_files;
mod wayland;
mod windowed;

use hotshot_harness as harness;
