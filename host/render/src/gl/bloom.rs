//! Makes bright things bleed light, with three small passes and two plain copies.
//!
//! It works from the finished scene, so it costs the same however many quads there are.

use anyhow::Error;
use glam::{UVec2, Vec2};
use glow::{Context, HasContext};

use super::painter::{Painter, Place};
use super::program::Program;
use super::texture::Target;
use crate::text_units;

/// The longest side of the light's texture, which only an odd shape of view comes near.
const MAX_SIDE: u32 = 1024;
/// The most samples along a side of one of its texels.
const MAX_SAMPLES: u32 = 8;

pub struct Bloom {
    light: Target,
    half_blurred: Target,
    /// Empty, but a core context draws nothing without one.
    vertex_array: glow::VertexArray,
}

impl Bloom {
    pub fn new(gl: &Context) -> anyhow::Result<Self> {
        Ok(Self {
            light: Target::new(gl)?,
            half_blurred: Target::new(gl)?,
            // SAFETY: the context is current.
            vertex_array: unsafe { gl.create_vertex_array() }.map_err(Error::msg)?,
        })
    }

    /// Puts `scene` and its light on `output`.
    pub fn finish(&mut self, painter: &Painter, scene: &Target, output: Place) {
        let (gl, field, [_, bright, blur, copy]) =
            (painter.gl, painter.field, &painter.programs.projects);
        let pass = |program: &Program, source: &Target, uniforms: &[(&str, Vec2)]| {
            source.texture.bind(gl, 0);
            program.select(gl, uniforms, None);
            // SAFETY: the context is current, and no buffer is read.
            unsafe {
                gl.bind_vertex_array(Some(self.vertex_array));
                gl.draw_arrays(glow::TRIANGLES, 0, 6);
            }
            painter.calls.set(painter.calls.get() + 1);
        };
        // The same in any window, so that light spreads equally far in all of them.
        let size = (text_units(field.view) / 4.0).round().as_uvec2().min(UVec2::splat(MAX_SIDE));
        let texel = size.as_vec2().recip();
        let samples = ((field.size.x + size.x) / (2 * size.x)).clamp(1, MAX_SAMPLES);
        let shrink = [("stride", texel / samples as f32), ("samples", Vec2::splat(samples as f32))];

        // SAFETY: the context is current.
        unsafe { gl.disable(glow::BLEND) };
        self.light.begin(gl, size);
        pass(bright, scene, &shrink);
        self.half_blurred.begin(gl, size);
        pass(blur, &self.light, &[("stride", texel * Vec2::X), ("gain", Vec2::ONE)]);
        self.light.begin(gl, size);
        pass(
            blur,
            &self.half_blurred,
            &[("stride", texel * Vec2::Y), ("gain", Vec2::splat(painter.list.bloom))],
        );
        painter.aim(output);
        pass(copy, scene, &[]);
        // SAFETY: the context is current.
        unsafe {
            // Less is added where the scene is already bright, so a hull keeps its detail.
            gl.enable(glow::BLEND);
            gl.blend_equation(glow::FUNC_ADD);
            gl.blend_func(glow::ONE, glow::ONE_MINUS_SRC_COLOR);
            pass(copy, &self.light, &[]);
            // Software GL would leave its fast path wherever the HUD's quads join these copies.
            gl.flush();
        }
    }
}
