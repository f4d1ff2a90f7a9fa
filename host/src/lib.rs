//! The Hotshot host: it owns the window, the GL context and the pools, and reloads gameplay.
//!
//! Each module is one job, and imports only from those below it:
//!
//! ```text
//! launch, cli      start-up                               ship      installing, new and bundle
//! game             the loop that drives everything, with or without a window
//! devtools         the inspector
//! control          the protocol's words
//! history          the past, loops and trails             saves     autosaves and replays
//! engine           a library, its data and its world      reload    watching and building
//! library          the loader and the worker
//! window -> render      audio      profile -> input       project   platform
//! bodies           where entities are, by the schema      average
//! ```

mod average;
mod build;
mod cli;
pub mod display;
pub mod engine;
mod game;
mod history;
mod launch;
pub mod library;
mod logger;
mod package;
mod platform;
pub mod player;
mod project;
mod saves;
#[cfg(test)]
mod testing;
mod tools;

pub use launch::main;
