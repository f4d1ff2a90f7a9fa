//! Listens to game pads as they come and go.

#[cfg(target_os = "linux")]
mod layout;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod portable;

#[cfg(target_os = "linux")]
use linux::listen;
#[cfg(not(target_os = "linux"))]
use portable::listen;

use hotshot_play::input::{Axis, Motion, Pad, PadEvent};

/// Calls `send` from a background thread with each pad's number and news. The thread sleeps while
/// nothing happens.
pub fn watch(send: impl Fn(usize, PadEvent) + Send + 'static) {
    let thread = std::thread::Builder::new().name("pads".to_owned());
    if let Err(error) = thread.spawn(move || listen(send)) {
        log::warn!("pads will not work: {error}");
    }
}

const LEFT_X: Axis = [Pad::LeftStickLeft, Pad::LeftStickRight];
const LEFT_Y: Axis = [Pad::LeftStickDown, Pad::LeftStickUp];
const RIGHT_X: Axis = [Pad::RightStickLeft, Pad::RightStickRight];
const RIGHT_Y: Axis = [Pad::RightStickDown, Pad::RightStickUp];
const DPAD_X: Axis = [Pad::DPadLeft, Pad::DPadRight];
const DPAD_Y: Axis = [Pad::DPadDown, Pad::DPadUp];
