//! How long `why` and `when` take with two minutes of the real `arcade`, flown by its pilot.
//!
//! `cargo bench --workspace --profile dev --bench why` measures the build of `cargo run`.

use std::time::Instant;

use benchmarks::timing::Samples;
use hotshot_harness::{Display, Host, Scratch};
use serde_json::Value;

const TICKS: u64 = 120 * 60;
const ROUNDS: usize = 9;

fn timed(host: &mut Host, question: &str) -> (f64, Value) {
    let start = Instant::now();
    let reply = host.ok(question);
    (start.elapsed().as_secs_f64() * 1e3, reply)
}

/// Plays two minutes, and returns the player's handle.
fn play(host: &mut Host) -> String {
    host.ok(r#"set Cheats - . {"autopilot":true,"invulnerable":true,"jump_to_wave":8,"all_upgrades":true}"#);
    host.ok(&format!("step {TICKS}"));
    assert_eq!(host.ok("stats")["history"]["from"], 0, "both minutes are kept");
    let state = host.world();
    state["pools"]["Fighter"]["rows"].as_object().unwrap().keys().next().unwrap().clone()
}

fn main() {
    benchmarks::build_host().expect("a host");
    let (project, display) = (Scratch::game(), Display::start());
    let mut host = Host::start(&project.root, |it| {
        it.args(["--paused", "--scene", "arcade"]).env("DISPLAY", &display.name)
    });
    let player = play(&mut host);
    let recent = format!("why Physics {player} position");

    // While it plays, so that the window has something to draw.
    let frames_a_second = |host: &mut Host, work: &dyn Fn(&mut Host)| {
        let (start, before) = (Instant::now(), host.frames());
        work(host);
        (host.frames() - before) as f64 / start.elapsed().as_secs_f64()
    };
    host.ok("resume");
    let unasked =
        frames_a_second(&mut host, &|_| std::thread::sleep(std::time::Duration::from_secs(1)));
    let start = Instant::now();
    let asked = frames_a_second(&mut host, &|host| drop(host.ok(&recent)));
    let first = start.elapsed().as_secs_f64() * 1e3;
    host.ok("pause");
    host.ok("restart");
    let player = play(&mut host);

    benchmarks::heading(&["question", "median", "worst", "tick", "writes"]);
    println!("| the first after a save, which builds the code again | {first:.0} ms | | | |");
    for (name, question) in [
        ("`why`, of the last tick", format!("why Physics {player} position")),
        ("`why`, two minutes back", format!("why {player}")),
        ("`when`, never", format!("when last Physics {player} position non_finite")),
    ] {
        let (times, replies): (Vec<_>, Vec<_>) =
            (0..ROUNDS).map(|_| timed(&mut host, &question)).unzip();
        let (times, tick) = (Samples(times), &replies[0]["tick"]);
        let writes = replies[0]["writes"].as_array().map_or(0, Vec::len);
        println!(
            "| {name} | {:.0} ms | {:.0} ms | {tick} | {writes} |",
            times.median(),
            times.quantile(0.99)
        );
    }
    println!(
        "\nThe window drew {asked:.0} frames a second during the first, and {unasked:.0} unasked."
    );
    assert!(host.close().success());
}
