//! The second half of a save: the entities, the free slots, the resources and the sparse pools.

use std::collections::HashSet;
use std::sync::Arc;

use hotshot_api::abi::{NO_SLOT, Occupancy, Slot};
use hotshot_api::{Entity, Rng};

use crate::formats::wire::{Sink, Source};
use crate::schema::{Kind, PoolType};
use crate::{Blueprint, State};

pub fn write(state: &State, out: &mut Vec<u8>) {
    for number in [state.seed(), state.tick(), state.rng().state()] {
        out.put_u64(number);
    }
    let slots = state.slots();
    out.put_u32(slots.len() as u32);
    slots.iter().for_each(|slot| out.put_u32(slot.generation));

    let mut free = slots.len();
    for (prefab, plan) in state.blueprint().prefabs.iter().enumerate() {
        let Occupancy { live, peak, refused, .. } = state.occupancy(prefab);
        [live, peak, refused].into_iter().for_each(|count| out.put_u32(count));
        state.entities(prefab).iter().for_each(|entity| out.put_u32(entity.index()));
        for (pool, _) in &plan.components {
            out.extend_from_slice(state.run(prefab, *pool).unwrap_or_default());
        }
        free -= live as usize;
    }
    // In order, because the order decides which handles the next entities get.
    let mut next = state.header().free_slot;
    for _ in 0..free {
        out.put_u32(next);
        next = slots.get(next as usize).map_or(NO_SLOT, |slot| slot.row);
    }
    for (pool, _) in state.schema().of_kind(Kind::Resource) {
        out.extend_from_slice(state.values(pool));
    }
    for (pool, _) in state.schema().sparse() {
        let Occupancy { live, peak, refused, .. } = state.pool_occupancy(pool);
        [live, peak, refused].into_iter().for_each(|count| out.put_u32(count));
        state.holders(pool).iter().for_each(|entity| out.put_u32(entity.index()));
        out.extend_from_slice(state.values(pool));
    }
}

pub fn read(blueprint: Arc<Blueprint>, source: &mut Source) -> Result<State, String> {
    let (seed, tick, rng) = (source.u64()?, source.u64()?, source.u64()?);
    if tick > i64::MAX as u64 {
        return Err(format!("no game reaches tick {tick}"));
    }
    let count = source.u32()? as usize;
    let generations = source.take(count.saturating_mul(4))?.as_chunks().0;
    if count < blueprint.entity_capacity() {
        return Err("it has fewer slots than its capacities need".to_owned());
    }
    let mut state = State::blank(blueprint.clone(), count, seed)?;
    state.set_tick(tick);
    state.header_mut().rng = Rng::new(rng);
    let mut slots = Slots { generations, claimed: vec![false; count] };

    let mut free = count;
    for (prefab, plan) in blueprint.prefabs.iter().enumerate() {
        let (live, peak, refused) = (source.u32()?, source.u32()?, source.u32()?);
        if live > peak || peak > plan.capacity {
            return Err(format!("`{}` has more entities than room", plan.id));
        }
        state.set_occupancy(prefab, Occupancy { capacity: plan.capacity, live, peak, refused });
        for row in 0..live {
            let (index, generation) = slots.claim(source)?;
            if generation == 0 {
                return Err(format!("a `{}` has a handle that is never given out", plan.id));
            }
            state.entities_mut(prefab)[row as usize] = Entity::new(index, generation);
            state.slots_mut()[index as usize] =
                Slot { generation, row, prefab: prefab as u16, state: Slot::LIVE };
        }
        for (pool, _) in &plan.components {
            let rows = state.run_mut(prefab, *pool).unwrap_or_default();
            blueprint.schema.pools[*pool].admit(source.take(rows.len())?, rows)?;
        }
        free -= live as usize;
    }

    let mut previous = None;
    for _ in 0..free {
        let (index, generation) = slots.claim(source)?;
        state.slots_mut()[index as usize] =
            Slot { generation, row: NO_SLOT, prefab: 0, state: Slot::FREE };
        match previous.replace(index as usize) {
            Some(previous) => state.slots_mut()[previous].row = index,
            None => state.header_mut().free_slot = index,
        }
    }
    for (pool, resource) in blueprint.schema.of_kind(Kind::Resource) {
        resource.admit(source.take(resource.ty.size)?, state.values_mut(pool))?;
    }
    for (pool, pool_type) in blueprint.schema.sparse() {
        read_sparse(&mut state, pool, pool_type, source)?;
    }
    Ok(state)
}

fn read_sparse(
    state: &mut State,
    pool: usize,
    pool_type: &PoolType,
    source: &mut Source,
) -> Result<(), String> {
    let (name, capacity) = (&pool_type.name, state.pool_occupancy(pool).capacity);
    let (live, peak, refused) = (source.u32()?, source.u32()?, source.u32()?);
    if live > peak || peak > capacity {
        return Err(format!("{name} has more rows than room"));
    }
    let (mut holders, mut seen) = (Vec::new(), HashSet::new());
    for _ in 0..live {
        let index = source.u32()?;
        let slot = (state.slots().get(index as usize))
            .filter(|slot| slot.state == Slot::LIVE && seen.insert(index))
            .ok_or_else(|| format!("slot {index} has {name} twice, or has no entity"))?;
        holders.push(Entity::new(index, slot.generation));
    }
    state.set_holders(pool, &holders, Occupancy { capacity, live, peak, refused });
    let rows = state.values_mut(pool);
    pool_type.admit(source.take(rows.len())?, rows)
}

/// Every slot belongs to one row or to one place in the free list, and to nothing else.
struct Slots<'a> {
    generations: &'a [[u8; 4]],
    claimed: Vec<bool>,
}

impl Slots<'_> {
    /// Reads a slot's number, and gives its generation with it.
    fn claim(&mut self, source: &mut Source) -> Result<(u32, u32), String> {
        let index = source.u32()?;
        match self.claimed.get_mut(index as usize).map(|taken| std::mem::replace(taken, true)) {
            Some(false) => Ok((index, u32::from_le_bytes(self.generations[index as usize]))),
            _ => Err(format!("slot {index} is used twice, or does not exist")),
        }
    }
}
