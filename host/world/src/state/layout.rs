//! Decides where everything in a world goes, and writes the tables that tell the library.

use std::ops::Range;

use hotshot_api::abi::{
    ALIGN, Column, Header, NO_SLOT, Occupancy, Pool, Prefab, Slot, Span, SparsePool,
};
use hotshot_api::{Entity, Rng, describe};

use super::bytes::{self, Cursor};
use crate::Blueprint;
use crate::schema::Kind;

/// The most memory that one world's pools may take.
const MAX_BYTES: usize = 512 << 20;
pub const MAX_PREFABS: usize = 256;
/// The most entities, sparse rows and effects together, which keeps every offset in a block within 32 bits.
const MAX_ROWS: usize = 10_000_000;

/// The host's own copy of a world's tables. A faulty library can scribble on the ones in the world,
/// so the host takes offsets only from here.
#[derive(Debug)]
pub struct Layout {
    pub header: Header,
    pub pools: Vec<Pool>,
    pub prefabs: Vec<Prefab>,
    /// By prefab: the pool number and the run of each component that is not sparse.
    pub columns: Vec<Vec<(usize, Column)>>,
    /// By prefab: the pool number of each component, and the offset of the value that it starts with.
    pub templates: Vec<Vec<(usize, u32)>>,
    /// By pool: the prefabs that name it.
    pub named_by: Vec<Vec<usize>>,
    pub sparse: Vec<SparsePool>,
    /// Everything from here on is cosmetic.
    pub effects_start: usize,
    pub len: usize,
}

impl Layout {
    /// A layout with at least `min_slots` entity slots. Nothing is allocated for a refused one.
    pub fn new(blueprint: &Blueprint, min_slots: usize) -> Result<Self, String> {
        let (types, plans) = (&blueprint.schema.pools, &blueprint.prefabs);
        if plans.len() > MAX_PREFABS {
            return Err(format!(
                "the scene has {} prefabs; the limit is {MAX_PREFABS}",
                plans.len()
            ));
        }
        let slots = blueprint.entity_capacity().max(min_slots);
        let capacities = || types.iter().filter_map(|pool| pool.kind.capacity());
        let sparse_rows: usize = capacities().map(|capacity| capacity as usize).sum();
        let rows = slots + sparse_rows + blueprint.effect_capacity();
        if rows > MAX_ROWS {
            return Err(format!(
                "the capacities add up to {rows}; the limit is {MAX_ROWS}, so lower one"
            ));
        }
        let mut cursor = Cursor::after::<Header>();
        let mut header = Header {
            prefabs: cursor.array::<Prefab>(plans.len()),
            pools: cursor.array::<Pool>(types.len()),
            pool_index: cursor.array::<u32>((types.len() * 4).next_power_of_two()),
            runs: cursor.array::<u32>(plans.len() * types.len()).offset,
            slots: cursor.array::<Slot>(slots),
            doomed: cursor.array::<u32>(slots),
            sparse: cursor.array::<SparsePool>(capacities().count()),
            free_slot: NO_SLOT,
            ..Header::default()
        };
        let (mut prefabs, mut named_by) = (Vec::new(), vec![Vec::new(); types.len()]);
        for (prefab, plan) in plans.iter().enumerate() {
            plan.components.iter().for_each(|(pool, _)| named_by[*pool].push(prefab));
            let runs = plan.components.iter().filter(|(pool, _)| !types[*pool].kind.is_sparse());
            prefabs.push(Prefab {
                id: plan.id,
                occupancy: Occupancy { capacity: plan.capacity, ..Occupancy::default() },
                owners: cursor.array::<Entity>(plan.capacity as usize).offset,
                columns: cursor.array::<Column>(runs.count()),
            });
        }

        let mut columns = vec![Vec::new(); plans.len()];
        let mut templates = vec![Vec::new(); plans.len()];
        let (mut pools, mut sparse) = (Vec::new(), Vec::new());
        for (number, pool) in types.iter().enumerate() {
            let (size, key) = (pool.ty.size, describe::key(&pool.name));
            for &prefab in &named_by[number] {
                let plan = &plans[prefab];
                let len = if pool.kind.is_sparse() {
                    0
                } else {
                    size.saturating_mul(plan.capacity as usize)
                };
                let column =
                    Column { rows: cursor.take(len.saturating_add(size)), size: size as u32 };
                templates[prefab].push((number, column.rows.wrapping_add(len as u32)));
                columns[prefab].extend((!pool.kind.is_sparse()).then_some((number, column)));
            }
            if let Some(capacity) = pool.kind.capacity() {
                let values = cursor.take(size.saturating_mul(capacity as usize));
                let place = (sparse.len() * size_of::<SparsePool>()) as u32;
                pools.push(Pool {
                    key,
                    values,
                    occupancy: header.sparse.offset.wrapping_add(place),
                });
                sparse.push(SparsePool {
                    occupancy: Occupancy { capacity, ..Occupancy::default() },
                    pool: number as u32,
                    column: Column { rows: values, size: size as u32 },
                    owners: cursor.array::<Entity>(capacity as usize).offset,
                    index: cursor.array::<u32>(slots).offset,
                    ..SparsePool::default()
                });
                continue;
            }
            let single = matches!(pool.kind, Kind::Resource | Kind::Tuning);
            let values = if single { cursor.take(size) } else { 0 };
            pools.push(Pool { key, values, occupancy: 0 });
        }

        header.effects_rng = cursor.array::<Rng>(1).offset;
        for (number, effect) in blueprint.schema.of_kind(Kind::Effect) {
            pools[number].occupancy = cursor.array::<Occupancy>(1).offset;
            pools[number].values = cursor
                .take(effect.ty.size.saturating_mul(blueprint.effect_capacities[number] as usize));
        }
        let len = cursor.end().next_multiple_of(ALIGN);
        if len > MAX_BYTES {
            let (need, limit) = (len >> 20, MAX_BYTES >> 20);
            return Err(format!(
                "the pools would take {need} MiB; the limit is {limit} MiB, so lower a capacity"
            ));
        }
        Ok(Self {
            effects_start: header.effects_rng as usize,
            header,
            pools,
            prefabs,
            columns,
            templates,
            named_by,
            sparse,
            len,
        })
    }

    /// Fills zeroed memory with an empty world.
    pub fn write(&self, blueprint: &Blueprint, memory: &mut [u8]) {
        let header = self.header;
        *bytes::one_mut(memory, 0) = header;
        bytes::array_mut(memory, header.prefabs).copy_from_slice(&self.prefabs);
        bytes::array_mut(memory, header.pools).copy_from_slice(&self.pools);
        bytes::array_mut(memory, header.sparse).copy_from_slice(&self.sparse);

        let index: &mut [u32] = bytes::array_mut(memory, header.pool_index);
        for (number, pool) in self.pools.iter().enumerate() {
            let mut place = pool.key as usize % index.len();
            while index[place] != 0 {
                place = (place + 1) % index.len();
            }
            index[place] = number as u32 + 1;
        }

        let runs = Span { offset: header.runs, len: header.prefabs.len * header.pools.len };
        for (number, plan) in blueprint.prefabs.iter().enumerate() {
            let first = number * self.pools.len();
            // A sparse component's run is its template alone. The others' are set next.
            for &(pool, offset) in &self.templates[number] {
                let template = plan.template(pool).unwrap_or_default();
                memory[offset as usize..][..template.len()].copy_from_slice(template);
                bytes::array_mut(memory, runs)[first + pool] = offset;
            }
            for (place, &(pool, column)) in self.columns[number].iter().enumerate() {
                bytes::array_mut(memory, self.prefabs[number].columns)[place] = column;
                bytes::array_mut(memory, runs)[first + pool] = column.rows;
            }
        }

        for (number, pool) in self.pools.iter().enumerate() {
            let value = &blueprint.values[number];
            match blueprint.schema.pools[number].kind {
                Kind::Resource | Kind::Tuning => {
                    memory[pool.values as usize..][..value.len()].copy_from_slice(value)
                }
                Kind::Effect => {
                    bytes::one_mut::<Occupancy>(memory, pool.occupancy).capacity =
                        blueprint.effect_capacities[number];
                }
                Kind::Component | Kind::Sparse { .. } => {}
            }
        }
    }
}

/// Where some rows of a run lie.
pub fn rows(column: Column, rows: Range<u32>) -> Range<usize> {
    let at = |row: u32| column.rows as usize + row as usize * column.size as usize;
    at(rows.start)..at(rows.end)
}
