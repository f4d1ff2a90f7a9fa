//! The host's own renderer, without the parts that open a context.

#![allow(dead_code, unused_imports, private_interfaces, reason = "the host uses more of them")]
#![allow(clippy::wrong_self_convention, reason = "clippy spares them where they are public")]

#[path = "../../../src/display/render/art/mod.rs"]
mod art;
#[path = "../../../src/display/render/batch.rs"]
mod batch;
#[path = "../../../src/display/render/gl/mod.rs"]
mod gl;
#[path = "../../../src/display/render/letterbox.rs"]
mod letterbox;
#[path = "../../../src/display/render/screen.rs"]
mod screen;
#[path = "../../../src/display/render/text/mod.rs"]
mod text;

pub use art::Art;
pub use batch::Batch;
pub use gl::Renderer;
pub use letterbox::Letterbox;
pub use screen::{Screenshot, View};
