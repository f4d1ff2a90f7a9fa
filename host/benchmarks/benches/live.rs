//! Measures the real binary on the real game: swaps, saved data, and how it plays.
//!
//! `cargo bench --workspace --profile dev --bench live` prints the tables in `docs/performance.md`.
//! It needs Xvfb, xdotool and Mesa.

use std::collections::BTreeMap;
use std::thread::sleep;
use std::time::{Duration, Instant};

use hotshot_harness::{Display, Host, Scratch};

/// Milliseconds, by what was measured.
#[derive(Default)]
struct Samples(BTreeMap<&'static str, Vec<f64>>);

impl Samples {
    fn add(&mut self, what: &'static str, millis: f64) {
        self.0.entry(what).or_default().push(millis);
    }

    fn time<T>(&mut self, what: &'static str, work: impl FnOnce() -> T) -> T {
        // Lets whatever ran before finish tidying up.
        sleep(Duration::from_millis(200));
        let start = Instant::now();
        let result = work();
        self.add(what, start.elapsed().as_secs_f64() * 1e3);
        result
    }

    fn median(&mut self, what: &str) -> f64 {
        let samples = self.0.get_mut(what).expect(what);
        samples.sort_by(f64::total_cmp);
        samples[samples.len() / 2]
    }
}

fn main() {
    benchmarks::build_host().expect("a host");
    let rounds = std::env::var("ROUNDS").map_or(11, |rounds| rounds.parse().expect("ROUNDS"));
    let (project, display) = (Scratch::game(), Display::start());
    swaps(&project, rounds);
    playing(&project, &display);
}

fn windowed(project: &Scratch, display: &Display, scene: &str) -> Host {
    let mut host = Host::start(&project.root, |command| {
        command.args(["--scene", scene]).env("DISPLAY", &display.name)
    });
    host.event("ready");
    display.focus_game();
    host
}

/// Changes that migrate a busy world, and ones that need no compiler.
fn swaps(project: &Scratch, rounds: u32) {
    const MIGRATION: &str = "the swap, with a field added to or removed from `Physics`";
    let mut host = project.play("showdown");
    host.ok("step 900");
    host.screenshot();
    let mut samples = Samples::default();
    let physics = project.read("gameplay/src/physics.rs");
    for round in 0..rounds {
        let added = if round % 2 == 0 { "pub mass: f32, pub angle" } else { "pub angle" };
        project.write("gameplay/src/physics.rs", physics.replace("pub angle", added));
        samples.add(MIGRATION, host.event("reloaded")["steps"]["swap"].as_f64().unwrap());

        for (what, file, ending) in [
            (
                "a saved prefab file, until it is in use",
                "assets/prefabs/enemies.toml",
                format!("\n[extra{round}]\ncapacity = 1\n"),
            ),
            (
                "a saved shader",
                "shaders/quad.frag",
                format!("\nconst float unused{round} = 1.0;\n"),
            ),
            ("a saved sprite, the largest", "assets/sprites/backdrop.png", String::new()),
        ] {
            let bytes = [std::fs::read(project.root.join(file)).unwrap(), ending.into()].concat();
            samples.time(what, || (project.write(file, bytes), host.event("asset_reloaded")));
        }
    }
    println!("| in the busiest arcade fight | median |\n|---|---|");
    for what in samples.0.keys().copied().collect::<Vec<_>>() {
        println!("| {what} | {:.1} ms |", samples.median(what));
    }
    println!();
}

/// Plain `cargo run`, in the window that each scene opens.
fn playing(project: &Scratch, display: &Display) {
    println!(
        "| scene | frames a second | a tick, headless | a tick, beside software GL | effect quality | resident, with the worker |\n|---|---|---|---|---|---|"
    );
    for scene in ["classic", "showdown", "swarm"] {
        let mut host = project.play(scene);
        host.ok("step 600");
        let alone = slowest_tick(&mut host, |host| drop(host.ok("step 60")));
        drop(host);

        let mut host = windowed(project, display, scene);
        host.ok("step 600");
        sleep(Duration::from_secs(3));
        let (before, start) = (host.frames(), Instant::now());
        let beside_gl = slowest_tick(&mut host, |_| sleep(Duration::from_secs(1)));
        let rate = (host.frames() - before) as f64 / start.elapsed().as_secs_f64();
        let stats = host.ok("stats");
        let megabytes = (resident_kilobytes(host.id().into())
            + resident_kilobytes(stats["worker"].as_u64().unwrap()))
            / 1000;
        let quality = stats["quality"].as_f64().unwrap();
        println!(
            "| `{scene}` | {rate:.1} | {alone:.2} ms | {beside_gl:.2} ms | {quality:.2} | {megabytes} MB |"
        );
    }
}

/// The mean tick, in the worst of twelve seconds of play.
fn slowest_tick(host: &mut Host, play_a_second: impl Fn(&mut Host)) -> f64 {
    let mut mean = || {
        play_a_second(host);
        host.ok("stats")["timings"]["tick_millis"].as_f64().unwrap()
    };
    (0..12).map(|_| mean()).fold(0.0, f64::max)
}

fn resident_kilobytes(process: u64) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    let line = status.lines().find(|line| line.starts_with("VmRSS:")).unwrap();
    line.split_whitespace().nth(1).unwrap().parse().unwrap()
}
