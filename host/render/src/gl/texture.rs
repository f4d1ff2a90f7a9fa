//! Textures, and textures that can be drawn on.

use anyhow::{Error, ensure};
use glam::UVec2;
use glow::{Context, HasContext, PixelPackData, PixelUnpackData};

/// What a texel holds.
#[derive(Clone, Copy)]
pub enum Format {
    /// Four bytes of colour, filtered.
    Color,
    /// The same with blue first, the only order that software GL copies quickly. Not in ES or WebGL.
    BlueFirst,
    /// Four 32-bit words, read as they are.
    Words,
}

impl Format {
    /// GL's names for its storage, channels, channel type and filter.
    fn names(self) -> (u32, u32, u32, u32) {
        match self {
            Self::Color => (glow::RGBA8, glow::RGBA, glow::UNSIGNED_BYTE, glow::LINEAR),
            Self::BlueFirst => (glow::RGBA, glow::BGRA, glow::UNSIGNED_BYTE, glow::LINEAR),
            Self::Words => (glow::RGBA32UI, glow::RGBA_INTEGER, glow::UNSIGNED_INT, glow::NEAREST),
        }
    }
}

/// A texture with none of GL's mipmaps, which are slow to sample in software.
pub struct Texture {
    id: glow::Texture,
    format: Format,
    pub size: UVec2,
}

impl Texture {
    /// A texture with no texels yet.
    pub fn new(gl: &Context, format: Format) -> anyhow::Result<Self> {
        let filter = format.names().3;
        // SAFETY: the context is current.
        unsafe {
            let id = gl.create_texture().map_err(Error::msg)?;
            gl.bind_texture(glow::TEXTURE_2D, Some(id));
            for (name, value) in [
                (glow::TEXTURE_MIN_FILTER, filter),
                (glow::TEXTURE_MAG_FILTER, filter),
                (glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE),
                (glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE),
            ] {
                gl.tex_parameter_i32(glow::TEXTURE_2D, name, value as i32);
            }
            Ok(Self { id, format, size: UVec2::ZERO })
        }
    }

    /// Chooses between the nearest texel and a blend of the nearest four.
    pub fn set_crisp(&self, gl: &Context, is_crisp: bool) {
        let filter = if is_crisp { glow::NEAREST } else { glow::LINEAR };
        self.bind(gl, 0);
        for name in [glow::TEXTURE_MIN_FILTER, glow::TEXTURE_MAG_FILTER] {
            // SAFETY: the context is current.
            unsafe { gl.tex_parameter_i32(glow::TEXTURE_2D, name, filter as i32) };
        }
    }

    /// Gives it another size, and loses its texels.
    pub fn resize(&mut self, gl: &Context, size: UVec2) {
        let (storage, channels, kind, _) = self.format.names();
        let ([width, height], none) = (size.as_ivec2().to_array(), PixelUnpackData::Slice(None));
        self.size = size;
        self.bind(gl, 0);
        // SAFETY: the context is current, and no memory is passed.
        unsafe {
            let storage = storage as i32;
            gl.tex_image_2d(glow::TEXTURE_2D, 0, storage, width, height, 0, channels, kind, none);
        }
    }

    /// Makes it larger, and keeps its texels. It leaves no framebuffer bound.
    pub fn grow(&mut self, gl: &Context, size: UVec2) -> anyhow::Result<()> {
        let old = std::mem::replace(self, Self::new(gl, self.format)?);
        self.resize(gl, size);
        if old.size != UVec2::ZERO {
            let (source, [width, height]) = (old.framebuffer(gl)?, old.size.as_ivec2().to_array());
            // SAFETY: the context is current.
            unsafe {
                gl.copy_tex_sub_image_2d(glow::TEXTURE_2D, 0, 0, 0, 0, 0, width, height);
                gl.delete_framebuffer(source);
            }
        }
        old.delete(gl);
        Ok(())
    }

    /// A new framebuffer that draws on it, and is bound.
    fn framebuffer(&self, gl: &Context) -> anyhow::Result<glow::Framebuffer> {
        // SAFETY: the context is current.
        unsafe {
            let framebuffer = gl.create_framebuffer().map_err(Error::msg)?;
            let (slot, id) = (glow::COLOR_ATTACHMENT0, Some(self.id));
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer));
            gl.framebuffer_texture_2d(glow::FRAMEBUFFER, slot, glow::TEXTURE_2D, id, 0);
            Ok(framebuffer)
        }
    }

    pub fn delete(self, gl: &Context) {
        // SAFETY: the context is current.
        unsafe { gl.delete_texture(self.id) };
    }

    /// Replaces a rectangle of texels.
    pub fn write(&self, gl: &Context, origin: [u16; 2], size: [u16; 2], bytes: &[u8]) {
        let texel_bytes = match self.format {
            Format::Color | Format::BlueFirst => 4,
            Format::Words => 16,
        };
        assert_eq!(bytes.len(), usize::from(size[0]) * usize::from(size[1]) * texel_bytes);
        let (_, channels, kind, _) = self.format.names();
        let ([x, y], [width, height]) = (origin.map(i32::from), size.map(i32::from));
        let bytes = PixelUnpackData::Slice(Some(bytes));
        self.bind(gl, 0);
        // SAFETY: the context is current, and `bytes` is as long as GL will read.
        unsafe {
            gl.tex_sub_image_2d(glow::TEXTURE_2D, 0, x, y, width, height, channels, kind, bytes);
        }
    }

    /// Lets shaders read it through a texture unit.
    pub fn bind(&self, gl: &Context, unit: u32) {
        // SAFETY: the context is current.
        unsafe {
            gl.active_texture(glow::TEXTURE0 + unit);
            gl.bind_texture(glow::TEXTURE_2D, Some(self.id));
        }
    }
}

/// A texture to draw on.
pub struct Target {
    pub framebuffer: glow::Framebuffer,
    pub texture: Texture,
}

impl Target {
    /// A target of one pixel.
    pub fn new(gl: &Context) -> anyhow::Result<Self> {
        let format = if gl.version().is_embedded { Format::Color } else { Format::BlueFirst };
        let mut texture = Texture::new(gl, format)?;
        texture.resize(gl, UVec2::ONE);
        Ok(Self { framebuffer: texture.framebuffer(gl)?, texture })
    }

    /// Sends what is drawn next to the whole of this target, at this size.
    pub fn begin(&mut self, gl: &Context, size: UVec2) {
        if self.texture.size != size {
            self.texture.resize(gl, size);
        }
        aim(gl, Some(self.framebuffer), UVec2::ZERO, size);
    }

    /// Its red, green and blue, row by row from the top.
    pub fn read(&self, gl: &Context) -> anyhow::Result<Vec<[u8; 3]>> {
        let [width, height] = self.texture.size.as_ivec2().to_array();
        // SAFETY: the context is current, and `pixels` is as long as GL will write.
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.framebuffer));
            ensure!(
                gl.check_framebuffer_status(glow::FRAMEBUFFER) == glow::FRAMEBUFFER_COMPLETE,
                "the GL driver cannot draw a picture of {width} x {height} pixels"
            );
            let mut pixels = vec![[0; 4]; width as usize * height as usize];
            let into = PixelPackData::Slice(Some(pixels.as_flattened_mut()));
            gl.read_pixels(0, 0, width, height, glow::RGBA, glow::UNSIGNED_BYTE, into);
            let from_top = pixels.chunks(width as usize).rev().flatten();
            Ok(from_top.map(|&[red, green, blue, _]| [red, green, blue]).collect())
        }
    }
}

/// Sends what is drawn next to a rectangle of a framebuffer, or of the window if there is none.
pub fn aim(gl: &Context, framebuffer: Option<glow::Framebuffer>, origin: UVec2, size: UVec2) {
    // SAFETY: the context is current.
    unsafe {
        gl.bind_framebuffer(glow::FRAMEBUFFER, framebuffer);
        gl.viewport(origin.x as i32, origin.y as i32, size.x as i32, size.y as i32);
    }
    scissor(gl, origin, size);
}

/// Keeps what is drawn next inside a rectangle of the framebuffer.
pub fn scissor(gl: &Context, origin: UVec2, size: UVec2) {
    // SAFETY: the context is current.
    unsafe { gl.scissor(origin.x as i32, origin.y as i32, size.x as i32, size.y as i32) };
}

/// Fills the rectangle aimed at with an opaque colour.
pub fn clear(gl: &Context, color: [u8; 4]) {
    let [red, green, blue, _] = color.map(|byte| f32::from(byte) / 255.0);
    // SAFETY: the context is current.
    unsafe {
        gl.clear_color(red, green, blue, 1.0);
        gl.clear(glow::COLOR_BUFFER_BIT);
    }
}
