//! What the history costs in the real `arcade`, flown by its pilot, early and late in a run.
//!
//! `cargo bench --workspace --profile dev --bench time_travel` measures the build of `cargo run`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::Value;

const FRAME_MILLIS: f64 = 1000.0 / 60.0;

fn main() {
    let home = tempfile::tempdir().unwrap();
    let mut host = Command::new(env!("CARGO_BIN_EXE_hotshot"))
        .args(["--headless", "--control", "--paused", "--no-watch", "--scene", "arcade"])
        .envs([("XDG_DATA_HOME", home.path()), ("XDG_CONFIG_HOME", home.path())])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(host.stdout.take().unwrap()).lines();
    let mut ask = |command: &str| {
        writeln!(host.stdin.as_ref().unwrap(), "{command}").unwrap();
        let mut values = lines.by_ref().map(|line| line.unwrap().parse::<Value>().unwrap());
        let reply = values.find(|value| value["reply"].is_string()).expect("a reply");
        assert_eq!(reply["ok"], true, "{reply}");
        reply
    };

    println!("| a minute from | a tick | of a frame | memory | mean seek | worst seek |");
    println!("|---|---|---|---|---|---|");
    for (wave, has_upgrades) in [(1, false), (12, true)] {
        ask("restart");
        let cheats = format!(
            r#"{{"autopilot":true,"invulnerable":true,"jump_to_wave":{wave},"all_upgrades":{has_upgrades}}}"#
        );
        ask(&format!("set Cheats - . {cheats}"));
        let (mut record, mut megabytes) = (0.0, 0.0);
        for _second in 0..60 {
            ask("step 60");
            let history = &ask("stats")["history"];
            assert_eq!(history["from"], 0, "the whole minute is kept");
            record += history["record_millis"].as_f64().unwrap() / 60.0;
            megabytes = history["bytes"].as_f64().unwrap() / 1e6;
        }
        // Backward, so that no seek can go on from the last. Each includes its trip through the pipes.
        let seeks = (0..3600).rev().step_by(17).map(|tick| {
            let start = Instant::now();
            ask(&format!("seek {tick}"));
            start.elapsed().as_secs_f64() * 1e3
        });
        let seeks: Vec<f64> = seeks.collect();
        let mean = seeks.iter().sum::<f64>() / seeks.len() as f64;
        let worst = seeks.into_iter().fold(0.0, f64::max);
        let share = 100.0 * record / FRAME_MILLIS;
        println!(
            "| wave {wave} | {record:.3} ms | {share:.1}% | {megabytes:.1} MB | {mean:.1} ms | {worst:.1} ms |"
        );
    }
    assert!(host.wait().unwrap().success());
}
