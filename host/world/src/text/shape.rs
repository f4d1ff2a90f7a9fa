//! Cuts a paragraph into runs of one font, script and direction, and turns each into glyphs.

use std::ops::Range;

use rustybuzz::ttf_parser::Tag;
use rustybuzz::{BufferFlags, Direction, UnicodeBuffer, script};
use unicode_bidi::{Level, ParagraphBidiInfo};
use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};
use unicode_script::{Script, UnicodeScript};
use unicode_segmentation::UnicodeSegmentation;

use super::{Font, Fonts, Spacing};

/// The width of a monospaced character, or of one that no font has, as a share of the font size.
pub const MONO_ADVANCE: f32 = 0.6;

/// A glyph with no place yet. Lengths are shares of the font size.
pub struct Shaped {
    /// Where its letters start in the paragraph.
    pub at: usize,
    pub level: Level,
    pub font: usize,
    /// 0 if no font has it.
    pub id: u16,
    pub is_space: bool,
    pub advance: f32,
    pub offset: [f32; 2],
}

struct Run {
    range: Range<usize>,
    level: Level,
    font: usize,
    script: Script,
}

/// A paragraph's glyphs, in the order in which they are read.
pub fn shape(fonts: &Fonts, first: usize, spacing: Spacing, text: &str) -> Vec<Shaped> {
    let mut glyphs = Vec::with_capacity(text.len());
    for Run { range, level, font: number, script } in runs(fonts, first, text) {
        let Some(font) = fonts.get(number) else { continue };
        let mut run = UnicodeBuffer::new();
        run.set_flags(BufferFlags::REMOVE_DEFAULT_IGNORABLES);
        for (at, letter) in text[range.clone()].char_indices() {
            let letter = if letter.is_whitespace() && !font.has(letter) || letter == '\t' {
                ' '
            } else {
                letter
            };
            if !letter.is_control() {
                run.add(letter, (range.start + at) as u32);
            }
        }
        let direction =
            if level.is_rtl() { Direction::RightToLeft } else { Direction::LeftToRight };
        let tag = Tag::from_bytes_lossy(script.short_name().as_bytes());
        let script = rustybuzz::Script::from_iso15924_tag(tag).unwrap_or(script::UNKNOWN);
        let (start, is_grid) = (glyphs.len(), spacing == Spacing::Grid);
        let shaped = font.shape(run, (direction, script, is_grid));
        for (glyph, place) in shaped.glyph_infos().iter().zip(shaped.glyph_positions()) {
            let (at, id) = (glyph.cluster as usize, glyph.glyph_id as u16);
            let is_boxed = id == 0 || is_grid && place.x_advance != 0;
            glyphs.push(Shaped {
                at,
                level,
                font: number,
                id,
                is_space: text[at..].starts_with(char::is_whitespace),
                advance: if is_boxed { MONO_ADVANCE } else { place.x_advance as f32 * font.unit() },
                offset: [place.x_offset, place.y_offset].map(|it| it as f32 * font.unit()),
            });
        }
        if level.is_rtl() {
            glyphs[start..].reverse();
        }
    }
    glyphs
}

fn runs(fonts: &Fonts, first: usize, text: &str) -> Vec<Run> {
    let levels =
        if text.is_ascii() { Vec::new() } else { ParagraphBidiInfo::new(text, None).levels };
    // Digits, punctuation and marks go with any script.
    let is_shared = |script| matches!(script, Script::Common | Script::Inherited);
    let mut runs: Vec<Run> = Vec::new();
    for (at, letter) in text.grapheme_indices(true) {
        let (range, level) =
            (at..at + letter.len(), levels.get(at).copied().unwrap_or(Level::ltr()));
        let script = letter.chars().next().map_or(Script::Common, |it| it.script());
        let font = match runs.last() {
            Some(last) if letter.chars().all(is_invisible) => last.font,
            _ => font_for(fonts, first, letter),
        };
        match runs.last_mut() {
            Some(last)
                if (last.font, last.level) == (font, level)
                    && (last.script == script || is_shared(last.script) || is_shared(script)) =>
            {
                last.range.end = range.end;
                last.script = if is_shared(script) { last.script } else { script };
            }
            _ => runs.push(Run { range, level, font, script }),
        }
    }
    runs
}

/// The first font that has all of a letter with its marks, or else the letter alone.
fn font_for(fonts: &Fonts, first: usize, letter: &str) -> usize {
    let parts = letter.chars().filter(|part| !is_invisible(*part));
    let has_all = |font: &Font| {
        parts.clone().all(|it| font.has(it)) || parts.clone().nfc().all(|it| font.has(it))
    };
    // Many plain fonts have a few emoji too, in outline.
    let is_emoji = letter.contains(|part| matches!(part, '\u{fe0f}' | '\u{1f000}'..='\u{1faff}'));
    let find = |suits: &dyn Fn(&Font) -> bool| fonts.starting_with(first).find(|it| suits(it.1));
    let in_color = is_emoji.then(|| find(&|font| font.has_color() && has_all(font))).flatten();
    let found = in_color.or_else(|| find(&has_all));
    found
        .or_else(|| find(&|font| parts.clone().take(1).all(|it| font.has(it))))
        .map_or(first, |it| it.0)
}

/// Whether a character only steers others, so that a font need not have it.
fn is_invisible(letter: char) -> bool {
    let is_selector =
        matches!(letter, '\u{34f}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}');
    is_selector
        || letter.is_control()
        || !letter.is_ascii() && letter.general_category() == GeneralCategory::Format
}
