//! The way to a field in a world's bytes. It leads there wherever the row has moved, and holds in
//! the middle of a tick as well as between two.

use std::ops::Range;

use hotshot_api::Entity;
use hotshot_api::abi::{Slot, SparsePool};
use serde::{Deserialize, Serialize};

use super::State;

/// Where some parts of one row are, in any world of one layout.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Spot {
    /// The offset of the owner's [`Slot`], and its handle. `None` for a resource.
    owner: Option<(usize, [u32; 2])>,
    home: Home,
    /// From the start of the row.
    pub parts: Vec<Range<usize>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Home {
    /// At this offset.
    Fixed(usize),
    /// By prefab: the offset of its run, and the size of a row.
    Runs(Vec<Option<(usize, usize)>>),
    /// In the [`SparsePool`] at this offset.
    Sparse(usize),
}

impl State {
    /// The way to these parts of a row. With no pool, that is the entity's slot. `None` if this
    /// layout has no room for the entity.
    pub(crate) fn spot(
        &self,
        pool: Option<usize>,
        entity: Option<Entity>,
        parts: Vec<Range<usize>>,
    ) -> Option<Spot> {
        let Some(entity) = entity else {
            return Some(Spot {
                owner: None,
                home: Home::Fixed(self.values_range(pool?).start),
                parts,
            });
        };
        let (slots, index) = (self.layout.header.slots, entity.index());
        let slot = slots.offset as usize
            + (index < slots.len).then_some(index)? as usize * size_of::<Slot>();
        let run =
            |prefab, pool| self.column(prefab, pool).map(|it| (it.rows as usize, it.size as usize));
        let home = match pool {
            None => Home::Fixed(slot),
            Some(pool) if self.sparse(pool).is_some() => {
                Home::Sparse(self.layout.pools[pool].occupancy as usize)
            }
            Some(pool) => {
                Home::Runs((0..self.layout.prefabs.len()).map(|it| run(it, pool)).collect())
            }
        };
        Some(Spot { owner: Some((slot, [index, entity.generation()])), home, parts })
    }
}

impl Spot {
    /// Where the row starts, while its owner lives and has it. `consulted` gets all the bytes that
    /// this depends on.
    pub fn row(&self, world: &[u8], consulted: &mut dyn FnMut(Range<usize>)) -> Option<usize> {
        let mut world = Consulting { world, consulted };
        let (mut slot, mut entity) = (Slot::default(), Entity::default());
        if let Some((at, [index, generation])) = self.owner {
            (slot, entity) = (world.read(at)?, Entity::new(index, generation));
            (slot.generation == generation && slot.state == Slot::LIVE).then_some(())?;
        }
        let (first, size, row) = match &self.home {
            Home::Fixed(at) => return Some(*at),
            Home::Runs(runs) => {
                let (first, size) = (*runs.get(usize::from(slot.prefab))?)?;
                (first, size, slot.row)
            }
            Home::Sparse(at) => {
                let pool: SparsePool = world.read(*at)?;
                let row: u32 = world.item(pool.index, entity.index())?;
                let owner: Entity = world.item(pool.owners, row)?;
                ((row as usize) < pool.used() && owner == entity).then_some(())?;
                (pool.column.rows as usize, pool.column.size as usize, row)
            }
        };
        // A slot that is half written can name any row.
        let start = first.checked_add(size.checked_mul(row as usize)?)?;
        (start.checked_add(size)? <= world.world.len()).then_some(start)
    }

    /// The parts, end to end, of the row that these bytes start with.
    pub fn gather(&self, row: &[u8]) -> Vec<u8> {
        let parts: Vec<_> = self.parts.iter().map(|part| &row[part.clone()]).collect();
        parts.concat()
    }
}

struct Consulting<'a> {
    world: &'a [u8],
    consulted: &'a mut dyn FnMut(Range<usize>),
}

impl Consulting<'_> {
    fn read<T: bytemuck::Pod>(&mut self, at: usize) -> Option<T> {
        let range = at..at.checked_add(size_of::<T>())?;
        let value = bytemuck::pod_read_unaligned(self.world.get(range.clone())?);
        (self.consulted)(range);
        Some(value)
    }

    fn item<T: bytemuck::Pod>(&mut self, table: u32, index: u32) -> Option<T> {
        self.read((index as usize).checked_mul(size_of::<T>())?.checked_add(table as usize)?)
    }
}
