//! Makes the picture of a glyph, or of a ramp of colour.

use glam::{Affine2, Vec2, Vec4, vec2};
use hotshot_world::text::ttf_parser::{GlyphId, RasterImageFormat};
use hotshot_world::text::{CAP_HEIGHT, Font, MONO_ADVANCE};

use super::color;
use super::outline::{Grid, Outline};
use crate::art::Bitmap;

/// A glyph of many layers is stretched above this size, in pixels.
const MAX_LAYERED_SIZE: f32 = 256.0;
const RAMP_TEXELS: u16 = 256;

pub struct Ink {
    pub bitmap: Bitmap,
    /// From the left end of the baseline to its bottom left corner, in pixels.
    pub offset: Vec2,
    /// In pixels.
    pub size: Vec2,
    /// Whether it has colours of its own.
    pub has_color: bool,
}

impl Ink {
    /// A glyph at a font size in pixels, made wider all round by `outline`.
    pub fn glyph(font: &Font, id: u16, size: f32, outline: f32) -> Option<Self> {
        let (face, glyph) = (font.face(), GlyphId(id));
        let lines = if id == 0 {
            let corner = vec2(MONO_ADVANCE - 0.1, CAP_HEIGHT) * size;
            Outline::hollow_box(Vec2::X * (size * 0.1).round(), corner.round().max(Vec2::ONE))
        } else if face.is_color_glyph(glyph) {
            let drawn = size.min(MAX_LAYERED_SIZE);
            let (grid, pixels) = color::paint(face, glyph, scale(font, drawn))?;
            return Some(Self::on(grid, pixels.into_iter(), size / drawn, true));
        } else if let Some(ink) = Self::stored(font, glyph, size) {
            return Some(ink);
        } else {
            Outline::of(face, glyph, scale(font, size))
        };
        let (grid, is_blocky) = (Grid::round(&lines.lines, outline)?, is_pixel_font(font));
        let mut shares = lines.coverage(grid);
        if outline > 0.0 {
            lines.widen(grid, &mut shares, outline, is_blocky);
        }
        let ink = shares.into_iter().map(|share| match is_blocky {
            true => f32::from(share > 0.49),
            // Blending happens on gamma-encoded values, which would make thin light strokes dim.
            false => share + 0.4 * share * (1.0 - share),
        });
        Some(Self::on(grid, ink.map(Vec4::splat), 1.0, false))
    }

    /// A row of premultiplied colours, by the share of the way along it.
    pub fn ramp(color: impl Fn(f32) -> Vec4) -> Self {
        let texel = |at: u16| bytes(color(f32::from(at) / f32::from(RAMP_TEXELS - 1)));
        let bitmap =
            Bitmap::bordered([RAMP_TEXELS, 1], &Vec::from_iter((0..RAMP_TEXELS).map(texel)));
        Self { bitmap, offset: Vec2::ZERO, size: Vec2::ZERO, has_color: true }
    }

    /// An emoji that its font keeps as a PNG.
    fn stored(font: &Font, glyph: GlyphId, size: f32) -> Option<Self> {
        let image = font.face().glyph_raster_image(glyph, size.ceil() as u16);
        let image = image.filter(|it| it.format == RasterImageFormat::PNG)?;
        let (whole, scale) = (
            Bitmap::decode("glyph.png".as_ref(), image.data).ok()?,
            size / f32::from(image.pixels_per_em.max(1)),
        );
        let size = (Vec2::from(whole.size.map(f32::from)) * scale).round().max(Vec2::ONE);
        let bitmap =
            whole.cut([0, 0], whole.size, [0, 1].map(|it| whole.size[it].min(size[it] as u16)));
        let offset = (vec2(image.x.into(), image.y.into()) * scale).round();
        Some(Self { bitmap, offset, size, has_color: true })
    }

    fn on(grid: Grid, colors: impl Iterator<Item = Vec4>, stretch: f32, has_color: bool) -> Self {
        // The clear border keeps neighbours out of a stretched letter.
        let (width, size) = (grid.size.x as usize, grid.size.to_array().map(|side| side as u16));
        let mut pixels = vec![[0; 4]; (width + 2) * (usize::from(size[1]) + 2)];
        for (at, color) in colors.enumerate() {
            pixels[(at / width + 1) * (width + 2) + at % width + 1] = bytes(color);
        }
        let (bitmap, offset) = (Bitmap { size, pixels }, grid.bottom_left * stretch);
        Self { bitmap, offset, size: grid.size.as_vec2() * stretch, has_color }
    }
}

fn scale(font: &Font, size: f32) -> Affine2 {
    Affine2::from_scale(Vec2::splat(size * font.unit()))
}

/// Whether even its round letters are made of upright and level lines.
fn is_pixel_font(font: &Font) -> bool {
    let mut glyphs = "OS0g".chars().filter_map(|letter| font.face().glyph_index(letter)).peekable();
    let is_straight = |[from, to]: &[Vec2; 2]| (*to - *from).abs().min_element() < 2.0;
    let is_blocky =
        |glyph| Outline::of(font.face(), glyph, scale(font, 1000.0)).lines.iter().all(is_straight);
    glyphs.peek().is_some() && glyphs.all(is_blocky)
}

fn bytes(color: Vec4) -> [u8; 4] {
    color.to_array().map(|part| (part * 255.0 + 0.5) as u8)
}
