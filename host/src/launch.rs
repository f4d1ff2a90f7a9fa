//! Start-up: from the command line to a running game.

use std::env;
use std::path::Path;
use std::process::ExitCode;
use std::sync::mpsc;
use std::time::SystemTime;

use anyhow::{Context, ensure};
use clap::Parser;
use hotshot_render::Art;
use hotshot_world::{Disk, GameFile};

use crate::app::{App, Message, Options};
use crate::build::{Origin, Watch, wrap_compiler};
use crate::cli::{Arguments, Task};
use crate::display::screen::Offscreen;
use crate::display::{Stage, window};
use crate::library::{Limits, output, worker};
use crate::package::{self, ReadyGame};
use crate::player::Opening;
use crate::project::Project;
use crate::{logger, platform};

const NO_PROJECT: &str = "there is no Hotshot project here or further up; go to one, pass \
                          --project DIR, or make one with `hotshot new DIR`";

/// Runs the program.
pub fn main() -> ExitCode {
    platform::join_console();
    logger::install();
    // The same binary is also cargo's compiler wrapper, and the worker.
    let outcome = wrap_compiler().unwrap_or_else(|| {
        match env::args_os().skip(1).collect::<Vec<_>>().as_slice() {
            [flag, library, block, host] if flag == worker::FLAG => {
                worker::serve(library.as_ref(), block.as_ref(), host.to_string_lossy().parse()?)
            }
            _ => run(&Arguments::parse()),
        }
        .map(|()| ExitCode::SUCCESS)
    });
    output::flush();
    outcome.unwrap_or_else(|error| {
        log::error!("{error:#}");
        platform::show_unseen_error(&format!("{error:#}"));
        ExitCode::FAILURE
    })
}

fn run(arguments: &Arguments) -> anyhow::Result<()> {
    match &arguments.task {
        None => arguments.web.as_ref().map_or_else(|| play(arguments), |it| serve(arguments, it)),
        Some(Task::New { dir, template }) => package::new_project(dir, *template),
        Some(Task::Upgrade) => {
            package::upgrade(&find_project(arguments)?.context(NO_PROJECT)?.root)
        }
        Some(Task::Bundle { out, web }) => {
            let bundle = if *web { package::web::bundle } else { package::bundle };
            bundle(&find_project(arguments)?.context(NO_PROJECT)?, out.as_deref())
        }
    }
}

fn serve(arguments: &Arguments, address: &str) -> anyhow::Result<()> {
    let serving = package::web::Serving {
        address: address.to_owned(),
        scene: arguments.scene.clone(),
        seed: arguments.seed,
        profile: arguments.profile.clone().unwrap_or("edit".to_owned()),
        watch: Watch::of(arguments.watches(), arguments.poll),
    };
    package::web::serve(&find_project(arguments)?.context(NO_PROJECT)?, serving)
}

fn find_project(arguments: &Arguments) -> anyhow::Result<Option<Project>> {
    match &arguments.project {
        Some(folder) => Project::at(folder).map(Some),
        None => env::current_dir().ok().and_then(|here| Project::around(&here)).transpose(),
    }
}

/// A bundle plays its own game wherever it is started, and an installed host outside a project.
fn find_game(arguments: &Arguments) -> anyhow::Result<(Project, Option<ReadyGame>)> {
    let ready = match ReadyGame::bundled().filter(|_| arguments.project.is_none()) {
        Some(bundled) => bundled,
        None => match find_project(arguments)? {
            Some(project) => return Ok((project, None)),
            None => ReadyGame::carried().context(NO_PROJECT)??,
        },
    };
    Ok((ready.project()?, Some(ready)))
}

fn play(arguments: &Arguments) -> anyhow::Result<()> {
    let (project, ready) = find_game(arguments)?;
    if arguments.library.is_none() {
        package::check_release(&project.root)?;
    }
    let ready_library =
        ready.as_ref().filter(|_| arguments.library.is_none()).map(ReadyGame::library);
    let watch = arguments.watches() && ready_library.is_none();
    let (art, problems) = Art::load(&Disk::new(&project.root));
    // A picture can be mended while the game runs, but nothing is drawn without shaders and fonts.
    let can_wait = |file: &Path| art.can_draw() && (watch || !Art::is_plain_sprite(file));
    if let Some(problem) = problems.iter().find(|problem| !can_wait(&problem.file)) {
        return Err(problem.clone().into());
    }

    let opening = opening(arguments, &project)?;
    // A save's own scene is started first, for what `start` asks of the host, such as its music.
    let saved_scene = opening.world().map(|(_, state)| &state.blueprint().scene);
    let scene = saved_scene.filter(|scene| project.check_scene(scene).is_ok());
    let game = GameFile::read(&Disk::new(&project.root))?;
    let scene = scene
        .or(arguments.scene.as_ref())
        .cloned()
        .unwrap_or_else(|| game.opening_scene(&Disk::new(&project.root)));
    project.check_scene(&scene)?;

    let options = Options {
        origin: ready_library.map_or_else(|| origin(arguments), |it| Ok(Origin::File(it)))?,
        project,
        game,
        scene,
        opening,
        bad_sprites: problems,
        record: arguments.record.clone(),
        seed: arguments.seed.unwrap_or_else(|| default_seed(arguments)),
        control: arguments.control,
        paused: arguments.paused,
        ticks: arguments.most_ticks(),
        watch,
        poll: arguments.poll,
        is_shipped: ready.is_some(),
        isolate: watch && !arguments.in_process,
        // Each preview needs a process of its own, in which its base is as good as new.
        previews: watch && !arguments.in_process && !arguments.no_preview,
        limits: Limits { tick: arguments.tick_limit },
    };
    let (sender, inbox) = mpsc::channel();
    if !arguments.has_window() {
        let stage = Stage::Headless(Box::new(Offscreen::new(&art)));
        return App::new(options, art, stage, &sender)?.run(&inbox);
    }
    let events = sender.clone();
    window::run(
        art.clone(),
        options.game.view_of(&Disk::new(&options.project.root), &options.scene),
        move |event| drop(events.send(Message::Window(event))),
        move |window| App::new(options, art, Stage::Window(window), &sender)?.run(&inbox),
    )
}

fn opening(arguments: &Arguments, project: &Project) -> anyhow::Result<Opening> {
    let opening = match (&arguments.load, &arguments.replay) {
        (Some(save), _) => Opening::save(save)?,
        (_, Some(replay)) => Opening::replay(replay)?,
        _ if arguments.resume => Opening::autosave(&project.identity, arguments.has_window()),
        _ => Opening::Fresh,
    };
    if let (Some((read, _)), Some(written)) = (opening.world(), &arguments.record) {
        let is_same = written.canonicalize().ok() == Some(read.canonicalize()?);
        ensure!(!is_same, "--record would write over {}; choose another file", read.display());
    }
    Ok(opening)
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
