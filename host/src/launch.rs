//! Start-up: from the command line to a running game.

use std::env;
use std::path::Path;
use std::process::ExitCode;
use std::sync::mpsc;
use std::time::SystemTime;

use anyhow::{Context, ensure};
use clap::Parser;

use crate::cli::Arguments;
use crate::game::{Game, Message, Options, Stage};
use crate::library::worker;
use crate::project::Project;
use crate::reload::{Origin, recipe};
use crate::render::{Art, Offscreen};
use crate::{logger, platform, window};

/// Runs the program.
pub fn main() -> ExitCode {
    logger::install();
    // The same binary is also cargo's compiler wrapper, and the worker.
    let outcome = recipe::wrap_compiler().unwrap_or_else(|| {
        match env::args_os().skip(1).collect::<Vec<_>>().as_slice() {
            [flag, library, block, host] if flag == worker::FLAG => {
                worker::serve(library.as_ref(), block.as_ref(), host.to_string_lossy().parse()?)
            }
            _ => play(&Arguments::parse()),
        }
        .map(|()| ExitCode::SUCCESS)
    });
    outcome.unwrap_or_else(|error| {
        log::error!("{error:#}");
        ExitCode::FAILURE
    })
}

fn play(arguments: &Arguments) -> anyhow::Result<()> {
    let project = match &arguments.project {
        Some(folder) => Project::at(folder)?,
        None => Project::around(&env::current_dir()?).context(
            "there is no Hotshot project here or further up; go to one, or pass --project DIR",
        )??,
    };
    project.check_scene(&arguments.scene)?;
    let (art, problems) = Art::load(&project.root);
    if let Some(problem) = problems.into_iter().next() {
        return Err(problem.into());
    }

    let options = Options {
        origin: origin(arguments)?,
        project,
        scene: arguments.scene.clone(),
        seed: arguments.seed.unwrap_or_else(|| default_seed(arguments)),
        control: arguments.control,
        paused: arguments.paused,
        ticks: arguments.ticks,
        watch: arguments.watches(),
        isolate: arguments.watches() && !arguments.in_process,
    };
    let (sender, inbox) = mpsc::channel();
    if !arguments.has_window() {
        let stage = Stage::Headless(Box::new(Offscreen::new(&art)));
        return Game::new(options, art, stage, &sender)?.run(&inbox);
    }
    let events = sender.clone();
    window::run(
        art.clone(),
        move |event| drop(events.send(Message::Window(event))),
        move |window| Game::new(options, art, Stage::Window(window), &sender)?.run(&inbox),
    )
}

fn origin(arguments: &Arguments) -> anyhow::Result<Origin> {
    if let Some(library) = &arguments.library {
        // The folder is resolved and the file is not: it may be a link that is about to be replaced.
        let library = std::path::absolute(library)?;
        ensure!(library.is_file(), "there is no library at {}; build it first", library.display());
        let folder = platform::real_path(library.parent().unwrap_or(&library))?;
        return Ok(Origin::File(folder.join(library.file_name().unwrap_or_default())));
    }
    // An installed host is a release build too, but whoever runs it in a project wants quick builds.
    let host = env::current_exe().unwrap_or_default();
    let in_release_folder =
        host.parent().and_then(Path::file_name).is_some_and(|name| name == "release");
    Ok(Origin::Cargo(match &arguments.profile {
        Some(profile) => profile.clone(),
        None if arguments.in_process => "debugger".to_owned(),
        None if in_release_folder => "release".to_owned(),
        None => "edit".to_owned(),
    }))
}

/// A player wants a new game each time, and a script the same one.
fn default_seed(arguments: &Arguments) -> u64 {
    if arguments.has_window() && !arguments.control {
        SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
    } else {
        1
    }
}
