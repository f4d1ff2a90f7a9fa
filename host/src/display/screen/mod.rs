//! What the renderer draws on: GL contexts, with a window or without, and screenshots.

#[cfg(test)]
mod camera_tests;
mod context;
#[cfg(test)]
mod effect_tests;
mod offscreen;
#[cfg_attr(windows, path = "surfaceless/wgl.rs")]
#[cfg_attr(target_vendor = "apple", path = "surfaceless/none.rs")]
#[cfg_attr(not(any(windows, target_vendor = "apple")), path = "surfaceless/egl.rs")]
mod surfaceless;
#[cfg(test)]
#[path = "../../../render/src/testing.rs"]
mod testing;
#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::Context;
use hotshot_render::{Art, Screenshot, View};
use hotshot_world::Problem;

pub(crate) use context::{Dialect, create_context, load_functions};
pub use offscreen::Offscreen;

/// A window, or its stand-in when there is none.
pub trait Screen {
    /// See [`Renderer::set_art`](hotshot_render::Renderer::set_art).
    fn set_art(&mut self, art: &Art) -> Result<(), Problem>;

    /// Draws `view` aside, at this screen's size.
    fn shoot(&mut self, view: &View) -> anyhow::Result<Screenshot>;

    /// Draws `view` into a PNG file.
    fn screenshot(&mut self, view: &View, file: &Path) -> anyhow::Result<()> {
        hotshot_world::write_atomically(file, &self.shoot(view)?.to_png()?)
            .with_context(|| format!("cannot write the screenshot {}", file.display()))
    }
}
