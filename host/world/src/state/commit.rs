//! Takes a world back from outside: from a library that has run a tick, or from a recording.

use hotshot_api::Entity;
use hotshot_api::abi::{Header, NO_SLOT, Occupancy, Prefab, Slot, Span};

use super::{State, bytes, layout};
use crate::schema::Kind;

impl State {
    /// Copies the live parts of `memory`, which has this world's layout and alignment. If it stops
    /// short of the effects, as [`lasting_bytes`](Self::lasting_bytes) does, they are emptied.
    ///
    /// Offsets and capacities are never copied, and counts are clamped, so whatever `memory` holds
    /// the host stays within its own bytes. Values are not checked: see [`validate`](Self::validate).
    pub fn copy_live(&mut self, memory: &[u8]) {
        let (layout, blueprint) = (self.layout.clone(), self.blueprint.clone());
        let Header { tick, rng, free_slot, .. } = *bytes::one(memory, 0);
        *self.header_mut() = Header { tick, rng, free_slot, ..layout.header };
        self.slots_mut().copy_from_slice(bytes::array(memory, layout.header.slots));

        for (number, prefab) in
            bytes::array::<Prefab>(memory, layout.header.prefabs).iter().enumerate()
        {
            self.set_occupancy(number, prefab.occupancy);
            let owners = self.owners_span(number);
            self.entities_mut(number).copy_from_slice(bytes::array(memory, owners));
            for (_, column) in &layout.columns[number] {
                let live = layout::rows(*column, 0..owners.len);
                self.memory[live.clone()].copy_from_slice(&memory[live]);
            }
        }

        let has_effects = memory.len() >= layout.len;
        if has_effects {
            self.set_effects_rng(*bytes::one(memory, layout.header.effects_rng));
        }
        for (pool, pool_type) in blueprint.schema.pools.iter().enumerate() {
            match pool_type.kind {
                Kind::Component | Kind::Tuning => continue,
                Kind::Resource => {}
                Kind::Sparse { .. } => {
                    self.copy_sparse(pool, memory);
                    continue;
                }
                Kind::Effect if has_effects => {
                    self.set_effect_occupancy(
                        pool,
                        *bytes::one(memory, layout.pools[pool].occupancy),
                    );
                }
                Kind::Effect => {
                    self.set_effect_occupancy(pool, Occupancy::default());
                    continue;
                }
            }
            let live = self.values_range(pool);
            self.memory[live.clone()].copy_from_slice(&memory[live]);
        }
    }

    /// Makes sure that typed code may be given this world: its handles agree, and every value is one
    /// that Rust allows. [`copy_live`](Self::copy_live) trusts its bytes, because it runs at every tick.
    pub fn validate(&mut self) -> Result<(), String> {
        if !self.handles_agree(self.bytes()) {
            return Err("the world's handles do not agree with its rows".to_owned());
        }
        let blueprint = self.blueprint.clone();
        for (pool, pool_type) in blueprint.schema.pools.iter().enumerate() {
            let mut places = vec![self.values_range(pool)];
            for (prefab, templates) in self.layout.templates.iter().enumerate() {
                let template = templates.iter().find(|(number, _)| *number == pool);
                places
                    .extend(template.map(|&(_, at)| at as usize..at as usize + pool_type.ty.size));
                places.extend(self.run_range(prefab, pool));
            }
            for place in places {
                let as_given = self.memory[place.clone()].to_vec();
                pool_type.admit(&as_given, &mut self.memory_mut()[place])?;
            }
        }
        Ok(())
    }

    /// Whether, in `memory` of this world's layout, every slot is either on the free list or paired
    /// with the row that names it, and every sparse row with a living entity. Safe gameplay cannot
    /// break this; a stray write can.
    pub fn handles_agree(&self, memory: &[u8]) -> bool {
        let header: &Header = bytes::one(memory, 0);
        let slots: &[Slot] = bytes::array(memory, self.layout.header.slots);
        let prefabs: &[Prefab] = bytes::array(memory, self.layout.header.prefabs);
        let mut unaccounted = slots.len();

        for (number, (prefab, planned)) in prefabs.iter().zip(&self.layout.prefabs).enumerate() {
            let live = prefab.occupancy.live;
            if live > planned.occupancy.capacity {
                return false;
            }
            let owners: &[Entity] =
                bytes::array(memory, Span { offset: planned.owners, len: live });
            let points_back = |(owner, row): (&Entity, u32)| {
                let slot = Slot {
                    generation: owner.generation(),
                    row,
                    prefab: number as u16,
                    state: Slot::LIVE,
                };
                slot.generation != 0 && slots.get(owner.index() as usize) == Some(&slot)
            };
            if !owners.iter().zip(0..).all(points_back) {
                return false;
            }
            unaccounted -= owners.len();
        }

        let mut next = header.free_slot;
        for _ in 0..unaccounted {
            match slots.get(next as usize) {
                Some(slot) if slot.state == Slot::FREE => next = slot.row,
                _ => return false,
            }
        }
        next == NO_SLOT && header.doomed_count == 0 && self.sparse_pools_agree(memory)
    }
}
