//! The CPU that a paused game and a covered one use, the worker included. It needs Linux, and
//! an X server with no window manager, where a second window opens exactly over the first.

use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::Context;
use benchmarks::{heading, project};
use tempfile::TempDir;

fn main() -> anyhow::Result<()> {
    let host = benchmarks::build("hotshot", &["--bin", "hotshot"])?;
    heading(&["`cargo run`", "share of a core", "ticks run", "target"]);
    for scene in ["arcade", "swarm"] {
        Game::start(&host, &["--scene", scene, "--paused"])?
            .report(&format!("`{scene}`, paused"))?;
    }
    for scene in ["classic", "arcade", "title"] {
        let mut game = Game::start(&host, &["--scene", scene])?;
        let _cover = Game::start(&host, &["--scene", "classic", "--paused", "--no-watch"])?;
        game.report(&format!("`{scene}`, covered"))?;
    }
    Ok(())
}

struct Game {
    child: Child,
    output: Lines<BufReader<ChildStdout>>,
    /// Keeps its autosaves away from the player's own.
    _home: TempDir,
}

impl Game {
    fn start(host: &Path, arguments: &[&str]) -> anyhow::Result<Self> {
        let mut command = Command::new(host);
        command.arg("--control").args(arguments).current_dir(project());
        let home = tempfile::tempdir()?;
        for folder in ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"] {
            command.env(folder, home.path());
        }
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let output = BufReader::new(child.stdout.take().context("no stdout")?).lines();
        let mut game = Self { child, output, _home: home };
        game.stat("tick")?;
        Ok(game)
    }

    /// A command waits for the first build, so this does too.
    fn stat(&mut self, name: &str) -> anyhow::Result<u64> {
        writeln!(self.child.stdin.as_ref().context("no stdin")?, "stats")?;
        loop {
            let line = self.output.next().context("the game ended")??;
            let line: serde_json::Value = serde_json::from_str(&line)?;
            if line["reply"] == "stats" {
                return line[name].as_u64().with_context(|| format!("no {name} in {line}"));
            }
        }
    }

    fn report(&mut self, name: &str) -> anyhow::Result<()> {
        let processes = [self.child.id().into(), self.stat("worker")?];
        let first = self.stat("tick")?;
        // Long enough for software GL to finish the last frame.
        std::thread::sleep(Duration::from_secs(3));
        let (start, before) = (Instant::now(), cpu_nanos(processes)?);
        std::thread::sleep(Duration::from_secs(3));
        let used = cpu_nanos(processes)?.saturating_sub(before);
        let percent = 100.0 * used as f64 / start.elapsed().as_nanos() as f64;
        println!("| {name} | {percent:.2}% | {} | 2% |", self.stat("tick")? - first);
        Ok(())
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        // This closes its input first, at which it quits.
        self.child.wait().ok();
    }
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
