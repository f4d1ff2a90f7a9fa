//! Which controls do what: `assets/keys.toml`, and the player's changes on top of it.

use std::collections::BTreeMap;
use std::path::Path;

use hotshot_api::{ActionId, Input};
use hotshot_world::{Files, Problem, Step, TomlFile, unknown};
use serde_json::{Map, Value};

use super::Control;

/// The actions that the player has rebound, each with all of its controls. Player 2's `fire` is
/// `2:fire`.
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

/// An action of the game, and what sets it off.
pub(super) struct Binding {
    /// From 1 to 4, or [`Input::ANYONE`].
    pub player: u8,
    pub name: ActionId,
    /// The two together, as scripts and the player's options have them.
    pub id: String,
    pub controls: Vec<Control>,
    defaults: Vec<Control>,
    /// Whether it must not share a control with other exclusive actions.
    exclusive: bool,
}

#[derive(Default)]
pub(super) struct Bindings {
    pub actions: Vec<Binding>,
    /// How many players the file declares.
    pub players: u8,
    pub host: Vec<(Control, HostKey)>,
}

impl Bindings {
    pub fn read(files: &dyn Files, path: &Path) -> Result<Self, Problem> {
        const TABLES: [&str; 8] =
            ["game", "host", "rebinding", "players", "player1", "player2", "player3", "player4"];
        let file = files.toml(path)?;
        let values = file.values();
        if let Some(key) = values.keys().find(|key| !TABLES.contains(&key.as_str())) {
            let why = match key.strip_prefix("player").map(str::parse::<u64>) {
                Some(Ok(_)) => format!("the players are [player1] to [player{}]", Input::PLAYERS),
                _ => unknown("table", key, TABLES),
            };
            return Err(file.problem(&[key.as_str().into()], why));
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
        bindings.read_actions(&file, "game", &table("game")?, Input::ANYONE)?;
        let is_declared = |player: &u8| values.contains_key(&format!("player{player}"));
        bindings.players = (1..=Input::PLAYERS).rfind(is_declared).unwrap_or(0);
        if bindings.players == 0 && values.contains_key("players") {
            let why = "say how many players there are: add [player1], [player2] and so on, which may be empty";
            return Err(file.problem(&["players".into()], why));
        }
        for player in 1..=bindings.players {
            let own = format!("player{player}");
            bindings.read_actions(&file, &own, &table(&own)?, player)?;
            bindings.read_actions(&file, "players", &table("players")?, player)?;
            if bindings.of(player).next().is_none() {
                let why =
                    format!("player {player} has no actions; add some to [{own}] or [players]");
                return Err(file.problem(&[own.as_str().into()], why));
            }
        }
        bindings.read_rebinding(&file, &table("rebinding")?)?;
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

    /// Adds the table under `heading` to a player's actions.
    fn read_actions(
        &mut self,
        file: &TomlFile,
        heading: &str,
        table: &Map<String, Value>,
        player: u8,
    ) -> Result<(), Problem> {
        let most = Input::default().actions.len();
        for (key, value) in table {
            let problem = |why| file.problem(&[heading.into(), key.as_str().into()], why);
            let Some(name) = ActionId::try_new(key).filter(|name| !name.is_empty()) else {
                let longest = size_of::<ActionId>();
                return Err(problem(format!("an action's name must have 1 to {longest} bytes")));
            };
            let mut controls = Control::read_list(file, heading, key, value)?;
            controls.iter().try_for_each(|control| self.check_free(*control)).map_err(problem)?;
            if let ("players", Some(key)) = (heading, controls.iter().find(|it| !it.is_pad())) {
                let name = key.name().unwrap_or_default();
                return Err(problem(format!(
                    "{name} would work every player at once; [players] is for pads, so move it to one such as [player1]"
                )));
            }
            let id = id(player, name);
            if let Some(known) =
                self.actions.iter_mut().find(|it| (it.player, it.name) == (player, name))
            {
                controls.retain(|control| !known.controls.contains(control));
                known.controls.extend(&controls);
                known.defaults.extend(&controls);
            } else if self.of(player).count() == most {
                return Err(problem(format!(
                    "too many actions; the limit is {most} for [game], and for each player"
                )));
            } else {
                let defaults = controls.clone();
                self.actions.push(Binding {
                    player,
                    name,
                    id,
                    controls,
                    defaults,
                    exclusive: false,
                });
            }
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
                let known = || self.actions.iter().map(|action| action.name.as_str());
                if !known().any(|known| known == name) {
                    return Err(problem(index, unknown("action", name, known())));
                }
                self.actions.iter_mut().for_each(|it| it.exclusive |= it.name == name.as_str());
            }
        }
        Ok(())
    }

    /// The index of the action with this id. Where no player is declared, player 1 is anyone.
    pub fn find(&self, id: &str) -> Result<usize, String> {
        let (player, id) = match Input::split_action(id) {
            (1, name) if self.players == 0 => (Input::ANYONE, name),
            (player, _) => (player, id),
        };
        self.actions.iter().position(|action| action.id == id).ok_or_else(|| {
            if player > self.players {
                return format!(
                    "there is no player {player}: assets/keys.toml has no [player{player}]"
                );
            }
            unknown("action", id, self.of(player).map(|action| action.id.as_str()))
        })
    }

    fn of(&self, player: u8) -> impl Iterator<Item = &Binding> {
        self.actions.iter().filter(move |action| action.player == player)
    }

    /// Whether a player has a use for a pad, or else for the keyboard or the mouse.
    pub fn uses(&self, player: u8, pad: bool) -> bool {
        self.of(player).flat_map(|action| &action.controls).any(|it| it.is_pad() == pad)
    }

    /// The players who have a use for a pad. Those who cannot play without one come first.
    pub fn pad_players(&self) -> impl Iterator<Item = u8> {
        [false, true].into_iter().flat_map(move |has_keys| {
            let wants = move |it: &u8| self.uses(*it, true) && self.uses(*it, false) == has_keys;
            (1..=self.players).filter(wants)
        })
    }

    pub fn host_key(&self, control: Control) -> Option<HostKey> {
        self.host.iter().find(|(bound, _)| *bound == control).map(|(_, key)| *key)
    }

    /// Refuses a control that the host has taken.
    fn check_free(&self, control: Control) -> Result<(), String> {
        self.check_free_as(control, control.name().unwrap_or_default())
    }

    /// The same, with another name for it.
    pub fn check_free_as(&self, control: Control, name: &str) -> Result<(), String> {
        let taken = self.host_key(control);
        match HOST_KEYS.iter().find(|(_, key)| Some(*key) == taken) {
            Some((job, _)) => {
                Err(format!("{name} is already the host's `{job}` key; choose another"))
            }
            None => Ok(()),
        }
    }

    /// Gives each action the player's controls if they chose any, and else the file's.
    pub fn apply(&mut self, overrides: &Overrides) {
        for action in &mut self.actions {
            action.controls.clone_from(overrides.get(&action.id).unwrap_or(&action.defaults));
        }
    }

    /// Makes `new` the only control on its device for the action at `index`, and notes in
    /// `overrides` what now differs from the file.
    ///
    /// A rival action loses `new`. If that was its last control on the device, the two swap, so
    /// that nothing the player needs is left without a key. Players share the keyboard, so
    /// they are rivals for its keys.
    pub fn rebind(&mut self, index: usize, new: Control, overrides: &mut Overrides) {
        let on_device = |control: &Control| control.same_device(new);
        let target = &mut self.actions[index];
        let (exclusive, player) = (target.exclusive, target.player);
        let mut freed = target.controls.iter().copied().find(|old| on_device(old) && *old != new);
        target.controls.retain(|old| !on_device(old));
        target.controls.insert(0, new);
        target.note_in(overrides);

        for (other, rival) in self.actions.iter_mut().enumerate() {
            let shares_device = rival.player == player
                || !new.is_pad() && ![player, rival.player].contains(&Input::ANYONE);
            if other != index
                && shares_device
                && exclusive
                && rival.exclusive
                && rival.controls.contains(&new)
            {
                rival.controls.retain(|control| *control != new);
                if !rival.controls.iter().any(on_device) {
                    rival.controls.splice(..0, freed.take());
                }
                rival.note_in(overrides);
            }
        }
    }
}

/// The opposite of [`Input::split_action`].
pub(super) fn id(player: u8, name: impl std::fmt::Display) -> String {
    if player == Input::ANYONE { name.to_string() } else { format!("{player}:{name}") }
}

impl Binding {
    fn note_in(&self, overrides: &mut Overrides) {
        let unchanged = self.controls.len() == self.defaults.len()
            && self.controls.iter().all(|control| self.defaults.contains(control));
        if unchanged {
            overrides.remove(&self.id);
        } else {
            overrides.insert(self.id.clone(), self.controls.clone());
        }
    }
}
