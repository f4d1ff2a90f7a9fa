//! Loops over the entities that have certain components.

use std::marker::PhantomData;

use crate::store::Store;
use crate::{Component, Entity};

/// The most parts that a query can have.
const MAX_PARTS: usize = 5;

/// Stands for the column of owners, among keys and among pool numbers.
const OWNERS: u64 = 0;

/// Where each part's run starts, within one prefab.
type Starts = [*mut u8; MAX_PARTS];

/// One part of a [`Query`]: a component, or [`Entity`] for the handle.
///
/// # Safety
///
/// `KEY` must name a column of `Self`.
pub unsafe trait Part: Sized + 'static {
    const KEY: u64;
    type Ref<'a>;
    type Mut<'a>;

    /// # Safety
    ///
    /// `row` must be a live row that nothing writes to for `'a`.
    unsafe fn shared<'a>(row: *mut Self) -> Self::Ref<'a>;

    /// # Safety
    ///
    /// `row` must be a live row that nothing else uses for `'a`.
    unsafe fn exclusive<'a>(row: *mut Self) -> Self::Mut<'a>;
}

// SAFETY: a component's key names its pool.
unsafe impl<T: Component> Part for T {
    const KEY: u64 = <T as crate::describe::Pooled>::KEY;
    type Ref<'a> = &'a T;
    type Mut<'a> = &'a mut T;

    #[inline]
    unsafe fn shared<'a>(row: *mut T) -> &'a T {
        // SAFETY: the caller's promise.
        unsafe { &*row }
    }

    #[inline]
    unsafe fn exclusive<'a>(row: *mut T) -> &'a mut T {
        // SAFETY: the caller's promise.
        unsafe { &mut *row }
    }
}

// SAFETY: every prefab has a column of owners.
unsafe impl Part for Entity {
    const KEY: u64 = OWNERS;
    type Ref<'a> = Entity;
    type Mut<'a> = Entity;

    #[inline]
    unsafe fn shared<'a>(row: *mut Entity) -> Self::Ref<'a> {
        // SAFETY: the caller's promise.
        unsafe { *row }
    }

    #[inline]
    unsafe fn exclusive<'a>(row: *mut Entity) -> Self::Mut<'a> {
        // SAFETY: the caller's promise.
        unsafe { *row }
    }
}

/// What a loop asks for: a component, or a tuple of up to five components and [`Entity`].
///
/// # Safety
///
/// `KEYS` must name the columns that the two methods read, in order.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a component or a tuple of components",
    note = "write plain types, without `&`: `world.each::<(Entity, Physics, Health)>()`"
)]
pub unsafe trait Query {
    #[doc(hidden)]
    const KEYS: &'static [u64];
    /// What [`World::each`](crate::World::each) yields.
    type Ref<'a>;
    /// What [`World::each_mut`](crate::World::each_mut) yields.
    type Mut<'a>;

    #[doc(hidden)]
    unsafe fn shared<'a>(starts: &Starts, row: usize) -> Self::Ref<'a>;
    #[doc(hidden)]
    unsafe fn exclusive<'a>(starts: &Starts, row: usize) -> Self::Mut<'a>;
}

macro_rules! query {
    ($($part:ident $place:literal),+) => {
        #[allow(unused_parens, reason = "a query of one part is that part, not a tuple")]
        // SAFETY: keys and reads are both made from the same list of parts.
        unsafe impl<$($part: Part),+> Query for ($($part),+) {
            const KEYS: &'static [u64] = &[$($part::KEY),+];
            type Ref<'a> = ($($part::Ref<'a>),+);
            type Mut<'a> = ($($part::Mut<'a>),+);

            #[inline]
            unsafe fn shared<'a>(starts: &Starts, row: usize) -> Self::Ref<'a> {
                // SAFETY: the caller passes a live row of these runs.
                unsafe { ($($part::shared(starts[$place].cast::<$part>().add(row))),+) }
            }

            #[inline]
            unsafe fn exclusive<'a>(starts: &Starts, row: usize) -> Self::Mut<'a> {
                // SAFETY: the caller passes a live row of these runs, once.
                unsafe { ($($part::exclusive(starts[$place].cast::<$part>().add(row))),+) }
            }
        }
    };
}
query!(A 0);
query!(A 0, B 1);
query!(A 0, B 1, C 2);
query!(A 0, B 1, C 2, D 3);
query!(A 0, B 1, C 2, D 3, E 4);

/// The live rows of one prefab that has every part of a query.
#[derive(Clone, Copy)]
struct Run {
    prefab: usize,
    len: usize,
    starts: Starts,
}

/// The first such run, from the prefab `first` on.
fn find_run(store: Store<'_>, keys: &[u64], first: usize) -> Option<Run> {
    let mut pools = [None; MAX_PARTS];
    for (pool, key) in pools.iter_mut().zip(keys) {
        *pool = (*key != OWNERS).then(|| store.pool_number(*key));
    }
    let prefabs = store.prefabs().iter().enumerate().skip(first);
    prefabs.filter(|(_, info)| info.occupancy.live > 0).find_map(|(prefab, info)| {
        let mut starts = [store.at(info.owners); MAX_PARTS];
        for (start, pool) in starts.iter_mut().zip(pools) {
            if let Some(pool) = pool {
                *start = store.at(store.run(prefab, pool)?);
            }
        }
        Some(Run { prefab, len: info.occupancy.live as usize, starts })
    })
}

/// Walks the rows of a query, one run after another.
struct Cursor<'w> {
    store: Store<'w>,
    keys: &'static [u64],
    next_prefab: usize,
    run: Run,
    row: usize,
}

impl<'w> Cursor<'w> {
    #[inline]
    fn new(store: Store<'w>, keys: &'static [u64]) -> Self {
        let run = Run { prefab: 0, len: 0, starts: [std::ptr::null_mut(); MAX_PARTS] };
        Self { store, keys, next_prefab: 0, run, row: 0 }
    }

    #[inline]
    fn next_run(&mut self) -> Option<()> {
        self.run = find_run(self.store.reader(), self.keys, self.next_prefab)?;
        (self.next_prefab, self.row) = (self.run.prefab + 1, 0);
        Some(())
    }

    #[inline]
    fn next_row(&mut self) -> Option<usize> {
        if self.row == self.run.len {
            self.next_run()?;
        }
        self.row += 1;
        Some(self.row - 1)
    }
}

macro_rules! rows {
    ($(#[$doc:meta])* $name:ident, $item:ident, $fetch:ident) => {
        $(#[$doc])*
        pub struct $name<'a, Q>(Cursor<'a>, PhantomData<Q>);

        impl<'a, Q: Query> Iterator for $name<'a, Q> {
            type Item = Q::$item<'a>;

            #[inline]
            fn next(&mut self) -> Option<Self::Item> {
                let row = self.0.next_row()?;
                // SAFETY: the row is live, comes up once, and the world stays borrowed for `'a`.
                Some(unsafe { Q::$fetch(&self.0.run.starts, row) })
            }

            // Two nested loops, because the compiler vectorises the inner one. `for_each` ends up here.
            #[inline]
            fn fold<T, F: FnMut(T, Self::Item) -> T>(mut self, mut total: T, mut step: F) -> T {
                loop {
                    let Run { len, starts, .. } = self.0.run;
                    for row in self.0.row..len {
                        // SAFETY: as in `next`.
                        total = step(total, unsafe { Q::$fetch(&starts, row) });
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
        Self(Cursor::new(store.reader(), Q::KEYS), PhantomData)
    }
}

impl<'a, Q: Query> EachMut<'a, Q> {
    #[inline]
    pub(crate) fn new(store: &'a mut Store<'_>) -> Self {
        const { assert!(all_differ(Q::KEYS), "a query cannot name the same component twice") };
        Self(Cursor::new(store.reader(), Q::KEYS), PhantomData)
    }
}

const fn all_differ(mut keys: &[u64]) -> bool {
    while let [key, rest @ ..] = keys {
        let mut others = rest;
        while let [other, more @ ..] = others {
            if *key == *other {
                return false;
            }
            others = more;
        }
        keys = rest;
    }
    true
}

/// The iterator of [`World::entities`](crate::World::entities).
///
/// It does not borrow the world. That is sound because rows only move between ticks, and it reads
/// only tables, to which the world never lends a reference.
pub struct Entities<'w>(Cursor<'w>);

impl<'w> Entities<'w> {
    pub(crate) fn new(store: &Store<'w>, keys: &'static [u64]) -> Self {
        Self(Cursor::new(store.reader(), keys))
    }
}

impl Iterator for Entities<'_> {
    type Item = Entity;

    fn next(&mut self) -> Option<Entity> {
        loop {
            let row = self.0.next_row()?;
            let entity = self.0.store.owners(self.0.run.prefab)[row];
            if self.0.store.is_live(entity) {
                return Some(entity);
            }
        }
    }
}
