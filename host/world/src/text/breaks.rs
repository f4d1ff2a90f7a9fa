//! Where a line may end.

use super::shape::Shaped;

/// The places in a paragraph at which a new line may start, in order.
pub fn breaks(text: &str, glyphs: &[Shaped]) -> Vec<usize> {
    let mut places: Vec<_> = unicode_linebreak::linebreaks(text).map(|(at, _)| at).collect();
    // Only for letters that a font has, so that a build with no such font needs no dictionary.
    let needs_dictionary =
        |glyph: &Shaped| glyph.id != 0 && text[glyph.at..].starts_with(has_no_spaces);
    if glyphs.iter().any(needs_dictionary) {
        let is_inside = |at: &usize| {
            text[..*at].ends_with(has_no_spaces) && text[*at..].starts_with(has_no_spaces)
        };
        places.extend(between_words(text).into_iter().filter(is_inside));
        places.sort_unstable();
    }
    places
}

/// Whether a letter is Thai, Lao, Khmer or Burmese, whose words only a dictionary tells apart.
fn has_no_spaces(letter: char) -> bool {
    unicode_linebreak::break_property(letter.into())
        == unicode_linebreak::BreakClass::ComplexContext
}

#[cfg(any(not(target_family = "wasm"), feature = "dictionary"))]
fn between_words(text: &str) -> Vec<usize> {
    icu_segmenter::LineSegmenter::new_dictionary(Default::default()).segment_str(text).collect()
}

#[cfg(all(target_family = "wasm", not(feature = "dictionary")))]
fn between_words(_: &str) -> Vec<usize> {
    Vec::new()
}
