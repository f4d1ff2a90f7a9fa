//! The wait after a save, by the wall clock, from the write until the host says that the code runs.
//!
//! In each round the host takes an edit and comes to rest, and then a plain incremental `cargo build`
//! with cargo's default profile builds the same edit. `COPIES=0` leaves out the larger crates, which
//! take minutes to build the first time. It needs Xvfb, xdotool and Mesa.

use std::thread::sleep;
use std::time::{Duration, Instant};

use benchmarks::plot::{self, Line};
use benchmarks::waits::{Plain, SHOOT, Wait, a_struct, headless, millis, one_line, rest};
use benchmarks::{grouped, heading};
use hotshot_harness::{Display, Host, Scratch, setting};

/// How many more copies of the arcade game each crate has.
const COPIES: [usize; 3] = [0, 4, 13];

/// Milliseconds, round by round.
#[derive(Default)]
struct Waits {
    plain: Vec<f64>,
    /// Until the edit runs, previewed or not.
    running: Vec<f64>,
    built: Vec<f64>,
}

fn main() -> anyhow::Result<()> {
    benchmarks::build_host()?;
    let rounds = setting("ROUNDS", 9);
    let mut sizes = Vec::new();
    let chosen = std::env::var("COPIES").ok();
    for copies in
        COPIES.into_iter().filter(|it| chosen.as_ref().is_none_or(|one| *one == it.to_string()))
    {
        let project = Scratch::game_with_copies(copies);
        let files = project.files_under("gameplay/src");
        let lines: usize = files.iter().map(|file| project.read(file).lines().count()).sum();
        let waits =
            measure(&project, &mut headless(&project, "arcade", &[]), rounds, one_line, |_| {});
        if copies == 0 {
            small_crate(&project, &waits, rounds);
        }
        sizes.push((lines, waits));
    }

    heading(&[
        "lines",
        "plain cargo",
        "preview",
        "over plain",
        "over the first",
        "real build",
        "over plain",
    ]);
    for (lines, Waits { plain, running, built }) in &sizes {
        let growth = median(running) / median(&sizes[0].1.running);
        let (lines, early, late) = (grouped(*lines), cells(running, plain), cells(built, plain));
        println!("| {lines} | {:.0} ms | {early} | {growth:.2} | {late} |", median(plain));
    }
    let line = |name, color, of: fn(&Waits) -> &Vec<f64>| {
        let points = sizes.iter().map(|(lines, waits)| (*lines, median(of(waits))));
        Line { name, color, points: points.collect() }
    };
    let lines = [
        line("plain cargo build", "#d9822b", |waits| &waits.plain),
        line("Hotshot's real build", "#8a94a6", |waits| &waits.built),
        line("Hotshot: the edit runs", "#2a7ab9", |waits| &waits.running),
    ];
    if sizes.len() == COPIES.len() {
        let svg = plot::lines("The wait after a one-line edit, by the size of the crate", &lines);
        std::fs::write(benchmarks::project().join("docs/saves.svg"), svg)?;
    }
    Ok(())
}

fn small_crate(project: &Scratch, shoot: &Waits, rounds: u64) {
    heading(&["edit", "until it runs", "over plain"]);
    let row = |what: &str, waits: &Waits| {
        println!("| {what} | {} |", cells(&waits.running, &waits.plain))
    };
    row("one line of `fn shoot`", shoot);
    let off = ["--no-preview"];
    for (what, flags, edit) in [
        ("the same, with `--no-preview`", &off[..], one_line as fn(&str, u64) -> String),
        ("a struct", &[], a_struct),
        ("a struct, with `--no-preview`", &off, a_struct),
    ] {
        row(what, &measure(project, &mut headless(project, "arcade", flags), rounds, edit, |_| {}));
    }

    let (all, previewed) = each_function(project, setting("FUNCTIONS", u64::MAX) as usize);
    for (what, share) in [("median", 0.5), ("90th percentile", 0.9)] {
        let (count, wait) = (all.len(), [percentile(&all, share)]);
        let cells = cells(&wait, &[median(&shoot.plain)]);
        println!("| each of {count} functions ({previewed} previewed): {what} | {cells} |");
    }

    let (structs, previewed) = each_struct(project);
    let count = structs.running.len();
    row(
        &format!("a field added to each of {count} stored structs ({previewed} previewed): median"),
        &structs,
    );
    let mean = |waits: &[f64]| [waits.iter().sum::<f64>() / count as f64];
    println!("| the same: mean | {} |", cells(&mean(&structs.running), &mean(&structs.plain)));

    let display = Display::start();
    let mut host = Host::previewing(&project.root, |command| {
        command.args(["--scene", "arcade"]).env("DISPLAY", &display.name)
    });
    host.event("ready");
    display.focus_game();
    let waits = measure(project, &mut host, rounds, one_line, |host| {
        // The frame being drawn now may be of the old code; the one after it is not.
        let shown = host.frames() + 2;
        while host.frames() < shown {
            sleep(Duration::from_millis(2));
        }
    });
    // Plain cargo is not held to having shared the machine with software GL.
    row("`fn shoot`, until a frame is on screen", &Waits { plain: shoot.plain.clone(), ..waits });

    rest(&mut host);
    let at_rest = frame_rate(&mut host, |_| sleep(Duration::from_secs(3)));
    // A comment at the top moves every line, so that most of the base is compiled again.
    for file in project.files_under("gameplay/src") {
        project.write(&file, format!("// Moved.\n{}", project.read(&file)));
    }
    host.skip_to("reloaded");
    let (start, building) = (Instant::now(), frame_rate(&mut host, Host::await_previews));
    println!(
        "\nFrames a second: {at_rest:.1} at rest, and {building:.1} in the {:.1} s of building a base.",
        start.elapsed().as_secs_f64()
    );
}

fn frame_rate(host: &mut Host, wait: impl Fn(&mut Host)) -> f64 {
    let (frames, start) = (host.frames(), Instant::now());
    wait(host);
    (host.frames() - frames) as f64 / start.elapsed().as_secs_f64()
}

/// Edits `shoot.rs` in each round. The clock runs on through `then`.
fn measure(
    project: &Scratch,
    host: &mut Host,
    rounds: u64,
    edit: fn(&str, u64) -> String,
    then: impl Fn(&mut Host),
) -> Waits {
    let (mut plain, source, mut waits) =
        (Plain::new(project), project.read(SHOOT), Waits::default());
    for round in 1..=rounds {
        let wait = Wait::after(host, || project.write(SHOOT, edit(&source, round)), &then);
        let (plain, has_compiled) = plain.build(host);
        assert!(wait.has_compiled && has_compiled);
        waits.running.push(wait.running);
        waits.built.push(wait.built);
        waits.plain.push(plain);
    }
    project.write(SHOOT, source);
    host.skip_to("reloaded");
    waits
}

/// Adds a field to each component and resource in turn, where that compiles by itself, and leaves
/// it there. Also returns how many were previewed.
fn each_struct(project: &Scratch) -> (Waits, usize) {
    let (mut plain, mut host) = (Plain::new(project), headless(project, "arcade", &[]));
    let (mut waits, mut previewed) = (Waits::default(), 0);
    for file in project.files_under("gameplay/src") {
        let source = project.read(&file);
        let derives = ["Component)]\n", "Resource)]\n"].map(|it| source.match_indices(it));
        let heads = derives
            .into_iter()
            .flatten()
            .filter_map(|(at, _)| source[at..].lines().find(|it| it.contains("struct ")));
        for head in heads.filter(|it| it.starts_with(char::is_alphabetic) && it.ends_with('{')) {
            let before = project.read(&file);
            let save = || {
                project.write(&file, before.replacen(head, &format!("{head} pub spare: u8,"), 1))
            };
            let wait = Wait::after(&mut host, save, |_| {});
            if !wait.has_compiled {
                Wait::after(&mut host, || project.write(&file, &before), |_| {});
                continue;
            }
            waits.running.push(wait.running);
            waits.plain.push(plain.build(&mut host).0);
            previewed += usize::from(wait.is_previewed);
        }
    }
    (waits, previewed)
}

/// Adds a statement to each function in turn. Returns the waits, and how many were previewed. The
/// real build runs beside each preview, and is cut short by the next save.
fn each_function(project: &Scratch, most: usize) -> (Vec<f64>, usize) {
    let (mut host, mut waits, mut previewed) = (headless(project, "arcade", &[]), Vec::new(), 0);
    let is_test =
        |file: &str| ["testing", "whole_game", "balance"].iter().any(|it| file.contains(it));
    rest(&mut host);
    for file in project.files_under("gameplay/src").into_iter().filter(|file| !is_test(file)) {
        let source = project.read(&file);
        let code = source.split("#[cfg(test)]\nmod tests").next().unwrap_or_default();
        let heads = code.match_indices("fn ").filter(|(at, _)| !code[..*at].ends_with("test)]\n"));
        let bodies = heads.filter_map(|(at, _)| Some(at + code[at..].find("{\n")? + 1));
        let edits =
            bodies.map(|at| format!("{}std::hint::black_box(1);{}", &source[..at], &source[at..]));
        let edits: Vec<_> = edits.take(most - waits.len()).collect();
        for text in edits.iter().chain(edits.first().map(|_| &source)) {
            sleep(Duration::from_millis(120));
            host.forget_events();
            let start = Instant::now();
            project.write(&file, text);
            let is_previewed = runs(&mut host);
            if *text != source {
                waits.push(millis(start));
                previewed += usize::from(is_previewed);
            }
        }
    }
    (waits, previewed)
}

/// Waits until a save runs, and says whether it does as a preview.
fn runs(host: &mut Host) -> bool {
    loop {
        let event = host.next_event();
        match event["event"].as_str() {
            Some("build_started" | "waiting") => {}
            Some(name @ ("previewed" | "reloaded")) => return name == "previewed",
            _ => panic!("{event}"),
        }
    }
}

/// The median wait, and the median of its ratios to plain cargo's.
fn cells(waits: &[f64], plain: &[f64]) -> String {
    let ratios: Vec<_> = waits.iter().zip(plain).map(|(wait, plain)| wait / plain).collect();
    format!("{:.0} ms | {:.2}", median(waits), median(&ratios))
}

fn median(samples: &[f64]) -> f64 {
    percentile(samples, 0.5)
}

fn percentile(samples: &[f64], share: f64) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[(sorted.len() as f64 * share) as usize]
}
