//! Stops after each instruction that writes to certain pages. A write to a protected page faults;
//! it is then let through for one step, after which the processor traps.

use std::cell::Cell;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use libc::{PROT_READ, PROT_WRITE, SIGSEGV, SIGTRAP, c_int, c_void, siginfo_t};

use super::interrupted::Interrupted;

const SIGNALS: [c_int; 2] = [SIGSEGV, SIGTRAP];
const PAGE: usize = 4096;

/// Says which bytes to guard from now on, counted from the start of the memory.
type Look = fn() -> Vec<Range<usize>>;

struct Trap {
    memory: Range<usize>,
    look: Look,
    former: [libc::sigaction; 2],
}

/// The handlers can lock and allocate, because what they interrupt is a write to that memory.
static TRAP: Mutex<Option<Trap>> = Mutex::new(None);

thread_local!(static IS_STEPPING: Cell<bool> = const { Cell::new(false) });

/// Calls `look` before `run`, and after each write that may have changed the bytes that it last
/// named. It has the writer's frames under it, and may itself write.
///
/// # Safety
///
/// These must be the addresses of a whole, writable mapping that lasts until `run` returns.
pub unsafe fn trap_writes<T>(memory: Range<usize>, look: Look, run: impl FnOnce() -> T) -> T {
    // SAFETY: zeros are an empty `sigaction`.
    let former = SIGNALS.map(|signal| unsafe {
        let (mut ours, mut former): (libc::sigaction, _) = std::mem::zeroed();
        (ours.sa_sigaction, ours.sa_flags) =
            (on_signal as *const () as usize, libc::SA_ONSTACK | libc::SA_SIGINFO);
        libc::sigaction(signal, &ours, &mut former);
        former
    });
    trap().insert(Trap { memory, look, former }).guard();
    let outcome = run();
    *trap() = None;
    outcome
}

fn trap() -> MutexGuard<'static, Option<Trap>> {
    TRAP.lock().unwrap_or_else(PoisonError::into_inner)
}

extern "C" fn on_signal(signal: c_int, info: *mut siginfo_t, context: *mut c_void) {
    // SAFETY: the system passed both to a handler.
    let (address, interrupted) = unsafe { ((*info).si_addr().addr(), Interrupted::new(context)) };
    let mut held = trap();
    let Some(trap) = held.as_ref() else { return };
    if signal == SIGSEGV && trap.memory.contains(&address) {
        trap.protect(0..trap.memory.len(), PROT_READ | PROT_WRITE);
        IS_STEPPING.set(true);
        interrupted.single_step(true);
    } else if signal == SIGTRAP && IS_STEPPING.replace(false) {
        interrupted.single_step(false);
        trap.guard();
    } else {
        // A crash or a hang, for the former handlers. A bad access comes again by itself.
        *held = None;
        if signal == SIGTRAP {
            // SAFETY: this only sends a signal to our own thread.
            unsafe { libc::raise(signal) };
        }
    }
}

impl Trap {
    fn guard(&self) {
        (self.look)().into_iter().for_each(|bytes| self.protect(bytes, PROT_READ));
    }

    fn protect(&self, bytes: Range<usize>, access: c_int) {
        let (first, end) = (bytes.start / PAGE * PAGE, bytes.end.min(self.memory.len()));
        let start = std::ptr::with_exposed_provenance_mut(self.memory.start + first);
        // SAFETY: the pages are the mapping's, and `on_signal` lets every write to them through.
        unsafe { libc::mprotect(start, end.saturating_sub(first), access) };
    }
}

impl Drop for Trap {
    fn drop(&mut self) {
        self.protect(0..self.memory.len(), PROT_READ | PROT_WRITE);
        for (signal, former) in SIGNALS.into_iter().zip(&self.former) {
            // SAFETY: the system gave us this action for this signal.
            unsafe { libc::sigaction(signal, former, std::ptr::null_mut()) };
        }
    }
}
