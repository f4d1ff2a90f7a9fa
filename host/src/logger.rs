//! Logs go to stderr, a line each, because stdout belongs to the control protocol.

use std::io::Write;

use log::{Level, LevelFilter, Log, Metadata, Record};

struct Logger;

/// Starts logging.
pub fn install() {
    if log::set_logger(&Logger).is_ok() {
        log::set_max_level(LevelFilter::Info);
    }
}

impl Log for Logger {
    /// What our dependencies log is for their own developers.
    fn enabled(&self, metadata: &Metadata) -> bool {
        [env!("CARGO_CRATE_NAME"), "hotshot_"]
            .iter()
            .any(|ours| metadata.target().starts_with(ours))
    }

    fn log(&self, record: &Record) {
        if !self.enabled(record.metadata()) {
            return;
        }
        let prefix = match record.level() {
            Level::Error => "\x1b[1;31merror\x1b[0m: ",
            Level::Warn => "\x1b[1;33mwarning\x1b[0m: ",
            _ => "",
        };
        // A closed terminal must not stop the game. `anstream` drops the colours where none are shown.
        writeln!(anstream::stderr().lock(), "{prefix}{}", record.args()).ok();
    }

    fn flush(&self) {}
}
