//! The host in a browser: the desktop's session, renderer and mixer, as one wasm module.
//!
//! ```text
//! page/*.js -> Game: session.tick -> Library -> page/gameplay.js -> gameplay's module
//!                    |-> Screen (WebGL 2)   |-> mixer -> page/audio.js   |-> localStorage
//! ```
//!
//! Gameplay is a second module, on this one's memory. So it is swapped as the desktop's library is,
//! and when it panics, only its own instance is lost.

#![cfg(target_family = "wasm")]

mod edits;
mod game;
mod input;
mod library;
mod page;
mod screen;
mod storage;
mod transfers;
