//! A picture that is no plain sprite: where it comes from, and what is done to it.

use std::path::PathBuf;

use hotshot_api::glam::UVec2;

use crate::folder::has_extension;
use crate::sprites::ASEPRITE;
use crate::{Files, Problem};

const MAX_FILE_BYTES: u64 = 64 << 20;
/// The most pixels along a side of a picture that is put together here.
const MAX_SIDE: u32 = 8192;
#[cfg(not(feature = "aseprite"))]
pub const NO_ASEPRITE: &str = "this build of the game reads no .aseprite; export it as PNG";

/// A picture.
#[derive(Debug, PartialEq, Eq)]
pub struct Pixels {
    /// Its width and height.
    pub size: [u16; 2],
    /// Plain RGBA, row by row from the top.
    pub rgba: Vec<[u8; 4]>,
}

/// A picture that a map or an animation needs.
pub struct Source {
    /// The name of its sprite.
    pub name: String,
    /// What it is made from.
    pub file: PathBuf,
    treatment: Treatment,
}

#[derive(Clone)]
pub enum Treatment {
    None,
    /// This colour is transparent.
    Keyed([u8; 3]),
    /// The trimmed frames that the file of this name lists get their margins back.
    Regrown(String, Grid, Vec<Cut>),
}

/// A part of a picture, and where it goes in its frame.
#[derive(Clone, Copy)]
pub struct Cut {
    pub from: UVec2,
    pub size: UVec2,
    pub to: UVec2,
}

/// Where frames lie in one picture: in rows, with no gaps.
#[derive(Clone, Copy)]
pub struct Grid {
    pub frame: UVec2,
    columns: u32,
    rows: u32,
}

/// Whether a sprite's name is one that was made up here.
pub fn is_own_picture(name: &str) -> bool {
    name.starts_with('/')
}

impl Source {
    pub(super) fn new(name: Option<String>, file: PathBuf, treatment: Treatment) -> Self {
        let name = name.unwrap_or_else(|| match &treatment {
            Treatment::None => format!("/{}", file.display()),
            Treatment::Keyed(color) => format!("/{} less {color:?}", file.display()),
            Treatment::Regrown(list, ..) => format!("/{list}"),
        });
        Self { name, file, treatment }
    }

    /// Reads it. `decode` is for a PNG or a JPEG.
    pub fn pixels(
        &self,
        files: &dyn Files,
        decode: impl FnOnce(&[u8]) -> Result<Pixels, String>,
    ) -> Result<Pixels, Problem> {
        let bytes = files.read(&self.file, MAX_FILE_BYTES)?;
        let pixels = match has_extension(&self.file, &ASEPRITE) {
            false => decode(&bytes),
            #[cfg(feature = "aseprite")]
            true => super::aseprite::pixels(&bytes),
            #[cfg(not(feature = "aseprite"))]
            true => Err(NO_ASEPRITE.to_owned()),
        };
        pixels.and_then(|it| self.treat(it)).map_err(|why| Problem::new(&self.file, why))
    }

    fn treat(&self, mut pixels: Pixels) -> Result<Pixels, String> {
        match &self.treatment {
            Treatment::None => {}
            Treatment::Keyed(key) => {
                pixels.rgba.iter_mut().filter(|it| it[..3] == *key).for_each(|it| *it = [0; 4]);
            }
            Treatment::Regrown(list, grid, cuts) => {
                let packed = std::mem::replace(&mut pixels, grid.blank());
                for (frame, cut) in cuts.iter().enumerate() {
                    if (cut.from + cut.size).cmpgt(packed.size.map(u32::from).into()).any() {
                        return Err(format!("it is too small for {list}; export both again"));
                    }
                    pixels.paste(&packed, Cut { to: grid.corner(frame) + cut.to, ..*cut });
                }
            }
        }
        Ok(pixels)
    }
}

impl Pixels {
    /// The cut must lie inside both.
    pub(super) fn paste(&mut self, other: &Self, Cut { from, size, to }: Cut) {
        for row in 0..size.y {
            let start =
                |at: UVec2, of: &Self| ((at.y + row) * u32::from(of.size[0]) + at.x) as usize;
            let (from, to, len) = (start(from, other), start(to, self), size.x as usize);
            self.rgba[to..to + len].copy_from_slice(&other.rgba[from..from + len]);
        }
    }
}

impl Grid {
    pub fn new(frame: UVec2, count: usize) -> Result<Self, String> {
        if frame.min_element() == 0 || count == 0 {
            return Err("it has no frame, or one with no pixels".to_owned());
        }
        let square = (count as f32 * frame.y as f32 / frame.x as f32).sqrt() as u32;
        let columns = square.max(1024 / frame.x).clamp(1, count as u32);
        let grid = Self { frame, columns, rows: (count as u32).div_ceil(columns) };
        if frame.saturating_mul(UVec2::new(columns, grid.rows)).max_element() > MAX_SIDE {
            let UVec2 { x, y } = frame;
            return Err(format!(
                "its {count} frames of {x} x {y} pixels do not fit in {MAX_SIDE} x {MAX_SIDE}; split it"
            ));
        }
        Ok(grid)
    }

    pub fn corner(self, frame: usize) -> UVec2 {
        UVec2::new(frame as u32 % self.columns, frame as u32 / self.columns) * self.frame
    }

    pub fn blank(self) -> Pixels {
        let size = self.frame * UVec2::new(self.columns, self.rows);
        let rgba = vec![[0; 4]; size.element_product() as usize];
        Pixels { size: [size.x as u16, size.y as u16], rgba }
    }
}
