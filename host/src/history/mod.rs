//! Time travel: the recorded past, a stretch of it that repeats, and the paths that lead on from it.
//!
//! Looking at the past changes nothing. The engine keeps the present, and reloads go on reaching
//! it, until play resumes from somewhere else.

mod stretch;
mod timeline;
mod trails;

pub use stretch::Stretch;
pub use timeline::{Past, Recording, Timeline};
pub use trails::{Paths, Trails};
