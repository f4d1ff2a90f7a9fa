//! Memory that lasts for one call, for work that would otherwise allocate.

use std::slice;

use super::World;
use crate::Data;

/// Scratch.
impl<'w> World<'w> {
    /// `len` default values that last until the call ends, for work that would otherwise allocate.
    ///
    /// # Panics
    ///
    /// If a call asks for more than 1 MiB plus 64 bytes for each entity that the scene has room for.
    #[track_caller]
    pub fn scratch<T: Data>(&self, len: usize) -> &'w mut [T] {
        let bytes = size_of::<T>().saturating_mul(len);
        let (first, value) = (self.take_scratch(bytes, align_of::<T>()).cast::<T>(), T::initial());
        // SAFETY: the range is aligned, inside the arena, handed out once, and filled before it is lent.
        unsafe {
            (0..len).for_each(|place| first.add(place).write(value));
            slice::from_raw_parts_mut(first, len)
        }
    }

    /// Gathers items in [`scratch`](Self::scratch). If they are not references, the world is free again.
    ///
    /// ```
    /// # use hotshot_api::{Component, World, glam::Vec2};
    /// # #[derive(Clone, Copy, Component)] struct Physics { position: Vec2, velocity: Vec2 }
    /// fn flock(world: &mut World) {
    ///     let others = world.collect(world.each::<Physics>().map(|it| it.position));
    ///     for physics in world.each_mut::<Physics>() {
    ///         physics.velocity += others.iter().map(|it| it - physics.position).sum::<Vec2>();
    ///     }
    /// }
    /// ```
    ///
    /// # Panics
    ///
    /// As [`scratch`](Self::scratch) does.
    #[track_caller]
    pub fn collect<'a, T: Copy>(&self, items: impl IntoIterator<Item = T>) -> &'a mut [T]
    where
        'w: 'a,
    {
        let (mut first, mut len) = (self.take_scratch(0, align_of::<T>()).cast::<T>(), 0);
        for item in items {
            first = self
                .grow_scratch(first.cast(), len * size_of::<T>(), size_of::<T>(), align_of::<T>())
                .cast();
            // SAFETY: room for one more has just been made.
            unsafe { first.add(len).write(item) };
            len += 1;
        }
        // SAFETY: the range is aligned, inside the arena, handed out once, and filled.
        unsafe { slice::from_raw_parts_mut(first, len) }
    }

    /// Makes room for `more` bytes after the `len` at `first`, and says where they all are then.
    #[track_caller]
    fn grow_scratch(&self, first: *mut u8, len: usize, more: usize, align: usize) -> *mut u8 {
        if self.take_scratch(more, 1) == first.wrapping_add(len) {
            return first;
        }
        // The iterator has taken scratch of its own in between.
        let moved = self.take_scratch(len + more, align);
        // SAFETY: both ranges were handed out to the caller alone.
        unsafe { moved.copy_from_nonoverlapping(first, len) };
        moved
    }

    #[cfg_attr(not(debug_assertions), inline)]
    #[track_caller]
    pub(super) fn take_scratch(&self, bytes: usize, align: usize) -> *mut u8 {
        let arena = self.exchange().scratch;
        let first = self.in_block::<u8>(arena.offset).wrapping_add(self.scratch_used.get());
        let padding = first.align_offset(align);
        let end = bytes.saturating_add(self.scratch_used.get() + padding);
        assert!(
            end <= arena.len as usize,
            "the scratch arena has only {} bytes; for more, use a `Vec` or `world.cache`",
            arena.len
        );
        self.scratch_used.set(end);
        first.wrapping_add(padding)
    }
}
