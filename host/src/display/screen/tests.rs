//! Pixels drawn by real GL.

use std::f32::consts::FRAC_PI_2;

use glam::{UVec2, Vec2, Vec4, uvec2, vec2, vec4};
use hotshot_api::{Canvas, FIELD};

use super::testing::{Project, png};
use super::*;

const MAX_QUADS: usize = 130_000;

pub const BLACK: [u8; 3] = [0; 3];
pub const WHITE: [u8; 3] = [255; 3];
pub const RED: [u8; 3] = [255, 0, 0];
pub const GREEN: [u8; 3] = [0, 255, 0];
pub const BLUE: [u8; 3] = [0, 0, 255];
pub const CENTER: Vec2 = vec2(400.0, 300.0);

pub fn opaque([red, green, blue]: [u8; 3]) -> [u8; 4] {
    [red, green, blue, 255]
}

pub fn game(paint: impl FnOnce(&mut Canvas)) -> View {
    let mut view = View::default();
    view.game.paint(MAX_QUADS, paint);
    view
}

pub fn shoot(screen: &mut Offscreen, view: &View) -> Screenshot {
    screen.capture(view, FIELD.as_uvec2()).unwrap()
}

/// A pixel, counted from the bottom left like the field.
pub fn at(shot: &Screenshot, x: u32, y: u32) -> [u8; 3] {
    shot.pixels[((shot.size.y - 1 - y) * shot.size.x + x) as usize]
}

#[test]
#[ignore = "needs Mesa's EGL"]
fn both_dialects_draw_sprites_turned_tinted_glowing_and_flashing() {
    let mut project = Project::new();
    project.save("assets/sprites/flag.png", png(1, &[opaque(RED), opaque(GREEN)])).unwrap();
    let view = game(|canvas| {
        let size = Vec2::splat(80.0);
        canvas.background(vec4(0.0, 0.0, 1.0, 1.0));
        canvas.sprite("flag", vec2(100.0, 100.0), size);
        canvas.sprite("flag", vec2(200.0, 100.0), size).angle(FRAC_PI_2);
        canvas.sprite("flag", vec2(300.0, 100.0), size).glow();
        canvas.sprite("flag", vec2(400.0, 100.0), size).flash(1.0);
        canvas.rect(vec2(500.0, 100.0), size).tint(vec4(1.0, 0.0, 0.0, 0.2));
        canvas.sprite("unknown", vec2(600.0, 100.0), size);
    });
    for (dialects, embedded) in Dialect::ALL.chunks(1).zip([false, true]) {
        let mut screen = Offscreen::new(&project.art);
        screen.dialects = dialects;
        let shot = shoot(&mut screen, &view);
        let gl = &**screen.renderer().unwrap().gl();
        assert_eq!(glow::HasContext::version(gl).is_embedded, embedded);
        assert_eq!([139, 140, 60, 59].map(|y| at(&shot, 100, y)), [RED, BLUE, GREEN, BLUE]);
        assert_eq!([170, 230].map(|x| at(&shot, x, 100)), [RED, GREEN]);
        assert_eq!(
            [300, 400, 500].map(|x| at(&shot, x, 130)),
            [[255, 0, 255], WHITE, [51, 0, 204]]
        );
        assert_eq!([570, 590].map(|x| at(&shot, x, 130)), [[255, 0, 255], BLACK]);
    }
}

#[test]
#[ignore = "needs Mesa's EGL"]
fn a_line_gives_the_same_light_wherever_it_lies_among_the_pixels() {
    let mut screen = Offscreen::new(&Project::new().art);
    for (x, width) in [(400.5, 1.0), (400.0, 1.0), (400.3, 2.0), (400.5, 0.2), (400.5, 0.0)] {
        let view = game(|canvas| _ = canvas.rect(vec2(x, 300.0), vec2(width, 50.0)));
        let shot = shoot(&mut screen, &view);
        let light: f32 = (395..405).map(|x| f32::from(at(&shot, x, 300)[0]) / 255.0).sum();
        assert!((light - width).abs() < 0.02, "{width} wide at {x} gives {light}");
    }
}

#[test]
#[ignore = "needs Mesa's EGL"]
fn layers_stack_in_order_and_stay_inside_the_field() {
    let mut view = game(|canvas| canvas.rect(CENTER, FIELD * 3.0).color = opaque(RED));
    view.debug.paint(1, |canvas| canvas.rect(CENTER, FIELD / 2.0).color = opaque(GREEN));
    view.overlay.paint(1, |canvas| canvas.rect(CENTER, FIELD / 4.0).color = opaque(BLUE));
    let mut screen = Offscreen::new(&Project::new().art);
    for bloom in [0.0, 0.001] {
        view.game.list.bloom = bloom;
        let shot = screen.capture(&view, uvec2(1400, 900)).unwrap();
        let row = [99, 100, 400, 700, 1299, 1300].map(|x| at(&shot, x, 450));
        assert_eq!(row, [BLACK, RED, GREEN, BLUE, RED, BLACK]);
    }
    assert!(screen.capture(&view, UVec2::ZERO).is_err());
}

#[test]
#[ignore = "needs Mesa's EGL"]
fn bloom_spares_the_hud_and_is_skipped_at_low_quality() {
    let view = game(|canvas| {
        canvas.bloom(1.0);
        canvas.rect(vec2(200.0, 100.0), Vec2::splat(40.0));
        canvas.start_hud();
        canvas.rect(vec2(600.0, 100.0), Vec2::splat(40.0));
    });
    for dialects in Dialect::ALL.chunks(1) {
        let mut screen = Offscreen::new(&Project::new().art);
        screen.dialects = dialects;
        let shot = shoot(&mut screen, &view);
        assert!(at(&shot, 224, 100)[0] > 40);
        assert_eq!([200, 300, 624].map(|x| at(&shot, x, 100)), [WHITE, BLACK, BLACK]);
        screen.renderer().unwrap().set_quality(0.1);
        assert_eq!(at(&shoot(&mut screen, &view), 224, 100), BLACK);
    }
}

#[test]
#[ignore = "needs Mesa's EGL"]
fn text_is_sharp_and_centred_on_its_capitals_at_any_scale() {
    let view = game(|canvas| _ = canvas.text(CENTER, 60.0, "I"));
    let mut screen = Offscreen::new(&Project::new().art);
    for size in [uvec2(801, 601), uvec2(1200, 900), uvec2(1600, 1200)] {
        let shot = screen.capture(&view, size).unwrap();
        let row = (0..size.x).map(|x| (x, at(&shot, x, size.y / 2)[0]));
        let stem = row.clone().find(|(_, ink)| *ink == 255).unwrap().0;
        assert!(row.filter(|(_, ink)| (1..255).contains(ink)).count() <= 2, "{size}");
        let inked: Vec<u32> = (0..size.y).filter(|y| at(&shot, stem, *y) != BLACK).collect();
        assert!((inked[0] + inked[inked.len() - 1]).abs_diff(size.y) <= 2, "{size}");
    }
}

#[test]
#[ignore = "needs Mesa's EGL"]
fn a_character_that_no_font_has_is_a_hollow_box() {
    let mut view = View::default();
    view.overlay.paint(0, |canvas| _ = canvas.text(CENTER, 100.0, "語"));
    let shot = shoot(&mut Offscreen::new(&Project::new().art), &view);
    assert_eq!([411, 430, 449].map(|x| at(&shot, x, 300)), [WHITE, BLACK, WHITE]);
}

#[test]
#[ignore = "needs Mesa's EGL"]
fn a_saved_sprite_shows_at_once_even_if_the_atlas_has_to_grow() {
    let mut project = Project::new();
    let mut screen = Offscreen::new(&project.art);
    let view = game(|canvas| {
        canvas.sprite("ship", CENTER, Vec2::splat(50.0));
        canvas.text(vec2(0.0, 50.0), 40.0, "HP");
    });
    let bottom = |shot: &Screenshot| shot.pixels[500 * 800..].to_vec();
    let text = bottom(&shoot(&mut screen, &view));
    assert!(text.contains(&WHITE));
    for (height, color) in [(4, RED), (4, GREEN), (2000, BLUE)] {
        project.save("assets/sprites/ship.png", png(1, &vec![opaque(color); height])).unwrap();
        screen.set_art(&project.art).unwrap();
        let shot = shoot(&mut screen, &view);
        assert_eq!(at(&shot, 400, 300), color);
        assert!(bottom(&shot) == text);
    }
}

#[test]
#[ignore = "needs Mesa's EGL"]
fn a_bad_shader_is_named_with_its_line_and_the_last_good_one_stays() {
    const FILE: &str = "shaders/quad.frag";
    let shader = |top: &str, color: &str| {
        format!(
            "\u{feff}#version 330 core\r\n{top}\r\nout vec4 c;\r\nvoid main() {{ c = {color}; }}"
        )
    };
    let view = game(|canvas| _ = canvas.rect(CENTER, FIELD));
    for dialects in Dialect::ALL.chunks(1) {
        let mut project = Project::new();
        let mut screen = Offscreen::new(&project.art);
        screen.dialects = dialects;
        let mut save = |source: String| {
            project.save(FILE, source).unwrap();
            let problem = screen.set_art(&project.art).err();
            let place = problem.map(|problem| (problem.file, problem.line));
            (place, at(&shoot(&mut screen, &view), 400, 300))
        };
        // Broken before GL is opened: the shader from the start stands in.
        assert_eq!(save(shader("", "oops")), (None, WHITE));
        assert_eq!(save(shader("// vert é", "vec4(0, 1, 0, 1)")), (None, GREEN));
        assert_eq!(save(shader("", "oops")), (Some((FILE.into(), Some(4))), GREEN));
        assert_eq!(
            save(shader("in float place;", "vec4(place)")),
            (Some((FILE.into(), Some(2))), GREEN)
        );
        assert_eq!(save(String::new()).1, GREEN);
        assert_eq!(save(shader("", "vec4(1, 0, 0, 1)")), (None, RED));
    }
}

#[test]
#[ignore = "needs Mesa's EGL"]
fn after_a_lost_context_a_new_renderer_draws_the_same_though_a_shader_is_broken() {
    let mut project = Project::new();
    project.save("assets/sprites/flag.png", png(1, &[opaque(RED)])).unwrap();
    let view = game(|canvas| {
        canvas.bloom(1.0);
        canvas.sprite("flag", CENTER, Vec2::splat(80.0));
        canvas.text(Vec2::splat(50.0), 40.0, "HP");
    });
    let mut lost = Offscreen::new(&project.art);
    let before = shoot(&mut lost, &view);
    project.save("shaders/quad.frag", "oops").unwrap();
    assert!(lost.set_art(&project.art).is_err());
    let art = lost.renderer().unwrap().art();
    drop(lost);
    assert!(shoot(&mut Offscreen::new(&art), &view).pixels == before.pixels);
}

#[test]
#[ignore = "needs Mesa's EGL"]
fn the_last_of_the_most_quads_is_drawn_with_no_more_draw_calls() {
    let mut screen = Offscreen::new(&Project::new().art);
    let mut calls = |count| {
        let view = game(|canvas| {
            for _ in 1..count {
                canvas.rect(Vec2::ZERO, Vec2::ONE).tint(Vec4::ZERO);
            }
            canvas.rect(CENTER, Vec2::splat(9.0)).color = opaque(RED);
        });
        let shot = shoot(&mut screen, &view);
        assert_eq!(at(&shot, 400, 300), RED);
        screen.renderer().unwrap().draw_calls()
    };
    assert_eq!([1, 1024, MAX_QUADS].map(&mut calls), [1; 3]);
}

#[test]
#[ignore = "needs Mesa's EGL"]
fn a_screenshot_is_a_png_of_the_fields_size() {
    let (folder, view) = (tempfile::tempdir().unwrap(), game(|canvas| canvas.background(Vec4::X)));
    let mut screen = Offscreen::new(&Project::new().art);
    let file = folder.path().join("shot.png");
    screen.screenshot(&view, &file).unwrap();
    let bytes = std::io::Cursor::new(std::fs::read(file).unwrap());
    let mut reader = ::png::Decoder::new(bytes).read_info().unwrap();
    assert_eq!(reader.info().size(), (800, 600));
    assert_eq!(reader.next_row().unwrap().unwrap().data()[..3], RED);
    let error = screen.screenshot(&view, &folder.path().join("no/shot.png")).unwrap_err();
    assert!(error.to_string().starts_with("cannot write the screenshot"));
}

#[test]
#[ignore = "needs Mesa's EGL"]
fn the_scene_passes_through_bloom_unblurred_at_odd_sizes() {
    let mut view = game(|canvas| {
        for corner in [Vec2::splat(30.0), FIELD - 60.0] {
            canvas.text(corner, 14.0, "sharp");
        }
    });
    let mut screen = Offscreen::new(&Project::new().art);
    for size in [uvec2(801, 601), uvec2(1333, 777), uvec2(1, 1)] {
        let [plain, bloomed] = [0.0, 0.0001].map(|bloom| {
            view.game.list.bloom = bloom;
            screen.capture(&view, size).unwrap().pixels
        });
        let pairs = plain.as_flattened().iter().zip(bloomed.as_flattened());
        let worst = pairs.map(|(plain, bloomed)| plain.abs_diff(*bloomed)).max().unwrap();
        assert!(worst <= 2, "{size}: off by {worst}");
    }
}
