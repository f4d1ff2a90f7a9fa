//! Lets a Unix process do one last thing as it crashes, exits or is interrupted.

use std::process::Child;
use std::sync::OnceLock;

use libc::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP, c_int, c_void, siginfo_t};

use super::interrupted::Interrupted;

const FATAL: [c_int; 6] = [SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE, SIGTRAP];
/// The act needs a stack of its own, because the thread's may be what has run out.
const STACK_BYTES: usize = 1 << 20;

struct Handlers {
    act: fn(),
    /// For each of [`FATAL`]. Rust's own tells a stack overflow from other segmentation faults.
    former: [libc::sigaction; FATAL.len()],
}

static HANDLERS: OnceLock<Handlers> = OnceLock::new();

/// Calls `act` on the thread that is bringing this process down, with that thread's frames intact.
/// The process then ends as it would have. `act` may be called again on the way.
pub fn before_death(act: fn()) {
    // SAFETY: zeros are an empty `sigaction` and `stack_t`, and the stack is never freed.
    HANDLERS.get_or_init(|| unsafe {
        let mut stack: libc::stack_t = std::mem::zeroed();
        (stack.ss_sp, stack.ss_size) =
            (vec![0_u8; STACK_BYTES].leak().as_mut_ptr().cast(), STACK_BYTES);
        libc::sigaltstack(&stack, std::ptr::null_mut());
        libc::atexit(on_exit);

        let mut ours: libc::sigaction = std::mem::zeroed();
        (ours.sa_sigaction, ours.sa_flags) =
            (on_signal as *const () as usize, libc::SA_ONSTACK | libc::SA_SIGINFO);
        let former = FATAL.map(|signal| {
            let mut former = std::mem::zeroed();
            libc::sigaction(signal, &ours, &mut former);
            former
        });
        Handlers { act, former }
    });
}

extern "C" fn on_exit() {
    HANDLERS.get().inspect(|handlers| (handlers.act)());
}

extern "C" fn on_signal(signal: c_int, _: *mut siginfo_t, context: *mut c_void) {
    let Some(Handlers { act, former }) = HANDLERS.get() else { return };
    // SAFETY: the system passed this context to a handler.
    let interrupted = unsafe { Interrupted::new(context) };
    if signal == SIGTRAP && interrupted.step_toward_branch() {
        return;
    }
    interrupted.as_if_calling(*act);
    // SAFETY: each action is one that the system gave us for that signal.
    unsafe {
        for (signal, former) in FATAL.into_iter().zip(former) {
            libc::sigaction(signal, former, std::ptr::null_mut());
        }
        // A bad access is tried again on return, and the former handler needs its address.
        if signal != SIGSEGV && signal != SIGBUS {
            libc::raise(signal);
        }
    }
}

/// Ends a child that has not been waited for, by way of its last act. False if that cannot be done.
pub fn interrupt(child: &Child) -> bool {
    // SAFETY: the child has not been waited for, so the number is still its own.
    unsafe { libc::kill(child.id() as libc::pid_t, SIGTRAP) == 0 }
}
