//! The start of the block, which says where everything but the world's own parts is.

use crate::{Data, Text};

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
    /// The offset of the world's [`Header`](super::Header).
    pub world: u32,
    /// The offset of this tick's [`Input`](crate::Input).
    pub input: u32,
    /// How far the frame lies between the last tick (0) and this one (1).
    pub blend: f32,
    /// The [`Request`](crate::Request)s of this call.
    pub requests: Span,
    /// How many of them are filled in.
    pub request_count: u32,
    /// UTF-8 from the library: its schema, or why it panicked. The stack may follow a panic,
    /// between two zero bytes.
    pub report: Span,
    /// How many bytes of it are filled in.
    pub report_len: u32,
    /// What [`Call::Draw`](super::Call::Draw) draws.
    pub frame: Drawing,
    /// What a tick draws for debugging.
    pub debug: Drawing,
    /// Bytes that a call may use and that nobody keeps.
    pub scratch: Span,
    /// The [`Miss`]es of this call, each once. Unused places come last, and have no kind.
    pub misses: Span,
    /// The files that [`World::file`](crate::World::file) has read. They stay from call to call.
    pub files: Span,
    /// Set with the schema: 1 if [`Call::Reloaded`](super::Call::Reloaded) does anything.
    pub has_hook: u32,
    /// The size of the view, as the data files give it for this scene.
    pub view: glam::Vec2,
}

/// Where a canvas keeps what is drawn on it.
#[derive(Clone, Copy, Debug, Data)]
#[repr(C)]
pub struct Drawing {
    /// The offset of the [`DrawList`](crate::DrawList).
    pub list: u32,
    /// Its [`Quad`](crate::Quad)s.
    pub quads: Span,
}

/// A name that gameplay looked for in its [`Input`](crate::Input), and did not find.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Data)]
#[repr(C)]
pub struct Miss {
    /// "action" or "setting".
    pub kind: Text<8>,
    /// As much of the name as fits.
    pub name: Text<40>,
}
