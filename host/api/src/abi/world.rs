//! The world: its header, and the tables that say where every row is.

use super::Span;
use crate::{Data, PrefabId};

/// The start of the world.
#[derive(Clone, Copy, Debug, Data)]
#[repr(C)]
pub struct Header {
    /// Ticks run so far.
    pub tick: u64,
    /// The generator for everything that matters to play.
    pub rng: Rng,
    /// The offset of the effects' own [`Rng`].
    pub effects_rng: u32,
    /// The first free [`Slot`], or [`NO_SLOT`].
    pub free_slot: u32,
    /// One [`Slot`] for each entity that can exist.
    pub slots: Span,
    /// The `u32` slot numbers of the entities to release when the tick ends.
    pub doomed: Span,
    /// How many of them are filled in.
    pub doomed_count: u32,
    /// One [`Pool`] for each type in the schema.
    pub pools: Span,
    /// A hash table of `u32` pool numbers plus one, by [`Pool::key`]. Its length is a power of two.
    pub pool_index: Span,
    /// One [`Prefab`] for each kind of entity in the scene.
    pub prefabs: Span,
    /// The offset of a `u32` table, a row for each prefab and a column for each pool: where that
    /// prefab's run starts in that pool, or 0 if it lacks the component. The run of a sparse
    /// component has no rows, only the value that new entities start with.
    pub runs: u32,
    /// One [`SparsePool`] for each component with a `#[capacity]`.
    pub sparse: Span,
}

/// How full a prefab or an effect pool is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Data)]
#[repr(C)]
pub struct Occupancy {
    /// Rows there is room for.
    pub capacity: u32,
    /// Rows in use. They come first.
    pub live: u32,
    /// The most that were ever in use.
    pub peak: u32,
    /// Acquires that found no room.
    pub refused: u32,
}

/// One type of the schema.
#[derive(Clone, Copy, Debug, Data)]
#[repr(C)]
pub struct Pool {
    /// The hash of the type's name.
    pub key: u64,
    /// The offset of a resource's or tuning's value, or of an effect's rows.
    pub values: u32,
    /// The offset of an effect's [`Occupancy`], or of a [`SparsePool`].
    pub occupancy: u32,
}

/// One kind of entity.
///
/// A component's pool is a packed run of rows for each prefab that has the component. An entity
/// has the same row number in all its runs, so a join is a walk along parallel slices.
///
/// ```text
///          player   enemy        bullet
/// Physics  [p]      [a b . ]     [x y z . . . . . . .]
/// Health   [p]      [a b . ]
/// Bullet                         [x y z . . . . . . .]
/// ```
#[derive(Clone, Copy, Debug, Data)]
#[repr(C)]
pub struct Prefab {
    /// Its name.
    pub id: PrefabId,
    /// How many of it there are.
    pub occupancy: Occupancy,
    /// The offset of the [`Entity`] that owns each row.
    pub owners: u32,
    /// A [`Column`] for each of its components that is not sparse.
    pub columns: Span,
}

/// One prefab's run in one pool.
#[derive(Clone, Copy, Debug, Data)]
#[repr(C)]
pub struct Column {
    /// The offset of row 0. One row past the capacity holds the value that new entities start with.
    pub rows: u32,
    /// The size of a row.
    pub size: u32,
}

/// Ends the list of free slots.
pub const NO_SLOT: u32 = u32::MAX;

/// What an [`Entity`] handle points at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Data)]
#[repr(C)]
pub struct Slot {
    /// Counts the entities that have had this slot.
    pub generation: u32,
    /// The entity's row; in a free slot, the next free slot.
    pub row: u32,
    /// The entity's prefab.
    pub prefab: u16,
    /// [`Slot::FREE`], [`Slot::LIVE`] or [`Slot::DOOMED`].
    pub state: u16,
}

impl Slot {
    /// No entity has the slot.
    pub const FREE: u16 = 0;
    /// An entity has it.
    pub const LIVE: u16 = 1;
    /// Its entity goes when the tick ends.
    pub const DOOMED: u16 = 2;
}

/// The pool of a component with a `#[capacity]`: rows in no prefab's order, and a way to each from
/// its owner's slot.
///
/// ```text
/// slot    0 1 2 3 4 5
/// index  [? 2 ? ? 0 ?]    an entry counts only if its row names that owner, so none is ever cleared
/// owners [4 - 1 . . .]    `-` is a hole
/// rows   [a - b . . .]
/// ```
///
/// Losing the component leaves a hole, so no row moves under a loop. The next to gain it takes the
/// hole, and those that are left when the tick ends are filled from the end.
#[derive(Clone, Copy, Debug, Data)]
#[repr(C)]
pub struct SparsePool {
    /// How many entities have the component.
    pub occupancy: Occupancy,
    /// The number of its [`Pool`].
    pub pool: u32,
    /// Its rows.
    pub column: Column,
    /// The offset of the [`Entity`] that owns each row. A hole has generation 0, and as its index
    /// the hole that was left before it.
    pub owners: u32,
    /// The offset of a `u32` row number for each slot.
    pub index: u32,
    /// How many holes there are; none between ticks.
    pub holes: u32,
    /// The newest of them, or 0 if there is none.
    pub last_hole: u32,
}

/// A handle that is safe to keep: once its entity is gone it finds nothing, even if another entity
/// has taken the slot. The default handle, `0v0`, never finds anything.
///
/// ```
/// let entity: hotshot_api::Entity = "3v2".parse().unwrap();
/// assert_eq!((entity.index(), entity.generation()), (3, 2));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(C)]
pub struct Entity {
    pub(crate) index: u32,
    pub(crate) generation: u32,
}

/// A seeded generator (SplitMix64). It is our own so that no update of a dependency can change what
/// a recorded game does.
///
/// ```
/// use hotshot_api::Rng;
///
/// let (mut one, mut other) = (Rng::new(7), Rng::new(7));
/// assert_eq!(one.below(100), other.below(100));
/// assert!((2.0..3.0).contains(&one.range(2.0..3.0)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Data)]
#[repr(C)]
pub struct Rng {
    pub(crate) state: u64,
}
