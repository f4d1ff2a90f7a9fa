//! Wires the parts together. With a window or without, this one type runs them, on one thread:
//! everything else sends it a [`Message`].
//!
//! ```text
//! a frame:   player -> simulation.tick -> events -> display, player, console
//! a reload:  watcher -> builder -> library -> simulation.swap -> console
//! ```

mod assets;
mod clock;
mod commands;
mod events;
mod faults;
mod frames;
mod interrupt;
mod keys;
mod reloads;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::LazyLock;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use hotshot_api::abi::Miss;
use hotshot_render::Art;
use hotshot_sound::Audio;
use hotshot_world::{Catalog, Disk, Fault, GameFile, Problem, Recording, Run, Setup, Simulation};

use crate::build::{News, Origin, Preview, Reloader, Saved, Watch};
use crate::display::{Display, Stage, window};
use crate::library::{Isolation, Library, Limits, RunFolder};
use crate::platform;
use crate::player::input::pads;
use crate::player::{Opening, Player, Saves};
use crate::project::Project;
use crate::tools::Tools;
use crate::tools::control::{self, Console, Line};
use crate::tools::locator::Locator;
use clock::Clock;

/// How to run.
pub struct Options {
    pub project: Project,
    pub origin: Origin,
    /// The game's identity as it was at the start.
    pub game: GameFile,
    pub scene: String,
    pub seed: u64,
    pub opening: Opening,
    /// The pictures that could not be read.
    pub bad_sprites: Vec<Problem>,
    /// Where to write a replay.
    pub record: Option<PathBuf>,
    /// Whether stdin and stdout speak the control protocol.
    pub control: bool,
    pub paused: bool,
    /// Run this many ticks, print the state and end.
    pub ticks: Option<u64>,
    /// Whether saves are reloaded.
    pub watch: bool,
    /// Whether they are found by looking, and not by the system's events.
    pub poll: bool,
    /// Whether gameplay runs in a worker.
    pub isolate: bool,
    /// Whether saves run ahead of their builds.
    pub previews: bool,
    /// When a call there counts as a hang.
    pub limits: Limits,
    /// Whether this is a finished game, such as a bundle.
    pub is_shipped: bool,
}

/// Everything that can wake the app.
pub enum Message {
    Window(window::Event),
    Pad(usize, pads::PadEvent),
    /// A command, or `None` at the end of input.
    Line(Option<Line>),
    Saved(Saved),
    Build(News),
    Preview(Preview),
    /// A fault again, with as good a backtrace as can be had.
    Located(Fault),
    /// Ctrl-C, or the like.
    Interrupt,
}

pub struct App {
    options: Options,
    game: GameFile,
    simulation: Simulation<Library>,
    reloader: Reloader,
    isolation: Isolation,
    player: Player,
    saves: Saves,
    display: Display,
    console: Console,
    tools: Tools,
    locator: Locator,
    told_misses: Vec<Miss>,
    clock: Clock,
    inbox: Sender<Message>,
    /// Set when it is time to go.
    ending: Option<anyhow::Result<()>>,
    /// Last, so that the worker and the compiler have stopped when their files are deleted.
    _folder: RunFolder,
}

impl App {
    /// Reads the assets and starts the first build. Other threads will report to `inbox`.
    pub fn new(
        mut options: Options,
        art: Art,
        stage: Stage,
        inbox: &Sender<Message>,
    ) -> anyhow::Result<Self> {
        let (root, has_window) = (&options.project.root, stage.window().is_some());
        let mut console = Console::new(options.control)?;
        let player = Player::load(root, &options.game, has_window)?;
        let mut warnings = Vec::new();
        let (saves, lineage) =
            Saves::open(&options.project, &options.game, has_window, &mut warnings);
        warnings.into_iter().for_each(|warning| console.status.warn(warning));
        let (display, bad_sounds) = Display::new(root, art, stage);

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
        interrupt::watch(sender(inbox, |()| Message::Interrupt))?;

        let folder = RunFolder::new()?;
        let (isolation, block) =
            Isolation::with_block(options.isolate.then_some(options.limits), folder.path())?;
        let keeps_history = options.watch || options.control && options.ticks.is_none();
        let setup = Setup {
            scene: options.scene.clone(),
            seed: options.seed,
            persistent: saves.stored_progress().and_then(|(stored, _)| stored.try_clone().ok()),
            recording: if keeps_history { Recording::Auto } else { Recording::Off },
            checks_numbers: options.watch,
            stopwatch,
        };
        let mut simulation =
            Simulation::new(Catalog::after(Arc::new(Disk::new(root)), lineage), block, &setup);
        if options.paused {
            simulation.pause();
        }
        let watch = match (options.watch, options.poll) {
            (false, _) => Watch::Off,
            (true, false) => Watch::Events,
            (true, true) => Watch::Poll,
        };
        let mut reloader = Reloader::start(
            &options.project,
            options.origin.clone(),
            folder.path(),
            watch,
            sender(inbox, Message::Build),
            sender(inbox, Message::Saved),
        )?;
        if options.previews {
            reloader.start_previews(folder.path(), sender(inbox, Message::Preview));
        }
        console.build_started();
        for problem in options.bad_sprites.drain(..).chain(bad_sounds) {
            console.file_failed(root, &problem.file, &problem.to_string());
        }

        for stray in [
            display.art.strays(&Disk::new(root)),
            Audio::strays(&Disk::new(root)),
            Catalog::strays(&Disk::new(root)),
        ]
        .concat()
        {
            log::warn!("{stray}");
            console.file_unused(&stray);
        }

        let mut app = Self {
            locator: Locator::new(folder.path(), options.limits),
            game: options.game.clone(),
            options,
            simulation,
            reloader,
            isolation,
            player,
            saves,
            display,
            console,
            tools: Tools::new(has_window),
            told_misses: Vec::new(),
            clock: Clock::default(),
            inbox: inbox.clone(),
            ending: None,
            _folder: folder,
        };
        app.apply_settings();
        app.apply_game();
        app.tell_events();
        Ok(app)
    }

    /// Runs until the player, a command or gameplay quits.
    pub fn run(mut self, inbox: &Receiver<Message>) -> anyhow::Result<()> {
        loop {
            let autosave = self.saves.due(&self.simulation);
            let due = [self.clock.next_tick(), self.console.status.next_expiry(), autosave];
            let due = due.into_iter().flatten().min();
            let wait =
                due.map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now()));
            match inbox.recv_timeout(wait) {
                Ok(message) => self.receive(message),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => self.end(Ok(())),
            }
            // Ticks that run late must not keep a pause or a save waiting.
            inbox.try_iter().take(1024).for_each(|message| self.receive(message));

            self.obey_commands();
            self.keep_time();
            self.saves
                .keep_up(&mut self.simulation)
                .into_iter()
                .for_each(|it| self.console.status.warn(it));
            self.display.needs_frame |= self.console.status.expire(Instant::now());
            self.show();
            if let Some(ending) = self.ending.take().or(self.console.is_closed().then_some(Ok(())))
            {
                interrupt::acknowledge();
                self.saves.finish(&mut self.simulation);
                let recorded = self.simulation.finish_recording();
                return ending.and(Ok(recorded?));
            }
        }
    }

    fn receive(&mut self, message: Message) {
        self.display.needs_frame |=
            !matches!(message, Message::Window(window::Event::WantFrame(_)));
        match message {
            Message::Window(event) => self.window_event(event),
            Message::Pad(pad, event) => self.pad_event(pad, event),
            Message::Line(line) => self.console.lines.push_back(line),
            Message::Saved(saved) => self.files_saved(&saved),
            Message::Build(News::Progress(line)) => self.console.build_progressed(&line),
            Message::Build(News::Warning(text)) => self.console.status.warn(text),
            Message::Build(News::Built(built)) => self.build_finished(*built),
            Message::Preview(preview) => self.preview_finished(preview),
            Message::Located(fault) => self.located(&fault),
            Message::Interrupt => self.end(Ok(())),
        }
    }

    fn end(&mut self, ending: anyhow::Result<()>) {
        self.ending.get_or_insert(ending);
    }

    fn has_world(&self) -> bool {
        self.simulation.code().is_some()
    }

    /// Whether a build is on its way to giving the game its first world.
    fn is_starting(&self) -> bool {
        !self.has_world() && self.reloader.is_busy()
    }

    /// Whether ticks follow the clock.
    fn is_playing(&self) -> bool {
        matches!(self.simulation.run(), Run::Playing) && self.has_world() && self.ending.is_none()
    }

    /// Runs the ticks that are due.
    fn keep_time(&mut self) {
        let waits = !self.is_playing() || self.display.is_hidden;
        self.display.audio.set_paused(waits);
        if waits {
            return self.clock.stop();
        }
        if self.clock.next_tick().is_none() {
            self.player.controls.forget_taps();
        }
        let due = self.clock.take_due(Instant::now());
        if let Some(Err(error)) = (due > 0).then(|| self.step(due.into())) {
            self.simulation.pause();
            self.console.status.warn(error);
        }
    }

    /// Runs this many ticks, or fewer if one faults, quits or ends a replay.
    fn step(&mut self, ticks: u64) -> Result<(), String> {
        self.simulation.forgive();
        for _ in (0..ticks).take_while(|_| !interrupt::is_pending()) {
            let goes_on = self.simulation.tick(self.player.gather());
            if self.simulation.run().fault().is_none() {
                self.player.controls.end_tick();
            }
            self.tell_events();
            if !goes_on? || self.ending.is_some() {
                break;
            }
        }
        // With no window, this still finds a fault in `draw`.
        if self.display.stage.window().is_none()
            && self.simulation.run().fault().is_none()
            && self.ending.is_none()
        {
            self.draw(1.0);
        }
        Ok(())
    }
}

fn stopwatch() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

/// A function with which another thread can reach the app. Once that has ended it does nothing.
fn sender<T>(
    inbox: &Sender<Message>,
    wrap: fn(T) -> Message,
) -> impl Fn(T) + Clone + Send + use<T> {
    let inbox = inbox.clone();
    move |value| drop(inbox.send(wrap(value)))
}
