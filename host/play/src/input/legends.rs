//! What hints call each control: what is printed on it, in words.

use std::collections::HashMap;

use hotshot_api::Text;

use super::{Control, KeyCode};

/// What is printed on the keys, as far as that is known.
pub type Layout = HashMap<KeyCode, char>;

/// Marks that are too small to read in a hint, with the names of their keys on a US keyboard.
const MARKS: [(char, &str); 11] = [
    ('`', "Backquote"),
    ('-', "Minus"),
    ('=', "Equal"),
    ('[', "BracketLeft"),
    (']', "BracketRight"),
    ('\\', "Backslash"),
    (';', "Semicolon"),
    ('\'', "Quote"),
    (',', "Comma"),
    ('.', "Period"),
    ('/', "Slash"),
];

/// Keyboards for other alphabets have the US letters too, and a game's font may have no others.
const LAST_LATIN: char = '\u{24f}';

pub(super) struct Legends {
    pub layout: Layout,
    texts: HashMap<Control, String>,
}

impl Default for Legends {
    fn default() -> Self {
        let mut legends = Self { layout: Layout::new(), texts: HashMap::new() };
        legends.write();
        legends
    }
}

impl Legends {
    /// Works out every text, so that a tick need not.
    pub fn write(&mut self) {
        let text = |(control, name): (Control, &str)| {
            let printed = match control {
                Control::Key(key) => self.printed_on(key, name),
                _ => None,
            };
            let text = match (printed, MARKS.iter().find(|(mark, _)| Some(*mark) == printed)) {
                (_, Some((_, mark))) => in_words(mark),
                // The capital of ß is SS.
                (Some(letter), _) if letter.to_uppercase().len() > 1 => letter.into(),
                (Some(letter), _) => letter.to_uppercase().collect(),
                (None, _) => in_words(name),
            };
            (control, text)
        };
        self.texts = Control::all().map(text).collect();
    }

    fn printed_on(&self, key: KeyCode, name: &str) -> Option<char> {
        // AZERTY's digits need Shift, but are printed where everyone's are.
        let is_number = name.starts_with(char::is_numeric) || name.starts_with("Numpad");
        let is_legible = |it: &char| *it <= LAST_LATIN && !it.is_control() && !it.is_whitespace();
        self.layout.get(&key).copied().filter(|it| !is_number && is_legible(it))
    }

    pub fn of(&self, control: Control) -> &str {
        self.texts.get(&control).map_or("", String::as_str)
    }

    /// As many as fit, of the controls on the device in use if there are any: "W / Up".
    pub fn label(&self, controls: &[Control], pad: bool) -> Text<24> {
        let in_use = |control: &&Control| control.is_pad() == pad;
        let none_in_use = !controls.iter().any(|control| in_use(&control));
        let shown = controls.iter().filter(|control| none_in_use || in_use(control));
        let mut bytes = [0; 24];
        let mut len = 0;
        for name in shown.map(|control| self.of(*control)) {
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
}

/// A control's name, as a person would say it.
fn in_words(name: &str) -> String {
    let mut spaced = String::new();
    for (place, letter) in name.char_indices() {
        if !letter.is_lowercase() && name[..place].ends_with(char::is_lowercase) {
            spaced.extend([' ', letter.to_ascii_lowercase()]);
        } else {
            spaced.push(letter);
        }
    }
    let Some((first, last)) = spaced.split_once(' ') else { return spaced };
    let capital = |word: &str| word[..1].to_uppercase() + &word[1..];
    match (first, last) {
        ("Mouse", "left" | "right" | "middle") => capital(last) + " click",
        ("Shift" | "Alt" | "Super", _) => format!("{} {first}", capital(last)),
        ("Control", _) => capital(last) + " Ctrl",
        ("Bracket", _) => capital(last) + " bracket",
        ("Pad", "start" | "select") => capital(last),
        ("Pad", _) => capital(last) + " button",
        ("DPad", _) => format!("D-pad {last}"),
        _ => spaced,
    }
}
