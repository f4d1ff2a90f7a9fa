//! The control protocol: commands in on stdin, replies and events out on stdout.

mod command;
mod console;
mod lines;
mod output;

pub use command::{Command, Line, ZOOMS};
pub use console::Console;
pub use lines::read_lines;
pub use output::{Event, Fields};
