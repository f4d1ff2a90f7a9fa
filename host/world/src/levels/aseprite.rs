//! Aseprite's own files. Their sprite is all their frames in a grid, each as the editor shows it.

use std::path::Path;

use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunk::Chunk;
use aseprite_loader::binary::chunks::layer::{LayerFlags, LayerType};
use aseprite_loader::binary::chunks::tags::AnimationDirection::{
    PingPong, PingPongReverse, Reverse,
};
use aseprite_loader::binary::raw_file::parse_raw_file;
use aseprite_loader::loader::{AsepriteFile, LayerSelection};
use hotshot_api::glam::UVec2;

use super::Reading;
use super::source::{Cut, Grid, Pixels, Treatment};
use super::tags::{Frame, Tag, part};
use crate::Problem;

const DAMAGED: &str = "expected a whole file of Aseprite's; save it again";
/// The flag of a layer that is only there to be drawn over.
const REFERENCE: u16 = 64;
/// The flag of a file whose groups have an opacity.
const HAS_GROUP_OPACITY: u32 = 2;
const MAX_CEL_PIXELS: usize = 64 << 20;

fn open(bytes: &[u8]) -> Result<(AsepriteFile<'_>, Grid), String> {
    // The loader counts on what is checked here.
    let raw = parse_raw_file(bytes).map_err(|_| DAMAGED)?;
    let mut layers = 0;
    for chunk in raw.frames.iter().flat_map(|frame| &frame.chunks) {
        match chunk {
            Chunk::Layer(it) if !matches!(it.layer_type, LayerType::Normal | LayerType::Group) => {
                let name = it.name;
                return Err(format!("`{name}` is a tilemap layer; convert it to a plain one"));
            }
            Chunk::Layer(it) if matches!(it.blend_mode, BlendMode::Unknown(_)) => {
                return Err(format!("the blend mode of `{}` is not supported", it.name));
            }
            Chunk::Layer(_) => layers += 1,
            Chunk::Cel(cel) if usize::from(cel.layer_index) >= layers => return Err(DAMAGED.into()),
            _ => {}
        }
    }
    if raw.frames.len() != usize::from(raw.header.frames) {
        return Err(DAMAGED.to_owned());
    }
    let file = AsepriteFile::load(bytes).map_err(|_| DAMAGED)?;
    let (width, height) = file.size();
    let grid = Grid::new(UVec2::new(width.into(), height.into()), file.frames.len())?;
    Ok((file, grid))
}

pub fn read(reading: &mut Reading, path: &Path) -> Result<(Vec<Frame>, Vec<Tag>), Problem> {
    let bytes = reading.bytes(path)?;
    let (file, grid) = open(&bytes).map_err(|why| Problem::new(path, why))?;
    let sprite = reading.picture(path, path.to_owned(), Treatment::None);
    let frames = file.frames.iter().enumerate();
    let frames = frames.map(|(at, it)| (part(sprite, grid.corner(at), grid.frame), it.duration));
    let tags = file.tags.iter().map(|tag| Tag {
        name: tag.name.clone(),
        frames: [*tag.range.start(), *tag.range.end()].map(usize::from),
        is_reversed: matches!(tag.direction, Reverse | PingPongReverse),
        is_ping_pong: matches!(tag.direction, PingPong | PingPongReverse),
        repeat: tag.repeat.unwrap_or(0),
    });
    Ok((frames.collect(), tags.collect()))
}

pub fn pixels(bytes: &[u8]) -> Result<Pixels, String> {
    let (mut file, grid) = open(bytes)?;
    // The loader would panic at a cel that it cannot read.
    for (number, image) in file.images.iter().enumerate() {
        let len = usize::from(image.width) * usize::from(image.height);
        let depth = usize::from(file.file.header.color_depth.bpp() / 8);
        let fits = len <= MAX_CEL_PIXELS && (image.compressed || image.data.len() == len * depth);
        if !fits || file.load_image(number, &mut vec![0; len * 4]).is_err() {
            return Err(DAMAGED.to_owned());
        }
    }
    let (opacities, paper, mut sheet) = (opacities(&file), paper(&file), grid.blank());
    let mut frame = Grid::new(grid.frame, 1)?.blank();
    for number in 0..file.frames.len() {
        // It knows nothing of a cel's own opacity and place among the layers, either.
        let cels = &file.file.frames[number].cels;
        for ((layer, opacity), cel) in file.layers.iter_mut().zip(&opacities).zip(cels) {
            layer.opacity = times(*opacity, cel.as_ref().map_or(0, |cel| cel.opacity));
            layer.visible = layer.opacity > 0;
        }
        file.frames[number].cels.sort_by_key(|cel| {
            let z = cels[cel.layer_index].as_ref().map_or(0, |cel| i32::from(cel.z_index));
            (cel.layer_index as i32 + z, z)
        });
        frame.rgba.fill(paper);
        let target = frame.rgba.as_flattened_mut();
        file.render_frame(number, target, &LayerSelection::Visible).map_err(|_| DAMAGED)?;
        sheet.paste(&frame, Cut { from: UVec2::ZERO, size: grid.frame, to: grid.corner(number) });
    }
    Ok(sheet)
}

fn times(one: u8, other: u8) -> u8 {
    ((u16::from(one) * u16::from(other) + 127) / 255) as u8
}

/// That of each layer within its groups, or 0 if it or one of those is hidden.
fn opacities(file: &AsepriteFile) -> Vec<u8> {
    let (mut groups, mut all) = (Vec::new(), Vec::new());
    for layer in &file.file.layers {
        groups.truncate(layer.child_level.into());
        let own = match layer.layer_type {
            _ if !layer.flags.contains(LayerFlags::VISIBLE) => 0,
            _ if layer.flags.bits() & REFERENCE != 0 => 0,
            LayerType::Group if file.file.header.flags & HAS_GROUP_OPACITY == 0 => u8::MAX,
            _ => layer.opacity,
        };
        groups.push(times(own, groups.last().copied().unwrap_or(u8::MAX)));
        all.extend(groups.last());
    }
    all
}

/// What lies under all layers. On a background, a palette's transparent colour is one like any other.
fn paper(file: &AsepriteFile) -> [u8; 4] {
    let shown = || LayerFlags::VISIBLE | LayerFlags::BACKGROUND;
    let has_background = file.file.layers.iter().any(|layer| layer.flags.contains(shown()));
    let Some(palette) = file.file.palette.as_ref().filter(|_| has_background) else {
        return [0; 4];
    };
    let color = palette.colors[usize::from(file.file.header.transparent_index)];
    [color.red, color.green, color.blue, u8::MAX]
}
