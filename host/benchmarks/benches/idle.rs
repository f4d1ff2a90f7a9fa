//! The CPU that a paused game and a covered one use, the worker included. It needs Linux and Xvfb,
//! where no window manager keeps a second window from opening exactly over the first.

use std::time::{Duration, Instant};

use benchmarks::heading;
use hotshot_harness::{Display, Host, Scratch};

fn main() -> anyhow::Result<()> {
    benchmarks::build_host()?;
    let (project, display) = (Scratch::game(), Display::start());
    let start = |arguments: &[&str]| {
        let mut host =
            Host::start(&project.root, |it| it.args(arguments).env("DISPLAY", &display.name));
        host.event("ready");
        host
    };
    heading(&["`cargo run`", "share of a core", "ticks run"]);
    for scene in ["arcade", "swarm"] {
        report(&mut start(&["--scene", scene, "--paused"]), &format!("`{scene}`, paused"))?;
    }
    for scene in ["classic", "arcade", "title"] {
        let mut game = start(&["--scene", scene]);
        let _cover = start(&["--scene", "classic", "--paused", "--no-watch"]);
        report(&mut game, &format!("`{scene}`, covered"))?;
    }
    Ok(())
}

fn report(host: &mut Host, name: &str) -> anyhow::Result<()> {
    let stat = |host: &mut Host, name: &str| host.ok("stats")[name].as_u64().expect(name);
    let (processes, first) = ([host.id().into(), stat(host, "worker")], stat(host, "tick"));
    // Long enough for software GL to finish the last frame.
    std::thread::sleep(Duration::from_secs(3));
    let (start, before) = (Instant::now(), cpu_nanos(processes)?);
    std::thread::sleep(Duration::from_secs(3));
    let used = cpu_nanos(processes)?.saturating_sub(before);
    let percent = 100.0 * used as f64 / start.elapsed().as_nanos() as f64;
    println!("| {name} | {percent:.2}% | {} |", stat(host, "tick") - first);
    Ok(())
}

/// The time that the threads of these processes have run for.
fn cpu_nanos(processes: [u64; 2]) -> anyhow::Result<u64> {
    let mut total = 0;
    for process in processes {
        for thread in std::fs::read_dir(format!("/proc/{process}/task"))? {
            let times = std::fs::read_to_string(thread?.path().join("schedstat"))?;
            total += times.split(' ').next().unwrap_or_default().parse::<u64>()?;
        }
    }
    Ok(total)
}
