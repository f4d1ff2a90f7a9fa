//! Turns keys, mouse buttons and pads into the named actions that gameplay sees.

mod bindings;
mod control;
mod controls;
mod devices;
mod legends;
pub mod pads;
mod seating;
#[cfg(test)]
mod tests;

pub use bindings::{HostKey, Overrides};
pub use control::{Control, Pad};
pub use controls::Controls;
