//! Draws a view: the world, its lights, bloom and screen shaders, the HUD, and what the host adds.

use std::sync::Arc;

use anyhow::Context as _;
use glam::UVec2;
use glow::{Context, HasContext};
use hotshot_world::Problem;

use super::bloom::Bloom;
use super::pages::Pages;
use super::painter::{Painter, Place};
use super::programs::Programs;
use super::quads::Quads;
use super::texture::{Target, aim, clear};
use super::triangles::Triangles;
use crate::batch::{Batch, Stage};
use crate::{Art, Letterbox, Screenshot, View};

/// Below this quality, bloom is skipped.
const BLOOM_QUALITY: f32 = 0.5;

/// Draws views on a GL context. It sets the state that it needs in every frame, so other painters
/// can share the context.
pub struct Renderer {
    /// Why some of a game's own shaders did not compile at the start.
    pub left_out: Vec<Problem>,
    gl: Arc<Context>,
    art: Art,
    pages: Pages,
    programs: Programs,
    batch: Batch,
    quads: Quads,
    triangles: Triangles,
    bloom: Bloom,
    lights: Target,
    /// What a pass reads, and what it draws on unless it is the last.
    scenes: [Target; 2],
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
            left_out: Vec::new(),
            art: art.clone(),
            pages: Pages::new(&gl),
            programs: Programs::default(),
            triangles: Triangles::new(&gl)?,
            lights: Target::new(&gl)?,
            scenes: [Target::new(&gl)?, Target::new(&gl)?],
            batch: Batch::default(),
            quads: Quads::new(&gl)?,
            bloom: Bloom::new(&gl)?,
            capture: Target::new(&gl)?,
            quality: 1.0,
            draw_calls: 0,
            gl,
        };
        let Self { gl, pages, programs, left_out, .. } = &mut renderer;
        programs.update(gl, art)?;
        // A game can start without these, and they can be mended while it runs.
        *left_out = programs.update_named(gl, art);
        left_out.iter().for_each(|problem| log::warn!("{problem}"));
        pages.write(gl, art.atlas.sprites().map(|it| (it.region, &it.bitmap)));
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
        let (gl, old) = (&*self.gl, std::mem::replace(&mut self.art, art.clone()));
        if art.fonts != old.fonts {
            self.batch.forget_fonts();
        }
        self.batch.pictures.cuts.clear();
        self.pages.retain(gl, |page| art.atlas.room.uses(page));
        self.pages.write(gl, art.atlas.changed_since(&old.atlas).map(|it| (it.region, &it.bitmap)));
        let named = self.programs.update_named(gl, art).into_iter().next();
        self.programs.update(gl, art).and(named.map_or(Ok(()), Err))
    }

    /// The art in use, whose shaders are the last that compiled. It needs no context: after one is
    /// lost, a new renderer made from this draws the same.
    pub fn art(&self) -> Art {
        let mut art = self.art.clone();
        art.shaders.extend(self.programs.in_use());
        art
    }

    /// Flattens `view`, and gives GL its quads, its triangles and whatever texels are new.
    fn prepare(&mut self, view: &View, field: Letterbox) {
        let Self { gl, batch, .. } = self;
        batch.build_within(
            view,
            &self.art,
            field.size.as_vec2(),
            field.around.map(|it| it.as_vec2()),
        );
        let fresh = [&mut batch.pictures.cuts.fresh, &mut batch.stamps.fresh].map(std::mem::take);
        self.pages.write(gl, fresh.iter().flatten().map(|(region, bitmap)| (*region, bitmap)));
        self.pages.set_crisp(gl, view.is_pixel_art);
        self.quads.upload(gl, &batch.out.records);
        self.triangles.upload(gl, &batch.out.mesh);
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
        let Self { gl, pages, programs, quads, triangles, lights, scenes, .. } = self;
        let (list, runs, field) = (&*view.game.list, &self.batch.out.runs, field.whole());
        let calls = Default::default();
        let painter = Painter { gl, pages, programs, quads, triangles, runs, list, field, calls };
        // SAFETY: the context is current.
        unsafe { gl.enable(glow::SCISSOR_TEST) };
        if field.size != field.window {
            aim(gl, output, UVec2::ZERO, field.window);
            clear(gl, [0; 4]);
        }
        let is_lit = list.ambient[3] > 0 || runs.iter().any(|run| run.look.stage == Stage::Lights);
        if is_lit {
            lights.begin(gl, field.size);
            clear(gl, list.ambient);
            painter.draw(Stage::Lights, (Some(lights.framebuffer), UVec2::ZERO));
        }

        // Bloom and each screen shader read one scene and draw the next. The last is the output.
        let blooms = list.bloom > 0.0 && self.quality >= BLOOM_QUALITY;
        let mut left = usize::from(blooms) + list.passes().len();
        scenes.iter_mut().take(left).for_each(|scene| scene.begin(gl, field.size));
        let scene = |left: usize| &scenes[(left + 1) % 2];
        let place = |left: usize| -> Place {
            if left == 0 {
                (output, field.origin)
            } else {
                (Some(scene(left).framebuffer), UVec2::ZERO)
            }
        };
        painter.aim(place(left));
        clear(gl, list.background);
        painter.draw(Stage::World, place(left));
        if is_lit {
            painter.cover(lights, &programs.plain, 0, true);
        }
        if blooms {
            self.bloom.finish(&painter, scene(left), place(left - 1));
            left -= 1;
        }
        for (has_hud, next) in [(false, Stage::Hud), (true, Stage::Host)] {
            for pass in list.passes().iter().filter(|pass| (pass.has_hud != 0) == has_hud) {
                let program = programs.named(pass.shader.as_str()).unwrap_or(&programs.plain);
                painter.aim(place(left - 1));
                clear(gl, [0; 4]);
                painter.cover(scene(left), program, pass.uniforms, false);
                left -= 1;
            }
            painter.draw(next, place(left));
        }
        // SAFETY: the context is current.
        unsafe { gl.disable(glow::SCISSOR_TEST) };
        self.draw_calls = painter.calls.get();
    }
}
