//! The JSON that Aseprite exports beside a sheet, with its frames as a hash or as an array.

use std::path::Path;

use hotshot_api::glam::UVec2;
use serde::Deserialize;
use serde_json::Value;

use super::Reading;
use super::source::{Cut, Grid, Treatment};
use super::tags::{self, Tag, part};
use crate::Problem;

#[derive(Deserialize)]
struct Export {
    frames: Value,
    #[serde(default)]
    meta: Meta,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Meta {
    image: String,
    frame_tags: Vec<FrameTag>,
}

#[derive(Deserialize)]
struct FrameTag {
    name: String,
    from: usize,
    to: usize,
    #[serde(default)]
    direction: String,
    /// A number in quotes.
    #[serde(default)]
    repeat: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Frame {
    frame: Rect,
    #[serde(default)]
    rotated: bool,
    sprite_source_size: Rect,
    source_size: Rect,
    duration: Option<u16>,
}

#[derive(Deserialize)]
struct Rect {
    #[serde(default)]
    x: u16,
    #[serde(default)]
    y: u16,
    w: u16,
    h: u16,
}

impl Rect {
    fn corner(&self) -> UVec2 {
        UVec2::new(self.x.into(), self.y.into())
    }

    fn size(&self) -> UVec2 {
        UVec2::new(self.w.into(), self.h.into())
    }
}

pub fn read(reading: &mut Reading, file: &Path) -> Result<(Vec<tags::Frame>, Vec<Tag>), Problem> {
    const WHAT: &str = "the JSON that Aseprite exports";
    let Export { frames, meta } = reading.json(file, WHAT)?;
    let frames = match frames {
        Value::Object(by_name) => by_name.into_values().collect(),
        frames => frames,
    };
    let frames: Vec<Frame> = serde_json::from_value(frames)
        .map_err(|error| Problem::new(file, format!("expected {WHAT}; in its frames: {error}")))?;
    if frames.iter().any(|frame| frame.rotated) {
        return Err(Problem::new(file, "rotated frames are not supported; pack it without them"));
    }
    // The path is as it was on the artist's machine, so a namesake comes first.
    let namesake = file.with_extension("png");
    reading.reads.insert(namesake.clone());
    let picture = match reading.files.has(&namesake) || meta.image.is_empty() {
        true => namesake,
        false => reading.needed(file, &meta.image)?,
    };

    let mut cuts: Vec<_> = (frames.iter())
        .map(|it| Cut {
            from: it.frame.corner(),
            size: it.frame.size(),
            to: it.sprite_source_size.corner(),
        })
        .collect();
    let size = frames.iter().fold(UVec2::ZERO, |size, it| size.max(it.source_size.size()));
    let size = cuts.iter().fold(size, |size, cut| size.max(cut.to + cut.size));
    let mut treatment = Treatment::None;
    // With its margins back, a trimmed frame can be mirrored and turned about the same middle.
    if cuts.iter().any(|cut| cut.size != size) {
        let grid = Grid::new(size, cuts.len()).map_err(|why| Problem::new(file, why))?;
        treatment = Treatment::Regrown(file.display().to_string(), grid, cuts.clone());
        cuts.iter_mut().enumerate().for_each(|(frame, cut)| cut.from = grid.corner(frame));
    }
    let sprite = reading.picture(file, picture, treatment);
    let frames = frames.iter().zip(cuts);
    let frames = frames.map(|(it, cut)| (part(sprite, cut.from, size), it.duration.unwrap_or(100)));
    let tags = meta.frame_tags.into_iter().map(|tag| Tag {
        frames: [tag.from, tag.to],
        is_reversed: tag.direction.ends_with("reverse"),
        is_ping_pong: tag.direction.starts_with("pingpong"),
        repeat: tag.repeat.to_string().trim_matches('"').parse().unwrap_or(0),
        name: tag.name,
    });
    Ok((frames.collect(), tags.collect()))
}
