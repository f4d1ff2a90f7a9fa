//! Art for tests. The desktop's tests of real GL include this file too.

use std::path::Path;

use hotshot_world::{Disk, Files, Table};

use super::Art;

/// A project in memory with the real fonts and shaders, and no sprites.
pub struct Project {
    pub files: Table,
    pub art: Art,
}

impl Project {
    pub fn new() -> Self {
        let above = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().map(Disk::new);
        let real = above.into_iter().find(|it| it.has("shaders/quad.vert".as_ref())).unwrap();
        let files = Table::default();
        for file in [real.list("shaders"), real.list("assets/fonts")].concat() {
            files.put(&file, real.contents(&file).unwrap());
        }
        let (art, problems) = Art::load(&files);
        assert_eq!(problems, []);
        Self { files, art }
    }

    /// Writes a file and reloads it.
    pub fn save(&mut self, file: &str, bytes: impl AsRef<[u8]>) -> Result<(), String> {
        self.files.put(file, bytes.as_ref());
        self.reload(file)
    }

    pub fn reload(&mut self, file: &str) -> Result<(), String> {
        self.art.reload(&self.files, Path::new(file)).map_err(|problem| problem.to_string())
    }
}

/// An ordinary RGBA PNG.
pub fn png(width: usize, pixels: &[[u8; 4]]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, (pixels.len() / width) as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(pixels.as_flattened()).unwrap();
    bytes
}
