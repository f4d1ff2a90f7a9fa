//! Reads any PNG or JPEG as premultiplied RGBA.

use std::io::Cursor;
use std::path::Path;

use glam::{UVec4, Vec4};
use hotshot_world::levels::Pixels;
use png::{ColorType, DecodingError, Transformations};

use super::has_extension;
use super::orientation::upright;

/// The most pixels along a side.
const MAX_SIDE: u32 = 16384;
/// The most in all: those of a square of this side.
const MAX_SQUARE: u32 = 8192;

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
        samples.truncate(frame.buffer_size());
        // The transformations leave only these two layouts.
        let pixels = if frame.color_type == ColorType::GrayscaleAlpha {
            samples.as_chunks().0.iter().map(|&[grey, a]| [grey, grey, grey, a]).collect()
        } else {
            std::mem::take(&mut samples).as_chunks().0.to_vec()
        };
        let size = [frame.width as u16, frame.height as u16];
        Ok(upright(Pixels { size, rgba: pixels }, reader.info().exif_metadata.as_deref()))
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
        Ok(upright(Pixels { size: [info.width, info.height], rgba: pixels }, decoder.exif_data()))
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

    /// How many pixels it has.
    pub fn area(&self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1])
    }

    /// A picture of premultiplied pixels.
    pub fn bordered(size: [u16; 2], inside: &[[u8; 4]]) -> Self {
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
                // The sum of a very large picture would not fit in 32 bits, but that of a row does.
                let (mut sum, count) = ([0; 4], (rows.len() * columns.len()) as u64);
                for row in rows.clone() {
                    let pixels = self.pixels[row * stride..][columns.clone()].iter();
                    let part =
                        pixels.fold(UVec4::ZERO, |sum, it| sum + UVec4::from(it.map(u32::from)));
                    sum = [0, 1, 2, 3].map(|it| sum[it] + u64::from(part[it]));
                }
                inside.push(sum.map(|sum: u64| ((sum + count / 2) / count) as u8));
            }
        }
        Self::bordered(to, &inside)
    }
}

/// A plain colour's bytes, premultiplied and from 0 to 1.
pub fn premultiplied(color: [u8; 4]) -> Vec4 {
    let color = Vec4::from(color.map(f32::from)) / 255.0;
    color.with_w(1.0) * color.w
}

fn check_size(width: u32, height: u32) -> Result<(), String> {
    if width.max(height) > MAX_SIDE || width * height > MAX_SQUARE * MAX_SQUARE {
        return Err(format!(
            "the picture is {width} x {height} pixels; the limit is as many as {MAX_SQUARE} x \
             {MAX_SQUARE}, and {MAX_SIDE} along a side. Scale it down"
        ));
    }
    Ok(())
}
