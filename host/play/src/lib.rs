//! A game being played: what goes into its ticks, and what comes out of them to last. It knows no
//! window, thread, clock or disk, so the desktop and the browser drive one and the same [`Session`].
//!
//! ```text
//! controls, profile -> input -> simulation.tick -> outbox -> store -> Storage
//!                                               -> news: sounds, warnings, quitting
//! ```

#![deny(missing_docs)]

mod clock;
pub mod input;
mod outbox;
mod player;
mod profile;
mod session;
mod store;

pub use clock::Clock;
pub use player::Player;
pub use profile::Profile;
pub use session::{News, Session};
pub use store::{EDITS_FILE, OPTIONS_FILE, PROGRESS_FILE, SCORES_FILE, Storage};
