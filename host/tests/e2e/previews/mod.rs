//! An edit runs ahead of its build, and is early but never different.
//!
//! To look at a preview in peace, these tests hold cargo's lock, for which the real build waits.

mod crates;
mod mutant;
mod mutations;
mod traps;
mod types;

use std::fmt::Debug;

use serde_json::{Value, json};

use crate::editing::stride;
use crate::harness::{Host, Scratch, assert_says};
use crate::inputs::{other_build_folder, with_new_layout};
use crate::time_travel::play_a_burst;

/// A paused host with previews on.
pub fn previewing(project: &Scratch, scene: &str) -> Host {
    let mut host = Host::previewing(&project.root, |command| {
        command.args(["--headless", "--paused", "--scene", scene])
    });
    host.event("ready");
    host
}

/// What was seen under a save's preview, or else the `waiting` event, and under its build, if it compiled.
struct Outcome<T> {
    early: Result<T, Value>,
    late: Option<T>,
}

/// Saves, and checks that `play` sees the same under the preview as under the real build.
#[track_caller]
fn compare<T: PartialEq + Debug>(
    host: &mut Host,
    save: impl FnOnce(),
    play: impl Fn(&mut Host) -> T,
) -> Outcome<T> {
    let (hold, waiting) = host.save_and_hold(save);
    let early = waiting.map_or_else(|| Ok(play(host)), Err);
    drop(hold);
    let mut events = std::iter::repeat_with(|| host.next_event()["event"].clone());
    let end = events.find(|event| event == "reloaded" || event == "build_failed").unwrap();
    let late = (end == "reloaded").then(|| play(host));
    if let (Ok(early), Some(late)) = (&early, &late) {
        assert_eq!(early, late, "the preview differs from its build");
    }
    Outcome { early, late }
}

#[test]
fn edits_run_one_after_another_before_their_build() {
    let project = Scratch::probe();
    let mut host = previewing(&project, "probe");
    let (hold, waiting) = host.save_and_hold(|| project.save_probe(&[("= 1", "= 5")]));
    assert_eq!(waiting, None);
    assert_eq!(stride(&mut host), 5);

    // Two files at once, of which one is new.
    project.write("gameplay/src/extra.rs", "pub fn bonus() -> u32 { 20 }");
    project.save_probe(&[("// items", "mod extra;"), ("+= STRIDE", "+= STRIDE + extra::bonus()")]);
    // The first may have had a preview of its own.
    while stride(&mut host) != 21 {
        assert!(host.event("previewed")["millis"].is_u64());
    }
    host.await_previews();
    host.forget_events();

    // Undone, but for a comment.
    project.save_probe(&[("// items", "// A comment.\n")]);
    host.event("previewed");
    assert_eq!(stride(&mut host), 1);

    drop(hold);
    assert_eq!(host.event("reloaded")["generation"], 2);
    assert_eq!(stride(&mut host), 1);

    // What a function includes is part of it.
    project.write("gameplay/src/stride.txt", "four");
    let included = "+= include_str!(\"stride.txt\").len() as u32";
    project.save_probe(&[("+= STRIDE", included)]);
    host.event("reloaded");
    let (hold, waiting) =
        host.save_and_hold(|| project.write("gameplay/src/stride.txt", "seventh"));
    assert_eq!(waiting.unwrap()["reason"], "gameplay/src/stride.txt changed");
    drop(hold);
    host.event("reloaded");
    assert_eq!(stride(&mut host), 7);
}

#[test]
fn a_preview_whose_build_fails_is_taken_back() {
    let project = Scratch::probe();
    let mut host = previewing(&project, "probe");
    host.ok("step 3");
    let before = host.world();
    // Only the real build looks at lints.
    let refused = "counter.count += 100; #[deny(unused_variables)] let unused = 1;";
    let (hold, waiting) = host.save_and_hold(|| project.save_probe(&[("// update", refused)]));
    assert_eq!(waiting, None);
    assert_eq!(stride(&mut host), 101);

    drop(hold);
    assert_says(&host.event("build_failed")["diagnostics"][0]["message"], "unused variable");
    assert_eq!(host.world(), before);
    assert_eq!(stride(&mut host), 1);
}

#[test]
fn to_the_past_trails_a_loop_and_a_recording_a_preview_is_a_reload() {
    let (project, folder) = (Scratch::probe(), tempfile::tempdir().unwrap());
    let file = folder.path().join("a.replay");
    let [early, late] = [&[][..], &["--no-preview"]].map(|flags| {
        project.save_probe(&[]);
        let mut host = Host::previewing(&project.root, |command| {
            command.args(["--headless", "--paused", "--scene", "probe"]).args(flags);
            command.arg("--record").arg(&file)
        });
        host.event("ready");
        play_a_burst(&mut host);
        host.ok("seek 5");
        let before = host.ok("trails")["newest"].clone();
        let save = |host: &mut Host, wind: &str| {
            let (hold, waiting) = host.save_and_hold(|| project.save_probe(&[("+= wind", wind)]));
            assert_eq!(waiting.is_none(), flags.is_empty());
            let hold = waiting.is_none().then_some(hold);
            if hold.is_none() {
                host.event("reloaded");
            }
            hold
        };

        let hold = save(&mut host, "+= wind + 1.0");
        let (past, trails) = (host.world(), host.ok("trails"));
        assert!(trails["former"] == before && trails["newest"] != before);
        if hold.map(drop).is_some() {
            host.event("reloaded");
            assert_eq!(host.ok("trails"), trails, "the build has moved its preview's trails");
        }

        host.ok("loop 5 30");
        host.ok("step 10");
        let hold = save(&mut host, "+= wind + 2.0");
        host.ok("step 40");
        let laps = [host.event("looped"), host.event("looped")];
        host.ok("loop off");
        host.ok("step 5");
        let end = host.world();
        // What a preview has played is recorded only once its build has vouched for it.
        if hold.map(drop).is_some() {
            host.event("reloaded");
        }
        assert!(host.close().success());
        (past, trails, laps, end, std::fs::read(&file).unwrap())
    });
    assert_eq!(early, late);
}

#[test]
fn under_cargos_new_layout_a_save_is_previewed_and_its_build_waits_for_cargos_lock() {
    let project = Scratch::probe();
    let mut host = Host::previewing(&project.root, |command| {
        with_new_layout(command).args(["--headless", "--paused", "--scene", "probe"])
    });
    host.event("ready");
    host.await_previews();
    let lock = std::fs::File::open(other_build_folder().join("edit/.cargo-lock")).unwrap();
    lock.lock().unwrap();
    project.save_probe(&[("= 1", "= 5")]);
    host.event("previewed");
    assert_eq!((stride(&mut host), host.remaining_events()), (5, vec![]));
    drop(lock);
    assert!(host.event("reloaded")["steps"]["rustc"].is_number());
}

#[test]
fn a_save_that_waits_says_why_and_where() {
    let project = Scratch::probe();
    let mut host = previewing(&project, "probe");
    let line_of =
        |part: &str| project.read(Scratch::CODE).split(part).next().unwrap().split('\n').count();
    for (anchor, code, reason) in [
        ("// update", "strid += 1;", "the preview failed: cannot find value `strid` in this scope"),
        ("// items", "struct;", "expected identifier"),
        ("// items", "thread_local!(static A: u8 = 0);", "`thread_local!` may declare anything"),
        (
            "// items",
            "fn at() -> u32 { column!() }",
            "`at` uses `column`, which could tell a preview from its build",
        ),
    ] {
        let waiting = compare(&mut host, || project.save_probe(&[(anchor, code)]), stride).early;
        let (file, line) = (Scratch::CODE, line_of(code));
        assert_eq!(
            waiting,
            Err(json!({ "event": "waiting", "reason": reason, "file": file, "line": line }))
        );
        assert_says(&host.log(), &format!("Waiting for the build: {reason} (lib.rs:{line})"));
        compare(&mut host, || project.save_probe(&[]), stride);
    }
    let manifest = || project.edit("gameplay/Cargo.toml", &[("[lib]", "[lib] # Saved.")]);
    let (file, reason) = ("gameplay/Cargo.toml", "gameplay/Cargo.toml changed");
    let waiting = json!({ "event": "waiting", "reason": reason, "file": file });
    assert_eq!(compare(&mut host, manifest, stride).early, Err(waiting));
}

#[test]
#[cfg(unix)]
#[ignore = "slow: it builds the api again"]
fn with_no_rust_lld_the_host_says_once_that_previews_are_off() {
    let (project, folder) = (Scratch::probe(), tempfile::tempdir().unwrap());
    let script =
        "#!/bin/sh\ncase $* in *target-libdir*) dirname \"$0\" ;; *) exec \"$@\" ;; esac\n";
    let wrapper = folder.path().join("wrapper");
    std::fs::write(&wrapper, script).unwrap();
    std::fs::set_permissions(&wrapper, std::os::unix::fs::PermissionsExt::from_mode(0o755))
        .unwrap();
    let mut host = Host::previewing(&project.root, |command| {
        command
            .args(["--headless", "--paused", "--scene", "probe"])
            .env("RUSTC_WORKSPACE_WRAPPER", wrapper)
    });
    host.event("ready");
    assert_says(
        &host.event("waiting")["reason"],
        "every save waits for its build: this Rust has no rust-lld",
    );
    project.save_probe(&[("= 1", "= 5")]);
    assert_eq!([0; 2].map(|_| host.next_event()["event"].clone()), ["build_started", "reloaded"]);
    assert_eq!((&host.ok("stats")["previews"], host.remaining_events()), (&json!("off"), vec![]));
}

#[test]
fn a_fault_in_a_preview_names_its_true_place() {
    let project = Scratch::probe();
    let items = "fn plain(n: u32) {\n    assert!(n != 1);\n}\n\
                 fn generic<T>(_: T, n: u32) {\n    assert!(n != 2);\n}";
    project.save_probe(&[("// items", items)]);
    let mut host = previewing(&project, "probe");

    for (moved, call) in ["plain(1);", "generic(0, 2);", "assert!(wind < -1.0);"].iter().enumerate()
    {
        let items = "\n".repeat(moved + 1) + &items.replace("    ", &" ".repeat(moved));
        let save = || project.save_probe(&[("// items", &items), ("// update", call)]);
        let fault = compare(&mut host, save, |host| {
            host.ok("step");
            host.skip_to("fault")
        });
        let fault = fault.early.unwrap();
        assert_says(&fault["message"], "\"gameplay/src/lib.rs:");
        // Under Wine a fault has no frames.
        assert!(cfg!(windows) || fault["backtrace"][0]["line"].is_u64(), "{fault}");
    }
}
