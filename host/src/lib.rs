//! The Hotshot host: it owns the window, the GL context and the pools, and reloads gameplay.

pub mod audio;
pub mod input;
pub mod profile;

pub mod render;
pub mod window;
