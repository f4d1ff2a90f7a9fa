//! The host's end of a [worker](super::worker).

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::Duration;

use anyhow::{Context, bail};
use hotshot_api::boundary::Call;
use hotshot_world::{Fault, FaultKind};

use super::worker::{self, MAX_HEAP_BYTES, Order};
use crate::platform;

/// A call that takes 1.5 s is a hang. The wait is counted in slices, so that a machine that was
/// suspended, or stopped with Ctrl-Z, does not look like one.
const SLICE: Duration = Duration::from_millis(100);
const SLICES: u32 = 15;

enum Answer {
    Refused(String),
    Outcome(u64),
}

/// A running worker. Dropping this kills it.
pub struct Remote {
    child: Child,
    orders: ChildStdin,
    answers: Receiver<Answer>,
    /// Gets the cause of death, if Rust's runtime printed one, once the worker's stderr has closed.
    last_words: Receiver<String>,
}

impl Remote {
    /// Starts a worker, and waits until it has loaded the library.
    pub fn start(library: &Path, block: &Path) -> anyhow::Result<Self> {
        let mut command = Command::new(platform::own_program()?);
        command.arg(worker::FLAG).args([library, block]).arg(std::process::id().to_string());
        // Printing a backtrace of a failed allocation would only delay the news.
        command
            .env("RUST_BACKTRACE", "0")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        // Or Ctrl-C would reach it before the host, and look like a crash.
        platform::start_family(&mut command);
        let mut child = command.spawn().context("cannot start a worker process")?;
        let (Some(orders), Some(stdout), Some(stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three streams are piped");
        };
        // A pipe cannot be read with a timeout, but a channel can. A bounded one never allocates.
        let (answer, answers) = mpsc::sync_channel(1);
        let (words, last_words) = mpsc::sync_channel(1);
        thread::spawn(move || pass_answers(stdout, &answer));
        thread::spawn(move || words.send(pass_output(stderr)));

        let mut remote = Self { child, orders, answers, last_words };
        match remote.wait().context("the library failed while it was being loaded")? {
            Answer::Refused(cause) => bail!(cause),
            Answer::Outcome(_) => Ok(remote),
        }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// After an error the worker is dead or stuck, and must be dropped.
    pub fn call(&mut self, call: Call, block_len: usize) -> Result<u64, Fault> {
        let order: Order = [call as u64, block_len as u64];
        // If the worker has died, `wait` says how.
        self.orders.write_all(bytemuck::bytes_of(&order)).ok();
        match self.wait()? {
            Answer::Outcome(outcome) => Ok(outcome),
            Answer::Refused(cause) => Err(Fault::crash(cause)),
        }
    }

    fn wait(&mut self) -> Result<Answer, Fault> {
        for _ in 0..SLICES {
            match self.answers.recv_timeout(SLICE) {
                Ok(answer) => return Ok(answer),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(self.cause_of_death()),
            }
        }
        let message =
            format!("no answer for {:?}: an endless loop, or a call that blocks", SLICE * SLICES);
        Err(Fault { kind: FaultKind::Hang, message })
    }

    fn cause_of_death(&mut self) -> Fault {
        // A process that is already ending keeps its own status; one that only closed the pipe does not.
        let words = self.last_words.recv_timeout(SLICE).unwrap_or_default();
        self.child.kill().ok();
        Fault::crash(match self.child.wait() {
            _ if !words.is_empty() => words,
            Ok(status) => format!("the library {}", platform::describe_end(status)),
            Err(error) => format!("the worker was lost: {error}"),
        })
    }
}

impl Drop for Remote {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// Ends when the worker or its `Remote` does.
fn pass_answers(stdout: ChildStdout, answers: &SyncSender<Answer>) -> Option<()> {
    let mut stdout = BufReader::new(stdout);
    let mut line = String::new();
    stdout.read_line(&mut line).ok().filter(|read| *read > 0)?;
    let mut answer = match line.trim_end() {
        "" => Answer::Outcome(0),
        cause => Answer::Refused(cause.to_owned()),
    };
    loop {
        answers.send(answer).ok()?;
        let mut outcome = [0; 8];
        stdout.read_exact(&mut outcome).ok()?;
        answer = Answer::Outcome(u64::from_ne_bytes(outcome));
    }
}

/// Copies what gameplay prints to our stderr. Returns why Rust's runtime aborted, if it said.
fn pass_output(mut stderr: ChildStderr) -> String {
    let (mut chunk, mut tail) = ([0; 4096], Vec::new());
    while let Ok(len @ 1..) = stderr.read(&mut chunk) {
        std::io::stderr().write_all(&chunk[..len]).ok();
        tail.drain(..tail.len().saturating_sub(1024));
        tail.extend_from_slice(&chunk[..len]);
    }
    let tail = String::from_utf8_lossy(&tail);
    if tail.contains("has overflowed its stack") {
        return "stack overflow: look for a function that calls itself without end".to_owned();
    }
    let failure = tail.rfind("memory allocation of").and_then(|start| tail[start..].lines().next());
    let limit = MAX_HEAP_BYTES >> 30;
    failure
        .map(|line| format!("{line}; gameplay may allocate {limit} GiB in all"))
        .unwrap_or_default()
}
