//! What gameplay prints in a worker, on its way to the host's stderr.
//!
//! It waits in a queue. Otherwise a terminal or pipe that is slow to read would block the worker in
//! the middle of a tick, and that would look like a hang.

use std::io::{Read, Write};
use std::process::ChildStderr;
use std::sync::{Condvar, Mutex, MutexGuard, Once, PoisonError};

use super::worker::MAX_HEAP_BYTES;

const MAX_WAITING_BYTES: usize = 16 << 20;

struct Queue {
    bytes: Vec<u8>,
    /// How many came when there was no room.
    dropped: usize,
}

static QUEUE: Mutex<Queue> = Mutex::new(Queue { bytes: Vec::new(), dropped: 0 });
static FILLED: Condvar = Condvar::new();

fn queue() -> MutexGuard<'static, Queue> {
    QUEUE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Passes a worker's output on, until it ends. Returns why Rust's runtime aborted, if it said.
pub fn pass_on(mut stderr: ChildStderr) -> String {
    let (mut chunk, mut tail) = ([0; 4096], Vec::new());
    while let Ok(len @ 1..) = stderr.read(&mut chunk) {
        push(&chunk[..len]);
        tail.drain(..tail.len().saturating_sub(1024));
        tail.extend_from_slice(&chunk[..len]);
    }
    last_words(&String::from_utf8_lossy(&tail)).unwrap_or_default()
}

fn push(bytes: &[u8]) {
    static WRITER: Once = Once::new();
    WRITER.call_once(|| {
        std::thread::spawn(|| {
            loop {
                drop(FILLED.wait_while(queue(), |queue| queue.bytes.is_empty()));
                flush();
            }
        });
    });
    let mut queue = queue();
    if queue.bytes.len() < MAX_WAITING_BYTES {
        queue.bytes.extend_from_slice(bytes);
    } else {
        queue.dropped += bytes.len();
    }
    FILLED.notify_one();
}

/// Writes all that is waiting, however long that takes.
pub fn flush() {
    // Taken first, so that two callers keep the order.
    let mut stderr = std::io::stderr().lock();
    let empty = Queue { bytes: Vec::new(), dropped: 0 };
    let Queue { bytes, dropped } = std::mem::replace(&mut *queue(), empty);
    stderr.write_all(&bytes).ok();
    if dropped > 0 {
        log::warn!(
            "stderr was read too slowly; {dropped} bytes that gameplay printed are left out"
        );
    }
}

fn last_words(tail: &str) -> Option<String> {
    if tail.contains("has overflowed its stack") {
        return Some(
            "stack overflow: look for a function that calls itself without end".to_owned(),
        );
    }
    let failure = tail[tail.rfind("memory allocation of")?..].lines().next()?;
    Some(format!("{failure}; gameplay may allocate {} GiB in all", MAX_HEAP_BYTES >> 30))
}
