//! Draws a batch's mesh.

use std::ops::Range;

use anyhow::Error;
use glow::{Context, HasContext};

use crate::batch::{Mesh, Vertex};

pub struct Triangles {
    vertex_array: glow::VertexArray,
    vertices: glow::Buffer,
    index_count: usize,
}

impl Triangles {
    pub fn new(gl: &Context) -> anyhow::Result<Self> {
        // SAFETY: the context is current, and the inputs lie inside a vertex.
        unsafe {
            let vertex_array = gl.create_vertex_array().map_err(Error::msg)?;
            let vertices = gl.create_buffer().map_err(Error::msg)?;
            gl.bind_vertex_array(Some(vertex_array));
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(vertices));
            gl.bind_buffer(
                glow::ELEMENT_ARRAY_BUFFER,
                Some(gl.create_buffer().map_err(Error::msg)?),
            );
            let (stride, mut offset) = (size_of::<Vertex>() as i32, 0);
            for (input, floats) in (0..).zip(Vertex::INPUTS) {
                gl.enable_vertex_attrib_array(input);
                gl.vertex_attrib_pointer_f32(input, floats, glow::FLOAT, false, stride, offset);
                offset += 4 * floats;
            }
            Ok(Self { vertex_array, vertices, index_count: 0 })
        }
    }

    /// Replaces the mesh that `draw` chooses from.
    pub fn upload(&mut self, gl: &Context, mesh: &Mesh) {
        let (vertices, indices) =
            (bytemuck::cast_slice(&mesh.vertices), bytemuck::cast_slice(&mesh.indices));
        self.index_count = mesh.indices.len();
        // SAFETY: the context is current.
        unsafe {
            gl.bind_vertex_array(Some(self.vertex_array));
            gl.bind_buffer(glow::ARRAY_BUFFER, Some(self.vertices));
            gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, vertices, glow::STREAM_DRAW);
            gl.buffer_data_u8_slice(glow::ELEMENT_ARRAY_BUFFER, indices, glow::STREAM_DRAW);
        }
    }

    /// Draws some of its indices.
    pub fn draw(&self, gl: &Context, indices: Range<usize>) {
        assert!(indices.end <= self.index_count);
        // SAFETY: the context is current, and a mesh's indices are those of its vertices.
        unsafe {
            gl.bind_vertex_array(Some(self.vertex_array));
            gl.draw_elements(
                glow::TRIANGLES,
                indices.len() as i32,
                glow::UNSIGNED_INT,
                4 * indices.start as i32,
            );
        }
    }
}
