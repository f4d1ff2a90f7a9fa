//! Ctrl-C, SIGTERM and SIGHUP end a run as `quit` does, with its files written.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// How long gameplay that is stuck in the host's own process can put off the end.
const PATIENCE: Duration = Duration::from_secs(5);

static IS_PENDING: AtomicBool = AtomicBool::new(false);
static IS_ACKNOWLEDGED: AtomicBool = AtomicBool::new(false);

/// Calls `wake` at each such signal.
pub fn watch(wake: impl Fn(()) + Send + 'static) -> Result<(), ctrlc::Error> {
    ctrlc::set_handler(move || {
        let is_repeated = IS_PENDING.swap(true, Ordering::Relaxed);
        if !is_repeated {
            wake(());
            std::thread::sleep(PATIENCE);
        }
        if is_repeated || !IS_ACKNOWLEDGED.load(Ordering::Relaxed) {
            log::error!("the game did not stop in time; its last autosave stands");
            std::process::exit(1);
        }
    })
}

/// Whether one has come, for work that takes long.
pub fn is_pending() -> bool {
    IS_PENDING.load(Ordering::Relaxed)
}

/// Says that the run is ending, and may take its time to write its files.
pub fn acknowledge() {
    IS_ACKNOWLEDGED.store(true, Ordering::Relaxed);
}
