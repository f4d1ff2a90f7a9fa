//! Makes the draw calls of a batch.

use std::cell::Cell;

use glam::{UVec2, Vec2, uvec2};
use glow::{Context, HasContext};
use hotshot_api::DrawList;
use hotshot_api::abi::Uniform;

use super::pages::Pages;
use super::program::Program;
use super::programs::Programs;
use super::quads::Quads;
use super::texture::{Target, aim, scissor};
use super::triangles::Triangles;
use crate::Letterbox;
use crate::batch::{Look, Mesh, Run, Stage};

/// A framebuffer, or none for the window, and where the field's bottom left corner is on it.
pub type Place = (Option<glow::Framebuffer>, UVec2);

pub struct Painter<'a> {
    pub gl: &'a Context,
    pub pages: &'a Pages,
    pub programs: &'a Programs,
    pub quads: &'a Quads,
    pub triangles: &'a Triangles,
    pub runs: &'a [Run],
    /// The game's.
    pub list: &'a DrawList,
    /// All that is drawn on.
    pub field: Letterbox,
    pub calls: Cell<u32>,
}

impl Painter<'_> {
    /// Sends what is drawn next to a place.
    pub fn aim(&self, (framebuffer, origin): Place) {
        aim(self.gl, framebuffer, origin, self.field.size);
    }

    /// Draws all of a stage on the place aimed at.
    pub fn draw(&self, stage: Stage, (_, origin): Place) {
        let (gl, mut clipped) = (self.gl, None);
        let mut clip_to = |clip: Option<[[u16; 2]; 2]>| {
            if std::mem::replace(&mut clipped, clip) != clip {
                let corners = clip.unwrap_or([[0; 2], [u16::MAX; 2]]);
                let [min, max] =
                    corners.map(|[x, y]| uvec2(x.into(), y.into()).min(self.field.size));
                scissor(gl, origin + min, max.saturating_sub(min));
            }
        };
        for Run { look, is_mesh, range } in self.runs.iter().filter(|run| run.look.stage == stage) {
            let Some(texel) = self.pages.bind(gl, look.page) else { continue };
            let named =
                self.list.shader(look.shader).and_then(|name| self.programs.named(name.as_str()));
            let program = match (named, is_mesh, stage) {
                (Some(program), ..) => program,
                (_, false, _) => &self.programs.projects[0],
                (.., Stage::World | Stage::Hud) => self.programs.shapes(),
                _ => &self.programs.plain,
            };
            clip_to(look.clip);
            self.prepare(program, texel, named.map(|_| self.list.detail(look.uniforms)), look);
            match is_mesh {
                true => self.triangles.draw(gl, range.clone()),
                false => self.quads.draw(gl, range.clone()),
            }
        }
        clip_to(None);
    }

    /// Covers the place aimed at with what was drawn on `source`.
    pub fn cover(&self, source: &Target, program: &Program, uniforms: u16, multiplies: bool) {
        source.texture.bind(self.gl, 0);
        let (texel, look) =
            (self.field.size.as_vec2().recip(), Look { multiplies, ..Look::default() });
        self.prepare(program, texel, Some(self.list.detail(uniforms)), &look);
        self.triangles.draw(self.gl, Mesh::COVER);
    }

    fn prepare(&self, program: &Program, texel: Vec2, games: Option<&[Uniform]>, look: &Look) {
        let hosts = [
            ("records", Vec2::ONE),
            ("field_size", self.field.view),
            ("pixel_size", self.field.scale().recip()),
            ("texel_size", texel),
        ];
        program.select(self.gl, &hosts, games);
        let (new, old) = match look.stage {
            // Lights add up, and ever less as they come near to white.
            Stage::Lights => (glow::ONE, glow::ONE_MINUS_SRC_COLOR),
            _ if look.multiplies => (glow::DST_COLOR, glow::ONE_MINUS_SRC_ALPHA),
            _ => (glow::ONE, glow::ONE_MINUS_SRC_ALPHA),
        };
        // SAFETY: the context is current.
        unsafe {
            self.gl.enable(glow::BLEND);
            self.gl.blend_equation(glow::FUNC_ADD);
            self.gl.blend_func(new, old);
        }
        self.calls.set(self.calls.get() + 1);
    }
}
