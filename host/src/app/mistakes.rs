//! Gameplay's mistakes: a fault and where it was, and names that its input does not have.

use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use anyhow::anyhow;
use hotshot_api::Input;
use hotshot_api::abi::Miss;
use hotshot_play::Session;
use hotshot_world::{Fault, unknown};

use super::{Game, Message};
use crate::display::status::Status;
use crate::library::Library;
use crate::tools::control::Event;
use crate::tools::locator::Locator;

/// How long a script's `fault` event waits for its lines.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Mistakes {
    pub locator: Locator,
    told_misses: Vec<Miss>,
    inbox: Sender<Message>,
}

impl Game {
    pub fn faulted(&mut self, mut fault: Fault, tick: u64) {
        log::error!("gameplay stopped on tick {tick} with a {fault}");
        // A person sees the fault at once, and its lines a moment later. A script gets one event.
        let has_window = self.display.stage.window().is_some();
        if has_window && !self.options.control {
            let inbox = self.mistakes.inbox.clone();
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
    pub fn new(locator: Locator, inbox: Sender<Message>) -> Self {
        Self { locator, told_misses: Vec::new(), inbox }
    }

    pub fn forget_misses(&mut self) {
        self.told_misses.clear();
    }

    /// Each is told once for each save.
    pub fn tell_misses(&mut self, session: &mut Session<Library>, status: &mut Status) {
        for miss in session.simulation.engine.code().map_or(&[][..], Library::misses) {
            if !self.told_misses.contains(miss) {
                self.told_misses.push(*miss);
                if let Some(warning) = warning_for(miss, session.player.gather()) {
                    status.warn(warning);
                }
            }
        }
    }
}

/// `None` if today's input has the name: a replay may be older than an action.
fn warning_for(Miss { kind, name }: &Miss, input: &Input) -> Option<String> {
    let (file, (player, name), mut known): (_, _, Vec<_>) = match kind.as_str() {
        "action" => {
            let asked = Input::split_action(name.as_str());
            let actions = input.player(asked.0).actions.iter();
            ("assets/keys.toml", asked, actions.map(|it| it.name.as_str()).collect())
        }
        _ => {
            let settings = input.settings.iter().map(|it| it.name.as_str());
            ("assets/settings.toml", (Input::ANYONE, name.as_str()), settings.collect())
        }
    };
    known.retain(|name| !name.is_empty());
    let whose =
        if player == Input::ANYONE { String::new() } else { format!("[player{player}] in ") };
    let is_unknown = !known.contains(&name);
    is_unknown.then(|| {
        format!("gameplay asks {whose}{file} for an {}", unknown(kind.as_str(), name, known))
    })
}
