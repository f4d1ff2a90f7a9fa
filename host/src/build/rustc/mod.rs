//! The compiler without cargo: its command, running it, and what it says.

mod dependencies;
mod diagnostics;
mod lines;
mod maths;
mod process;
mod recipe;
mod shortcuts;
mod snapshot;

pub use dependencies::{Dependencies, Dependency};
pub use diagnostics::{Diagnostic, Diagnostics};
pub use lines::LineBuild;
pub use maths::{MATHS_METHODS, steady_maths};
pub use process::{Job, Patience};
pub use recipe::{Recipe, build_folder};
pub use shortcuts::{Shortcuts, in_standard_library, rust_lld};
pub use snapshot::Snapshot;
