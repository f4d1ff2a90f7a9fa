//! A line of text that the player can edit.

use std::fmt::Display;

use super::focus::Wish;
use super::{Menu, Value};
use crate::{Edit, Text};

/// What a pad's up and down go through.
const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_.!? ";

impl Menu<'_, '_> {
    /// A line of text. Choosing it starts the typing, and Enter, Escape or a click elsewhere ends
    /// that. On a pad, up and down pick a letter, right adds one and left takes one away.
    pub fn field<const N: usize>(&mut self, label: impl Display, text: &mut Text<N>) -> bool {
        let edited = self.edit(&label, text.as_str(), N);
        if let Some(edited) = &edited {
            *text = Text::new(edited);
        }
        edited.is_some()
    }

    /// The text, if it has changed.
    fn edit(&mut self, label: &dyn Display, text: &str, room: usize) -> Option<String> {
        let (input, is_selected) = (self.ui.input, self.focus.selected == self.next);
        let place = |caret: u32| text.floor_char_boundary(caret as usize);
        let caret = self.focus.caret.filter(|_| is_selected).map(place);
        let composing = if caret.is_some() { input.composing() } else { "" };
        let wish = self.item(label, Value::Field { text, caret, composing });
        let mut line = match wish.caret {
            Some(caret) => Line { text, new: None, caret: place(caret), room },
            None if wish.chooses => {
                // Asking for it has the host bring up a keyboard.
                input.typed();
                self.focus.caret = Some(text.len() as u32);
                return None;
            }
            None => return None,
        };
        // The keys that type are bound to actions too, so those count only when they are a pad's.
        let goes_on = match (input.typed(), input.edit()) {
            ("", None) if !input.is_keyed => line.spell(wish),
            (typed, edit) => {
                line.insert(typed);
                edit.is_none_or(|edit| line.edit(edit))
            }
        };
        self.focus.caret = goes_on.then_some(line.caret as u32);
        line.new.filter(|new| new != text)
    }
}

struct Line<'a> {
    text: &'a str,
    new: Option<String>,
    caret: usize,
    room: usize,
}

impl Line<'_> {
    /// The text before the caret, and after it.
    fn halves(&self) -> (&str, &str) {
        self.new.as_deref().unwrap_or(self.text).split_at(self.caret)
    }

    /// Replaces so many bytes on either side of the caret with as much of `typed` as fits.
    fn replace(&mut self, back: usize, forward: usize, typed: &str) {
        let (before, after) = self.halves();
        let (before, after) = (&before[..before.len() - back], &after[forward..]);
        let typed = &typed[..typed.floor_char_boundary(self.room - before.len() - after.len())];
        (self.caret, self.new) =
            (before.len() + typed.len(), Some([before, typed, after].concat()));
    }

    fn insert(&mut self, typed: &str) {
        self.replace(0, 0, typed);
    }

    /// False if that ends the typing.
    fn edit(&mut self, edit: Edit) -> bool {
        let (before, after) = self.halves();
        let back = before.chars().next_back().map_or(0, char::len_utf8);
        let forward = after.chars().next().map_or(0, char::len_utf8);
        match edit {
            Edit::Backspace => self.replace(back, 0, ""),
            Edit::Delete => self.replace(0, forward, ""),
            Edit::Left => self.caret -= back,
            Edit::Right => self.caret += forward,
            Edit::Home => self.caret = 0,
            Edit::End => self.caret += after.len(),
            Edit::Enter | Edit::Leave => return false,
        }
        true
    }

    /// Edits it with a pad. False if that ends the typing.
    fn spell(&mut self, wish: Wish) -> bool {
        match (self.halves().0.chars().next_back(), wish.steps, wish.moves) {
            (_, 0, 0) => {}
            (_, ..0, _) => _ = self.edit(Edit::Backspace),
            (None, ..) | (_, 1.., _) => self.insert(&LETTERS[..1]),
            (Some(last), _, moves) => {
                let next = LETTERS.find(last).map_or(0, |place| place as i32 + moves);
                let next = next.rem_euclid(LETTERS.len() as i32) as usize;
                self.replace(last.len_utf8(), 0, &LETTERS[next..=next]);
            }
        }
        !wish.chooses && !wish.goes_back
    }
}
