//! Cameras, sheets, tiles and mipmaps, as real GL draws them.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec4, uvec2, vec2};
use hotshot_api::{Camera, Picture, Rng, Sheet};

use super::testing::{Project, png};
use super::tests::{BLACK, BLUE, CENTER, GREEN, RED, WHITE, at, game, opaque, shoot};
use super::*;

const SHEET: Sheet = Sheet::new("art/sheet", 4, 4);

/// Its sheet has four frames: red and green above blue and white.
fn with_sheet() -> Offscreen {
    let mut project = Project::new();
    let pixel = |at: usize| opaque([RED, GREEN, BLUE, WHITE][at / 32 * 2 + at % 8 / 4]);
    project
        .save("assets/sprites/art/sheet.png", png(8, &Vec::from_iter((0..64).map(pixel))))
        .unwrap();
    Offscreen::new(&project.art)
}

#[test]
#[ignore = "needs Mesa's EGL"]
fn frames_parts_and_flips_show_the_right_texels() {
    let view = game(|canvas| {
        let (size, top) = (Vec2::splat(80.0), Picture::part("art/sheet", 0, 0, 8, 4));
        for frame in 0..5 {
            canvas.sprite(SHEET.frame(frame), vec2(50.0 + 100.0 * frame as f32, 100.0), size);
        }
        canvas.sprite(top, vec2(50.0, 200.0), size).flip_x(true);
        canvas.sprite("art/sheet", vec2(150.0, 200.0), size).flip_y(true);
        canvas.sprite(top, vec2(250.0, 200.0), size * vec2(1.0, 0.5)).angle(FRAC_PI_2);
        canvas.sprite(
            Sheet::new("art/sheet", 2, 2).spaced(1, 2).frame(2),
            vec2(350.0, 200.0),
            size,
        );
        canvas.sprite(Picture::part("art/sheet", 0, 0, 0, 4), vec2(450.0, 200.0), size);
    });
    let shot = shoot(&mut with_sheet(), &view);
    let corners = [89, 110, 289, 310, 410].map(|x| at(&shot, x, 139));
    assert_eq!(corners, [RED, GREEN, BLUE, WHITE, [255, 0, 255]]);
    let row = [20, 120, 250, 280, 350, 450].map(|x| at(&shot, x, 230));
    assert_eq!(row, [GREEN, BLUE, GREEN, BLACK, BLUE, BLACK]);
}

#[test]
#[ignore = "needs Mesa's EGL"]
fn the_scene_and_debug_marks_follow_the_camera_and_the_hud_does_not() {
    let camera = Camera::at(vec2(5000.0, -70.0)).zoom(2.0).angle(FRAC_PI_2);
    let mut view = game(|canvas| {
        canvas.camera(camera).shift(vec2(10.0, 0.0));
        canvas.rect(vec2(5040.0, -70.0), vec2(40.0, 4.0)).color = opaque(RED);
        canvas.text(vec2(4890.0, -70.0), 40.0, "I");
        canvas.start_hud();
        canvas.rect(vec2(20.0, 20.0), Vec2::splat(8.0)).color = opaque(BLUE);
    });
    view.debug.paint(1, |it| it.rect(vec2(5040.0, -70.0), Vec2::splat(2.0)).color = opaque(GREEN));
    let shot = shoot(&mut with_sheet(), &view);
    let places = [(400, 200), (400, 235), (410, 200), (20, 20)];
    assert_eq!(places.map(|(x, y)| at(&shot, x, y)), [GREEN, RED, BLACK, BLUE]);
    let lying = (0..600).map(|y| (0..800).filter(|x| at(&shot, *x, y) == WHITE).count()).max();
    assert!(lying > Some(50), "the letter is zoomed, and lies on its side");
    let followed = view.game.list.world_camera().unwrap().to_world(view.size(), vec2(400.0, 200.0));
    assert!(followed.abs_diff_eq(vec2(5040.0, -70.0), 1e-2), "{followed}");
}

#[test]
#[ignore = "needs Mesa's EGL"]
fn tiles_leave_no_seam_at_any_zoom_place_or_angle() {
    let (mut screen, mut rng) = (with_sheet(), Rng::new(1));
    for round in 0..96 {
        let place = vec2(rng.range(-9e3..9e3), rng.range(-9e3..9e3));
        let camera = match round % 4 {
            0 => Camera::at(place.round()).zoom(0.5 + rng.below(5) as f32),
            1 => Camera::at(place).zoom(rng.range(0.5..4.0)).angle(rng.angle()),
            _ => Camera::at(place).zoom(rng.range(0.3..4.0)),
        };
        // Upright tiles must not overlap either, which would show in ones that are not opaque.
        let alpha = if camera.angle == 0.0 { 0.6 } else { 1.0 };
        let mut view = game(|canvas| {
            canvas.camera(camera);
            let (min, max) = canvas.visible();
            let [min, max] = [min, max].map(|corner| (corner / 16.0).floor().as_ivec2());
            for (x, y) in (min.x..=max.x).flat_map(|x| (min.y..=max.y).map(move |y| (x, y))) {
                let (at, size) = ((vec2(x as f32, y as f32) + 0.5) * 16.0, Vec2::splat(16.0));
                let tile = match round % 3 {
                    0 => canvas.rect(at, size),
                    _ => canvas.sprite(SHEET.frame(3), at, size),
                };
                tile.angle(FRAC_PI_2 * x as f32).flip_x(y % 2 == 0).tint(Vec4::ONE.with_w(alpha));
            }
        });
        view.is_pixel_art = round % 8 >= 4;
        let shot = screen.capture(&view, uvec2(201, 151)).unwrap();
        let color = [(alpha * 255.0).round() as u8; 3];
        let wrong = shot.pixels.iter().filter(|pixel| **pixel != color).count();
        assert_eq!(wrong, 0, "round {round}, {camera:?}");
    }
}

#[test]
#[ignore = "needs Mesa's EGL"]
fn pixel_art_has_whole_square_pixels_wherever_it_lies() {
    let mut screen = with_sheet();
    for x in [100.0, 100.5, 100.17] {
        let mut view =
            game(|canvas| _ = canvas.sprite("art/sheet", vec2(x, 50.3), Vec2::splat(8.0)));
        (view.game.list.view, view.is_pixel_art) = (vec2(320.0, 180.0), true);
        let shot = screen.capture(&view, uvec2(1000, 700)).unwrap();
        let count = |color| shot.pixels.iter().filter(|pixel| **pixel == color).count();
        assert_eq!(
            [RED, GREEN, BLUE, WHITE, BLACK].map(count),
            [144, 144, 144, 144, 700_000 - 576]
        );
    }
}

#[test]
#[ignore = "needs Mesa's EGL"]
fn large_art_is_averaged_when_small_but_not_for_a_released_library() {
    let mut project = Project::new();
    let stripes = (0..512 * 512).map(|at| opaque(if at % 4 == 0 { WHITE } else { BLACK }));
    project.save("assets/sprites/fine.png", png(512, &Vec::from_iter(stripes))).unwrap();
    let mut screen = Offscreen::new(&project.art);
    let view = game(|canvas| {
        canvas.sprite("fine", CENTER, Vec2::splat(37.0));
        // A copy this large does not fit the texture as it is.
        canvas.sprite(
            Picture::part("fine", 0, 0, 500, 500),
            vec2(150.0, 150.0),
            Vec2::splat(250.0),
        );
        canvas.sprite(
            Picture::part("fine", 4, 0, 500, 500),
            vec2(650.0, 150.0),
            Vec2::splat(250.0),
        );
    });
    let shot = shoot(&mut screen, &view);
    assert_ne!(at(&shot, 650, 150), at(&shot, 651, 150));
    assert!((385..415).all(|x| at(&shot, x, 300) == [64; 3]));
}

#[test]
#[ignore = "needs Mesa's EGL"]
fn an_error_in_an_included_file_is_named_with_its_own_line() {
    let (mut project, view) = (Project::new(), game(|canvas| _ = canvas.rect(CENTER, CENTER)));
    let mut screen = Offscreen::new(&project.art);
    shoot(&mut screen, &view);
    let mut save = |file: &str, source: &str| {
        project.save(file, source).unwrap();
        let problem = screen.set_art(&project.art).err();
        let place = problem.map(|it| format!("{}:{}", it.file.display(), it.line.unwrap()));
        (place.unwrap_or_default(), at(&shoot(&mut screen, &view), 400, 300))
    };
    let main = "/* Needs\n#version 330 */\n # version 330 core\n#include \"lib/ink.glsl\"\n\
                out vec4 c;\nvoid main() { c = INK; }";
    save("shaders/lib/ink.glsl", "\n\nconst vec4 INK = vec4(0, 1, 0, 1);");
    assert_eq!(save("shaders/quad.frag", main), (String::new(), GREEN));
    assert_eq!(save("shaders/quad.frag", &main.replace("INK", "oops")).0, "shaders/quad.frag:6");
    save("shaders/quad.frag", main);
    assert_eq!(save("shaders/lib/ink.glsl", "// é\nfloat x = oops;").0, "shaders/lib/ink.glsl:2");
    assert_eq!(save("shaders/lib/ink.glsl", "#define INK vec4(1, 0, /*\n*/ 0, 1)").1, RED);
}
