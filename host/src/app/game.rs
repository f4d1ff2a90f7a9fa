//! A session, with the window and the console that it is played on.

use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

use hotshot_play::Session;
use hotshot_play::input::HostKey;
use hotshot_world::{Loader, Refusal, Run, State};

use super::mistakes::Mistakes;
use super::{Message, Options, interrupt};
use crate::display::Display;
use crate::library::Library;
use crate::player::Folders;
use crate::tools::Tools;
use crate::tools::control::Console;
use crate::tools::locator::Locator;

pub struct Game {
    pub options: Options,
    pub session: Session<Library>,
    pub console: Console,
    pub display: Display,
    pub tools: Tools,
    pub mistakes: Mistakes,
    /// For the threads that it sets to work.
    pub inbox: Sender<Message>,
    /// Whether a new scene, or the end of a preview, has read the data files since they were last reported on.
    pub has_read_data: bool,
    /// Set when it is time to go.
    pub ending: Option<anyhow::Result<()>>,
}

impl Game {
    pub fn new(
        options: Options,
        session: Session<Library>,
        console: Console,
        display: Display,
        locator: Locator,
        inbox: &Sender<Message>,
    ) -> Self {
        let (tools, mistakes) =
            (Tools::new(display.stage.window().is_some()), Mistakes::new(locator));
        let mut game = Self {
            options,
            session,
            console,
            display,
            tools,
            mistakes,
            inbox: inbox.clone(),
            has_read_data: false,
            ending: None,
        };
        game.apply_settings();
        game
    }

    /// The first error is the one that counts.
    pub fn end(&mut self, ending: anyhow::Result<()>) {
        if !matches!(self.ending, Some(Err(_))) {
            self.ending = Some(ending);
        }
    }

    pub fn has_world(&self) -> bool {
        self.session.simulation.engine.code().is_some()
    }

    /// Whether ticks follow the clock.
    pub fn is_playing(&self) -> bool {
        let run = &self.session.simulation.run;
        matches!(run, Run::Playing) && self.has_world() && self.ending.is_none()
    }

    /// Runs this many ticks, or fewer if one faults, quits, ends a replay or trips the tripwire.
    pub fn step(&mut self, ticks: u64) -> Result<(), String> {
        self.session.simulation.run.forgive();
        for _ in (0..ticks).take_while(|_| !interrupt::is_pending()) {
            let (before, goes_on) = (self.at_tripwire(), self.session.tick());
            // A long `step` stores as it goes.
            self.session.keep_up(super::now());
            self.tell_news();
            if !goes_on? || self.ending.is_some() || self.trips(before.as_ref()) {
                break;
            }
        }
        // With no window, this still finds a fault in `draw`.
        if self.display.stage.window().is_none()
            && self.session.simulation.run.fault().is_none()
            && self.ending.is_none()
        {
            self.draw(1.0);
        }
        Ok(())
    }

    pub fn draw(&mut self, blend: f32) {
        let Session { simulation, player, .. } = &mut self.session;
        simulation.draw(player.gather(), blend, &mut self.display.frame);
        self.tell_news();
    }

    pub fn load(&mut self, file: &Path, save: &State, by: Loader) -> Result<(), String> {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let loaded = self.session.simulation.load(save, &name, by);
        let changes = loaded.map_err(|refusal| Self::cannot_take(file, &refusal))?;
        self.console.status.say(format!("loaded tick {} from {name}", save.tick()));
        self.console.world_changed(changes);
        Ok(())
    }

    pub fn cannot_take(file: &Path, refusal: &Refusal) -> String {
        format!("{}: today's code and data cannot take this world: {refusal}", file.display())
    }

    /// Where the autosave and the quick-save are.
    pub fn saves_folder(&self) -> Result<PathBuf, String> {
        let folders = Folders::of_run(self.display.stage.window().is_some());
        Ok(folders.ok_or(Folders::NO_HOME)?.of_project("saves", &self.options.project.identity))
    }

    /// The name of a host key, if there is one to press.
    pub fn key_for(&self, key: HostKey) -> Option<&str> {
        self.display.stage.window().and(self.session.player.controls.host_label(key))
    }

    /// Acts on the options that are the host's business.
    pub fn apply_settings(&mut self) {
        let profile = &self.session.player.profile;
        let [master, music, sounds] = profile.volumes();
        self.display.audio.set_volumes(master, music, sounds);
        if let Some(window) = self.display.stage.window() {
            window.set_fullscreen(profile.switch("fullscreen"));
        }
    }
}
