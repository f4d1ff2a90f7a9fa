//! Which controls do what: `assets/keys.toml`, and the player's changes on top of it.

use std::collections::BTreeMap;
use std::path::Path;

use hotshot_api::{ActionId, Input};
use hotshot_world::{Problem, Step, TomlFile, unknown};
use serde_json::{Map, Value};
use winit::keyboard::KeyCode;

use super::Control;

/// The actions that the player has rebound, each with all of its controls.
pub type Overrides = BTreeMap<String, Vec<Control>>;

/// A key that the host acts on itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HostKey {
    /// Stop or resume ticking.
    Pause,
    /// Start the scene again.
    Restart,
    /// Go back to the game before a restart or a load.
    Undo,
    /// Build the code and read the data again.
    Reload,
    /// Go back to the last good library.
    Revert,
    /// Bring the data files' keys up to date.
    Mend,
    /// Show or hide the inspector.
    Inspector,
    /// Go one tick back.
    StepBack,
    /// Go one tick forward.
    StepForward,
    /// Save the world.
    QuickSave,
    /// Load what was saved.
    QuickLoad,
    /// Enter or leave full screen.
    Fullscreen,
}

const HOST_KEYS: [(&str, HostKey); 12] = [
    ("pause", HostKey::Pause),
    ("restart", HostKey::Restart),
    ("undo", HostKey::Undo),
    ("reload", HostKey::Reload),
    ("revert", HostKey::Revert),
    ("mend", HostKey::Mend),
    ("inspector", HostKey::Inspector),
    ("step_back", HostKey::StepBack),
    ("step_forward", HostKey::StepForward),
    ("quick_save", HostKey::QuickSave),
    ("quick_load", HostKey::QuickLoad),
    ("fullscreen", HostKey::Fullscreen),
];

/// What a file that leaves these out gets, if it has no other use for the key. Older projects do.
const UNLISTED: [(&str, HostKey, KeyCode); 3] = [
    ("undo", HostKey::Undo, KeyCode::F4),
    ("mend", HostKey::Mend, KeyCode::F3),
    ("reload", HostKey::Reload, KeyCode::F7),
];

/// An action of the game, and what sets it off.
pub(super) struct Binding {
    pub name: ActionId,
    pub controls: Vec<Control>,
    defaults: Vec<Control>,
    /// Whether it must not share a control with other exclusive actions.
    exclusive: bool,
}

#[derive(Default)]
pub(super) struct Bindings {
    pub actions: Vec<Binding>,
    pub host: Vec<(Control, HostKey)>,
}

impl Bindings {
    pub fn read(root: &Path, path: &Path) -> Result<Self, Problem> {
        const TABLES: [&str; 3] = ["game", "host", "rebinding"];
        let file = TomlFile::read(root, path)?;
        let values = file.values();
        if let Some(key) = values.keys().find(|key| !TABLES.contains(&key.as_str())) {
            return Err(file.problem(&[key.as_str().into()], unknown("table", key, TABLES)));
        }
        if !values.contains_key("game") {
            return Err(Problem::new(
                path,
                "expected a [game] table, with lines like fire = [\"F\"]",
            ));
        }
        let table = |name: &str| match values.get(name) {
            None => Ok(Map::new()),
            Some(Value::Object(table)) => Ok(table.clone()),
            Some(_) => Err(file.problem(&[name.into()], format!("expected a table: [{name}]"))),
        };
        let mut bindings = Self::default();
        bindings.read_host(&file, &table("host")?)?;
        bindings.read_game(&file, &table("game")?)?;
        bindings.read_rebinding(&file, &table("rebinding")?)?;
        for (name, key, code) in UNLISTED {
            let is_played = bindings.actions.iter().any(|it| it.controls.contains(&code.into()));
            if !table("host")?.contains_key(name)
                && !is_played
                && bindings.check_free(code.into()).is_ok()
            {
                bindings.host.push((code.into(), key));
            }
        }
        Ok(bindings)
    }

    fn read_host(&mut self, file: &TomlFile, table: &Map<String, Value>) -> Result<(), Problem> {
        for (name, value) in table {
            let problem = |why| file.problem(&["host".into(), name.as_str().into()], why);
            let Some((_, key)) = HOST_KEYS.iter().find(|(known, _)| known == name) else {
                return Err(problem(unknown("host key", name, HOST_KEYS.map(|(name, _)| name))));
            };
            for control in Control::read_list(file, "host", name, value)? {
                self.check_free(control).map_err(problem)?;
                self.host.push((control, *key));
            }
        }
        Ok(())
    }

    fn read_game(&mut self, file: &TomlFile, table: &Map<String, Value>) -> Result<(), Problem> {
        let most = Input::default().actions.len();
        for (key, value) in table {
            let problem = |why| file.problem(&["game".into(), key.as_str().into()], why);
            let Some(name) = ActionId::try_new(key).filter(|name| !name.is_empty()) else {
                let longest = size_of::<ActionId>();
                return Err(problem(format!("an action's name must have 1 to {longest} bytes")));
            };
            if self.actions.len() == most {
                return Err(problem(format!("too many actions; the limit is {most}")));
            }
            let controls = Control::read_list(file, "game", key, value)?;
            controls.iter().try_for_each(|control| self.check_free(*control)).map_err(problem)?;
            let defaults = controls.clone();
            self.actions.push(Binding { name, controls, defaults, exclusive: false });
        }
        Ok(())
    }

    fn read_rebinding(
        &mut self,
        file: &TomlFile,
        table: &Map<String, Value>,
    ) -> Result<(), Problem> {
        for (key, value) in table {
            let problem = |index, why| {
                file.problem(&["rebinding".into(), key.as_str().into(), Step::Index(index)], why)
            };
            if key != "exclusive" {
                return Err(problem(0, unknown("key", key, ["exclusive"])));
            }
            let names: Vec<String> = serde_json::from_value(value.clone())
                .map_err(|_| problem(0, "expected a list of actions' names".to_owned()))?;
            for (index, name) in names.iter().enumerate() {
                let action = self.find(name).map_err(|why| problem(index, why))?;
                self.actions[action].exclusive = true;
            }
        }
        Ok(())
    }

    /// The index of the action of this name.
    pub fn find(&self, name: &str) -> Result<usize, String> {
        let names = || self.actions.iter().map(|action| action.name.as_str());
        names().position(|known| known == name).ok_or_else(|| unknown("action", name, names()))
    }

    pub fn host_key(&self, control: Control) -> Option<HostKey> {
        self.host.iter().find(|(bound, _)| *bound == control).map(|(_, key)| *key)
    }

    /// Refuses a control that the host has taken.
    pub fn check_free(&self, control: Control) -> Result<(), String> {
        let taken = self.host_key(control);
        match HOST_KEYS.iter().find(|(_, key)| Some(*key) == taken) {
            Some((job, _)) => {
                let name = control.name().unwrap_or_default();
                Err(format!("{name} is already the host's `{job}` key; choose another"))
            }
            None => Ok(()),
        }
    }

    /// Gives each action the player's controls if they chose any, and else the file's.
    pub fn apply(&mut self, overrides: &Overrides) {
        for action in &mut self.actions {
            action
                .controls
                .clone_from(overrides.get(action.name.as_str()).unwrap_or(&action.defaults));
        }
    }

    /// Makes `new` the only control on its device for the action at `index`, and notes in
    /// `overrides` what now differs from the file.
    ///
    /// A rival action loses `new`. If that was its last control on the device, the two swap, so
    /// that nothing the player needs is left without a key.
    pub fn rebind(&mut self, index: usize, new: Control, overrides: &mut Overrides) {
        let on_device = |control: &Control| control.same_device(new);
        let target = &mut self.actions[index];
        let exclusive = target.exclusive;
        let mut freed = target.controls.iter().copied().find(|old| on_device(old) && *old != new);
        target.controls.retain(|old| !on_device(old));
        target.controls.insert(0, new);
        target.note_in(overrides);

        for (other, rival) in self.actions.iter_mut().enumerate() {
            if other != index && exclusive && rival.exclusive && rival.controls.contains(&new) {
                rival.controls.retain(|control| *control != new);
                if !rival.controls.iter().any(on_device) {
                    rival.controls.splice(..0, freed.take());
                }
                rival.note_in(overrides);
            }
        }
    }
}

impl Binding {
    fn note_in(&self, overrides: &mut Overrides) {
        let unchanged = self.controls.len() == self.defaults.len()
            && self.controls.iter().all(|control| self.defaults.contains(control));
        if unchanged {
            overrides.remove(self.name.as_str());
        } else {
            overrides.insert(self.name.to_string(), self.controls.clone());
        }
    }
}
