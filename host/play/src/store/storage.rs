//! Where a player's files are.

use std::any::Any;
use std::io;

/// One game's stored files, by name. Another running game may have the same ones.
pub trait Storage: Send + Sync {
    /// A file's contents, if there is such a file.
    fn read(&self, file: &str) -> io::Result<Option<Vec<u8>>>;

    /// Replaces a file whole, or else leaves it as it is.
    fn write(&self, file: &str, contents: &[u8]) -> io::Result<()>;

    /// Moves a damaged file out of the way, and returns the name that it has now.
    fn set_aside(&self, file: &str) -> io::Result<String>;

    /// Keeps other games from changing a file until the result is dropped.
    fn lock(&self, _file: &str) -> io::Result<Box<dyn Any>> {
        Ok(Box::new(()))
    }

    /// Where a person would look for a file.
    fn place(&self, file: &str) -> String {
        file.to_owned()
    }

    /// Does a job after all earlier ones. Where writing is slow, that is on another thread.
    fn soon(&self, job: Box<dyn FnOnce() + Send>) {
        job();
    }
}
