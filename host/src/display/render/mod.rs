//! Turns draw lists into pixels.
//!
//! [`Art`] reads the files, `batch` and `text` turn a [`View`] into one list of quads, and
//! [`Renderer`] draws that list. Only `gl` and [`Offscreen`] touch OpenGL.

mod art;
mod batch;
#[cfg(test)]
mod camera_tests;
mod context;
mod gl;
mod letterbox;
mod offscreen;
mod screen;
#[cfg(test)]
mod tests;
mod text;

pub use art::Art;
pub use batch::{Batch, MAX_QUADS};
pub(crate) use context::{Dialect, create_context, load_functions};
pub use gl::Renderer;
pub use letterbox::{Letterbox, text_units, window_size};
pub use offscreen::Offscreen;
pub use screen::{Screen, Screenshot, View};
pub use text::{LINE_HEIGHT, MONO_ADVANCE};
