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
#[cfg_attr(windows, path = "surfaceless/wgl.rs")]
#[cfg_attr(target_vendor = "apple", path = "surfaceless/none.rs")]
#[cfg_attr(not(any(windows, target_vendor = "apple")), path = "surfaceless/egl.rs")]
mod surfaceless;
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
