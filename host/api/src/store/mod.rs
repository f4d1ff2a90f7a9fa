//! The untyped pool operations, on a world that the host laid out.
//!
//! [`World`](crate::World) puts types on top of this. It is kept free of generics, so that none of
//! it is compiled again when gameplay changes.

mod sparse;

use std::marker::PhantomData;
use std::ops::Range;
use std::{fmt, ptr, slice};

use crate::abi::{Column, Header, Occupancy, Pool, Prefab, Slot, Span};
use crate::{Entity, PrefabId};
pub use sparse::InsertError;

/// Every row of a prefab, or of a sparse component that it names, is in use.
/// The refusal is counted, and nothing else changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PoolFull;

impl fmt::Display for PoolFull {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("the pool is full")
    }
}

impl std::error::Error for PoolFull {}

impl Occupancy {
    /// Takes the first `count` free rows, or as many as there are.
    #[inline]
    pub(crate) fn acquire(&mut self, count: u32) -> Range<u32> {
        let (first, room) = (self.live, self.capacity.saturating_sub(self.live));
        if count > room {
            self.refuse(count - room);
        }
        self.live += count.min(room);
        self.peak = self.peak.max(self.live);
        first..self.live
    }

    #[inline]
    fn refuse(&mut self, count: u32) {
        self.refused = self.refused.saturating_add(count);
    }
}

/// A view of a world's bytes.
///
/// No reference into the tables outlives a method, so copies of the view can be used in turn.
pub struct Store<'w> {
    base: *mut u8,
    memory: PhantomData<&'w mut [u8]>,
}

/// Reads one field of a store's header. Nothing may read or borrow all of it through a shared store:
/// an [`Entities`](crate::Entities) walks on while the generator in there is lent to gameplay.
macro_rules! header {
    ($store:expr, $field:ident) => {{
        let header = $store.at::<$crate::abi::Header>(0);
        // SAFETY: `Store::new` was promised a header there, and only its generator is ever lent.
        unsafe { (*header).$field }
    }};
}
pub(crate) use header;

impl<'w> Store<'w> {
    /// # Safety
    ///
    /// `base` must point to a [`Header`] whose offsets and tables are consistent, in memory that is
    /// aligned to [`ALIGN`](crate::abi::ALIGN) and that nothing else uses for `'w`.
    pub unsafe fn new(base: *mut u8) -> Self {
        Self { base, memory: PhantomData }
    }

    /// A second view, for an iterator. It must move no row.
    pub(crate) fn reader(&self) -> Self {
        Self { base: self.base, memory: PhantomData }
    }

    /// The address of something in the world.
    #[inline]
    pub(crate) fn at<T>(&self, offset: u32) -> *mut T {
        self.base.wrapping_add(offset as usize).cast()
    }

    #[inline]
    pub(crate) fn header_mut(&mut self) -> &mut Header {
        // SAFETY: `new` was promised a header here, and `self` is borrowed exclusively.
        unsafe { &mut *self.at(0) }
    }

    /// `span` must come from the world's own tables, and be an array of `T`.
    #[inline]
    pub(crate) fn table<T>(&self, span: Span) -> &[T] {
        // SAFETY: the host put `len` items there.
        unsafe { slice::from_raw_parts(self.at(span.offset), span.len as usize) }
    }

    /// The tables that spawning and despawning change, all at once.
    #[inline]
    fn tables(&mut self, prefab: usize) -> Tables<'_> {
        let Header { slots, doomed, prefabs, .. } = *self.header_mut();
        let Prefab { owners, occupancy, columns, .. } = self.prefabs()[prefab];
        // SAFETY: the host put each there, no two overlap, and `self` is borrowed exclusively.
        unsafe {
            Tables {
                base: self.base,
                header: &mut *self.at(0),
                slots: slice::from_raw_parts_mut(self.at(slots.offset), slots.len as usize),
                doomed: slice::from_raw_parts_mut(self.at(doomed.offset), doomed.len as usize),
                occupancy: &mut (*self.at::<Prefab>(prefabs.offset).add(prefab)).occupancy,
                owners: slice::from_raw_parts_mut(self.at(owners), occupancy.capacity as usize),
                columns: self.table(columns),
            }
        }
    }

    #[inline]
    fn table_mut<T>(&mut self, span: Span) -> &mut [T] {
        // SAFETY: as in `table`, and `self` is borrowed exclusively.
        unsafe { slice::from_raw_parts_mut(self.at(span.offset), span.len as usize) }
    }

    #[inline]
    pub(crate) fn prefabs(&self) -> &[Prefab] {
        self.table(header!(self, prefabs))
    }

    /// The number of the prefab with this name.
    #[cfg_attr(not(debug_assertions), inline)]
    pub fn prefab_number(&self, id: PrefabId) -> Option<usize> {
        self.prefabs().iter().position(|prefab| prefab.id == id)
    }

    #[inline]
    pub(crate) fn pool(&self, pool: usize) -> &Pool {
        &self.table(header!(self, pools))[pool]
    }

    /// The number of the pool with this key.
    #[inline]
    pub(crate) fn pool_number(&self, key: u64) -> usize {
        let index: &[u32] = self.table(header!(self, pool_index));
        let mut place = key as usize;
        loop {
            let entry = index[place & (index.len() - 1)] as usize;
            let pool = entry.checked_sub(1).expect("this type is not in the world's schema");
            if self.pool(pool).key == key {
                return pool;
            }
            place = place.wrapping_add(1);
        }
    }

    /// The offset of a prefab's run in a pool, if it has that component.
    #[inline]
    pub(crate) fn run(&self, prefab: usize, pool: usize) -> Option<u32> {
        let (runs, pools, prefabs) =
            (header!(self, runs), header!(self, pools), header!(self, prefabs));
        let runs: &[u32] = self.table(Span { offset: runs, len: pools.len * prefabs.len });
        Some(runs[prefab * pools.len as usize + pool]).filter(|offset| *offset != 0)
    }

    /// The slot of an entity that still has its rows.
    #[inline]
    pub fn slot(&self, entity: Entity) -> Option<Slot> {
        let slot: &Slot = self.table(header!(self, slots)).get(entity.index() as usize)?;
        (slot.generation == entity.generation() && slot.state != Slot::FREE).then_some(*slot)
    }

    /// Whether the entity exists and is not doomed.
    #[inline]
    pub fn is_live(&self, entity: Entity) -> bool {
        self.slot(entity).is_some_and(|slot| slot.state == Slot::LIVE)
    }

    /// Adds an entity at the end of the prefab's runs, with the prefab's values in every row.
    pub fn acquire(&mut self, prefab: usize) -> Result<Entity, PoolFull> {
        if self.starts_with_sparse(prefab) {
            let row = self.acquire_many(prefab, 1).next().ok_or(PoolFull)?;
            return Ok(self.owners(prefab)[row as usize]);
        }
        let mut tables = self.tables(prefab);
        let row = tables.occupancy.acquire(1).next().ok_or(PoolFull)?;
        tables.fill(prefab, row..row + 1);
        Ok(tables.owners[row as usize])
    }

    /// Adds `count` entities, or as many as there is room for, and returns their rows.
    pub(crate) fn acquire_many(&mut self, prefab: usize, count: u32) -> Range<u32> {
        let Occupancy { capacity, live, .. } = self.prefabs()[prefab].occupancy;
        let admitted = self.admit_to_sparse(prefab, count.min(capacity.saturating_sub(live)));
        let mut tables = self.tables(prefab);
        tables.occupancy.refuse(count - admitted);
        let rows = tables.occupancy.acquire(admitted);
        tables.fill(prefab, rows.clone());
        self.fill_sparse(prefab, rows.clone());
        rows
    }

    /// Marks an entity for [`release_doomed`](Self::release_doomed). False if it is not live.
    #[inline]
    pub fn doom(&mut self, entity: Entity) -> bool {
        let Header { slots, doomed, doomed_count, .. } = *self.header_mut();
        match self.table_mut::<Slot>(slots).get_mut(entity.index() as usize) {
            Some(slot) if slot.generation == entity.generation() && slot.state == Slot::LIVE => {
                slot.state = Slot::DOOMED;
            }
            _ => return false,
        }
        self.table_mut(doomed)[doomed_count as usize] = entity.index();
        self.header_mut().doomed_count = doomed_count + 1;
        true
    }

    /// The same, for the owner of a row.
    pub(crate) fn doom_row(&mut self, prefab: usize, row: usize) {
        self.doom(self.owners(prefab)[row]);
    }

    /// Releases every doomed entity. The last row of its runs moves into the gap.
    pub fn release_doomed(&mut self) {
        self.release_sparse();
        let Header { slots, doomed, doomed_count, .. } = *self.header_mut();
        let mut done = 0;
        while done < doomed_count as usize {
            let index: u32 = self.table(doomed)[done];
            let prefab = self.table::<Slot>(slots)[index as usize].prefab;
            done = self.tables(prefab.into()).release(prefab, done..doomed_count as usize);
        }
        self.header_mut().doomed_count = 0;
    }

    /// The owner of each row of a prefab, unused rows included.
    #[inline]
    pub(crate) fn owners(&self, prefab: usize) -> &[Entity] {
        let Prefab { owners, occupancy, .. } = self.prefabs()[prefab];
        self.table(Span { offset: owners, len: occupancy.capacity })
    }
}

/// The world's handle tables, and those of one prefab.
///
/// Both methods settle the handles first and then go through the columns one by one. Such short
/// loops let the processor wait for many cache misses at once.
struct Tables<'a> {
    base: *mut u8,
    header: &'a mut Header,
    slots: &'a mut [Slot],
    doomed: &'a mut [u32],
    occupancy: &'a mut Occupancy,
    owners: &'a mut [Entity],
    columns: &'a [Column],
}

impl Tables<'_> {
    /// Gives each of these new rows a handle and the prefab's values.
    #[inline(always)]
    fn fill(&mut self, prefab: usize, rows: Range<u32>) {
        let mut index = self.header.free_slot;
        for row in rows.clone() {
            // There are at least as many slots as rows.
            let slot = &mut self.slots[index as usize];
            // Generation 0 is skipped, so that the default handle never finds anything.
            let generation = slot.generation.wrapping_add(1).max(1);
            self.owners[row as usize] = Entity::new(index, generation);
            index = slot.row;
            *slot = Slot { generation, row, prefab: prefab as u16, state: Slot::LIVE };
        }
        self.header.free_slot = index;

        let template = self.occupancy.capacity;
        for &column in self.columns {
            // SAFETY: each row has an owner, and the template lies just past those.
            unsafe { copy_rows(self.base, column, rows.clone().map(|row| (template, row))) };
        }
    }

    /// Releases the entities at these places in the list of the doomed, up to the first of another
    /// prefab, and returns its place.
    fn release(&mut self, prefab: u16, places: Range<usize>) -> usize {
        let doomed = &mut self.doomed[places.clone()];
        let (before, mut free_slot, mut count) = (self.occupancy.live, self.header.free_slot, 0);
        for entry in doomed.iter_mut() {
            let Slot { generation, row: gap, prefab: its_prefab, .. } = self.slots[*entry as usize];
            if its_prefab != prefab {
                break;
            }
            count += 1;
            let moved = self.owners[(before - count) as usize];
            self.owners[gap as usize] = moved;
            self.slots[moved.index() as usize].row = gap;
            self.slots[*entry as usize] =
                Slot { generation, row: free_slot, prefab: 0, state: Slot::FREE };
            // From here on the list holds the gaps.
            free_slot = std::mem::replace(entry, gap);
        }
        (self.occupancy.live, self.header.free_slot) = (before - count, free_slot);

        for &column in self.columns {
            let moves = (0..count).map(|done| (before - 1 - done, doomed[done as usize]));
            // SAFETY: both rows of each move were just found among the owners.
            unsafe { copy_rows(self.base, column, moves) };
        }
        places.start + count as usize
    }
}

/// Copies rows within a column, each from the first of a pair to the second.
///
/// # Safety
///
/// Every row must lie in the column, and nothing else may be using it.
#[inline(always)]
unsafe fn copy_rows(base: *mut u8, column: Column, moves: impl Iterator<Item = (u32, u32)>) {
    let size = column.size as usize;
    let address = |row: u32| base.wrapping_add(column.rows as usize + row as usize * size);
    let moves = moves.map(|(from, to)| (address(from), address(to)));
    // A copy of a fixed size is two instructions, and any other is a call. Two that overlap, one
    // from each end, cover a whole range of sizes.
    // SAFETY: the caller's promise, and no end is longer than the row.
    unsafe {
        let ends = |from: *mut u8, to: *mut u8, len: usize| {
            ptr::copy(from, to, len);
            ptr::copy(from.add(size - len), to.add(size - len), len);
        };
        match size {
            4 => moves.for_each(|(from, to)| ptr::copy(from, to, 4)),
            8 => moves.for_each(|(from, to)| ptr::copy(from, to, 8)),
            16 => moves.for_each(|(from, to)| ptr::copy(from, to, 16)),
            9..16 => moves.for_each(|(from, to)| ends(from, to, 8)),
            17..=32 => moves.for_each(|(from, to)| ends(from, to, 16)),
            33..=64 => moves.for_each(|(from, to)| ends(from, to, 32)),
            _ => moves.for_each(|(from, to)| ptr::copy(from, to, size)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_of_any_size_is_copied_whole_and_its_neighbours_are_left_alone() {
        for size in 0..80 {
            let mut bytes: Vec<u8> = (0..3 * size as u8).collect();
            let mut expected = bytes.clone();
            expected.copy_within(2 * size.., size);
            let column = Column { rows: 0, size: size as u32 };
            // SAFETY: there are three rows.
            unsafe { copy_rows(bytes.as_mut_ptr(), column, [(0, 0), (2, 1)].into_iter()) };
            assert_eq!(bytes, expected);
        }
    }
}
