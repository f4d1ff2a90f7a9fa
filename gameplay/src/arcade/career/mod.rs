//! What the game remembers from run to run. Each file has one `Persistent` resource.

pub mod bookmark;
pub mod feats;
pub mod launch;
pub mod lessons;
pub mod records;
