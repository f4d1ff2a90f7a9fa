//! Cargo: running it, learning what it read and told rustc, and catching it where it goes by dates.

pub mod dependencies;
mod report;
pub mod settings;
pub mod sources;
mod unit;
mod wrapper;

pub use report::{Report, build_command, cargo_in};
pub use wrapper::{Wrapper, wrap_compiler};
