//! Collects what happens between two ticks, and writes it into the next one's [`Input`].

use std::path::Path;

use glam::Vec2;
use hotshot_api::{Action, ActionId, Input, Text};
use hotshot_world::Problem;
use winit::keyboard::KeyCode;

use super::bindings::Bindings;
use super::devices::Devices;
use super::{Control, HostKey, Overrides, Pad};

/// The ways out of a rebinding, for a keyboard and for a pad.
const CANCEL: [Control; 2] = [Control::Key(KeyCode::Escape), Control::Pad(Pad::Start)];

/// A larger dead zone would leave a stick no travel.
const MAX_DEAD_ZONE: f32 = 0.9;

/// The bindings, and the state of everything that they bind. The default has no bindings.
#[derive(Default)]
pub struct Controls {
    bindings: Bindings,
    overrides: Overrides,
    overrides_changed: bool,
    devices: Devices,
    /// One for each action, in the bindings' order.
    states: Vec<ActionState>,
    pointer: Option<Vec2>,
    pointer_moved: bool,
    unfocused: bool,
    /// Whether the last press was on a pad, whose buttons the labels then name.
    using_pad: bool,
    rebinding: Option<usize>,
    message: Option<String>,
}

#[derive(Clone, Copy, Default)]
struct ActionState {
    pressed: bool,
    held_by_script: bool,
    pressed_by_script: bool,
    label: Text<24>,
}

impl Controls {
    /// Where the bindings are, in the project.
    pub const FILE: &str = "assets/keys.toml";

    /// Reads the bindings of the project at `root`.
    pub fn load(root: &Path) -> Result<Self, Problem> {
        let mut controls = Self::default();
        controls.reload(root)?;
        Ok(controls)
    }

    /// Reads the bindings again. What is held stays held, and a bad file changes nothing.
    pub fn reload(&mut self, root: &Path) -> Result<(), Problem> {
        let new = Bindings::read(root, Path::new(Self::FILE))?;
        let old_state = |name| self.bindings.find(name).map(|index| self.states[index]);
        self.states = (new.actions.iter())
            .map(|action| old_state(action.name.as_str()).unwrap_or_default())
            .collect();
        self.bindings = new;
        self.rebinding = None;
        self.apply_overrides();
        Ok(())
    }

    /// Moves a control to `value`, from 0 to 1. Returns the host key that this pressed, if any.
    /// Auto-repeat may be passed on: it repeats the two stepping keys and nothing else.
    pub fn change(&mut self, control: Control, value: f32) -> Option<HostKey> {
        // Unlike keys, a pad reaches us while the player is using it in another program.
        if self.unfocused && control.is_pad() {
            return None;
        }
        let host_key = self.bindings.host_key(control);
        if !self.devices.set(control, value) {
            let repeated = !control.is_pad() && self.devices.value(control) > 0.0;
            return host_key
                .filter(|key| repeated && matches!(key, HostKey::StepBack | HostKey::StepForward));
        }
        if self.using_pad != control.is_pad() {
            self.using_pad = control.is_pad();
            self.write_labels();
        }
        if let Some(action) = self.rebinding {
            self.capture(action, control);
            return None;
        }
        for (action, state) in self.bindings.actions.iter().zip(&mut self.states) {
            state.pressed |= action.controls.contains(&control);
        }
        host_key
    }

    /// Moves the pointer to a place on the field.
    pub fn point(&mut self, place: Vec2) {
        // A window of no size maps every place to NaN.
        if place.is_finite() {
            // The first place is only where the window opened, and must not pick a menu item.
            self.pointer_moved |= self.pointer.replace(place).is_some_and(|before| before != place);
        }
    }

    /// Says whether the window has the keyboard. Losing it releases everything, because the real
    /// releases will go to another window.
    pub fn focus(&mut self, focused: bool) {
        self.unfocused = !focused;
        if !focused {
            self.devices.release_all();
            self.forget_taps();
            self.rebinding = None;
        }
    }

    /// Holds exactly these actions from now on, on top of the real keys.
    pub fn hold(&mut self, names: &[&str]) -> Result<(), String> {
        names.iter().try_for_each(|name| self.bindings.find(name).map(drop))?;
        for (action, state) in self.bindings.actions.iter().zip(&mut self.states) {
            let held = names.contains(&action.name.as_str());
            if held && !state.held_by_script {
                state.pressed_by_script = true;
                // A script has no key to offer, and would otherwise wait for ever.
                self.rebinding = None;
            }
            state.held_by_script = held;
        }
        Ok(())
    }

    /// Writes the actions, the pointer, the focus and the rebinding, and takes the `dead_zone`
    /// setting from `input`. Presses stay until [`Self::end_tick`], so a tick can be run again.
    pub fn fill(&mut self, input: &mut Input) {
        if let Some(dead_zone) = input.setting("dead_zone").filter(|value| value.is_finite()) {
            self.devices.dead_zone = dead_zone.clamp(0.0, MAX_DEAD_ZONE);
        }
        input.actions.fill(Action::default());
        let actions = self.bindings.actions.iter().zip(&self.states);
        for (place, (action, state)) in input.actions.iter_mut().zip(actions) {
            let values = action.controls.iter().map(|control| self.devices.value(*control));
            *place = Action {
                name: action.name,
                value: values.fold(f32::from(state.held_by_script), f32::max),
                pressed: state.pressed || state.pressed_by_script,
                keys: state.label,
            };
        }
        input.pointer = self.pointer.unwrap_or_default();
        input.pointer_moved = self.pointer_moved;
        input.focused = !self.unfocused;
        input.rebinding = self.rebinding.is_some();
    }

    /// Forgets the presses that a finished tick has seen.
    pub fn end_tick(&mut self) {
        self.forget_taps();
        self.states.iter_mut().for_each(|state| state.pressed_by_script = false);
        self.pointer_moved = false;
    }

    /// Forgets the player's presses but not a script's, so that a key tapped during a pause does
    /// not act when it ends.
    pub fn forget_taps(&mut self) {
        self.states.iter_mut().for_each(|state| state.pressed = false);
    }

    /// Binds the next control that is pressed to `action`. Escape or a pad's Start cancels.
    pub fn rebind(&mut self, action: ActionId) {
        match self.bindings.find(action.as_str()) {
            Ok(index) => self.rebinding = Some(index),
            Err(why) => self.message = Some(format!("cannot rebind: {why}")),
        }
    }

    /// Goes back to the project's bindings.
    pub fn reset_bindings(&mut self) {
        self.set_overrides(Overrides::new());
        self.overrides_changed = true;
    }

    /// What the player has rebound.
    pub fn overrides(&self) -> &Overrides {
        &self.overrides
    }

    /// Puts stored rebindings in force.
    pub fn set_overrides(&mut self, overrides: Overrides) {
        self.overrides = overrides;
        self.apply_overrides();
    }

    /// The rebindings, once after each time that the player changes them.
    pub fn take_changed_overrides(&mut self) -> Option<&Overrides> {
        std::mem::take(&mut self.overrides_changed).then_some(&self.overrides)
    }

    /// Why a rebinding was refused, once, for the player.
    pub fn take_message(&mut self) -> Option<String> {
        self.message.take()
    }

    /// The name of the first control that is bound to a host key, for hints on screen.
    pub fn host_label(&self, key: HostKey) -> Option<&'static str> {
        self.bindings.host.iter().find(|(_, bound)| *bound == key)?.0.name()
    }

    fn capture(&mut self, action: usize, control: Control) {
        self.devices.swallow(control);
        if CANCEL.contains(&control) {
            self.rebinding = None;
        } else if let Err(why) = self.bindings.check_free(control) {
            self.message = Some(why);
        } else {
            self.bindings.rebind(action, control, &mut self.overrides);
            self.overrides_changed = true;
            self.rebinding = None;
            self.apply_overrides();
        }
    }

    fn apply_overrides(&mut self) {
        self.bindings.apply(&self.overrides);
        self.write_labels();
    }

    fn write_labels(&mut self) {
        for (action, state) in self.bindings.actions.iter().zip(&mut self.states) {
            state.label = label(&action.controls, self.using_pad);
        }
    }
}

/// As many names as fit, of the controls on the device in use if there are any: "W / Up".
fn label(controls: &[Control], pad: bool) -> Text<24> {
    let in_use = |control: &&Control| control.is_pad() == pad;
    let none_in_use = !controls.iter().any(|control| in_use(&control));
    let shown = controls.iter().filter(|control| none_in_use || in_use(control));
    let mut bytes = [0; 24];
    let mut len = 0;
    for name in shown.filter_map(|control| control.name()) {
        let separator = if len == 0 { "" } else { " / " };
        if len + separator.len() + name.len() <= bytes.len() {
            for byte in separator.bytes().chain(name.bytes()) {
                bytes[len] = byte;
                len += 1;
            }
        }
    }
    Text::new(std::str::from_utf8(&bytes[..len]).unwrap_or_default())
}
