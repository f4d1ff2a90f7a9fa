//! Reads any PNG as premultiplied RGBA.

use std::io::Cursor;

use png::{ColorType, Decoder, DecodingError, Transformations};

/// The most pixels along a side.
const MAX_SIDE: u32 = 2048;

/// A picture inside a border of one pixel that repeats its edge, so that filtering never picks up
/// a neighbour in the atlas.
#[derive(Debug, PartialEq, Eq)]
pub struct Picture {
    /// Its width and height, without the border.
    pub size: [u16; 2],
    /// Premultiplied RGBA, row by row from the top, with the border.
    pub pixels: Vec<[u8; 4]>,
}

impl Picture {
    /// Reads a PNG file's bytes.
    pub fn decode(bytes: &[u8]) -> Result<Self, String> {
        let damaged = |error: DecodingError| {
            format!("expected a whole PNG picture ({error}); export it again as PNG")
        };
        let mut decoder = Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
        if width.max(height) > MAX_SIDE {
            return Err(format!(
                "the picture is {width} x {height} pixels; the limit is {MAX_SIDE} x {MAX_SIDE}. \
                 Scale it down"
            ));
        }
        let mut reader = decoder.read_info().map_err(damaged)?;
        let mut samples = vec![0; reader.output_buffer_size().unwrap_or_default()];
        let frame = reader.next_frame(&mut samples).map_err(damaged)?;
        let samples = &samples[..frame.buffer_size()];
        let size = [frame.width as u16, frame.height as u16];
        // The transformations leave only these two layouts.
        Ok(if frame.color_type == ColorType::GrayscaleAlpha {
            let pixels = samples.as_chunks().0.iter();
            Self::new(size, &pixels.map(|&[grey, a]| [grey, grey, grey, a]).collect::<Vec<_>>())
        } else {
            Self::new(size, samples.as_chunks().0)
        })
    }

    /// A picture of plain RGBA pixels, row by row from the top.
    pub fn new(size: [u16; 2], plain: &[[u8; 4]]) -> Self {
        let [width, height] = size.map(usize::from);
        let mut pixels = Vec::with_capacity((width + 2) * (height + 2));
        for y in 0..height + 2 {
            let row = &plain[(y.clamp(1, height) - 1) * width..][..width];
            pixels.push(row[0]);
            pixels.extend_from_slice(row);
            pixels.push(row[width - 1]);
        }
        for [red, green, blue, alpha] in &mut pixels {
            if *alpha < u8::MAX {
                let scaled = |value: u8| ((u32::from(value) * u32::from(*alpha) + 127) / 255) as u8;
                (*red, *green, *blue) = (scaled(*red), scaled(*green), scaled(*blue));
            }
        }
        Self { size, pixels }
    }
}
