//! Turns the errors and panics of the window system into one short cause. winit panics when a system
//! library is missing or another program destroys the window, and a backtrace would bury the advice.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::thread;

/// Runs `work`, and returns why it failed or panicked. Other threads' panics are printed as ever.
pub fn without_panics<T>(work: impl FnOnce() -> anyhow::Result<T>) -> Result<T, String> {
    let (usual, us) = (Arc::new(panic::take_hook()), thread::current().id());
    let for_others = usual.clone();
    panic::set_hook(Box::new(move |panic| {
        if thread::current().id() != us {
            for_others(panic);
        }
    }));
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    panic::set_hook(Box::new(move |panic| usual(panic)));
    let cause = match outcome {
        Ok(Ok(done)) => return Ok(done),
        Ok(Err(error)) => format!("{error:#}"),
        Err(payload) => panic_message(&*payload).to_owned(),
    };
    Err(tidy(&cause).to_owned())
}

/// An error of winit's, without the place in winit's own source that it starts with.
fn tidy(error: &str) -> &str {
    let after_place = error.strip_prefix("os error at ").and_then(|rest| rest.split_once(": "));
    after_place.map_or(error, |(_, rest)| rest).trim_end_matches('.')
}

/// What a panic said.
pub fn panic_message(payload: &(dyn Any + Send)) -> &str {
    let owned = payload.downcast_ref::<String>().map(String::as_str);
    owned.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message")
}
