//! Everything that crosses between the host and the library: one function, one block of memory, and
//! one callback that is lent with it.
//!
//! ```text
//! | Exchange | input | requests | Report | draw lists | scratch | world                        |
//!                                                               | Header | tables | pools | .. |
//! ```
//!
//! The block holds offsets, so a second process can map it at another address. Offsets in
//! [`Exchange`] count from the block's start. All others count from the [`Header`], so a copy of the
//! world's bytes is a snapshot. Gameplay's own types lie as its [schema](crate::describe) says.
//!
//! The two sides are of one release, and check that with one [`fingerprint`].

pub(crate) mod drawing;
mod entry;
mod exchange;
pub(crate) mod input;
pub mod levels;
pub(crate) mod request;
pub(crate) mod world;

pub use drawing::{Figure, MAX_PICTURES, Pass, Stroke, Uniform};
pub use entry::{enter, report_stack};
pub(crate) use entry::{report_miss, report_typing};
pub(crate) use exchange::Host;
pub use exchange::{Answer, Ask, Callback, Drawing, Exchange, Report, Span};
pub use world::{Column, Header, NO_SLOT, Occupancy, Pool, Prefab, Slot, SparsePool};

use crate::describe;
use drawing::{DrawList, Label, Picture, Quad, TextStyle};
use levels::{LayerRecord, MapRecord, ObjectRecord, PartRecord, StepRecord, TagRecord, TileRecord};
use world::{Entity, Rng};

/// The name of the one symbol that a library exports.
pub const ENTRY_SYMBOL: &str = "hotshot_entry";

/// The type of that symbol: it takes a [`Call`] and the block, and returns [`DONE`] or [`PANICKED`].
pub type Entry = unsafe extern "C" fn(call: u32, block: *mut u8) -> u64;

/// The call ran to its end.
pub const DONE: u64 = 0;
/// The call panicked; the [`Report`] says why and where.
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
    /// Hand the schema over, with [`Ask::Schema`].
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

/// A hash of the words of the boundary's code, so it is the same on every target, and however that
/// code is commented or formatted. A host runs only a library that has the same.
pub fn fingerprint() -> u64 {
    let sources = [
        include_str!("mod.rs"),
        include_str!("drawing.rs"),
        include_str!("entry.rs"),
        include_str!("exchange.rs"),
        include_str!("input.rs"),
        include_str!("levels.rs"),
        include_str!("request.rs"),
        include_str!("world.rs"),
        include_str!("../data/describe.rs"),
        include_str!("../data/text.rs"),
    ];
    let lines = sources.into_iter().flat_map(str::lines);
    let code = lines.filter(|line| !line.trim_start().starts_with("//")).flat_map(str::chars);
    describe::key(&code.filter(char::is_ascii_alphanumeric).collect::<String>())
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
plain_bytes!(Exchange, Report, Span, Header, Occupancy, Pool, Prefab, Column, Slot);
plain_bytes!(MapRecord, LayerRecord, TileRecord, PartRecord, ObjectRecord, TagRecord, StepRecord);
plain_bytes!(Entity, Rng, DrawList, Quad, Picture, SparsePool);
plain_bytes!(Label, Figure, Uniform, TextStyle);
