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
use crate::art::{ATLAS_WIDTH, Bitmap, Region, SPRITE_FOLDER};
use crate::batch::Batch;
use crate::{Art, Letterbox, Screenshot, View};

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

    /// Draws with this art from now on. A shader that does not compile is reported once, when it
    /// changes; its last good version stays in use, and the rest of the art is taken.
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

    /// The art in use, whose shaders are the last that compiled. It needs no context: after one is
    /// lost, a new renderer made from this draws the same.
    pub fn art(&self) -> Art {
        let programs = self.bloom.programs.iter().chain([&self.quads.program]);
        Art { shaders: programs.flat_map(|it| it.in_use()).collect(), ..self.art.clone() }
    }

    fn upload_sprites(&mut self, art: &Art) -> Result<(), Problem> {
        let height = art.atlas.height();
        // SAFETY: the context is current.
        let limit = unsafe { self.gl.get_parameter_i32(glow::MAX_TEXTURE_SIZE) };
        if i32::from(height.max(ATLAS_WIDTH)) > limit {
            let message = format!(
                "the sprites need a texture of {ATLAS_WIDTH} x {height} pixels; this GL driver's \
                 limit is {limit} a side. Scale some down"
            );
            return Err(Problem::new(Path::new(SPRITE_FOLDER), message));
        }
        let old = std::mem::replace(&mut self.art.atlas, art.atlas.clone());
        self.batch.pictures.cuts.max_height = limit.try_into().ok();
        self.batch.pictures.cuts.clear();
        if !self.grow_atlas(height) {
            art.atlas.changed_since(&old).for_each(|it| self.upload(it.region, &it.bitmap));
        }
        Ok(())
    }

    /// Makes the texture this tall, if it is shorter, and says so. Only the sprites are put back.
    fn grow_atlas(&mut self, height: u16) -> bool {
        let grows = u32::from(height) > self.atlas.size.y;
        if grows {
            self.atlas.resize(&self.gl, uvec2(ATLAS_WIDTH.into(), height.into()));
            self.batch.glyphs.clear();
            self.batch.pictures.cuts.clear();
            self.art.atlas.sprites().for_each(|it| self.upload(it.region, &it.bitmap));
        }
        grows
    }

    fn upload(&self, region: Region, bitmap: &Bitmap) {
        let Region { origin, size } = region.with_border();
        self.atlas.write(&self.gl, origin, size, bitmap.pixels.as_flattened());
    }

    /// Flattens `view`, and gives GL its quads and whatever texels are new.
    fn prepare(&mut self, view: &View, field: Letterbox) {
        loop {
            self.batch.build(view, &self.art, field.size.as_vec2());
            let heights = self.batch.pictures.cuts.fresh.iter().map(|it| it.0.texture_height());
            if !self.grow_atlas(heights.max().unwrap_or(0)) {
                break;
            }
        }
        for (region, bitmap) in std::mem::take(&mut self.batch.pictures.cuts.fresh) {
            self.upload(region, &bitmap);
        }
        for (region, pixels) in self.batch.glyphs.fresh.drain(..) {
            self.atlas.write(&self.gl, region.origin, region.size, pixels.as_flattened());
        }
        self.atlas.set_crisp(&self.gl, view.is_pixel_art);
        self.quads.upload(&self.gl, &self.batch.records);
    }

    /// Draws `view` in a window of `size` pixels.
    pub fn draw(&mut self, view: &View, size: UVec2) {
        if let Some(field) = view.letterbox(size) {
            self.draw_on(None, view, field);
        }
    }

    /// Draws `view` aside, as a window of `size` pixels would show it.
    pub fn capture(&mut self, view: &View, size: UVec2) -> anyhow::Result<Screenshot> {
        let field = view.letterbox(size).context("cannot take a screenshot of no size")?;
        self.capture.begin(&self.gl, size);
        self.draw_on(Some(self.capture.framebuffer), view, field);
        let pixels = self.capture.read(&self.gl);
        self.capture.texture.resize(&self.gl, UVec2::ONE);
        Ok(Screenshot { size, pixels: pixels? })
    }

    /// Draws `view` on a framebuffer, or on the window if there is none, and leaves that bound.
    pub fn draw_on(&mut self, output: Option<glow::Framebuffer>, view: &View, field: Letterbox) {
        self.prepare(view, field);
        let gl = &*self.gl;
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
            calls += self.quads.draw(gl, 0..self.batch.blooming, &self.atlas, field);
            calls += self.bloom.finish(gl, look.bloom, output, field);
            left.start = self.batch.blooming;
        } else {
            aim(gl, output, field.origin, field.size);
            clear(gl, look.background);
        }
        calls += self.quads.draw(gl, left, &self.atlas, field);
        // SAFETY: the context is current.
        unsafe { gl.disable(glow::SCISSOR_TEST) };
        self.draw_calls = calls;
    }
}
