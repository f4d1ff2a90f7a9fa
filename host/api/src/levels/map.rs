//! A map and its layers, as their file has them.

use glam::{IVec2, Vec2, Vec4, vec2};

use super::{Object, Properties, Records, Tile};
use crate::World;
use crate::abi::levels::{CHUNK, LayerRecord, MapRecord, short_key};
use crate::abi::{Ask, Host};

/// A level from Tiled or LDtk. A pixel of it is a unit of the world, and its bottom left is the origin.
///
/// ```
/// # use hotshot_api::{Component, World, glam::Vec2};
/// # #[derive(Clone, Copy, Component)] struct Bat { position: Vec2, speed: f32 }
/// fn start(world: &mut World) {
///     for object in world.map("cave").objects().filter(|it| it.class == "bat") {
///         if let Ok(bat) = world.spawn_as::<Bat>("bat") {
///             bat.position = object.position;
///             bat.speed = object.properties.number("speed").unwrap_or(20.0);
///         }
///     }
/// }
///
/// fn is_solid(world: &World, point: Vec2) -> bool {
///     world.tile_at(world.map("cave").layer("walls"), point).is_some()
/// }
/// ```
#[derive(Clone, Copy)]
pub struct Map<'w> {
    pub(super) records: Records<'w>,
    host: Host<'w>,
}

/// A layer of a [`Map`]. Cells count as in the editor: columns from the left, and rows from the top.
#[derive(Clone, Copy)]
pub struct Layer<'w> {
    pub(super) map: Map<'w>,
    pub(super) record: LayerRecord,
}

impl<'w> World<'w> {
    /// The map in `assets/maps/NAME.tmx`, `.tmj` or `.ldtk`, as it was last saved whole. One level of
    /// an LDtk file is `NAME/LEVEL`. A name that no map has gets a warning, and an empty map.
    ///
    /// # Panics
    ///
    /// If the file has never read well.
    #[track_caller]
    pub fn map(&self, name: &str) -> Map<'w> {
        Map::named(self.host(), name)
    }
}

impl<'w> Map<'w> {
    #[track_caller]
    pub(super) fn named(host: Host<'w>, name: &str) -> Self {
        let answer = host.ask(Ask::Map, name.as_bytes());
        let map = Self { records: Records(answer.unwrap_or_default()), host };
        if answer.is_none() {
            host.miss("map", name, &mut [].into_iter());
        }
        for warning in map.records.all(map.record().warnings) {
            host.ask(Ask::Miss, map.records.bytes(warning));
        }
        map
    }

    pub(super) fn record(self) -> MapRecord {
        self.records.root()
    }

    /// Its bottom left and top right corners, for [`Camera::within`](crate::Camera::within).
    pub fn bounds(self) -> (Vec2, Vec2) {
        self.record().bounds.into()
    }

    /// The colour that the editor shows behind it, for [`Canvas::background`](crate::Canvas::background).
    pub fn background(self) -> Vec4 {
        Vec4::from(self.record().background.map(f32::from)) / 255.0
    }

    /// Those of the map, or the fields of an LDtk file's first level.
    pub fn properties(self) -> Properties<'w> {
        Properties::new(self.records, self.record().properties)
    }

    /// Its layers, back to front. A group is no layer, but those in it are.
    pub fn layers(self) -> impl Iterator<Item = Layer<'w>> + Clone {
        self.records.all(self.record().layers).map(move |record| Layer { map: self, record })
    }

    /// The first layer of this name, or at this path: `group/name`. A name that no layer has gets a
    /// warning, and an empty layer.
    #[track_caller]
    pub fn layer(self, name: &str) -> Layer<'w> {
        let found = self.layers().find(|layer| layer.is_named(name));
        if found.is_none() {
            self.miss("layer", name, &mut self.layers().map(Layer::name));
        }
        found.unwrap_or_else(|| Layer { map: self, record: LayerRecord::default() })
    }

    /// The objects of all its layers.
    pub fn objects(self) -> impl Iterator<Item = Object<'w>> + Clone {
        self.layers().flat_map(Layer::objects)
    }

    /// A tile of one of its tilesets, by the id that the editor shows, for
    /// [`World::set_tile`]. The values of an IntGrid layer are a tileset of that layer's name.
    #[track_caller]
    pub fn tile(self, tileset: &str, id: u32) -> Option<Tile<'w>> {
        let cell = self.cell_with(short_key(tileset), id);
        let mut tilesets = self.tiles().map(Tile::tileset);
        if cell == 0 && !tilesets.clone().any(|known| known == tileset) {
            self.miss("tileset", tileset, &mut tilesets);
        }
        Tile::in_cell(self, cell)
    }

    /// The tiles of all its tilesets, whether it uses them or not.
    pub fn tiles(self) -> impl Iterator<Item = Tile<'w>> + Clone {
        let index = self.records.all::<[u32; 3]>(self.record().index);
        index.filter_map(move |[.., cell]| Tile::in_cell(self, cell))
    }

    /// A cell that holds this tile, or an empty one if there is no such tile.
    pub(super) fn cell_with(self, tileset: u32, id: u32) -> u32 {
        let before = |[its_set, its_id, _]: [u32; 3]| (its_set, its_id) < (tileset, id);
        let found = self.records.search(self.record().index, before);
        found.filter(|found| found[..2] == [tileset, id]).map_or(0, |[.., cell]| cell)
    }

    /// A map that is missing has had its own warning.
    #[track_caller]
    pub(super) fn miss(self, kind: &str, name: &str, known: &mut dyn Iterator<Item = &str>) {
        if !self.records.0.is_empty() {
            self.host.miss(kind, name, known);
        }
    }
}

impl<'w> Layer<'w> {
    /// Its own name, without those of its groups.
    pub fn name(self) -> &'w str {
        self.map.records.text(self.record.name)
    }

    /// Its properties, and then those of its groups.
    pub fn properties(self) -> Properties<'w> {
        Properties::new(self.map.records, self.record.properties)
    }

    /// Its objects, back to front.
    pub fn objects(self) -> impl Iterator<Item = Object<'w>> + Clone {
        Object::all(self.map, self.record.objects)
    }

    /// The width and height of a cell.
    pub fn cell_size(self) -> Vec2 {
        self.record.cell
    }

    /// The cell under a point of the world.
    pub fn cell_at(self, point: Vec2) -> IVec2 {
        let LayerRecord { origin, cell, .. } = self.record;
        let upward = ((point - origin) / cell).floor();
        vec2(upward.x, -1.0 - upward.y).as_ivec2()
    }

    /// The middle of a cell.
    pub fn center(self, cell: IVec2) -> Vec2 {
        self.record.origin + (cell.as_vec2() + 0.5) * self.record.cell * vec2(1.0, -1.0)
    }

    /// Every cell that its file covers, empty or not, row by row.
    pub fn cells(self) -> impl Iterator<Item = IVec2> + Clone + use<> {
        let LayerRecord { first, size, .. } = self.record;
        (0..size.y).flat_map(move |row| (0..size.x).map(move |it| first + IVec2::new(it, row)))
    }

    pub(super) fn is_named(&self, name: &str) -> bool {
        let is_it = |span| self.map.records.bytes(span) == name.as_bytes();
        is_it(self.record.name) || is_it(self.record.path)
    }

    /// What its file has in a cell.
    #[inline]
    pub(super) fn saved(&self, cell: IVec2) -> u32 {
        let (LayerRecord { first, size, chunks, .. }, side) = (&self.record, CHUNK as u32);
        let (at, size) = (cell.wrapping_sub(*first).as_uvec2(), size.as_uvec2());
        if at.x >= size.x || at.y >= size.y {
            return 0;
        }
        let chunk = at.y / side * size.x.div_ceil(side) + at.x / side;
        match self.map.records.item(chunks.offset, chunk) {
            0 => 0,
            cells => self.map.records.item(cells, at.y % side * side + at.x % side),
        }
    }
}
