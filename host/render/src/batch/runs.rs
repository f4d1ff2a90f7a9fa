//! What a batch hands to GL: quads and triangles, and the runs of them that are drawn alike.

use std::ops::Range;

use glam::Vec2;

use super::Record;
use super::mesh::Mesh;

/// When something is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    #[default]
    World,
    /// On the light that the world is multiplied by.
    Lights,
    Hud,
    /// Last, and through none of the project's shaders.
    Host,
}

/// All that a draw call's quads or triangles share.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Look {
    pub stage: Stage,
    pub page: u16,
    /// As in a quad.
    pub shader: u8,
    pub multiplies: bool,
    /// As in a stroke, if there is a shader.
    pub uniforms: u16,
    /// The bottom left and top right, in pixels.
    pub clip: Option<[[u16; 2]; 2]>,
}

impl Look {
    /// Whether it is for `quad.vert` and `quad.frag`.
    pub fn is_projects(&self) -> bool {
        self.shader == 0 && matches!(self.stage, Stage::World | Stage::Hud)
    }
}

/// One draw call.
#[derive(Clone, Debug)]
pub struct Run {
    pub look: Look,
    pub is_mesh: bool,
    /// Of the mesh's indices, or else of the records.
    pub range: Range<usize>,
}

/// Everything, back to front.
#[derive(Default)]
pub struct Runs {
    pub records: Vec<Record>,
    pub mesh: Mesh,
    pub runs: Vec<Run>,
}

impl Runs {
    /// Starts again, for a screen of this many pixels.
    pub fn clear(&mut self, screen: Vec2) {
        self.records.clear();
        self.mesh.clear(screen);
        self.runs.clear();
    }

    /// Adds a quad, whose units are `scale` pixels.
    #[inline]
    pub fn add(&mut self, look: Look, record: Record, scale: Vec2) {
        if look.is_projects() {
            self.records.push(record);
            self.note(look, false, self.records.len() - 1..self.records.len());
        } else {
            self.add_mesh(look, |mesh| mesh.add_record(&record, scale));
        }
    }

    pub fn add_mesh(&mut self, look: Look, add: impl FnOnce(&mut Mesh)) {
        let start = self.mesh.indices.len();
        add(&mut self.mesh);
        self.note(look, true, start..self.mesh.indices.len());
    }

    /// Says how to draw what has just been added.
    #[inline]
    pub fn note(&mut self, look: Look, is_mesh: bool, range: Range<usize>) {
        match self.runs.last_mut() {
            Some(last) if last.look == look && last.is_mesh == is_mesh => {
                last.range.end = range.end
            }
            _ => self.runs.push(Run { look, is_mesh, range }),
        }
    }
}
