//! Breaks a label into lines, and places its letters.

use fontdue::Font;
use glam::Vec2;
use hotshot_api::Label;

use crate::art::{Face, Fonts};

/// The width of a monospaced character, as a share of the font size.
pub const MONO_ADVANCE: f32 = 0.6;
/// The distance between lines, as a share of the font size.
pub const LINE_HEIGHT: f32 = 1.25;
/// The height of a capital, as a share of the font size, if no font says.
pub const CAP_HEIGHT: f32 = 0.7;

/// A font, with the other one behind it for the characters that it lacks.
#[derive(Clone, Copy)]
pub struct Typeface<'a> {
    pub fonts: &'a Fonts,
    pub face: Face,
}

impl<'a> Typeface<'a> {
    /// The font that draws `letter`, if one does.
    pub fn font_for(self, letter: char) -> Option<&'a Font> {
        let first = self.face as usize;
        let fonts = [&self.fonts[first], &self.fonts[1 - first]];
        fonts.into_iter().filter_map(Option::as_deref).find(|font| font.has_glyph(letter))
    }

    fn advance(self, letter: char) -> f32 {
        if self.face == Face::Mono {
            return MONO_ADVANCE;
        }
        let letter = if letter.is_whitespace() { ' ' } else { letter };
        self.font_for(letter).map_or(MONO_ADVANCE, |font| font.metrics(letter, 1.0).advance_width)
    }

    fn cap_height(self) -> f32 {
        self.font_for('H').map_or(CAP_HEIGHT, |font| font.metrics('H', 1.0).bounds.height)
    }
}

/// Calls `place` with each visible letter and the left end of its baseline, in field units.
pub fn lay_out(typeface: Typeface, label: &Label, text: &str, mut place: impl FnMut(char, Vec2)) {
    let advance = |letter| typeface.advance(letter) * label.size;
    // The slack keeps rounding from breaking a line that fits exactly.
    let room = if label.wrap > 0.0 { label.wrap + 0.01 } else { f32::INFINITY };
    let mut baseline = label.position.y - typeface.cap_height() * label.size / 2.0;
    for paragraph in text.lines() {
        let mut rest = Some(paragraph);
        while let Some(text) = rest {
            let line;
            (line, rest) = split_line(text, room, advance);
            let mut x = label.position.x - label.anchor * line.chars().map(advance).sum::<f32>();
            for letter in line.chars() {
                if !letter.is_whitespace() {
                    place(letter, Vec2::new(x, baseline));
                }
                x += advance(letter);
            }
            baseline -= LINE_HEIGHT * label.size;
        }
    }
}

/// The first line of `text`, and what is left. Only a word too long for any line is cut.
fn split_line(text: &str, room: f32, advance: impl Fn(char) -> f32) -> (&str, Option<&str>) {
    let (mut width, mut word_start, mut seen_a_word) = (0.0, None, false);
    for (at, letter) in text.char_indices() {
        width += advance(letter);
        if letter == ' ' {
            word_start = seen_a_word.then_some(at + 1);
        } else if width > room && at > 0 {
            let (line, rest) = text.split_at(word_start.unwrap_or(at));
            return (line.trim_end(), Some(rest));
        } else {
            seen_a_word = true;
        }
    }
    (text, None)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Project;

    fn letters(face: Face, label: Label, text: &str) -> Vec<(char, Vec2)> {
        let (art, mut placed) = (Project::new().art, Vec::new());
        let typeface = Typeface { fonts: &art.fonts, face };
        lay_out(typeface, &Label { size: 10.0, ..label }, text, |c, at| placed.push((c, at)));
        placed
    }

    /// The text as a terminal would show it.
    fn grid(columns: f32, text: &str) -> Vec<String> {
        let label = Label { wrap: columns * MONO_ADVANCE * 10.0, ..Label::default() };
        let mut rows: Vec<String> = Vec::new();
        for (letter, at) in letters(Face::Mono, label, text) {
            // The first baseline lies half a capital, 3.65, below the label's position.
            let cell = Vec2::new(at.x / MONO_ADVANCE, -(at.y + 3.65) / LINE_HEIGHT) / 10.0;
            assert!(cell.abs_diff_eq(cell.round(), 1e-3), "{letter} is off the grid, at {cell}");
            rows.resize(cell.y.round() as usize + 1, String::new());
            let row = rows.last_mut().unwrap();
            *row = format!("{row:0$}{letter}", cell.x.round() as usize);
        }
        rows
    }

    #[test]
    fn monospaced_text_keeps_to_its_grid_whatever_the_character() {
        assert_eq!(grid(0.0, "iW é語x\r\n\n  ^^"), ["iW é語x", "", "  ^^"]);
    }

    #[test]
    fn lines_break_between_words() {
        assert_eq!(grid(7.0, "one two three  four"), ["one two", "three", "four"]);
    }

    #[test]
    fn a_word_too_long_for_a_line_is_cut() {
        assert_eq!(grid(4.0, "  abcdefg hi"), ["  ab", "cdef", "g hi"]);
        assert_eq!(grid(0.5, "ab"), ["a", "b"]);
    }

    #[test]
    fn each_line_is_aligned_by_its_own_width() {
        let placed = letters(Face::Mono, Label { anchor: 0.5, ..Label::default() }, "ab\nc");
        let lefts: Vec<f32> = placed.iter().map(|(_, at)| at.x.round()).collect();
        assert_eq!(lefts, [-6.0, 0.0, -3.0]);
    }

    #[test]
    fn the_games_font_is_proportional() {
        let width = |text| letters(Face::Display, Label::default(), text)[1].1.x;
        assert!(width("W.") > 2.0 * width("i."));
    }

    #[test]
    fn both_fonts_cover_latin_1() {
        for font in Project::new().art.fonts.map(Option::unwrap) {
            assert!(('!'..='~').chain('¡'..='ÿ').all(|letter| font.has_glyph(letter)));
        }
    }
}
