//! What the player sees and hears: the window, GL and sound.

pub mod audio;
pub mod render;
pub mod window;
