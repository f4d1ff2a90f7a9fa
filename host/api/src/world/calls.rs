//! Runs gameplay's functions on a world.

use super::World;
use crate::abi::{Ask, Call, Exchange};
use crate::input::local_reads;
use crate::{Canvas, describe};

/// What [`export!`](crate::export) is given.
#[allow(missing_docs, reason = "the macro's docs say what they are")]
pub struct Functions {
    pub start: fn(&mut World),
    pub update: fn(&mut World),
    pub draw: fn(&World, &mut Canvas),
    pub reloaded: Option<fn(&mut World)>,
}

impl Functions {
    /// # Safety
    ///
    /// As for [`World::new`], except that [`Call::Describe`] needs no world.
    pub unsafe fn run(mut self, call: Call, block: *mut u8) {
        // SAFETY: the caller's promise.
        unsafe {
            match call {
                Call::Identify => {}
                Call::Describe => {
                    let (exchange, mut schema) = (&mut *block.cast::<Exchange>(), String::new());
                    exchange.local_reads |= local_reads(|| schema = describe::schema());
                    assert!(schema.len() <= 32 << 20, "the schema is past its limit of 32 MiB");
                    exchange.has_hook = self.reloaded.is_some().into();
                    exchange.host().ask(Ask::Schema, schema.as_bytes());
                }
                Call::Start => World::new(block).run_start(&mut self.start),
                Call::Reloaded => World::new(block).run_start(&mut self.reloaded.unwrap_or(|_| {})),
                Call::Update => World::new(block).run_tick(&mut self.update),
                Call::Draw => World::new(block).run_draw(&mut self.draw),
            }
        }
    }
}

impl World<'_> {
    /// Runs `update` as one tick: releases what it despawned, and counts it.
    #[doc(hidden)]
    pub fn run_tick(mut self, update: &mut dyn FnMut(&mut World)) {
        self.change(update);
        self.store.header_mut().tick += 1;
    }

    /// Runs `start`, and releases what it despawned.
    #[doc(hidden)]
    pub fn run_start(mut self, start: &mut dyn FnMut(&mut World)) {
        self.change(start);
    }

    fn change(&mut self, function: &mut dyn FnMut(&mut World)) {
        let reads = local_reads(|| function(self));
        // SAFETY: the block starts with it, and gameplay has returned.
        unsafe { (*self.block.cast::<Exchange>()).local_reads |= reads };
        self.store.release_doomed();
    }

    /// Runs `draw` on the frame's canvas.
    #[doc(hidden)]
    pub fn run_draw(self, draw: &mut dyn FnMut(&World, &mut Canvas)) {
        // SAFETY: this is the only canvas ever made of the frame's drawing.
        let mut canvas = unsafe { self.canvas(self.exchange().frame) };
        draw(&self, &mut canvas);
        canvas.finish();
    }
}
