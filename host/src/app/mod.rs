//! Wires the parts together. With a window or without, this one loop runs them, on one thread:
//! everything else sends it a [`Message`].
//!
//! ```text
//! a frame:   clock -> game: session.tick -> news -> display, console
//! a reload:  watcher -> reloads: builder -> library -> session.swap -> console
//!                    -> assets: whoever reads the file
//! ```

mod assets;
mod commands;
mod frames;
mod game;
mod interrupt;
mod keys;
mod mistakes;
mod news;
mod non_finite;
mod options;
mod questions;
mod reloads;
mod start;

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use hotshot_play::Clock;
use hotshot_play::input::PadEvent;
use hotshot_world::{Fault, Refusal};

use crate::build::{Ahead, News, Saved};
use crate::display::window;
use crate::platform::now;
use crate::player::Autosave;
use crate::tools::control::Line;
use crate::tools::why::Finding;
use assets::Assets;
use game::Game;
pub use options::Options;
use reloads::{Arrival, Reloads};

/// Everything that can wake the app.
pub enum Message {
    Window(window::Event),
    Pad(usize, PadEvent),
    /// A command, or `None` at the end of input.
    Line(Option<Line>),
    Saved(Saved),
    Build(News),
    Preview(Ahead),
    /// A fault again, with as good a backtrace as can be had.
    Located(Fault),
    /// The answer to the question of this number.
    Found(u64, Result<Finding, String>),
    Warning(String),
    /// Ctrl-C, or the like.
    Interrupt,
}

pub struct App {
    game: Game,
    assets: Assets,
    clock: Clock,
    autosave: Option<Autosave>,
    /// Commands that have not been answered; `None` is the end of input.
    lines: VecDeque<Option<Line>>,
    /// The name and the number of a question among them, which the rest wait for.
    awaited: Option<(String, u64)>,
    /// Last, so that the worker has stopped when its files are deleted.
    reloads: Reloads,
}

impl App {
    /// Runs until the player, a command or gameplay quits.
    pub fn run(mut self, inbox: &Receiver<Message>) -> anyhow::Result<()> {
        let mut due = None;
        loop {
            match inbox
                .recv_timeout(due.map_or(Duration::MAX, |due: Duration| due.saturating_sub(now())))
            {
                Ok(message) => self.receive(message),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => self.game.end(Ok(())),
            }
            // Ticks that run late must not keep a pause or a save waiting.
            inbox.try_iter().take(1024).for_each(|message| self.receive(message));

            self.obey_commands();
            self.keep_time();
            let storing = self.store();
            self.game.display.needs_frame |= self.game.console.status.expire(now());
            self.show();
            if self.game.ending.is_some() || self.game.console.is_closed() {
                return self.finish();
            }
            let others = [self.clock.next_tick(), self.game.console.status.next_expiry()];
            due = others.into_iter().chain(storing).flatten().min();
        }
    }

    fn receive(&mut self, message: Message) {
        let game = &mut self.game;
        game.display.needs_frame |=
            !matches!(message, Message::Window(window::Event::WantFrame(_)));
        match message {
            Message::Window(event) => self.window_event(event),
            Message::Pad(pad, event) => {
                game.display.attention.pad_used = Some(now());
                let key = game.session.player.controls.pad(pad, event);
                self.act_on(key);
            }
            Message::Line(line) => self.lines.push_back(line),
            Message::Saved(saved) => self.files_saved(&saved),
            Message::Build(News::Progress(line)) => game.console.build_progressed(&line),
            Message::Build(News::Warning(text)) | Message::Warning(text) => {
                game.console.status.warn(text)
            }
            Message::Build(News::Built(built)) => {
                let outcome = self.reloads.build_finished(game, *built);
                self.code_changed(outcome);
            }
            Message::Preview(Ahead::Save(number, early)) => {
                self.reloads.preview_finished(game, number, early)
            }
            Message::Preview(Ahead::Never(why)) => self.reloads.previews_ended(game, why),
            Message::Located(fault) => game.located(&fault),
            Message::Found(number, finding) => self.found(number, finding),
            Message::Interrupt => game.end(Ok(())),
        }
    }

    fn files_saved(&mut self, saved: &Saved) {
        self.reloads.saved(&mut self.game, saved);
        let outcome = self.assets.saved(&mut self.game, saved);
        self.code_changed(outcome);
    }

    /// Follows whatever may have let a library take over, or have refused one.
    fn code_changed(&mut self, outcome: Result<Option<Arrival>, Refusal>) {
        match outcome {
            Ok(Some(arrival)) => self.arrived(&arrival),
            Ok(None) => {}
            Err(refusal) => self.reloads.refused(&mut self.game, refusal),
        }
        self.tell_news();
    }

    fn arrived(&mut self, arrival: &Arrival) {
        let is_first = !self.reloads.is_ready();
        if is_first && let Err(error) = self.open_files() {
            return self.game.end(Err(anyhow::anyhow!(error)));
        }
        if is_first {
            self.assets.tell_strays(&mut self.game);
        }
        self.reloads.announce(&mut self.game, arrival);
        // Every file that is still bad is named again: under the new code it may be for a new reason.
        let failing: Vec<_> =
            self.game.session.simulation.engine.failing().keys().cloned().collect();
        self.assets.report_data(&mut self.game, &failing, &[]);
        self.game.draw(1.0);
        self.game.expect_questions();
        if let (true, Some(ticks)) = (is_first, self.game.options.ticks) {
            self.run_ticks_and_end(ticks);
        }
    }

    /// Runs the ticks that are due.
    fn keep_time(&mut self) {
        let game = &mut self.game;
        let waits = !game.is_playing() || game.display.is_hidden;
        game.display.audio.set_paused(waits);
        if let Some(window) = game.display.stage.window() {
            game.display.attention.tell(
                window,
                !waits,
                game.session.player.controls.wants_text(),
                now(),
            );
        }
        if waits {
            return self.clock.stop();
        }
        if self.clock.next_tick().is_none() {
            game.session.player.controls.forget_taps();
        }
        let due = self.clock.take_due(now());
        if let Some(Err(error)) = (due > 0).then(|| game.step(due.into())) {
            game.session.simulation.run.pause();
            game.console.status.warn(error);
        }
    }

    /// Stores what is due, and returns when more will be.
    fn store(&mut self) -> [Option<Duration>; 2] {
        let progress = self.game.session.keep_up(now());
        self.tell_news();
        let (Some(autosave), Some(world)) =
            (&mut self.autosave, self.game.session.simulation.own_world())
        else {
            return [progress, None];
        };
        autosave.failure().into_iter().for_each(|failure| self.game.console.status.warn(failure));
        [progress, autosave.keep_up(world, now())]
    }

    fn tell_news(&mut self) {
        self.game.tell_news();
        self.reloads.watch_asked(&mut self.game);
        if std::mem::take(&mut self.game.has_read_data) {
            self.assets.report_data(&mut self.game, &[], &[]);
        }
    }

    fn finish(mut self) -> anyhow::Result<()> {
        interrupt::acknowledge();
        self.game.session.finish();
        self.game.tell_news();
        if let Some((autosave, world)) = self.autosave.zip(self.game.session.simulation.own_world())
        {
            autosave.finish(world).unwrap_or_else(|error| log::warn!("{error}"));
        }
        self.game.ending.take().unwrap_or(Ok(()))
    }
}

/// A function with which another thread can reach the app. Once that has ended it does nothing.
fn sender<T>(
    inbox: &Sender<Message>,
    wrap: fn(T) -> Message,
) -> impl Fn(T) + Clone + Send + use<T> {
    let inbox = inbox.clone();
    move |value| drop(inbox.send(wrap(value)))
}
