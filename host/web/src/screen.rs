//! The canvas, whose GL context may be lost and come back.

use std::sync::Arc;
use std::time::Duration;

use glam::UVec2;
use hotshot_render::{Art, Governor, Renderer, View};
use web_sys::WebGl2RenderingContext;

/// A frame that takes longer has missed the display's turn, on all but the slowest.
const SLOW_FRAME: Duration = Duration::from_millis(22);

#[derive(Default)]
pub struct Screen {
    pub art: Art,
    pub view: View,
    /// In the device's pixels.
    pub size: UVec2,
    /// `None` while there is no context.
    pub renderer: Option<Renderer>,
    governor: Governor,
    last_frame: Duration,
}

impl Screen {
    pub fn attach(&mut self, context: WebGl2RenderingContext) -> Result<(), String> {
        #[expect(clippy::arc_with_non_send_sync, reason = "the desktop shares it with egui")]
        let gl = Arc::new(glow::Context::from_webgl2_context(context));
        // SAFETY: a WebGL context is always current.
        let renderer = unsafe { Renderer::new(gl, &self.art) };
        (self.renderer, self.governor) =
            (Some(renderer.map_err(|error| format!("{error:#}"))?), Governor::default());
        Ok(())
    }

    /// Draws the view. Returns the share of effects that the device can afford, if that has changed.
    pub fn draw(&mut self, now: Duration) -> Option<f32> {
        let renderer = self.renderer.as_mut()?;
        renderer.draw(&self.view, self.size);
        // A page is not told what a frame has cost, only when the next may begin.
        let is_slow = now.saturating_sub(std::mem::replace(&mut self.last_frame, now)) > SLOW_FRAME;
        self.governor.observe(is_slow.into()).inspect(|quality| renderer.set_quality(*quality))
    }
}
