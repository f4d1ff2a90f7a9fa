//! A game in a browser: what is downloaded, its memory, a tick beside the desktop's release build,
//! and an edit beside a plain build for wasm. It needs Chromium and Rust's wasm target.
//!
//! Both ticks are those of one replay at full speed, with each field's hash checked.
//! To run only some parts, name them after `--`: `sizes`, `ticks` or `edits`.

use std::collections::BTreeMap;
use std::io::Write;
use std::process::Command;
use std::time::{Duration, Instant};

use benchmarks::heading;
use benchmarks::timing::interleave;
use flate2::write::GzEncoder;
use hotshot_harness::{
    Browser, Host, LiveServer, Scratch, StaticServer, web_bundle, with_wasm_target,
};
use serde_json::Value;

const TICKS: u32 = 3600;

fn main() -> anyhow::Result<()> {
    benchmarks::build_host()?;
    let named = Vec::from_iter(std::env::args().skip(1).filter(|it| it != "--bench"));
    let wants = |part: &str| named.is_empty() || named.iter().any(|it| it == part);
    if wants("sizes") {
        heading(&["gzipped", "before the first frame", "in all"]);
        sizes("the shipped game", &web_bundle(&Scratch::game().root))?;
        sizes("the blank template", &web_bundle(&Scratch::template("blank").root))?;
    }
    if wants("ticks") {
        let game = web_bundle(&Scratch::game().root);
        ticks(&mut Browser::start(), &game)?;
    }
    if wants("edits") {
        edits(&mut Browser::start());
    }
    Ok(())
}

fn sizes(name: &str, bundle: &BTreeMap<String, Vec<u8>>) -> anyhow::Result<()> {
    let site: Value = serde_json::from_slice(&bundle["game.json"])?;
    let later = site["later"].as_array().expect("a list");
    let mut sums = [0.0; 2];
    for (file, bytes) in bundle.iter().filter(|(file, _)| !file.to_lowercase().starts_with("licen"))
    {
        let mut packed = GzEncoder::new(Vec::new(), <_>::default());
        packed.write_all(bytes)?;
        sums[usize::from(later.iter().any(|part| part["url"] == *file))] +=
            packed.finish()?.len() as f64 / 1e6;
    }
    println!("| {name} | {:.2} MB | {:.2} MB |", sums[0], sums[0] + sums[1]);
    Ok(())
}

fn ticks(browser: &mut Browser, game: &BTreeMap<String, Vec<u8>>) -> anyhow::Result<()> {
    let (server, folder) = (StaticServer::start(), tempfile::tempdir()?);
    let [long, empty] = [TICKS, 1].map(|ticks| {
        let file = folder.path().join(ticks.to_string());
        let mut host =
            Host::prebuilt(&["--scene", "showdown", "--record", &file.to_string_lossy()]);
        host.ok(&format!("step {ticks}"));
        assert!(host.close().success());
        file
    });
    let host = benchmarks::build("hotshot", &["--release", "--bin", "hotshot"])?;
    let library = benchmarks::build("gameplay", &["--release", "--package", "gameplay"])?;
    let on_desktop = |replay| {
        let (mut command, start) = (Command::new(&host), Instant::now());
        command.current_dir(benchmarks::project()).env("HOTSHOT_HOME", folder.path());
        command.args(["--headless", "--library"]).arg(&library).arg("--replay").arg(replay);
        assert!(command.output().expect("the host").status.success());
        start.elapsed().as_secs_f64() * 1e3
    };
    browser.play(&server.put("game", game));
    // Software GL would take both cores from either side.
    browser.run(&format!(
        "window.replay = bytes({:?}); requestAnimationFrame = (it) => window.frame = it",
        std::fs::read(&long)?
    ));
    let timed = "const start = performance.now(); await hotshot.replay(replay); return performance.now() - start";
    let [desktop, page] = interleave(7, |_, side| match side {
        0 => on_desktop(&long) - on_desktop(&empty),
        _ => browser.run(timed).as_f64().expect("a time"),
    });
    heading(&["ms a tick", "desktop", "Chromium", "ratio"]);
    let [own, other] = [&desktop, &page].map(|it| it.median() / f64::from(TICKS));
    println!("| `showdown` | {own:.3} | {other:.3} | {:.2} |", page.over(&desktop));

    browser.play(&server.put("game", game));
    let mut host = Host::prebuilt(&["--scene", "arcade"]);
    host.ok("set Cheats - autopilot true");
    host.ok(&format!("save {}", empty.display()));
    browser.run(&format!("hotshot.load(bytes({:?}))", std::fs::read(empty)?));
    browser.wait_ticks(TICKS.into());
    let memory = browser.run("return hotshot.stats().memory").as_f64().expect("a number");
    println!("\nAfter a minute of `arcade`: {:.1} MiB of wasm memory", memory / f64::from(1 << 20));
    Ok(())
}

fn edits(browser: &mut Browser) {
    const FILE: &str = "gameplay/src/shoot.rs";
    let project = Scratch::game();
    let (source, mut count) = (project.read(FILE), 0);
    let mut save = || {
        count += 1;
        let edited = source.replace(
            "direction(angle) * speed;",
            &format!("direction(angle) * speed * 1.{count:03};"),
        );
        assert_ne!(edited, source);
        project.write(FILE, edited);
        Instant::now()
    };
    // A copy, so that the server does not see the plain build's saves.
    let plain = tempfile::tempdir().expect("a folder");
    assert!(
        Command::new("cp")
            .arg("-a")
            .arg(project.root.join("."))
            .arg(plain.path())
            .status()
            .expect("cp")
            .success()
    );
    let server = LiveServer::start(&project.root, &[]);
    browser.play(&server.url);
    browser.run("requestAnimationFrame = () => {}");
    let mut turn = |side| {
        std::thread::sleep(Duration::from_millis(500));
        if side == 0 {
            let generation = browser.run("return hotshot.stats().generation");
            let start = save();
            browser.until(&format!("stats.generation > {generation}"));
            return start.elapsed().as_secs_f64() * 1e3;
        }
        let (mut cargo, start) = (Command::new("sh"), Instant::now());
        std::fs::write(plain.path().join(FILE), project.read(FILE)).expect("the copy");
        with_wasm_target(&mut cargo).current_dir(plain.path()).env_remove("CARGO_TARGET_DIR");
        cargo.args([
            "-c",
            "\"$CARGO\" build -qp gameplay --profile edit --target wasm32-unknown-unknown",
        ]);
        assert!(cargo.status().expect("cargo").success());
        start.elapsed().as_secs_f64() * 1e3
    };
    // The plain side builds what the page has just been given, so they take strict turns.
    let rounds = Vec::from_iter((0..10).map(|_| [0, 1].map(&mut turn)).skip(1));
    let [page, built] =
        [0, 1].map(|side| benchmarks::timing::Samples(rounds.iter().map(|it| it[side]).collect()));
    heading(&["ms from a save", "to the running page", "a plain build", "ratio"]);
    println!(
        "| `fn shoot` | {:.0} | {:.0} | {:.2} |",
        page.median(),
        built.median(),
        page.over(&built)
    );
}
