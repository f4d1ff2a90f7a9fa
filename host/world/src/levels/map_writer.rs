//! Gathers a map's tiles and layers into its records, whichever editor they are from.

use std::collections::BTreeMap;
use std::path::Path;

use hotshot_api::abi::levels::{CHUNK, FLIPS, LayerRecord, MapRecord, ObjectRecord};
use hotshot_api::abi::levels::{PartRecord, TileRecord, short_key};
use hotshot_api::glam::{IVec2, Vec2};
use hotshot_api::{Picture, Shape, SpriteId};

use super::records::{Properties, Records};
use super::{MAPS, Reading};
use crate::folder::spellings;
use crate::names::name_in;

const MAX_BYTES: usize = 256 << 20;
const MAX_TILES: usize = 1 << 20;
/// The most columns or rows from one end of a layer to the other.
const MAX_SPAN: i32 = 32_768;
const CHUNK_CELLS: usize = (CHUNK * CHUNK) as usize;

pub struct MapWriter {
    pub out: Records,
    name: String,
    tiles: Vec<TileRecord>,
    /// By tile: how far its pictures reach from the corner of its cell.
    reaches: Vec<f32>,
    index: BTreeMap<[u32; 2], u32>,
    layers: Vec<LayerRecord>,
}

#[derive(Clone, Default)]
pub struct Tile {
    pub id: u32,
    pub class: String,
    pub properties: Properties,
    pub parts: Vec<PartRecord>,
    pub shapes: Vec<Object>,
    /// Whether it is only drawn.
    pub is_scenery: bool,
}

#[derive(Clone)]
pub struct Object {
    pub id: String,
    pub name: String,
    pub class: String,
    pub properties: Properties,
    pub shape: Shape,
    pub points: Vec<[f32; 2]>,
    /// With all but its spans and its shape filled in.
    pub record: ObjectRecord,
}

#[derive(Default)]
pub struct Layer {
    pub name: String,
    /// The names of its groups, each with a `/` after it.
    pub groups: String,
    pub properties: Properties,
    pub cells: Vec<Cells>,
    pub objects: Vec<Object>,
    /// With its geometry and its look filled in.
    pub record: LayerRecord,
}

/// A rectangle of a layer's cells, row by row.
pub struct Cells {
    pub first: IVec2,
    pub columns: u32,
    pub cells: Vec<u32>,
}

/// A rectangle of a sprite, or with no `size` all of it, drawn as large as `shown`.
pub fn part(sprite: SpriteId, corner: [u16; 2], size: Option<[u16; 2]>, shown: Vec2) -> PartRecord {
    let cut =
        |[width, height]: [u16; 2]| Picture::part(sprite, corner[0], corner[1], width, height);
    PartRecord { picture: size.map_or(sprite.into(), cut), size: shown, ..PartRecord::default() }
}

/// From `#RRGGBB` or `#AARRGGBB`, with or without the `#`.
pub fn color(text: &str) -> Option<[u8; 4]> {
    let digits = text.trim_start_matches('#');
    let [alpha, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some([red, green, blue, if digits.len() > 6 { alpha } else { u8::MAX }])
}

impl MapWriter {
    pub fn new(file: &Path) -> Self {
        let [_, name, _] = spellings(&name_in(MAPS, file).unwrap_or_default());
        let (tiles, reaches, index, layers) = Default::default();
        Self { out: Records::after::<MapRecord>(), name, tiles, reaches, index, layers }
    }

    /// Returns a cell that holds it. Of several with one id in a tileset, gameplay can set the first.
    pub fn tile(&mut self, tileset: &str, tile: &Tile) -> Result<u32, String> {
        if self.tiles.len() == MAX_TILES || tile.id & FLIPS != 0 {
            return Err(format!("its tilesets have more than {MAX_TILES} tiles"));
        }
        let record = TileRecord {
            tileset: self.out.text(tileset),
            id: tile.id,
            is_scenery: tile.is_scenery.into(),
            class: self.out.text(&tile.class),
            properties: self.out.properties(&tile.properties),
            shapes: self.objects(&tile.shapes)?,
            parts: self.out.table(&tile.parts),
            ..TileRecord::default()
        };
        self.tiles.push(record);
        let reach = |part: &PartRecord| part.offset.abs().max_element() + part.size.max_element();
        self.reaches.push(tile.parts.iter().map(reach).fold(0.0, f32::max));
        let cell = self.tiles.len() as u32;
        if !tileset.is_empty() && !tile.is_scenery {
            self.index.entry([short_key(tileset), tile.id]).or_insert(cell);
        }
        Ok(cell)
    }

    /// Makes the tile in a cell show those of other cells, each for some milliseconds.
    pub fn animate(&mut self, cell: u32, frames: &[(u32, u32)]) {
        let (mut until, tile) = (0_u32, cell as usize - 1);
        let mut steps = Vec::new();
        for &(shown, millis) in frames {
            until = until.saturating_add(millis);
            steps.push([until, shown]);
            self.reaches[tile] = self.reaches[tile].max(self.reaches[shown as usize - 1]);
        }
        self.tiles[tile].frames = self.out.table(&steps);
    }

    /// Adds a layer in front of the others.
    pub fn layer(&mut self, layer: Layer) -> Result<(), String> {
        let (path, mut record) = (layer.groups + &layer.name, layer.record);
        if record.cell.min_element() <= 0.0 {
            return Err(format!("the cells of `{path}` have no size"));
        }
        // Layers may share a name, and must not share their changes.
        record.key = short_key(&format!("{}/{path}", self.name));
        while self.layers.iter().any(|other| other.key == record.key) {
            record.key = record.key.wrapping_add(1);
        }
        (record.name, record.path) = (self.out.text(&layer.name), self.out.text(&path));
        record.properties = self.out.properties(&layer.properties);
        record.objects = self.objects(&layer.objects)?;
        self.cells(&mut record, &layer.cells).map_err(|why| format!("`{path}`: {why}"))?;
        self.layers.push(record);
        self.check_size()
    }

    fn cells(&mut self, record: &mut LayerRecord, all: &[Cells]) -> Result<(), String> {
        let all = || all.iter().filter(|it| !it.cells.is_empty());
        let end = |it: &Cells| {
            let rows = (it.cells.len() as u32).div_ceil(it.columns);
            it.first.saturating_add(IVec2::new(it.columns as i32, rows as i32))
        };
        let Some(first) = all().map(|it| it.first).reduce(IVec2::min) else { return Ok(()) };
        let size = all().map(end).fold(first, IVec2::max).saturating_sub(first);
        if size.max_element() > MAX_SPAN || first.as_vec2().abs().max_element() > 1e6 {
            return Err(format!(
                "it is more than {MAX_SPAN} cells across, or a million from the origin; split the map"
            ));
        }
        let across = (size + CHUNK - 1) / CHUNK;
        let mut chunks: Vec<Option<Box<[u32; CHUNK_CELLS]>>> = Vec::new();
        chunks.resize((across.x * across.y) as usize, None);
        for Cells { first: corner, columns, cells } in all() {
            for (row, y) in cells.chunks(*columns as usize).zip(corner.y - first.y..) {
                for (&cell, x) in row.iter().zip(corner.x - first.x..).filter(|it| *it.0 != 0) {
                    let chunk = &mut chunks[(y / CHUNK * across.x + x / CHUNK) as usize];
                    let chunk = chunk.get_or_insert_with(|| Box::new([0; _]));
                    chunk[(y % CHUNK * CHUNK + x % CHUNK) as usize] = cell;
                    record.reach = record.reach.max(self.reaches[(cell & !FLIPS) as usize - 1]);
                }
            }
        }
        let offset =
            |chunk: Option<Box<[u32; _]>>| chunk.map_or(0, |it| self.out.table(&*it).offset);
        let offsets: Vec<u32> = chunks.into_iter().map(offset).collect();
        (record.first, record.size, record.chunks) = (first, size, self.out.table(&offsets));
        Ok(())
    }

    fn objects(&mut self, objects: &[Object]) -> Result<hotshot_api::abi::Span, String> {
        let mut records = Vec::new();
        for object in objects {
            records.push(ObjectRecord {
                id: self.out.text(&object.id),
                name: self.out.text(&object.name),
                class: self.out.text(&object.class),
                properties: self.out.properties(&object.properties),
                points: self.out.table(&object.points),
                shape: object.shape as u16,
                ..object.record
            });
            self.check_size()?;
        }
        self.check_size().map(|()| self.out.table(&records))
    }

    fn check_size(&self) -> Result<(), String> {
        let too_large =
            || format!("the map would take more than {} MiB; split it", MAX_BYTES >> 20);
        if self.out.bytes() > MAX_BYTES { Err(too_large()) } else { Ok(()) }
    }

    /// The corners of the box round the cells of the layers so far that `counts` picks.
    pub fn extent(&self, counts: impl Fn(&LayerRecord) -> bool) -> Option<[Vec2; 2]> {
        let boxes = self.layers.iter().filter(|it| it.size.x > 0 && counts(it)).map(|it| {
            let corner = |cell: IVec2| it.origin + cell.as_vec2() * it.cell * Vec2::new(1.0, -1.0);
            let [one, other] = [it.first, it.first + it.size].map(corner);
            [one.min(other), one.max(other)]
        });
        boxes.reduce(|[min, max], [low, high]| [min.min(low), max.max(high)])
    }

    /// `map` has its bounds and its background filled in.
    pub fn finish(mut self, map: MapRecord, properties: &Properties, reading: &Reading) -> Vec<u8> {
        let index: Vec<_> = self.index.iter().map(|(&[set, id], &cell)| [set, id, cell]).collect();
        let warnings = reading.warnings.iter().map(|it| self.out.text(&format!("\0{it}")));
        let warnings: Vec<_> = warnings.collect();
        let map = MapRecord {
            reach: self.reaches.into_iter().fold(0.0, f32::max),
            layers: self.out.table(&self.layers),
            tiles: self.out.table(&self.tiles),
            index: self.out.table(&index),
            properties: self.out.properties(properties),
            warnings: self.out.table(&warnings),
            ..map
        };
        self.out.finish(map)
    }
}
