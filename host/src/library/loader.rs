//! The loader itself. The host and its worker both use this one.

use std::path::Path;

use anyhow::{Context, bail};
use hotshot_api::boundary::{self, Call, ENTRY_SYMBOL, Entry};

/// A loaded library whose side of the boundary matches ours.
pub struct Loader {
    entry: Entry,
}

impl Loader {
    /// Loads a library, and checks its version.
    pub fn open(path: &Path) -> anyhow::Result<Self> {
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
        check_identity(unsafe { entry(Call::Identify as u32, std::ptr::null_mut()) })?;
        Ok(Self { entry })
    }

    /// # Safety
    ///
    /// `block` must be laid out as [`boundary`] says, for this library's schema.
    pub unsafe fn call(&self, call: Call, block: &mut [u8]) -> u64 {
        // SAFETY: the caller vouches for the block, and `open` checked that both sides agree on it.
        unsafe { (self.entry)(call as u32, block.as_mut_ptr()) }
    }
}

fn check_identity(theirs: u64) -> anyhow::Result<()> {
    let (version, ours) = (theirs >> 32, boundary::VERSION);
    if version != u64::from(ours) {
        bail!(
            "the library was built for API version {version}, and this host has version {ours}; \
             restart the host, built from the same hotshot-api as the library"
        );
    }
    if theirs != boundary::identity() {
        bail!(
            "the layout of the api crate has changed since this host was built; restart the host"
        );
    }
    Ok(())
}
