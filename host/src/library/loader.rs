//! The loader itself. The host and its worker both use this one.

use std::path::Path;

use anyhow::{Context, anyhow};
use hotshot_api::abi::{self, Call, ENTRY_SYMBOL, Entry};

use crate::platform;

/// A loaded library whose side of the boundary is ours, or an earlier version of it.
pub struct Loader {
    entry: Entry,
    pub(super) version: u32,
}

impl Loader {
    /// Loads a library, and checks its version.
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        super::needs::load(path)?;
        // SAFETY: loading runs the library's start-up code, and running the user's code is our job.
        let library =
            unsafe { libloading::Library::new(path) }.context("cannot load the library")?;
        // Never unloaded: a thread or a destructor may still point into it. Every library has a
        // path of its own, so nothing relies on unloading, and a worker takes it all away with it.
        let library = Box::leak(Box::new(library));
        // SAFETY: the symbol has had this type in every version.
        let entry = *unsafe { library.get::<Entry>(ENTRY_SYMBOL) }.with_context(|| {
            format!("the library has no entry symbol `{ENTRY_SYMBOL}`; it must call hotshot_api::export!")
        })?;
        // SAFETY: this call touches no memory, in any version.
        let identity = unsafe { entry(Call::Identify as u32, std::ptr::null_mut()) };
        let loader = Self { entry, version: abi::admit(identity).map_err(|cause| anyhow!(cause))? };
        // SAFETY: nor does this one.
        unsafe { loader.call(Call::StartLogging, &mut [], false) };
        Ok(loader)
    }

    /// Makes a call, unless the library is too old to know it. What a muted one prints is dropped.
    ///
    /// # Safety
    ///
    /// `block` must be laid out as [`abi`] says, for this library's schema.
    pub unsafe fn call(&self, call: Call, block: &mut [u8], is_muted: bool) -> u64 {
        if call.since() > self.version {
            return abi::DONE;
        }
        // The lock makes the host's other threads wait, so that their lines are not lost.
        let _lock = is_muted.then(|| std::io::stderr().lock());
        let _muted = is_muted.then(platform::mute_output);
        // SAFETY: the caller vouches for the block, and `open` checked that both sides agree on it.
        unsafe { (self.entry)(call as u32, block.as_mut_ptr()) }
    }
}
