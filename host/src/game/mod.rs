//! The game as a whole. With a window or without, this one type runs it, on one thread: everything
//! else sends it a [`Message`].

mod assets;
mod clock;
mod code;
mod commands;
mod inspecting;
mod overlay;
mod player;
mod saving;
mod showing;
mod status;
mod ticking;
mod travel;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use hotshot_api::Input;
use hotshot_world::{Frame, Problem, Recorder};

use crate::build::{News, Origin, Reloader, Saved};
use crate::display::audio::Audio;
use crate::display::render::{Art, Offscreen, Screen, View};
use crate::display::window;
use crate::engine::Engine;
use crate::history::{Recording, Stretch, Timeline, Trails};
use crate::library::RunFolder;
use crate::platform;
use crate::player::Profile;
use crate::player::input::{self, Control, Controls};
use crate::project::Project;
use crate::saves::{Autosave, Opening, Playback};
use crate::tools::control::{self, Line, Output};
use crate::tools::inspector::Inspector;
use clock::Clock;
use status::Status;
use ticking::Timings;

/// How to run.
pub struct Options {
    pub project: Project,
    pub origin: Origin,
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
    /// Whether gameplay runs in a worker.
    pub isolate: bool,
}

/// Where frames go.
pub enum Stage {
    Window(window::Handle),
    Headless(Box<Offscreen>),
}

/// Everything that can wake the game.
pub enum Message {
    Window(window::Event),
    Pad(Control, f32),
    /// A command, or `None` at the end of input.
    Line(Option<Line>),
    Saved(Saved),
    Build(News),
}

pub struct Game {
    options: Options,
    engine: Engine,
    reloader: Reloader,
    art: Art,
    audio: Audio,
    controls: Controls,
    profile: Profile,
    stage: Stage,
    output: Output,
    status: Status,
    clock: Clock,
    timings: Timings,
    timeline: Timeline,
    /// The loop, which gives the inputs while there is one.
    stretch: Option<Stretch>,
    trails: Trails,
    shows_trails: bool,
    /// The replay, which gives the inputs while there is one.
    playback: Option<Box<Playback>>,
    recorder: Option<Recorder>,
    autosave: Option<Autosave>,
    /// `None` until it is first opened.
    inspector: Option<Box<Inspector>>,
    /// Whether the user has stopped time. A fault stops it too, until the fix.
    paused: bool,
    /// Whether the window is out of sight. Time waits then too, so that nobody dies unseen.
    is_hidden: bool,
    /// What the last tick or frame was given.
    input: Input,
    /// The share of effects that the window can afford.
    affordable_quality: f32,
    /// What gameplay last drew without a fault.
    frame: Frame,
    /// What the last tick drew for debugging.
    debug: Frame,
    /// The view that the window is waiting for.
    wanted_view: Option<Box<View>>,
    /// Whether a stopped game has something new to show.
    needs_frame: bool,
    /// Commands that wait for the first build.
    lines: VecDeque<Option<Line>>,
    /// Set when it is time to go.
    ending: Option<anyhow::Result<()>>,
    /// Last, so that the worker and the compiler have stopped when their files are deleted.
    _folder: RunFolder,
}

impl Game {
    /// Reads the assets and starts the first build. Other threads will report to `inbox`.
    pub fn new(
        options: Options,
        art: Art,
        stage: Stage,
        inbox: &Sender<Message>,
    ) -> anyhow::Result<Self> {
        let root = &options.project.root;
        let output = Output::new(options.control)?;
        let mut controls = Controls::load(root)?;
        let (mut audio, bad_sounds) = Audio::load(root);
        let (profile, notices) = Profile::open(root);
        controls.set_overrides(profile.overrides().clone());

        if let Stage::Window(_) = stage {
            audio.open_device();
            let inbox = inbox.clone();
            input::pads::watch(move |control, value| {
                drop(inbox.send(Message::Pad(control, value)))
            });
        }
        if options.control && options.ticks.is_some() {
            log::warn!("--ticks reads no commands; to mix the two, use --paused and `step N`");
        } else if options.control {
            let (stdin, send) = (platform::take_stdin()?, sender(inbox, Message::Line));
            std::thread::spawn(move || {
                control::read_lines(stdin).map(Some).chain([None]).for_each(send)
            });
        }
        let folder = RunFolder::new()?;
        let engine =
            Engine::new(root, folder.path(), options.isolate, &options.scene, options.seed)?;
        let saves = options.watch.then(|| sender(inbox, Message::Saved));
        let reloader = Reloader::start(
            &options.project,
            options.origin.clone(),
            folder.path(),
            sender(inbox, Message::Build),
            saves,
        )?;

        let keeps_history = options.watch || options.control && options.ticks.is_none();
        let mut game = Self {
            timeline: Timeline::new(if keeps_history { Recording::Auto } else { Recording::Off }),
            stretch: None,
            trails: Trails::default(),
            shows_trails: matches!(stage, Stage::Window(_)),
            playback: None,
            recorder: None,
            autosave: None,
            inspector: None,
            paused: options.paused,
            is_hidden: false,
            options,
            engine,
            reloader,
            art,
            audio,
            controls,
            profile,
            stage,
            output,
            status: Status::default(),
            clock: Clock::default(),
            timings: Timings::default(),
            input: Input::default(),
            affordable_quality: 1.0,
            frame: Frame::default(),
            debug: Frame::default(),
            wanted_view: None,
            needs_frame: true,
            lines: VecDeque::new(),
            ending: None,
            _folder: folder,
        };
        notices.into_iter().for_each(|notice| game.status.warn(notice));
        for problem in std::mem::take(&mut game.options.bad_sprites).into_iter().chain(bad_sounds) {
            game.file_failed(&problem.file, &problem.to_string());
        }
        game.apply_settings();
        game.build_started();
        Ok(game)
    }

    /// Runs until the player, a command or gameplay quits.
    pub fn run(mut self, inbox: &Receiver<Message>) -> anyhow::Result<()> {
        loop {
            let due = [self.clock.next_tick(), self.status.next_expiry(), self.autosave_due()];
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
            self.keep_autosave();
            self.needs_frame |= self.status.expire(Instant::now());
            self.show();
            if let Some(ending) = self.ending.take().or(self.output.is_closed().then_some(Ok(()))) {
                return ending.and(self.close_files());
            }
        }
    }

    fn receive(&mut self, message: Message) {
        self.needs_frame |= !matches!(message, Message::Window(window::Event::WantFrame(_)));
        match message {
            Message::Window(event) => self.window_event(event),
            Message::Pad(control, value) => self.control_moved(control, value),
            Message::Line(line) => self.lines.push_back(line),
            Message::Saved(saved) => self.files_saved(&saved),
            Message::Build(News::Progress(line)) => self.build_progressed(line),
            Message::Build(News::Built(built)) => self.build_finished(*built),
        }
    }

    fn end(&mut self, ending: anyhow::Result<()>) {
        self.ending.get_or_insert(ending);
    }
}

impl Stage {
    fn screen(&mut self) -> &mut dyn Screen {
        match self {
            Self::Window(window) => window,
            Self::Headless(offscreen) => offscreen.as_mut(),
        }
    }
}

/// A function with which another thread can reach the game. Once the game has ended it does nothing.
fn sender<T>(inbox: &Sender<Message>, wrap: fn(T) -> Message) -> impl Fn(T) + Send + use<T> {
    let inbox = inbox.clone();
    move |value| drop(inbox.send(wrap(value)))
}
