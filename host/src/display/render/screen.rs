//! What is drawn, and what it is drawn on.

use std::path::Path;

use anyhow::Context;
use glam::UVec2;
use hotshot_world::{Frame, Problem};

use super::Art;

/// Everything on screen, back to front, in field units.
#[derive(Clone, Debug, Default)]
pub struct View {
    /// What gameplay drew, with its background and bloom.
    pub game: Frame,
    /// Marks on the game, such as hit boxes. Its text is monospaced.
    pub debug: Frame,
    /// The host's status and errors. Its text is monospaced.
    pub overlay: Frame,
}

/// A window, or its stand-in when there is none.
pub trait Screen {
    /// Draws with this art from now on. A shader that does not compile is reported once, when it
    /// changes; its last good version stays in use, and the rest of the art is taken.
    fn set_art(&mut self, art: &Art) -> Result<(), Problem>;

    /// Draws `view` into a PNG file.
    fn screenshot(&mut self, view: &View, file: &Path) -> anyhow::Result<()>;
}

/// A drawn view.
pub struct Screenshot {
    /// Its width and height.
    pub size: UVec2,
    /// Red, green and blue, row by row from the top.
    pub pixels: Vec<[u8; 3]>,
}

impl Screenshot {
    /// Writes it as a PNG.
    pub fn save(&self, file: &Path) -> anyhow::Result<()> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size.x, self.size.y);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()?;
        hotshot_world::write_atomically(file, &bytes)
            .with_context(|| format!("cannot write the screenshot {}", file.display()))
    }
}
