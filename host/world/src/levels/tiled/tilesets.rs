//! Tilesets: one picture in a grid, or a picture for each tile.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use hotshot_api::SpriteId;
use hotshot_api::abi::levels::{FLIPS, PartRecord};
use hotshot_api::glam::{Vec2, vec2};

use super::Reader;
use super::format::{self, Tileset, open, properties};
use crate::Problem;
use crate::levels::map_writer::{Tile, color, part};
use crate::levels::source::Treatment;

/// Above these bits of a tile's number are its flips, and a turn that only hexagons have.
const NUMBER: u32 = (1 << 28) - 1;
const MAX_ID: u32 = 1 << 20;

/// A tileset whose tiles have been written.
pub struct Written {
    /// The number of its first tile in the map, or 0 if only a template names it.
    first: u32,
    file: Option<PathBuf>,
    /// By id: a cell that holds the tile, or 0.
    cells: Vec<u32>,
    /// What its tiles' objects inherit, by id.
    pub tiles: BTreeMap<u32, Tile>,
    /// The point of a tile object that its position names, as shares from its top left.
    pub anchor: Vec2,
}

impl Reader<'_, '_> {
    /// The place of a tileset that `from` holds or names, which is read if it is new.
    pub(super) fn tileset(
        &mut self,
        from: &Path,
        set: Tileset,
        first: u32,
    ) -> Result<usize, Problem> {
        let file = (!set.source.is_empty()).then(|| self.reading.needed(from, &set.source));
        let file = file.transpose()?;
        let known = self.tilesets.iter().position(|it| file.is_some() && it.file == file);
        if let Some(known) = known.filter(|_| first == 0) {
            return Ok(known);
        }
        let set = file.as_ref().map_or(Ok(set), |file| open(self.reading, file, "tileset"))?;
        let written = self.write_tiles(file.as_deref().unwrap_or(from), &set)?;
        self.tilesets.push(Written { first, file, ..written });
        Ok(self.tilesets.len() - 1)
    }

    /// The tileset and the id of a tile's number in the map.
    pub(super) fn locate(&self, number: u32) -> Option<(usize, u32)> {
        let sets = self.tilesets.iter().enumerate();
        let sets = sets.filter(|(_, set)| (1..=number & NUMBER).contains(&set.first));
        sets.max_by_key(|(_, set)| set.first).map(|(at, set)| (at, (number & NUMBER) - set.first))
    }

    /// A cell with this tile and the flips of its `number`. One that no tileset has is left empty.
    pub(super) fn cell(&mut self, tile: Option<(usize, u32)>, number: u32) -> u32 {
        match tile.and_then(|(set, id)| self.tilesets[set].cells.get(id as usize)) {
            Some(cell @ 1..) => cell | number & FLIPS,
            _ => {
                self.lost_tile = self.lost_tile.or(Some(number & NUMBER).filter(|it| *it != 0));
                0
            }
        }
    }

    /// The sprite for a picture that `from` names, and its size: as it is, or else as it was `noted`.
    pub(super) fn picture(
        &mut self,
        from: &Path,
        name: &str,
        key: &str,
        noted: [u16; 2],
    ) -> Result<(SpriteId, [u16; 2]), Problem> {
        let file = self.reading.beside(from, name)?;
        let real = self.reading.bytes(&file).ok().and_then(|it| imagesize::blob_size(&it).ok());
        let real =
            real.and_then(|it| Some([it.width.try_into().ok()?, it.height.try_into().ok()?]));
        let size = real.or(Some(noted)).filter(|size| !size.contains(&0)).ok_or_else(|| {
            Problem::new(
                from,
                format!("it uses {}, which is missing or no picture", file.display()),
            )
        })?;
        let key = color(key).map(|[red, green, blue, _]| Treatment::Keyed([red, green, blue]));
        Ok((self.reading.picture(from, file, key.unwrap_or(Treatment::None)), size))
    }

    fn write_tiles(&mut self, file: &Path, set: &Tileset) -> Result<Written, Problem> {
        let bad = |why: &str| Problem::new(file, format!("the tileset `{}`: {why}", set.name));
        let mut tiles = BTreeMap::new();
        for (id, picture) in self.pictures(file, set, &bad)? {
            let natural = picture.size;
            let size = match (&*set.tilerendersize, &*set.fillmode) {
                ("grid", "preserve-aspect-fit") => natural * (self.grid / natural).min_element(),
                ("grid", _) => self.grid,
                _ => natural,
            };
            let margin = if set.tilerendersize == "grid" { self.grid - size } else { Vec2::ZERO };
            let offset = vec2(set.tileoffset.x, -set.tileoffset.y) * size / natural + margin / 2.0;
            let parts = vec![PartRecord { offset, size, ..picture }];
            tiles.insert(id, Tile { id, parts, ..Tile::default() });
        }
        for notes in &set.tiles {
            let Some(tile) = tiles.get_mut(&notes.id) else { continue };
            (tile.class, tile.properties) = (notes.class.clone(), properties(&notes.properties));
            for shape in &notes.objectgroup.objects {
                // A shape is no tile, and has no template.
                let mut shape = shape.clone();
                shape.retain(|name, _| name != "gid" && name != "template");
                tile.shapes.push(self.object(file, shape, tile.parts[0].size * vec2(-0.5, 0.5))?);
            }
        }
        let mut cells = vec![0; tiles.keys().last().map_or(0, |last| *last as usize + 1)];
        for (id, tile) in &tiles {
            cells[*id as usize] = self.writer.tile(&set.name, tile).map_err(|why| bad(&why))?;
        }
        let cell = |id: u32| cells.get(id as usize).copied().filter(|cell| *cell != 0);
        for format::Tile { id, animation, .. } in &set.tiles {
            let frames = animation.iter().map(|it| Some((cell(it.tileid)?, it.duration)));
            let lost = || bad(&format!("the animation of tile {id} shows a tile that it lacks"));
            let frames = frames.collect::<Option<Vec<_>>>().ok_or_else(lost)?;
            cell(*id).into_iter().for_each(|cell| self.writer.animate(cell, &frames));
        }
        let side = |[start, end]: [&str; 2]| match &*set.objectalignment {
            "" | "unspecified" => f32::from(end == "bottom"),
            word if word.contains(start) => 0.0,
            word if word.contains(end) => 1.0,
            _ => 0.5,
        };
        let anchor = vec2(side(["left", "right"]), side(["top", "bottom"]));
        Ok(Written { first: 0, file: None, cells, tiles, anchor })
    }

    /// The picture of each tile, with its id.
    fn pictures(
        &mut self,
        file: &Path,
        set: &Tileset,
        bad: &dyn Fn(&str) -> Problem,
    ) -> Result<Vec<(u32, PartRecord)>, Problem> {
        let natural = |size: [u16; 2]| Vec2::from(size.map(f32::from));
        let too_many = || bad(&format!("it has more than {MAX_ID} tiles"));
        if set.image.is_empty() {
            let own = set.tiles.iter().filter(|tile| !tile.image.is_empty()).map(|tile| {
                let noted = [tile.imagewidth, tile.imageheight];
                let (sprite, whole) =
                    self.picture(file, &tile.image, &tile.transparentcolor, noted)?;
                let cut = tile.width.zip(tile.height).map(<[u16; 2]>::from);
                let picture = part(sprite, [tile.x, tile.y], cut, natural(cut.unwrap_or(whole)));
                if tile.id < MAX_ID { Ok((tile.id, picture)) } else { Err(too_many()) }
            });
            return own.collect();
        }
        let (size, noted) = ([set.tilewidth, set.tileheight], [set.imagewidth, set.imageheight]);
        if size.contains(&0) {
            return Err(bad("its tiles have no size"));
        }
        let (sprite, whole) = self.picture(file, &set.image, &set.transparentcolor, noted)?;
        let step = size.map(|side| u32::from(side) + u32::from(set.spacing));
        let [columns, rows] = [0, 1].map(|axis| {
            (u32::from(whole[axis].saturating_sub(set.margin)) + u32::from(set.spacing))
                / step[axis]
        });
        // Until Tiled has seen a picture of another width, ids go by the old one.
        let stride = if set.columns == 0 { columns } else { set.columns };
        if stride.saturating_mul(rows) > MAX_ID {
            return Err(too_many());
        }
        let places = (0..rows).flat_map(|row| (0..columns.min(stride)).map(move |it| [it, row]));
        let tiles = places.map(|place| {
            let corner = [0, 1].map(|axis| set.margin + (place[axis] * step[axis]) as u16);
            (place[1] * stride + place[0], part(sprite, corner, Some(size), natural(size)))
        });
        Ok(tiles.collect())
    }
}

/// The id that a template's tile has in the template's own tileset.
pub fn id_in(set: &Tileset, number: u32) -> u32 {
    (number & NUMBER).wrapping_sub(set.firstgid)
}
