//! A pair of shader files, and the last version of them that linked.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec2;
use glow::{Context, HasContext};
use hotshot_world::Problem;

use super::shader_log::first_error;
use crate::art::{Art, SHADER_FOLDER, Shader};

const STAGES: [u32; 2] = [glow::VERTEX_SHADER, glow::FRAGMENT_SHADER];

/// A vertex and a fragment shader.
pub struct Program {
    names: [&'static str; 2],
    /// The texts last tried, good or bad.
    tried: [Option<Arc<Shader>>; 2],
    linked: Option<(glow::Program, [Arc<Shader>; 2])>,
}

impl Program {
    /// A program of two files in shaders/, compiled at the first `update`.
    pub fn new(vertex: &'static str, fragment: &'static str) -> Self {
        Self { names: [vertex, fragment], tried: [None, None], linked: None }
    }

    /// Compiles the files again if either was reloaded. On failure the old program stays.
    pub fn update(&mut self, gl: &Context, art: &Art) -> Result<(), Problem> {
        let source = |stage: usize| {
            art.shaders.get(self.names[stage]).ok_or_else(|| {
                Problem::new(&self.file(stage), "this shader is missing or unreadable; restore it")
            })
        };
        let sources = [source(0)?, source(1)?];
        let was_tried = |stage: usize| {
            self.tried[stage].as_ref().is_some_and(|tried| Arc::ptr_eq(tried, sources[stage]))
        };
        let Some(changed) = [1, 0].into_iter().find(|stage| !was_tried(*stage)) else {
            return Ok(());
        };
        self.tried = sources.map(|source| Some(source.clone()));
        // SAFETY: the context is current.
        unsafe {
            let program =
                gl.create_program().map_err(|error| Problem::new(&self.file(changed), error))?;
            let outcome = self.link(gl, program, sources, changed);
            let new = (program, sources.map(Arc::clone));
            let unused = if outcome.is_ok() { self.linked.replace(new) } else { Some(new) };
            if let Some((unused, _)) = unused {
                gl.delete_program(unused);
            }
            outcome
        }
    }

    /// A link error belongs to neither file, so the one that `changed` gets the blame.
    fn link(
        &self,
        gl: &Context,
        program: glow::Program,
        sources: [&Arc<Shader>; 2],
        changed: usize,
    ) -> Result<(), Problem> {
        let blame = |stage: usize, log: String| {
            sources[stage].locate(first_error(&self.file(stage), &sources[stage].text, &log))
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

    /// The shaders that it draws with, by name.
    pub fn in_use(&self) -> impl Iterator<Item = (&'static str, Arc<Shader>)> {
        self.names.into_iter().zip(self.linked.iter().flat_map(|(_, shaders)| shaders.clone()))
    }

    fn file(&self, stage: usize) -> PathBuf {
        Path::new(SHADER_FOLDER).join(self.names[stage])
    }

    /// Draws with this program from now on, with these uniforms. A shader may ignore any of them.
    pub fn select(&self, gl: &Context, uniforms: &[(&str, Uniform)]) {
        let Some((program, _)) = self.linked else { return };
        // SAFETY: the context is current.
        unsafe {
            gl.use_program(Some(program));
            for (name, value) in uniforms {
                let at = gl.get_uniform_location(program, name);
                match *value {
                    Uniform::Int(value) => gl.uniform_1_i32(at.as_ref(), value),
                    Uniform::Float(value) => gl.uniform_1_f32(at.as_ref(), value),
                    Uniform::Pair(value) => gl.uniform_2_f32(at.as_ref(), value.x, value.y),
                }
            }
        }
    }
}

/// The value of a uniform.
pub enum Uniform {
    /// An `int`, or a sampler's texture unit.
    Int(i32),
    Float(f32),
    Pair(Vec2),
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
