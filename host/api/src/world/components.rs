//! The components of one entity, by its handle.

use std::ptr::null_mut;

use super::World;
use crate::abi::Occupancy;
use crate::query::{Column, Part, Term, distinct, places_of};
use crate::{Component, Entity, InsertError, Query, Sparse};

/// One entity's components.
impl World<'_> {
    /// An entity's component; `None` if it has none, or if the handle is stale.
    #[inline]
    pub fn get<T: Component>(&self, entity: Entity) -> Option<&T> {
        // SAFETY: a live row of `T`'s pool, borrowed as long as `self`.
        unsafe { self.row(entity, &T::TERM).cast::<T>().as_ref() }
    }

    /// The same, to change it.
    #[inline]
    #[track_caller]
    pub fn get_mut<T: Component>(&mut self, entity: Entity) -> Option<&mut T> {
        // SAFETY: as in `get`, and `self` is borrowed exclusively.
        unsafe { self.row_to_write(entity, &T::TERM).cast::<T>().as_mut() }
    }

    /// Whether the entity has this component.
    pub fn has<T: Component>(&self, entity: Entity) -> bool {
        self.get::<T>(entity).is_some()
    }

    /// A whole [`Query`] on one entity; `None` if it does not match, or if the handle is stale.
    ///
    /// ```
    /// # #[derive(Clone, Copy, hotshot_api::Component)] struct Health { hp: i32 }
    /// # #[derive(Clone, Copy, hotshot_api::Component)] struct Armour { block: i32 }
    /// # fn system(world: &mut hotshot_api::World, ship: hotshot_api::Entity) {
    /// if let Some((health, armour)) = world.fetch_mut::<(Health, Option<Armour>)>(ship) {
    ///     health.hp -= 10 - armour.map_or(0, |armour| armour.block);
    /// }
    /// # }
    /// ```
    #[inline]
    pub fn fetch<Q: Query>(&self, entity: Entity) -> Option<Q::Ref<'_>> {
        // SAFETY: the places of a live entity, borrowed as long as `self`.
        Some(unsafe { Q::shared(&places_of(&self.store, Q::TERMS, entity)?, 0) })
    }

    /// The same, to change them.
    ///
    /// ```compile_fail,E0080
    /// # #[derive(Clone, Copy, hotshot_api::Component)] struct Health { hp: i32 }
    /// let twice: fn(&mut hotshot_api::World, _) =
    ///     |world, ship| _ = world.fetch_mut::<(Health, Option<Health>)>(ship);
    /// # std::hint::black_box(twice);
    /// ```
    #[inline]
    #[track_caller]
    pub fn fetch_mut<Q: Query>(&mut self, entity: Entity) -> Option<Q::Mut<'_>> {
        let terms = const { distinct(Q::TERMS) };
        self.check_loans(Some(entity), terms);
        // SAFETY: as in `fetch`; no two places are the same, and `self` is borrowed exclusively.
        Some(unsafe { Q::exclusive(&places_of(&self.store, terms, entity)?, 0) })
    }

    /// Gives an entity a component, at once, or replaces the one that it has.
    ///
    /// ```
    /// # use hotshot_api::{Component, Entity, TICK, World};
    /// #[derive(Clone, Copy, Component)]
    /// #[capacity(64)]
    /// struct Burning {
    ///     left: f32,
    /// }
    ///
    /// fn ignite(world: &mut World, ship: Entity) {
    ///     world.insert(ship, Burning { left: 2.0 }).ok();
    /// }
    ///
    /// fn burn(world: &mut World) {
    ///     world.visit::<(Entity, Burning)>(|world, (entity, burning)| {
    ///         burning.left -= TICK;
    ///         if burning.left <= 0.0 {
    ///             world.remove::<Burning>(entity);
    ///         }
    ///     });
    /// }
    /// ```
    #[inline]
    #[track_caller]
    pub fn insert<T: Sparse>(&mut self, entity: Entity, value: T) -> Result<(), InsertError> {
        self.check_loans(Some(entity), const { &[T::TERM] });
        let row = self.store.insert(self.store.pool_number(T::KEY), entity)?;
        // SAFETY: a row of `T`'s pool, and `self` is borrowed exclusively.
        unsafe { row.cast::<T>().write(value) };
        Ok(())
    }

    /// Takes a component from an entity, at once, and says whether it had one.
    #[inline]
    pub fn remove<T: Sparse>(&mut self, entity: Entity) -> bool {
        self.store.remove(self.store.pool_number(T::KEY), entity)
    }

    /// How full the pool of a component with a `#[capacity]` is.
    pub fn occupancy_of<T: Sparse>(&self) -> Occupancy {
        // SAFETY: a sparse component has such a pool, which is never lent.
        unsafe { (*self.store.sparse_pool(self.store.pool_number(T::KEY))).occupancy }
    }

    /// The address of an entity's row in a component's pool, or null.
    pub(super) fn row(&self, entity: Entity, term: &Term) -> *mut u8 {
        let found = self.store.slot(entity).and_then(|slot| {
            let pool = self.store.pool_number(term.key);
            if term.column == Column::Sparse {
                // SAFETY: a sparse component has such a pool.
                return unsafe { self.store.sparse_row(self.store.sparse_pool(pool), entity) };
            }
            Some(
                self.store
                    .at(self.store.run(slot.prefab.into(), pool)? + slot.row * term.size as u32),
            )
        });
        found.unwrap_or(null_mut())
    }

    #[track_caller]
    fn row_to_write(&mut self, entity: Entity, term: &Term) -> *mut u8 {
        self.check_loans(Some(entity), std::slice::from_ref(term));
        self.row(entity, term)
    }
}
