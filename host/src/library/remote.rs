//! The host's end of a [worker](super::worker).

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use hotshot_api::abi::{Ask, Call};
use hotshot_world::{Block, Fault, FaultKind, Spot};

use super::worker::{self, ASKING, DYING, Order, TRACED};
use super::{Trace, output};
use crate::platform;

/// A wait is counted in slices, so that a machine that was suspended, or stopped with Ctrl-Z, does
/// not look like a hang.
const SLICE: Duration = Duration::from_millis(50);
/// How long a dying worker may take to say where it was. An endless recursion has many frames.
const LAST_BREATH: Duration = Duration::from_secs(10);

/// How long gameplay may take before that counts as a hang.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// For a tick or a frame.
    pub tick: Duration,
}

impl Limits {
    /// For `start`, which may generate a level.
    fn start(self) -> Duration {
        self.tick * 10
    }

    /// For loading a library, which the system may scan first, and for reading its schema.
    fn load(self) -> Duration {
        self.start().max(Duration::from_secs(30))
    }

    fn of(self, call: Call) -> Duration {
        match call {
            Call::Update | Call::Draw => self.tick,
            Call::Start => self.start(),
            _ => self.load(),
        }
    }
}

enum Answer {
    Refused(String),
    Question(Ask, Vec<u8>),
    Traced(Trace),
    Outcome(u64),
}

/// A running worker. Dropping this kills it.
pub struct Remote {
    child: Child,
    limits: Limits,
    orders: ChildStdin,
    answers: Receiver<Answer>,
    /// Gets the cause of death, if Rust's runtime printed one, once the worker's stderr has closed.
    last_words: Receiver<String>,
}

impl Remote {
    /// Starts a worker, and waits until it has loaded the library.
    pub fn start(library: &Path, block: &Path, limits: Limits) -> anyhow::Result<Self> {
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
        thread::spawn(move || words.send(output::pass_on(stderr)));

        let mut remote = Self { child, limits, orders, answers, last_words };
        match remote
            .wait(limits.load(), None)
            .context("the library failed while it was being loaded")?
        {
            Answer::Refused(cause) => bail!(cause),
            _ => Ok(remote),
        }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// After an error the worker is dead or stuck, and must be dropped. The block's report then
    /// has its stack, if that could be had.
    pub fn call(
        &mut self,
        call: Call,
        block: &mut Block,
        is_muted: bool,
        traced: Option<&mut (Spot, Trace)>,
    ) -> Result<u64, Fault> {
        let order: Order = [
            call as u64,
            block.memory().len() as u64,
            is_muted.into(),
            block.edition(),
            traced.is_some().into(),
        ];
        // If the worker has died, `wait` says how.
        self.orders.write_all(bytemuck::bytes_of(&order)).ok();
        let mut limit = self.limits.of(call);
        if let Some((spot, _)) = &traced {
            worker::write_part(&mut self.orders, &serde_json::to_vec(spot).unwrap_or_default())
                .ok();
            // Each write near the field takes two signals.
            limit = self.limits.load();
        }
        let answer = match (self.wait(limit, Some(block)), traced) {
            (Ok(Answer::Traced(trace)), Some(traced)) => {
                traced.1 = trace;
                self.wait(limit, Some(block))
            }
            (answer, _) => answer,
        };
        match answer {
            Ok(Answer::Outcome(DYING)) => Err(self.cause_of_death(LAST_BREATH)),
            Ok(Answer::Outcome(outcome)) => Ok(outcome),
            Ok(_) => unreachable!("only a first answer refuses, and questions have been answered"),
            Err(fault) if fault.kind == FaultKind::Hang => Err(self.end_hang().unwrap_or(fault)),
            Err(fault) => Err(fault),
        }
    }

    /// Returns a crash, if that is what it was: Windows can be slow to end a process whose stack is deep.
    fn end_hang(&mut self) -> Option<Fault> {
        let mut patience = LAST_BREATH;
        if !platform::interrupt(&self.child) || self.answers.recv_timeout(SLICE * 10).is_err() {
            self.child.kill().ok();
            patience = SLICE * 10;
        }
        self.last_words
            .recv_timeout(patience)
            .ok()
            .filter(|words| !words.is_empty())
            .map(Fault::crash)
    }

    /// Meanwhile it answers the questions of a call on `block`.
    fn wait(&mut self, limit: Duration, block: Option<&Block>) -> Result<Answer, Fault> {
        let mut waited = Duration::ZERO;
        while waited < limit {
            let (start, answer) = (Instant::now(), self.answers.recv_timeout(SLICE));
            waited += start.elapsed().min(SLICE);
            match answer {
                Ok(Answer::Question(kind, question)) => {
                    let reply = block.map(|block| block.answers().get(kind, &question));
                    worker::write_part(&mut self.orders, &reply.unwrap_or_default()).ok();
                }
                Ok(answer) => return Ok(answer),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(self.cause_of_death(SLICE * 2)),
            }
        }
        let message = format!(
            "no answer for {limit:?}: an endless loop, or a call that blocks; if it only needs \
             longer, raise --tick-limit"
        );
        Err(Fault::new(FaultKind::Hang, message))
    }

    fn cause_of_death(&mut self, patience: Duration) -> Fault {
        // A process that is already ending keeps its own status; one that only closed the pipe does not.
        let words = self.last_words.recv_timeout(patience).unwrap_or_default();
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
        answer = match worker::read_number(&mut stdout).ok()? {
            ASKING => {
                let kind = Ask::from_number(worker::read_number(&mut stdout).ok()? as u32)?;
                Answer::Question(kind, worker::read_part(&mut stdout).ok()?)
            }
            TRACED => {
                Answer::Traced(serde_json::from_slice(&worker::read_part(&mut stdout).ok()?).ok()?)
            }
            outcome => Answer::Outcome(outcome),
        };
    }
}
