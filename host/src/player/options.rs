//! `options.toml`: the settings and bindings that a player has changed.

use hotshot_api::{Setting, SettingId};
use hotshot_world::{Problem, Step, TomlFile, unknown};
use serde_json::{Map, Value};
use toml_edit::{Array, Key};

use super::stored::Contents;
use crate::player::input::{Control, Overrides};

#[derive(Clone, Default, PartialEq)]
pub(super) struct Options {
    pub settings: Vec<Setting>,
    pub bindings: Overrides,
}

pub(super) enum Change {
    Setting(Setting),
    Bindings(Overrides),
}

impl Contents for Options {
    const FILE: &str = "options.toml";
    type Change = Change;

    fn apply(&mut self, change: &Change) {
        match change {
            Change::Setting(new) => match self.settings.iter_mut().find(|s| s.name == new.name) {
                Some(setting) => *setting = *new,
                None => self.settings.push(*new),
            },
            Change::Bindings(bindings) => self.bindings.clone_from(bindings),
        }
    }

    fn read(file: &TomlFile) -> Result<Self, Problem> {
        let mut options = Self::default();
        for (key, value) in &file.values() {
            let path = [key.as_str().into()];
            let table = || value.as_object().ok_or_else(|| file.problem(&path, "expected a table"));
            match key.as_str() {
                "version" => {}
                "settings" => options.settings = read_settings(file, &path, table()?)?,
                "bindings" => {
                    for (action, controls) in table()? {
                        let controls = Control::read_list(file, key, action, controls)?;
                        options.bindings.insert(action.clone(), controls);
                    }
                }
                _ => {
                    return Err(
                        file.problem(&path, unknown("table", key, ["settings", "bindings"]))
                    );
                }
            }
        }
        Ok(options)
    }

    fn write(&self) -> String {
        let mut text = "\n[settings]\n".to_owned();
        for Setting { name, value } in &self.settings {
            text += &format!("{} = {value:?}\n", Key::new(name.as_str()));
        }
        text += "\n[bindings]\n";
        for (action, controls) in &self.bindings {
            let names: Array = controls.iter().filter_map(|control| control.name()).collect();
            text += &format!("{} = {names}\n", Key::new(action));
        }
        text
    }
}

/// Reads `table`, which stands at `path` in `file`, as names with numbers or switches.
pub(super) fn read_settings(
    file: &TomlFile,
    path: &[Step],
    table: &Map<String, Value>,
) -> Result<Vec<Setting>, Problem> {
    let read = |(key, value): (&String, &Value)| {
        let problem = |why: &str| file.problem(&[path, &[key.as_str().into()]].concat(), why);
        let name = SettingId::try_new(key).filter(|name| !name.is_empty()).ok_or_else(|| {
            problem(&format!("a setting's name must have 1 to {} bytes", size_of::<SettingId>()))
        })?;
        let number = value.as_bool().map(f32::from).or(value.as_f64().map(|number| number as f32));
        let value = (number.filter(|number| number.is_finite()))
            .ok_or_else(|| problem(&format!("`{name}` must be a number, true or false")))?;
        Ok(Setting { name, value })
    };
    table.iter().map(read).collect()
}
