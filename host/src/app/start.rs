//! How a run starts: its parts are made at once, and its files opened when the first library runs.

use std::sync::Arc;
use std::sync::mpsc::Sender;

use hotshot_play::Session;
use hotshot_render::Art;
use hotshot_world::{Catalog, Disk, Loader, Recorder, Recording, Setup, clear_half_written};

use super::{App, Assets, Game, Message, Options, Reloads, interrupt, now, sender};
use crate::display::{Display, Stage};
use crate::platform;
use crate::player::{Autosave, DiskStorage, Folders, Opening, pads};
use crate::tools::control::{self, Console};
use crate::tools::locator::Locator;

impl App {
    /// Reads the assets and starts the first build. Other threads will report to `inbox`.
    pub fn new(
        mut options: Options,
        art: Art,
        stage: Stage,
        inbox: &Sender<Message>,
    ) -> anyhow::Result<Self> {
        let (project, has_window) = (options.project.clone(), stage.window().is_some());
        let mut console = Console::new(options.control)?;
        let (display, bad_sounds) = Display::new(&project.root, art, stage);
        listen(&options, has_window, inbox)?;
        let (reloads, block) = Reloads::start(&options, inbox)?;

        let data = Catalog::FOLDERS.map(|folder| project.root.join(folder));
        data.iter().chain([&project.root]).for_each(|folder| clear_half_written(folder));
        let storage = DiskStorage::open(&project.identity, &options.game, has_window);
        let keeps_history = options.watch || options.control && options.ticks.is_none();
        let setup = Setup {
            scene: options.scene.clone(),
            seed: options.seed,
            recording: if keeps_history { Recording::Auto } else { Recording::Off },
            checks_numbers: options.watch,
            stopwatch: now,
            ..Setup::default()
        };
        let files = Arc::new(Disk::new(&project.root));
        let mut session = Session::open(files, Arc::new(storage), block, setup)?;
        if options.is_shipped {
            session.player.controls.ship();
        }
        if options.paused {
            session.simulation.run.pause();
        }
        if Folders::of_run(has_window).is_none() {
            console.status.warn(format!("nothing will be kept: {}", Folders::NO_HOME));
        }
        console.build_started();

        let problems = std::mem::take(&mut options.bad_sprites).into_iter().chain(bad_sounds);
        let locator = Locator::new(reloads.folder(), options.limits);
        let mut game = Game::new(options, session, console, display, locator, inbox);
        let assets = Assets::new(&mut game, problems);
        game.tell_news();
        Ok(Self {
            game,
            assets,
            clock: <_>::default(),
            autosave: None,
            lines: <_>::default(),
            awaited: None,
            reloads,
        })
    }

    /// Does what the command line asked for, once the first library runs.
    pub(super) fn open_files(&mut self) -> Result<(), String> {
        let (game, mut resumed) = (&mut self.game, None);
        let start_afresh = |game: &mut Game, cause| {
            game.console.status.warn(format!("cannot resume: {cause}; starting the scene afresh"));
        };
        match std::mem::take(&mut game.options.opening) {
            Opening::Fresh => {}
            Opening::NotResumed(cause) => start_afresh(game, cause),
            Opening::Autosave(file, world) => match game.load(&file, &world, Loader::Resuming) {
                Ok(()) => resumed = Some(file),
                Err(cause) => start_afresh(game, cause),
            },
            Opening::Save(file, world) => game.load(&file, &world, Loader::Developer)?,
            Opening::Replay(file, first, replay) => {
                replay.cut().into_iter().for_each(|cut| game.console.status.warn(cut.to_string()));
                let played = game.session.simulation.play(&first, *replay);
                game.console.world_changed(played.map_err(|it| Game::cannot_take(&file, &it))?);
            }
        }
        let present = game.session.simulation.games.present();
        self.autosave = game.saves_folder().ok().map(|folder| {
            let file = folder.join(Autosave::FILE);
            let is_ours = resumed.as_ref() == Some(&file);
            Autosave::new(file, present, is_ours, now())
        });
        if let Some(file) = &game.options.record {
            let recorder = Recorder::create(file, present).map_err(|it| it.to_string())?;
            game.session.record(recorder.writer, Box::new(recorder.file));
        }
        Ok(())
    }
}

/// Starts the threads that wait for pads, commands and signals.
fn listen(options: &Options, has_window: bool, inbox: &Sender<Message>) -> anyhow::Result<()> {
    if has_window {
        let send = sender(inbox, |(pad, event)| Message::Pad(pad, event));
        pads::watch(move |pad, event| send((pad, event)));
    }
    if options.control && options.ticks.is_some() {
        log::warn!("--ticks reads no commands; to mix the two, use --paused and `step N`");
    } else if options.control {
        let (stdin, send) = (platform::take_stdin()?, sender(inbox, Message::Line));
        std::thread::spawn(move || {
            control::read_lines(stdin).map(Some).chain([None]).for_each(send)
        });
    }
    Ok(interrupt::watch(sender(inbox, |()| Message::Interrupt))?)
}
