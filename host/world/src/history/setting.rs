//! What a recorded world's memory cannot say about itself: its blueprint and its seed.

use std::sync::Arc;

use crate::formats::save::blueprint;
use crate::formats::wire::{Sink, Source};
use crate::{Blueprint, State};

/// It goes on the tape packed, so that a thousand reloads count towards the cap like anything else.
pub struct Setting {
    pub blueprint: Arc<Blueprint>,
    pub seed: u64,
    pub packed: Vec<u8>,
}

impl Setting {
    pub fn of(state: &State) -> Self {
        let mut bytes = Vec::new();
        bytes.put_u64(state.seed());
        blueprint::write(state.blueprint(), blueprint::Marks::default(), &mut bytes);
        let mut packed = lz4_flex::compress_prepend_size(&bytes);
        packed.shrink_to_fit();
        Self { blueprint: state.blueprint().clone(), seed: state.seed(), packed }
    }

    pub fn unpack(packed: &[u8]) -> Result<Self, String> {
        let bytes = lz4_flex::decompress_size_prepended(packed).expect("what `of` wrote");
        let mut source = Source(&bytes);
        let seed = source.u64()?;
        Ok(Self {
            blueprint: blueprint::read(&mut source)?.0.into(),
            seed,
            packed: packed.to_vec(),
        })
    }

    pub fn describes(&self, state: &State) -> bool {
        Arc::ptr_eq(&self.blueprint, state.blueprint()) && self.seed == state.seed()
    }
}
