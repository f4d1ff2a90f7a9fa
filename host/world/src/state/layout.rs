//! Decides where everything in a world goes, and writes the tables that tell the library.

use std::ops::Range;

use hotshot_api::boundary::{ALIGN, Column, Header, NO_SLOT, Occupancy, Pool, Prefab, Slot, Span};
use hotshot_api::{Entity, Rng, describe};

use super::bytes::{self, Cursor};
use crate::Blueprint;
use crate::schema::Kind;

/// The most memory that one world's pools may take.
const MAX_BYTES: usize = 512 << 20;
pub const MAX_PREFABS: usize = 256;
/// The most entities and effects together, which keeps every offset in a block within 32 bits.
const MAX_ROWS: usize = 10_000_000;

/// The host's own copy of a world's tables. A faulty library can scribble on the ones in the world,
/// so the host takes offsets only from here.
#[derive(Debug)]
pub struct Layout {
    pub header: Header,
    pub pools: Vec<Pool>,
    pub prefabs: Vec<Prefab>,
    /// By prefab, in the order of the blueprint's components.
    pub columns: Vec<Vec<Column>>,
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
        let rows = slots + blueprint.effect_capacity();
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
            free_slot: NO_SLOT,
            ..Header::default()
        };
        let mut prefabs = Vec::new();
        for plan in plans {
            prefabs.push(Prefab {
                id: plan.id,
                occupancy: Occupancy { capacity: plan.capacity, ..Occupancy::default() },
                owners: cursor.array::<Entity>(plan.capacity as usize).offset,
                columns: cursor.array::<Column>(plan.components.len()),
            });
        }

        let mut columns: Vec<_> =
            plans.iter().map(|plan| vec![Column::default(); plan.components.len()]).collect();
        let mut pools = Vec::new();
        for (number, pool) in types.iter().enumerate() {
            let size = pool.ty.size;
            for (plan, columns) in plans.iter().zip(&mut columns) {
                if let Some(place) = plan.components.iter().position(|(pool, _)| *pool == number) {
                    let rows = cursor.take(size * (plan.capacity as usize + 1));
                    columns[place] = Column { rows, size: size as u32 };
                }
            }
            let single = matches!(pool.kind, Kind::Resource | Kind::Tuning);
            let values = if single { cursor.take(size) } else { 0 };
            pools.push(Pool { key: describe::key(&pool.name), values, occupancy: 0 });
        }

        header.effects_rng = cursor.array::<Rng>(1).offset;
        for (number, effect) in blueprint.schema.of_kind(Kind::Effect) {
            pools[number].occupancy = cursor.array::<Occupancy>(1).offset;
            pools[number].values =
                cursor.take(effect.ty.size * blueprint.effect_capacities[number] as usize);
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
            len,
        })
    }

    /// Fills zeroed memory with an empty world.
    pub fn write(&self, blueprint: &Blueprint, memory: &mut [u8]) {
        let header = self.header;
        *bytes::one_mut(memory, 0) = header;
        bytes::array_mut(memory, header.prefabs).copy_from_slice(&self.prefabs);
        bytes::array_mut(memory, header.pools).copy_from_slice(&self.pools);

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
            let columns = &self.columns[number];
            bytes::array_mut(memory, self.prefabs[number].columns).copy_from_slice(columns);
            for ((pool, template), column) in plan.components.iter().zip(columns) {
                bytes::array_mut(memory, runs)[number * self.pools.len() + pool] = column.rows;
                memory[rows(*column, plan.capacity..plan.capacity + 1)].copy_from_slice(template);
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
                Kind::Component => {}
            }
        }
    }
}

/// Where some rows of a run lie.
pub fn rows(column: Column, rows: Range<u32>) -> Range<usize> {
    let at = |row: u32| column.rows as usize + row as usize * column.size as usize;
    at(rows.start)..at(rows.end)
}
