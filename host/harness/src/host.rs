//! The real binary, driven through the control protocol.

use std::collections::VecDeque;
use std::env::consts::EXE_SUFFIX;
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

use crate::{PATIENCE, Picture, Scratch, prebuilt_library, profile_folder, repository};

pub struct Host {
    child: Child,
    lines: Receiver<String>,
    /// Events that have come and that no test has asked for yet.
    events: VecDeque<Value>,
    /// Stands in for the user's folders, and holds the log.
    pub home: TempDir,
}

/// A run that has ended.
pub struct Finished {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// Cargo names the binary to the host's own tests. A benchmark builds it beside itself.
fn program() -> PathBuf {
    let named = std::env::var_os("CARGO_BIN_EXE_hotshot");
    named.map_or_else(|| profile_folder().join(format!("hotshot{EXE_SUFFIX}")), PathBuf::from)
}

/// The binary, with no display, and with the user's folders in `home`.
pub(crate) fn hotshot(project: &Path, home: &Path) -> Command {
    let mut command = Command::new(program());
    command
        .arg("--project")
        .arg(project)
        .current_dir(home)
        .env("CARGO_TARGET_DIR", Scratch::target())
        .env("HOTSHOT_HOME", home)
        .env("RUST_BACKTRACE", "1");
    // Wine needs its display even for a window that is never shown.
    if cfg!(unix) {
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    }
    command
}

/// Runs the binary to its end, with nothing on stdin.
pub fn finish(project: &Path, set_up: impl FnOnce(&mut Command) -> &mut Command) -> Finished {
    let home = tempfile::tempdir().unwrap();
    let output = set_up(&mut hotshot(project, home.path())).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Finished {
        code: output.status.code(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

impl Host {
    /// Starts it with `--control`, and without previews: whether a save has one depends on how long
    /// the host has been idle, and most tests want the same events every time.
    pub fn start(project: &Path, set_up: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        Self::previewing(project, |command| set_up(command.arg("--no-preview")))
    }

    /// The same with previews, as a user has it.
    pub fn previewing(project: &Path, set_up: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        let home = tempfile::tempdir().unwrap();
        let mut command = hotshot(project, home.path());
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(File::create(home.path().join("log")).unwrap());
        let mut child = set_up(command.arg("--control")).spawn().unwrap();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { child, lines, events: VecDeque::new(), home }
    }

    /// The real game, headless, paused and ready, with no build and no scratch project.
    pub fn prebuilt(arguments: &[&str]) -> Self {
        let library = prebuilt_library();
        let mut host = Self::start(repository(), |command| {
            command.args(["--headless", "--paused", "--library"]).arg(library).args(arguments)
        });
        host.event("ready");
        host
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// What it has written to stderr.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&std::fs::read(self.home.path().join("log")).unwrap()).into_owned()
    }

    /// The folder with its copies of libraries.
    pub fn runs(&self) -> PathBuf {
        self.home.path().join("cache/runs")
    }

    #[track_caller]
    fn next_line(&mut self) -> Value {
        match self.lines.recv_timeout(PATIENCE) {
            Ok(line) => {
                serde_json::from_str(&line).unwrap_or_else(|_| panic!("not JSON on stdout: {line}"))
            }
            Err(error) => panic!("{error}, after {:?}", self.events),
        }
    }

    /// Sends a command, and returns its reply.
    #[track_caller]
    pub fn send(&mut self, command: &str) -> Value {
        writeln!(self.child.stdin.as_ref().unwrap(), "{command}").unwrap();
        loop {
            match self.next_line() {
                reply if reply["reply"].is_string() => return reply,
                event => self.events.push_back(event),
            }
        }
    }

    /// The same, for a command that must succeed.
    #[track_caller]
    pub fn ok(&mut self, command: &str) -> Value {
        let reply = self.send(command);
        assert_eq!(reply["ok"], true, "{command}: {reply}");
        reply
    }

    /// The error of a command that must fail.
    #[track_caller]
    pub fn error(&mut self, command: &str) -> String {
        let reply = self.send(command);
        reply["error"].as_str().unwrap_or_else(|| panic!("{command} succeeded")).to_owned()
    }

    /// The world, without what a reload changes.
    #[track_caller]
    pub fn world(&mut self) -> Value {
        let mut state = self.ok("state");
        state.as_object_mut().unwrap().remove("generation");
        state
    }

    /// Waits until no base or patch is being made.
    pub fn await_previews(&mut self) {
        let start = Instant::now();
        while self.ok("stats")["previews"] == "busy" {
            assert!(start.elapsed() < PATIENCE, "previews are still busy");
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    /// Saves, and returns the `waiting` event unless that was previewed. Its real build waits until
    /// the file is dropped.
    #[track_caller]
    pub fn save_and_hold(&mut self, save: impl FnOnce()) -> (File, Option<Value>) {
        self.await_previews();
        let cargos_lock = File::open(Scratch::target().join("edit/.cargo-lock")).unwrap();
        cargos_lock.lock().unwrap();
        save();
        self.skip_to("build_started");
        self.await_previews();
        // One more round, for a preview that had been sent off but not taken in.
        self.ok("stats");
        let is_word = |event: &Value| event["event"] == "previewed" || event["event"] == "waiting";
        let last = self.events.iter().rfind(|event| is_word(event)).cloned();
        self.events.retain(|event| !is_word(event));
        let is_off = self.ok("stats")["previews"] == "off";
        let last = last.or(is_off.then_some(Value::Null)).expect("a preview, or a reason to wait");
        (cargos_lock, Some(last).filter(|event| event["event"] != "previewed"))
    }

    /// Drops the events that have come so far.
    pub fn forget_events(&mut self) {
        self.ok("stats");
        self.events.clear();
    }

    /// How many frames its window has drawn.
    #[track_caller]
    pub fn frames(&mut self) -> u64 {
        self.ok("stats")["timings"]["frames"].as_u64().unwrap()
    }

    #[track_caller]
    pub fn screenshot(&mut self) -> Picture {
        let file = self.home.path().join("a shot.png");
        self.ok(&format!("screenshot {}", file.display()));
        Picture::read(&file)
    }

    /// The next event other than `build_started` and `waiting`, which must have this name.
    #[track_caller]
    pub fn event(&mut self, name: &str) -> Value {
        loop {
            let event = self.next_event();
            if event["event"] == name
                || event["event"] != "build_started" && event["event"] != "waiting"
            {
                assert_eq!(event["event"], name, "{event}");
                return event;
            }
        }
    }

    /// The next event of this name, whatever comes before it.
    #[track_caller]
    pub fn skip_to(&mut self, name: &str) -> Value {
        loop {
            let event = self.next_event();
            if event["event"] == name {
                return event;
            }
        }
    }

    #[track_caller]
    pub fn next_event(&mut self) -> Value {
        match self.events.pop_front() {
            Some(event) => event,
            None => self.next_line(),
        }
    }

    /// The names of the events that it has sent by now.
    pub fn events_so_far(&mut self) -> Vec<String> {
        self.send("stats");
        self.events.drain(..).map(|event| event["event"].as_str().unwrap().to_owned()).collect()
    }

    /// The names of the events that come until it has been quiet for longer than the watcher waits.
    pub fn remaining_events(&mut self) -> Vec<String> {
        let more = std::iter::from_fn(|| self.lines.recv_timeout(Duration::from_millis(700)).ok());
        let events =
            self.events.drain(..).chain(more.map(|line| serde_json::from_str(&line).unwrap()));
        events.map(|event| event["event"].as_str().unwrap().to_owned()).collect()
    }

    /// Ends its input, and waits for it.
    pub fn close(&mut self) -> ExitStatus {
        self.child.wait().unwrap()
    }

    /// `kill -9`.
    pub fn kill(&mut self) {
        self.child.kill().ok();
        self.child.wait().unwrap();
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.kill();
        if std::thread::panicking() {
            eprintln!("the host's log:\n{}", self.log());
        }
    }
}
