//! Shapes, labels, lights and shaders, as real GL draws them.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Vec2, Vec4, uvec2, vec2, vec4};
use hotshot_api::{Camera, Canvas, FIELD, TextStyle};

use super::testing::{Project, png};
use super::tests::{BLACK, BLUE, CENTER, GREEN, RED, WHITE, at, game, opaque, shoot};
use super::*;

const HALF: Vec4 = vec4(1.0, 1.0, 1.0, 0.5);

fn paint([red, green, blue]: [u8; 3]) -> Vec4 {
    vec4(red.into(), green.into(), blue.into(), 255.0) / 255.0
}

fn along<const N: usize>(shot: &Screenshot, y: u32, places: [u32; N]) -> [[u8; 3]; N] {
    places.map(|x| at(shot, x, y))
}

#[test]
#[ignore = "needs Mesa's EGL"]
fn each_shape_covers_its_area_once() {
    type Shape = for<'a> fn(&'a mut Canvas) -> &'a mut hotshot_api::Quad;
    const ELL: [Vec2; 3] = [vec2(100.0, 100.0), vec2(200.0, 100.0), vec2(200.0, 200.0)];
    const DART: [Vec2; 4] =
        [vec2(100.0, 100.0), vec2(200.0, 150.0), vec2(300.0, 100.0), vec2(200.0, 300.0)];
    const VEE: [Vec2; 3] = [vec2(100.0, 400.0), vec2(170.0, 160.0), vec2(240.0, 400.0)];
    let shapes: [(Shape, f32); 11] = [
        (|it| it.disc(CENTER, 100.0), PI * 1e4),
        (|it| it.circle(CENTER, 100.0, 60.0, HALF), PI * 200.0 * 60.0),
        (|it| it.circle(CENTER, 100.0, 0.25, HALF), PI * 50.0),
        (|it| it.circle(CENTER, 10.0, 60.0, HALF), PI * 1600.0),
        (|it| it.pie(CENTER, 100.0, 1.0..5.0), 2e4),
        (|it| it.arc(CENTER, 100.0, 1.0..-1.0, 10.0), 2000.0),
        (
            |it| it.rounded_rect(CENTER, vec2(200.0, 100.0), 30.0).angle(0.4),
            2e4 - (4.0 - PI) * 900.0,
        ),
        (|it| it.rect(CENTER, vec2(200.0, 100.0)).outline(10.0), 6000.0),
        (|it| it.polygon(&DART).flip_x(true), 15000.0),
        (|it| it.polyline(&ELL, 20.0), 4000.0),
        // Less what the two share inside the bend, and with its round outside.
        (|it| it.polyline(&VEE, 20.0), 1e4 - 343.0 + 129.0),
    ];
    let mut screen = Offscreen::new(&Project::new().art);
    for (number, (shape, area)) in shapes.into_iter().enumerate() {
        let shot = shoot(&mut screen, &game(|canvas| _ = shape(canvas).tint(HALF)));
        let covered = shot.pixels.iter().map(|it| u32::from(it[0])).sum::<u32>() as f32 / 128.0;
        assert!(
            (covered / area - 1.0).abs() < 0.015,
            "shape {number} covers {covered}, not {area}"
        );
        assert!(shot.pixels.iter().all(|it| it[0] <= 129), "shape {number} overlaps itself");
    }
}

#[test]
#[ignore = "needs Mesa's EGL"]
fn gradients_slices_clips_and_multiplying_show_in_both_dialects() {
    let mut project = Project::new();
    let panel = [RED, GREEN, RED, GREEN, BLUE, GREEN, WHITE, GREEN, RED].map(opaque);
    project.save("assets/sprites/panel.png", png(3, &panel)).unwrap();
    let view = game(|canvas| {
        canvas.gradient(vec2(100.0, 100.0), Vec2::splat(100.0), paint(RED), paint(BLUE));
        canvas.radial_gradient(vec2(300.5, 100.5), 50.0, paint(GREEN), Vec4::ZERO);
        canvas.nine_slice("panel", CENTER, vec2(200.0, 100.0), 1.0).outline(10.0);
        canvas.camera(Camera::at(Vec2::ZERO).zoom(2.0)).clip(vec2(0.0, 100.0), vec2(50.0, 10.0));
        canvas.rect(Vec2::ZERO, FIELD);
        canvas.unclip().disc(vec2(25.0, 100.0), 10.0).tint(paint(GREEN)).multiply();
    });
    for dialects in Dialect::ALL.chunks(1) {
        let mut screen = Offscreen::new(&project.art);
        screen.dialects = dialects;
        let shot = shoot(&mut screen, &view);
        let ramp = [50, 100, 149].map(|y| at(&shot, 100, y)[2]);
        assert!(ramp[0] < 3 && ramp[1].abs_diff(128) < 3 && ramp[2] > 252, "{ramp:?}");
        let fade = along(&shot, 100, [300, 325, 351]).map(|it| it[1]);
        assert!(fade[0] > 250 && fade[1].abs_diff(128) < 4 && fade[2] == 0, "{fade:?}");
        assert_eq!(along(&shot, 250, [299, 300, 309, 310, 499]), [BLACK, WHITE, WHITE, GREEN, RED]);
        assert_eq!(along(&shot, 300, [309, 310, 489, 490]), [GREEN, BLUE, BLUE, GREEN]);
        assert_eq!(along(&shot, 500, [349, 350, 449, 450]), [BLACK, WHITE, GREEN, BLACK]);
    }
}

#[test]
#[ignore = "needs Mesa's EGL"]
fn lights_lift_the_world_out_of_the_dark_and_spare_the_hud() {
    let view = game(|canvas| {
        canvas.ambient(paint([0, 0, 51]));
        canvas.light(vec2(100.5, 300.5), 100.0);
        canvas.rect(CENTER, Vec2::splat(20.0)).tint(paint(RED)).shine();
        canvas.rect(CENTER, FIELD);
        canvas.start_hud();
        canvas.rect(vec2(700.0, 300.0), Vec2::splat(20.0));
    });
    let shot = shoot(&mut Offscreen::new(&Project::new().art), &view);
    assert_eq!(along(&shot, 300, [100, 201, 400, 700]), [WHITE, [0, 0, 51], [255, 0, 51], WHITE]);
    assert!((130..160).contains(&at(&shot, 150, 300)[0]));
}

#[test]
#[ignore = "needs Mesa's EGL"]
fn one_shader_serves_a_sprite_or_the_screen_with_the_games_uniforms() {
    let mut project = Project::new();
    let shader =
        "uniform sampler2D atlas; uniform vec3 add; in vec2 uv; flat in vec4 frame; out vec4 c;
        void main() { c = texture(atlas, frame.xy + frame.zw * uv) + vec4(add, 0.0); }";
    project.save("shaders/fx/add.frag", shader).unwrap();
    project.save("assets/sprites/flag.png", png(1, &[opaque(RED), opaque(BLACK)])).unwrap();
    let mut view = game(|canvas| {
        let size = Vec2::splat(80.0);
        canvas.sprite("flag", vec2(100.0, 100.0), size).shader("fx/add");
        canvas.uniform("add", Vec4::Y).sprite("flag", vec2(200.0, 100.0), size).shader("fx/add");
        canvas.sprite("flag", vec2(300.0, 100.0), size).shader("unknown");
        canvas.uniform("add", Vec4::Z * 0.2).screen_shader("fx/add");
        canvas.start_hud();
        canvas.rect(vec2(400.0, 100.0), size).color = opaque(BLACK);
        canvas.uniform("other", 1.0).screen_shader("fx/add");
    });
    view.overlay.paint(1, |it| it.rect(vec2(500.0, 100.0), Vec2::splat(80.0)).color = opaque(RED));
    for (dialects, bloom) in Dialect::ALL.chunks(1).zip([0.0, 1e-4]) {
        let mut screen = Offscreen::new(&project.art);
        (screen.dialects, view.game.list.bloom) = (dialects, bloom);
        let shot = shoot(&mut screen, &view);
        let expected = [[255, 0, 102], [255, 255, 102], [255, 0, 102], [0, 0, 51], RED];
        assert_eq!(along(&shot, 130, [100, 200, 300, 400, 500]), expected);
        assert_eq!(at(&shot, 100, 70), [0, 0, 102]);

        let mut broken = Project { files: Project::new().files, art: project.art.clone() };
        broken.save("shaders/fx/add.frag", "\noops").unwrap();
        assert_eq!(screen.set_art(&broken.art).unwrap_err().file, Path::new("shaders/fx/add.frag"));
        assert!(shoot(&mut screen, &view).pixels == shot.pixels);
    }
}

#[test]
#[ignore = "needs Mesa's EGL"]
fn an_edit_of_quad_frag_recolours_all_of_the_game_and_none_of_the_hosts() {
    let mut project = Project::new();
    let shader =
        include_str!("../../../render/src/gl/mesh.frag").replace('}', "color.rgb = color.gbr; }");
    project.save("shaders/quad.frag", shader).unwrap();
    let mut view = game(|canvas| {
        canvas.rect(vec2(100.0, 100.0), Vec2::splat(9.0)).color = opaque(RED);
        canvas.disc(vec2(200.0, 100.0), 9.0).color = opaque(RED);
    });
    view.debug.paint(1, |it| it.disc(vec2(300.0, 100.0), 9.0).color = opaque(RED));
    view.overlay.paint(1, |it| it.rect(vec2(400.0, 100.0), Vec2::splat(9.0)).color = opaque(RED));
    let shot = shoot(&mut Offscreen::new(&project.art), &view);
    assert_eq!(along(&shot, 100, [100, 200, 300, 400]), [BLUE, BLUE, RED, RED]);
}

#[test]
#[ignore = "needs Mesa's EGL"]
fn a_pixel_font_is_crisp_with_its_outline_and_shadow_and_an_emoji_keeps_its_colours() {
    let mut project = Project::new();
    let boxes = include_bytes!("../../../world/src/text/fixtures/probe.ttf");
    project.save("assets/fonts/boxes.ttf", boxes).unwrap();
    let view = game(|canvas| {
        let label = canvas.text(vec2(100.3, 100.0), TextStyle::new(33.3).font("boxes"), "H");
        label.outline(2.0, paint(RED)).shadow(vec2(5.0, 0.0), paint(BLUE));
        canvas.text(CENTER, 100.0, "🎉").tint(paint(GREEN));
    });
    let shot = shoot(&mut Offscreen::new(&project.art), &view);
    let row = along(&shot, 100, [97, 98, 100, 112, 113, 115, 119, 120]);
    assert_eq!(row, [BLACK, RED, WHITE, WHITE, RED, BLUE, BLUE, BLACK]);
    assert!(shot.pixels[400 * 800..].iter().all(|it| [BLACK, RED, WHITE, BLUE].contains(it)));
    assert_eq!(along(&shot, 300, [405, 435]), [RED, BLUE]);
}

#[test]
#[ignore = "needs Mesa's EGL"]
fn sprites_on_other_pages_are_drawn_in_their_turn() {
    let mut project = Project::new();
    for (name, color) in [("wide", RED), ("tall", GREEN)] {
        let width = if name == "wide" { 4096 } else { 1 };
        project
            .save(&format!("assets/sprites/{name}.png"), png(width, &[opaque(color); 4096]))
            .unwrap();
    }
    let view = game(|canvas| {
        canvas.sprite("wide", CENTER, vec2(4000.0, 300.0));
        canvas.rect(CENTER, Vec2::splat(200.0));
        canvas.sprite("tall", CENTER, vec2(100.0, 3000.0)).angle(FRAC_PI_2);
    });
    let shot = shoot(&mut Offscreen::new(&project.art), &view);
    assert_eq!([100, 175, 225, 300].map(|y| at(&shot, 400, y)), [BLACK, RED, WHITE, GREEN]);
}

#[test]
#[ignore = "needs Mesa's EGL"]
fn a_game_that_fills_the_window_shows_more_round_the_same_view() {
    let mut view = View { fills_window: true, ..View::default() };
    let window = uvec2(1001, 600);
    view.game.list.margin = view.letterbox(window).unwrap().margin();
    view.game.paint(4, |canvas| {
        canvas.bloom(1e-4);
        let (min, max) = canvas.camera(Camera::at(Vec2::ZERO).zoom(2.0)).visible();
        canvas.rect(Vec2::ZERO, max - min).color = opaque(BLUE);
        canvas.start_hud();
        canvas.rect(CENTER, FIELD).color = opaque(RED);
    });
    let shot = Offscreen::new(&Project::new().art).capture(&view, window).unwrap();
    assert_eq!(along(&shot, 300, [0, 99, 100, 899, 900, 1000]), [BLUE, BLUE, RED, RED, BLUE, BLUE]);
}
