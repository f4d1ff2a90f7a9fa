//! The pictures of glyphs. Where they go is decided in the world crate, which also measures.

mod color;
mod ink;
mod outline;
mod stamps;

pub(super) use ink::Ink;
pub(super) use stamps::{Key, Stamps};
