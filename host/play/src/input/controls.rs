//! Collects what happens between two ticks, and writes it into the next one's [`Input`].

use std::path::Path;

use hotshot_api::glam::Vec2;
use hotshot_api::{Action, ActionId, Input, Seat, Text};
use hotshot_world::{Files, Problem};

use super::bindings::{self, Bindings};
use super::devices::Devices;
use super::legends::Legends;
use super::seating::Seating;
use super::typing::Typing;
use super::{Control, HostKey, KeyCode, Layout, Motion, Overrides, Pad, PadEvent};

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
    /// The keyboard, the mouse, and all pads as one.
    devices: Devices,
    pads: Seating,
    legends: Legends,
    /// One for each action, in the bindings' order.
    states: Vec<ActionState>,
    pointer: Vec2,
    pointer_moved: bool,
    pub(crate) typing: Typing,
    unfocused: bool,
    is_shipped: bool,
    /// By number, so that the first is anyone.
    players: [PlayerState; 1 + Input::PLAYERS as usize],
    rebinding: Option<usize>,
    message: Option<String>,
}

#[derive(Clone, Copy, Default)]
struct ActionState {
    pressed: bool,
    touched: f32,
    held_by_script: bool,
    pressed_by_script: bool,
    label: Text<24>,
}

#[derive(Clone, Copy, Default)]
struct PlayerState {
    /// Whether their last press was on a pad, whose buttons the labels then name.
    using_pad: bool,
    /// Whether a script has held an action of theirs, which makes them present.
    scripted: bool,
}

impl Controls {
    /// Where the bindings are, in the project.
    pub const FILE: &str = "assets/keys.toml";

    /// Reads the bindings of a game.
    pub fn load(files: &dyn Files) -> Result<Self, Problem> {
        let mut controls = Self::default();
        controls.reload(files)?;
        Ok(controls)
    }

    /// Reads the bindings again. What is held stays held, and a bad file changes nothing.
    pub fn reload(&mut self, files: &dyn Files) -> Result<(), Problem> {
        let new = Bindings::read(files, Path::new(Self::FILE))?;
        let old_state = |name| self.bindings.find(name).map(|index| self.states[index]);
        self.states =
            (new.actions.iter()).map(|action| old_state(&action.id).unwrap_or_default()).collect();
        self.bindings = new;
        if self.is_shipped {
            self.ship();
        }
        self.rebinding = None;
        self.apply_overrides();
        self.pads.rearrange(&self.bindings);
        Ok(())
    }

    /// Drops a developer's keys for good, as a finished game must. Only full screen is a player's.
    pub fn ship(&mut self) {
        self.is_shipped = true;
        self.bindings.host.retain(|(_, key)| *key == HostKey::Fullscreen);
    }

    /// Moves a control to `value`, from 0 to 1. Returns the host key that this pressed, if any.
    /// Auto-repeat may be passed on: it repeats the two stepping keys and those that edit text. A part of a
    /// pad is here that of all pads as one.
    pub fn change(&mut self, control: Control, value: f32) -> Option<HostKey> {
        // Unlike keys, a pad reaches us while the player is using it in another program.
        if self.unfocused && control.is_pad() {
            return None;
        }
        if value > 0.0 && self.rebinding.is_none() {
            self.typing.press(control);
        }
        let host_key = self.bindings.host_key(control).filter(|_| !self.typing.claims(control));
        if !self.devices.set(control, value) {
            let repeated = !control.is_pad() && self.devices.value(control) > 0.0;
            return host_key
                .filter(|key| repeated && matches!(key, HostKey::StepBack | HostKey::StepForward));
        }
        self.note_device(Input::ANYONE, control);
        if let Some(action) = self.rebinding {
            self.capture(action, control);
            return None;
        }
        self.press(control, |player| player == Input::ANYONE || !control.is_pad());
        host_key
    }

    /// Takes news of the pad with this number. Returns the host key that it pressed, if any.
    pub fn pad(&mut self, id: usize, event: PadEvent) -> Option<HostKey> {
        let place = self.pads.place_of(id);
        self.pads.0[place].parts.dead_zone = self.devices.dead_zone;
        match event {
            PadEvent::Plugged => self.pads.offer(place, &self.bindings),
            PadEvent::Moved(_) if self.unfocused => {}
            PadEvent::Moved(Motion::Button(part, value)) => {
                return self.move_part(place, part.into(), value);
            }
            PadEvent::Moved(Motion::Axis([negative, positive], value)) => {
                let first = self.move_part(place, negative.into(), -value);
                return self.move_part(place, positive.into(), value).or(first);
            }
            PadEvent::Unplugged => {
                self.pads.0.remove(place);
                for (part, _) in Control::all().filter(|(control, _)| control.is_pad()) {
                    self.devices.set(part, self.pads.merged(part));
                }
            }
        }
        None
    }

    fn move_part(&mut self, place: usize, control: Control, value: f32) -> Option<HostKey> {
        if self.pads.0[place].parts.set(control, value) {
            // A spare waits for a press, so that it does not take the seat of a pad that comes back.
            self.pads.offer(place, &self.bindings);
            let owner = self.pads.0[place].player;
            if let Some(action) = self.rebinding {
                self.pads.0[place].parts.swallow(control);
                self.devices.set(control, self.pads.merged(control));
                self.devices.swallow(control);
                let player = self.bindings.actions[action].player;
                if owner == Some(player) || self.pads.pad_of(player).is_none() {
                    self.capture(action, control);
                }
                return None;
            }
            self.press(control, |player| Some(player) == owner);
        }
        self.change(control, self.pads.merged(control))
    }

    /// Presses the actions that `control` is bound to, of the players whose control it is.
    fn press(&mut self, control: Control, is_theirs: impl Fn(u8) -> bool) {
        for index in 0..self.states.len() {
            let action = &self.bindings.actions[index];
            if is_theirs(action.player) && action.controls.contains(&control) {
                self.states[index].pressed = true;
                self.note_device(action.player, control);
            }
        }
    }

    fn note_device(&mut self, player: u8, control: Control) {
        let using_pad = &mut self.players[usize::from(player)].using_pad;
        if std::mem::replace(using_pad, control.is_pad()) != control.is_pad() {
            self.write_labels();
        }
    }

    /// Puts the pointer at a place on the field. It has `moved` if the player took it there.
    pub fn point(&mut self, place: Vec2, moved: bool) {
        // A window of no size maps every place to NaN.
        if place.is_finite() {
            self.pointer = place;
            self.pointer_moved |= moved;
        }
    }

    /// Says whether the window has the keyboard. Losing it releases everything, because the real
    /// releases will go to another window.
    pub fn focus(&mut self, focused: bool) {
        self.unfocused = !focused;
        if !focused {
            self.devices.release_all();
            self.states.iter_mut().for_each(|state| state.touched = 0.0);
            self.pads.0.iter_mut().for_each(|pad| pad.parts.release_all());
            self.forget_taps();
            self.compose("");
            self.rebinding = None;
        }
    }

    /// Holds exactly these actions from now on, on top of the real keys. `2:fire` is player 2's,
    /// and plain `fire` is both anyone's and player 1's.
    pub fn hold(&mut self, ids: &[&str]) -> Result<(), String> {
        let mut chosen = Vec::new();
        for id in ids {
            chosen.extend(self.named(id)?);
        }
        for (index, (action, state)) in
            self.bindings.actions.iter().zip(&mut self.states).enumerate()
        {
            let held = chosen.contains(&index);
            self.players[usize::from(action.player)].scripted |= held;
            if held && !state.held_by_script {
                state.pressed_by_script = true;
                // A script has no key to offer, and would otherwise wait for ever.
                self.rebinding = None;
            }
            state.held_by_script = held;
        }
        Ok(())
    }

    /// Moves an action, named as for [`hold`](Self::hold), to a value from 0 to 1.
    pub fn touch(&mut self, id: &str, value: f32) -> Result<(), String> {
        for index in self.named(id)? {
            let state = &mut self.states[index];
            state.pressed |= std::mem::replace(&mut state.touched, value) < 0.5 && value >= 0.5;
        }
        // A finger has no key to offer either.
        self.rebinding.take_if(|_| value > 0.0);
        Ok(())
    }

    fn named(&self, id: &str) -> Result<impl Iterator<Item = usize> + use<>, String> {
        match (self.bindings.find(id), self.bindings.find(&bindings::id(1, id))) {
            (Err(why), Err(_)) => Err(why),
            (named, first_players) => Ok(named.into_iter().chain(first_players)),
        }
    }

    /// Writes the actions, the pointer, the text, the focus and the rebinding, and takes the
    /// `dead_zone` setting from `input`. Presses stay until [`Self::end_tick`], so a tick can be
    /// run again.
    pub fn fill(&mut self, input: &mut Input) {
        if let Some(dead_zone) = input.setting("dead_zone").filter(|value| value.is_finite()) {
            self.devices.dead_zone = dead_zone.clamp(0.0, MAX_DEAD_ZONE);
        }
        input.actions = self.actions_of(Input::ANYONE);
        for (player, seat) in (1..).zip(&mut input.seats) {
            if player > self.bindings.players {
                *seat = Seat::Unused;
                continue;
            }
            let has_pad = self.pads.pad_of(player).is_some();
            let present = has_pad
                || self.bindings.uses(player, false)
                || self.players[usize::from(player)].scripted;
            *seat = Seat::Used { present, has_pad, actions: self.actions_of(player) };
        }
        self.typing.fill(input, &self.devices);
        input.pointer = self.pointer;
        input.pointer_moved = self.pointer_moved;
        input.focused = !self.unfocused;
        input.rebinding = self.rebinding.is_some();
    }

    fn actions_of(&self, player: u8) -> [Action; 32] {
        let pad =
            if player == Input::ANYONE { Some(&self.devices) } else { self.pads.pad_of(player) };
        let value = |control: &Control| {
            let device = if control.is_pad() { pad } else { Some(&self.devices) };
            device.map_or(0.0, |device| device.value(*control))
        };
        let mut actions = [Action::default(); 32];
        let own =
            self.bindings.actions.iter().zip(&self.states).filter(|(it, _)| it.player == player);
        for (place, (action, state)) in actions.iter_mut().zip(own) {
            *place = Action {
                name: action.name,
                value: action
                    .controls
                    .iter()
                    .map(value)
                    .fold(state.touched.max(state.held_by_script.into()), f32::max),
                pressed: state.pressed || state.pressed_by_script,
                keys: state.label.into(),
            };
        }
        actions
    }

    /// Forgets the presses that a finished tick has seen.
    pub fn end_tick(&mut self) {
        self.states.iter_mut().for_each(|it| (it.pressed, it.pressed_by_script) = (false, false));
        self.typing.end_tick();
        self.pointer_moved = false;
    }

    /// Forgets the player's presses but not a script's, so that a key tapped during a pause does
    /// not act when it ends.
    pub fn forget_taps(&mut self) {
        self.states.iter_mut().for_each(|state| state.pressed = false);
        self.typing.forget();
    }

    /// Binds the next control that is pressed to a player's `action`. Escape or a pad's Start cancels.
    pub fn rebind(&mut self, player: u8, action: ActionId) {
        match self.bindings.find(&bindings::id(player, action)) {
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

    /// Puts stored rebindings in force, and waits for no other.
    pub fn set_overrides(&mut self, overrides: Overrides) {
        (self.overrides, self.rebinding) = (overrides, None);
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
    pub fn host_label(&self, key: HostKey) -> Option<&str> {
        Some(self.legends.of(self.bindings.host.iter().find(|(_, bound)| *bound == key)?.0))
    }

    /// Says what is printed on one key, where that is only known as it is pressed.
    pub fn learn_legend(&mut self, key: KeyCode, letter: char) {
        if self.legends.layout.insert(key, letter) != Some(letter) {
            self.set_layout(self.legends.layout.clone());
        }
    }

    /// Says what is printed on the keys, for hints.
    pub fn set_layout(&mut self, layout: Layout) {
        self.legends.layout = layout;
        self.legends.write();
        self.write_labels();
    }

    fn capture(&mut self, action: usize, control: Control) {
        self.devices.swallow(control);
        if CANCEL.contains(&control) {
            self.rebinding = None;
        } else if let Err(why) = self.bindings.check_free_as(control, self.legends.of(control)) {
            self.message = Some(why);
        } else {
            self.note_device(self.bindings.actions[action].player, control);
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
            let using_pad = self.players[usize::from(action.player)].using_pad;
            state.label = self.legends.label(&action.controls, using_pad);
        }
    }
}
