//! In a worker: notes each instruction of a call that changes one field, with its stack.

use std::backtrace::Backtrace;
use std::collections::VecDeque;
use std::mem::offset_of;
use std::ops::Range;
use std::slice;
use std::sync::{Mutex, MutexGuard, PoisonError};

use hotshot_api::abi::Exchange;
use hotshot_world::Spot;
use serde::{Deserialize, Serialize};

use crate::platform;

/// Only the last changes are kept: this many, or as many as hold this much.
const MAX_STEPS: usize = 256;
const MAX_BYTES: usize = 1 << 20;

/// A [`Spot`]'s parts, or `None` while there is no such row.
type Bytes = Option<Vec<u8>>;

/// What became of a field during a call.
#[derive(Default, Serialize, Deserialize)]
pub struct Trace {
    /// The field before the first step.
    pub first: Bytes,
    /// The field after each instruction that changed it, and the stack as std prints it.
    pub steps: Vec<(Bytes, String)>,
    /// Whether there were earlier ones.
    pub is_cut: bool,
}

struct Tracer {
    spot: Spot,
    /// The block's addresses.
    block: Range<usize>,
    /// The field as the call found it, and then after each step.
    steps: VecDeque<(Bytes, Backtrace)>,
    is_cut: bool,
}

static TRACER: Mutex<Option<Tracer>> = Mutex::new(None);

fn tracer() -> MutexGuard<'static, Option<Tracer>> {
    TRACER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes a call on a block, which is a whole mapping.
pub fn trace<T>(spot: Spot, block: &mut [u8], call: impl FnOnce(&mut [u8]) -> T) -> (T, Trace) {
    let start = block.as_mut_ptr().expose_provenance();
    let addresses = start..start + block.len();
    *tracer() =
        Some(Tracer { spot, block: addresses.clone(), steps: VecDeque::new(), is_cut: false });
    let look = || tracer().as_mut().map(Tracer::look).unwrap_or_default();
    // SAFETY: the block is borrowed until the call ends.
    let outcome = unsafe { platform::trap_writes(addresses, look, || call(block)) };
    let Tracer { mut steps, is_cut, .. } = tracer().take().expect("it was just put there");
    let first = steps.pop_front().and_then(|(bytes, _)| bytes);
    let steps = steps.into_iter().map(|(bytes, stack)| (bytes, stack.to_string())).collect();
    (outcome, Trace { first, steps, is_cut })
}

impl Tracer {
    /// Reads the field, and returns the bytes in which a write could change it or move it.
    fn look(&mut self) -> Vec<Range<usize>> {
        let first = std::ptr::with_exposed_provenance_mut(self.block.start);
        // SAFETY: the call on the block is stopped while this runs.
        let block: &mut [u8] = unsafe { slice::from_raw_parts_mut(first, self.block.len()) };
        let mut exchange: Exchange = bytemuck::pod_read_unaligned(&block[..size_of::<Exchange>()]);
        let (world, whereabouts) = (exchange.world as usize, offset_of!(Exchange, watched_at));
        let mut guarded = Vec::from_iter(Some(whereabouts..whereabouts + size_of::<u32>()));
        let mut guard =
            |at: usize, bytes: Range<usize>| guarded.push(at + bytes.start..at + bytes.end);

        let row = self.spot.row(&block[world..], &mut |bytes| guard(world, bytes));
        let bytes = row.map(|row| (world + row) as u32).map(|row| {
            if row != exchange.watched {
                (exchange.watched, exchange.watched_at) = (row, row);
                block[..size_of::<Exchange>()].copy_from_slice(bytemuck::bytes_of(&exchange));
            }
            let at = exchange.watched_at as usize;
            self.spot.parts.iter().for_each(|part| guard(at, part.clone()));
            self.spot.gather(&block[at..])
        });
        if self.steps.back().is_none_or(|(last, _)| *last != bytes) {
            let len = self.spot.parts.iter().map(Range::len).sum::<usize>().max(1);
            if self.steps.len() > (MAX_BYTES / len).clamp(8, MAX_STEPS) {
                self.is_cut = self.steps.pop_front().is_some();
            }
            self.steps.push_back((bytes, Backtrace::force_capture()));
        }
        guarded
    }
}
