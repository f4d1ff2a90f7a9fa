//! What a pad reports.

use super::Pad;

/// The two directions of an axis: toward -1, and toward 1.
pub type Axis = [Pad; 2];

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
