//! Opens a GL context, in the same way with a window and without one.

use std::sync::Arc;

use anyhow::anyhow;
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Version};
use glutin::display::GlDisplay;
use winit::raw_window_handle::RawWindowHandle;

/// A kind of OpenGL that the renderer can use.
#[derive(Clone, Copy, Debug)]
pub enum Dialect {
    /// OpenGL 3.3 core.
    Desktop,
    /// OpenGL ES 3.0.
    Embedded,
}

impl Dialect {
    /// Best first. A driver for Windows that has the second has the first too.
    pub const ALL: &[Self] =
        if cfg!(windows) { &[Self::Desktop] } else { &[Self::Desktop, Self::Embedded] };
}

/// A context in the first of `dialects` that the driver offers.
///
/// # Safety
///
/// `window`, if given, must be an open window.
pub unsafe fn create_context<D: GlDisplay>(
    display: &D,
    config: &D::Config,
    window: Option<RawWindowHandle>,
    dialects: &[Dialect],
) -> anyhow::Result<D::NotCurrentContext> {
    let mut refusals = Vec::new();
    for dialect in dialects {
        let builder = ContextAttributesBuilder::new();
        let builder = match dialect {
            Dialect::Desktop => builder
                .with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))))
                .with_profile(GlProfile::Core),
            Dialect::Embedded => {
                builder.with_context_api(ContextApi::Gles(Some(Version::new(3, 0))))
            }
        };
        // SAFETY: the caller vouches for the window.
        match unsafe { display.create_context(config, &builder.build(window)) } {
            Ok(context) => return Ok(context),
            Err(error) => refusals.push(error.to_string()),
        }
    }
    refusals.dedup();
    Err(anyhow!("the driver offers neither OpenGL 3.3 nor OpenGL ES 3: {}", refusals.join("; ")))
}

/// The GL functions of the current context.
///
/// # Safety
///
/// A context of `display` must be current on this thread.
pub unsafe fn load_functions(display: &impl GlDisplay) -> Arc<glow::Context> {
    // SAFETY: a context is current, and the addresses come from its own display.
    Arc::new(unsafe {
        glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name))
    })
}
