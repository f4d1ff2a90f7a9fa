//! Turns what gameplay drew into GL calls, on a context that the caller opens.
//!
//! [`Art`] reads the files, `batch` and `text` turn a [`View`] into quads and triangles, and
//! [`Renderer`] draws those. Only `gl` touches OpenGL, and it needs no more than WebGL 2 has.

#![deny(missing_docs)]

mod art;
mod batch;
mod gl;
mod letterbox;
mod quality;
#[cfg(test)]
mod testing;
mod text;
mod view;

pub use art::Art;
pub use batch::Batch;
pub use gl::Renderer;
pub use letterbox::{Letterbox, text_units, window_size};
pub use quality::Governor;
pub use view::{Screenshot, View};
