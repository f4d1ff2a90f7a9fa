//! What is drawn, and a picture of it.

use glam::{UVec2, Vec2};
use hotshot_api::Camera;
use hotshot_world::Frame;

use crate::Letterbox;

/// Everything on screen, back to front. Each frame's own view is stretched over the game's.
#[derive(Clone, Debug, Default)]
pub struct View {
    /// What gameplay drew, with its background and bloom.
    pub game: Frame,
    /// What it drew for debugging, seen through its camera. Its text is monospaced.
    pub debug: Frame,
    /// The host's own marks on the game, seen in the same way.
    pub trails: Option<Frame>,
    /// The host's status and errors. Its text is monospaced.
    pub overlay: Frame,
    /// Whether pictures keep their pixels sharp.
    pub is_pixel_art: bool,
    /// Whether more of the game shows where the bars would be.
    pub fills_window: bool,
    /// The [`Letterbox::margin`] of the screen that hands this view back to be filled.
    pub margin: Vec2,
    /// Pans and zooms all but the HUD and the overlay, as if the game's view were its world.
    pub look: Option<Camera>,
}

impl View {
    /// Its width and height, in the game's units.
    pub fn size(&self) -> Vec2 {
        self.game.list.view
    }

    /// The camera that shows what one of gameplay's does, panned and zoomed by [`look`](Self::look).
    pub fn seen(&self, camera: Option<Camera>) -> Option<Camera> {
        let Some((camera, look)) = camera.zip(self.look) else { return camera.or(self.look) };
        let position = camera.to_world(self.size(), look.position);
        Some(Camera { position, zoom: camera.zoom * look.zoom, ..camera })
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
