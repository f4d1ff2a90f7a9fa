//! The GL calls.
//!
//! Everything here is reached through a [`Renderer`], whose maker promises that its context is
//! current; the `SAFETY` notes rest on that. GL objects last as long as the context, unless they
//! are replaced.

mod bloom;
mod pages;
mod painter;
mod program;
mod programs;
mod quads;
mod renderer;
mod shader_log;
mod texture;
mod triangles;

pub use renderer::Renderer;
