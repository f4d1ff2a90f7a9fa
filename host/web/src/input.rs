//! Keys, text, the pointer, pads and touches, as the page reports them.

use glam::vec2;
use hotshot_play::input::{Control, HostKey, KeyCode, Motion, MouseButton, Pad, PadEvent};
use hotshot_world::Run;
use wasm_bindgen::prelude::*;

use crate::game::Game;

/// In the order of the web's standard pad.
const BUTTONS: [Pad; 16] = {
    use Pad::*;
    [
        South,
        East,
        West,
        North,
        LeftBumper,
        RightBumper,
        LeftTrigger,
        RightTrigger,
        Select,
        Start,
        LeftStickPress,
        RightStickPress,
        DPadUp,
        DPadDown,
        DPadLeft,
        DPadRight,
    ]
};
const AXES: [[Pad; 2]; 4] = {
    use Pad::*;
    [
        [LeftStickLeft, LeftStickRight],
        [LeftStickUp, LeftStickDown],
        [RightStickLeft, RightStickRight],
        [RightStickUp, RightStickDown],
    ]
};

#[wasm_bindgen]
impl Game {
    /// A key, by its place. True if the browser should leave it to the game.
    pub fn key(&mut self, code: &str, is_down: bool, is_chord: bool) -> bool {
        let Some(key) = KeyCode::named(code) else { return false };
        let host_key = self.change(key.into(), is_down).filter(|_| !is_chord);
        self.obey(host_key) || !is_chord && !key.is_function_key()
    }

    /// What is printed on a key, for hints.
    pub fn legend(&mut self, code: &str, letter: char) {
        KeyCode::named(code).inspect(|key| self.session.player.controls.learn_legend(*key, letter));
    }

    pub fn button(&mut self, number: usize, is_down: bool) {
        use MouseButton::*;
        if let Some(button) = [Left, Middle, Right, Back, Forward].get(number) {
            let host_key = self.change((*button).into(), is_down);
            self.obey(host_key);
        }
    }

    /// The pointer's place, in pixels of the canvas.
    pub fn point(&mut self, x: f32, y: f32, has_moved: bool) {
        if let Some(field) = self.screen.view.letterbox(self.screen.size) {
            self.session.player.controls.point(field.to_field(vec2(x, y)), has_moved);
        }
    }

    pub fn wheel(&mut self, notches: f32) {
        self.session.player.controls.turn_wheel(notches);
    }

    pub fn wants_text(&self) -> bool {
        self.session.player.controls.wants_text()
    }

    /// Takes the text that is settled, and that which an input method is still making.
    pub fn type_text(&mut self, text: &str, composing: &str) {
        self.session.player.controls.type_text(text);
        self.session.player.controls.compose(composing);
    }

    pub fn focus(&mut self, is_focused: bool) {
        self.session.player.controls.focus(is_focused);
    }

    pub fn pad_plugged(&mut self, pad: usize, is_plugged: bool) {
        self.pad(pad, Some(if is_plugged { PadEvent::Plugged } else { PadEvent::Unplugged }));
    }

    pub fn pad_button(&mut self, pad: usize, number: usize, value: f32) {
        self.pad(pad, BUTTONS.get(number).map(|it| PadEvent::Moved(Motion::Button(*it, value))));
    }

    pub fn pad_axis(&mut self, pad: usize, number: usize, value: f32) {
        self.pad(pad, AXES.get(number).map(|it| PadEvent::Moved(Motion::Axis(*it, value))));
    }

    /// Moves an action to a value from 0 to 1, for a control on the screen.
    pub fn touch(&mut self, action: &str, value: f32) {
        self.stop_watching();
        if let Err(why) = self.session.player.controls.touch(action, value) {
            self.page.trouble("touch", &format!("assets/game.toml: {why}"));
        }
    }

    /// The controls that the game wants on the screen, as JSON.
    pub fn touch_controls(&self) -> String {
        serde_json::json!(self.identity.touch).to_string()
    }

    /// Follows the browser, which has keys and buttons of its own for this.
    pub fn set_fullscreen(&mut self, is_on: bool) {
        self.session.set("fullscreen", is_on.into());
    }
}

impl Game {
    fn change(&mut self, control: Control, is_down: bool) -> Option<HostKey> {
        if is_down {
            self.stop_watching();
        }
        self.session.player.controls.change(control, is_down.into())
    }

    fn pad(&mut self, pad: usize, event: Option<PadEvent>) {
        let host_key = event.and_then(|event| self.session.player.controls.pad(pad, event));
        self.obey(host_key);
    }

    /// False if the key means nothing here.
    fn obey(&mut self, key: Option<HostKey>) -> bool {
        let (simulation, player) = (&mut self.session.simulation, &mut self.session.player);
        let outcome = match key {
            Some(HostKey::Fullscreen) => {
                let is_on = player.profile.switch("fullscreen");
                self.set_fullscreen(!is_on);
                Ok(())
            }
            Some(HostKey::Pause) if matches!(simulation.run, Run::Playing) => {
                simulation.run.pause();
                Ok(())
            }
            Some(HostKey::Pause) => simulation.resume(),
            Some(HostKey::Undo) => simulation.undo().map(drop),
            Some(key @ (HostKey::Restart | HostKey::Revert)) => {
                let is_restart = key == HostKey::Restart;
                let swapped = if is_restart {
                    simulation.restart(player.gather())
                } else {
                    simulation.revert()
                };
                swapped.map(|it| self.swapped(Ok(it))).map_err(|refusal| refusal.to_string())
            }
            _ => return false,
        };
        outcome.unwrap_or_else(|why| self.page.say(&why));
        self.tell_news();
        true
    }
}
