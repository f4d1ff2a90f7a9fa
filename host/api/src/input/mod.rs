//! Reading the [`Input`], and setting it in tests.

mod local;
mod players;

use crate::abi::{report_miss, report_typing};
use crate::{Action, Edit, Input, SettingId};
pub(crate) use local::local_reads;
pub use players::PlayerInput;

impl Input {
    /// The most text that one tick gets. The rest comes in the ticks that follow.
    pub const TEXT_BYTES: usize = 256;

    /// The text that was typed since the last tick, with no control characters. Call it in each
    /// tick that takes text: only then does the host bring up an input method or a phone's keyboard,
    /// pass on what is typed, and silence its own keys.
    pub fn typed(&self) -> &str {
        report_typing();
        self.text.as_str()
    }

    /// The editing key that came after that text. It repeats while it is held.
    pub fn edit(&self) -> Option<Edit> {
        self.has_edit.then_some(self.edit)
    }

    #[doc(hidden)]
    pub fn set_edit(&mut self, edit: Option<Edit>) {
        (self.edit, self.has_edit) = (edit.unwrap_or(Edit::Backspace), edit.is_some());
    }

    /// What an input method is composing, to show at the caret until it is typed.
    pub fn composing(&self) -> &str {
        self.composing.as_str()
    }

    /// The wheel's notches since the last tick; away from the player is positive. A touchpad
    /// gives fractions.
    pub fn wheel(&self) -> f32 {
        self.wheel
    }

    /// The action of this name, if there is one.
    pub fn action(&self, name: &str) -> Option<&Action> {
        self.player(Self::ANYONE).action(name)
    }

    /// The action of this name, added if it is new. `None` if the name is too long or there is no room.
    pub fn action_mut(&mut self, name: &str) -> Option<&mut Action> {
        self.player_action_mut(Self::ANYONE, name)
    }

    /// How far the action is down, from 0 to 1. A tap that ended before the tick counts as 1.
    pub fn value(&self, name: &str) -> f32 {
        self.player(Self::ANYONE).value(name)
    }

    /// Whether the action is down, or was tapped since the last tick.
    pub fn held(&self, name: &str) -> bool {
        self.player(Self::ANYONE).held(name)
    }

    /// Whether the action went down since the last tick.
    pub fn pressed(&self, name: &str) -> bool {
        self.player(Self::ANYONE).pressed(name)
    }

    /// Two opposite actions as one number, from -1 to 1.
    pub fn axis(&self, negative: &str, positive: &str) -> f32 {
        self.player(Self::ANYONE).axis(negative, positive)
    }

    /// The keys bound to the action, for teaching the controls.
    pub fn keys(&self, name: &str) -> &str {
        self.player(Self::ANYONE).keys(name)
    }

    /// The option of this name, if there is one.
    pub fn setting(&self, name: &str) -> Option<f32> {
        let found = SettingId::try_new(name).and_then(|id| self.find_setting(id));
        if found.is_none() {
            report_miss("setting", &name);
        }
        found
    }

    /// The option of this name, added if it is new. `None` if the name is too long or there is no room.
    pub fn setting_mut(&mut self, name: &str) -> Option<&mut f32> {
        let name = SettingId::try_new(name)?;
        let setting = self
            .settings
            .iter_mut()
            .find(|setting| setting.name == name || setting.name.is_empty())?;
        setting.name = name;
        Some(&mut setting.value)
    }
}
