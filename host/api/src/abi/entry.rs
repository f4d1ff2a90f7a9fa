//! The library's side of the boundary: the one exported function.

use std::backtrace::Backtrace;
use std::fmt::Display;
use std::io::Write;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use super::{Call, DONE, Exchange, Host, PANICKED, Report, fingerprint};
use crate::logger;

/// The most of a panic's message, and of its stack, that is reported.
const PART_BYTES: usize = 64 << 10;

/// The report of the call in progress, and none between calls.
static REPORT: Mutex<Option<&mut Report>> = Mutex::new(None);
/// Its callback, for an [`Input`](crate::Input), which has no world to ask through.
static HOST: Mutex<Option<Host>> = Mutex::new(None);

/// Makes this crate a Hotshot library. It takes three functions:
///
/// - `fn start(world: &mut World)`, run once when a scene has been filled from its data file;
/// - `fn update(world: &mut World)`, run 60 times a second;
/// - `fn draw(world: &World, canvas: &mut Canvas)`, run for every frame.
///
/// A fourth is optional: `fn reloaded(world: &mut World)` runs when the code or a file under
/// `assets/` has changed since the world last ran, and after a load. It is the place to rebuild what
/// was made from a file, such as a level.
///
/// The arguments are safe code like any other:
///
/// ```compile_fail,E0133
/// # use hotshot_api::World;
/// unsafe fn risky() -> fn(&mut World) {
///     |_| {}
/// }
/// hotshot_api::export!(risky(), |_| {}, |_, _| {});
/// ```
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
            // Apart, because all the body of an unsafe function may do what is unsafe.
            fn hotshot_functions() -> $crate::Functions {
                let reloaded = None$(.or(Some::<fn(&mut $crate::World)>($reloaded)))?;
                $crate::Functions { start: $start, update: $update, draw: $draw, reloaded }
            }
            // Makes cargo compile this crate whenever the host asks. Cargo goes by modification
            // times, and would call a file that was restored from a backup up to date.
            let _ = option_env!("HOTSHOT_BUILD");
            // SAFETY: the host passes a block that it laid out for this library's schema.
            unsafe { $crate::abi::enter(call, block, &|call| hotshot_functions().run(call, block)) }
        }
    };
}

/// Carries out a [`Call`] by `run`, and reports what goes wrong in it.
///
/// # Safety
///
/// Unless the call is [`Call::Identify`], `block` must start with a true [`Exchange`].
#[doc(hidden)]
pub unsafe fn enter(call: u32, block: *mut u8, run: &dyn Fn(Call)) -> u64 {
    static FIRST_CALL: Once = Once::new();
    let Some(call) = Call::from_number(call).filter(|call| *call != Call::Identify) else {
        return fingerprint();
    };
    FIRST_CALL.call_once(|| {
        logger::install();
        panic::set_hook(Box::new(report_panic));
    });
    // SAFETY: the caller vouches for the block, and the report is given up before the call ends.
    *turn() = Some(unsafe { report_in(block) });
    // SAFETY: the same.
    *host() = Some(unsafe { (*block.cast::<Exchange>()).host() });
    // The library has a std of its own, whose panics the host's std could not catch.
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| run(call)));
    (*turn(), *host()) = (None, None);
    // Nothing else would flush a `print!`: the library's std never sees the end of a `main`.
    std::io::stdout().flush().ok();
    if outcome.is_ok() { DONE } else { PANICKED }
}

fn turn() -> MutexGuard<'static, Option<&'static mut Report>> {
    REPORT.lock().unwrap_or_else(PoisonError::into_inner)
}

fn host() -> MutexGuard<'static, Option<Host<'static>>> {
    HOST.lock().unwrap_or_else(PoisonError::into_inner)
}

/// # Safety
///
/// `block` must start with a true [`Exchange`], and nothing else may use its report for `'a`.
unsafe fn report_in<'a>(block: *mut u8) -> &'a mut Report {
    // SAFETY: the caller's promise, and any bytes are valid in a report.
    unsafe { &mut *block.add((*block.cast::<Exchange>()).report as usize).cast() }
}

/// Only a hook learns where a panic happened. It writes straight to the block, so that the host
/// gets the message even from a panic that aborts.
fn report_panic(info: &panic::PanicHookInfo) {
    let place = info.location().map(|place| format!("{place}: ")).unwrap_or_default();
    let message = place + &info.payload_as_str().unwrap_or("panicked").replace('\0', "\\0");
    match turn().as_mut() {
        None => eprintln!("{message}"),
        Some(report) => {
            report.add(&[&message[..message.floor_char_boundary(PART_BYTES)], "\n"].concat());
            report.add_stack();
        }
    }
}

/// Adds this thread's stack to the report of a call that has crashed or is stuck.
///
/// # Safety
///
/// `block` must start with a true [`Exchange`], and that call must never go on.
#[doc(hidden)]
pub unsafe fn report_stack(block: *mut u8) {
    // SAFETY: the caller's promise.
    unsafe { report_in(block) }.add_stack();
}

/// Tells the host that the input has no action or setting of this name. Outside a call from a host,
/// as in a test, whose input has only the actions that it holds, this does nothing.
#[cold]
pub(crate) fn report_miss(kind: &str, name: &dyn Display) {
    // The lock keeps the call from ending meanwhile, whichever thread this is.
    if let Some(host) = &*host() {
        host.miss(kind, &name.to_string(), &mut [].into_iter());
    }
}

/// Tells the host that this call takes text.
pub(crate) fn report_typing() {
    if let Some(report) = turn().as_mut() {
        report.wants_text = 1;
    }
}

impl Report {
    /// Adds as much as fits. One panic can cause a second, and the first is the one to mend.
    fn add(&mut self, text: &str) {
        let mut room = self.text.get_mut(self.len as usize..).unwrap_or_default();
        self.len += room.write(text.as_bytes()).unwrap_or(0) as u32;
    }

    /// Adds this thread's innermost frames, as std prints them.
    fn add_stack(&mut self) {
        // The stack of an endless recursion would not fit, and writing stops where this is full.
        let mut text = vec![0; PART_BYTES];
        write!(text.as_mut_slice(), "{}", Backtrace::force_capture()).ok();
        let text = String::from_utf8_lossy(&text);
        let (whole_lines, _) = text.rsplit_once('\n').unwrap_or_default();
        self.add(&format!("\0{whole_lines}\0"));
    }
}
