//! The library's side of the boundary: the one exported function.

use std::io::Write;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::sync::atomic::{AtomicPtr, Ordering};

use crate::boundary::{self, Call, Exchange};
use crate::{Canvas, World, describe};

/// Makes this crate a Hotshot library. It takes three functions:
///
/// - `fn start(world: &mut World)`, run once when a scene has been filled from its data file;
/// - `fn update(world: &mut World)`, run 60 times a second;
/// - `fn draw(world: &World, canvas: &mut Canvas)`, run for every frame.
#[macro_export]
macro_rules! export {
    ($start:expr, $update:expr, $draw:expr) => {
        /// The host's way in.
        ///
        /// # Safety
        ///
        /// Only a Hotshot host may call this.
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn hotshot_entry(call: u32, block: *mut u8) -> u64 {
            // Makes cargo compile this crate whenever the host asks. Cargo goes by modification
            // times, and would call a file that was restored from a backup up to date.
            let _ = option_env!("HOTSHOT_BUILD");
            // SAFETY: the host passes a block that it laid out for this library's schema.
            unsafe { $crate::entry::enter(call, block, $start, $update, $draw) }
        }
    };
}

/// Where the panic hook reports to: the block of the call in progress, and null between calls.
static BLOCK: AtomicPtr<u8> = AtomicPtr::new(std::ptr::null_mut());

/// Carries out a [`Call`].
///
/// # Safety
///
/// As for [`World::new`], except that [`Call::Identify`] needs no block and [`Call::Describe`] no world.
#[doc(hidden)]
pub unsafe fn enter(
    call: u32,
    block: *mut u8,
    mut start: fn(&mut World),
    mut update: fn(&mut World),
    mut draw: fn(&World, &mut Canvas),
) -> u64 {
    let call = Call::from_number(call).unwrap_or(Call::Identify);
    if call == Call::Identify {
        return boundary::identity();
    }
    report_panics();
    BLOCK.store(block, Ordering::SeqCst);
    // The library has a std of its own, whose panics the host's std could not catch.
    // SAFETY: the caller vouches for the block.
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| unsafe {
        match call {
            Call::Identify => {}
            Call::Describe => {
                let whole = report(block, &describe::schema());
                assert!(whole, "the schema is too large: the limit is 4 MiB of JSON");
            }
            Call::Start => World::new(block).run_start(&mut start),
            Call::Update => World::new(block).run_tick(&mut update),
            Call::Draw => World::new(block).run_draw(&mut draw),
        }
    }));
    BLOCK.store(std::ptr::null_mut(), Ordering::SeqCst);
    // Nothing else would flush a `print!`: the library's std never sees the end of a `main`.
    std::io::stdout().flush().ok();
    if outcome.is_ok() { boundary::DONE } else { boundary::PANICKED }
}

/// Only a hook learns where a panic happened. It writes straight to the block, so that the host
/// gets the message even from a panic that aborts.
fn report_panics() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        panic::set_hook(Box::new(|info| {
            let place = info.location().map(|place| format!("{place}: ")).unwrap_or_default();
            let message = place + info.payload_as_str().unwrap_or("panicked");
            let block = BLOCK.load(Ordering::SeqCst);
            if block.is_null() {
                eprintln!("{message}");
            } else {
                // SAFETY: a call on this block is in progress.
                unsafe { report(block, &(message + "\n")) };
            }
        }));
    });
}

/// Adds as much of `text` to the report as fits, and says whether all of it did. It adds rather
/// than replaces, because one panic can cause a second, and the first is the one to mend.
///
/// # Safety
///
/// `block` must start with an [`Exchange`] that nothing else is using.
unsafe fn report(block: *mut u8, text: &str) -> bool {
    // SAFETY: the caller vouches for the exchange, and the copy stays within its report.
    unsafe {
        let exchange = &mut *block.cast::<Exchange>();
        let len = text.len().min(exchange.report.len.saturating_sub(exchange.report_len) as usize);
        let end = block.add(exchange.report.offset as usize + exchange.report_len as usize);
        end.copy_from_nonoverlapping(text.as_ptr(), len);
        exchange.report_len += len as u32;
        len == text.len()
    }
}
