//! Gets the right line for the instruction that a signal interrupted. This is done on x86-64 Linux;
//! elsewhere the innermost frame may have its neighbour's line, or none.

pub use this_system::Interrupted;

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod this_system {
    use std::cell::Cell;

    use libc::{REG_EFL, REG_RIP, c_void, greg_t, ucontext_t};

    /// Makes the processor raise `SIGTRAP` after each instruction.
    const TRAP_FLAG: greg_t = 0x100;

    /// The registers with which the thread goes on, and which the unwinder reads.
    pub struct Interrupted<'a>(&'a [Cell<greg_t>]);

    impl Interrupted<'_> {
        /// # Safety
        ///
        /// `context` must be that of the running signal handler.
        pub unsafe fn new(context: *mut c_void) -> Self {
            // SAFETY: the caller's promise.
            let registers = unsafe { &mut (*context.cast::<ucontext_t>()).uc_mcontext.gregs };
            Self(Cell::from_mut(&mut registers[..]).as_slice_of_cells())
        }

        fn code(&self, byte: usize) -> u8 {
            // SAFETY: the thread was about to run it. After a jump to nowhere this is a second crash
            // of the same kind, as the unwinder's own read would be.
            unsafe { (self.0[REG_RIP as usize].get() as *const u8).add(byte).read() }
        }

        /// A loop is mostly caught at its head, where the compiler's own moves have no line. Jumps
        /// and calls have one, so until the thread is at one, this asks for another step.
        pub fn step_toward_branch(&self) -> bool {
            let is_at_branch = match self.code(0) {
                0x0f => matches!(self.code(1), 0x80..=0x8f),
                first => matches!(first, 0x70..=0x7f | 0xe8 | 0xe9 | 0xeb | 0xff),
            };
            self.single_step(true);
            !is_at_branch
        }

        /// Makes the thread trap after each instruction, or stop doing so.
        pub fn single_step(&self, is_on: bool) {
            let flag = if is_on { TRAP_FLAG } else { 0 };
            self.0[REG_EFL as usize].update(|flags| flags & !TRAP_FLAG | flag);
        }

        /// A backtrace takes each address for one that a call returns to, and looks up the byte
        /// before it. So while `act` runs, the address is one byte into the instruction.
        pub fn as_if_calling(&self, act: fn()) {
            // A push, a pop or a return is one byte long, and the stack is different after it.
            let step = greg_t::from(!matches!(self.code(0), 0x50..=0x5f | 0xc3));
            self.0[REG_RIP as usize].update(|address| address + step);
            act();
            self.0[REG_RIP as usize].update(|address| address - step);
        }
    }
}

#[cfg(not(all(target_os = "linux", target_arch = "x86_64")))]
mod this_system {
    pub struct Interrupted;

    impl Interrupted {
        pub unsafe fn new(_context: *mut libc::c_void) -> Self {
            Self
        }

        pub fn step_toward_branch(&self) -> bool {
            false
        }

        pub fn as_if_calling(&self, act: fn()) {
            act();
        }
    }
}
