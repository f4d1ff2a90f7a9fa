//! Makes `log::info!` work in gameplay.
//!
//! Each library has its own copy of the `log` crate, and so starts with no logger. One that gameplay
//! installed in `start` would last only until the next reload.

use std::io::Write;

use log::{LevelFilter, Log, Metadata, Record};

struct Stderr;

/// Prints `info` and above, or the level that `RUST_LOG` names.
pub(crate) fn install() {
    if log::set_logger(&Stderr).is_ok() {
        let level = std::env::var("RUST_LOG").ok().and_then(|level| level.parse().ok());
        log::set_max_level(level.unwrap_or(LevelFilter::Info));
    }
}

impl Log for Stderr {
    fn enabled(&self, _: &Metadata) -> bool {
        true
    }

    fn log(&self, record: &Record) {
        // One write, so that the host's own lines cannot land in the middle of it.
        let line = format!("[{} {}] {}\n", record.level(), record.target(), record.args());
        std::io::stderr().write_all(line.as_bytes()).ok();
    }

    fn flush(&self) {}
}
