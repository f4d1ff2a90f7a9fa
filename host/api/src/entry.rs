//! The library's side of the boundary: the one exported function.

use std::backtrace::Backtrace;
use std::fmt::Display;
use std::io::Write;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicPtr, Ordering};
use std::sync::{Mutex, Once};

use crate::abi::{self, Call, Exchange, Miss};
use crate::{Canvas, Text, World, describe, logger};

/// Makes this crate a Hotshot library. It takes three functions:
///
/// - `fn start(world: &mut World)`, run once when a scene has been filled from its data file;
/// - `fn update(world: &mut World)`, run 60 times a second;
/// - `fn draw(world: &World, canvas: &mut Canvas)`, run for every frame.
///
/// A fourth is optional: `fn reloaded(world: &mut World)` runs when the code or a file under
/// `assets/` has changed since the world last ran, and after a load. It is the place to rebuild what
/// was made from a file, such as a level.
#[macro_export]
macro_rules! export {
    ($start:expr, $update:expr, $draw:expr $(, $reloaded:expr)? $(,)?) => {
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
            let reloaded = None$(.or(Some($reloaded as fn(&mut $crate::World))))?;
            // SAFETY: the host passes a block that it laid out for this library's schema.
            unsafe { $crate::entry::enter(call, block, $start, $update, $draw, reloaded) }
        }
    };
}

/// Where panics and misses are reported: the block of the call in progress, and null between calls.
static BLOCK: AtomicPtr<u8> = AtomicPtr::new(std::ptr::null_mut());

/// Carries out a [`Call`].
///
/// # Safety
///
/// As for [`World::new`], except that [`Call::Describe`] needs no world, and [`Call::Identify`] no block.
#[doc(hidden)]
pub unsafe fn enter(
    call: u32,
    block: *mut u8,
    mut start: fn(&mut World),
    mut update: fn(&mut World),
    mut draw: fn(&World, &mut Canvas),
    reloaded: Option<fn(&mut World)>,
) -> u64 {
    let call = Call::from_number(call).unwrap_or(Call::Identify);
    if call == Call::Identify {
        return abi::fingerprint();
    }
    report_panics();
    BLOCK.store(block, Ordering::SeqCst);
    // The library has a std of its own, whose panics the host's std could not catch.
    // SAFETY: the caller vouches for the block.
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| unsafe {
        match call {
            Call::Identify => {}
            Call::Describe => {
                (*block.cast::<Exchange>()).has_hook = reloaded.is_some().into();
                let whole = report(block, &describe::schema());
                assert!(whole, "the schema is too large: the limit is 32 MiB of JSON");
            }
            Call::Start => World::new(block).run_start(&mut start),
            Call::Reloaded => World::new(block).run_start(&mut reloaded.unwrap_or(|_| {})),
            Call::Update => World::new(block).run_tick(&mut update),
            Call::Draw => World::new(block).run_draw(&mut draw),
        }
    }));
    BLOCK.store(std::ptr::null_mut(), Ordering::SeqCst);
    // Nothing else would flush a `print!`: the library's std never sees the end of a `main`.
    std::io::stdout().flush().ok();
    if outcome.is_ok() { abi::DONE } else { abi::PANICKED }
}

/// Only a hook learns where a panic happened. It writes straight to the block, so that the host
/// gets the message even from a panic that aborts.
fn report_panics() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        logger::install();
        panic::set_hook(Box::new(|info| {
            let place = info.location().map(|place| format!("{place}: ")).unwrap_or_default();
            let message = place + info.payload_as_str().unwrap_or("panicked");
            let block = BLOCK.load(Ordering::SeqCst);
            if block.is_null() {
                eprintln!("{message}");
            } else {
                // SAFETY: a call on this block is in progress.
                unsafe {
                    report(block, &(message.replace('\0', "\\0") + "\n"));
                    report_stack(block);
                }
            }
        }));
    });
}

/// Adds this thread's innermost frames to the report, as std prints them, between two zero bytes.
///
/// # Safety
///
/// `block` must start with an [`Exchange`] that nothing else is using.
#[doc(hidden)]
pub unsafe fn report_stack(block: *mut u8) {
    // The stack of an endless recursion would not fit, and writing stops where this is full.
    let mut text = vec![0; 64 << 10];
    write!(text.as_mut_slice(), "{}", Backtrace::force_capture()).ok();
    let text = String::from_utf8_lossy(&text);
    let (whole_lines, _) = text.rsplit_once('\n').unwrap_or_default();
    // SAFETY: the caller vouches for the exchange.
    unsafe { report(block, &format!("\0{whole_lines}\0")) };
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

/// Tells the host that the input has no action or setting of this name. Outside a call from a host,
/// as in a test, whose input has only the actions that it holds, this does nothing.
#[cold]
pub(crate) fn report_miss(kind: &str, name: &dyn Display) {
    // Gameplay may share its input between threads.
    static TURN: Mutex<()> = Mutex::new(());
    let block = BLOCK.load(Ordering::SeqCst);
    if block.is_null() {
        return;
    }
    let name = name.to_string();
    let name = &name[..name.floor_char_boundary(size_of_val(&Miss::default().name))];
    let (miss, _turn) = (Miss { kind: kind.into(), name: Text::new(name) }, TURN.lock());
    // SAFETY: a call on this block is in progress, the host reserved the span, any bytes are valid
    // in it, and only the holder of the turn uses it.
    let misses = unsafe {
        let abi::Span { offset, len } = (*block.cast::<Exchange>()).misses;
        std::slice::from_raw_parts_mut(block.add(offset as usize).cast::<Miss>(), len as usize)
    };
    if let Some(place) = misses.iter_mut().find(|place| place.kind.is_empty() || **place == miss) {
        *place = miss;
    }
}
