//! What saves and replays share: how a file starts, and little-endian numbers with checked lengths.

// Rows are stored as they lie in memory, so a big-endian build would have to swap them.
const _: () = assert!(cfg!(target_endian = "little"));

/// The most that a file may hold, and that a save may unpack to: the largest world, and room to spare.
pub const MAX_BYTES: usize = 600 << 20;

/// Why a save cannot be opened, with the words for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unreadable {
    /// A newer Hotshot wrote it, and can still read it.
    #[error("{0}")]
    Newer(String),
    /// It is damaged, cut short, or something else altogether.
    #[error("{0}")]
    Damaged(String),
}

/// A kind of file.
#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Save,
    Replay,
}

impl Format {
    fn magic(self) -> &'static [u8; 8] {
        match self {
            Self::Save => b"HOTSHOTS",
            Self::Replay => b"HOTSHOTR",
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Save => "save",
            Self::Replay => "replay",
        }
    }

    /// The newest version that this build writes and reads.
    pub fn newest(self) -> u32 {
        match self {
            Self::Save => 2,
            Self::Replay => 2,
        }
    }

    /// The first bytes of such a file.
    pub fn start(self, version: u32) -> Vec<u8> {
        [self.magic().as_slice(), &version.to_le_bytes()].concat()
    }

    /// What follows the [`start`](Self::start) of such a file.
    pub fn after_start(self, file: &[u8]) -> Result<&[u8], Unreadable> {
        use Unreadable::{Damaged, Newer};
        let (noun, newest) = (self.noun(), self.newest());
        let other = if self == Self::Save { Self::Replay } else { Self::Save };
        if file.starts_with(other.magic()) {
            return Err(Damaged(format!("this is a {}, and a {noun} was expected", other.noun())));
        }
        if !self.magic().starts_with(&file[..file.len().min(8)]) {
            return Err(Damaged(format!("this is not a Hotshot {noun}")));
        }
        let mut source = Source(file);
        match source.take(8).and_then(|_| source.u32()) {
            Err(_) => Err(Damaged(self.cut(file.len()))),
            Ok(0) => Err(Damaged(self.damaged("there is no format version 0"))),
            Ok(known) if known <= newest => Ok(source.0),
            Ok(newer) => Err(Newer(format!(
                "this {noun} has format version {newer}, and this build reads up to {newest}; \
                 open it with a newer Hotshot"
            ))),
        }
    }

    pub fn cut(self, len: usize) -> String {
        format!("this {} is cut short, after {len} bytes; use a whole copy", self.noun())
    }

    pub fn damaged(self, cause: &str) -> String {
        format!("this {} is damaged ({cause}); use another copy", self.noun())
    }
}

/// Appends numbers and blobs.
pub trait Sink {
    fn put_u32(&mut self, number: u32);
    fn put_u64(&mut self, number: u64);
    /// Its length, then its bytes.
    fn put_blob(&mut self, bytes: &[u8]);
}

impl Sink for Vec<u8> {
    fn put_u32(&mut self, number: u32) {
        self.extend_from_slice(&number.to_le_bytes());
    }

    fn put_u64(&mut self, number: u64) {
        self.extend_from_slice(&number.to_le_bytes());
    }

    fn put_blob(&mut self, bytes: &[u8]) {
        self.put_u32(bytes.len() as u32);
        self.extend_from_slice(bytes);
    }
}

/// The bytes that are still to be read. It only lends them, so no length in a file allocates.
pub struct Source<'a>(pub &'a [u8]);

impl<'a> Source<'a> {
    pub fn take(&mut self, len: usize) -> Result<&'a [u8], String> {
        self.0.split_off(..len).ok_or_else(|| "a part is longer than what holds it".to_owned())
    }

    pub fn u16(&mut self) -> Result<u16, String> {
        self.take(2).map(bytemuck::pod_read_unaligned)
    }

    pub fn u32(&mut self) -> Result<u32, String> {
        self.take(4).map(bytemuck::pod_read_unaligned)
    }

    pub fn u64(&mut self) -> Result<u64, String> {
        self.take(8).map(bytemuck::pod_read_unaligned)
    }

    pub fn blob(&mut self) -> Result<&'a [u8], String> {
        let len = self.u32()?;
        self.take(len as usize)
    }

    pub fn text(&mut self) -> Result<&'a str, String> {
        std::str::from_utf8(self.blob()?).map_err(|_| "a name is not UTF-8".to_owned())
    }

    pub fn finish(self) -> Result<(), String> {
        if self.0.is_empty() { Ok(()) } else { Err("bytes are left over at the end".to_owned()) }
    }
}
