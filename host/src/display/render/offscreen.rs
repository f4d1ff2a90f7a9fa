//! Screenshots with no window.

use std::path::Path;

use anyhow::anyhow;
use glam::UVec2;
use hotshot_world::Problem;

use self::platform::Surfaceless;
use super::{Art, Dialect, Renderer, Screen, Screenshot, View, window_size};

/// A screen of a new window's size that needs no display. It opens GL at the first screenshot.
pub struct Offscreen {
    art: Art,
    /// The art at the start, whose shaders stand in for any that broke before GL was opened.
    first_art: Option<Art>,
    pub(super) dialects: &'static [Dialect],
    open: Option<(Renderer, Surfaceless)>,
}

impl Offscreen {
    /// A screen that has not touched GL yet.
    pub fn new(art: &Art) -> Self {
        Self { art: art.clone(), first_art: Some(art.clone()), dialects: Dialect::ALL, open: None }
    }

    /// Draws `view` as a window of this size would show it.
    pub fn capture(&mut self, view: &View, size: UVec2) -> anyhow::Result<Screenshot> {
        self.renderer()?.capture(view, size)
    }

    /// The renderer, with its context opened and made current.
    pub fn renderer(&mut self) -> anyhow::Result<&mut Renderer> {
        let (renderer, context) = match &mut self.open {
            Some(open) => open,
            closed => {
                let (context, gl) = Surfaceless::open(self.dialects).map_err(|error| {
                    anyhow!("cannot take a screenshot without a window: {error:#}")
                })?;
                // SAFETY: the context is current, stays beside the renderer, and is made current
                // again before each use.
                let create = |art| unsafe { Renderer::new(gl.clone(), art) };
                let renderer = create(&self.art).or_else(|error| {
                    let Some(Ok(mut renderer)) = self.first_art.as_ref().map(create) else {
                        return Err(error);
                    };
                    if let Err(problem) = renderer.set_art(&self.art) {
                        log::warn!("{problem}");
                    }
                    Ok(renderer)
                })?;
                self.first_art = None;
                closed.insert((renderer, context))
            }
        };
        context.make_current()?;
        Ok(renderer)
    }
}

impl Screen for Offscreen {
    fn set_art(&mut self, art: &Art) -> Result<(), Problem> {
        self.art = art.clone();
        let Some((renderer, context)) = &mut self.open else { return Ok(()) };
        context.make_current().map_err(|error| Problem::new(Path::new("shaders"), error))?;
        renderer.set_art(art)
    }

    fn screenshot(&mut self, view: &View, file: &Path) -> anyhow::Result<()> {
        self.capture(view, window_size(view.size()))?.save(file)
    }
}

#[cfg(not(target_vendor = "apple"))]
mod platform {
    use std::sync::Arc;

    use anyhow::{Context, anyhow, bail};
    use glutin::api::egl::context::PossiblyCurrentContext;
    use glutin::api::egl::device::Device;
    use glutin::api::egl::display::Display;
    use glutin::config::{ConfigSurfaceTypes, ConfigTemplateBuilder};
    use glutin::display::GlDisplay;

    use crate::display::render::{Dialect, create_context, load_functions};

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
}

#[cfg(target_vendor = "apple")]
mod platform {
    use std::sync::Arc;

    use crate::display::render::Dialect;

    /// macOS has no EGL, so there is never such a context.
    pub enum Surfaceless {}

    impl Surfaceless {
        pub fn open(_: &[Dialect]) -> anyhow::Result<(Self, Arc<glow::Context>)> {
            anyhow::bail!("macOS has no EGL; run without --headless")
        }

        pub fn make_current(&self) -> anyhow::Result<()> {
            match *self {}
        }
    }
}
