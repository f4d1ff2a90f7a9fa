//! The parts of the world that belong to no entity.

use std::slice;

use super::World;
use crate::abi::Occupancy;
use crate::describe::Pooled;
use crate::store::header;
use crate::{Effect, Resource, Rng, Tuning};

/// Resources, tuning and effects.
impl<'w> World<'w> {
    /// The world's one `T`.
    pub fn resource<T: Resource>(&self) -> &T {
        // SAFETY: the host put a `T` there, borrowed as long as `self`.
        unsafe { &*self.values() }
    }

    /// The same, to change it.
    pub fn resource_mut<T: Resource>(&mut self) -> &mut T {
        // SAFETY: as in `resource`, and `self` is borrowed exclusively.
        unsafe { &mut *self.values() }
    }

    /// The numbers that `assets/tuning/` gives `T`.
    pub fn tuning<T: Tuning>(&self) -> &'w T {
        // SAFETY: the host put a `T` there, and nothing writes to it during a call.
        unsafe { &*self.values() }
    }

    /// The generator for effects. Using it changes nothing that matters to play.
    pub fn effects_rng(&mut self) -> &mut Rng {
        let offset = header!(self.store, effects_rng);
        // SAFETY: the host put one there, and `self` is borrowed exclusively.
        unsafe { &mut *self.store.at(offset) }
    }

    /// Adds an effect. If its pool is full, the refusal is counted and play goes on.
    pub fn emit<T: Effect>(&mut self, effect: T) {
        // SAFETY: the row was free, it lies within the capacity, and `self` is borrowed exclusively.
        unsafe {
            if let Some(row) = (*self.effect_occupancy(T::KEY)).acquire(1).next() {
                self.values::<T>().add(row as usize).write(effect);
            }
        }
    }

    /// The live effects of one type.
    pub fn effects<T: Effect>(&self) -> &[T] {
        // SAFETY: the first `live` rows are in use, borrowed as long as `self`.
        unsafe {
            slice::from_raw_parts(self.values(), (*self.effect_occupancy(T::KEY)).live as usize)
        }
    }

    /// The same, to change them.
    pub fn effects_mut<T: Effect>(&mut self) -> &mut [T] {
        let live = self.effects::<T>().len();
        // SAFETY: as in `effects`, and `self` is borrowed exclusively.
        unsafe { slice::from_raw_parts_mut(self.values(), live) }
    }

    /// Lets `keep` change each effect, and removes those for which it returns false.
    pub fn retain_effects<T: Effect>(&mut self, mut keep: impl FnMut(&mut T) -> bool) {
        let rows = self.effects_mut::<T>();
        let (mut row, mut live) = (0, rows.len());
        while row < live {
            if keep(&mut rows[row]) {
                row += 1;
            } else {
                live -= 1;
                rows[row] = rows[live];
            }
        }
        // SAFETY: the count only shrinks, and `self` is borrowed exclusively.
        unsafe { (*self.effect_occupancy(T::KEY)).live = live as u32 };
    }

    fn values<T: Pooled>(&self) -> *mut T {
        self.store.at(self.values_offset(T::KEY))
    }

    #[cfg_attr(not(debug_assertions), inline)]
    fn values_offset(&self, key: u64) -> u32 {
        self.store.pool(self.store.pool_number(key)).values
    }

    fn effect_occupancy(&self, key: u64) -> *mut Occupancy {
        self.store.at(self.store.pool(self.store.pool_number(key)).occupancy)
    }
}
