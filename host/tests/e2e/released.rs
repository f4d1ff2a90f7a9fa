//! Projects that the releases made, and the files that they wrote, under today's host.
//!
//! Every figure here, and every file in `released/`, came from a released host. None may change.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::harness::{Host, Picture, Scratch, assert_says, finish, prebuilt_library, repository};

const SCENES: [(&str, u32); 5] =
    [("classic", 600), ("title", 600), ("arcade", 600), ("showdown", 600), ("swarm", 30)];

/// Each figure is a [`digest`].
struct Release {
    commit: &'static str,
    /// Of [`SCENES`], flown and fired in with seed 7. The save is of `arcade` then.
    scenes: [f64; 5],
    /// After 300 more ticks of the save.
    played_on: f64,
    /// At the replay's end.
    replayed: f64,
}

const FIRST: Release = Release {
    commit: "5e5545d",
    scenes: [6912.018, 20329.852, 16677.921, 144797.718, 72210306.183],
    played_on: 16696.167,
    replayed: 15360.446,
};

const SECOND: Release = Release {
    commit: "96f4bd0",
    scenes: [6912.018, 62758.042, 26174.275, 282909.478, 72210306.183],
    played_on: 29969.281,
    replayed: 30602.588,
};

fn fixture(name: &str) -> PathBuf {
    repository().join("host/tests/e2e/released").join(name)
}

/// Plays, and adds up every number in `Physics`. Unlike the world's hash, that is alike in every release.
#[track_caller]
fn digest(host: &mut Host, held: &str, ticks: u32) -> f64 {
    fn sum(value: &Value) -> f64 {
        match value {
            Value::Array(items) => items.iter().map(sum).sum(),
            Value::Object(fields) => fields.values().map(sum).sum(),
            _ => value.as_f64().unwrap_or(0.0),
        }
    }
    host.ok(&format!("hold {held}"));
    host.ok(&format!("step {ticks}"));
    (sum(&host.world()["pools"]["Physics"]["rows"]) * 1000.0).round() / 1000.0
}

/// How many colours of the released screenshot differ by more than two versions of a driver would.
/// It is kept at a quarter of its size, each pixel the mean of sixteen.
fn differences(screenshot: &Picture) -> usize {
    let released = Picture::read(&fixture("classic.png"));
    assert_eq!((screenshot.width, screenshot.height), (4 * released.width, 4 * released.height));
    let differs = |&(x, y, color): &(usize, usize, usize)| {
        let block = (0..16).map(|at| screenshot.at(4 * x + at % 4, 4 * y + at / 4)[color]);
        (block.map(u32::from).sum::<u32>() / 16).abs_diff(released.at(x, y)[color].into()) > 8
    };
    // The bottom rows hold a line of text that the release did not kern.
    let places = 0..3 * released.width * (released.height - 7);
    places
        .map(|at| (at / 3 % released.width, at / 3 / released.width, at % 3))
        .filter(differs)
        .count()
}

/// A project of the release, which is refused until it is upgraded, and then is as a new one.
fn upgraded(release: &Release, template: &str) -> Scratch {
    let project = Scratch::released(release.commit, template);
    let run = |arguments: &[&str]| finish(&project.root, |it| it.args(arguments));
    for refused in [run(&["--ticks", "1"]), run(&["bundle"])] {
        assert_eq!((refused.code, refused.stderr.lines().count()), (Some(1), 1));
        assert_says(&refused.stderr, "`hotshot upgrade`");
    }
    let read = |root: &Path, parts: &[&str]| -> Vec<_> {
        let names = parts.iter().flat_map(|part| project.files_under(part));
        names.map(|name| (fs::read(root.join(&name)).ok(), name)).collect()
    };
    let own = ["assets", "gameplay", "Cargo.lock"];
    let (before, upgrade) = (read(&project.root, &own), run(&["upgrade"]));
    assert!(upgrade.code == Some(0) && !upgrade.stderr.contains("your"), "{}", upgrade.stderr);
    assert!(read(&project.root, &own) == before);

    let (new, ours) = (tempfile::tempdir().unwrap(), ["docs", "host", "shaders"]);
    finish(repository(), |it| it.arg("new").arg(new.path()).arg("--template=blank"));
    assert!(read(&project.root, &ours) == read(new.path(), &ours));
    assert_says(&run(&["upgrade"]).stderr, "already");
    project
}

fn play(project: &Scratch, arguments: &[&str]) -> Host {
    let mut host = project.host(&[&["--headless", "--paused", "--seed", "7"], arguments].concat());
    host.event("ready");
    host
}

/// Its save and its replay open whole and agree, in a game that `open` starts with some flags.
fn check_files(release: &Release, open: impl Fn(&[&str]) -> Host) {
    let file = |name| fixture(&format!("{}/{name}", release.commit)).display().to_string();
    let mut host = open(&[]);
    assert_eq!(host.ok(&format!("load {}", file("arcade.save")))["changes"], json!([]));
    assert_eq!(digest(&mut host, "", 0), release.scenes[2]);
    assert_eq!(digest(&mut host, "right fire", 300), release.played_on);
    drop(host);

    let mut host = open(&["--replay", &file("arcade.replay")]);
    assert_eq!(digest(&mut host, "", 2000), release.replayed);
    assert_eq!(host.event("replay_ended")["diverged"], false);
}

fn check_shooter(release: &Release) {
    let project = upgraded(release, "");
    for ((scene, ticks), expected) in SCENES.into_iter().zip(release.scenes) {
        let mut host = play(&project, &["--scene", scene]);
        assert_eq!(digest(&mut host, "thrust left fire", ticks), expected, "{scene}");
    }
    check_files(release, |flags| play(&project, flags));

    let mut host = play(&project, &["--scene", "classic"]);
    digest(&mut host, "thrust left fire", 40);
    assert_eq!(differences(&host.screenshot()), 0);
    project.edit("gameplay/src/health.rs", &[("pub hp:", "#[default(5)] pub extra: u8, pub hp:")]);
    assert_eq!(host.skip_to("reloaded")["changes"][0], "Health: added extra = 5");
}

#[test]
#[ignore = "needs git's history and Mesa"]
fn the_first_releases_shooter_is_upgraded_and_plays_as_it_did() {
    check_shooter(&FIRST);
}

#[test]
#[ignore = "needs git's history and Mesa"]
fn the_second_releases_shooter_is_upgraded_and_plays_as_it_did() {
    check_shooter(&SECOND);
}

#[test]
#[ignore = "needs git's history"]
fn the_second_releases_templates_are_upgraded_and_play() {
    drop(play(&upgraded(&SECOND, "host/templates/blank/"), &[]));
    let project = upgraded(&SECOND, "host/templates/platformer/");
    let mut host = play(&project, &[]);
    digest(&mut host, "right", 100);
    assert_eq!(host.world()["resources"]["Progress"]["coins"], 3);
}

#[test]
fn the_first_releases_save_opens_in_todays_game() {
    let mut host = Host::prebuilt(&["--load", fixture("5e5545d/arcade.save").to_str().unwrap()]);
    host.ok("set Loadout - twin 2");
    assert_eq!(host.ok("step 60")["tick"], 660);
    let world = host.world();
    let ship = world["pools"]["Fighter"]["rows"].as_object().unwrap().values().next().unwrap();
    assert_eq!((&ship["bombs"], &ship["loadout"]["twin"]), (&json!(2), &json!(2)));
    assert!(world["tuning"]["Survival"]["rescue_time"].as_f64() > Some(0.0));
}

#[test]
fn the_second_releases_files_open_in_todays_game() {
    check_files(&SECOND, Host::prebuilt);

    let (home, library) = (tempfile::tempdir().unwrap(), prebuilt_library());
    let data = home.path().join("data");
    fs::create_dir(&data).unwrap();
    for name in ["persistent.save", "scores.toml"] {
        fs::copy(fixture("96f4bd0").join(name), data.join(name)).unwrap();
    }
    let mut host = Host::start(repository(), |it| {
        it.env("HOTSHOT_HOME", home.path())
            .args(["--headless", "--paused", "--library"])
            .arg(library)
    });
    let resources = &host.world()["resources"];
    let score = json!({ "points": 3165, "wave": 1, "ticks": 1392 });
    assert_eq!(resources["Records"]["best"][0]["score"], score);
    assert_eq!(resources["Practice"]["steps"][0], json!([40, 40, 0, 0, 30, 0, 0]));
    assert!(!host.log().contains("warning"), "{}", host.log());
}
