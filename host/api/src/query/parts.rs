//! What a query can ask for, and how each part is read from its address.

use std::marker::PhantomData;

use crate::{Component, Entity};

/// The most parts that a query can have.
pub const MAX_PARTS: usize = 8;

/// An address for each part of a query; null for one that the entity lacks.
pub type Places = [*mut u8; MAX_PARTS];

/// A part without its type. Finding rows takes only these, so it is compiled once.
#[derive(Clone, Copy)]
pub struct Term {
    pub name: &'static str,
    pub key: u64,
    /// The bytes that it lends.
    pub size: usize,
    pub column: Column,
    pub need: Need,
}

/// Where a part's rows are.
#[derive(Clone, Copy, PartialEq)]
pub enum Column {
    /// The handles of each prefab.
    Owners,
    /// A run for each prefab.
    Runs,
    /// One [`SparsePool`](crate::abi::SparsePool).
    Sparse,
}

/// Whether an entity must have a part.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    Required,
    Optional,
    Absent,
}

impl Term {
    /// The part's place for an entity whose row is `found`, unless that rules the entity out.
    #[inline]
    pub fn admit(&self, found: Option<*mut u8>) -> Option<*mut u8> {
        match (self.need, found) {
            (Need::Required | Need::Optional, Some(place)) => Some(place),
            (Need::Optional | Need::Absent, None) => Some(std::ptr::null_mut()),
            (Need::Required, None) | (Need::Absent, Some(_)) => None,
        }
    }
}

/// In a query, keeps only the entities that have a `T`, without borrowing it. It yields `()`.
pub struct With<T>(PhantomData<T>);

/// In a query, leaves out the entities that have a `T`. It yields `()`.
pub struct Without<T>(PhantomData<T>);

/// One part of a [`Query`].
///
/// # Safety
///
/// `TERM` must name the column that the two methods read.
pub unsafe trait Part: 'static {
    const TERM: Term;
    type Ref<'a>;
    type Mut<'a>;

    /// # Safety
    ///
    /// `start` must be a place that [`Term::admit`] gave. Unless it is null, `row` rows on from
    /// there must be a live one that nothing writes to for `'a`.
    unsafe fn shared<'a>(start: *mut u8, row: usize) -> Self::Ref<'a>;

    /// # Safety
    ///
    /// The same, and nothing else may use the row for `'a`.
    unsafe fn exclusive<'a>(start: *mut u8, row: usize) -> Self::Mut<'a>;
}

macro_rules! part {
    (
        [$($generics:tt)*] $part:ty, $term:expr,
        |$start:ident, $row:ident| $shared:expr => $ref:ty, $exclusive:expr => $mut:ty
    ) => {
        // SAFETY: each use below reads the very type whose column its term names.
        #[allow(unused_unsafe, clippy::unused_unit, reason = "a filter reads nothing")]
        unsafe impl<$($generics)*> Part for $part {
            const TERM: Term = $term;
            type Ref<'a> = $ref;
            type Mut<'a> = $mut;

            #[inline]
            unsafe fn shared<'a>($start: *mut u8, $row: usize) -> Self::Ref<'a> {
                // SAFETY: the caller's promise.
                unsafe { $shared }
            }

            #[inline]
            unsafe fn exclusive<'a>($start: *mut u8, $row: usize) -> Self::Mut<'a> {
                // SAFETY: the caller's promise.
                unsafe { $exclusive }
            }
        }
    };
}

part! {
    [T: Component] T,
    Term {
        name: T::NAME,
        key: T::KEY,
        size: size_of::<T>(),
        column: if T::IS_SPARSE { Column::Sparse } else { Column::Runs },
        need: Need::Required,
    },
    |start, row| &*start.cast::<T>().add(row) => &'a T, &mut *start.cast::<T>().add(row) => &'a mut T
}

part! {
    [] Entity,
    Term {
        name: "Entity",
        key: 0,
        size: size_of::<Entity>(),
        column: Column::Owners,
        need: Need::Required,
    },
    |start, row| *start.cast::<Entity>().add(row) => Entity, *start.cast::<Entity>().add(row) => Entity
}

part! {
    [T: Component] Option<T>,
    Term { need: Need::Optional, ..T::TERM },
    |start, row|
    if start.is_null() { None } else { Some(&*start.cast::<T>().add(row)) } => Option<&'a T>,
    if start.is_null() { None } else { Some(&mut *start.cast::<T>().add(row)) } => Option<&'a mut T>
}

part! {
    [T: Component] With<T>,
    Term { size: 0, ..T::TERM },
    |_start, _row| () => (), () => ()
}

part! {
    [T: Component] Without<T>,
    Term { need: Need::Absent, ..T::TERM },
    |_start, _row| () => (), () => ()
}

/// What a loop or a look-up asks for: one part, or a tuple of up to eight.
///
/// | part | matches an entity that | yields |
/// |---|---|---|
/// | a component `T` | has it | `&T` or `&mut T` |
/// | `Option<T>` | has it or not | an `Option` of that |
/// | [`With<T>`] | has it | `()` |
/// | [`Without<T>`] | lacks it | `()` |
/// | [`Entity`] | exists | its handle |
///
/// Entities come prefab by prefab. A query that requires a [`Sparse`](crate::Sparse) component walks
/// the pool of the first such instead, and so takes no time over the entities that lack it.
///
/// # Safety
///
/// `TERMS` must name the columns that the two methods read, in order.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a component or a tuple of components",
    note = "write plain types, without `&`: `world.each::<(Entity, Physics, Option<Health>, Without<Bullet>)>()`"
)]
pub unsafe trait Query {
    #[doc(hidden)]
    const TERMS: &'static [Term];
    /// What [`World::each`](crate::World::each) yields.
    type Ref<'a>;
    /// What [`World::each_mut`](crate::World::each_mut) yields.
    type Mut<'a>;

    #[doc(hidden)]
    unsafe fn shared<'a>(starts: &Places, row: usize) -> Self::Ref<'a>;
    #[doc(hidden)]
    unsafe fn exclusive<'a>(starts: &Places, row: usize) -> Self::Mut<'a>;
}

macro_rules! query {
    ($($part:ident $place:literal),+) => {
        #[allow(unused_parens, reason = "a query of one part is that part, not a tuple")]
        // SAFETY: terms and reads are both made from the same list of parts.
        unsafe impl<$($part: Part),+> Query for ($($part),+) {
            const TERMS: &'static [Term] = &[$($part::TERM),+];
            type Ref<'a> = ($($part::Ref<'a>),+);
            type Mut<'a> = ($($part::Mut<'a>),+);

            #[inline]
            unsafe fn shared<'a>(starts: &Places, row: usize) -> Self::Ref<'a> {
                // SAFETY: the caller passes a live row of these runs.
                unsafe { ($($part::shared(starts[$place], row)),+) }
            }

            #[inline]
            unsafe fn exclusive<'a>(starts: &Places, row: usize) -> Self::Mut<'a> {
                // SAFETY: the caller passes a live row of these runs, once.
                unsafe { ($($part::exclusive(starts[$place], row)),+) }
            }
        }
    };
}
query!(A 0);
query!(A 0, B 1);
query!(A 0, B 1, C 2);
query!(A 0, B 1, C 2, D 3);
query!(A 0, B 1, C 2, D 3, E 4);
query!(A 0, B 1, C 2, D 3, E 4, F 5);
query!(A 0, B 1, C 2, D 3, E 4, F 5, G 6);
query!(A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7);

/// The terms of a query that may be lent for writing. No row must be lent twice.
#[inline(always)]
pub const fn distinct(terms: &'static [Term]) -> &'static [Term] {
    let mut rest = terms;
    while let [term, after @ ..] = rest {
        let mut others = after;
        while let [other, more @ ..] = others {
            assert!(term.key != other.key, "a query cannot name the same component twice");
            others = more;
        }
        rest = after;
    }
    terms
}

/// Whether every entity of a prefab matches, if one does.
pub const fn goes_by_runs(mut terms: &[Term]) -> bool {
    while let [Term { column: Column::Owners | Column::Runs, .. }, rest @ ..] = terms {
        terms = rest;
    }
    terms.is_empty()
}

/// The part whose sparse pool a loop walks, if there is one.
pub const fn leader(terms: &[Term]) -> Option<usize> {
    let mut part = 0;
    while part < terms.len() {
        if let Term { column: Column::Sparse, need: Need::Required, .. } = terms[part] {
            return Some(part);
        }
        part += 1;
    }
    None
}
