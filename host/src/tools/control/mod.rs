//! The control protocol: commands in on stdin, replies and events out on stdout.

mod command;
mod lines;
mod output;

pub use command::{Command, Line};
pub use lines::read_lines;
pub use output::{Event, Fields, Output};
