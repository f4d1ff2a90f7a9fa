//! Cells as they are now: what gameplay has changed, over what the file has.

use std::slice;

use glam::{IVec2, Vec2};

use super::{Layer, Tile};
use crate::abi::levels::{FLIPS, TileChange, short_key};
use crate::abi::{Ask, Span};
use crate::{Data, List, ListFull, World};

/// Room for `N` cells that differ from their maps' files. Give one resource a field of this type, and
/// [`World::set_tile`] keeps its changes there. Setting it to its default undoes them all.
///
/// ```
/// use hotshot_api::{Resource, TileChanges, World, glam::Vec2};
///
/// #[derive(Clone, Copy, Resource)]
/// struct Dug(TileChanges<4096>);
///
/// fn dig(world: &mut World, point: Vec2) {
///     let walls = world.map("cave").layer("walls");
///     world.set_tile(walls, walls.cell_at(point), None).ok();
/// }
/// ```
#[derive(Clone, Copy, Debug, Data)]
pub struct TileChanges<const N: usize> {
    /// In the order of [`place`]. The host finds the list by the layout of its items.
    cells: List<TileChange, N>,
}

fn place(change: &TileChange) -> (u32, i32, i32) {
    (change.map_layer, change.row, change.column)
}

fn find(changes: &[TileChange], layer: &Layer, cell: IVec2) -> Result<usize, usize> {
    changes.binary_search_by_key(&(layer.record.key, cell.y, cell.x), place)
}

impl Layer<'_> {
    /// What a cell holds, after these changes.
    #[inline]
    pub(super) fn now(&self, changes: &[TileChange], cell: IVec2) -> u32 {
        match find(changes, self, cell).map(|found| changes[found]) {
            Ok(it) => self.map.cell_with(it.tileset, it.tile & !FLIPS) | it.tile & FLIPS,
            Err(_) => self.saved(cell),
        }
    }
}

/// The cells of maps.
impl World<'_> {
    /// The tile in a cell, unless that is empty.
    pub fn tile<'m>(&self, layer: Layer<'m>, cell: IVec2) -> Option<Tile<'m>> {
        let tile = Tile::in_cell(layer.map, layer.now(self.tile_changes(), cell));
        tile.filter(|tile| tile.record().is_scenery == 0)
    }

    /// The tile under a point.
    pub fn tile_at<'m>(&self, layer: Layer<'m>, point: Vec2) -> Option<Tile<'m>> {
        self.tile(layer, layer.cell_at(point))
    }

    /// Puts a tile in a cell, or empties it. That is part of the world, so it is saved and rewound.
    /// If the [`TileChanges`] are full, the cell stays as it is, and there is a warning.
    ///
    /// # Panics
    ///
    /// If no resource has a [`TileChanges`].
    #[track_caller]
    pub fn set_tile(
        &mut self,
        layer: Layer,
        cell: IVec2,
        tile: Option<Tile>,
    ) -> Result<(), ListFull> {
        let Span { offset, len: room } = self.exchange().tile_changes;
        assert!(
            offset != 0,
            "changed tiles need a home; declare one: \
             #[derive(Clone, Copy, Resource)] struct Changed(TileChanges<4096>);"
        );
        let change = TileChange {
            map_layer: layer.record.key,
            row: cell.y,
            column: cell.x,
            tileset: tile.map_or(0, |tile| short_key(tile.tileset())),
            tile: tile.map_or(0, |tile| tile.id() | tile.cell & FLIPS),
        };
        let is_as_saved = tile == Tile::in_cell(layer.map, layer.saved(cell));
        let (len, found) = (self.tile_changes().len(), find(self.tile_changes(), &layer, cell));
        let (count, host) = (self.in_block::<u32>(offset), self.host());
        // SAFETY: the host found a list with this much room there, any bytes are valid in its items,
        // and `self` is borrowed exclusively.
        let (count, all): (_, &mut [TileChange]) =
            unsafe { (&mut *count, slice::from_raw_parts_mut(count.add(1).cast(), room as usize)) };
        match found {
            Ok(found) if is_as_saved => {
                all.copy_within(found + 1..len, found);
                *count -= 1;
            }
            Ok(found) => all[found] = change,
            Err(_) if is_as_saved => {}
            Err(_) if len == all.len() => {
                let warning =
                    "\0`set_tile` has no room for more cells; raise the N of TileChanges<N>";
                host.ask(Ask::Miss, warning.as_bytes());
                return Err(ListFull);
            }
            Err(gap) => {
                all.copy_within(gap..len, gap + 1);
                all[gap] = change;
                *count += 1;
            }
        }
        Ok(())
    }

    pub(crate) fn tile_changes(&self) -> &[TileChange] {
        let offset = self.exchange().tile_changes.offset;
        let count = self.in_block::<u32>(offset);
        // SAFETY: the host found a list of them there, borrowed as long as `self`.
        unsafe {
            slice::from_raw_parts(
                count.add(1).cast(),
                if offset == 0 { 0 } else { *count as usize },
            )
        }
    }
}
