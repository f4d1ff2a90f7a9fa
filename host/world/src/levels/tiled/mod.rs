//! Tiled's maps, as XML or as JSON.
//!
//! The `tiled` crate reads only the first, and decodes Zstandard in C.

mod cells;
mod format;
mod objects;
mod tilesets;
mod xml;

use std::collections::BTreeMap;
use std::mem::take;
use std::path::Path;

use hotshot_api::abi::levels::{LayerRecord, MapRecord};
use hotshot_api::glam::{IVec2, Vec2, Vec4, vec2};

use super::Reading;
use super::map_writer::{Cells, Layer, MapWriter, Tile, color, part};
use crate::Problem;
use cells::MAX_CELLS;
use format::{Chunk, properties};

struct Reader<'a, 'f> {
    reading: &'a mut Reading<'f>,
    file: &'a Path,
    writer: MapWriter,
    /// The size of a cell.
    grid: Vec2,
    is_infinite: bool,
    tilesets: Vec<tilesets::Written>,
    templates: BTreeMap<String, objects::Pattern>,
    /// The number of the first tile that no tileset has.
    lost_tile: Option<u32>,
}

pub fn read(reading: &mut Reading, file: &Path) -> Result<Vec<u8>, Problem> {
    let map: format::Map = format::open(reading, file, "map")?;
    if map.orientation != "orthogonal" {
        let why =
            format!("this map is {}, and only orthogonal ones are supported", map.orientation);
        return Err(Problem::new(file, why));
    }
    let grid = vec2(map.tilewidth.into(), map.tileheight.into());
    let size = vec2(map.width as f32, map.height as f32) * grid;
    let (writer, is_infinite) = (MapWriter::new(file), map.infinite);
    let (tilesets, templates, lost_tile) = Default::default();
    let mut reader =
        Reader { reading, file, writer, grid, is_infinite, tilesets, templates, lost_tile };
    for set in map.tilesets {
        let first = set.firstgid.max(1);
        reader.tileset(file, set, first)?;
    }
    let record = LayerRecord {
        origin: vec2(0.0, size.y),
        cell: grid,
        anchor: vec2(map.parallaxoriginx, size.y - map.parallaxoriginy),
        reverses: [map.renderorder.starts_with("left"), map.renderorder.ends_with("up")]
            .map(u8::from),
        ..LayerRecord::default()
    };
    let top = Layer { record, ..Layer::default() };
    map.layers.into_iter().try_for_each(|layer| reader.layer(layer, &top))?;

    let Reader { reading, writer, lost_tile, .. } = reader;
    if let Some(number) = lost_tile {
        reading
            .warn(file, &format!("no tileset has the tile {number}, so its cells are left empty"));
    }
    let filled = writer.extent(|layer| is_infinite && layer.cell == grid);
    let record = MapRecord {
        bounds: filled.unwrap_or([Vec2::ZERO, size]),
        background: color(&map.backgroundcolor).unwrap_or([0, 0, 0, 255]),
        ..MapRecord::default()
    };
    Ok(writer.finish(record, &properties(&map.properties), reading))
}

impl Reader<'_, '_> {
    fn layer(&mut self, mut it: format::Layer, group: &Layer) -> Result<(), Problem> {
        let (file, mut layer) = (self.file, within(group, &it));
        let named = |why: &str| format!("the layer `{}`: {why}", layer.name);
        if !matches!(&*it.mode, "" | "normal") {
            self.reading.warn(file, &named(&format!("the blend mode `{}` is not shown", it.mode)));
        }
        match &*it.kind {
            "group" => {
                layer.groups += &format!("{}/", layer.name);
                return it.layers.into_iter().try_for_each(|inner| self.layer(inner, &layer));
            }
            "tilelayer" => {
                layer.cells = self.cells(&mut it).map_err(|why| Problem::new(file, named(&why)))?;
            }
            "objectgroup" => {
                if it.draworder != "index" {
                    let y = |it: &xml::Fields| it.get("y").and_then(|y| y.as_f64()).unwrap_or(0.0);
                    it.objects.sort_by(|one, other| y(one).total_cmp(&y(other)));
                }
                let objects =
                    it.objects.into_iter().map(|it| self.object(file, it, layer.record.origin));
                layer.objects = objects.collect::<Result<_, _>>()?;
            }
            "imagelayer" if it.image.is_empty() => {}
            "imagelayer" => {
                let noted = [it.imagewidth, it.imageheight];
                let (sprite, size) = self.picture(file, &it.image, &it.transparentcolor, noted)?;
                layer.record.cell = size.map(f32::from).into();
                layer.record.repeats = [it.repeatx, it.repeaty].map(u8::from);
                let parts = vec![part(sprite, [0; 2], None, layer.record.cell)];
                let tile =
                    self.writer.tile("", &Tile { parts, is_scenery: true, ..Tile::default() });
                let cells = vec![tile.map_err(|why| Problem::new(file, why))?];
                layer.cells = vec![Cells { first: IVec2::ZERO, columns: 1, cells }];
            }
            other => return Err(Problem::new(file, named(&format!("`{other}` is not supported")))),
        }
        self.writer.layer(layer).map_err(|why| Problem::new(file, why))
    }

    fn cells(&mut self, layer: &mut format::Layer) -> Result<Vec<Cells>, String> {
        let (mut chunks, width, height) = (take(&mut layer.chunks), layer.width, layer.height);
        match layer.data.take() {
            // That of an empty layer.
            Some(format::Data::Text(text)) if self.is_infinite && text.trim().is_empty() => {}
            Some(data) => chunks.push(Chunk { x: 0, y: 0, width, height, data }),
            None if self.is_infinite => {}
            None => return Err("it has no cells".to_owned()),
        }
        let count = |chunk: &Chunk| u64::from(chunk.width) * u64::from(chunk.height);
        if chunks.iter().map(count).fold(0, u64::saturating_add) > MAX_CELLS {
            return Err(format!("it has more than {MAX_CELLS} cells; split the map"));
        }
        let decode = |chunk: Chunk| {
            let count = count(&chunk);
            let mut cells = cells::decode(layer, chunk.data, count)?;
            let mut last = (0, 0);
            for number in &mut cells {
                if last.0 != *number {
                    last = (*number, self.cell(self.locate(*number), *number));
                }
                *number = last.1;
            }
            Ok(Cells { first: IVec2::new(chunk.x, chunk.y), columns: chunk.width, cells })
        };
        chunks.into_iter().map(decode).collect()
    }
}

/// A layer with no contents yet, as its group moves, tints and hides it.
fn within(group: &Layer, it: &format::Layer) -> Layer {
    let shares = |color: [u8; 4]| Vec4::from(color.map(f32::from)) / 255.0;
    let tint = shares(group.record.color) * color(&it.tintcolor).map_or(Vec4::ONE, shares);
    let tint = tint.with_w(tint.w * it.opacity.unwrap_or(1.0)) * 255.0 + 0.5;
    let parallax = vec2(it.parallaxx.unwrap_or(1.0), it.parallaxy.unwrap_or(1.0));
    let record = LayerRecord {
        origin: group.record.origin + vec2(it.offsetx, -it.offsety),
        color: tint.to_array().map(|share| share as u8),
        drift: 1.0 - (1.0 - group.record.drift) * parallax,
        is_hidden: group.record.is_hidden | u32::from(it.visible == Some(false)),
        ..group.record
    };
    let properties = [properties(&it.properties), group.properties.clone()].concat();
    Layer {
        name: it.name.clone(),
        groups: group.groups.clone(),
        properties,
        record,
        ..Layer::default()
    }
}
