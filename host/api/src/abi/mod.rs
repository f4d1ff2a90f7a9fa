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
//! # It only grows
//!
//! A project keeps the copy of this crate that it was made with, so a host runs the libraries of
//! every earlier [`VERSION`]. What a release has laid out is frozen. New things come in three ways:
//!
//! | as | where | an older library |
//! |---|---|---|
//! | a tail | at the end of [`Exchange`], [`Header`], [`Input`] or [`DrawList`] | reads and writes only the part that it knows |
//! | a call | at the end of [`Call`] | is not asked: see [`Call::since`] |
//! | a shape | in a [description](describe), or at the end of [`Request`] | never sends it |
//!
//! The other layouts are items of arrays, so their sizes are frozen too. One of those grows by a
//! second array beside it, whose [`Span`] is a tail.
//!
//! The first change after a release raises [`VERSION`], and keeps the released [`identity`] in a
//! module like `v1`. `host/world/tests/world/frozen.rs` holds today's layouts against the released.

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
mod v1;
mod world;

pub use draw_list::Stroke;
pub use exchange::{Drawing, Exchange, Miss, Span};
pub use sparse::SparsePool;
pub use world::{Column, Header, NO_SLOT, Occupancy, Pool, Prefab, Slot};

use crate::{Data, DrawList, Entity, Input, Picture, Quad, Request, Rng};

/// The version of this boundary. A host runs the libraries of its own version and of earlier ones.
pub const VERSION: u32 = 2;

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
    /// Send what gameplay writes with the `log` crate to stderr, without touching the block.
    StartLogging = 5,
    /// Let gameplay bring the world up to date, after a change of code or data.
    Reloaded = 6,
}

impl Call {
    /// The call with this number.
    pub fn from_number(number: u32) -> Option<Self> {
        use Call::*;
        let all = [Identify, Describe, Start, Update, Draw, StartLogging, Reloaded];
        all.into_iter().find(|call| *call as u32 == number)
    }

    /// The first version whose libraries know this call.
    pub fn since(self) -> u32 {
        match self {
            Self::Identify | Self::Describe | Self::Start | Self::Update | Self::Draw => 1,
            Self::StartLogging | Self::Reloaded => 2,
        }
    }
}

/// The description of every shared layout that is not a field of another.
pub fn layouts() -> Vec<describe::Json> {
    vec![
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
    ]
}

/// [`VERSION`] in the high half, and a fingerprint of the [`layouts`] in the low half.
pub fn identity() -> u64 {
    u64::from(VERSION) << 32 | describe::key(&layouts().concat()) >> 32
}

/// The version of a library with this [`identity`], or why this host cannot run it.
pub fn admit(theirs: u64) -> Result<u32, String> {
    let version = (theirs >> 32) as u32;
    match [v1::IDENTITY, identity()].into_iter().find(|known| known >> 32 == theirs >> 32) {
        Some(known) if known == theirs => Ok(version),
        Some(_) => Err(format!(
            "the layout of the api crate differs from API version {version} as this host knows it; \
             restart the host, built from the same hotshot-api as the library"
        )),
        None => Err(format!(
            "the library was built for API version {version}, and this host has version {VERSION}; \
             restart the host, built from the library's hotshot-api or a later one"
        )),
    }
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
