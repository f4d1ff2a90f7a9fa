//! Lets a Unix process do one last thing as it crashes, exits or is interrupted.

use std::process::Child;
use std::sync::OnceLock;

use libc::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, c_int, c_void, siginfo_t};

const FATAL: [c_int; 5] = [SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE];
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
    unsafe { as_if_called(context, *act) };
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

/// A backtrace takes each address for one that a call returns to, and looks up the byte before it.
/// The interrupted instruction would then get the line of its neighbour, so the address is moved
/// into it for the length of `act`.
///
/// # Safety
///
/// `context` must be that of the running signal handler.
unsafe fn as_if_called(context: *mut c_void, act: fn()) {
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    // SAFETY: the caller's promise. After a jump to nowhere this read is a second crash of the same
    // kind, as the unwinder's own would be.
    unsafe {
        let context = context.cast::<libc::ucontext_t>();
        let address = &raw mut (*context).uc_mcontext.gregs[libc::REG_RIP as usize];
        // A push, a pop or a return is one byte long, and the stack is different after it.
        let step = i64::from(!matches!(*(*address as *const u8), 0x50..=0x5f | 0xc3));
        address.write_volatile(*address + step);
        act();
        address.write_volatile(*address - step);
    }
    #[cfg(not(all(target_os = "linux", target_arch = "x86_64")))]
    let _ = (context, act());
}

/// Ends a child that has not been waited for, by way of its last act. False if that cannot be done.
pub fn interrupt(child: &Child) -> bool {
    // SAFETY: the child has not been waited for, so the number is still its own.
    unsafe { libc::kill(child.id() as libc::pid_t, SIGABRT) == 0 }
}
