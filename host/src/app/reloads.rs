//! New code: from a save, through its preview and its build, to the session.

use std::path::Path;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use anyhow::anyhow;
use hotshot_world::{Block, Code, Refusal, Swapped};

use super::{Game, Message, Options, sender};
use crate::build::{Built, Early, Outcome, Preview, Reloader, Saved, Waiting, Watch};
use crate::library::{Isolation, Library, LibraryCopy, RunFolder};
use crate::tools::control::Event;

pub struct Reloads {
    pub reloader: Reloader,
    isolation: Isolation,
    stage: Stage,
    /// The number of the last save that was previewed.
    previewed: Option<u64>,
    /// As it was when the hidden files were last looked for.
    asked_count: (u64, usize),
    /// Last, so that the compiler has stopped when its files are deleted.
    folder: RunFolder,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// No build has ended yet.
    Starting,
    /// None has given a library that runs.
    Failed,
    Ready,
}

/// A library that has taken over.
pub struct Arrival {
    pub changes: Vec<String>,
    saved_at: Instant,
    steps: Vec<(&'static str, Duration)>,
}

impl Arrival {
    /// What a swap has brought about, if that was new code.
    pub fn of(swapped: Swapped, saved_at: Instant) -> Option<Self> {
        swapped.new_code.then_some(Self { changes: swapped.changes, saved_at, steps: Vec::new() })
    }
}

impl Reloads {
    /// Starts the first build. Also returns the block that its libraries will be called on.
    pub fn start(options: &Options, inbox: &Sender<Message>) -> anyhow::Result<(Self, Block)> {
        let folder = RunFolder::new()?;
        let (isolation, block) =
            Isolation::with_block(options.isolate.then_some(options.limits), folder.path())?;
        let mut reloader = Reloader::start(
            &options.project,
            options.origin.clone(),
            folder.path(),
            Watch::of(options.watch, options.poll),
            sender(inbox, Message::Build),
            sender(inbox, Message::Saved),
        )?;
        if options.previews {
            reloader.start_previews(folder.path(), sender(inbox, Message::Preview));
        }
        Ok((
            Self {
                reloader,
                isolation,
                stage: Stage::Starting,
                asked_count: (0, 0),
                previewed: None,
                folder,
            },
            block,
        ))
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Whether a library has ever run.
    pub fn is_ready(&self) -> bool {
        self.stage == Stage::Ready
    }

    /// Whether a build is on its way to giving the game its first world.
    pub fn is_starting(&self) -> bool {
        !self.is_ready() && self.reloader.is_busy()
    }

    pub fn saved(&mut self, game: &mut Game, saved: &Saved) {
        if self.reloader.saved(saved) {
            game.console.build_started();
        }
    }

    /// Whether this is the number of the last save.
    fn is_newest(&self, number: u64) -> bool {
        self.reloader.previewer().is_some_and(|previewer| previewer.wants(number))
    }

    /// Hidden files are watched only once gameplay has asked for them.
    pub fn watch_asked(&mut self, game: &mut Game) {
        let (block, _) = game.session.simulation.engine.block();
        if std::mem::replace(&mut self.asked_count, block.asked_count()) != self.asked_count {
            self.reloader.watch_hidden(block.asked_files());
        }
    }

    fn open(&self, game: &mut Game, copy: LibraryCopy) -> anyhow::Result<Library> {
        let (block, running) = game.session.simulation.engine.block();
        Library::open(copy, &self.isolation, block, running)
    }

    /// Runs the preview of a save, or says why that waits, unless it has been overtaken.
    pub fn preview_finished(&mut self, game: &mut Game, number: u64, early: Early<Preview>) {
        if !self.is_newest(number) {
            return;
        }
        match early.and_then(|preview| self.run_preview(game, preview)) {
            Ok(saved_at) => {
                self.previewed = Some(number);
                game.console.previewed(saved_at.elapsed().as_millis() as u64);
                game.mistakes.locator.note_preview(game.session.simulation.engine.number());
                game.draw(1.0);
            }
            Err(why) => game.console.waiting(why),
        }
    }

    fn run_preview(&self, game: &mut Game, preview: Preview) -> Early<Instant> {
        let library = self.open(game, preview.library);
        let library = library.map_err(|error| Waiting::because(format!("{error:#}")))?;
        game.session.preview(library.previewing(preview.places)).map_err(Waiting::because)?;
        Ok(preview.saved_at)
    }

    pub fn previews_ended(&mut self, game: &mut Game, why: &str) {
        if self.reloader.previewer().is_some() {
            self.reloader.stop_previews();
            game.console.previews_are_off(why);
        }
    }

    pub fn build_finished(
        &mut self,
        game: &mut Game,
        built: Built,
    ) -> Result<Option<Arrival>, Refusal> {
        let is_previewed = game.session.simulation.is_previewing()
            && self.previewed.is_some_and(|number| self.is_newest(number));
        let Some(saved_at) = self.reloader.finished(&built) else { return Ok(None) };
        let Built { outcome, diagnostics, mut steps, with_lines, .. } = built;
        diagnostics.print();
        game.console.status.warnings = diagnostics.warnings;

        let start = Instant::now();
        game.session.simulation.forget_refused();
        let library = match outcome {
            Outcome::Library(copy) => self.open(game, copy),
            Outcome::Unusable(error) => Err(error),
            Outcome::Failed => {
                withdraw_preview(game);
                game.console.event(&Event::BuildFailed { diagnostics: &diagnostics.errors });
                let rendered = diagnostics.errors.iter().map(|error| error.rendered.as_str());
                self.fail(game, rendered.collect(), "gameplay does not compile");
                return Ok(None);
            }
        };
        let (library, loaded) =
            (library.map_err(|it| Refusal::Code(format!("{it:#}")))?, start.elapsed());
        game.mistakes.locator.note(library.number(), with_lines);
        let swapped = game.session.swap(library, is_previewed)?;
        steps.extend([("load", loaded), ("swap", start.elapsed() - loaded)]);
        if is_previewed {
            // The save is to be compared with the code before it, and not with its own preview.
            game.tools.trails.drop_newest();
        }
        Ok(Some(Arrival { changes: swapped.changes, saved_at, steps }))
    }

    pub fn announce(&mut self, game: &mut Game, Arrival { changes, saved_at, steps }: &Arrival) {
        let is_first = std::mem::replace(&mut self.stage, Stage::Ready) != Stage::Ready;
        let millis = saved_at.elapsed().as_millis() as u64;
        if is_first {
            let hint = if game.options.watch { "; save a file to see it change" } else { "" };
            log::info!("ready in {millis} ms{hint}");
        }
        // A script that hears of the build may look for what its preview has stored.
        game.session.keep_up(super::now());
        game.session.wait();
        let engine = &game.session.simulation.engine;
        game.console.loaded(is_first, engine.generation(), millis, steps, changes);
        if let Some(problem) = engine.trouble_at_next_start() {
            game.console.status.warn(problem.to_string());
        }
    }

    pub fn refused(&mut self, game: &mut Game, refusal: Refusal) {
        withdraw_preview(game);
        game.tell_news();
        let mut error = refusal.to_string();
        let advice = match refusal {
            // A project that was broken before we came is no edit to be survived.
            Refusal::Data(_) if self.stage == Stage::Starting => {
                return game.end(Err(refusal.into()));
            }
            Refusal::Fault(_) => return self.fail(game, String::new(), "gameplay failed to start"),
            Refusal::Migration(_) if !self.is_ready() => {
                let file = game.session.progress_file();
                error = format!("{file}: {error}; to start afresh, delete that file");
                ""
            }
            Refusal::Migration(_) => {
                "\nChange the code or the data, or restart the scene to use this code."
            }
            _ => "",
        };
        game.console.event(&Event::ReloadRejected { error: &error });
        let shown = format!("error: the new code cannot be used\n{error}{advice}");
        self.fail(game, shown, &format!("the library was rejected: {error}"));
    }

    fn fail(&mut self, game: &mut Game, shown: String, cause: &str) {
        game.console.status.code_failed(shown);
        if self.is_ready() {
            return log::error!("{cause}; the old code runs on");
        }
        self.stage = Stage::Failed;
        match game.options.watch {
            true => log::error!("{cause}; waiting for a save"),
            false => game.end(Err(anyhow!("{cause}"))),
        }
    }
}

/// The real build has come to nothing, so its preview must not run on.
fn withdraw_preview(game: &mut Game) {
    if game.session.simulation.withdraw_preview() {
        game.console.status.say("the preview is taken back".to_owned());
        game.has_read_data = true;
        game.draw(1.0);
    }
}
