//! Listens to game pads as they come and go.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod portable;

#[cfg(target_os = "linux")]
use linux::listen;
#[cfg(not(target_os = "linux"))]
use portable::listen;

use super::Pad;

/// Calls `send` from a background thread with each pad's number and news. The thread sleeps while
/// nothing happens.
pub fn watch(send: impl Fn(usize, PadEvent) + Send + 'static) {
    let thread = std::thread::Builder::new().name("pads".to_owned());
    if let Err(error) = thread.spawn(move || listen(send)) {
        log::warn!("pads will not work: {error}");
    }
}

/// The two directions of an axis: toward -1, and toward 1.
type Axis = [Pad; 2];

const LEFT_X: Axis = [Pad::LeftStickLeft, Pad::LeftStickRight];
const LEFT_Y: Axis = [Pad::LeftStickDown, Pad::LeftStickUp];
const RIGHT_X: Axis = [Pad::RightStickLeft, Pad::RightStickRight];
const RIGHT_Y: Axis = [Pad::RightStickDown, Pad::RightStickUp];
const DPAD_X: Axis = [Pad::DPadLeft, Pad::DPadRight];
const DPAD_Y: Axis = [Pad::DPadDown, Pad::DPadUp];

/// What can happen to a pad.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PadEvent {
    /// It was plugged in, or was there at the start.
    Plugged,
    /// A part of it moved.
    Moved(Motion),
    /// It is gone.
    Unplugged,
}

/// What one event from a device means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion {
    /// A button or a trigger, from 0 to 1.
    Button(Pad, f32),
    /// An axis, from -1 to 1.
    Axis(Axis, f32),
}
