//! Gameplay's mistakes: a fault, and where it was.

use std::sync::mpsc;
use std::time::Duration;

use anyhow::anyhow;
use hotshot_world::Fault;

use super::{Game, Message};
use crate::tools::control::Event;
use crate::tools::locator::Locator;

/// How long a script's event waits for its lines.
pub const PATIENCE: Duration = Duration::from_secs(30);

pub struct Mistakes {
    pub locator: Locator,
    /// The code, the field and the tick of each NaN that has been traced lately.
    pub traced: Vec<(u16, String, u64)>,
}

impl Game {
    pub fn faulted(&mut self, mut fault: Fault, tick: u64) {
        log::error!("gameplay stopped on tick {tick} with a {fault}");
        // A person sees the fault at once, and its lines a moment later. A script gets one event.
        let has_window = self.display.stage.window().is_some();
        if has_window && !self.options.control {
            let inbox = self.inbox.clone();
            if !self
                .mistakes
                .locator
                .locate(&fault, move |it| drop(inbox.send(Message::Located(it))))
            {
                self.located(&fault);
            }
        } else {
            let (done, located) = mpsc::channel();
            self.mistakes.locator.locate(&fault, move |it| drop(done.send(it)));
            fault = located.recv_timeout(PATIENCE).unwrap_or(fault);
            self.located(&fault);
            self.console.event(&Event::Fault { fault: &fault, tick });
        }
        self.display.needs_frame = true;
        // Nobody could see it, fix it or answer it.
        if !has_window && !self.options.watch && !self.options.control && self.has_world() {
            self.end(Err(anyhow!("the game cannot go on after that fault")));
        }
    }

    pub fn located(&mut self, fault: &Fault) {
        fault.whereabouts().lines().for_each(|line| log::info!("{line}"));
        self.session.simulation.run.locate_fault(fault);
    }
}

impl Mistakes {
    pub fn new(locator: Locator) -> Self {
        Self { locator, traced: Vec::new() }
    }
}
