//! The system's window and its GL context.

use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow};
use glam::{UVec2, Vec2};
use glow::HasContext;
use glutin::config::{Config, ConfigTemplateBuilder};
use glutin::context::PossiblyCurrentContext;
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin::surface::{SurfaceAttributesBuilder, SwapInterval, WindowSurface};
use glutin_winit::{DisplayBuilder, GlWindow};
use hotshot_render::{Art, Letterbox, Renderer, View};
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::{Fullscreen, Window};

use super::complaint::without_panics;
use super::panels::Panels;
use super::size::logical_size;
use crate::display::screen::{Dialect, create_context, load_functions};
use crate::platform::{Awake, events_per_notch};

const SIXTIETH: Duration = Duration::from_nanos(1_000_000_000 / 60);

/// Connects to the display.
pub fn connect() -> anyhow::Result<EventLoop<()>> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(all(unix, not(target_vendor = "apple")))
        && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
    {
        anyhow::bail!(
            "cannot open a window: there is no display (neither DISPLAY nor WAYLAND_DISPLAY is \
             set). Start Hotshot from a desktop, or pass --headless"
        );
    }
    without_panics(|| Ok(EventLoop::new()?)).map_err(|cause| {
        anyhow!(
            "cannot open a window: {cause}. Check that DISPLAY or WAYLAND_DISPLAY names a running \
             desktop and that its libraries are installed (Debian: libx11-xcb1 libxcursor1 libxi6 \
             libxkbcommon-x11-0 libwayland-client0), or pass --headless"
        )
    })
}

/// What one frame cost.
pub struct Cost {
    /// The time spent drawing.
    pub drawing: Duration,
    /// The share of a frame's time that it used.
    pub load: f32,
    pub draw_calls: u32,
}

/// An open window. The fields are dropped in this order, which GL needs.
pub struct Surface {
    pub panels: Option<Panels>,
    pub renderer: Renderer,
    context: PossiblyCurrentContext,
    buffers: glutin::surface::Surface<WindowSurface>,
    pub awake: Awake,
    pub window: Window,
    pub events_per_notch: f32,
    /// In physical pixels.
    pub size: UVec2,
    /// The time between the monitor's frames.
    pub period: Duration,
    /// Whether a swap may wait for the monitor.
    vsync: bool,
    /// The view that the window was last given its size for.
    fitted: Vec2,
    /// Whether the option was last for full screen, and whether the window was last seen so.
    wants_fullscreen: bool,
    was_fullscreen: bool,
}

impl Surface {
    pub fn open(event_loop: &ActiveEventLoop, art: &Art, view: Vec2) -> anyhow::Result<Self> {
        let (window, buffers, context) =
            without_panics(|| open_gl(event_loop, view)).map_err(|cause| {
                let packages = match cfg!(target_os = "linux") {
                    true => " (Debian: libgl1 libegl1 libgl1-mesa-dri)",
                    false => "",
                };
                anyhow!(
                    "cannot start OpenGL: {cause}. Install or update the graphics driver\
                     {packages}, or pass --headless"
                )
            })?;
        // SAFETY: the context is current, is the only one on this thread, and stays beside the
        // renderer.
        let (renderer, driver) = unsafe {
            let gl = load_functions(&context.display());
            let driver = gl.get_parameter_string(glow::RENDERER);
            (Renderer::new(gl, art)?, driver)
        };

        // On Wayland a swap that waits for vsync waits for ever while the window is hidden; winit
        // paces redraws there instead. In software the swap is work, which has to be measured.
        let wayland = matches!(window.window_handle()?.as_raw(), RawWindowHandle::Wayland(_));
        let software =
            ["llvmpipe", "softpipe", "SwiftShader"].iter().any(|name| driver.contains(name));
        let vsync = !wayland && !software;
        let interval =
            if vsync { SwapInterval::Wait(NonZeroU32::MIN) } else { SwapInterval::DontWait };
        // If the driver refuses, the window paces itself all the same.
        buffers.set_swap_interval(&context, interval).ok();
        let mut surface = Self {
            panels: None,
            renderer,
            context,
            buffers,
            awake: Awake::default(),
            events_per_notch: events_per_notch(&window),
            window,
            size: UVec2::ZERO,
            period: SIXTIETH,
            vsync,
            fitted: view,
            wants_fullscreen: false,
            was_fullscreen: false,
        };
        surface.resize(<[u32; 2]>::from(surface.window.inner_size()).into());
        Ok(surface)
    }

    pub fn resize(&mut self, size: UVec2) {
        self.size = size;
        if let (Some(width), Some(height)) = (NonZeroU32::new(size.x), NonZeroU32::new(size.y)) {
            self.buffers.resize(&self.context, width, height);
        }
    }

    /// Follows the option when that changes, and otherwise leaves the window as the player has it.
    pub fn set_fullscreen(&mut self, is_wanted: bool) {
        if std::mem::replace(&mut self.wants_fullscreen, is_wanted) != is_wanted {
            self.window.set_fullscreen(is_wanted.then_some(Fullscreen::Borderless(None)));
        }
    }

    /// Whether it fills the monitor, if that has changed by the system's doing.
    pub fn new_fullscreen(&mut self) -> Option<bool> {
        let is_on = self.window.fullscreen().is_some();
        let has_changed = std::mem::replace(&mut self.was_fullscreen, is_on) != is_on;
        (has_changed && std::mem::replace(&mut self.wants_fullscreen, is_on) != is_on)
            .then_some(is_on)
    }

    /// Lets an input method have the keys. Its candidates show in the middle of the window.
    pub fn take_text(&self, is_wanted: bool) {
        self.window.set_ime_allowed(is_wanted);
        let middle = PhysicalPosition::new(self.size.x / 2, self.size.y / 2);
        self.window.set_ime_cursor_area(middle, PhysicalSize::new(1, 1));
    }

    /// Takes the size that suits another view, unless the window fills the monitor.
    pub fn fit(&mut self, view: Vec2) {
        if std::mem::replace(&mut self.fitted, view) != view
            && !self.window.is_maximized()
            && self.window.fullscreen().is_none()
            // Where it takes effect at once, no event follows.
            && let Some(size) = self.window.request_inner_size(logical_size(view, self.window.current_monitor()))
        {
            self.resize(<[u32; 2]>::from(size).into());
        }
    }

    /// Takes the frame rate of the monitor that the window is on now.
    pub fn find_monitor(&mut self) {
        let rate = self.window.current_monitor().and_then(|on| on.refresh_rate_millihertz());
        // Virtual monitors report 0, or nonsense.
        let rate = rate.filter(|rate| (20_000..=1_000_000).contains(rate));
        self.period = rate.map_or(SIXTIETH, |rate| Duration::from_secs(1000) / rate);
    }

    /// Whether the window is minimised or has no area.
    pub fn is_shrunk(&self) -> bool {
        self.size.min_element() == 0 || self.window.is_minimized() == Some(true)
    }

    /// Where the game is drawn.
    pub fn field(&self, view: &View) -> Option<Letterbox> {
        let beside_panels = self.panels.as_ref().and_then(|panels| panels.field(view, self.size));
        beside_panels.or(view.letterbox(self.size))
    }

    /// Returns the inspector's first input, which has the window's size.
    pub fn open_panels(&mut self) -> anyhow::Result<Box<egui::RawInput>> {
        let panels = match &mut self.panels {
            Some(panels) => panels,
            none => none.insert(Panels::new(&self.window, self.renderer.gl().clone())?),
        };
        panels.open(&self.window);
        Ok(panels.take_input(&self.window))
    }

    /// Puts `view` on screen.
    pub fn present(&mut self, view: &View) -> anyhow::Result<Cost> {
        let start = Instant::now();
        if let Some(field) = self.field(view) {
            self.renderer.draw_on(None, view, field);
        }
        if let Some(panels) = &mut self.panels {
            panels.paint(self.size);
        }
        let draw_calls = self.renderer.draw_calls();
        let submitting = start.elapsed();
        if !self.vsync {
            // SAFETY: the context is current.
            unsafe { self.renderer.gl().finish() };
        }
        self.window.pre_present_notify();
        self.buffers.swap_buffers(&self.context).context("cannot draw in the window any more")?;
        let total = start.elapsed();

        // Effects are given up for 60 frames a second, but not for more.
        let load = total.div_duration_f32(self.period.max(SIXTIETH));
        if !self.vsync {
            return Ok(Cost { drawing: total, load, draw_calls });
        }
        // Under vsync, work and waiting look the same: only a missed frame shows a load.
        Ok(Cost { drawing: submitting, load: if load > 1.2 { load } else { 0.0 }, draw_calls })
    }
}

fn open_gl(
    event_loop: &ActiveEventLoop,
    view: Vec2,
) -> anyhow::Result<(Window, glutin::surface::Surface<WindowSurface>, PossiblyCurrentContext)> {
    // Wayland has no primary monitor.
    let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
    let attributes = Window::default_attributes()
        .with_title("Hotshot")
        .with_inner_size(logical_size(view, monitor));
    let template =
        ConfigTemplateBuilder::new().with_alpha_size(0).with_depth_size(0).with_stencil_size(0);
    let (window, config) = DisplayBuilder::new()
        .with_window_attributes(Some(attributes))
        .build(event_loop, template, plainest)
        .map_err(|error| anyhow!("{error}"))?;
    let window = window.context("the system made no window")?;
    let (display, handle) = (config.display(), window.window_handle()?.as_raw());
    let attributes =
        window.build_surface_attributes(SurfaceAttributesBuilder::new().with_srgb(Some(false)))?;
    // SAFETY: the window is open, and `Surface` drops it last.
    let (context, buffers) = unsafe {
        let context = create_context(&display, &config, Some(handle), Dialect::ALL)?;
        (context, display.create_window_surface(&config, &attributes)?)
    };
    let context = context.make_current(&buffers)?;
    Ok((window, buffers, context))
}

/// The format with the fewest extras: in software each of them costs time or memory.
fn plainest(configs: Box<dyn Iterator<Item = Config> + '_>) -> Config {
    let extras = |config: &Config| {
        let transparent = config.supports_transparency() == Some(true);
        // A software compositor takes ten times as long over ten bits a channel.
        let odd_depth = !matches!(
            config.color_buffer_type(),
            Some(glutin::config::ColorBufferType::Rgb { r_size: 8, .. })
        );
        (
            !config.hardware_accelerated(),
            config.num_samples(),
            odd_depth,
            transparent,
            config.depth_size(),
        )
    };
    configs.min_by_key(extras).expect("the driver offers no colour format for a window")
}
