//! Windows: a context on a window that is never shown.

use std::num::NonZeroIsize;
use std::ptr::{null, null_mut};
use std::sync::Arc;

use anyhow::{Context, anyhow};
use glutin::api::wgl::context::PossiblyCurrentContext;
use glutin::api::wgl::display::Display;
use glutin::api::wgl::surface::Surface;
use glutin::config::ConfigTemplateBuilder;
use glutin::prelude::*;
use glutin::surface::{SurfaceAttributesBuilder, WindowSurface};
use windows_sys::Win32::System::LibraryLoader::GetModuleHandleW;
use windows_sys::Win32::UI::WindowsAndMessaging::{CreateWindowExW, WS_POPUP};
use windows_sys::w;
use winit::raw_window_handle::{Win32WindowHandle, WindowsDisplayHandle};

use crate::display::screen::{Dialect, create_context, load_functions};

/// A context that draws only into framebuffers of its own. Its window lasts as long as the thread.
pub struct Surfaceless(PossiblyCurrentContext, Surface<WindowSurface>);

impl Surfaceless {
    /// Leaves the context current.
    pub fn open(dialects: &[Dialect]) -> anyhow::Result<(Self, Arc<glow::Context>)> {
        Self::on_hidden_window(dialects)
            .map_err(|cause| anyhow!("{cause:#}. Install or update the graphics driver"))
    }

    fn on_hidden_window(dialects: &[Dialect]) -> anyhow::Result<(Self, Arc<glow::Context>)> {
        // SAFETY: the window is of a class that Windows provides, and is never closed. The context
        // is current before its functions are loaded.
        unsafe {
            let (class, program, none) = (w!("STATIC"), GetModuleHandleW(null()), null_mut());
            let window = CreateWindowExW(
                0,
                class,
                null(),
                WS_POPUP,
                0,
                0,
                1,
                1,
                none,
                none,
                program,
                null(),
            );
            let window = NonZeroIsize::new(window as isize).context("Windows made no window")?;
            let mut window = Win32WindowHandle::new(window);
            window.hinstance = NonZeroIsize::new(program as isize);
            let window = window.into();

            let display = Display::new(WindowsDisplayHandle::new().into(), Some(window))?;
            let template = ConfigTemplateBuilder::new().compatible_with_native_window(window);
            let config = display.find_configs(template.build())?.next();
            let config = config.context("the driver has no colour format")?;
            let context = create_context(&display, &config, Some(window), dialects)?;
            let one = std::num::NonZeroU32::MIN;
            let attributes =
                SurfaceAttributesBuilder::<WindowSurface>::new().build(window, one, one);
            let surface = display.create_window_surface(&config, &attributes)?;
            Ok((Self(context.make_current(&surface)?, surface), load_functions(&display)))
        }
    }

    pub fn make_current(&self) -> anyhow::Result<()> {
        self.0.make_current(&self.1).context("the GL context was lost; restart Hotshot")
    }
}
