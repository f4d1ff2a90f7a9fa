//! A level is a text file, with a letter for each tile:
//!
//! ```text
//! #  ground     =  planks     o  a coin     @  the start     F  the flag
//! ```

use glam::{IVec2, Vec2, ivec2};
use hotshot_api::{Resource, SceneId, Text, World};

/// The side of a tile.
pub const TILE: f32 = 16.0;

/// What a scene says about its level.
#[derive(Clone, Copy, Resource)]
pub struct Stage {
    pub title: Text<16>,
    pub file: Text<32>,
    pub next: SceneId,
}

/// The file as it was last saved. It borrows nothing from the world, so it can be used in any loop.
#[derive(Clone, Copy)]
pub struct Level<'w> {
    text: &'w str,
    /// In tiles, which count from the bottom left.
    pub size: IVec2,
}

impl<'w> Level<'w> {
    pub fn of(world: &World<'w>) -> Self {
        let file = world.resource::<Stage>().file;
        let text =
            world.text_file(file.as_str()).unwrap_or_else(|| panic!("assets/{file} is missing"));
        let text = text.trim_end();
        let width = text.lines().map(str::len).max().unwrap_or(0);
        Self { text, size: ivec2(width as i32, text.lines().count() as i32) }
    }

    /// Outside the level there is air.
    pub fn letter(self, tile: IVec2) -> u8 {
        let row = usize::try_from(self.size.y - 1 - tile.y)
            .ok()
            .and_then(|row| self.text.lines().nth(row));
        row.and_then(|row| row.as_bytes().get(usize::try_from(tile.x).ok()?).copied())
            .unwrap_or(b'.')
    }

    /// Every tile that has this letter.
    pub fn find(self, letter: u8) -> impl Iterator<Item = IVec2> {
        tiles(IVec2::ZERO, self.size - 1).filter(move |tile| self.letter(*tile) == letter)
    }

    /// Whether a box reaches into ground, planks or the walls at the level's ends.
    pub fn blocks(self, center: Vec2, half: Vec2) -> bool {
        let is_solid =
            |tile: IVec2| !(0..self.size.x).contains(&tile.x) || b"#=".contains(&self.letter(tile));
        tiles(tile_at(center - half), tile_at(center + half)).any(is_solid)
    }
}

pub fn tile_at(point: Vec2) -> IVec2 {
    (point / TILE).floor().as_ivec2()
}

pub fn center_of(tile: IVec2) -> Vec2 {
    (tile.as_vec2() + 0.5) * TILE
}

/// The tiles of a rectangle, both corners included.
pub fn tiles(first: IVec2, last: IVec2) -> impl Iterator<Item = IVec2> {
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| ivec2(x, y)))
}
