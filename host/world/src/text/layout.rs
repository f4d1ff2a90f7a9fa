//! Breaks a text into lines, and places its glyphs.

use hotshot_api::TextStyle;
use hotshot_api::glam::{Vec2, vec2};
use unicode_bidi::BidiInfo;

use super::Fonts;
use super::breaks::breaks;
use super::shape::{Shaped, shape};

/// The distance between lines, as a share of the font size.
pub const LINE_HEIGHT: f32 = 1.25;
/// The height of a capital, as a share of the font size, if no font says.
pub const CAP_HEIGHT: f32 = 0.7;

/// How letters are set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Spacing {
    /// As their font says: the game's text.
    Natural,
    /// In columns, as in a terminal: the host's.
    Grid,
}

/// A text, laid out. Lengths are shares of the font size.
#[derive(Debug, Default)]
pub struct Layout {
    /// Those that have ink, line by line and from left to right.
    pub glyphs: Vec<Glyph>,
    /// The width of the longest line, and the height of all.
    pub size: Vec2,
}

/// A glyph in its place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glyph {
    /// Its font's number.
    pub font: usize,
    /// Its number in that font, or 0 if no font has the character.
    pub id: u16,
    /// The left end of its baseline, from the left end of the middle of the first line's capitals.
    pub at: Vec2,
    /// The width of its line.
    pub line_width: f32,
}

impl Layout {
    /// Lays a text out. An unknown font's name stands for the usual font.
    pub fn new(fonts: &Fonts, style: TextStyle, spacing: Spacing, text: &str) -> Self {
        let usual = Fonts::USUAL[usize::from(spacing == Spacing::Grid)];
        let first = fonts.find(style.font.as_str()).or_else(|| fonts.find(usual)).unwrap_or(0);
        let capital = fonts.starting_with(first).find_map(|(_, font)| {
            let ink = font.face().glyph_bounding_box(font.face().glyph_index('H')?)?;
            Some((f32::from(ink.y_max) - f32::from(ink.y_min)) * font.unit())
        });
        let (mut layout, top) = (Self::default(), -capital.unwrap_or(CAP_HEIGHT) / 2.0);
        let room = Self::room(style);
        for paragraph in text.lines().flat_map(|line| line.split(['\u{2028}', '\u{2029}'])) {
            let glyphs = shape(fonts, first, spacing, paragraph);
            let breaks = if room.is_finite() { breaks(paragraph, &glyphs) } else { Vec::new() };
            let mut rest = &glyphs[..];
            loop {
                let line;
                (line, rest) = split_line(rest, room, &breaks);
                layout.add_line(line, top - layout.size.y);
                if rest.is_empty() {
                    break;
                }
            }
        }
        // An empty field is as high as a full one.
        layout.size.y = layout.size.y.max(LINE_HEIGHT);
        layout
    }

    /// How long a line may be. It is all that a layout takes from a style's numbers.
    pub fn room(style: TextStyle) -> f32 {
        // The slack keeps rounding from breaking a line that fits exactly.
        if style.wrap > 0.0 { (style.wrap + 0.01) / style.size } else { f32::INFINITY }
    }

    fn add_line(&mut self, line: &[Shaped], baseline: f32) {
        let line_width = line.iter().fold(0.0, |sum, glyph| sum + glyph.advance);
        let mut x = 0.0;
        for place in BidiInfo::reorder_visual(&Vec::from_iter(line.iter().map(|it| it.level))) {
            let Shaped { font, id, is_space, advance, offset, .. } = line[place];
            let at = vec2(x, baseline) + Vec2::from(offset);
            self.glyphs.extend((!is_space).then_some(Glyph { font, id, at, line_width }));
            x += advance;
        }
        self.size = vec2(self.size.x.max(line_width), self.size.y + LINE_HEIGHT);
    }
}

/// The first line of some glyphs, and what is left. Only a word too long for any line is cut.
fn split_line<'a>(
    glyphs: &'a [Shaped],
    room: f32,
    breaks: &[usize],
) -> (&'a [Shaped], &'a [Shaped]) {
    let (mut width, mut letter_start, mut word_start, mut seen_a_word) = (0.0, 0, None, false);
    for (place, glyph) in glyphs.iter().enumerate() {
        if place > 0 && glyph.at != glyphs[place - 1].at {
            letter_start = place;
            // A break may lie at a character that has no glyph.
            let next = breaks.get(breaks.partition_point(|at| *at <= glyphs[place - 1].at));
            if seen_a_word && next.is_some_and(|at| *at <= glyph.at) {
                word_start = Some(place);
            }
        }
        width += glyph.advance;
        if !glyph.is_space && width > room && letter_start > 0 {
            let (line, rest) = glyphs.split_at(word_start.unwrap_or(letter_start));
            return (
                &line[..line.iter().rposition(|it| !it.is_space).map_or(0, |last| last + 1)],
                rest,
            );
        }
        seen_a_word |= !glyph.is_space;
    }
    (glyphs, &[])
}
