//! What a call learns of fonts, and what is said of a frame.

use hotshot_api::TextStyle;
use hotshot_api::glam::{Vec2, vec2};

use crate::{Game, assert_says};

const STORY: TextStyle = TextStyle::new(10.0).font("story").wrap(20.0);
/// Letters of half a size, and of three tenths.
const FONTS: [&[u8]; 2] = [
    include_bytes!("../../src/text/fixtures/probe.ttf"),
    include_bytes!("../../src/text/fixtures/probe.ttc"),
];

#[test]
fn a_tick_and_a_frame_measure_alike_by_the_font_as_it_was_last_saved() {
    let mut game = Game::new(&[]);
    for (font, size) in FONTS.into_iter().zip([vec2(15.0, 25.0), vec2(18.0, 12.5)]) {
        game.save("fonts/story.ttf", font);
        assert!(game.tick(|world| world.measure(STORY, "HHH HH")).abs_diff_eq(size, 1e-4));
        assert!(game.simulation.engine.has_asked_for("assets/fonts/new.otf".as_ref()));
        game.draw(move |canvas| {
            assert!(canvas.measure(STORY, "HHH HH").abs_diff_eq(size, 1e-4));
            assert_eq!(canvas.measure(10.0, "H\n".repeat(1000)).y, 12_500.0);
        });
    }
}

#[test]
fn an_unknown_font_or_shader_and_a_full_frame_are_each_told_once() {
    let mut game = Game::new(&[]);
    game.save("fonts/story.ttf", FONTS[0]);
    game.files.put("shaders/dissolve.frag", "");
    for _ in 0..2 {
        game.draw(|canvas| {
            canvas.text(Vec2::ZERO, 9.0, "H").font("stroy");
            canvas.screen_shader("dissolve").disc(Vec2::ZERO, 1.0).shader("disolve");
            (0..9000).for_each(|number| _ = canvas.text(Vec2::ZERO, STORY, number));
        });
    }
    let [font, shader, full] = &game.warnings()[..] else { panic!("expected three warnings") };
    assert_eq!(font, "assets/fonts: unknown font `stroy`; did you mean `story`?");
    assert_eq!(shader, "shaders: unknown shader `disolve`; did you mean `dissolve`?");
    assert_says(full, "not all was drawn: a frame has room for 8192 labels");
}
