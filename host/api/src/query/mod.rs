//! Loops over the entities that have certain components.

mod cursor;
mod parts;

use std::marker::PhantomData;

pub(crate) use cursor::places_of;
use cursor::{Cursor, Run, starts_for_spawn};
pub(crate) use parts::{Column, MAX_PARTS, Part, Places, Term, distinct};
use parts::{Need, goes_by_runs, leader};
pub use parts::{Query, With, Without};

use crate::store::Store;
use crate::{Entity, PoolFull};

macro_rules! rows {
    ($(#[$doc:meta])* $name:ident, $item:ident, $fetch:ident) => {
        $(#[$doc])*
        pub struct $name<'a, Q>(Cursor<'a>, PhantomData<Q>);

        impl<'a, Q: Query> Iterator for $name<'a, Q> {
            type Item = Q::$item<'a>;

            #[inline]
            fn next(&mut self) -> Option<Self::Item> {
                // SAFETY: the row is live, comes up once, and the world stays borrowed for `'a`.
                unsafe {
                    if const { goes_by_runs(Q::TERMS) } {
                        let row = self.0.next_row()?;
                        Some(Q::$fetch(&self.0.run.starts, row))
                    } else {
                        let (_, places) = self.0.next_match(Q::TERMS, const { leader(Q::TERMS) })?;
                        Some(Q::$fetch(&places, 0))
                    }
                }
            }

            // Two nested loops, because the compiler vectorises the inner one. `for_each` ends up here.
            #[inline]
            fn fold<T, F: FnMut(T, Self::Item) -> T>(mut self, mut total: T, mut step: F) -> T {
                if const { !goes_by_runs(Q::TERMS) } {
                    let leader = const { leader(Q::TERMS) };
                    return self.0.fold_matches(Q::TERMS, leader, total, |total, places| {
                        // SAFETY: as in `next`.
                        step(total, unsafe { Q::$fetch(places, 0) })
                    });
                }
                loop {
                    let Run { len, starts, .. } = self.0.run;
                    if const { matches!(Q::TERMS, [Term { need: Need::Required, .. }]) } {
                        // With a pointer and no index, it is unrolled as far as a slice's loop is.
                        let mut row = starts[0].cast::<Q>().wrapping_add(self.0.row);
                        for _ in self.0.row..len {
                            // SAFETY: as in `next`; a query of one required part has that part's size.
                            unsafe {
                                total = step(total, Q::$fetch(&[row.cast(); MAX_PARTS], 0));
                                row = row.add(1);
                            }
                        }
                    } else {
                        for row in self.0.row..len {
                            // SAFETY: as in `next`.
                            total = step(total, unsafe { Q::$fetch(&starts, row) });
                        }
                    }
                    if self.0.next_run().is_none() {
                        return total;
                    }
                }
            }
        }
    };
}
rows!(
    /// The iterator of [`World::each`](crate::World::each).
    Each, Ref, shared
);
rows!(
    /// The iterator of [`World::each_mut`](crate::World::each_mut).
    EachMut, Mut, exclusive
);

impl<'a, Q: Query> Each<'a, Q> {
    #[inline]
    pub(crate) fn new(store: &'a Store<'_>) -> Self {
        Self(Cursor::new(store, Q::TERMS, const { leader(Q::TERMS) }), PhantomData)
    }
}

impl<'a, Q: Query> EachMut<'a, Q> {
    /// Whatever lends rows must take its terms from here, so that no row is lent twice.
    const TERMS: &'static [Term] = distinct(Q::TERMS);

    #[inline]
    pub(crate) fn new(store: &'a mut Store<'_>) -> Self {
        Self(Cursor::new(store, Self::TERMS, const { leader(Q::TERMS) }), PhantomData)
    }

    /// Adds up to `count` entities to a prefab, and walks their rows alone.
    #[inline]
    #[track_caller]
    pub(crate) fn acquire(store: &'a mut Store<'_>, prefab: Option<usize>, count: u32) -> Self {
        let Some(prefab) = prefab else {
            return Self(Cursor::over(store, Self::TERMS, Default::default(), 0..0), PhantomData);
        };
        let starts = starts_for_spawn(store, Self::TERMS, prefab);
        let rows = store.acquire_many(prefab, count);
        Self(Cursor::over(store, Self::TERMS, (prefab, starts), rows), PhantomData)
    }

    #[inline]
    #[track_caller]
    pub(crate) fn acquire_one(
        store: &'a mut Store<'_>,
        prefab: usize,
    ) -> Result<Q::Mut<'a>, PoolFull> {
        if const { !goes_by_runs(Q::TERMS) } {
            return Self::acquire(store, Some(prefab), 1).next().ok_or(PoolFull);
        }
        let starts = starts_for_spawn(store, Self::TERMS, prefab);
        let row = store.prefabs()[prefab].occupancy.live;
        store.acquire(prefab)?;
        // SAFETY: the row has just become live, and the world stays borrowed for `'a`.
        Ok(unsafe { Q::exclusive(&starts, row as usize) })
    }

    #[inline]
    pub(crate) fn doom_where(mut self, mut is_over: impl FnMut(Q::Mut<'a>) -> bool) {
        if const { goes_by_runs(Q::TERMS) } {
            while self.0.next_run().is_some() {
                let Run { prefab, len, starts } = self.0.run;
                for row in 0..len {
                    // SAFETY: as in `next`. Dooming writes only to tables, and moves no row.
                    if is_over(unsafe { Q::exclusive(&starts, row) }) {
                        self.0.store.doom_row(prefab, row);
                    }
                }
            }
        } else {
            while let Some((entity, places)) =
                self.0.next_match(Q::TERMS, const { leader(Q::TERMS) })
            {
                // SAFETY: as above.
                if is_over(unsafe { Q::exclusive(&places, 0) }) {
                    self.0.store.doom(entity);
                }
            }
        }
    }
}

/// The iterator of [`World::entities`](crate::World::entities).
///
/// It does not borrow the world. That is sound because rows only move between ticks, and it reads
/// only tables, to which the world never lends a reference.
pub struct Entities<'w>(Cursor<'w>, &'static [Term]);

impl<'w> Entities<'w> {
    pub(crate) fn new(store: &Store<'w>, terms: &'static [Term]) -> Self {
        Self(Cursor::new(store, terms, leader(terms)), terms)
    }
}

impl Iterator for Entities<'_> {
    type Item = Entity;

    fn next(&mut self) -> Option<Entity> {
        let Self(cursor, terms) = self;
        loop {
            let entity = if goes_by_runs(terms) {
                let row = cursor.next_row()?;
                cursor.store.owners(cursor.run.prefab)[row]
            } else {
                cursor.next_match(terms, leader(terms))?.0
            };
            if cursor.store.is_live(entity) {
                return Some(entity);
            }
        }
    }
}
