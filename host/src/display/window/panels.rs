//! The window's half of the inspector: it gathers egui's input and paints egui's output.

use std::sync::Arc;

use egui::epaint::ImageDelta;
use egui::{ClippedPrimitive, PlatformOutput, RawInput, Rect, TextureId, ViewportId};
use glam::{UVec2, uvec2};
use hotshot_render::{Letterbox, View};
use winit::event::WindowEvent;
use winit::window::Window;

/// One frame of the inspector, ready to paint.
pub struct PanelFrame {
    pub primitives: Vec<ClippedPrimitive>,
    pub pixels_per_point: f32,
    /// What the panels leave to the game, in points.
    pub room: Rect,
    pub new_textures: Vec<(TextureId, ImageDelta)>,
    pub platform: PlatformOutput,
}

/// Made when the inspector is first opened.
pub struct Panels {
    is_open: bool,
    input: egui_winit::State,
    painter: egui_glow::Painter,
    frame: Option<Box<PanelFrame>>,
}

impl Panels {
    pub fn new(window: &Window, gl: Arc<glow::Context>) -> anyhow::Result<Self> {
        let painter = egui_glow::Painter::new(gl, "", None, false)?;
        // Not the game thread's context, whose lock this thread must never wait for.
        let (context, side) = (egui::Context::default(), Some(painter.max_texture_side()));
        let input = egui_winit::State::new(context, ViewportId::ROOT, window, None, None, side);
        Ok(Self { is_open: false, input, painter, frame: None })
    }

    pub fn open(&mut self, window: &Window) {
        self.is_open = true;
        // While closed it has missed whatever said so.
        self.input.egui_input_mut().focused = window.has_focus();
    }

    /// Whether the event is news to an open inspector.
    pub fn notice(&mut self, window: &Window, event: &WindowEvent) -> bool {
        self.is_open
            && *event != WindowEvent::RedrawRequested
            && self.input.on_window_event(window, event).repaint
    }

    pub fn take_input(&mut self, window: &Window) -> Box<RawInput> {
        Box::new(self.input.take_egui_input(window))
    }

    pub fn set_frame(&mut self, window: &Window, mut frame: Box<PanelFrame>) {
        for (texture, delta) in frame.new_textures.drain(..) {
            self.painter.set_texture(texture, &delta);
        }
        self.input.handle_platform_output(window, std::mem::take(&mut frame.platform));
        self.frame = Some(frame);
    }

    pub fn close(&mut self, window: &Window) {
        self.input.handle_platform_output(window, PlatformOutput::default());
        (self.is_open, self.frame) = (false, None);
    }

    /// The view's place beside the panels, while there are any.
    pub fn field(&self, view: &View, window: UVec2) -> Option<Letterbox> {
        let frame = self.frame.as_ref()?;
        let room = frame.room * frame.pixels_per_point;
        let corner = uvec2(room.left() as u32, window.y.saturating_sub(room.bottom() as u32));
        let inside = view.letterbox(uvec2(room.width() as u32, room.height() as u32))?;
        Some(Letterbox { window, origin: corner + inside.origin, ..inside })
    }

    pub fn paint(&mut self, window: UVec2) {
        if let Some(frame) = &self.frame {
            self.painter.paint_primitives(window.into(), frame.pixels_per_point, &frame.primitives);
        }
    }
}

impl Drop for Panels {
    fn drop(&mut self) {
        self.painter.destroy();
    }
}
