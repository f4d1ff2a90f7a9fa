//! Runs a compiler, and lets another thread stop it.

use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::platform;

/// The process that the builder is waiting for, if any.
#[derive(Default)]
pub struct Job(Mutex<JobState>);

#[derive(Default)]
struct JobState {
    child: Option<Child>,
    patience: Patience,
    cancelled: bool,
    closed: bool,
}

/// What a later save does to a running process.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Patience {
    /// Kills it.
    #[default]
    Cancel,
    /// Lets it finish, because the next build needs most of its work.
    Finish,
}

impl Job {
    /// Runs the command, passing on each line of its stdout and stderr. True if it succeeded.
    pub fn run(
        &self,
        mut command: Command,
        patience: Patience,
        mut line: impl FnMut(&str),
    ) -> io::Result<bool> {
        let (output, writer) = io::pipe()?;
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        // One that may be killed gets a family of its own; the others share ours, and so our Ctrl-C.
        if patience == Patience::Cancel {
            platform::start_family(&mut command);
        }
        {
            let mut state = self.state();
            if state.closed || state.cancelled && patience == Patience::Cancel {
                return Ok(false);
            }
            (state.child, state.patience) = (Some(command.spawn()?), patience);
        }
        // The command holds our copies of the pipe's writing end, and the loop ends with the last one.
        drop(command);
        for bytes in BufReader::new(output).split(b'\n').map_while(Result::ok) {
            line(String::from_utf8_lossy(&bytes).trim_end());
        }
        let child = self.state().child.take();
        child.map_or(Ok(false), |mut child| Ok(child.wait()?.success()))
    }

    /// Forgets a cancellation, before the next build.
    pub fn reset(&self) {
        self.state().cancelled = false;
    }

    pub fn is_cancelled(&self) -> bool {
        self.state().cancelled
    }

    /// Says that the build is stale.
    pub fn cancel(&self) {
        let mut state = self.state();
        state.cancelled = true;
        if let (Patience::Cancel, Some(child)) = (state.patience, &mut state.child) {
            platform::kill_family(child);
        }
    }

    /// Stops whatever is running, for good.
    pub fn close(&self) {
        let mut state = self.state();
        (state.cancelled, state.closed) = (true, true);
        if let Some(child) = &mut state.child {
            platform::kill_family(child);
        }
    }

    fn state(&self) -> MutexGuard<'_, JobState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
