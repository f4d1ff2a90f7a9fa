//! What the host has to tell the user just now. [`overlay`](super::overlay) draws it.

use std::collections::VecDeque;
use std::time::Duration;

use crate::platform::now;

const SHOWN_FOR: Duration = Duration::from_secs(6);
const MAX_NOTICES: usize = 8;

#[derive(Default)]
pub struct Status {
    pub code: Code,
    /// Why the newest code is not running: rustc's errors, or the host's refusal.
    pub code_error: Option<String>,
    /// Why it has no preview. This is shown for as long as it is being built.
    pub waiting: Option<String>,
    pub warnings: usize,
    /// Oldest first.
    pub notices: VecDeque<Notice>,
}

/// Where the last save has got to.
#[derive(Default)]
pub enum Code {
    #[default]
    Running,
    /// With cargo's last line of progress.
    Building(String),
    /// Running since this many milliseconds after the save, and still building.
    Previewed(u64),
    Reloaded {
        millis: u64,
        previewed: Option<u64>,
        until: Duration,
    },
    Failed,
}

/// A line that is shown for a few seconds.
pub struct Notice {
    pub text: String,
    pub is_warning: bool,
    until: Duration,
}

impl Status {
    /// Says something on screen and in the terminal.
    pub fn say(&mut self, text: String) {
        log::info!("{text}");
        self.add(text, false);
    }

    /// The same, as a warning.
    pub fn warn(&mut self, text: String) {
        log::warn!("{text}");
        self.add(text, true);
    }

    fn add(&mut self, text: String, is_warning: bool) {
        if self.notices.len() == MAX_NOTICES {
            self.notices.pop_front();
        }
        self.notices.push_back(Notice { text, is_warning, until: now() + SHOWN_FOR });
    }

    pub fn reloaded(&mut self, millis: u64) {
        let previewed = if let Code::Previewed(early) = self.code { Some(early) } else { None };
        (self.code, self.code_error) =
            (Code::Reloaded { millis, previewed, until: now() + SHOWN_FOR }, None);
    }

    pub fn code_failed(&mut self, error: String) {
        (self.code, self.code_error) = (Code::Failed, Some(error));
    }

    /// When something will next leave the screen.
    pub fn next_expiry(&self) -> Option<Duration> {
        let mark = if let Code::Reloaded { until, .. } = self.code { Some(until) } else { None };
        self.notices.front().map(|notice| notice.until).into_iter().chain(mark).min()
    }

    /// Removes what has been shown long enough. True if there was any.
    pub fn expire(&mut self, now: Duration) -> bool {
        let any = self.next_expiry().is_some_and(|expiry| expiry <= now);
        self.notices.retain(|notice| notice.until > now);
        if matches!(self.code, Code::Reloaded { until, .. } if until <= now) {
            self.code = Code::Running;
        }
        any
    }
}
