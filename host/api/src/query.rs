//! Loops over the entities that have certain components.

use std::marker::PhantomData;

use crate::store::Store;
use crate::{Component, Entity, PoolFull};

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
    let prefabs = store.prefabs();
    if first >= prefabs.len() {
        return None;
    }
    let mut pools = [None; MAX_PARTS];
    for part in 0..keys.len() {
        pools[part] = (keys[part] != OWNERS).then(|| store.pool_number(keys[part]));
    }
    'prefabs: for (prefab, info) in (first..).zip(&prefabs[first..]) {
        if info.occupancy.live == 0 {
            continue;
        }
        let mut starts = [store.at(info.owners); MAX_PARTS];
        for part in 0..keys.len() {
            let Some(pool) = pools[part] else { continue };
            let Some(run) = store.run(prefab, pool) else { continue 'prefabs };
            starts[part] = store.at(run);
        }
        return Some(Run { prefab, len: info.occupancy.live as usize, starts });
    }
    None
}

/// Where each part's run starts in one prefab, which must have them all.
#[inline]
#[track_caller]
fn starts_in(store: &Store<'_>, keys: &[u64], prefab: usize) -> Starts {
    let info = &store.prefabs()[prefab];
    let mut starts = [store.at(info.owners); MAX_PARTS];
    for (start, &key) in starts.iter_mut().zip(keys) {
        if key != OWNERS {
            let Some(run) = store.run(prefab, store.pool_number(key)) else {
                panic!("the prefab `{}` lacks a component that is asked for here", info.id)
            };
            *start = store.at(run);
        }
    }
    starts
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
                    if const { Q::KEYS.len() == 1 } {
                        // With a pointer and no index, it is unrolled as far as a slice's loop is.
                        let mut row = starts[0].cast::<Q>().wrapping_add(self.0.row);
                        for _ in self.0.row..len {
                            // SAFETY: as in `next`; a query of one part has that part's size.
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
        Self(Cursor::new(store.reader(), Q::KEYS), PhantomData)
    }
}

impl<'a, Q: Query> EachMut<'a, Q> {
    /// Whatever lends rows must name this, so that no row is lent twice.
    const DISTINCT: () =
        assert!(all_differ(Q::KEYS), "a query cannot name the same component twice");

    #[inline]
    pub(crate) fn new(store: &'a mut Store<'_>) -> Self {
        let () = Self::DISTINCT;
        Self(Cursor::new(store.reader(), Q::KEYS), PhantomData)
    }

    /// Adds up to `count` entities to a prefab, and walks their rows alone.
    #[inline]
    #[track_caller]
    pub(crate) fn acquire(store: &'a mut Store<'_>, prefab: usize, count: u32) -> Self {
        let starts = starts_in(store, Q::KEYS, prefab);
        let rows = store.acquire_many(prefab, count);
        let mut new = Self::new(store);
        new.0.run = Run { prefab, len: rows.end as usize, starts };
        (new.0.row, new.0.next_prefab) = (rows.start as usize, usize::MAX);
        new
    }

    #[inline]
    #[track_caller]
    pub(crate) fn acquire_one(
        store: &'a mut Store<'_>,
        prefab: usize,
    ) -> Result<Q::Mut<'a>, PoolFull> {
        let starts = starts_in(store, Q::KEYS, prefab);
        let row = store.prefabs()[prefab].occupancy.live;
        store.acquire(prefab)?;
        let () = Self::DISTINCT;
        // SAFETY: the row has just become live, and the world stays borrowed for `'a`.
        Ok(unsafe { Q::exclusive(&starts, row as usize) })
    }

    #[inline]
    pub(crate) fn doom_where(mut self, mut is_over: impl FnMut(Q::Mut<'a>) -> bool) {
        while self.0.next_run().is_some() {
            let Run { prefab, len, starts } = self.0.run;
            for row in 0..len {
                // SAFETY: as in `next`. Dooming writes only to tables, and moves no row.
                if is_over(unsafe { Q::exclusive(&starts, row) }) {
                    self.0.store.doom_row(prefab, row);
                }
            }
        }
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
