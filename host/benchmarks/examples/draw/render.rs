//! The host's own renderer, without the parts that open a context.

#![allow(dead_code, unused_imports, private_interfaces, reason = "the host uses more of them")]
#![allow(clippy::wrong_self_convention, reason = "clippy spares them where they are public")]

#[path = "../../../src/render/art/mod.rs"]
mod art;
#[path = "../../../src/render/batch.rs"]
mod batch;
#[path = "../../../src/render/gl/mod.rs"]
mod gl;
#[path = "../../../src/render/letterbox.rs"]
mod letterbox;
#[path = "../../../src/render/screen.rs"]
mod screen;
#[path = "../../../src/render/text/mod.rs"]
mod text;

pub use art::Art;
pub use batch::Batch;
pub use gl::Renderer;
pub use letterbox::Letterbox;
pub use screen::{Screenshot, View};
