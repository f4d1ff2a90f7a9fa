//! From text and font files to placed glyphs. Gameplay's `measure` and the renderer both come here,
//! and no system font or setting does, so they agree on every machine.

mod breaks;
mod font;
mod fonts;
mod layout;
mod ruler;
mod shape;
#[cfg(test)]
mod tests;

pub use font::Font;
pub use fonts::{FOLDER, Fonts};
pub use layout::{CAP_HEIGHT, Glyph, LINE_HEIGHT, Layout, Spacing};
pub(crate) use ruler::Ruler;
pub use rustybuzz::ttf_parser;
pub use shape::MONO_ADVANCE;
