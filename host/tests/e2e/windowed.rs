//! A real window, real keys and a real mouse.

use hotshot_world::State;

use crate::editing::{counter, stride, with_stride};
use crate::harness::{Display, Host, Scratch, eventually, is_running};

fn open(project: &Scratch, display: &Display, scene: &str, scale: &str) -> (Host, String) {
    let mut host = Host::start(&project.root, |command| {
        command
            .args(["--scene", scene])
            .env("DISPLAY", &display.name)
            .env("WINIT_X11_SCALE_FACTOR", scale)
    });
    host.event("ready");
    (host, display.focus_game())
}

#[test]
#[ignore = "needs Xvfb, xdotool and Mesa"]
fn classic_is_played_paused_edited_and_restarted_with_real_keys() {
    let (project, display) = (Scratch::game(), Display::start());
    let (mut host, _) = open(&project, &display, "classic", "1");
    display.xdotool("key F2 keydown w keydown space");
    eventually("thrust and fire", || {
        let pools = &host.world()["pools"];
        pools["Bullet"]["peak"].as_u64() > Some(0)
            && pools["Physics"]["rows"]["0v1"]["position"][1] != 300.0
    });
    display.xdotool("keyup w keyup space key p");
    eventually("the pause", || host.ok("stats")["paused"] == true);
    let before = host.world();

    project.edit("gameplay/src/shoot.rs", &[("physics.angle = angle;", "physics.angle = -angle;")]);
    host.event("reloaded");
    assert_eq!(host.world(), before);
    let picture = host.screenshot();
    assert_eq!((picture.width, picture.height), (800, 600));
    assert!(
        picture.pixels.iter().filter(|pixel| pixel[1] > 200).count() > 500,
        "ships and text are bright"
    );

    display.xdotool("key F2");
    eventually("the restart", || host.world()["tick"] == 0);
    assert!(host.close().success());
}

#[test]
#[ignore = "needs Xvfb, xdotool and Mesa"]
fn a_pointer_at_rest_picks_nothing_whatever_the_window_does() {
    let (project, display) = (Scratch::game(), Display::start());
    display.xdotool("mousemove 512 400");
    let (mut host, window) = open(&project, &display, "title", "1");
    let selected = |host: &mut Host| host.world()["resources"]["Menu"]["selected"].take();
    for (y, height) in [(0, 576), (30, 600), (60, 560), (0, 576)] {
        let change = format!("windowmove {window} 0 {y} windowsize {window} 1024 {height}");
        display.xdotool(&format!("windowunmap --sync {window} {change} windowmap --sync {window}"));
        display.focus_game();
        let tick = host.ok("stats")["tick"].as_u64().unwrap();
        eventually("some ticks", || host.ok("stats")["tick"].as_u64() > Some(tick + 20));
        assert_eq!(selected(&mut host), 0);
    }
    display.xdotool("mousemove_relative 1 0");
    eventually("a real move picks the item under it", || selected(&mut host) != 0);
}

#[test]
#[ignore = "needs Xvfb, xdotool and Mesa"]
fn odd_sizes_and_scales_are_letterboxed_with_the_mouse_where_it_points() {
    let (project, display) = (Scratch::probe(), Display::start());
    for (scale, natural_width, width, height) in
        [("1", 800, 801, 601), ("1.5", 1200, 1500, 900), ("2", 1600, 1600, 1400)]
    {
        let (mut host, window) = open(&project, &display, "probe", scale);
        assert_eq!(host.screenshot().width, natural_width);
        display.xdotool(&format!(
            "windowsize --sync {window} 1 1 windowsize --sync {window} {width} {height}"
        ));
        eventually("the new size", || host.screenshot().height == height);

        let zoom = (width as f64 / 800.0).min(height as f64 / 600.0);
        let (left, top) =
            ((width as f64 - 800.0 * zoom) / 2.0, (height as f64 - 600.0 * zoom) / 2.0);
        let picture = host.screenshot();
        assert_eq!(picture.at(left as usize + 2, top as usize + 2), [0, 0, 128]);
        assert_eq!(picture.at(0, 0) == [0, 0, 0], left > 1.0 || top > 1.0);

        display.xdotool(&format!(
            "mousemove --window {window} {:.0} {:.0}",
            left + 200.0 * zoom,
            top + 100.0 * zoom
        ));
        eventually("the pointer", || {
            let pointer = counter(&mut host)["pointer"].clone();
            (pointer[0].as_f64().unwrap() - 200.0).abs() < 2.0
                && (pointer[1].as_f64().unwrap() - 500.0).abs() < 2.0
        });
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and Mesa"]
fn a_hidden_window_has_no_stuck_keys_and_still_reloads() {
    let (project, display) = (Scratch::probe(), Display::start());
    let (mut host, window) = open(&project, &display, "probe", "1");
    display.xdotool("keydown space");
    eventually("fire", || counter(&mut host)["fired"].as_u64() > Some(0));
    display.xdotool(&format!("windowunmap --sync {window} keyup space"));

    project.write(Scratch::CODE, with_stride(2));
    host.event("reloaded");
    display.xdotool(&format!("windowmap --sync {window}"));
    display.focus_game();
    host.ok("pause");
    let fired = counter(&mut host)["fired"].clone();
    assert_eq!(stride(&mut host), 2);
    assert_eq!(counter(&mut host)["fired"], fired);
}

#[test]
#[ignore = "needs Xvfb, xdotool and Mesa"]
fn a_covered_game_waits_and_reloads_and_plays_on_when_uncovered() {
    let (project, display) = (Scratch::probe(), Display::start());
    let (mut host, window) = open(&project, &display, "probe", "1");
    let stands_still = |host: &mut Host| {
        let before = host.ok("stats")["tick"].clone();
        host.remaining_events();
        host.ok("stats")["tick"] == before
    };
    display.xdotool(&format!("windowmove --sync {window} 5000 0"));
    eventually("time stops", || stands_still(&mut host));
    project.write(Scratch::CODE, with_stride(2));
    host.event("reloaded");
    display.xdotool(&format!("windowmove --sync {window} 0 0"));
    eventually("time goes on", || !stands_still(&mut host));
}

#[test]
#[ignore = "needs Xvfb, xdotool and Mesa"]
fn after_a_hang_the_window_shows_it_and_one_key_goes_back() {
    let (project, display) = (Scratch::probe(), Display::start());
    let (mut host, _) = open(&project, &display, "probe", "1");
    project.save_probe(&[("// update", "loop {}")]);
    host.event("reloaded");
    let tick = host.event("fault")["tick"].as_u64();
    assert_ne!(host.screenshot().at(700, 20), [0, 0, 128], "the fault's panel");

    display.xdotool("key F8");
    host.event("reloaded");
    eventually("more ticks", || host.world()["tick"].as_u64() > tick);
    assert_eq!(host.screenshot().at(700, 20), [0, 0, 128]);
}

#[test]
#[ignore = "needs Xvfb, xdotool and Mesa"]
fn a_window_that_another_program_destroys_leaves_a_save_and_no_backtrace() {
    let (project, display) = (Scratch::probe(), Display::start());
    let (mut host, window) = open(&project, &display, "probe", "1");
    let stats = host.ok("stats");
    let tick = host.ok("step 5000")["tick"].as_u64().unwrap();
    display.xdotool(&format!("windowclose {window}"));
    eventually("the host's end", || !is_running(host.id().into()));
    assert!(!host.log().contains("panicked"), "{}", host.log());
    let saved = State::load(stats["autosave"].as_str().unwrap().as_ref()).unwrap();
    assert!(saved.tick() >= tick);
}
