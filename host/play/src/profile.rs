//! What a player keeps from one game to the next: options, key bindings and scores.

use std::path::Path;

use hotshot_api::{Input, Setting, SettingId};
use hotshot_world::{Files, Problem};

use crate::store::{Options, Scores, read_settings};

/// A player's options and scores, as this game has them.
#[derive(Clone, Default)]
pub struct Profile {
    defaults: Vec<Setting>,
    pub(crate) options: Options,
    pub(crate) scores: Scores,
}

impl Profile {
    /// Where the options' defaults are, in the project.
    pub const DEFAULTS_FILE: &str = "assets/settings.toml";

    pub(crate) fn new(options: Options, scores: Scores) -> Self {
        Self { defaults: Vec::new(), options, scores }
    }

    /// Goes back to the options and scores of an earlier copy.
    pub(crate) fn go_back_to(&mut self, earlier: Self) {
        (self.options, self.scores) = (earlier.options, earlier.scores);
    }

    /// Reads the defaults again. A bad file changes nothing.
    pub fn reload_defaults(&mut self, files: &dyn Files) -> Result<(), Problem> {
        let file = files.toml(Path::new(Self::DEFAULTS_FILE))?;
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
        let mut scores = self.scores.0.iter().copied();
        input.scores.fill_with(|| scores.next().unwrap_or_default());
    }

    /// The player's value for a setting, or else its default.
    pub fn setting(&self, name: &str) -> Option<f32> {
        let name = SettingId::try_new(name)?;
        find(&self.options.settings, name).or_else(|| find(&self.defaults, name))
    }

    /// Changes a setting, or adds one. False if it had that value.
    pub(crate) fn set(&mut self, name: &str, value: f32) -> Result<bool, String> {
        let (id, old) = (SettingId::try_new(name).filter(|it| !it.is_empty()), self.setting(name));
        let Some(name) = id.filter(|_| value.is_finite()) else {
            return Err(format!("cannot set `{name}`: expected a name and a finite number"));
        };
        if old.is_none() && self.settings().count() >= most_settings() {
            return Err(format!("cannot add `{name}`: the limit is {} settings", most_settings()));
        }
        if old != Some(value) {
            self.options.set(Setting { name, value });
        }
        Ok(old != Some(value))
    }

    /// Whether a setting is there and is not 0.
    pub fn switch(&self, name: &str) -> bool {
        self.setting(name).is_some_and(|value| value != 0.0)
    }

    /// The volumes of all, of music and of sounds.
    pub fn volumes(&self) -> [f32; 3] {
        ["volume", "music_volume", "sound_volume"].map(|name| self.setting(name).unwrap_or(1.0))
    }

    /// The project's settings with the player's values, then those that only the player has.
    fn settings(&self) -> impl Iterator<Item = Setting> {
        let chosen = &self.options.settings;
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
