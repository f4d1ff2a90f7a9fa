//! What the game asks of the window.

use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use anyhow::Context;
use glam::Vec2;
use hotshot_render::{Art, Screenshot, View};
use hotshot_world::Problem;
use winit::event_loop::EventLoopProxy;

use super::pacing::{FrameCounter, FrameStats};
use super::panels::PanelFrame;
use crate::display::screen::Screen;

/// A message to the window's thread.
pub(super) enum Command {
    Show(Box<View>),
    OpenPanels(bool),
    ShowPanels(Box<PanelFrame>),
    SetArt(Art, Sender<Result<(), Problem>>),
    Capture(Box<View>, Sender<anyhow::Result<Screenshot>>),
    SetFullscreen(bool),
    TakeText(bool),
    KeepAwake(bool),
    SetTitle(String),
    Fit(Vec2),
    /// It is time for the next frame.
    Due,
    /// The game has returned.
    Exit,
}

/// The game's end of the window.
#[derive(Clone)]
pub struct Handle {
    /// Not the event loop's own queue, which cannot be closed while the loop runs.
    pub(super) commands: Sender<Command>,
    pub(super) wake: EventLoopProxy<()>,
    pub(super) counter: Arc<Mutex<FrameCounter>>,
}

impl Handle {
    /// Puts a view on screen, where it stays until the next.
    pub fn show(&self, view: Box<View>) {
        self.send(Command::Show(view));
    }

    /// Starts or stops sending [`Event::Panels`](super::Event::Panels) and painting the inspector.
    pub fn open_panels(&self, open: bool) {
        self.send(Command::OpenPanels(open));
    }

    /// Paints this beside the next views.
    pub fn show_panels(&self, frame: Box<PanelFrame>) {
        self.send(Command::ShowPanels(frame));
    }

    /// Fills the monitor, or goes back to a window.
    pub fn set_fullscreen(&self, fullscreen: bool) {
        self.send(Command::SetFullscreen(fullscreen));
    }

    /// Lets an input method have the keys, or takes them back.
    pub fn take_text(&self, is_wanted: bool) {
        self.send(Command::TakeText(is_wanted));
    }

    /// Puts the screensaver off for a while, or stops doing so.
    pub fn keep_awake(&self, is_playing: bool) {
        self.send(Command::KeepAwake(is_playing));
    }

    /// Names the window.
    pub fn set_title(&self, title: &str) {
        self.send(Command::SetTitle(title.to_owned()));
    }

    /// Gives the window the size that suits this view, if that is news.
    pub fn fit(&self, view: Vec2) {
        self.send(Command::Fit(view));
    }

    /// How drawing is going.
    pub fn frames(&self) -> FrameStats {
        self.counter.lock().unwrap_or_else(PoisonError::into_inner).stats(Instant::now())
    }

    pub(super) fn send(&self, command: Command) {
        // If the window is gone, the game has been sent `Event::Close` already.
        if self.commands.send(command).is_ok() {
            self.wake.send_event(()).ok();
        }
    }

    /// Waits for the window's answer, unless the window is gone.
    fn ask<T>(&self, command: impl FnOnce(Sender<T>) -> Command) -> Option<T> {
        let (reply, answer) = mpsc::channel();
        self.send(command(reply));
        answer.recv().ok()
    }
}

impl Screen for Handle {
    fn set_art(&mut self, art: &Art) -> Result<(), Problem> {
        self.ask(|reply| Command::SetArt(art.clone(), reply)).unwrap_or(Ok(()))
    }

    fn shoot(&mut self, view: &View) -> anyhow::Result<Screenshot> {
        let answer = self.ask(|reply| Command::Capture(Box::new(view.clone()), reply));
        answer.context("cannot take a screenshot: the window has closed")?
    }
}
