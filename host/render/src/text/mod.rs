//! Text: `layout` decides where letters go, and `glyphs` keeps their pictures in the atlas.

mod glyphs;
mod layout;

pub(super) use glyphs::Glyphs;
pub use layout::{LINE_HEIGHT, MONO_ADVANCE};
pub(super) use layout::{Typeface, lay_out};
