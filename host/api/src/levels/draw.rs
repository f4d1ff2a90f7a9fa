//! Draws the part of a map that can be seen.

use std::f32::consts::FRAC_PI_2;

use glam::{IVec2, Vec2, Vec2Swizzles};

use super::{Layer, Map, Tile};
use crate::abi::Host;
use crate::abi::levels::{FLIP_DIAGONAL, FLIP_X, FLIP_Y, LayerRecord, PartRecord, TileChange};
use crate::{Canvas, TICK_RATE};

/// The most times along each axis that a repeated picture is drawn, however far the camera is.
const MAX_REPEATS: i32 = 2048;

/// What a canvas needs of its world, to draw maps and measure text.
#[derive(Clone, Copy)]
pub(crate) struct Backdrop<'a> {
    pub host: Host<'a>,
    pub changes: &'a [TileChange],
    pub tick: u64,
}

/// Maps.
impl<'a> Canvas<'a> {
    /// Draws the layers of tiles and of pictures that a [map](crate::World::map) has, but for hidden
    /// ones. It costs as much as the cells that can be seen, however large the map is.
    #[track_caller]
    pub fn map(&mut self, name: &str) {
        let (map, backdrop) = self.find_map(name);
        for layer in map.layers().filter(|layer| layer.record.is_hidden == 0) {
            self.cells(&layer, &backdrop);
        }
    }

    /// Draws the layer of this name even if it is hidden, or what is not hidden in this group. Of a
    /// layer of objects, it draws those that are tiles.
    #[track_caller]
    pub fn map_layer(&mut self, map: &str, name: &str) {
        let ((map, backdrop), mut is_known) = (self.find_map(map), false);
        for layer in map.layers() {
            let path = map.records.text(layer.record.path);
            let is_inside = path.split('/').any(|group| group == name)
                || path.strip_prefix(name).is_some_and(|rest| rest.starts_with('/'));
            is_known |= is_inside || layer.is_named(name);
            if layer.is_named(name) || is_inside && layer.record.is_hidden == 0 {
                self.cells(&layer, &backdrop);
                self.objects(&layer, &backdrop);
            }
        }
        if !is_known {
            let paths = map.layers().map(|layer| map.records.text(layer.record.path));
            map.miss("layer", name, &mut paths.flat_map(|path| path.split('/')));
        }
    }

    #[track_caller]
    fn find_map(&self, name: &str) -> (Map<'a>, Backdrop<'a>) {
        let backdrop = self.backdrop.expect("only a world's canvas can draw maps");
        (Map::named(backdrop.host, name), backdrop)
    }

    /// How far parallax has moved a layer, and the corners of what can be seen of it.
    fn sight(&self, layer: &LayerRecord) -> (Vec2, Vec2, Vec2) {
        let (min, max) = self.visible();
        let shift = (min.midpoint(max) - layer.anchor) * layer.drift;
        (shift, min - shift, max - shift)
    }

    fn cells(&mut self, layer: &Layer, backdrop: &Backdrop) {
        let (record, all) = (&layer.record, backdrop.changes);
        let changes = &all[all.partition_point(|it| it.map_layer < record.key)..];
        let changes = &changes[..changes.partition_point(|it| it.map_layer == record.key)];
        // A change can lie outside the layer's box, and be a larger tile than any that was in it.
        let (mut first, mut last) = (record.first, record.first + record.size - 1);
        for cell in changes.iter().map(|it| IVec2::new(it.column, it.row)) {
            (first, last) = (first.min(cell), last.max(cell));
        }
        let reach = if changes.is_empty() { record.reach } else { layer.map.record().reach };
        let (shift, min, max) = self.sight(record);
        let from = layer.cell_at(Vec2::new(min.x - reach, max.y + reach));
        let to = layer.cell_at(Vec2::new(max.x + reach, min.y - reach));
        let [columns, rows] = [0, 1].map(|axis| {
            let (from, to) = match record.repeats[axis] {
                0 => (from[axis].max(first[axis]), to[axis].min(last[axis])),
                _ => (from[axis], to[axis].min(from[axis].saturating_add(MAX_REPEATS))),
            };
            (from..=to)
                .map(move |it| if record.reverses[axis] == 0 { it } else { to - (it - from) })
        });
        let kept = IVec2::from(record.repeats.map(|repeats| 1 - i32::from(repeats)));
        for cell in rows.flat_map(|row| columns.clone().map(move |it| IVec2::new(it, row))) {
            let Some(tile) = Tile::in_cell(layer.map, layer.now(changes, cell * kept)) else {
                continue;
            };
            let corner = layer.center(cell) - record.cell / 2.0;
            for part in tile.parts(backdrop.millis()) {
                let flips = tile.cell ^ part.flips;
                let covered = if flips & FLIP_DIAGONAL == 0 { part.size } else { part.size.yx() };
                let corner = corner + part.offset;
                if corner.cmplt(max).all() && (corner + covered).cmpgt(min).all() {
                    self.part(&part, flips, corner + covered / 2.0 + shift, 0.0, record.color);
                }
            }
        }
    }

    fn objects(&mut self, layer: &Layer, backdrop: &Backdrop) {
        let (shift, min, max) = self.sight(&layer.record);
        for object in layer.objects().filter(|object| !object.is_hidden) {
            let (position, reach) = (object.position, object.size.abs().element_sum() / 2.0);
            let is_seen = position.cmpgt(min - reach).all() && position.cmplt(max + reach).all();
            let Some(tile) = object.tile.filter(|_| is_seen) else { continue };
            for part in tile.parts(backdrop.millis()) {
                let part = PartRecord { size: object.size, ..part };
                self.part(&part, tile.cell, position + shift, object.angle, layer.record.color);
            }
        }
    }

    fn part(&mut self, part: &PartRecord, flips: u32, at: Vec2, angle: f32, tint: [u8; 4]) {
        let quad = match part.picture.sheet.sprite.is_empty() {
            true => self.rect(at, part.size),
            false => self.sprite(part.picture, at, part.size),
        };
        let (x, y) = (flips & FLIP_X != 0, flips & FLIP_Y != 0);
        // A mirror along the diagonal is one left to right, and then a quarter turn.
        match flips & FLIP_DIAGONAL {
            0 => quad.flip_x(x).flip_y(y).angle(angle),
            _ => quad.flip_x(!y).flip_y(x).angle(angle + FRAC_PI_2),
        };
        quad.color =
            std::array::from_fn(|it| (u16::from(part.color[it]) * u16::from(tint[it]) / 255) as u8);
    }
}

impl Backdrop<'_> {
    fn millis(&self) -> u64 {
        self.tick.wrapping_mul(1000) / u64::from(TICK_RATE)
    }
}
