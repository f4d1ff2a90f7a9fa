//! The flags, the commands, and what is said when the game cannot start.

use serde_json::Value;

use crate::harness::{Finished, Host, Scratch, assert_says, finish, prebuilt_library, repository};

/// Runs the real game to its end.
pub fn run(arguments: &[&str]) -> Finished {
    finish(repository(), |command| command.arg("--library").arg(prebuilt_library()).args(arguments))
}

#[track_caller]
fn assert_refused(run: &Finished, expected: &str) {
    assert_eq!((run.code, run.stdout.as_str()), (Some(1), ""), "{}", run.stderr);
    assert_says(&run.stderr, expected);
    assert!(
        !run.stderr.contains("backtrace") && !run.stderr.contains("panicked"),
        "{}",
        run.stderr
    );
}

#[test]
fn ticks_prints_the_state_that_stepping_reaches() {
    let hash = |seed: &str| {
        let run = run(&["--headless", "--scene", "arcade", "--seed", seed, "--ticks", "300"]);
        let state: Value = serde_json::from_str(&run.stdout).unwrap();
        assert_eq!(
            (run.code, &state["reply"], &state["tick"]),
            (Some(0), &"state".into(), &300.into())
        );
        state["hash"].clone()
    };
    let mut host = Host::prebuilt(&["--scene", "arcade", "--seed", "5"]);
    host.ok("step 100");
    host.ok("restart");
    host.ok("step 300");
    assert_eq!(host.ok("stats")["hash"], hash("5"));
    assert_ne!(hash("5"), hash("6"));
}

#[test]
fn classic_has_the_pools_that_the_project_grew_from() {
    let mut host = Host::prebuilt(&["--scene", "classic"]);
    let pools = host.world()["pools"].clone();
    let capacities =
        ["Physics", "Sprite", "Health", "Bullet"].map(|pool| pools[pool]["capacity"].clone());
    assert_eq!(capacities, [14, 14, 4, 10]);
    assert_eq!(pools["Physics"]["rows"]["0v1"]["position"], serde_json::json!([400.0, 300.0]));

    let bullet = host.ok("spawn bullet 10 20")["entity"].as_str().unwrap().to_owned();
    host.ok(&format!("set Physics {bullet} velocity [60, 0]"));
    host.ok("step 1");
    assert_eq!(
        host.world()["pools"]["Physics"]["rows"][&bullet]["position"],
        serde_json::json!([11.0, 20.0])
    );
}

#[test]
fn the_title_leads_to_a_game_and_time_runs_on() {
    let mut host = Host::prebuilt(&[]);
    assert_eq!(host.ok("stats")["scene"], "title");
    host.ok("step 30");
    host.ok("hold confirm");
    host.ok("step 2");
    let stats = host.ok("stats");
    assert_eq!((&stats["scene"], &stats["tick"]), (&"arcade".into(), &32.into()));
}

#[test]
fn a_bad_command_gets_its_reply_and_changes_nothing() {
    let mut host = Host::prebuilt(&["--scene", "classic"]);
    let before = host.world();
    for (command, expected) in [
        ("dance", "unknown command `dance`"),
        ("step many", "usage: step N"),
        ("spawn enemi 1 1", "did you mean `enemy`?"),
        ("hold fier", "did you mean `fire`?"),
        ("set Health 0v1 hp 1.5", "expected a whole number"),
        ("set Health 0v9 hp 1", "no entity 0v9"),
        ("set Physics 0v1 position [1, \"x\"]", "expected a finite number"),
    ] {
        assert_says(&host.error(command), expected);
    }
    assert_eq!(host.world(), before);
    host.ok("quit");
    assert!(host.close().success());
}

#[test]
fn ticks_says_that_it_reads_no_commands() {
    let run = run(&["--control", "--ticks", "1"]);
    assert_eq!(run.code, Some(0), "{}", run.stderr);
    assert_says(&run.stderr, "--ticks reads no commands");
}

#[test]
fn what_stops_the_start_is_said_once_and_plainly() {
    assert_eq!(run(&["--ticks", "soon"]).code, Some(2));
    assert_refused(&run(&["--headless", "--scene", "clasic"]), "did you mean `classic`?");
    // Other systems always have a display.
    #[cfg(target_os = "linux")]
    assert_refused(&run(&["--scene", "classic"]), "--headless");
    assert_refused(
        &finish("/nowhere".as_ref(), |command| command),
        "cannot open the project /nowhere",
    );
    assert_refused(
        &finish(repository(), |command| command.args(["--library", "none.so"])),
        "there is no library at",
    );

    let library = prebuilt_library();
    for missing in [
        "assets/sprites/ship.png",
        "assets/prefabs/classic.toml",
        "assets/keys.toml",
        "shaders/quad.vert",
        "assets/tuning/arcade.toml",
    ] {
        let project = Scratch::game();
        std::fs::remove_file(project.root.join(missing)).unwrap();
        let run = finish(&project.root, |command| {
            command.args(["--headless", "--scene", "classic", "--library"]).arg(library)
        });
        // Only the folder of a tuning file is known, not its name.
        assert_refused(&run, missing.trim_end_matches("/arcade.toml"));
    }
}

#[test]
fn without_cargo_it_says_what_to_install() {
    let run = finish(repository(), |command| {
        command.args(["--ticks", "1"]).env_remove("CARGO").env("PATH", "")
    });
    assert_refused(&run, "cannot run cargo");
}
