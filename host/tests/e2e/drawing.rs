//! Views, cameras and art files, from the project's files to the screen.

use std::fs;

use crate::assets::png_of;
use crate::editing::counter;
use crate::harness::{Scratch, assert_says};

const LONG: &str = "characters/hero/running/left_03";
const GREEN: [u8; 3] = [0, 255, 0];

#[test]
#[ignore = "needs Mesa"]
fn the_view_reloads_and_a_long_name_is_drawn_and_dumped_whole() {
    let project = Scratch::probe();
    project.write(format!("assets/sprites/{LONG}.PNG"), png_of(GREEN));
    project.edit("assets/prefabs/probe.toml", &[("laser", LONG)]);
    project.write("assets/game.toml", "view = [640, 360]");
    project.save_probe(&[
        ("// update", "counter.pointer = view;"),
        ("let (input, wind)", "let view = world.view(); let (input, wind)"),
    ]);
    let mut host = project.play("probe");
    assert_eq!(host.world()["pools"]["Body"]["rows"]["0v1"]["image"], LONG);
    let picture = host.screenshot();
    assert_eq!((picture.width, picture.height, picture.at(800, 320)), (1280, 720, GREEN));

    let scene = format!("view = [500, 500]\n{}", project.read("assets/scenes/probe.toml"));
    for (file, text, width, pixels) in [
        ("assets/game.toml", "view = [400, 300]", 400.0, 800),
        ("assets/scenes/probe.toml", &scene, 500.0, 500),
    ] {
        project.write(file, text);
        host.event("asset_reloaded");
        host.ok("step 1");
        assert_eq!(counter(&mut host)["pointer"][0], width);
        assert_eq!(host.screenshot().width, pixels);
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs Xvfb, xdotool and Mesa"]
fn a_font_and_a_shader_reload_in_a_window_that_the_game_fills() {
    use crate::harness::{Display, Host, eventually};

    let (project, display) = (Scratch::probe(), Display::start());
    let shader = "uniform vec4 ink; out vec4 color; void main() { color = ink; }";
    project.write("assets/game.toml", "fill_window = true");
    project.write("shaders/ink.frag", shader);
    let draw = "let (min, max) = canvas.uniform(\"ink\", hotshot_api::glam::vec4(0., 1., 0., 1.)).visible();
        canvas.rect(min.midpoint(max), max - min).shader(\"ink\");";
    let measure = "let size = world.measure(10.0, \"HH\"); let (input, wind)";
    project.save_probe(&[
        ("// draw", draw),
        ("let (input, wind)", measure),
        ("= input.pointer", "= size"),
    ]);
    let mut host = Host::start(&project.root, |command| {
        command.args(["--scene", "probe"]);
        command.env("DISPLAY", &display.name).env("WINIT_X11_SCALE_FACTOR", "1")
    });
    host.event("ready");
    display.xdotool(&format!("windowsize --sync {} 1000 600", display.focus_game()));
    eventually("the whole window", || {
        let picture = host.screenshot();
        picture.width == 1000 && picture.at(0, 300) == GREEN
    });
    project.write("shaders/ink.frag", shader.replace("= ink", "= ink.ggga"));
    project.write(
        "assets/fonts/display.ttf",
        include_bytes!("../../world/src/text/fixtures/probe.ttf"),
    );
    eventually("the new shader", || host.screenshot().at(999, 300) == [255; 3]);
    eventually("the new font", || counter(&mut host)["pointer"] == serde_json::json!([10.0, 12.5]));
}

#[test]
fn art_that_cannot_be_used_is_named_and_one_file_can_mend_another() {
    let project = Scratch::probe();
    let mut host = project.play("probe");
    project.write("assets/sprites/hero.gif", "GIF89a");
    assert_says(&host.event("asset_failed")["error"], "hero.gif: not used: a sprite is a .png");

    project.write("assets/sprites/laser.jpg", png_of(GREEN));
    assert_says(&host.event("asset_failed")["error"], "laser.png is the sprite `laser` already");
    fs::remove_file(project.root.join("assets/sprites/laser.png")).unwrap();
    assert_eq!(host.skip_to("asset_reloaded")["path"], "assets/sprites/laser.jpg");

    project.edit("shaders/copy.frag", &[("in vec2", "#include \"late.glsl\"\nin vec2")]);
    assert_says(&host.event("asset_failed")["error"], "copy.frag:7: cannot include shaders/late");
    project.write("shaders/late.glsl", "");
    for file in ["shaders/late.glsl", "shaders/copy.frag"] {
        assert_eq!(host.event("asset_reloaded")["path"], file);
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs Xvfb, xdotool and Mesa"]
fn the_pointer_and_the_inspector_follow_the_camera() {
    use crate::harness::{Display, Host, eventually};

    let (project, display) = (Scratch::probe(), Display::start());
    project.write("assets/game.toml", "view = [400, 300]");
    let camera = "canvas.camera(hotshot_api::Camera::at(Vec2::new(400.0, 150.0)).zoom(2.0));";
    project.save_probe(&[("= input.pointer", "= input.world_pointer"), ("// draw", camera)]);
    let mut host = Host::start(&project.root, |command| {
        command.args(["--scene", "probe"]);
        command.env("DISPLAY", &display.name).env("WINIT_X11_SCALE_FACTOR", "1")
    });
    host.event("ready");
    let window = display.focus_game();
    display.xdotool(&format!("mousemove --window {window} 600 100"));
    eventually("the pointer", || {
        counter(&mut host)["pointer"] == serde_json::json!([450.0, 200.0])
    });

    // The ship at (400, 200), in a view that has shrunk to 520 by 390; then its `hp`.
    let click = |x: u32, y: u32| [format!("mousemove --window {window} {x} {y}"), "click 1".into()];
    let keys = |keys: &str| [format!("key {keys}")];
    for act in [&keys("F1")[..], &click(260, 65), &click(677, 98), &keys("2 5 0 Return")].concat() {
        display.xdotool(&act);
        let before = host.frames();
        eventually("frames", || host.frames() > before + 4);
    }
    eventually("the edit", || host.world()["pools"]["Health"]["rows"]["1v1"]["hp"] == 250);
}
