//! Linux: a context on an EGL device, which needs no display.

use std::sync::Arc;

use anyhow::{Context, anyhow, bail};
use glutin::api::egl::context::PossiblyCurrentContext;
use glutin::api::egl::device::Device;
use glutin::api::egl::display::Display;
use glutin::config::{ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::display::GlDisplay;

use crate::display::screen::{Dialect, create_context, load_functions};

/// A context on an EGL device, which draws only into framebuffers of its own.
pub struct Surfaceless(PossiblyCurrentContext);

impl Surfaceless {
    /// Opens the first device that works, and leaves its context current.
    pub fn open(dialects: &[Dialect]) -> anyhow::Result<(Self, Arc<glow::Context>)> {
        let mut cause = anyhow!("EGL is missing, or lists no device");
        for device in Device::query_devices().into_iter().flatten() {
            match Self::on_device(&device, dialects) {
                Ok(opened) => return Ok(opened),
                Err(error) => cause = error,
            }
        }
        bail!(
            "{cause:#}. Install an EGL driver (Debian: libegl1 libegl-mesa0 libgl1-mesa-dri), \
             or run without --headless"
        )
    }

    fn on_device(
        device: &Device,
        dialects: &[Dialect],
    ) -> anyhow::Result<(Self, Arc<glow::Context>)> {
        let template = ConfigTemplateBuilder::new()
            .with_surface_type(ConfigSurfaceTypes::empty())
            .with_depth_size(0)
            .with_stencil_size(0);
        // SAFETY: no native display or window is passed, and the context is current before
        // its functions are loaded.
        unsafe {
            let display = Display::with_device(device, None)?;
            let config = display.find_configs(template.build())?.next();
            let config = config.context("the EGL device has no colour format")?;
            let context = create_context(&display, &config, None, dialects)?;
            Ok((Self(context.make_current_surfaceless()?), load_functions(&display)))
        }
    }

    pub fn make_current(&self) -> anyhow::Result<()> {
        self.0.make_current_surfaceless().context("the GL context was lost; restart Hotshot")
    }
}
