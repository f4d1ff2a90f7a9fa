//! The desktop's side of a player: their pads, and where their files are.

mod autosave;
mod folders;
mod opening;
pub mod pads;
mod storage;

pub use autosave::Autosave;
pub use folders::Folders;
pub use opening::Opening;
pub use storage::DiskStorage;
