//! macOS, which has no EGL.

use std::sync::Arc;

use crate::display::screen::Dialect;

/// There is never such a context.
pub enum Surfaceless {}

impl Surfaceless {
    pub fn open(_: &[Dialect]) -> anyhow::Result<(Self, Arc<glow::Context>)> {
        anyhow::bail!("macOS has no EGL; run without --headless")
    }

    pub fn make_current(&self) -> anyhow::Result<()> {
        match *self {}
    }
}
