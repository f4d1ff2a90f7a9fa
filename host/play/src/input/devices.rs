//! Where every key, button and stick stands, whatever it is bound to.

use std::collections::HashMap;

use hotshot_api::glam::Vec2;

use super::{Control, Pad};

/// A control goes down at the first and up again at the second. The gap keeps a stick that rests
/// near the threshold from running through a menu.
const DOWN_AT: f32 = 0.5;
const UP_AT: f32 = 0.3;

/// Each stick's left, right, down and up.
const STICKS: [[Pad; 4]; 2] = [
    [Pad::LeftStickLeft, Pad::LeftStickRight, Pad::LeftStickDown, Pad::LeftStickUp],
    [Pad::RightStickLeft, Pad::RightStickRight, Pad::RightStickDown, Pad::RightStickUp],
];

#[derive(Clone, Copy, Default)]
struct State {
    raw: f32,
    down: bool,
    /// Spent on a rebinding, and so at rest until it has been let go.
    swallowed: bool,
}

pub(super) struct Devices {
    states: HashMap<Control, State>,
    pub dead_zone: f32,
}

impl Default for Devices {
    fn default() -> Self {
        let states = Control::all().map(|(control, _)| (control, State::default())).collect();
        Self { states, dead_zone: 0.0 }
    }
}

impl Devices {
    /// Moves a control, and says whether that pressed it. A key's auto-repeat is not a press.
    pub fn set(&mut self, control: Control, raw: f32) -> bool {
        let Some(state) = self.states.get_mut(&control) else { return false };
        state.raw = if raw.is_nan() { 0.0 } else { raw.clamp(0.0, 1.0) };
        let State { raw, down: was_down, swallowed } = *state;
        let down = self.past_dead_zone(control) >= if was_down { UP_AT } else { DOWN_AT };
        self.states.insert(control, State { raw, down, swallowed: swallowed && down });
        down && !was_down
    }

    /// How far the control is down, from 0 to 1.
    pub fn value(&self, control: Control) -> f32 {
        if self.state(control).swallowed { 0.0 } else { self.past_dead_zone(control) }
    }

    /// The same, before the dead zone.
    pub fn raw(&self, control: Control) -> f32 {
        self.state(control).raw
    }

    pub fn has_key_down(&self) -> bool {
        self.states.iter().any(|(control, state)| state.down && matches!(control, Control::Key(_)))
    }

    /// Hides a control until it has been let go.
    pub fn swallow(&mut self, control: Control) {
        self.states.entry(control).and_modify(|state| state.swallowed = true);
    }

    pub fn release_all(&mut self) {
        self.states.values_mut().for_each(|state| *state = State::default());
    }

    fn state(&self, control: Control) -> State {
        self.states.get(&control).copied().unwrap_or_default()
    }

    fn past_dead_zone(&self, control: Control) -> f32 {
        let raw = self.state(control).raw;
        let Control::Pad(part) = control else { return raw };
        // A stick's dead zone is round. One for each axis would pull the aim toward the axes.
        let travel = STICKS.iter().find(|stick| stick.contains(&part)).map_or(raw, |stick| {
            let [left, right, down, up] = stick.map(|part| self.state(part.into()).raw);
            Vec2::new(left.max(right), down.max(up)).length()
        });
        if travel <= self.dead_zone {
            return 0.0;
        }
        raw / travel * ((travel - self.dead_zone) / (1.0 - self.dead_zone)).min(1.0)
    }
}
