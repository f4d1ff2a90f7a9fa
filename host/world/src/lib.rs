//! Hotshot's pool memory, data files and migration. No window and no GL, so gameplay's tests use it too.
//!
//! ```text
//! library -> Schema -+
//!                    +-> Catalog -> Blueprint -> State <-> Block <-> library
//! assets/*.toml -----+                 |           ^
//!                                      +- migrate -+
//! ```

#![deny(missing_docs)]

mod atomic_file;
mod block;
mod blueprint;
mod catalog;
mod frame;
mod migrate;
mod problem;
mod sandbox;
pub mod schema;
mod state;
mod text_file;
mod toml_file;

pub use atomic_file::write_atomically;
pub use block::Block;
pub use blueprint::{Blueprint, PrefabPlan};
pub use catalog::Catalog;
pub use frame::Frame;
pub use migrate::{Migrated, migrate};
pub use problem::{Problem, unknown};
pub use sandbox::Sandbox;
pub use state::{NonFinite, State};
pub use text_file::{read_bytes, read_text};
pub use toml_file::{Step, TomlFile};
