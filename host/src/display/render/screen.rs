//! What is drawn, and what it is drawn on.

use std::path::Path;

use anyhow::Context;
use glam::{UVec2, Vec2};
use hotshot_world::{Frame, Problem};

use super::{Art, Letterbox};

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
}

impl View {
    /// Its width and height, in the game's units.
    pub fn size(&self) -> Vec2 {
        self.game.list.view
    }

    /// Its place in a window of this many pixels, unless that has no area.
    pub fn letterbox(&self, window: UVec2) -> Option<Letterbox> {
        Letterbox::new(window, self.size(), self.is_pixel_art)
    }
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
