//! The untyped pool operations, on a world that the host laid out.
//!
//! [`World`](crate::World) puts types on top of this. It is kept free of generics, so that none of
//! it is compiled again when gameplay changes.

use std::marker::PhantomData;
use std::{fmt, ptr, slice};

use crate::boundary::{Column, Header, NO_SLOT, Occupancy, Pool, Prefab, Slot, Span};
use crate::{Entity, PrefabId};

/// Every row of a prefab is in use. The refusal is counted, and nothing else changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PoolFull;

impl fmt::Display for PoolFull {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("the pool is full")
    }
}

impl std::error::Error for PoolFull {}

impl Occupancy {
    /// Takes the first free row.
    #[inline]
    pub(crate) fn acquire(&mut self) -> Result<u32, PoolFull> {
        if self.live >= self.capacity {
            self.refused = self.refused.saturating_add(1);
            return Err(PoolFull);
        }
        self.live += 1;
        self.peak = self.peak.max(self.live);
        Ok(self.live - 1)
    }
}

/// A view of a world's bytes.
///
/// No reference into the tables outlives a method, so copies of the view can be used in turn.
pub struct Store<'w> {
    base: *mut u8,
    memory: PhantomData<&'w mut [u8]>,
}

impl<'w> Store<'w> {
    /// # Safety
    ///
    /// `base` must point to a [`Header`] whose offsets and tables are consistent, in memory that is
    /// aligned to [`ALIGN`](crate::boundary::ALIGN) and that nothing else uses for `'w`.
    pub unsafe fn new(base: *mut u8) -> Self {
        Self { base, memory: PhantomData }
    }

    /// A second view, for an iterator. It must only read.
    pub(crate) fn reader(&self) -> Self {
        Self { base: self.base, memory: PhantomData }
    }

    /// The address of something in the world.
    #[inline]
    pub(crate) fn at<T>(&self, offset: u32) -> *mut T {
        self.base.wrapping_add(offset as usize).cast()
    }

    #[inline]
    pub(crate) fn header(&self) -> &Header {
        // SAFETY: `new` was promised a header here.
        unsafe { &*self.at(0) }
    }

    #[inline]
    pub(crate) fn header_mut(&mut self) -> &mut Header {
        // SAFETY: as in `header`, and `self` is borrowed exclusively.
        unsafe { &mut *self.at(0) }
    }

    /// `span` must come from the world's own tables, and be an array of `T`.
    #[inline]
    fn table<T>(&self, span: Span) -> &[T] {
        // SAFETY: the host put `len` items there.
        unsafe { slice::from_raw_parts(self.at(span.offset), span.len as usize) }
    }

    #[inline]
    fn table_mut<T>(&mut self, span: Span) -> &mut [T] {
        // SAFETY: as in `table`, and `self` is borrowed exclusively.
        unsafe { slice::from_raw_parts_mut(self.at(span.offset), span.len as usize) }
    }

    #[inline]
    pub(crate) fn prefabs(&self) -> &[Prefab] {
        self.table(self.header().prefabs)
    }

    #[inline]
    fn prefab_mut(&mut self, prefab: usize) -> &mut Prefab {
        &mut self.table_mut(self.header().prefabs)[prefab]
    }

    #[inline]
    fn slot_mut(&mut self, index: u32) -> &mut Slot {
        &mut self.table_mut(self.header().slots)[index as usize]
    }

    /// The number of the prefab with this name.
    #[inline]
    pub fn prefab_number(&self, id: PrefabId) -> Option<usize> {
        self.prefabs().iter().position(|prefab| prefab.id == id)
    }

    #[inline]
    pub(crate) fn pool(&self, pool: usize) -> &Pool {
        &self.table(self.header().pools)[pool]
    }

    /// The number of the pool with this key.
    #[inline]
    pub(crate) fn pool_number(&self, key: u64) -> usize {
        let index: &[u32] = self.table(self.header().pool_index);
        let mut place = key as usize;
        loop {
            let entry = index[place & (index.len() - 1)] as usize;
            let pool = entry.checked_sub(1).expect("the world was laid out for another schema");
            if self.pool(pool).key == key {
                return pool;
            }
            place = place.wrapping_add(1);
        }
    }

    /// The offset of a prefab's run in a pool, if it has that component.
    #[inline]
    pub(crate) fn run(&self, prefab: usize, pool: usize) -> Option<u32> {
        let Header { runs, pools, prefabs, .. } = *self.header();
        let runs: &[u32] = self.table(Span { offset: runs, len: pools.len * prefabs.len });
        Some(runs[prefab * pools.len as usize + pool]).filter(|offset| *offset != 0)
    }

    /// The slot of an entity that still has its rows.
    #[inline]
    pub fn slot(&self, entity: Entity) -> Option<Slot> {
        let slot: &Slot = self.table(self.header().slots).get(entity.index() as usize)?;
        (slot.generation == entity.generation() && slot.state != Slot::FREE).then_some(*slot)
    }

    /// Whether the entity exists and is not doomed.
    #[inline]
    pub fn is_live(&self, entity: Entity) -> bool {
        self.slot(entity).is_some_and(|slot| slot.state == Slot::LIVE)
    }

    /// Adds an entity at the end of the prefab's runs, with the prefab's values in every row.
    pub fn acquire(&mut self, prefab: usize) -> Result<Entity, PoolFull> {
        let row = self.prefab_mut(prefab).occupancy.acquire()?;
        let index = self.header().free_slot;
        debug_assert_ne!(index, NO_SLOT, "there are at least as many slots as rows");
        let slot = self.slot_mut(index);
        let next_free = slot.row;
        // Generation 0 is skipped, so that the default handle never finds anything.
        let generation = slot.generation.wrapping_add(1).max(1);
        *slot = Slot { generation, row, prefab: prefab as u16, state: Slot::LIVE };
        self.header_mut().free_slot = next_free;

        let entity = Entity::new(index, generation);
        let template = self.prefabs()[prefab].occupancy.capacity;
        self.fill_row(prefab, row, template, entity);
        Ok(entity)
    }

    /// Marks an entity for [`release_doomed`](Self::release_doomed). False if it is not live.
    #[inline]
    pub fn doom(&mut self, entity: Entity) -> bool {
        if !self.is_live(entity) {
            return false;
        }
        self.slot_mut(entity.index()).state = Slot::DOOMED;
        let Header { doomed, doomed_count, .. } = *self.header();
        self.table_mut(doomed)[doomed_count as usize] = entity.index();
        self.header_mut().doomed_count += 1;
        true
    }

    /// Releases every doomed entity. The last row of its runs moves into the gap.
    pub fn release_doomed(&mut self) {
        let Header { doomed, doomed_count, .. } = *self.header();
        for place in 0..doomed_count as usize {
            let index: u32 = self.table(doomed)[place];
            let next_free = std::mem::replace(&mut self.header_mut().free_slot, index);
            let slot = self.slot_mut(index);
            let (prefab, gap) = (usize::from(slot.prefab), slot.row);
            *slot =
                Slot { generation: slot.generation, row: next_free, prefab: 0, state: Slot::FREE };

            let occupancy = &mut self.prefab_mut(prefab).occupancy;
            occupancy.live -= 1;
            let last = occupancy.live;
            if gap != last {
                let moved = self.owners(prefab)[last as usize];
                self.slot_mut(moved.index()).row = gap;
                self.fill_row(prefab, gap, last, moved);
            }
        }
        self.header_mut().doomed_count = 0;
    }

    /// The owner of each row of a prefab, unused rows included.
    #[inline]
    pub(crate) fn owners(&self, prefab: usize) -> &[Entity] {
        let Prefab { owners, occupancy, .. } = self.prefabs()[prefab];
        self.table(Span { offset: owners, len: occupancy.capacity })
    }

    /// Gives `row` to `owner`, and copies the row `source` over it in each of the prefab's runs.
    #[inline]
    fn fill_row(&mut self, prefab: usize, row: u32, source: u32, owner: Entity) {
        let Prefab { owners, occupancy, columns, .. } = self.prefabs()[prefab];
        assert!(row != source && source <= occupancy.capacity);
        self.table_mut(Span { offset: owners, len: occupancy.capacity })[row as usize] = owner;
        for &Column { rows, size } in self.table::<Column>(columns) {
            let address = |row: u32| self.at::<u8>(rows + row * size);
            // SAFETY: a run has one row more than its capacity, and the two rows differ.
            unsafe { ptr::copy_nonoverlapping(address(source), address(row), size as usize) };
        }
    }
}
