//! Draws a view, in at most seven draw calls.

use std::path::Path;
use std::sync::Arc;

use anyhow::Context as _;
use glam::{UVec2, uvec2};
use glow::{Context, HasContext};
use hotshot_world::Problem;

use super::bloom::Bloom;
use super::quads::Quads;
use super::texture::{Format, Target, Texture, aim, clear};
use crate::display::render::art::{ATLAS_WIDTH, Region, SPRITE_FOLDER};
use crate::display::render::batch::Batch;
use crate::display::render::{Art, Letterbox, Screenshot, View};

/// Below this quality, bloom is skipped.
const BLOOM_QUALITY: f32 = 0.5;

/// Draws views on a GL context. It sets the state that it needs in every frame, so other painters
/// can share the context.
pub struct Renderer {
    gl: Arc<Context>,
    art: Art,
    atlas: Texture,
    batch: Batch,
    quads: Quads,
    bloom: Bloom,
    capture: Target,
    quality: f32,
    draw_calls: u32,
}

impl Renderer {
    /// Compiles the shaders and uploads the sprites.
    ///
    /// # Safety
    ///
    /// The context behind `gl` must be current on this thread now, and at each call of a method.
    pub unsafe fn new(gl: Arc<Context>, art: &Art) -> anyhow::Result<Self> {
        let mut renderer = Self {
            art: Art::default(),
            atlas: Texture::new(&gl, Format::Color)?,
            batch: Batch::default(),
            quads: Quads::new(&gl)?,
            bloom: Bloom::new(&gl)?,
            capture: Target::new(&gl)?,
            quality: 1.0,
            draw_calls: 0,
            gl,
        };
        renderer.set_art(art)?;
        Ok(renderer)
    }

    /// The context's functions.
    pub fn gl(&self) -> &Arc<Context> {
        &self.gl
    }

    /// How many draw calls the last view took.
    pub fn draw_calls(&self) -> u32 {
        self.draw_calls
    }

    /// Sets the effect quality, from 0 to 1.
    pub fn set_quality(&mut self, quality: f32) {
        self.quality = quality;
    }

    /// Takes what changed in `art`. See [`Screen::set_art`](crate::display::render::Screen::set_art).
    pub fn set_art(&mut self, art: &Art) -> Result<(), Problem> {
        let address = |art: &Art| art.fonts.each_ref().map(|font| font.as_ref().map(Arc::as_ptr));
        if address(art) != address(&self.art) {
            self.batch.glyphs.clear();
            self.art.fonts = art.fonts.clone();
        }
        let mut outcome = self.upload_sprites(art);
        for program in self.bloom.programs.iter_mut().chain([&mut self.quads.program]) {
            outcome = outcome.and(program.update(&self.gl, art));
        }
        outcome
    }

    fn upload_sprites(&mut self, art: &Art) -> Result<(), Problem> {
        let size = uvec2(ATLAS_WIDTH.into(), art.atlas.height().into());
        let sprites: Vec<_> = if size.y > self.atlas.size.y {
            // SAFETY: the context is current.
            let limit = unsafe { self.gl.get_parameter_i32(glow::MAX_TEXTURE_SIZE) } as u32;
            if size.max_element() > limit {
                let message = format!(
                    "the sprites need a texture of {} x {} pixels; this GL driver's limit is \
                     {limit} a side. Scale some down",
                    size.x, size.y
                );
                return Err(Problem::new(Path::new(SPRITE_FOLDER), message));
            }
            self.atlas.resize(&self.gl, size);
            self.batch.glyphs.clear();
            art.atlas.sprites().collect()
        } else {
            art.atlas.changed_since(&self.art.atlas).collect()
        };
        for sprite in sprites {
            let Region { origin, size } = sprite.region.with_border();
            self.atlas.write(&self.gl, origin, size, sprite.pixels.as_flattened());
        }
        self.art.atlas = art.atlas.clone();
        Ok(())
    }

    /// Draws `view` in a window of `size` pixels.
    pub fn draw(&mut self, view: &View, size: UVec2) {
        if let Some(field) = Letterbox::new(size) {
            self.draw_on(None, view, field);
        }
    }

    /// Draws `view` aside, as a window of `size` pixels would show it.
    pub fn capture(&mut self, view: &View, size: UVec2) -> anyhow::Result<Screenshot> {
        let field = Letterbox::new(size).context("cannot take a screenshot of no size")?;
        self.capture.begin(&self.gl, size);
        self.draw_on(Some(self.capture.framebuffer), view, field);
        let pixels = self.capture.read(&self.gl);
        self.capture.texture.resize(&self.gl, UVec2::ONE);
        Ok(Screenshot { size, pixels: pixels? })
    }

    /// Draws `view` on a framebuffer, or on the window if there is none, and leaves that bound.
    pub fn draw_on(&mut self, output: Option<glow::Framebuffer>, view: &View, field: Letterbox) {
        let (gl, scale) = (&*self.gl, field.scale());
        self.batch.build(view, &self.art, scale);
        for (region, pixels) in self.batch.glyphs.fresh.drain(..) {
            self.atlas.write(gl, region.origin, region.size, pixels.as_flattened());
        }
        self.quads.upload(gl, &self.batch.records);

        // SAFETY: the context is current.
        unsafe { gl.enable(glow::SCISSOR_TEST) };
        if field.size != field.window {
            aim(gl, output, UVec2::ZERO, field.window);
            clear(gl, [0; 4]);
        }
        let (look, mut left, mut calls) = (&view.game.list, 0..self.batch.records.len(), 0);
        if look.bloom > 0.0 && self.quality >= BLOOM_QUALITY {
            self.bloom.scene.begin(gl, field.size);
            clear(gl, look.background);
            calls += self.quads.draw(gl, 0..self.batch.blooming, &self.atlas, scale);
            calls += self.bloom.finish(gl, look.bloom, output, field);
            left.start = self.batch.blooming;
        } else {
            aim(gl, output, field.origin, field.size);
            clear(gl, look.background);
        }
        calls += self.quads.draw(gl, left, &self.atlas, scale);
        // SAFETY: the context is current.
        unsafe { gl.disable(glow::SCISSOR_TEST) };
        self.draw_calls = calls;
    }
}
