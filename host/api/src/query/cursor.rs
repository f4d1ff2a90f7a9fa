//! Finds the rows of a query, by its terms alone. It works out addresses and reads only tables.

use std::ops::Range;
use std::ptr::null_mut;

use super::parts::{Column, MAX_PARTS, Need, Places, Term};
use crate::Entity;
use crate::abi::{Slot, SparsePool};
use crate::store::{Store, header};

/// The number of each term's pool.
#[inline]
fn pools_of(store: &Store<'_>, terms: &[Term]) -> [usize; MAX_PARTS] {
    let mut pools = [0; MAX_PARTS];
    for (pool, term) in pools.iter_mut().zip(terms) {
        if term.column != Column::Owners {
            *pool = store.pool_number(term.key);
        }
    }
    pools
}

/// Where each part's run starts in a prefab, unless no entity of the prefab can match. A sparse
/// part has no run, and gets the address of its pool.
#[inline]
fn starts_in(store: &Store<'_>, terms: &[Term], pools: &[usize], prefab: usize) -> Option<Places> {
    let mut starts = [null_mut(); MAX_PARTS];
    for ((start, term), &pool) in starts.iter_mut().zip(terms).zip(pools) {
        *start = match term.column {
            Column::Owners => store.at(store.prefabs()[prefab].owners),
            Column::Runs => term.admit(store.run(prefab, pool).map(|run| store.at(run)))?,
            Column::Sparse => store.sparse_pool(pool).cast(),
        };
    }
    Some(starts)
}

/// Each part's place for the entity whose handle lies at `owner` and who has this `row` of the runs,
/// if it matches. The place of the part that leads is known already.
#[inline(always)]
fn places_in(
    store: &Store<'_>,
    terms: &[Term],
    starts: &Places,
    (owner, row): (*mut Entity, usize),
    leader: Option<(usize, *mut u8)>,
) -> Option<Places> {
    let mut places = [null_mut(); MAX_PARTS];
    for (part, term) in terms.iter().enumerate() {
        let start = starts[part];
        places[part] = match (term.column, leader) {
            (Column::Owners, _) => owner.cast(),
            (Column::Runs, _) if term.need != Need::Required && start.is_null() => start,
            (Column::Runs, _) => start.wrapping_add(row * term.size),
            (Column::Sparse, Some((leader, place))) if leader == part => place,
            // SAFETY: `starts_in` put a pool there, and `owner` lies in a table of the world.
            (Column::Sparse, _) => term.admit(unsafe { store.sparse_row(start.cast(), *owner) })?,
        };
    }
    Some(places)
}

/// Each part's place for one entity, if it matches.
pub fn places_of(store: &Store<'_>, terms: &[Term], entity: Entity) -> Option<Places> {
    let Slot { prefab, row, .. } = store.slot(entity)?;
    let starts = starts_in(store, terms, &pools_of(store, terms), prefab.into())?;
    places_in(
        store,
        terms,
        &starts,
        (owner_of(store, prefab.into(), row as usize), row as usize),
        None,
    )
}

#[inline]
fn owner_of(store: &Store<'_>, prefab: usize, row: usize) -> *mut Entity {
    store.at::<Entity>(store.prefabs()[prefab].owners).wrapping_add(row)
}

/// Some rows of one prefab.
#[derive(Clone, Copy)]
pub struct Run {
    pub prefab: usize,
    pub len: usize,
    pub starts: Places,
}

impl Run {
    const EMPTY: Self = Self { prefab: usize::MAX, len: 0, starts: [null_mut(); MAX_PARTS] };

    /// The live rows of the first prefab that can match, from `first` on.
    fn find(store: Store<'_>, terms: &[Term], first: usize) -> Option<Self> {
        let prefabs = store.prefabs().get(first..).filter(|rest| !rest.is_empty())?;
        let pools = pools_of(&store, terms);
        (first..).zip(prefabs).find_map(|(prefab, info)| {
            let len = Some(info.occupancy.live as usize).filter(|live| *live > 0)?;
            Some(Self { prefab, len, starts: starts_in(&store, terms, &pools, prefab)? })
        })
    }

    /// The live rows of this prefab, or no rows if it cannot match.
    fn of(store: Store<'_>, terms: &[Term], prefab: usize) -> Self {
        let len = store.prefabs()[prefab].occupancy.live as usize;
        starts_in(&store, terms, &pools_of(&store, terms), prefab)
            .map_or(Self { prefab, ..Self::EMPTY }, |starts| Self { prefab, len, starts })
    }
}

/// Where each part's run starts in a prefab whose new entities must match.
#[cfg_attr(not(debug_assertions), inline)]
#[track_caller]
pub fn starts_for_spawn(store: &Store<'_>, terms: &[Term], prefab: usize) -> Places {
    let pools = pools_of(store, terms);
    let fits = |(term, &pool): (&Term, _)| {
        term.column != Column::Sparse
            || term.admit(store.run(prefab, pool).map(|run| store.at(run))).is_some()
    };
    match starts_in(store, terms, &pools, prefab) {
        Some(starts) if terms.iter().zip(&pools).all(fits) => starts,
        _ => panic!(
            "the prefab `{}` lacks a component that is asked for here, or has one that is ruled out",
            store.prefabs()[prefab].id
        ),
    }
}

/// The rows of the sparse pool that leads a query, holes and all.
#[derive(Clone, Copy)]
struct Lead {
    owners: *mut Entity,
    values: *mut u8,
    len: usize,
}

impl Lead {
    fn new(store: Store<'_>, key: u64) -> Self {
        // SAFETY: the key is a sparse component's, so there is a pool.
        let pool: SparsePool = unsafe { *store.sparse_pool(store.pool_number(key)) };
        Self { owners: store.at(pool.owners), values: store.at(pool.column.rows), len: pool.used() }
    }
}

/// Walks the rows of a query: one run after another, or along the sparse pool that leads it.
pub struct Cursor<'w> {
    pub store: Store<'w>,
    terms: &'static [Term],
    lead: Option<Lead>,
    next_prefab: usize,
    /// With a lead, that of the last entity.
    pub run: Run,
    /// The next row of the lead, or else of the run.
    pub row: usize,
}

impl<'w> Cursor<'w> {
    /// `leader` must be the [`leader`](super::parts::leader) of the terms, here and below. Typed loops
    /// pass both as constants, so that all choices between kinds of part are made in the compiler.
    #[inline]
    pub fn new(store: &Store<'w>, terms: &'static [Term], leader: Option<usize>) -> Self {
        let lead = leader.map(|part| Lead::new(store.reader(), terms[part].key));
        Self { store: store.reader(), terms, lead, next_prefab: 0, run: Run::EMPTY, row: 0 }
    }

    /// A cursor over these rows of one prefab alone.
    #[inline]
    pub fn over(
        store: &Store<'w>,
        terms: &'static [Term],
        (prefab, starts): (usize, Places),
        rows: Range<u32>,
    ) -> Self {
        let run = Run { prefab, len: rows.end as usize, starts };
        Self {
            next_prefab: usize::MAX,
            run,
            row: rows.start as usize,
            ..Self::new(store, terms, None)
        }
    }

    #[inline]
    pub fn next_run(&mut self) -> Option<()> {
        self.run = Run::find(self.store.reader(), self.terms, self.next_prefab)?;
        (self.next_prefab, self.row) = (self.run.prefab + 1, 0);
        Some(())
    }

    /// The next row of the run, for a query that [goes by runs](super::parts::goes_by_runs).
    #[inline]
    pub fn next_row(&mut self) -> Option<usize> {
        if self.row == self.run.len {
            self.next_run()?;
        }
        self.row += 1;
        Some(self.row - 1)
    }

    /// The next entity that matches and its places, for any query.
    #[inline(always)]
    pub fn next_match(
        &mut self,
        terms: &[Term],
        leader: Option<usize>,
    ) -> Option<(Entity, Places)> {
        loop {
            let (owner, row, known) = match leader.zip(self.lead) {
                Some((part, lead)) => {
                    let at = Some(self.row).filter(|row| *row < lead.len)?;
                    self.row += 1;
                    let owner = lead.owners.wrapping_add(at);
                    // SAFETY: the row lies within the pool's table of owners. A hole has no slot.
                    let Some(slot) = self.store.slot(unsafe { *owner }) else { continue };
                    if self.run.prefab != usize::from(slot.prefab) {
                        self.run = Run::of(self.store.reader(), self.terms, slot.prefab.into());
                    }
                    if self.run.len == 0 {
                        continue;
                    }
                    (
                        owner,
                        slot.row as usize,
                        Some((part, lead.values.wrapping_add(at * terms[part].size))),
                    )
                }
                None => {
                    let row = self.next_row()?;
                    (owner_of(&self.store, self.run.prefab, row), row, None)
                }
            };
            if let Some(places) =
                places_in(&self.store, terms, &self.run.starts, (owner, row), known)
            {
                // SAFETY: as above, or it is a live row of the prefab's table of owners.
                return Some((unsafe { *owner }, places));
            }
        }
    }

    /// Folds the places of every match that is left.
    #[inline(always)]
    pub fn fold_matches<T>(
        mut self,
        terms: &[Term],
        leader: Option<usize>,
        mut total: T,
        mut step: impl FnMut(T, &Places) -> T,
    ) -> T {
        while let Some((_, places)) = self.next_match(terms, leader) {
            total = step(total, &places);
            let Some((part, lead)) = leader.zip(self.lead) else { continue };
            // While the owners are of one prefab, a loop that fits in registers will do. It is short
            // enough for the processor to wait for many cache misses at once.
            let (store, Run { prefab, starts, .. }) = (self.store.reader(), self.run);
            let (slots, mut at): (&[Slot], _) = (store.table(header!(store, slots)), self.row);
            while at < lead.len {
                let owner = lead.owners.wrapping_add(at);
                // SAFETY: the row lies within the pool's table of owners.
                let entity = unsafe { *owner };
                let row = match slots.get(entity.index() as usize) {
                    Some(slot)
                        if entity.generation() != 0 && usize::from(slot.prefab) == prefab =>
                    {
                        slot.row as usize
                    }
                    _ => break,
                };
                let known = Some((part, lead.values.wrapping_add(at * terms[part].size)));
                if let Some(places) = places_in(&store, terms, &starts, (owner, row), known) {
                    total = step(total, &places);
                }
                at += 1;
            }
            self.row = at;
        }
        total
    }
}
