//! A project that the released host made, and the files that it wrote, under today's host.
//!
//! Every hash here, and every file in `released/`, came from the released host. None may change.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::harness::{Host, Picture, Scratch, repository};

/// A scene, some ticks of flying and firing with seed 7, and the hash that they lead to.
const PLAYED: [(&str, u32, &str); 5] = [
    ("classic", 600, "2039319f208bb29c"),
    ("title", 600, "a6fb2795bba19c19"),
    ("arcade", 600, "7755bbf86821534b"),
    ("showdown", 600, "fa98d62e64ee6241"),
    ("swarm", 30, "452143ed8214459b"),
];

fn fixture(name: &str) -> PathBuf {
    repository().join("host/tests/e2e/released").join(name)
}

fn play(project: &Scratch, arguments: &[&str]) -> Host {
    let mut host = project.host(&[&["--headless", "--paused", "--seed", "7"], arguments].concat());
    host.event("ready");
    host
}

#[track_caller]
fn hash_after(host: &mut Host, held: &str, ticks: u32) -> Value {
    host.ok(&format!("hold {held}"));
    host.ok(&format!("step {ticks}"));
    host.ok("stats")["hash"].take()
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
    let places = 0..3 * released.pixels.len();
    places
        .map(|at| (at / 3 % released.width, at / 3 / released.width, at % 3))
        .filter(differs)
        .count()
}

#[test]
#[ignore = "needs git's history"]
fn every_scene_plays_to_the_same_state() {
    let project = Scratch::released();
    for (scene, ticks, hash) in PLAYED {
        let mut host = play(&project, &["--scene", scene]);
        assert_eq!(hash_after(&mut host, "thrust left fire", ticks), hash, "{scene}");
    }
}

#[test]
#[ignore = "needs git's history and Mesa"]
fn it_draws_the_same_picture_and_reloads_to_the_same_state() {
    let project = Scratch::released();
    let mut host = play(&project, &["--scene", "classic"]);
    hash_after(&mut host, "thrust left fire", 40);
    assert_eq!(differences(&host.screenshot()), 0);

    project.edit("shaders/quad.frag", &[("picture * tint;", "picture.bgra * tint;")]);
    host.event("asset_reloaded");
    assert!(differences(&host.screenshot()) > 1000, "its own shaders are in use");

    project.edit("gameplay/src/shoot.rs", &[("(angle) * speed;", "(angle) * speed * 0.5;")]);
    host.skip_to("reloaded");
    project.edit("gameplay/src/health.rs", &[("pub hp:", "#[default(5)] pub extra: u8, pub hp:")]);
    assert_eq!(host.skip_to("reloaded")["changes"][0], "Health: added extra = 5");
    assert_eq!(hash_after(&mut host, "right fire", 60), "537c2700e0bcbec9");
}

#[test]
#[ignore = "needs git's history"]
fn its_saves_and_replays_open_whole() {
    let project = Scratch::released();
    let [save, replay] = ["arcade.save", "arcade.replay"].map(fixture);
    let mut host = play(&project, &["--load", save.to_str().unwrap()]);
    assert_eq!(hash_after(&mut host, "", 0), PLAYED[2].2);
    assert_eq!(hash_after(&mut host, "right fire", 300), "d7bed89564f4cdc0");
    drop(host);

    let mut host = play(&project, &["--replay", replay.to_str().unwrap()]);
    assert_eq!(hash_after(&mut host, "", 1000), "b027f46d73c330ee");
    assert_eq!(host.event("replay_ended")["diverged"], false);
}

#[test]
fn its_save_opens_in_todays_game() {
    let mut host = Host::prebuilt(&["--load", fixture("arcade.save").to_str().unwrap()]);
    host.ok("set Loadout - twin 2");
    assert_eq!(host.ok("step 60")["tick"], 660);
    let world = host.world();
    let ship = world["pools"]["Fighter"]["rows"].as_object().unwrap().values().next().unwrap();
    assert_eq!((&ship["bombs"], &ship["loadout"]["twin"]), (&json!(2), &json!(2)));
    assert!(world["tuning"]["Survival"]["rescue_time"].as_f64() > Some(0.0));
}

#[test]
#[ignore = "needs git's history"]
fn its_panics_say_where_though_its_api_crate_does_not() {
    let project = Scratch::released();
    let bad = "_ = glam::Vec2::X[speed as usize]; physics.velocity =";
    project.edit("gameplay/src/shoot.rs", &[("physics.velocity =", bad)]);
    let mut host = play(&project, &["--scene", "classic"]);
    host.ok("hold fire");
    let fault = &host.ok("step 9")["fault"];
    let innermost =
        json!({ "function": "shoot::shoot", "file": "gameplay/src/shoot.rs", "line": 35 });
    assert_eq!((&fault["kind"], &fault["backtrace"][0]), (&json!("panic"), &innermost));
    assert_eq!(fault["backtrace"].as_array().unwrap().last().unwrap()["function"], "update");
}
