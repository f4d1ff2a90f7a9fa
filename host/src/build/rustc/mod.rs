//! The compiler without cargo: its command, running it, and what it says.

mod diagnostics;
mod lines;
mod process;
mod recipe;
mod shortcuts;
mod snapshot;

pub use diagnostics::{Diagnostic, Diagnostics};
pub use lines::LineBuild;
pub use process::{Job, Patience};
pub use recipe::{Recipe, build_folder};
pub use shortcuts::{Shortcuts, standard_library};
pub use snapshot::Snapshot;
