//! Text and the wheel, which are no controls that go down and up, and cannot be bound.

use hotshot_api::{Edit, Input, Text};

use super::devices::Devices;
use super::{Control, Controls, KeyCode};

/// The keys that edit, and the control characters that stand for them among the text.
const EDITS: [(char, Edit, &[KeyCode]); 8] = [
    ('\u{8}', Edit::Backspace, &[KeyCode::Backspace]),
    ('\u{7f}', Edit::Delete, &[KeyCode::Delete]),
    ('\u{2}', Edit::Left, &[KeyCode::ArrowLeft]),
    ('\u{6}', Edit::Right, &[KeyCode::ArrowRight]),
    ('\u{1}', Edit::Home, &[KeyCode::Home]),
    ('\u{5}', Edit::End, &[KeyCode::End]),
    ('\n', Edit::Enter, &[KeyCode::Enter, KeyCode::NumpadEnter]),
    ('\u{1b}', Edit::Leave, &[KeyCode::Escape, KeyCode::Tab, KeyCode::ArrowUp, KeyCode::ArrowDown]),
];

#[derive(Default)]
pub(crate) struct Typing {
    /// Whether the last tick asked for text.
    pub is_wanted: bool,
    /// Whether ticks have stopped. The host's keys then work, or nothing could start them again.
    pub is_paused: bool,
    /// What no tick has had yet.
    waiting: String,
    composing: Text<64>,
    /// Whether a key has gone down since the last tick.
    has_key: bool,
    wheel: f32,
    /// Whether a script gave some of that, which then outlasts a pause.
    is_scripted: bool,
}

impl Controls {
    /// Whether gameplay is taking text, so that an input method or a phone's keyboard should be up.
    pub fn wants_text(&self) -> bool {
        self.typing.is_wanted
    }

    /// Takes text that was typed or pasted. The keys that edit come through [`Self::change`]; a
    /// keyboard with no keys can give `\u{8}` for Backspace and `\n` for Enter here.
    pub fn type_text(&mut self, text: &str) {
        let is_known = |letter: &char| !letter.is_control() || edit_of(*letter).is_some();
        self.typing.waiting.extend(text.chars().filter(is_known));
    }

    /// Takes what an input method shows until the player settles on it, or "" when that is over.
    pub fn compose(&mut self, text: &str) {
        // The end is where the player is.
        let start = text.len().saturating_sub(size_of_val(&self.typing.composing));
        self.typing.composing = Text::new(&text[text.ceil_char_boundary(start)..]);
    }

    /// Takes notches of the wheel, or parts of one. Away from the player is positive.
    pub fn turn_wheel(&mut self, notches: f32) {
        if (self.typing.wheel + notches).is_finite() {
            self.typing.wheel += notches;
        }
    }

    /// Takes both from a script, for the next tick whenever that runs.
    pub fn script(&mut self, text: &str, notches: f32) {
        self.type_text(text);
        self.turn_wheel(notches);
        self.typing.is_scripted = true;
    }
}

impl Typing {
    /// Takes a press or a repeat of a control.
    pub fn press(&mut self, control: Control) {
        if let (true, Control::Key(key)) = (self.is_wanted, control) {
            self.has_key = true;
            self.waiting.extend(EDITS.iter().find(|it| it.2.contains(&key)).map(|it| it.0));
        }
    }

    /// Whether this control is for typing now, and not for the host.
    pub fn claims(&self, control: Control) -> bool {
        let types = matches!(control, Control::Key(key) if !key.is_function_key());
        types && self.is_wanted && !self.is_paused
    }

    pub(super) fn fill(&self, input: &mut Input, devices: &Devices) {
        input.is_keyed = self.is_wanted && (self.has_key || devices.has_key_down());
        let (text, edit) = self.next();
        input.text = Text::new(text);
        input.set_edit(edit);
        (input.composing, input.wheel) = (self.composing, self.wheel);
    }

    /// What the next tick gets. It ends at the first edit, so that the order is kept.
    fn next(&self) -> (&str, Option<Edit>) {
        let fits = &self.waiting[..self.waiting.floor_char_boundary(Input::TEXT_BYTES)];
        let (text, rest) = fits.split_at(fits.find(char::is_control).unwrap_or(fits.len()));
        (text, rest.chars().next().and_then(edit_of))
    }

    pub fn end_tick(&mut self) {
        let (text, edit) = self.next();
        self.waiting.drain(..text.len() + usize::from(edit.is_some()));
        (self.wheel, self.has_key) = (0.0, false);
        self.is_scripted &= !self.waiting.is_empty();
    }

    pub fn forget(&mut self) {
        if !self.is_scripted {
            self.waiting.clear();
            self.wheel = 0.0;
        }
    }
}

fn edit_of(letter: char) -> Option<Edit> {
    EDITS.iter().find(|it| it.0 == letter).map(|it| it.1)
}
