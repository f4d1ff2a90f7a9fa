//! The wait that a user feels: the mean over a whole run of saves, beside plain cargo's for the same.
//!
//! A wait ends when the code runs, or with a typo when its error is shown. The host comes to rest
//! between saves. `RUN=written` or `RUN=history` plays only one; the second needs git's history.

mod history;
mod written;

use benchmarks::heading;
use benchmarks::waits::{Plain, Wait, headless};
use hotshot_harness::Scratch;

pub struct Save {
    title: String,
    compiles: bool,
    /// Each one's path and whole text, which is empty if it is deleted.
    files: Vec<(String, String)>,
}

/// A save, its wait, and plain cargo's in milliseconds.
type Row = (Save, Wait, f64);

fn main() -> anyhow::Result<()> {
    benchmarks::build_host()?;
    let wants = |name| std::env::var("RUN").map_or(true, |chosen| chosen == name);
    let mut runs = Vec::new();
    if wants("written") {
        // The first build of a dependency is no reload, so both sides have it behind them.
        let project = Scratch::template("blank");
        let saves = written::saves(&project);
        let manifests =
            saves.iter().flat_map(|it| &it.files).filter(|it| it.0.ends_with("Cargo.toml"));
        manifests.for_each(|(file, text)| project.write(file, text));
        play(&project, "main", Vec::new());
        drop(project);
        runs.push((
            "the blank template grows into a game",
            play(&Scratch::template("blank"), "main", saves),
        ));
    }
    if wants("history") {
        let (project, mut rows) = (Scratch::game(), Vec::new());
        for commit in history::commits() {
            history::check_out_before(&project, &commit);
            let saves = history::saves(&project, &commit);
            history::check_out_before(&project, &commit);
            rows.extend(play(&project, "classic", saves));
        }
        runs.push(("the shipped game's history", rows));
    }

    heading(&[
        "run",
        "saves",
        "typos",
        "of the others, previewed",
        "median",
        "mean",
        "plain cargo's",
        "over plain",
    ]);
    for (name, rows) in &runs {
        let count = |is_so: fn(&Row) -> bool| rows.iter().filter(|row| is_so(row)).count();
        let (typos, previewed) =
            (count(|row| !row.0.compiles), count(|row| row.0.compiles && row.1.is_previewed));
        let share = 100.0 * previewed as f64 / (rows.len() - typos) as f64;
        let mean = |of: fn(&Row) -> f64| rows.iter().map(of).sum::<f64>() / rows.len() as f64;
        let (ours, plain) = (mean(|row| row.1.running), mean(|row| row.2));
        let median =
            benchmarks::timing::Samples(rows.iter().map(|row| row.1.running).collect()).median();
        println!(
            "| {name} | {} | {typos} | {previewed} ({share:.0}%) | {median:.0} ms | {ours:.0} ms | {plain:.0} ms | {:.2} |",
            rows.len(),
            ours / plain
        );
    }
    Ok(())
}

fn put(project: &Scratch, file: &str, text: &str) {
    match text {
        "" => std::fs::remove_file(project.root.join(file)).unwrap(),
        _ => project.write(file, text),
    }
}

fn play(project: &Scratch, scene: &str, saves: Vec<Save>) -> Vec<Row> {
    let (mut plain, mut host) = (Plain::new(project), headless(project, scene, &[]));
    heading(&["save", "until it runs", "until it is built", "plain cargo", "why it waited"]);
    let play = |save: Save| {
        let (data, code): (Vec<_>, Vec<_>) =
            save.files.iter().partition(|it| it.0.starts_with("assets"));
        let write = |files: &[&(String, String)]| {
            files.iter().for_each(|(file, text)| put(project, file, text))
        };
        let wait = Wait::after(&mut host, || write(&code), |_| {});
        let (plain, compiled) = plain.build(&mut host);
        assert_eq!([wait.has_compiled, compiled], [save.compiles; 2], "{}", save.title);
        write(&data);
        host.ok("step 20");
        let Wait { running, built, reason, .. } = &wait;
        println!("| {} | {running:.0} | {built:.0} | {plain:.0} | {reason} |", save.title);
        (save, wait, plain)
    };
    saves.into_iter().map(play).collect()
}
