//! Plays a bundle for a moment, before anyone else has to.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use anyhow::{Context, bail, ensure};
use hotshot_world::{Catalog, Disk};
use serde_json::Value;

use crate::display::screen::Offscreen;
use crate::platform::Home;

const PATIENCE: Duration = Duration::from_secs(60);

/// Tries each scene of the game in a folder, which `program` plays given these `arguments`.
pub fn play_scenes(program: &Path, arguments: &[&OsStr], game: &Path) -> anyhow::Result<()> {
    // A machine with no GL can still make a bundle.
    let gl = Offscreen::check_gl();
    for scene in Catalog::scene_names(&Disk::new(game)) {
        log::info!("trying the scene {scene}");
        play(Command::new(program).args(arguments), &scene, gl.is_ok())
            .with_context(|| format!("no bundle was written, because `{scene}` does not play"))?;
    }
    gl.unwrap_or_else(|cause| log::warn!("the shaders have not been tried: {cause:#}"));
    Ok(())
}

/// Runs a second of the scene, with a home folder of its own, and if it `draws`, a frame of it.
fn play(game: &mut Command, scene: &str, draws: bool) -> anyhow::Result<()> {
    let home = tempfile::tempdir()?;
    let [commands, replies, log] = ["commands", "replies", "log"].map(|it| home.path().join(it));
    fs::write(&commands, if draws { "step 60\nscreenshot frame.png\n" } else { "step 60\n" })?;
    game.current_dir(home.path()).args(["--headless", "--control", "--paused"]);
    game.arg(format!("--scene={scene}")).env(Home::VARIABLE, home.path());
    game.stdin(File::open(commands)?).stdout(File::create(&replies)?).stderr(File::create(&log)?);
    let status = finish(game)?;

    for line in fs::read_to_string(replies)?.lines() {
        if let Some(complaint) = complaint(&serde_json::from_str(line)?) {
            bail!("{complaint}");
        }
    }
    let log = String::from_utf8_lossy(&fs::read(log)?).into_owned();
    ensure!(status.success(), "{} ({status})", log.trim().trim_start_matches("error: "));
    Ok(())
}

fn finish(game: &mut Command) -> anyhow::Result<ExitStatus> {
    let (mut game, start) = (game.spawn().context("cannot start the host")?, Instant::now());
    while start.elapsed() < PATIENCE {
        if let Some(status) = game.try_wait()? {
            return Ok(status);
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    game.kill().and_then(|()| game.wait())?;
    bail!("its first second took over {} seconds", PATIENCE.as_secs())
}

/// What is wrong, if this line of the control protocol says that something is.
fn complaint(line: &Value) -> Option<&str> {
    if line["event"] == "fault" {
        return line["message"].as_str();
    }
    line["error"].as_str().filter(|_| line["unused"] != true)
}
