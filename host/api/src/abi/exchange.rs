//! The start of the block, which says where everything but the world's own parts is.

use std::marker::PhantomData;

use crate::Data;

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
    /// The address of a [`Callback`], in the process that makes this call.
    pub callback: u64,
    /// What to pass to it first.
    pub context: u64,
    /// Set with the schema: 1 if [`Call::Reloaded`](super::Call::Reloaded) does anything.
    pub has_hook: u64,
    /// Another number whenever the world is not as the last call left it, or code or files have changed.
    pub era: u64,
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
    /// The offset of the [`Report`].
    pub report: u32,
    /// What [`Call::Draw`](super::Call::Draw) draws.
    pub frame: Drawing,
    /// What a tick draws for debugging.
    pub debug: Drawing,
    /// Bytes that a call may use and that nobody keeps.
    pub scratch: Span,
    /// The world's [`List`](crate::List) of [`TileChange`](super::levels::TileChange)s, or zeros.
    pub tile_changes: Span,
    /// The size of the view, as the data files give it for this scene.
    pub view: glam::Vec2,
    /// The [`Local`](crate::Local) parts of the input that have ever reached the world, as bits.
    pub local_reads: u32,
    /// The offset of a row whose writes are being traced, or 0.
    pub watched: u32,
    /// Where that row's value is for now: a `visit` works on a copy.
    pub watched_at: u32,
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

/// What went wrong in a call, and what it looked for. Any of gameplay's threads may add to it, so they take turns.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Report {
    /// 1 if it asked what was [typed](crate::Input::typed).
    pub wants_text: u32,
    /// How many bytes of the text are filled in.
    pub len: u32,
    /// UTF-8: each panic's message, and then its stack between two zero bytes.
    pub text: [u8; 256 << 10],
}

/// Puts a question to whoever makes the call, and sets `answer_len`. The last byte of the answer is
/// an [`Answer`], and all of it stays where it is until the call ends.
pub type Callback = unsafe extern "C" fn(
    context: u64,
    kind: Ask,
    question: *const u8,
    question_len: usize,
    answer_len: &mut usize,
) -> *const u8;

/// A kind of question. Between two saves, the same question gets the same answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u32)]
pub enum Ask {
    /// Take this schema, which is JSON.
    Schema,
    /// What is in the file of this name, under `assets/`?
    File,
    /// What is in the map of this name? See [`levels`](super::levels).
    Map,
    /// What tags has the sprite of this name?
    Animation,
    /// Warn that there is no thing of this kind and name, but there are these others, with a zero
    /// before each name. With no kind, the name is the whole warning.
    Miss,
    /// How wide and high, as two `f32`s, is the text that follows this [`TextStyle`](crate::TextStyle)?
    Measure,
}

impl Ask {
    /// The kind with this number.
    pub fn from_number(number: u32) -> Option<Self> {
        [Self::Schema, Self::File, Self::Map, Self::Animation, Self::Miss, Self::Measure]
            .into_iter()
            .find(|kind| *kind as u32 == number)
    }
}

/// What the bytes before it are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Answer {
    /// What was asked for.
    Found,
    /// None: there is no such thing.
    Missing,
    /// Why it cannot be had, as UTF-8. That is a fault of the call.
    Refused,
}

/// The callback of a call that goes on for `'a`.
#[derive(Clone, Copy)]
pub(crate) struct Host<'a> {
    callback: u64,
    context: u64,
    call: PhantomData<&'a [u8]>,
}

impl Exchange {
    /// # Safety
    ///
    /// This must be the exchange of a call that goes on for `'a`.
    pub(crate) unsafe fn host<'a>(&self) -> Host<'a> {
        Host { callback: self.callback, context: self.context, call: PhantomData }
    }
}

impl<'a> Host<'a> {
    /// What the callback answers. It panics if that is a refusal.
    #[track_caller]
    pub fn ask(self, kind: Ask, question: &[u8]) -> Option<&'a [u8]> {
        let (address, mut len) = (std::ptr::with_exposed_provenance(self.callback as usize), 0);
        // SAFETY: whoever makes the call has lent this callback, and keeps its answers.
        let answer = unsafe {
            let callback = std::mem::transmute::<*const (), Callback>(address);
            let first = callback(self.context, kind, question.as_ptr(), question.len(), &mut len);
            std::slice::from_raw_parts(first, len)
        };
        let (&status, bytes) = answer.split_last()?;
        assert!(status != Answer::Refused as u8, "{}", String::from_utf8_lossy(bytes));
        (status == Answer::Found as u8).then_some(bytes)
    }

    /// Says that gameplay has used a name that is none of those that are `known`.
    #[cold]
    #[track_caller]
    pub fn miss(self, kind: &str, name: &str, known: &mut dyn Iterator<Item = &str>) {
        let mut words: Vec<_> = known.collect();
        words.dedup();
        words.splice(..0, [kind, name]);
        self.ask(Ask::Miss, words.join("\0").as_bytes());
    }
}
