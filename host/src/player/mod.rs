//! The player: their controls, and the options, scores and saves that are kept for them.

pub mod input;
mod options;
mod profile;
mod scores;
mod stored;
#[cfg(test)]
mod tests;

pub use profile::{Folders, Profile, data_folder};
