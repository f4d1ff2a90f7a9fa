//! Cameras store a picture as the sensor saw it, with an Exif tag that says how to show it.

use hotshot_world::levels::Pixels;

const ORIENTATION: u32 = 0x0112;

/// A picture as a viewer shows it.
pub fn upright(picture: Pixels, exif: Option<&[u8]>) -> Pixels {
    let Some(tag @ 2..=8) = exif.and_then(tag) else { return picture };
    let Pixels { size, rgba: pixels } = picture;
    let ([width, height], is_sideways) = (size.map(usize::from), tag >= 5);
    let shown = if is_sideways { [size[1], size[0]] } else { size };
    let stored = |at: usize| {
        let (x, y) = (at % usize::from(shown[0]), at / usize::from(shown[0]));
        let (x, y) = if is_sideways { (y, x) } else { (x, y) };
        let x = if matches!(tag, 2 | 3 | 7 | 8) { width - 1 - x } else { x };
        let y = if matches!(tag, 3 | 4 | 6 | 7) { height - 1 - y } else { y };
        pixels[y * width + x]
    };
    Pixels { size: shown, rgba: (0..pixels.len()).map(stored).collect() }
}

/// Exif is a small TIFF file, whose first directory has entries of 12 bytes.
fn tag(exif: &[u8]) -> Option<u32> {
    let number = |at: usize, len: usize| {
        let (bytes, add) =
            (exif.get(at..)?.get(..len)?.iter(), |sum, it: &u8| sum << 8 | u32::from(*it));
        Some(if exif.starts_with(b"II") { bytes.rfold(0, add) } else { bytes.fold(0, add) })
    };
    let directory = number(4, 4)? as usize;
    let mut entries = (0..number(directory, 2)? as usize).map(|entry| directory + 2 + 12 * entry);
    number(entries.find(|at| number(*at, 2) == Some(ORIENTATION))? + 8, 2)
}
