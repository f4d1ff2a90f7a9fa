//! What is on the disk: how a path looks, which paths a build has read, and when one is saved.

mod inputs;
mod look;
mod routes;
mod settle;
mod watcher;

pub use inputs::{Inputs, Reader, Reading};
pub use look::{Look, Tree, digest_of, is_litter};
pub use settle::Saved;
pub use watcher::{Watch, Watcher};
