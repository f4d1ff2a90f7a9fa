//! Makes bright things bleed light, with three small passes and two plain copies.
//!
//! It works from the finished scene, so it costs the same however many quads there are.

use anyhow::Error;
use glam::{UVec2, Vec2};
use glow::{Context, HasContext};

use super::program::Uniform::{Float, Int, Pair};
use super::program::{Program, Uniform};
use super::texture::{Target, aim};
use crate::{Letterbox, text_units};

/// The longest side of the light's texture, which only an odd shape of view comes near.
const MAX_SIDE: u32 = 1024;
/// The most samples along a side of one of its texels.
const MAX_SAMPLES: u32 = 8;

pub struct Bloom {
    /// Where the scene is drawn first.
    pub scene: Target,
    light: Target,
    half_blurred: Target,
    /// Bright, blur and copy.
    pub programs: [Program; 3],
    /// Empty, but a core context draws nothing without one.
    vertex_array: glow::VertexArray,
}

impl Bloom {
    pub fn new(gl: &Context) -> anyhow::Result<Self> {
        Ok(Self {
            scene: Target::new(gl)?,
            light: Target::new(gl)?,
            half_blurred: Target::new(gl)?,
            programs: ["bright.frag", "blur.frag", "copy.frag"]
                .map(|fragment| Program::new("screen.vert", fragment)),
            // SAFETY: the context is current.
            vertex_array: unsafe { gl.create_vertex_array() }.map_err(Error::msg)?,
        })
    }

    /// Puts the scene and its light on the field of `output`. Returns the number of draw calls.
    pub fn finish(
        &mut self,
        gl: &Context,
        strength: f32,
        output: Option<glow::Framebuffer>,
        field: Letterbox,
    ) -> u32 {
        let [bright, blur, copy] = &self.programs;
        let mut calls = 0;
        let mut pass = |program: &Program, source: &Target, uniforms: &[(&str, Uniform)]| {
            source.texture.bind(gl, 0);
            program.select(gl, uniforms);
            // SAFETY: the context is current, and no buffer is read.
            unsafe {
                gl.bind_vertex_array(Some(self.vertex_array));
                gl.draw_arrays(glow::TRIANGLES, 0, 6);
            }
            calls += 1;
        };
        // The same in any window, so that light spreads equally far in all of them.
        let size = (text_units(field.view) / 4.0).round().as_uvec2().min(UVec2::splat(MAX_SIDE));
        let texel = size.as_vec2().recip();
        let samples = ((field.size.x + size.x) / (2 * size.x)).clamp(1, MAX_SAMPLES);
        let shrink = [("stride", Pair(texel / samples as f32)), ("samples", Int(samples as i32))];

        // SAFETY: the context is current.
        unsafe { gl.disable(glow::BLEND) };
        self.light.begin(gl, size);
        pass(bright, &self.scene, &shrink);
        self.half_blurred.begin(gl, size);
        pass(blur, &self.light, &[("stride", Pair(texel * Vec2::X)), ("gain", Float(1.0))]);
        self.light.begin(gl, size);
        pass(
            blur,
            &self.half_blurred,
            &[("stride", Pair(texel * Vec2::Y)), ("gain", Float(strength))],
        );
        aim(gl, output, field.origin, field.size);
        pass(copy, &self.scene, &[]);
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
        calls
    }
}
