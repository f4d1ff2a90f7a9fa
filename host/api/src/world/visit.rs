//! A loop that changes components and has the whole world at hand.
//!
//! Its body works on copies, which are written back after it. So whatever the body does to the
//! world, no row is borrowed twice. A second write to a copied row would be lost, and is refused.

use std::cell::Cell;
use std::ptr;

use super::World;
use crate::abi::{ALIGN, Exchange};
use crate::query::{Column, Places, Term, distinct, places_of};
use crate::{Entities, Entity, Query};

/// The components that a visit has copied.
pub(super) struct Loan<'a> {
    entity: Entity,
    terms: &'a [Term],
    /// Null for a part that is not copied.
    copies: Places,
    /// That of the visit around this one.
    outer: Option<&'a Loan<'a>>,
}

impl World<'_> {
    /// Loops over the living entities that match, with their components to change and the world to
    /// use: for resources, other entities, spawning and all the rest.
    ///
    /// ```
    /// # use hotshot_api::{Component, Entity, TICK, World, glam::Vec2};
    /// # #[derive(Clone, Copy, Component)] struct Physics { position: Vec2, velocity: Vec2 }
    /// # #[derive(Clone, Copy, Component)] struct Mine { prey: Entity }
    /// fn home(world: &mut World) {
    ///     world.visit::<(Entity, Physics, Mine)>(|world, (entity, physics, mine)| {
    ///         match world.get::<Physics>(mine.prey) {
    ///             Some(prey) => physics.velocity += (prey.position - physics.position) * TICK,
    ///             None => world.despawn(entity),
    ///         }
    ///     });
    /// }
    /// ```
    ///
    /// The changes reach the world when the body returns; until then `world` shows this entity as it
    /// was. Scratch that the body takes is freed then, too. The loop may or may not reach what it
    /// spawns. It copies each row twice, so for many thousands prefer [`each_mut`](Self::each_mut).
    ///
    /// # Panics
    ///
    /// If the body borrows one of the components that it was handed from `world` again, to write it.
    #[inline]
    #[track_caller]
    pub fn visit<Q: Query>(&mut self, mut body: impl FnMut(&mut World, Q::Mut<'_>)) {
        self.visit_copies(const { distinct(Q::TERMS) }, &mut |world, copies| {
            // SAFETY: each part has a copy of its own, which nothing else uses during this call.
            body(world, unsafe { Q::exclusive(copies, 0) })
        });
    }

    #[track_caller]
    fn visit_copies(&mut self, terms: &'static [Term], body: &mut dyn FnMut(&mut World, &Places)) {
        self.check_loans(None, terms);
        let scratch_used = self.scratch_used.get();
        let mut room = Places::default();
        for (place, term) in room.iter_mut().zip(terms) {
            *place = self.take_scratch(term.size, ALIGN);
        }
        for entity in Entities::new(&self.store, terms) {
            let rows = places_of(&self.store, terms, entity).expect("it has just matched");
            let mut loan = Loan { entity, terms, copies: Places::default(), outer: self.loan };
            for (part, term) in terms.iter().enumerate().filter(|(part, _)| !rows[*part].is_null())
            {
                loan.copies[part] = room[part];
                // SAFETY: a live row, and scratch of its size that no type needs better aligned.
                unsafe { ptr::copy(rows[part], room[part], term.size) };
            }
            self.note_whereabouts(&rows, &loan.copies);
            let mut world = World {
                block: self.block,
                store: self.store.reader(),
                scratch_used: Cell::new(self.scratch_used.get()),
                loan: Some(&loan),
            };
            body(&mut world, &loan.copies);
            for (term, copy) in loan.components() {
                // The body may have removed a sparse component, and given its row to another entity.
                let row = self.row(entity, term);
                if !row.is_null() {
                    // SAFETY: a live row of the copy's type, and `self` is borrowed exclusively.
                    unsafe { ptr::copy(copy, row, term.size) };
                }
            }
            self.note_whereabouts(&rows, &rows);
        }
        self.scratch_used.set(scratch_used);
    }

    /// If one of these rows is being traced, tells the host in which of the `places` its value is.
    #[inline]
    fn note_whereabouts(&self, rows: &Places, places: &Places) {
        let watched = self.exchange().watched;
        if watched != 0
            && let Some(part) = rows.iter().position(|row| *row == self.in_block(watched))
        {
            let offset = (places[part].addr() - self.block.addr()) as u32;
            // SAFETY: the block starts with it, and no borrow of it is held.
            unsafe {
                (&raw mut (*self.block.cast::<Exchange>()).watched_at).write_volatile(offset)
            };
        }
    }

    /// Panics if writing these parts of one entity, or of all that match, would reach a copied row.
    #[inline]
    #[track_caller]
    pub(super) fn check_loans(&self, entity: Option<Entity>, terms: &[Term]) {
        if let Some(loan) = self.loan {
            self.check_loan(loan, entity, terms);
        }
    }

    #[track_caller]
    fn check_loan(&self, loan: &Loan, entity: Option<Entity>, terms: &[Term]) {
        let is_asked_for = |lent: &Term| terms.iter().any(|it| it.key == lent.key && it.size > 0);
        // An insert has one term, and counts even if the body has removed the row since.
        if entity.is_none_or(|entity| entity == loan.entity)
            && let Some((Term { name, .. }, _)) = loan.components().find(|(it, _)| is_asked_for(it))
            && (terms.len() == 1 && entity.is_some()
                || places_of(&self.store, terms, loan.entity).is_some())
        {
            panic!(
                "`visit` has handed out the {name} of {}, so a change to it here would be lost; \
                 change the one that it handed out, or leave {name} out of its query",
                loan.entity
            );
        }
        if let Some(outer) = loan.outer {
            self.check_loan(outer, entity, terms);
        }
    }
}

impl Loan<'_> {
    fn components(&self) -> impl Iterator<Item = (&Term, *mut u8)> {
        let parts = self.terms.iter().zip(self.copies);
        parts.filter(|(term, copy)| {
            term.column != Column::Owners && term.size > 0 && !copy.is_null()
        })
    }
}
