//! What the history costs in the real `arcade`, flown by its pilot, early and late in a run.
//!
//! `cargo bench --workspace --profile dev --bench time_travel` measures the build of `cargo run`.

use std::time::Instant;

use hotshot_harness::Scratch;

const FRAME_MILLIS: f64 = 1000.0 / 60.0;

fn main() {
    benchmarks::build_host().expect("a host");
    let project = Scratch::game();
    let mut host = project.host(&["--headless", "--paused", "--no-watch", "--scene", "arcade"]);

    println!("| a minute from | a tick | of a frame | memory | mean seek | worst seek |");
    println!("|---|---|---|---|---|---|");
    for (wave, has_upgrades) in [(1, false), (12, true)] {
        host.ok("restart");
        let cheats = format!(
            r#"{{"autopilot":true,"invulnerable":true,"jump_to_wave":{wave},"all_upgrades":{has_upgrades}}}"#
        );
        host.ok(&format!("set Cheats - . {cheats}"));
        let (mut record, mut megabytes) = (0.0, 0.0);
        for _second in 0..60 {
            host.ok("step 60");
            let history = &host.ok("stats")["history"];
            assert_eq!(history["from"], 0, "the whole minute is kept");
            record += history["record_millis"].as_f64().unwrap() / 60.0;
            megabytes = history["bytes"].as_f64().unwrap() / 1e6;
        }
        // Backward, so that no seek can go on from the last. Each includes its trip through the pipes.
        let seeks = (0..3600).rev().step_by(17).map(|tick| {
            let start = Instant::now();
            host.ok(&format!("seek {tick}"));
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
    assert!(host.close().success());
}
