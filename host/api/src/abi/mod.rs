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
//!
//! The two sides are of one release, and check that with one [`fingerprint`].

mod bytes;
pub(crate) mod camera;
pub mod describe;
pub(crate) mod draw_list;
pub(crate) mod drawing;
pub(crate) mod entity;
mod exchange;
pub(crate) mod input;
pub(crate) mod list;
pub(crate) mod picture;
pub(crate) mod request;
pub(crate) mod rng;
pub(crate) mod sparse;
pub mod store;
pub(crate) mod text;
mod world;

pub use draw_list::Stroke;
pub use exchange::{Drawing, Exchange, Miss, Span};
pub use sparse::SparsePool;
pub use world::{Column, Header, NO_SLOT, Occupancy, Pool, Prefab, Slot};

use crate::{Data, DrawList, Entity, Input, Picture, Quad, Request, Rng};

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
#[non_exhaustive]
pub enum Call {
    /// Return the [`fingerprint`] without touching the block. Every release has this call.
    Identify = 0,
    /// Write the schema to the report, as JSON.
    Describe = 1,
    /// Set up a scene that the host has just filled from its data file.
    Start = 2,
    /// Run one tick.
    Update = 3,
    /// Fill the draw list.
    Draw = 4,
    /// Let gameplay bring the world up to date, after a change of code or data.
    Reloaded = 5,
}

impl Call {
    /// The call with this number.
    pub fn from_number(number: u32) -> Option<Self> {
        use Call::*;
        let all = [Identify, Describe, Start, Update, Draw, Reloaded];
        all.into_iter().find(|call| *call as u32 == number)
    }
}

/// A hash of every shared layout. A host runs only a library that has the same.
pub fn fingerprint() -> u64 {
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
        describe::on_large_stack(DrawList::describe),
        Quad::describe(),
        Miss::describe(),
        SparsePool::describe(),
    ];
    describe::key(&layouts.concat())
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
plain_bytes!(Exchange, Miss, Header, Occupancy, Pool, Prefab, Column, Slot);
plain_bytes!(Entity, Rng, DrawList, Quad, Picture, SparsePool);
