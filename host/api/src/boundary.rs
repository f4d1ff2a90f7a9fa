//! Everything that crosses between the host and the library: one function and one block of memory.
//!
//! ```text
//! | Exchange | input | requests | report | draw lists | scratch | world                        |
//!                                                               | Header | tables | pools | .. |
//! ```
//!
//! The block holds offsets and never pointers, so a second process can map it at another address.
//! Offsets in [`Exchange`] count from the block's start. All others count from the [`Header`], so a
//! copy of the world's bytes is a snapshot.

use crate::{Data, DrawList, Entity, Input, PrefabId, Quad, Request, Rng};

/// Raised whenever a host could no longer run a library built before.
pub const VERSION: u32 = 1;

/// The name of the one symbol that a library exports.
pub const ENTRY_SYMBOL: &str = "hotshot_entry";

/// The type of that symbol: it takes a [`Call`] and the block, and returns [`DONE`] or [`PANICKED`].
pub type Entry = unsafe extern "C" fn(call: u32, block: *mut u8) -> u64;

/// The call ran to its end.
pub const DONE: u64 = 0;
/// The call panicked; the report says why and where.
pub const PANICKED: u64 = 1;

/// The alignment of the block, of the world in it and of every pool: one cache line.
pub const ALIGN: usize = 64;

/// What the host asks of the library.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Call {
    /// Return [`identity`] without touching the block. This call is the same in every version.
    Identify = 0,
    /// Write the schema to the report, as JSON.
    Describe = 1,
    /// Set up a scene that the host has just filled from its data file.
    Start = 2,
    /// Run one tick.
    Update = 3,
    /// Fill the draw list.
    Draw = 4,
}

impl Call {
    /// The call with this number.
    pub fn from_number(number: u32) -> Option<Self> {
        let all = [Self::Identify, Self::Describe, Self::Start, Self::Update, Self::Draw];
        all.into_iter().find(|call| *call as u32 == number)
    }
}

/// [`VERSION`] in the high half, and a fingerprint of every shared layout in the low half.
pub fn identity() -> u64 {
    let layouts = [
        Exchange::describe(),
        Header::describe(),
        Pool::describe(),
        Prefab::describe(),
        Column::describe(),
        Slot::describe(),
        Entity::describe(),
        Input::describe(),
        Request::describe(),
        DrawList::describe(),
        Quad::describe(),
    ];
    u64::from(VERSION) << 32 | crate::describe::key(&layouts.concat()) >> 32
}

/// An array somewhere in the block.
#[derive(Clone, Copy, Debug, Data)]
#[repr(C)]
pub struct Span {
    /// Where it starts, in bytes.
    pub offset: u32,
    /// How many items it has room for.
    pub len: u32,
}

/// The start of the block: where everything else is.
#[derive(Clone, Copy, Debug, Data)]
#[repr(C)]
pub struct Exchange {
    /// The offset of the world's [`Header`].
    pub world: u32,
    /// The offset of this tick's [`Input`].
    pub input: u32,
    /// How far the frame lies between the last tick (0) and this one (1).
    pub blend: f32,
    /// The [`Request`]s of this call.
    pub requests: Span,
    /// How many of them are filled in.
    pub request_count: u32,
    /// UTF-8 from the library: its schema, or why it panicked.
    pub report: Span,
    /// How many bytes of it are filled in.
    pub report_len: u32,
    /// What [`Call::Draw`] draws.
    pub frame: Drawing,
    /// What a tick draws for debugging.
    pub debug: Drawing,
    /// Bytes that a call may use and that nobody keeps.
    pub scratch: Span,
}

/// Where a canvas keeps what is drawn on it.
#[derive(Clone, Copy, Debug, Data)]
#[repr(C)]
pub struct Drawing {
    /// The offset of the [`DrawList`].
    pub list: u32,
    /// Its [`Quad`]s.
    pub quads: Span,
}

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
    /// prefab's run starts in that pool, or 0 if it lacks the component.
    pub runs: u32,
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
    /// The offset of an effect's [`Occupancy`].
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
    /// A [`Column`] for each of its components.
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

/// Lets the host view bytes as these types, whatever a faulty library left in them.
macro_rules! plain_bytes {
    ($($ty:ty),*) => {$(
        // SAFETY: the type is `repr(C)` and holds only numbers, so zeros are a valid value.
        unsafe impl bytemuck::Zeroable for $ty {}
        // SAFETY: any other bytes are valid too, and a test in `hotshot-world` rules out padding.
        unsafe impl bytemuck::Pod for $ty {}
    )*};
}
plain_bytes!(Exchange, Header, Occupancy, Pool, Prefab, Column, Slot, Entity, Rng, DrawList, Quad);
