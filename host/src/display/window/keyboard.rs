//! What a key means on this player's keyboard.

use std::collections::HashMap;

use winit::event::KeyEvent;
use winit::keyboard::{Key, KeyCode, KeyLocation, ModifiersState, NamedKey, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

use super::Event;
use crate::platform::{self, Layout};

#[derive(Default)]
pub struct Keyboard {
    pub modifiers: ModifiersState,
    /// What each key that is down went down as, in case the layout changes before it comes up.
    down: HashMap<PhysicalKey, KeyCode>,
    /// The key that was last pressed in this window, while it is down.
    repeating: Option<KeyCode>,
    /// What each key typed when it was last pressed.
    typed: Layout,
    told: Layout,
}

impl Keyboard {
    /// Tells the game of the layout, if it has changed.
    pub fn read_layout(&mut self, tell: &dyn Fn(Event)) {
        let layout = platform::keyboard_layout().unwrap_or_else(|| self.typed.clone());
        if layout != self.told {
            self.told.clone_from(&layout);
            let bindable = |(key, letter)| Some((bindable(key)?, letter));
            tell(Event::Layout(layout.into_iter().filter_map(bindable).collect()));
        }
    }

    /// Tells the game of a key. A synthetic press is of one that was down when the focus came.
    pub fn pass_on(&mut self, event: &KeyEvent, is_synthetic: bool, tell: &dyn Fn(Event)) {
        let (down, meaning) = (event.state.is_pressed(), event.key_without_modifiers());
        let place = match event.physical_key {
            PhysicalKey::Code(code) => Some(code),
            PhysicalKey::Unidentified(_) => None,
        };
        let known = self.down.remove(&event.physical_key);
        let text = event.text.as_deref().filter(|_| down && !is_synthetic && self.types());
        let text = text.unwrap_or_default().replace(char::is_control, "");
        let Some(code) = known.or(named(&meaning, event.location)).or(place) else {
            return tell(Event::Text(text));
        };
        if down {
            self.down.insert(event.physical_key, code);
        }
        if down && !event.repeat && !is_synthetic {
            self.repeating = Some(code);
            // No event says that the layout has changed, but a key that types something new does.
            if let Key::Character(text) = &meaning
                && let Some(letter) = text.chars().next()
                && self.typed.insert(code, letter) != Some(letter)
                && self.told.get(&code) != Some(&letter)
            {
                self.read_layout(tell);
            }
        }
        if !down || self.repeating == Some(code) {
            self.repeating.take_if(|repeating| !down && *repeating == code);
            // Some systems count a modifier as held in its own press.
            let own = match meaning {
                Key::Named(NamedKey::Control) => ModifiersState::CONTROL,
                Key::Named(NamedKey::Alt) => ModifiersState::ALT,
                Key::Named(NamedKey::Super) => ModifiersState::SUPER,
                _ => ModifiersState::empty(),
            };
            let is_chord = !(self.modifiers - own - ModifiersState::SHIFT).is_empty();
            tell(match bindable(code) {
                Some(code) => Event::Key { code, down, is_chord, text },
                None => Event::Text(text),
            });
        }
    }

    /// Whether keys type, and are no shortcuts. Ctrl with Alt is AltGr, and so is a Mac's Option.
    fn types(&self) -> bool {
        let (control, alt) = (self.modifiers.control_key(), self.modifiers.alt_key());
        !self.modifiers.super_key() && (control == alt || alt && cfg!(target_os = "macos"))
    }
}

/// The key as bindings know it, which is by winit's name.
fn bindable(key: KeyCode) -> Option<hotshot_play::input::KeyCode> {
    hotshot_play::input::KeyCode::named(&format!("{key:?}"))
}

/// The keys that people move about. They count as what they have been made, wherever they are.
fn named(meaning: &Key, location: KeyLocation) -> Option<KeyCode> {
    let Key::Named(name) = meaning else { return None };
    let sided = |left, right| if location == KeyLocation::Right { right } else { left };
    Some(match name {
        NamedKey::Escape => KeyCode::Escape,
        NamedKey::CapsLock => KeyCode::CapsLock,
        NamedKey::Backspace => KeyCode::Backspace,
        NamedKey::Control => sided(KeyCode::ControlLeft, KeyCode::ControlRight),
        NamedKey::Alt => sided(KeyCode::AltLeft, KeyCode::AltRight),
        NamedKey::Super => sided(KeyCode::SuperLeft, KeyCode::SuperRight),
        _ => return None,
    })
}
