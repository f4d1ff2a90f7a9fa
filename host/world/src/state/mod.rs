//! The world's memory, which the host owns.

pub(crate) mod bytes;
mod commit;
mod edit;
pub(crate) mod hash;
pub(crate) mod heritage;
mod inspect;
mod json;
mod layout;
mod sparse;
mod spot;

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use heritage::Heritage;
use hotshot_api::abi::{Column, Header, NO_SLOT, Occupancy, Prefab, Slot, Span};
use hotshot_api::store::Store;
use hotshot_api::{Entity, Rng};

use crate::Blueprint;
use crate::memory::{self, Memory};
use crate::schema::{Kind, Schema};
pub use inspect::NonFinite;
use layout::Layout;
pub(crate) use layout::MAX_PREFABS;
pub use spot::Spot;

/// A whole world, between two ticks.
///
/// Gameplay never touches this memory. It works on a copy in a [`Block`](crate::Block), and only a
/// tick that ends well is copied back, so there is never anything to undo.
pub struct State {
    blueprint: Arc<Blueprint>,
    layout: Arc<Layout>,
    memory: Memory,
    revision: u64,
    seed: u64,
    heritage: Arc<Heritage>,
}

impl State {
    /// A world with no entities, at tick 0.
    pub fn new(blueprint: Arc<Blueprint>, seed: u64) -> Result<Self, String> {
        let mut state = Self::with_slots(blueprint, &[], NO_SLOT, seed)?;
        state.header_mut().rng = Rng::new(seed);
        Ok(state)
    }

    /// A world with at least this many slots, none of them on the free list. The caller fills them in.
    pub(crate) fn blank(
        blueprint: Arc<Blueprint>,
        slots: usize,
        seed: u64,
    ) -> Result<Self, String> {
        let layout = Layout::new(&blueprint, slots)?;
        let mut memory = map(layout.len)?;
        layout.write(&blueprint, &mut memory);
        let mut state = Self {
            blueprint,
            layout: Arc::new(layout),
            memory,
            revision: next_revision(),
            seed,
            heritage: Arc::default(),
        };
        state.set_effects_rng(Rng::new(!seed));
        Ok(state)
    }

    /// A world again, from the [`lasting_bytes`](Self::lasting_bytes) of one with this blueprint.
    pub(crate) fn from_lasting_bytes(
        blueprint: Arc<Blueprint>,
        seed: u64,
        bytes: &[u8],
    ) -> Result<Self, String> {
        let header: Header = bytemuck::pod_read_unaligned(&bytes[..size_of::<Header>()]);
        let mut state = Self::blank(blueprint, header.slots.len as usize, seed)?;
        state.memory[..state.layout.effects_start].copy_from_slice(bytes);
        Ok(state)
    }

    /// A world whose first slots are `kept`, with `free_slot` heading their free list. Any further
    /// slots that the blueprint needs are free. The caller fills in the rows of the slots in use.
    pub(crate) fn with_slots(
        blueprint: Arc<Blueprint>,
        kept: &[Slot],
        free_slot: u32,
        seed: u64,
    ) -> Result<Self, String> {
        blueprint.check()?;
        let mut state = Self::blank(blueprint, kept.len(), seed)?;
        let mut next_free = free_slot;
        let slots = state.slots_mut();
        slots[..kept.len()].copy_from_slice(kept);
        for (index, slot) in slots.iter_mut().enumerate().skip(kept.len()).rev() {
            slot.row = std::mem::replace(&mut next_free, index as u32);
        }
        state.header_mut().free_slot = next_free;
        Ok(state)
    }

    /// A second world, equal to this one.
    pub fn try_clone(&self) -> Result<Self, String> {
        let mut memory = map(self.memory.len())?;
        memory.copy_from_slice(&self.memory);
        Ok(Self {
            blueprint: self.blueprint.clone(),
            layout: self.layout.clone(),
            memory,
            revision: self.revision,
            seed: self.seed,
            heritage: self.heritage.clone(),
        })
    }

    /// What it is made of.
    pub fn blueprint(&self) -> &Arc<Blueprint> {
        &self.blueprint
    }

    /// Its types.
    pub fn schema(&self) -> &Schema {
        &self.blueprint.schema
    }

    /// Ticks run so far.
    pub fn tick(&self) -> u64 {
        self.header().tick
    }

    /// Sets the tick count, so that time can run on from one scene into the next.
    pub fn set_tick(&mut self, tick: u64) {
        self.header_mut().tick = tick;
    }

    /// The seed that its scene started with.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The generator, as the next tick will find it.
    pub fn rng(&self) -> Rng {
        self.header().rng
    }

    /// A number that differs after any change, and between any two worlds that may differ.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// All of its memory.
    pub fn bytes(&self) -> &[u8] {
        &self.memory
    }

    /// Its memory without the effects, which come last.
    pub fn lasting_bytes(&self) -> &[u8] {
        &self.memory[..self.layout.effects_start]
    }

    /// Whether the player would feel it if all of its pools were read once more in each tick.
    pub(crate) fn is_large(&self) -> bool {
        self.layout.effects_start > 2_000_000
    }

    /// How full a prefab is, by its place in the blueprint.
    pub fn occupancy(&self, prefab: usize) -> Occupancy {
        bytes::array::<Prefab>(&self.memory, self.layout.header.prefabs)[prefab].occupancy
    }

    /// The live entities of a prefab, in the order of their rows.
    pub fn entities(&self, prefab: usize) -> &[Entity] {
        bytes::array(&self.memory, self.owners_span(prefab))
    }

    /// An entity's prefab and row, unless the handle is stale.
    pub fn find(&self, entity: Entity) -> Option<(usize, usize)> {
        let slot = self.slots().get(entity.index() as usize)?;
        let found = slot.generation == entity.generation() && slot.state != Slot::FREE;
        found.then_some((slot.prefab.into(), slot.row as usize))
    }

    /// The live rows of a prefab's run in a pool, end to end, if it has that component and that is
    /// not sparse.
    pub fn run(&self, prefab: usize, pool: usize) -> Option<&[u8]> {
        Some(&self.memory[self.run_range(prefab, pool)?])
    }

    /// Every live row of a component's pool, with its owner.
    pub fn rows(&self, pool: usize) -> impl Iterator<Item = (Entity, &[u8])> {
        let size = self.schema().pools[pool].ty.size;
        self.runs(pool).flat_map(move |(owners, run)| {
            let owners = owners.iter().enumerate();
            owners.map(move |(row, entity)| (*entity, &run[row * size..][..size]))
        })
    }

    /// The same, as each run's owners and rows. A sparse pool is one run.
    pub(crate) fn runs(&self, pool: usize) -> impl Iterator<Item = (&[Entity], &[u8])> {
        let sparse = self.sparse(pool).map(|_| (self.holders(pool), self.values(pool)));
        (self.layout.named_by.get(pool).into_iter().flatten())
            .filter_map(move |&prefab| Some((self.entities(prefab), self.run(prefab, pool)?)))
            .chain(sparse)
    }

    /// An entity's row in a pool.
    pub fn row(&self, entity: Entity, pool: usize) -> Option<&[u8]> {
        Some(&self.memory[self.row_range(entity, pool)?])
    }

    /// A resource's or tuning's value, or the live rows of an effect or a sparse component.
    pub fn values(&self, pool: usize) -> &[u8] {
        &self.memory[self.values_range(pool)]
    }

    /// How full a component's or an effect's pool is. Without a `#[capacity]`, a component's
    /// prefabs are added up.
    pub fn pool_occupancy(&self, pool: usize) -> Occupancy {
        if matches!(self.schema().pools[pool].kind, Kind::Effect | Kind::Sparse { .. }) {
            return *bytes::one(&self.memory, self.layout.pools[pool].occupancy);
        }
        let users =
            (0..self.layout.prefabs.len()).filter(|prefab| self.column(*prefab, pool).is_some());
        users.map(|prefab| self.occupancy(prefab)).fold(Occupancy::default(), |sum, one| {
            Occupancy {
                capacity: sum.capacity + one.capacity,
                live: sum.live + one.live,
                peak: sum.peak.saturating_add(one.peak),
                refused: sum.refused.saturating_add(one.refused),
            }
        })
    }

    fn column(&self, prefab: usize, pool: usize) -> Option<Column> {
        Some(self.layout.columns.get(prefab)?.iter().find(|(number, _)| *number == pool)?.1)
    }

    fn owners_span(&self, prefab: usize) -> Span {
        Span { offset: self.layout.prefabs[prefab].owners, len: self.occupancy(prefab).live }
    }

    fn run_range(&self, prefab: usize, pool: usize) -> Option<Range<usize>> {
        Some(layout::rows(self.column(prefab, pool)?, 0..self.occupancy(prefab).live))
    }

    fn row_range(&self, entity: Entity, pool: usize) -> Option<Range<usize>> {
        let (prefab, row) = self.find(entity)?;
        let (column, row) = match self.sparse(pool) {
            Some(sparse) => (sparse.column, self.sparse_row(&sparse, entity)?),
            None => (self.column(prefab, pool)?, row),
        };
        Some(layout::rows(column, row as u32..row as u32 + 1))
    }

    fn values_range(&self, pool: usize) -> Range<usize> {
        let pool_type = &self.schema().pools[pool];
        let count = match pool_type.kind {
            Kind::Component => 0,
            Kind::Resource | Kind::Tuning => 1,
            Kind::Effect | Kind::Sparse { .. } => self.pool_occupancy(pool).live,
        };
        layout::rows(
            Column { rows: self.layout.pools[pool].values, size: pool_type.ty.size as u32 },
            0..count,
        )
    }
}

/// Raw access, for the code that builds one world from another. It must keep the tables consistent.
impl State {
    fn memory_mut(&mut self) -> &mut [u8] {
        self.revision = next_revision();
        &mut self.memory
    }

    fn store(&mut self) -> Store<'_> {
        // SAFETY: the tables were written by `Layout`, and every count in them was checked on its way in.
        unsafe { Store::new(self.memory_mut().as_mut_ptr()) }
    }

    pub(crate) fn heritage(&self) -> &Arc<Heritage> {
        &self.heritage
    }

    pub(crate) fn set_heritage(&mut self, heritage: Arc<Heritage>) {
        self.heritage = heritage;
    }

    pub(crate) fn header(&self) -> &Header {
        bytes::one(&self.memory, 0)
    }

    pub(crate) fn header_mut(&mut self) -> &mut Header {
        bytes::one_mut(self.memory_mut(), 0)
    }

    pub(crate) fn slots(&self) -> &[Slot] {
        bytes::array(&self.memory, self.layout.header.slots)
    }

    pub(crate) fn slots_mut(&mut self) -> &mut [Slot] {
        let span = self.layout.header.slots;
        bytes::array_mut(self.memory_mut(), span)
    }

    pub(crate) fn effects_rng(&self) -> Rng {
        *bytes::one(&self.memory, self.layout.header.effects_rng)
    }

    pub(crate) fn set_effects_rng(&mut self, rng: Rng) {
        let offset = self.layout.header.effects_rng;
        *bytes::one_mut(self.memory_mut(), offset) = rng;
    }

    /// Takes over everything but the capacity, which `counts.live` must not exceed.
    pub(crate) fn set_occupancy(&mut self, prefab: usize, counts: Occupancy) {
        let span = self.layout.header.prefabs;
        take_counts(
            &mut bytes::array_mut::<Prefab>(self.memory_mut(), span)[prefab].occupancy,
            counts,
        );
    }

    /// The same for an effect, whose rows past the capacity are dropped.
    pub(crate) fn set_effect_occupancy(&mut self, pool: usize, counts: Occupancy) {
        let offset = self.layout.pools[pool].occupancy;
        take_counts(bytes::one_mut(self.memory_mut(), offset), counts);
    }

    pub(crate) fn entities_mut(&mut self, prefab: usize) -> &mut [Entity] {
        let span = self.owners_span(prefab);
        bytes::array_mut(self.memory_mut(), span)
    }

    pub(crate) fn run_mut(&mut self, prefab: usize, pool: usize) -> Option<&mut [u8]> {
        let range = self.run_range(prefab, pool)?;
        Some(&mut self.memory_mut()[range])
    }

    pub(crate) fn row_mut(&mut self, entity: Entity, pool: usize) -> Option<&mut [u8]> {
        let range = self.row_range(entity, pool)?;
        Some(&mut self.memory_mut()[range])
    }

    pub(crate) fn values_mut(&mut self, pool: usize) -> &mut [u8] {
        let range = self.values_range(pool);
        &mut self.memory_mut()[range]
    }
}

fn take_counts(occupancy: &mut Occupancy, counts: Occupancy) {
    let capacity = occupancy.capacity;
    *occupancy = Occupancy {
        capacity,
        live: counts.live.min(capacity),
        peak: counts.peak.min(capacity),
        ..counts
    };
}

fn map(len: usize) -> Result<Memory, String> {
    memory::take(None, len)
        .inspect(|memory| memory::prefer_huge_pages(memory, 0..len))
        .map_err(|error| format!("cannot get {} MiB for the pools: {error}", len >> 20))
}

fn next_revision() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed) + 1
}
