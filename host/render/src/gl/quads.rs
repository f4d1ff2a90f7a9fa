//! Draws a batch. Its records go up as a texture, from which the vertex shader takes the corners.

use std::ops::Range;

use anyhow::Error;
use glam::uvec2;
use glow::{Context, HasContext};

use super::texture::{Format, Texture};
use crate::batch::Record;

/// Records in a row of the texture; shaders/quad.vert counts on it.
const ROW: usize = 1024;
const TEXELS_PER_RECORD: usize = size_of::<Record>() / 16;
/// A quad's two triangles.
const CORNERS: [u32; 6] = [0, 1, 2, 2, 1, 3];

pub struct Quads {
    records: Texture,
    vertex_array: glow::VertexArray,
    indices: glow::Buffer,
}

impl Quads {
    pub fn new(gl: &Context) -> anyhow::Result<Self> {
        // SAFETY: the context is current.
        let (vertex_array, indices) = unsafe { (gl.create_vertex_array(), gl.create_buffer()) };
        Ok(Self {
            records: Texture::new(gl, Format::Words)?,
            vertex_array: vertex_array.map_err(Error::msg)?,
            indices: indices.map_err(Error::msg)?,
        })
    }

    /// Replaces the records that `draw` chooses from.
    pub fn upload(&mut self, gl: &Context, records: &[Record]) {
        let rows = records.len().div_ceil(ROW);
        if rows > self.records.size.y as usize {
            self.grow(gl, rows.next_power_of_two());
        }
        let (whole_rows, rest) = records.as_chunks::<ROW>();
        let (width, rows) = ((ROW * TEXELS_PER_RECORD) as u16, whole_rows.len() as u16);
        if rows > 0 {
            let bytes = bytemuck::cast_slice(whole_rows.as_flattened());
            self.records.write(gl, [0, 0], [width, rows], bytes);
        }
        if !rest.is_empty() {
            let width = (rest.len() * TEXELS_PER_RECORD) as u16;
            self.records.write(gl, [0, rows], [width, 1], bytemuck::cast_slice(rest));
        }
    }

    fn grow(&mut self, gl: &Context, rows: usize) {
        self.records.resize(gl, uvec2((ROW * TEXELS_PER_RECORD) as u32, rows as u32));
        let indices: Vec<[u32; 6]> =
            (0..(rows * ROW) as u32).map(|quad| CORNERS.map(|corner| quad * 4 + corner)).collect();
        let bytes = bytemuck::cast_slice(&indices);
        // SAFETY: the context is current.
        unsafe {
            gl.bind_vertex_array(Some(self.vertex_array));
            gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, Some(self.indices));
            gl.buffer_data_u8_slice(glow::ELEMENT_ARRAY_BUFFER, bytes, glow::STATIC_DRAW);
        }
    }

    /// Draws some of the uploaded records, which the program reads from texture unit 1.
    pub fn draw(&self, gl: &Context, records: Range<usize>) {
        assert!(records.end <= self.records.size.y as usize * ROW);
        self.records.bind(gl, 1);
        let (count, offset) =
            (records.len() * CORNERS.len(), records.start * size_of_val(&CORNERS));
        // SAFETY: the context is current, and the index buffer covers the range.
        unsafe {
            gl.bind_vertex_array(Some(self.vertex_array));
            gl.draw_elements(glow::TRIANGLES, count as i32, glow::UNSIGNED_INT, offset as i32);
        }
    }
}
