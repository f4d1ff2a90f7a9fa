//! Zeroed memory that is aligned for any pool.

use std::fs::File;
use std::io;
use std::ops::Range;

#[cfg(target_family = "wasm")]
pub use heap::Memory;
/// A mapping rather than a `Vec`, so that rows that were never used cost nothing.
#[cfg(not(target_family = "wasm"))]
pub use memmap2::MmapMut as Memory;

/// `len` bytes. Given a file, they are that file's, which other processes can map too.
pub fn take(file: Option<&File>, len: usize) -> io::Result<Memory> {
    match file {
        None => Memory::map_anon(len),
        #[cfg(target_family = "wasm")]
        Some(_) => Err(io::ErrorKind::Unsupported.into()),
        #[cfg(not(target_family = "wasm"))]
        Some(file) => {
            file.set_len(len as u64)?;
            // SAFETY: the file is private to the host and its workers, it only grows, and a worker
            // touches it only during a call, while the host waits.
            unsafe { Memory::map_mut(file) }
        }
    }
}

/// Asks for huge pages under a large world. A reload then takes a few page faults and not
/// thousands, and a random row seldom costs a walk of the page tables. It is only advice.
pub fn prefer_huge_pages(memory: &Memory, world: Range<usize>) {
    #[cfg(target_os = "linux")]
    if world.len() >= 4 << 20 {
        memory.advise_range(memmap2::Advice::HugePage, world.start, world.len()).ok();
    }
    #[cfg(not(target_os = "linux"))]
    let _ = (memory, world);
}

#[cfg(target_family = "wasm")]
mod heap {
    use std::ops::{Deref, DerefMut, Range};

    use hotshot_api::abi::ALIGN;

    /// A little more than was asked for, and the part of that which is aligned.
    pub struct Memory(Vec<u8>, Range<usize>);

    impl Memory {
        pub fn map_anon(len: usize) -> std::io::Result<Self> {
            let mut bytes = Vec::<u8>::new();
            bytes.try_reserve_exact(len + ALIGN)?;
            bytes.resize(len + ALIGN, 0);
            let start = bytes.as_ptr().align_offset(ALIGN);
            Ok(Self(bytes, start..start + len))
        }
    }

    impl Deref for Memory {
        type Target = [u8];

        fn deref(&self) -> &[u8] {
            &self.0[self.1.clone()]
        }
    }

    impl DerefMut for Memory {
        fn deref_mut(&mut self) -> &mut [u8] {
            &mut self.0[self.1.clone()]
        }
    }
}
