//! Screenshots with no window.

use std::path::Path;

use anyhow::anyhow;
use glam::UVec2;
use hotshot_render::{Art, Renderer, Screenshot, View, window_size};
use hotshot_world::Problem;

use super::surfaceless::Surfaceless;
use super::{Dialect, Screen};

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

    /// Says why not, if this machine cannot draw without a window.
    pub fn check_gl() -> anyhow::Result<()> {
        Surfaceless::open(Dialect::ALL).map(drop)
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

    fn shoot(&mut self, view: &View) -> anyhow::Result<Screenshot> {
        self.capture(view, window_size(view.size()))
    }
}
