//! The things that a player can press, and their names in files.

use std::str::FromStr;

use hotshot_world::{Problem, Step, TomlFile, unknown};
use serde_json::Value;

/// A key, a button, or one direction of a stick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Control {
    /// A key, by its place on the keyboard.
    Key(KeyCode),
    /// A mouse button.
    Mouse(MouseButton),
    /// A part of a pad.
    Pad(Pad),
}

/// A pad's button, trigger or stick direction. The face buttons are named by their places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "their names say it")]
pub enum Pad {
    South,
    East,
    North,
    West,
    Start,
    Select,
    LeftBumper,
    RightBumper,
    LeftTrigger,
    RightTrigger,
    DPadUp,
    DPadDown,
    DPadLeft,
    DPadRight,
    LeftStickUp,
    LeftStickDown,
    LeftStickLeft,
    LeftStickRight,
    LeftStickPress,
    RightStickUp,
    RightStickDown,
    RightStickLeft,
    RightStickRight,
    RightStickPress,
}

/// Pairs each variant with its own name.
macro_rules! named {
    ($type:ident: $($variant:ident)*) => { &[$(($type::$variant, stringify!($variant))),*] };
}

macro_rules! keys {
    ($($key:ident)*) => {
        /// A key that can be bound, named as on a US keyboard.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(missing_docs, reason = "their names say it")]
        pub enum KeyCode { $($key),* }

        const KEYS: &[(KeyCode, &str)] = named!(KeyCode: $($key)*);
    };
}

keys!(
    KeyA KeyB KeyC KeyD KeyE KeyF KeyG KeyH KeyI KeyJ KeyK KeyL KeyM KeyN KeyO KeyP KeyQ KeyR KeyS
    KeyT KeyU KeyV KeyW KeyX KeyY KeyZ
    Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9
    ArrowUp ArrowDown ArrowLeft ArrowRight F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12
    Space Enter Escape Tab Backspace Insert Delete Home End PageUp PageDown
    Backquote Minus Equal BracketLeft BracketRight Backslash Semicolon Quote Comma Period Slash
    IntlBackslash IntlRo IntlYen
    ShiftLeft ShiftRight ControlLeft ControlRight AltLeft AltRight SuperLeft SuperRight
    CapsLock NumLock ScrollLock PrintScreen Pause ContextMenu
    Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9
    NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal NumpadEnter
);

impl KeyCode {
    /// The key of this name, as winit and the web have it: `KeyW`.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.replace("Meta", "Super");
        KEYS.iter().find(|(_, own)| *own == name).map(|(key, _)| *key)
    }

    /// Whether it is one of F1 to F12.
    pub fn is_function_key(self) -> bool {
        (Self::F1 as u8..=Self::F12 as u8).contains(&(self as u8))
    }
}

/// A button of the mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "their names say it")]
pub enum MouseButton {
    Left,
    Right,
    Middle,
    Back,
    Forward,
}

const MOUSE_BUTTONS: &[(MouseButton, &str)] = &[
    (MouseButton::Left, "MouseLeft"),
    (MouseButton::Right, "MouseRight"),
    (MouseButton::Middle, "MouseMiddle"),
    (MouseButton::Back, "MouseBack"),
    (MouseButton::Forward, "MouseForward"),
];

const PAD_BUTTONS: &[(Pad, &str)] = &[
    (Pad::South, "PadSouth"),
    (Pad::East, "PadEast"),
    (Pad::North, "PadNorth"),
    (Pad::West, "PadWest"),
    (Pad::Start, "PadStart"),
    (Pad::Select, "PadSelect"),
];

const PAD_PARTS: &[(Pad, &str)] = named!(Pad:
    LeftBumper RightBumper LeftTrigger RightTrigger DPadUp DPadDown DPadLeft DPadRight
    LeftStickUp LeftStickDown LeftStickLeft LeftStickRight LeftStickPress
    RightStickUp RightStickDown RightStickLeft RightStickRight RightStickPress
);

impl Control {
    /// Every control that can be bound, with its name.
    pub(super) fn all() -> impl Iterator<Item = (Self, &'static str)> {
        let short = |name: &'static str| {
            ["Key", "Digit", "Arrow"]
                .iter()
                .find_map(|word| name.strip_prefix(word))
                .unwrap_or(name)
        };
        let keys = KEYS.iter().map(move |&(key, name)| (Self::Key(key), short(name)));
        let mouse = MOUSE_BUTTONS.iter().map(|&(button, name)| (Self::Mouse(button), name));
        let pad = PAD_BUTTONS.iter().chain(PAD_PARTS).map(|&(part, name)| (Self::Pad(part), name));
        keys.chain(mouse).chain(pad)
    }

    /// Its name in files. Controls with none, such as media keys, cannot be bound.
    pub fn name(self) -> Option<&'static str> {
        Self::all().find(|(control, _)| *control == self).map(|(_, name)| name)
    }

    /// Reads `value`, which stands at `table.key` in `file`: a list of names, or one name.
    pub fn read_list(
        file: &TomlFile,
        table: &str,
        key: &str,
        value: &Value,
    ) -> Result<Vec<Self>, Problem> {
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let mut controls = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let control = item
                .as_str()
                .ok_or_else(|| "expected names in quotes, such as [\"W\", \"Up\"]".to_owned())
                .and_then(str::parse)
                .map_err(|why| {
                    file.problem(&[table.into(), key.into(), Step::Index(index)], why)
                })?;
            if !controls.contains(&control) {
                controls.push(control);
            }
        }
        Ok(controls)
    }

    pub(super) fn is_pad(self) -> bool {
        matches!(self, Self::Pad(_))
    }

    /// Whether both are keys, both mouse buttons, or both parts of a pad.
    pub(super) fn same_device(self, other: Self) -> bool {
        std::mem::discriminant(&self) == std::mem::discriminant(&other)
    }
}

impl FromStr for Control {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // Those who know winit or the web write `KeyW` and `ArrowUp`.
        let long_names = KEYS.iter().map(|&(key, name)| (Self::Key(key), name));
        Self::all()
            .chain(long_names)
            .find(|(_, name)| name.eq_ignore_ascii_case(text))
            .map(|(control, _)| control)
            .ok_or_else(|| unknown("key or button", text, Self::all().map(|(_, name)| name)))
    }
}

impl From<KeyCode> for Control {
    fn from(key: KeyCode) -> Self {
        Self::Key(key)
    }
}

impl From<MouseButton> for Control {
    fn from(button: MouseButton) -> Self {
        Self::Mouse(button)
    }
}

impl From<Pad> for Control {
    fn from(part: Pad) -> Self {
        Self::Pad(part)
    }
}
