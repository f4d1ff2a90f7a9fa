//! The wait after a save, by the wall clock: the host's, and plain cargo's.

use std::process::Command;
use std::time::{Duration, Instant};

use hotshot_harness::{Host, Scratch};

pub const SHOOT: &str = "gameplay/src/shoot.rs";

/// The host's, in milliseconds from the write.
#[derive(Default)]
pub struct Wait {
    /// Until the edit runs, previewed or not, or its error is shown.
    pub running: f64,
    pub built: f64,
    pub is_previewed: bool,
    pub has_compiled: bool,
    /// Why it was not previewed, if the host said.
    pub reason: String,
}

impl Wait {
    /// Lets the host come to rest, and saves. Once the edit runs, the clock runs on through `then`.
    pub fn after(host: &mut Host, save: impl FnOnce(), then: impl Fn(&mut Host)) -> Self {
        rest(host);
        host.forget_events();
        let (start, mut wait) = (Instant::now(), Self::default());
        save();
        loop {
            // Of several files, the first may have a word of its own. The last counts.
            let event = host.next_event();
            let name = event["event"].as_str().unwrap_or_default();
            let has_ended = ["reloaded", "reload_rejected", "build_failed"].contains(&name);
            if name == "previewed" || name == "waiting" {
                wait.is_previewed = name == "previewed";
                wait.reason = event["reason"].as_str().unwrap_or_default().to_owned();
            }
            wait.is_previewed &= !has_ended || name == "reloaded";
            if name == "previewed" || has_ended && !wait.is_previewed {
                then(host);
                wait.running = millis(start);
            }
            if has_ended {
                return Self { built: millis(start), has_compiled: name != "build_failed", ..wait };
            }
        }
    }
}

/// An incremental `cargo build` with cargo's default profile, which does not optimise.
pub struct Plain(Command);

impl Plain {
    /// Makes the first build.
    pub fn new(project: &Scratch) -> Self {
        let mut cargo = project.cargo();
        cargo.args(["build", "--quiet", "-p", "gameplay"]);
        cargo.env("CARGO_TARGET_DIR", Scratch::target().join("plain"));
        for (setting, default) in [("OPT_LEVEL", "0"), ("DEBUG", "true"), ("LTO", "false")] {
            cargo.env(format!("CARGO_PROFILE_DEV_{setting}"), default);
        }
        assert!(cargo.output().unwrap().status.success());
        Self(cargo)
    }

    /// Once the host is at rest: the milliseconds of a build, and whether it succeeded.
    pub fn build(&mut self, host: &mut Host) -> (f64, bool) {
        rest(host);
        let (start, output) = (Instant::now(), self.0.output().unwrap());
        (millis(start), output.status.success())
    }
}

/// A paused host that is ready.
pub fn headless(project: &Scratch, scene: &str, flags: &[&str]) -> Host {
    let mut host = Host::previewing(&project.root, |command| {
        command.args(["--headless", "--paused", "--scene", scene]).args(flags)
    });
    host.skip_to("ready");
    host
}

pub fn rest(host: &mut Host) {
    host.await_previews();
    // The compiler tidies its cache after it has handed over its library.
    std::thread::sleep(Duration::from_millis(300));
}

pub fn millis(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1e3
}

/// An edit to [`SHOOT`] that is another in each round.
pub fn one_line(source: &str, round: u64) -> String {
    source.replace("(angle) * speed;", &format!("(angle) * (speed + {round}.0);"))
}

/// The same, to `Bullet`.
pub fn a_struct(source: &str, round: u64) -> String {
    source.replace("pub pierced: Entity,", &format!("pub pierced: Entity, pub spare{round}: u8,"))
}
