//! The Hotshot host: it owns the window, the GL context and the pools, and reloads gameplay.
//!
//! The rules of time and of reloading are in [`hotshot_world::Simulation`]. Here is what needs an
//! operating system. Each module is one job, and imports only from those below it:
//!
//! ```text
//! launch, cli   start-up                     package   installing, new and bundle
//! app           the loop that wires the rest together, with or without a window
//! tools         the control protocol, the inspector, trails and hitboxes
//! build         watching and building        library   the loader and the worker
//! display       window, GL, sound, overlay   player    pads, and where their files are
//! project       platform             
//! ```

mod app;
mod build;
mod cli;
pub mod display;
mod launch;
pub mod library;
mod logger;
mod package;
mod platform;
mod player;
mod project;
#[cfg(test)]
mod testing;
mod tools;

pub use launch::main;
