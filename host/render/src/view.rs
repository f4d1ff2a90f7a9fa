//! What is drawn, and a picture of it.

use glam::{UVec2, Vec2};
use hotshot_world::Frame;

use crate::Letterbox;

/// Everything on screen, back to front. Each frame's own view is stretched over the game's.
#[derive(Clone, Debug, Default)]
pub struct View {
    /// What gameplay drew, with its background and bloom.
    pub game: Frame,
    /// Marks on the game, such as trails, seen through its camera. Its text is monospaced.
    pub debug: Frame,
    /// The host's status and errors. Its text is monospaced.
    pub overlay: Frame,
    /// Whether pictures keep their pixels sharp.
    pub is_pixel_art: bool,
    /// Whether more of the game shows where the bars would be.
    pub fills_window: bool,
    /// The [`Letterbox::margin`] of the screen that hands this view back to be filled.
    pub margin: Vec2,
}

impl View {
    /// Its width and height, in the game's units.
    pub fn size(&self) -> Vec2 {
        self.game.list.view
    }

    /// Its place in a window of this many pixels, unless that has no area.
    pub fn letterbox(&self, window: UVec2) -> Option<Letterbox> {
        let field = Letterbox::new(window, self.size(), self.is_pixel_art)?;
        Some(if self.fills_window { field.filling() } else { field })
    }
}

/// A drawn view.
pub struct Screenshot {
    /// Its width and height.
    pub size: UVec2,
    /// Red, green and blue, row by row from the top.
    pub pixels: Vec<[u8; 3]>,
}

impl Screenshot {
    /// As a PNG file.
    pub fn to_png(&self) -> anyhow::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size.x, self.size.y);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()?;
        Ok(bytes)
    }
}
