//! The loader itself. The host and its worker both use this one.

use std::path::Path;
use std::thread;

use anyhow::{Context, ensure};
use hotshot_api::abi::{self, Call, ENTRY_SYMBOL, Entry};
use hotshot_api::describe;

use crate::platform;

/// A loaded library whose side of the boundary is ours.
pub struct Loader {
    entry: Entry,
}

impl Loader {
    /// Loads a library, and checks its fingerprint.
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        super::needs::load(path)?;
        // SAFETY: loading runs the library's start-up code, and running the user's code is our job.
        let library =
            unsafe { libloading::Library::new(path) }.context("cannot load the library")?;
        // Never unloaded: a thread or a destructor may still point into it. Every library has a
        // path of its own, so nothing relies on unloading, and a worker takes it all away with it.
        let library = Box::leak(Box::new(library));
        // SAFETY: the symbol has had this type in every release.
        let entry = *unsafe { library.get::<Entry>(ENTRY_SYMBOL) }.with_context(|| {
            format!("the library has no entry symbol `{ENTRY_SYMBOL}`; it must call hotshot_api::export!")
        })?;
        // SAFETY: this call touches no memory, in any release.
        let fingerprint = unsafe { entry(Call::Identify as u32, std::ptr::null_mut()) };
        ensure!(
            fingerprint == abi::fingerprint(),
            "the library was built with another hotshot-api than this host; run `hotshot upgrade` \
             in its project, or restart the host if you have edited host/api/"
        );
        Ok(Self { entry })
    }

    /// Makes a call. What a muted one prints is dropped.
    ///
    /// # Safety
    ///
    /// `block` must be laid out as [`abi`] says, for this library's schema.
    pub unsafe fn call(&self, call: Call, block: &mut [u8], is_muted: bool) -> u64 {
        // The lock makes the host's other threads wait, so that their lines are not lost.
        let _lock = is_muted.then(|| std::io::stderr().lock());
        let _muted = is_muted.then(platform::mute_output);
        // SAFETY: the caller vouches for the block, and `open` checked that both sides agree on it.
        let mut enter = || unsafe { (self.entry)(call as u32, block.as_mut_ptr()) };
        if call != Call::Describe {
            return enter();
        }
        thread::scope(|scope| {
            let roomy = thread::Builder::new().stack_size(describe::STACK_BYTES);
            roomy.spawn_scoped(scope, enter).expect("a thread").join().unwrap_or(abi::PANICKED)
        })
    }
}
