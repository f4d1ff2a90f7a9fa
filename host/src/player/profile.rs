//! What a player keeps from one game to the next: options, key bindings and scores.

use std::path::Path;

use hotshot_api::{Input, Score, Setting, SettingId};
use hotshot_world::{Disk, Files, Problem};

use super::Folders;
use super::options::{Change, Options, read_settings};
use super::stored::Stored;
use crate::player::input::Overrides;
use crate::v1::scores::Scores;

/// A player's options and scores. Each change is written at once. When it cannot be, it still
/// holds for this run, and [`Self::take_messages`] says why.
pub struct Profile {
    defaults: Vec<Setting>,
    options: Stored<Options>,
    scores: Stored<Scores>,
    messages: Messages,
}

impl Profile {
    /// Where the options' defaults are, in the project.
    pub const DEFAULTS_FILE: &str = "assets/settings.toml";

    /// Opens the profile in `folders`, or with `None` one that lives in memory alone. A file that is
    /// not there yet starts as the one in `model`, which is only read.
    pub fn open(root: &Path, folders: Option<Folders>, model: Option<Folders>) -> Self {
        let mut messages = Messages::default();
        if folders.is_none() {
            messages.say("options and scores will not be kept: there is no home folder".into());
        }
        let [(config, data), (model_config, model_data)] =
            [folders, model].map(|it| it.map(|folders| (folders.config, folders.data)).unzip());
        let options = Stored::open(config, model_config, &mut messages);
        let scores = Stored::open(data, model_data, &mut messages);
        let mut profile = Self { defaults: Vec::new(), options, scores, messages };
        if let Err(problem) = profile.reload_defaults(root) {
            profile.messages.say(problem.to_string());
        }
        profile
    }

    /// Reads the defaults again. A bad file changes nothing.
    pub fn reload_defaults(&mut self, root: &Path) -> Result<(), Problem> {
        let file = Disk::new(root).toml(Path::new(Self::DEFAULTS_FILE))?;
        let defaults = read_settings(&file, &[], &file.values())?;
        if let Some(extra) = defaults.get(most_settings()) {
            let message = format!("too many settings; the limit is {}", most_settings());
            return Err(file.problem(&[extra.name.as_str().into()], message));
        }
        self.defaults = defaults;
        Ok(())
    }

    /// Writes the settings and the scores.
    pub fn fill(&self, input: &mut Input) {
        let mut settings = self.settings();
        input.settings.fill_with(|| settings.next().unwrap_or_default());
        let mut scores = self.scores.get().0.iter().copied();
        input.scores.fill_with(|| scores.next().unwrap_or_default());
    }

    /// The player's value for a setting, or else its default.
    pub fn setting(&self, name: &str) -> Option<f32> {
        let name = SettingId::try_new(name)?;
        find(&self.options.get().settings, name).or_else(|| find(&self.defaults, name))
    }

    /// Changes a setting, or adds one.
    pub fn set(&mut self, name: SettingId, value: f32) {
        let old = self.setting(name.as_str());
        if name.as_str().is_empty() || !value.is_finite() {
            self.messages.say(format!("cannot set `{name}`: expected a name and a finite number"));
        } else if old.is_none() && self.settings().count() >= most_settings() {
            let most = most_settings();
            self.messages.say(format!("cannot add `{name}`: the limit is {most} settings"));
        } else if old != Some(value) {
            self.options.change(Change::Setting(Setting { name, value }), &mut self.messages);
        }
    }

    /// Enters a run in the table, if it is among the best.
    pub fn add_score(&mut self, score: Score) {
        if score.points > 0 {
            self.scores.change(score, &mut self.messages);
        }
    }

    /// What the player has rebound.
    pub fn overrides(&self) -> &Overrides {
        &self.options.get().bindings
    }

    /// Stores what the player has rebound.
    pub fn set_overrides(&mut self, overrides: &Overrides) {
        if overrides != self.overrides() {
            self.options.change(Change::Bindings(overrides.clone()), &mut self.messages);
        }
    }

    /// What has gone wrong since the last call, for the player.
    pub fn take_messages(&mut self) -> Vec<String> {
        std::mem::take(&mut self.messages.new)
    }

    /// The project's settings with the player's values, then those that only the player has.
    fn settings(&self) -> impl Iterator<Item = Setting> {
        let chosen = &self.options.get().settings;
        let known = self.defaults.iter().map(|&Setting { name, value }| Setting {
            name,
            value: find(chosen, name).unwrap_or(value),
        });
        let added = chosen.iter().filter(|setting| find(&self.defaults, setting.name).is_none());
        known.chain(added.copied())
    }
}

fn find(settings: &[Setting], name: SettingId) -> Option<f32> {
    settings.iter().find(|setting| setting.name == name).map(|setting| setting.value)
}

fn most_settings() -> usize {
    Input::default().settings.len()
}

/// Messages for the player. Each is said once, though a slider fails to save at every step.
#[derive(Default)]
pub(super) struct Messages {
    new: Vec<String>,
    said: Vec<String>,
}

impl Messages {
    pub fn say(&mut self, message: String) {
        if !self.said.contains(&message) {
            self.said.push(message.clone());
            self.new.push(message);
        }
    }
}
