//! The components that entities gain and lose. [`SparsePool`] has a picture.

use hotshot_api::Entity;
use hotshot_api::abi::{Occupancy, Slot, Span, SparsePool};

use super::{State, bytes, layout, take_counts};

impl State {
    /// The pools in which an entity has a row: its prefab's first, and then those that it has gained.
    pub fn components_of(&self, entity: Entity) -> impl Iterator<Item = usize> {
        let plan = self.find(entity).and_then(|(prefab, _)| self.blueprint.prefabs.get(prefab));
        let named = plan.into_iter().flat_map(|plan| &plan.components).map(|(pool, _)| *pool);
        let gained = (self.layout.sparse.iter().map(|sparse| sparse.pool as usize))
            .filter(move |pool| plan.is_some_and(|plan| plan.template(*pool).is_none()));
        named.chain(gained).filter(move |pool| self.row(entity, *pool).is_some())
    }

    /// The entities that have a sparse component, in the order of its rows. Other pools have none.
    pub fn holders(&self, pool: usize) -> &[Entity] {
        self.sparse(pool).map_or(&[], |sparse| bytes::array(&self.memory, owners(&sparse)))
    }

    /// An entity's row in a sparse pool. If it had none, it gains one with the default value.
    pub(crate) fn gain(&mut self, entity: Entity, pool: usize) -> Result<&mut [u8], String> {
        if self.row(entity, pool).is_none() {
            self.check_room(pool)?;
            self.store().insert(pool, entity).map_err(|cause| format!("{entity}: {cause}"))?;
            let default = self.schema().pools[pool].ty.default_value();
            self.row_mut(entity, pool).expect("it is new").copy_from_slice(&default);
        }
        Ok(self.row_mut(entity, pool).expect("it has one by now"))
    }

    /// Takes a sparse component from an entity, if it has it.
    pub(crate) fn lose(&mut self, entity: Entity, pool: usize) {
        let mut store = self.store();
        store.remove(pool, entity);
        store.release_doomed();
    }

    /// Fails for a sparse pool that is full.
    pub(super) fn check_room(&self, pool: usize) -> Result<(), String> {
        match self.sparse(pool).map(|sparse| sparse.occupancy) {
            Some(Occupancy { capacity, live, .. }) if live == capacity => Err(format!(
                "the pool of {} is full; raise its #[capacity] ({capacity})",
                self.schema().pools[pool].name
            )),
            _ => Ok(()),
        }
    }

    /// Gives a sparse pool these owners, for whom it has room. The caller fills in their rows.
    pub(crate) fn set_holders(&mut self, pool: usize, holders: &[Entity], counts: Occupancy) {
        let live = holders.len() as u32;
        self.set_sparse_counts(pool, Occupancy { live, peak: counts.peak.max(live), ..counts });
        self.seat(pool, 0, holders);
    }

    fn set_sparse_counts(&mut self, pool: usize, counts: Occupancy) {
        let offset = self.layout.pools[pool].occupancy;
        take_counts(&mut bytes::one_mut::<SparsePool>(self.memory_mut(), offset).occupancy, counts);
    }

    /// Makes these the owners of the rows from `first` on.
    fn seat(&mut self, pool: usize, first: u32, holders: &[Entity]) {
        let sparse = self.sparse(pool).expect("a sparse pool");
        let (index, memory) = (self.index_span(&sparse), self.memory_mut());
        let seats = Span { offset: sparse.owners, len: sparse.occupancy.capacity };
        bytes::array_mut(memory, seats)[first as usize..][..holders.len()].copy_from_slice(holders);
        let index: &mut [u32] = bytes::array_mut(memory, index);
        for (owner, row) in holders.iter().zip(first..) {
            if let Some(entry) = index.get_mut(owner.index() as usize) {
                *entry = row;
            }
        }
    }

    /// The sparse part of [`copy_live`](Self::copy_live). A test can leave holes; they are skipped.
    pub(super) fn copy_sparse(&mut self, pool: usize, memory: &[u8]) {
        let ours = self.sparse(pool).expect("a sparse pool");
        let theirs: &SparsePool = bytes::one(memory, self.layout.pools[pool].occupancy);
        let len = theirs.used().min(ours.occupancy.capacity as usize) as u32;
        let owners: &[Entity] = bytes::array(memory, Span { offset: ours.owners, len });
        let (mut from, mut live) = (0, 0);
        for stretch in owners.split(|owner| owner.generation() == 0) {
            let rows = |first| layout::rows(ours.column, first..first + stretch.len() as u32);
            self.seat(pool, live, stretch);
            self.memory[rows(live)].copy_from_slice(&memory[rows(from)]);
            (from, live) = (from + stretch.len() as u32 + 1, live + stretch.len() as u32);
        }
        self.set_sparse_counts(pool, Occupancy { live, ..theirs.occupancy });
    }

    /// Whether each sparse row in `memory` has a living owner, whose entry in the index leads to it.
    pub(super) fn sparse_pools_agree(&self, memory: &[u8]) -> bool {
        let slots: &[Slot] = bytes::array(memory, self.layout.header.slots);
        let found: &[SparsePool] = bytes::array(memory, self.layout.header.sparse);
        found.iter().zip(&self.layout.sparse).all(|(sparse, planned)| {
            let capacity = planned.occupancy.capacity;
            let occupancy = Occupancy { capacity, ..sparse.occupancy };
            let as_planned = SparsePool { occupancy, ..*planned };
            if bytemuck::bytes_of(sparse) != bytemuck::bytes_of(&as_planned)
                || occupancy.live > capacity
            {
                return false;
            }
            let index: &[u32] = bytes::array(memory, self.index_span(planned));
            bytes::array::<Entity>(memory, owners(sparse)).iter().zip(0..).all(|(owner, row)| {
                let place = owner.index() as usize;
                let slot = slots.get(place).map(|slot| (slot.generation, slot.state));
                slot == Some((owner.generation(), Slot::LIVE)) && index[place] == row
            })
        })
    }

    /// The table of a pool, if it is sparse.
    pub(super) fn sparse(&self, pool: usize) -> Option<SparsePool> {
        let is_sparse = self.schema().pools.get(pool)?.kind.is_sparse();
        is_sparse.then(|| *bytes::one(&self.memory, self.layout.pools[pool].occupancy))
    }

    pub(super) fn sparse_row(&self, sparse: &SparsePool, entity: Entity) -> Option<usize> {
        let index = bytes::array(&self.memory, self.index_span(sparse));
        sparse.row_of(bytes::array(&self.memory, owners(sparse)), index, entity)
    }

    fn index_span(&self, sparse: &SparsePool) -> Span {
        Span { offset: sparse.index, len: self.layout.header.slots.len }
    }
}

fn owners(sparse: &SparsePool) -> Span {
    Span { offset: sparse.owners, len: sparse.occupancy.live }
}
