//! Hotshot's pool memory, data files, migration, saves, replays and history. No window and no GL, so
//! gameplay's tests use it too.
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
mod history;
mod input_bytes;
mod migrate;
mod problem;
mod replay;
mod sandbox;
mod save;
pub mod schema;
mod state;
mod text_file;
mod toml_file;
mod wire;

pub use atomic_file::write_atomically;
pub use block::Block;
pub use blueprint::{Blueprint, PrefabPlan};
pub use catalog::Catalog;
pub use frame::Frame;
pub use history::{History, Mark, MarkKind};
pub use migrate::{Migrated, migrate};
pub use problem::{Problem, unknown};
pub use replay::{Cue, Divergence, Recorder, Replay};
pub use sandbox::Sandbox;
pub use state::{NonFinite, State};
pub use text_file::{read_bytes, read_text};
pub use toml_file::{Step, TomlFile};
