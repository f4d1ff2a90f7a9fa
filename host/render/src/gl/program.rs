//! A pair of shader files, and the last version of them that linked.

use std::sync::Arc;

use glam::Vec2;
use glow::{Context, HasContext};
use hotshot_api::abi::Uniform;
use hotshot_world::Problem;

use super::shader_log::first_error;
use crate::art::Shader;

const STAGES: [u32; 2] = [glow::VERTEX_SHADER, glow::FRAGMENT_SHADER];

/// A vertex and a fragment shader.
#[derive(Default)]
pub struct Program {
    /// The texts last tried, good or bad.
    tried: [Option<Arc<Shader>>; 2],
    linked: Option<Linked>,
}

struct Linked {
    id: glow::Program,
    shaders: [Arc<Shader>; 2],
    /// The name, type and place of each that it uses.
    uniforms: Vec<(String, u32, glow::UniformLocation)>,
}

impl Program {
    /// Compiles two shaders, if either is new. On failure the old program stays.
    pub fn update(&mut self, gl: &Context, sources: [&Arc<Shader>; 2]) -> Result<(), Problem> {
        let was_tried = |stage: usize| {
            self.tried[stage].as_ref().is_some_and(|tried| Arc::ptr_eq(tried, sources[stage]))
        };
        let Some(changed) = [1, 0].into_iter().find(|stage| !was_tried(*stage)) else {
            return Ok(());
        };
        self.tried = sources.map(|source| Some(source.clone()));
        // SAFETY: the context is current.
        unsafe {
            let id = gl
                .create_program()
                .map_err(|error| Problem::new(sources[changed].file(), error))?;
            link(gl, id, sources, changed).inspect_err(|_| gl.delete_program(id))?;
            let uniforms = (0..gl.get_active_uniforms(id)).filter_map(|number| {
                let glow::ActiveUniform { name, utype, .. } = gl.get_active_uniform(id, number)?;
                let place = gl.get_uniform_location(id, &name)?;
                Some((name, utype, place))
            });
            let new = Linked { id, shaders: sources.map(Arc::clone), uniforms: uniforms.collect() };
            if let Some(old) = self.linked.replace(new) {
                gl.delete_program(old.id);
            }
        }
        Ok(())
    }

    /// The shaders that it draws with, if any have compiled.
    pub fn shaders(&self) -> Option<&[Arc<Shader>; 2]> {
        self.linked.as_ref().map(|linked| &linked.shaders)
    }

    /// Draws with this program from now on, with the host's uniforms, which it may ignore. If it
    /// takes the game's too, any other is zero, so that a frame does not depend on the last.
    pub fn select(&self, gl: &Context, hosts: &[(&str, Vec2)], games: Option<&[Uniform]>) {
        let Some(linked) = &self.linked else { return };
        // SAFETY: the context is current.
        unsafe { gl.use_program(Some(linked.id)) };
        for (name, kind, at) in &linked.uniforms {
            let hosts = hosts.iter().find(|it| it.0 == name).map(|(_, it)| [it.x, it.y, 0.0, 0.0]);
            let games = games.map(|all| {
                all.iter().find(|it| it.name == name.as_str()).map_or([0.0; 4], |it| it.value)
            });
            let (Some([x, y, z, w]), at) = (hosts.or(games), Some(at)) else { continue };
            // SAFETY: the context is current.
            unsafe {
                match *kind {
                    glow::FLOAT => gl.uniform_1_f32(at, x),
                    glow::FLOAT_VEC2 => gl.uniform_2_f32(at, x, y),
                    glow::FLOAT_VEC3 => gl.uniform_3_f32(at, x, y, z),
                    glow::FLOAT_VEC4 => gl.uniform_4_f32(at, x, y, z, w),
                    glow::INT | glow::BOOL | glow::UNSIGNED_INT_SAMPLER_2D => {
                        gl.uniform_1_i32(at, x as i32)
                    }
                    _ => {}
                }
            }
        }
    }
}

/// A link error belongs to neither file, so the one that `changed` gets the blame.
fn link(
    gl: &Context,
    program: glow::Program,
    sources: [&Arc<Shader>; 2],
    changed: usize,
) -> Result<(), Problem> {
    let blame = |stage: usize, log: String| {
        sources[stage].locate(first_error(sources[stage].file(), &sources[stage].text, &log))
    };
    // SAFETY: the context is current.
    unsafe {
        for (stage, kind) in STAGES.into_iter().enumerate() {
            let shader = gl.create_shader(kind).map_err(|error| blame(stage, error))?;
            gl.shader_source(shader, &in_dialect(sources[stage], gl.version().is_embedded));
            gl.compile_shader(shader);
            let is_good = gl.get_shader_compile_status(shader);
            let log = gl.get_shader_info_log(shader);
            gl.attach_shader(program, shader);
            // It lives on while it is attached, but under WebGL it can be asked nothing more.
            gl.delete_shader(shader);
            if !is_good {
                return Err(blame(stage, log));
            }
        }
        gl.link_program(program);
        if !gl.get_program_link_status(program) {
            return Err(blame(changed, gl.get_program_info_log(program)));
        }
    }
    Ok(())
}

/// A shader's text under the `#version` that this context needs, with its line numbers unchanged.
fn in_dialect(shader: &Shader, embedded: bool) -> String {
    let heading = if embedded {
        // `noperspective` only saves software GL a division, and ES does not have it.
        "#version 300 es\nprecision highp float;\nprecision highp int;\n#define noperspective"
    } else {
        "#version 330 core"
    };
    format!("{heading}\n#line 1\n{}", shader.text)
}
