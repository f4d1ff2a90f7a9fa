//! Hotshot's pool memory, data files and migration. No window and no GL, so gameplay's tests use it too.

mod atomic_file;
mod frame;
mod problem;
mod text_file;
mod toml_file;

pub use atomic_file::write_atomically;
pub use frame::Frame;
pub use problem::{Problem, unknown};
pub use text_file::{read_bytes, read_text};
pub use toml_file::{Step, TomlFile};
