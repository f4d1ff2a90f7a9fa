//! `options.toml`: the settings and bindings that a player has changed.

use hotshot_api::{Setting, SettingId};
use hotshot_world::{Problem, Step, TomlFile, Unreadable, unknown};
use serde_json::{Map, Value};
use toml_edit::{Array, Key};

use super::document::{Document, read_toml, write_toml};
use crate::input::{Control, Overrides};

#[derive(Clone, Default, PartialEq)]
pub struct Options {
    pub settings: Vec<Setting>,
    pub bindings: Overrides,
}

impl Options {
    pub fn set(&mut self, new: Setting) {
        match self.settings.iter_mut().find(|setting| setting.name == new.name) {
            Some(setting) => *setting = new,
            None => self.settings.push(new),
        }
    }

    fn from_toml(file: &TomlFile) -> Result<Self, Problem> {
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
}

impl Document for Options {
    const FILE: &str = super::OPTIONS_FILE;

    fn read(bytes: &[u8]) -> Result<Self, Unreadable> {
        read_toml(bytes, Self::from_toml)
    }

    fn merge(&mut self, before: &Self, after: &Self) -> Result<(), String> {
        let changed = after.settings.iter().filter(|it| !before.settings.contains(it));
        changed.for_each(|setting| self.set(*setting));
        for action in before.bindings.keys().chain(after.bindings.keys()) {
            match after.bindings.get(action) {
                same if same == before.bindings.get(action) => None,
                Some(controls) => self.bindings.insert(action.clone(), controls.clone()),
                None => self.bindings.remove(action),
            };
        }
        Ok(())
    }

    fn write(&self) -> Vec<u8> {
        let mut text = "\n[settings]\n".to_owned();
        for Setting { name, value } in &self.settings {
            text += &format!("{} = {value:?}\n", Key::new(name.as_str()));
        }
        text += "\n[bindings]\n";
        for (action, controls) in &self.bindings {
            let names: Array = controls.iter().filter_map(|control| control.name()).collect();
            text += &format!("{} = {names}\n", Key::new(action));
        }
        write_toml(&text)
    }
}

/// Reads `table`, which stands at `path` in `file`, as names with numbers or switches.
pub fn read_settings(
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
