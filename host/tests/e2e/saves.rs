//! Saves, autosaves and replays, from the command line and the protocol.

use std::fs;
use std::path::Path;

use hotshot_world::State;
use serde_json::{Value, json};

use crate::harness::{
    Finished, Host, Scratch, assert_says, eventually, finish, prebuilt_library, repository,
};

fn run(arguments: &[&str]) -> Finished {
    crate::command_line::run(&[&["--headless"], arguments].concat())
}

fn printed_state(run: &Finished) -> Value {
    assert_eq!(run.code, Some(0), "{}", run.stderr);
    serde_json::from_str(&run.stdout).unwrap()
}

fn place(folder: &Path, name: &str) -> String {
    folder.join(name).to_str().unwrap().to_owned()
}

#[test]
fn a_run_that_was_left_is_continued_from_the_title() {
    let mut host = Host::prebuilt(&["--scene", "coop"]);
    let tap = |host: &mut Host, action: &str| {
        ["hold", "step 1", &format!("hold {action}"), "step 1"].map(|command| host.ok(command))
    };
    host.ok("hold fire left 2:fire 2:right");
    host.ok("step 400");
    tap(&mut host, "menu");
    let left = host.world();
    for (action, scene) in [("menu_up", "coop"), ("confirm", "title"), ("confirm", "coop")] {
        tap(&mut host, action);
        assert_eq!(host.ok("stats")["scene"], scene);
    }
    assert_eq!(host.world()["pools"], left["pools"]);
    assert!(left["resources"]["Tally"]["points"].as_u64() > Some(0));
}

#[test]
fn a_save_plays_on_as_its_world_would_and_a_bad_one_changes_nothing() {
    let mut host = Host::prebuilt(&["--scene", "arcade"]);
    let [good, bad] = ["a save", "bad"].map(|name| place(host.home.path(), name));
    host.ok("step 300");
    host.ok("seek 200");
    host.ok(&format!("save {good}"));
    host.ok("seek now");
    let later = host.world();
    assert_eq!(printed_state(&run(&["--load", &good, "--ticks", "100"]))["hash"], later["hash"]);

    let bytes = fs::read(&good).unwrap();
    let with = |at: usize| [&bytes[..at], &[!bytes[at]], &bytes[at + 1..]].concat();
    for (contents, cause) in [
        (bytes[..100].to_vec(), "cut short"),
        (with(100), "damaged"),
        (with(8), "newer"),
        (b"a shopping list".to_vec(), "not a Hotshot save"),
    ] {
        fs::write(&bad, contents).unwrap();
        assert_says(&host.error(&format!("load {bad}")), cause);
        assert_eq!(host.world(), later);
    }
    let refused = run(&["--load", &bad]);
    assert_eq!(refused.code, Some(1));
    assert_says(&refused.stderr, &bad.replace(std::path::MAIN_SEPARATOR, "/"));
    assert_says(&host.error(&format!("save {bad}/inside")), "cannot be written");

    let mut other = Host::prebuilt(&["--scene", "classic"]);
    assert_eq!(other.ok(&format!("load {good}"))["tick"], 200);
    other.ok("step 100");
    assert_eq!(other.world()["hash"], later["hash"]);
}

#[test]
fn resume_follows_an_exit_or_a_kill_and_survives_a_damaged_autosave() {
    let (data, library) = (tempfile::tempdir().unwrap(), prebuilt_library());
    let start = || {
        Host::start(repository(), |command| {
            command.args(["--headless", "--paused", "--resume", "--library"]).arg(library);
            command.env("HOTSHOT_HOME", data.path())
        })
    };
    let mut host = start();
    host.ok("step 40");
    assert_says(&host.log(), "no autosave yet");
    let hash = host.world()["hash"].clone();
    assert!(host.close().success());

    let mut host = start();
    assert_eq!(host.world()["hash"], hash);
    host.ok("step 2");
    let stats = host.ok("stats");
    let file = Path::new(stats["autosave"].as_str().unwrap());
    eventually("an autosave", || State::load(file).unwrap().tick() == 42);
    host.kill();
    assert_eq!(start().world()["hash"], stats["hash"]);

    fs::write(file, &fs::read(file).unwrap()[..50]).unwrap();
    let mut host = start();
    assert_eq!(host.world()["tick"], 0);
    assert_says(&host.log(), "autosave.save: this save is cut short");
}

#[test]
fn a_replay_follows_edits_seeks_and_changes_of_scene() {
    let folder = tempfile::tempdir().unwrap();
    let file = place(folder.path(), "a game.replay");
    let mut host = Host::prebuilt(&["--scene", "classic", "--record", &file]);
    host.ok("hold fire left");
    let early = (host.ok("step 20"), host.world()).1;
    for command in ["step 40", "seek 30", "hold menu", "step 1", "hold", "step 50"] {
        host.ok(command);
    }
    host.ok("set Cheats - all_upgrades true");
    host.ok("step 50");
    let end = host.world();
    assert_eq!(end["scene"], "title");
    assert!(host.close().success());

    assert_eq!(printed_state(&run(&["--replay", &file]))["hash"], end["hash"]);
    assert_eq!(printed_state(&run(&["--replay", &file, "--ticks", "20"]))["hash"], early["hash"]);
    let mut host = Host::prebuilt(&["--replay", &file]);
    assert_eq!(host.ok("step 1000")["tick"], end["tick"]);
    assert_eq!(host.event("replay_ended")["diverged"], false);

    assert_says(&run(&["--replay", &file, "--record", &file]).stderr, "would write over");
    let bytes = fs::read(&file).unwrap();
    fs::write(&file, &bytes[..bytes.len() - 200]).unwrap();
    let cut = run(&["--replay", &file]);
    assert!(printed_state(&cut)["tick"].as_u64() < end["tick"].as_u64());
    assert_says(&cut.stderr, "cut short");
}

#[test]
fn a_replay_names_where_new_code_diverges_and_stores_nothing() {
    let (project, folder) = (Scratch::probe(), tempfile::tempdir().unwrap());
    let file = place(folder.path(), "probe.replay");
    let mut host = project.host(&["--headless", "--paused", "--scene", "probe", "--record", &file]);
    for command in ["step 10", "hold fire", "step 10"] {
        host.ok(command);
    }
    assert!(host.close().success());

    let greedy = "use hotshot_api::{Request, Score}; \
                  world.request(Request::Score(Score { points: 5, wave: 1, ticks: 1 })); \
                  world.request(Request::Set(\"volume\".into(), 0.1));";
    project.save_probe(&[("u32::from(input", "2 * u32::from(input"), ("// update", greedy)]);
    let diverged = finish(&project.root, |command| command.args(["--headless", "--replay", &file]));
    assert_eq!(diverged.code, Some(1));
    assert_says(&diverged.stderr, "diverges at tick 11, in Counter.fired");

    let mut host = project.host(&["--headless", "--paused", "--replay", &file]);
    host.ok("step 20");
    assert_eq!(host.skip_to("replay_diverged")["fields"], json!(["Counter.fired"]));
    let home = host.home.path().to_owned();
    let stored = || {
        ["data/headless/scores.toml", "config/headless/options.toml"]
            .map(|file| home.join(file).exists())
    };
    assert_eq!(stored(), [false, false]);
    host.ok("step 1");
    assert_eq!(stored(), [true, true]);
}
