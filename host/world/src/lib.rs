//! Hotshot's pool memory, data files, migration, saves, replays and history. No window and no GL, so
//! gameplay's tests use it too.
//!
//! ```text
//! library -> Schema -+
//!                    +-> Catalog -> Blueprint -> State <-> Block <-> library
//! assets/*.toml -----+                 |           ^
//!                                      +- migrate -+
//! ```
//!
//! A [`Simulation`] puts these together, and holds the rules of time and of reloading.

#![deny(missing_docs)]

mod answers;
mod audible;
mod block;
mod blueprint;
mod catalog;
#[cfg(not(target_family = "wasm"))]
mod disk;
mod files;
pub mod folder;
mod formats;
mod frame;
mod history;
mod input_bytes;
pub mod levels;
mod memory;
mod migrate;
mod misses;
pub mod names;
mod problem;
mod progress;
pub mod schema;
mod simulation;
pub mod sprites;
mod state;
pub mod text;
mod toml_file;

pub use answers::Answers;
pub use audible::Audible;
pub use block::Block;
pub use blueprint::{Blueprint, PrefabPlan};
pub use catalog::{Catalog, Failing, GameFile, Tweak};
#[cfg(not(target_family = "wasm"))]
pub use disk::{Disk, Recorder, Sandbox, clear_half_written, write_atomically};
pub use files::{Files, Table};
pub use formats::wire::MAX_BYTES as MAX_STORED_BYTES;
pub use formats::{Cue, Divergence, Replay, ReplayWriter, Unreadable};
pub use frame::Frame;
pub use history::{
    Author, Condition, Curve, Gauge, History, Mark, MarkKind, Recording, Subject, Timeline,
};
pub use migrate::{Lineage, Migrated, migrate};
pub use misses::{Miss, Misses};
pub use problem::{Problem, unknown};
pub use progress::Progress;
pub use simulation::{
    Archive, Average, Change, Code, Engine, Event, Fault, FaultKind, Games, Incident, Loader, Mode,
    Past, Playback, Refusal, Run, Setup, Simulation, StackFrame, Stretch, Suspect, Swapped,
    Timings, Until,
};
pub use state::{NonFinite, Spot, State};
pub use toml_file::{Step, TomlFile};
