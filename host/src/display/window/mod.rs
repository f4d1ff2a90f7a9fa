//! The window. It runs on the main thread, and only translates events and draws what it is sent,
//! so it keeps answering while the game's thread is stuck.
//!
//! ```text
//! window -- Event::WantFrame(used view) --> game
//! window <-- Handle::show(filled view) ---- game
//! ```

mod app;
mod complaint;
mod cursor;
mod event;
mod handle;
mod keyboard;
mod pacing;
mod panels;
mod size;
mod surface;

pub use app::run;
pub use event::Event;
pub use handle::Handle;
pub use pacing::FrameStats;
pub use panels::PanelFrame;
