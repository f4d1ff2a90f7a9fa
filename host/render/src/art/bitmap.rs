//! Reads any PNG or JPEG as premultiplied RGBA.

use std::io::Cursor;
use std::path::Path;

use glam::UVec4;
use hotshot_world::levels::Pixels;
use png::{ColorType, DecodingError, Transformations};

use super::has_extension;

/// The most pixels along a side.
const MAX_SIDE: u32 = 2048;

/// A picture inside a border of one pixel that repeats its edge, so that filtering never picks up
/// a neighbour in the atlas.
#[derive(Debug, PartialEq, Eq)]
pub struct Bitmap {
    /// Its width and height, without the border.
    pub size: [u16; 2],
    /// Premultiplied RGBA, row by row from the top, with the border.
    pub pixels: Vec<[u8; 4]>,
}

impl Bitmap {
    /// Reads a file's bytes. They count for more than its name, which browsers often get wrong.
    pub fn decode(file: &Path, bytes: &[u8]) -> Result<Self, String> {
        Self::plain(file, bytes).map(|it| Self::new(it.size, &it.rgba))
    }

    pub fn plain(file: &Path, bytes: &[u8]) -> Result<Pixels, String> {
        match bytes {
            [0xff, 0xd8, ..] => Self::from_jpeg(bytes),
            [0x89, b'P', ..] => Self::from_png(bytes),
            _ if has_extension(file, &["png"]) => Self::from_png(bytes),
            _ => Self::from_jpeg(bytes),
        }
    }

    fn from_png(bytes: &[u8]) -> Result<Pixels, String> {
        let damaged = |error: DecodingError| {
            format!("expected a whole PNG picture ({error}); export it again as PNG")
        };
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
        check_size(width, height)?;
        let mut reader = decoder.read_info().map_err(damaged)?;
        let mut samples = vec![0; reader.output_buffer_size().unwrap_or_default()];
        let frame = reader.next_frame(&mut samples).map_err(damaged)?;
        let samples = &samples[..frame.buffer_size()];
        let size = [frame.width as u16, frame.height as u16];
        // The transformations leave only these two layouts.
        Ok(if frame.color_type == ColorType::GrayscaleAlpha {
            let pixels = samples.as_chunks().0.iter();
            Pixels { size, rgba: pixels.map(|&[grey, a]| [grey, grey, grey, a]).collect() }
        } else {
            Pixels { size, rgba: samples.as_chunks().0.to_vec() }
        })
    }

    #[cfg(not(feature = "jpeg"))]
    fn from_jpeg(_: &[u8]) -> Result<Pixels, String> {
        Err("this build of the game reads no JPEG; export it as PNG".to_owned())
    }

    #[cfg(feature = "jpeg")]
    fn from_jpeg(bytes: &[u8]) -> Result<Pixels, String> {
        let damaged = |error: jpeg_decoder::Error| {
            format!("expected a whole JPEG picture ({error}); export it again as JPEG or PNG")
        };
        let mut decoder = jpeg_decoder::Decoder::new(bytes);
        decoder.read_info().map_err(damaged)?;
        let info = decoder.info().ok_or("this JPEG has no picture in it")?;
        check_size(info.width.into(), info.height.into())?;
        if info.pixel_format == jpeg_decoder::PixelFormat::L16 {
            return Err("this JPEG has more than 8 bits a pixel; export it as PNG".to_owned());
        }
        let samples = decoder.decode().map_err(damaged)?;
        let paper = |ink: u8, black: u8| (u16::from(!ink) * u16::from(!black) / 255) as u8;
        let pixels = samples.chunks_exact(info.pixel_format.pixel_bytes()).map(|it| match *it {
            [red, green, blue] => [red, green, blue, 255],
            [c, m, y, k] => [paper(c, k), paper(m, k), paper(y, k), 255],
            _ => [it[0], it[0], it[0], 255],
        });
        let pixels: Vec<_> = pixels.collect();
        if pixels.len() != usize::from(info.width) * usize::from(info.height) {
            return Err("this kind of JPEG cannot be read; export it as PNG".to_owned());
        }
        Ok(Pixels { size: [info.width, info.height], rgba: pixels })
    }

    /// A picture of plain RGBA pixels, row by row from the top.
    pub fn new(size: [u16; 2], plain: &[[u8; 4]]) -> Self {
        let mut bitmap = Self::bordered(size, plain);
        for [red, green, blue, alpha] in &mut bitmap.pixels {
            if *alpha < u8::MAX {
                let scaled = |value: u8| ((u32::from(value) * u32::from(*alpha) + 127) / 255) as u8;
                (*red, *green, *blue) = (scaled(*red), scaled(*green), scaled(*blue));
            }
        }
        bitmap
    }

    fn bordered(size: [u16; 2], inside: &[[u8; 4]]) -> Self {
        let [width, height] = size.map(usize::from);
        let mut pixels = Vec::with_capacity((width + 2) * (height + 2));
        for y in 0..height + 2 {
            let row = &inside[(y.clamp(1, height) - 1) * width..][..width];
            pixels.push(row[0]);
            pixels.extend_from_slice(row);
            pixels.push(row[width - 1]);
        }
        Self { size, pixels }
    }

    /// A rectangle of it, shrunk to `to`: each new pixel is the mean of those that it replaces.
    pub fn cut(&self, corner: [u16; 2], size: [u16; 2], to: [u16; 2]) -> Self {
        let stride = usize::from(self.size[0]) + 2;
        let span = |axis: usize, at: u16| {
            let edge = |at: u16| usize::from(at) * usize::from(size[axis]) / usize::from(to[axis]);
            let first = usize::from(corner[axis]) + 1;
            first + edge(at)..first + edge(at + 1)
        };
        let columns: Vec<_> = (0..to[0]).map(|x| span(0, x)).collect();
        let mut inside = Vec::with_capacity(columns.len() * usize::from(to[1]));
        for rows in (0..to[1]).map(|y| span(1, y)) {
            if size == to {
                inside.extend(
                    &self.pixels[rows.start * stride + columns[0].start..][..columns.len()],
                );
                continue;
            }
            for columns in &columns {
                let (mut sum, count) = (UVec4::ZERO, (rows.len() * columns.len()) as u32);
                for row in rows.clone() {
                    for pixel in &self.pixels[row * stride..][columns.clone()] {
                        sum += UVec4::from(pixel.map(u32::from));
                    }
                }
                inside.push(((sum + count / 2) / count).to_array().map(|mean| mean as u8));
            }
        }
        Self::bordered(to, &inside)
    }
}

fn check_size(width: u32, height: u32) -> Result<(), String> {
    if width.max(height) > MAX_SIDE {
        return Err(format!(
            "the picture is {width} x {height} pixels; the limit is {MAX_SIDE} x {MAX_SIDE}. \
             Scale it down"
        ));
    }
    Ok(())
}
