//! Text in a font of boxes, each half a size wide, which fixtures/make.py writes.

use std::path::Path;
use std::sync::Arc;

use hotshot_api::TextStyle;
use hotshot_api::abi::{Ask, Exchange};

use super::*;
use crate::{Answers, Table};

const PROBE: &[u8] = include_bytes!("fixtures/probe.ttf");
const COLLECTION: &[u8] = include_bytes!("fixtures/probe.ttc");

fn fonts(all: &[(&str, &[u8])]) -> Fonts {
    let (files, mut fonts) = (Table::default(), Fonts::default());
    for (name, bytes) in all {
        let file = Path::new(FOLDER).join(name);
        files.put(&file, *bytes);
        fonts.reload(&files, &file).unwrap();
    }
    fonts
}

fn lay_out(wrap: f32, spacing: Spacing, text: &str) -> Layout {
    Layout::new(&fonts(&[("display.ttf", PROBE)]), TextStyle::new(1.0).wrap(wrap), spacing, text)
}

/// In hundredths of the size.
fn width(text: &str) -> f32 {
    (lay_out(0.0, Spacing::Natural, text).size.x * 100.0).round()
}

/// The letters of each line from left to right, with `?` for any other glyph.
fn lines(letters: f32, text: &str) -> Vec<String> {
    let font = Font::open(PROBE.into()).unwrap();
    let mut lines: Vec<String> = Vec::new();
    for glyph in lay_out(letters * 0.5, Spacing::Natural, text).glyphs {
        lines.resize((-glyph.at.y / LINE_HEIGHT) as usize + 1, String::new());
        let is_it =
            |letter: &char| font.face().glyph_index(*letter).is_some_and(|it| it.0 == glyph.id);
        lines.last_mut().unwrap().push(text.chars().find(is_it).unwrap_or('?'));
    }
    lines
}

#[test]
fn a_variable_font_is_regular_and_has_its_kerning_and_ligatures() {
    assert_eq!(["VA", "AV", "fi", "A ", "A\tA"].map(width), [100.0, 90.0, 50.0, 100.0, 150.0]);
}

#[test]
fn invisible_characters_are_nothing_and_a_missing_one_is_a_box() {
    assert_eq!(width("\u{feff}A\u{200b}V\u{ad}c\u{fe0f}\u{7}\u{200e}"), width("AVc"));
    assert_eq!((width("語"), lines(0.0, "A\u{a0}\u{200d}語")), (60.0, vec!["A?".to_owned()]));
}

#[test]
fn right_to_left_text_is_turned_round_joined_and_wrapped_as_it_is_read() {
    assert_eq!(lines(0.0, "Ac אב 12 V"), ["Ac12באV"]);
    assert_eq!(lines(0.0, "אב 12 Ac"), ["Ac12בא"]);
    assert_eq!(lines(2.0, "אב בב"), ["בא", "בב"]);
    assert_eq!(lines(0.0, "بب"), ["ب?"]);
}

#[test]
fn lines_break_between_words_in_any_script() {
    assert_eq!(lines(5.0, "Ac cc HHH  OOOO\r\n\nA"), ["Accc", "HHH", "OOOO", "", "A"]);
    assert_eq!(lines(3.0, "cc\u{200b}HH"), ["cc", "HH"]);
    // No line starts with a full stop.
    assert_eq!(lines(3.0, "猫は猫。猫"), ["猫は", "猫。猫"]);
    assert_eq!(lines(6.0, "สวัสดีครับ"), ["สวัสดี", "ครับ"]);
}

#[test]
fn a_word_too_long_for_a_line_is_cut() {
    assert_eq!(lines(4.0, "  cccccHH OO"), ["cc", "cccH", "HOO"]);
    assert_eq!(lines(0.5, "Ac"), ["A", "c"]);
}

#[test]
fn the_hosts_text_keeps_to_its_grid_whatever_the_character() {
    let glyphs = lay_out(0.0, Spacing::Grid, "AVfi 語c").glyphs;
    let columns = glyphs.iter().map(|glyph| (glyph.at.x / MONO_ADVANCE * 10.0).round());
    assert_eq!(Vec::from_iter(columns), [0.0, 10.0, 20.0, 30.0, 50.0, 60.0]);
}

#[test]
fn fonts_are_found_by_name_and_stand_in_for_each_other() {
    let block = include_bytes!("fixtures/block.otf");
    let name = "a folder/with a very long name";
    let fonts =
        fonts(&[(&format!("{name}.TTC"), COLLECTION), ("Display.otf", block), ("z.ttf", PROBE)]);
    let used = |font: &str, text: &str| {
        let layout = Layout::new(&fonts, TextStyle::new(1.0).font(font), Spacing::Natural, text);
        Vec::from_iter(layout.glyphs.iter().map(|glyph| fonts.names().nth(glyph.font).unwrap()))
    };
    assert_eq!(used("", "H猫🎉"), ["display", name, "z"]);
    assert_eq!((used("z", "H猫"), used("unknown", "H")), (vec!["z", "z"], vec!["display"]));
    let regular = Layout::new(&fonts, TextStyle::new(1.0).font(name), Spacing::Natural, "H");
    assert!((regular.size.x - 0.3).abs() < 1e-6);
}

#[test]
fn a_font_that_is_cut_short_is_refused() {
    assert!(
        Font::open(PROBE[..PROBE.len() - 8].into()).is_err_and(|why| why.contains("cut short"))
    );
}

#[test]
fn measuring_follows_saves_and_keeps_only_so_much() {
    let (files, file) = (Arc::new(Table::default()), "assets/fonts/display.ttf");
    files.put(file, PROBE);
    let mut answers = Answers::from_files(files.clone(), false);
    let measure = |answers: &Answers, text: &str| {
        let question = [bytemuck::bytes_of(&TextStyle::new(10.0)), text.as_bytes()].concat();
        bytemuck::pod_read_unaligned::<[f32; 2]>(&answers.get(Ask::Measure, &question)[..8])
    };
    assert_eq!([measure(&answers, "HH\nH"), measure(&answers, "")], [[10.0, 25.0], [0.0, 12.5]]);
    for (saved, width) in [(COLLECTION, 3.0), (b"broken", 3.0), (PROBE, 5.0)] {
        files.put(file, saved);
        answers.forget();
        assert_eq!(measure(&answers, "H")[0], width);
    }
    for number in 0..600 {
        answers.lend(&mut Exchange::default());
        measure(&answers, &format!("{number}{}", "\n".repeat(1000)));
    }
    assert!(answers.questions(Ask::Measure).len() < 300);
}
