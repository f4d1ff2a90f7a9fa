//! Turns keys, mouse buttons and pads into the named actions that gameplay sees.

mod bindings;
mod control;
mod controls;
mod devices;
mod legends;
mod pad;
mod seating;
#[cfg(test)]
mod tests;
mod typing;

pub use bindings::{HostKey, Overrides};
pub use control::{Control, KeyCode, MouseButton, Pad};
pub use controls::Controls;
pub use legends::Layout;
pub use pad::{Axis, Motion, PadEvent};
