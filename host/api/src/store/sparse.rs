//! The pools of the components that entities gain and lose.

use std::ops::Range;
use std::{fmt, ptr, slice};

use super::{Store, header};
use crate::Entity;
use crate::abi::{Column, Slot, SparsePool};

impl SparsePool {
    /// How many rows are in use or holes. They come first.
    #[inline]
    pub fn used(&self) -> usize {
        self.occupancy.live as usize + self.holes as usize
    }

    #[inline]
    fn room(&self) -> u32 {
        self.occupancy.capacity - self.occupancy.live
    }

    /// The row that an entity has, given this pool's two tables.
    #[inline]
    pub fn row_of(&self, owners: &[Entity], index: &[u32], entity: Entity) -> Option<usize> {
        let row = *index.get(entity.index() as usize)? as usize;
        (row < self.used() && owners[row] == entity && entity.generation() != 0).then_some(row)
    }
}

/// Why [`World::insert`](crate::World::insert) changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InsertError {
    /// As many entities have the component as its `#[capacity]` allows. The refusal is counted.
    PoolFull,
    /// The entity has been despawned.
    NotAlive,
}

impl fmt::Display for InsertError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::PoolFull => "the pool is full; raise the component's #[capacity]",
            Self::NotAlive => "the entity is not alive",
        })
    }
}

impl std::error::Error for InsertError {}

impl Store<'_> {
    /// Where the [`SparsePool`] of this pool number lies, if it is a sparse component's.
    #[inline]
    pub(crate) fn sparse_pool(&self, pool: usize) -> *mut SparsePool {
        self.at(self.pool(pool).occupancy)
    }

    /// The address of an entity's row, if it has one.
    ///
    /// # Safety
    ///
    /// `pool` must be one of this world's.
    #[inline]
    pub(crate) unsafe fn sparse_row(
        &self,
        pool: *const SparsePool,
        entity: Entity,
    ) -> Option<*mut u8> {
        let slots = header!(self, slots).len as usize;
        // SAFETY: the host put the pool and its tables there, and none of them is ever lent.
        let (pool, owners, index) = unsafe {
            let pool = &*pool;
            let owners =
                slice::from_raw_parts(self.at(pool.owners), pool.occupancy.capacity as usize);
            (pool, owners, slice::from_raw_parts(self.at(pool.index), slots))
        };
        Some(address(self.at(0), pool.column, pool.row_of(owners, index, entity)?))
    }

    /// The tables of the `place`th sparse pool.
    #[inline]
    fn sparse_tables(&mut self, place: usize) -> Tables<'_> {
        let (all, slots) = (header!(self, sparse), header!(self, slots).len as usize);
        assert!(place < all.len as usize, "the component has no #[capacity]");
        // SAFETY: the host put each there, no two overlap, and `self` is borrowed exclusively.
        unsafe {
            let pool = &mut *self.at::<SparsePool>(all.offset).add(place);
            Tables {
                base: self.at(0),
                owners: slice::from_raw_parts_mut(
                    self.at(pool.owners),
                    pool.occupancy.capacity as usize,
                ),
                index: slice::from_raw_parts_mut(self.at(pool.index), slots),
                pool,
            }
        }
    }

    /// The same, by pool number.
    #[inline]
    fn sparse_tables_of(&mut self, pool: usize) -> Tables<'_> {
        let offset = self.pool(pool).occupancy.wrapping_sub(header!(self, sparse).offset);
        self.sparse_tables(offset as usize / size_of::<SparsePool>())
    }

    /// The address of an entity's row in a sparse pool. If the row is new, the caller fills it in.
    pub fn insert(&mut self, pool: usize, entity: Entity) -> Result<*mut u8, InsertError> {
        if !self.is_live(entity) {
            return Err(InsertError::NotAlive);
        }
        let mut tables = self.sparse_tables_of(pool);
        let row =
            tables.find(entity).or_else(|| tables.add(entity)).ok_or(InsertError::PoolFull)?;
        Ok(address(tables.base, tables.pool.column, row))
    }

    /// Takes an entity's row in a sparse pool away. False if it had none.
    pub fn remove(&mut self, pool: usize, entity: Entity) -> bool {
        self.sparse_tables_of(pool).remove(entity)
    }

    #[inline]
    fn sparse_pools(&self) -> &[SparsePool] {
        self.table(header!(self, sparse))
    }

    /// Whether a prefab's entities start with a sparse component.
    #[inline]
    pub(super) fn starts_with_sparse(&self, prefab: usize) -> bool {
        self.sparse_pools().iter().any(|it| self.run(prefab, it.pool as usize).is_some())
    }

    /// How many of `wanted` new entities the prefab's sparse components have room for. Each pool
    /// counts those that it refuses.
    pub(super) fn admit_to_sparse(&mut self, prefab: usize, wanted: u32) -> u32 {
        let mut admitted = wanted;
        for place in 0..self.sparse_pools().len() {
            if self.run(prefab, self.sparse_pools()[place].pool as usize).is_some() {
                let pool = self.sparse_tables(place).pool;
                pool.occupancy.refuse(wanted.saturating_sub(pool.room()));
                admitted = admitted.min(pool.room());
            }
        }
        admitted
    }

    /// Gives the new entities in these rows the prefab's sparse components, which have room for them.
    pub(super) fn fill_sparse(&mut self, prefab: usize, rows: Range<u32>) {
        for place in 0..self.sparse_pools().len() {
            let SparsePool { pool, column, .. } = self.sparse_pools()[place];
            let Some(template) = self.run(prefab, pool as usize) else { continue };
            for row in rows.clone() {
                let entity = self.owners(prefab)[row as usize];
                let row = self.sparse_tables(place).add(entity).expect("it was admitted");
                let to = address(self.at(0), column, row);
                // SAFETY: the row has just been given out, and the template is as large.
                unsafe { ptr::copy(self.at(template), to, column.size as usize) };
            }
        }
    }

    /// Takes their rows from the doomed entities, and closes every hole.
    pub(super) fn release_sparse(&mut self) {
        let (slots, doomed) = (header!(self, slots), header!(self, doomed));
        for place in 0..self.sparse_pools().len() {
            for done in 0..header!(self, doomed_count) as usize {
                if self.sparse_pools()[place].occupancy.live == 0 {
                    break;
                }
                let index: u32 = self.table(doomed)[done];
                let generation = self.table::<Slot>(slots)[index as usize].generation;
                self.sparse_tables(place).remove(Entity::new(index, generation));
            }
            self.sparse_tables(place).close_holes();
        }
    }
}

#[inline]
fn address(base: *mut u8, column: Column, row: usize) -> *mut u8 {
    base.wrapping_add(column.rows as usize + row * column.size as usize)
}

/// One pool and its tables.
struct Tables<'a> {
    base: *mut u8,
    pool: &'a mut SparsePool,
    owners: &'a mut [Entity],
    index: &'a mut [u32],
}

impl Tables<'_> {
    #[inline]
    fn find(&self, entity: Entity) -> Option<usize> {
        self.pool.row_of(self.owners, self.index, entity)
    }

    /// Gives a row to a live entity that has none, if there is room.
    #[inline]
    fn add(&mut self, entity: Entity) -> Option<usize> {
        let end = self.pool.occupancy.acquire(1).next()? as usize;
        let row = self.take_hole().unwrap_or(end);
        self.seat(entity, row);
        Some(row)
    }

    #[inline]
    fn seat(&mut self, entity: Entity, row: usize) {
        (self.owners[row], self.index[entity.index() as usize]) = (entity, row as u32);
    }

    #[inline]
    fn remove(&mut self, entity: Entity) -> bool {
        let Some(row) = self.find(entity) else { return false };
        self.owners[row] = Entity::new(self.pool.last_hole, 0);
        (self.pool.last_hole, self.pool.holes) = (row as u32, self.pool.holes + 1);
        self.pool.occupancy.live -= 1;
        true
    }

    #[inline]
    fn take_hole(&mut self) -> Option<usize> {
        self.pool.holes = self.pool.holes.checked_sub(1)?;
        let row = self.pool.last_hole as usize;
        self.pool.last_hole = self.owners[row].index();
        Some(row)
    }

    fn close_holes(&mut self) {
        let SparsePool { occupancy, column, .. } = *self.pool;
        let mut end = self.pool.used();
        while let Some(hole) = self.take_hole() {
            if hole < occupancy.live as usize {
                // There are as many rows past the live count as there are holes before it.
                end =
                    self.owners[..end].iter().rposition(|it| it.generation() != 0).expect("a row");
                self.seat(self.owners[end], hole);
                let [from, to] = [end, hole].map(|row| address(self.base, column, row));
                // SAFETY: both rows were just found among the owners.
                unsafe { ptr::copy(from, to, column.size as usize) };
            }
        }
    }
}
