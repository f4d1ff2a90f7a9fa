//! The command line.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Parser, Subcommand};

use crate::package::Template;

const EXAMPLES: &str = "\
Examples:
  hotshot                                    play, and reload gameplay/ at every save
  hotshot --scene classic                    start in the classic scene
  hotshot --scene arcade --seed 7 --ticks 600
                                             print the world after ten seconds
  hotshot --headless --control --paused      take commands on stdin, answer in JSON Lines
  hotshot new my-game                        start a game of your own
  hotshot bundle --out my-game.tar.gz        pack it for a friend
  hotshot bundle --web                       pack it for a browser
  hotshot --web                              edit it live in a browser
  gdb --args hotshot --in-process            debug gameplay";

/// A space shooter whose Rust code is edited while it runs.
#[derive(Debug, Parser)]
#[command(name = "hotshot", version, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub task: Option<Task>,

    /// The folder with gameplay/, assets/ and shaders/ [default: found from here upward]
    #[arg(long, value_name = "DIR", global = true)]
    pub project: Option<PathBuf>,

    /// Start in assets/scenes/NAME.toml [default: the first_scene of assets/game.toml]
    #[arg(long, value_name = "NAME")]
    pub scene: Option<String>,

    /// Seed the random generator [default: 1 when headless or controlled, or else the time]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,

    /// No window and no sound
    #[arg(long)]
    pub headless: bool,

    /// Take commands on stdin, and answer in JSON Lines on stdout
    #[arg(long)]
    pub control: bool,

    /// Do not tick until told; reloads still happen
    #[arg(long)]
    pub paused: bool,

    /// Run N ticks as fast as possible, with no window, print the state and exit
    #[arg(long, value_name = "N")]
    pub ticks: Option<u64>,

    /// Start from this save
    #[arg(long, value_name = "FILE", group = "opening")]
    pub load: Option<PathBuf>,

    /// Start from this project's autosave
    #[arg(long, group = "opening")]
    pub resume: bool,

    /// Play this replay; with --headless alone, as fast as possible, then print the state and exit
    #[arg(long, value_name = "FILE", group = "opening")]
    pub replay: Option<PathBuf>,

    /// Record a replay into this file
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,

    /// Serve the game to a browser, and send it each save [default: 127.0.0.1:8080]
    #[arg(long, value_name = "ADDRESS", num_args = 0..=1, default_missing_value = "")]
    #[arg(conflicts_with_all = ["headless", "control", "paused", "ticks", "opening", "record", "library", "in_process", "tick_limit"])]
    pub web: Option<String>,
    /// Build once, then play without watching
    #[arg(long)]
    pub no_watch: bool,

    /// Find saves by looking, on a file system that sends no events: WSL, network, container
    #[arg(long, conflicts_with = "no_watch")]
    pub poll: bool,

    /// Wait for each save's whole build, rather than running the edited functions ahead of it
    #[arg(long)]
    pub no_preview: bool,

    /// Load and watch this library, built by someone else, in place of building one
    #[arg(long, value_name = "FILE")]
    pub library: Option<PathBuf>,

    /// Call an unoptimised library inside this process, for a debugger
    #[arg(long)]
    pub in_process: bool,

    /// A tick or a frame that takes this long is a hang; `start` may take ten times as long
    #[arg(long, value_name = "SECONDS", default_value = "1.5", value_parser = seconds)]
    pub tick_limit: Duration,

    /// Build gameplay with this cargo profile [default: edit; release under `cargo run --release`]
    #[arg(long, value_name = "NAME", conflicts_with = "library")]
    pub profile: Option<String>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.1..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number of seconds from 0.1 to 86400")
}

/// Something to do other than play.
#[derive(Debug, Subcommand)]
pub enum Task {
    /// Write a project of your own: a game to edit while it runs
    #[command(
        after_help = "Example:\n  hotshot new my-game --template blank && cd my-game && hotshot"
    )]
    New {
        /// A folder that is new or empty
        dir: PathBuf,
        /// The game to start from
        #[arg(long, value_name = "NAME", default_value = "shooter")]
        template: Template,
    },
    /// Bring the project's host/, docs/ and shaders/ up to this release, and keep your changes
    Upgrade,
    /// Pack the project, with your edits, to play with no Rust and no sources
    #[command(after_help = "Example:\n  hotshot bundle --out my-game.tar.gz")]
    Bundle {
        /// The .tar.gz or .zip to write [default: NAME-SYSTEM-CPU.zip in the project; .tar.gz on Linux]
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
        /// Make a zip for a browser, which itch.io or any static site takes as it is
        #[arg(long)]
        web: bool,
    },
}

impl Arguments {
    pub fn has_window(&self) -> bool {
        !self.headless && self.ticks.is_none()
    }

    pub fn watches(&self) -> bool {
        !self.no_watch && self.most_ticks().is_none()
    }

    /// For a run that nobody watches, how many ticks it may take. A replay ends by itself.
    pub fn most_ticks(&self) -> Option<u64> {
        self.ticks.or((self.replay.is_some() && self.headless && !self.control).then_some(u64::MAX))
    }
}
