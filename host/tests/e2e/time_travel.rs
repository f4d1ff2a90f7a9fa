//! Seeking, looping and trails, across edits.

use serde_json::{Value, json};

use crate::editing::counter;
use crate::harness::{Host, Scratch, assert_says};

const TUNING: &str = "assets/tuning/probe.toml";

fn marks(host: &mut Host) -> Vec<String> {
    let marks = host.ok("stats")["history"]["marks"].as_array().unwrap().clone();
    marks
        .iter()
        .map(|mark| format!("{} {}", mark["tick"], mark["kind"].as_str().unwrap()))
        .collect()
}

/// Plays 30 ticks, and fires in the middle ten.
pub fn play_a_burst(host: &mut Host) {
    for command in ["step 10", "hold fire", "step 10", "hold", "step 10"] {
        host.ok(command);
    }
}

#[test]
fn a_minute_of_arcade_comes_back_exactly_and_plays_out_the_same() {
    let mut host = Host::prebuilt(&["--scene", "arcade"]);
    host.ok("set Cheats - autopilot true");
    let mut worlds = vec![host.world()];
    for ticks in [1, 700, 1499, 1400] {
        host.ok(&format!("step {ticks}"));
        worlds.push(host.world());
    }
    let without_effects = |mut world: Value| {
        world["effects"].take();
        world
    };
    for place in [2, 0, 3, 1, 4, 3] {
        host.ok(&format!("seek {}", worlds[place]["tick"]));
        assert_eq!(without_effects(host.world()), without_effects(worlds[place].clone()));
    }
    assert_says(&host.error("seek 3601"), "which has ticks 0 to 3600");
    assert!(host.ok("stats")["history"]["bytes"].as_u64().unwrap() < 64_000_000);

    host.ok("step 1400");
    assert_eq!(host.world()["hash"], worlds[4]["hash"]);
    host.ok("restart");
    assert_says(&host.error("seek 1"), "which has ticks 0 to 0");
}

#[test]
fn the_past_keeps_its_layout_and_its_future_until_play_resumes_under_new_code() {
    let project = Scratch::probe();
    let mut host = project.play("probe");
    host.ok("step 10");
    host.ok("set Health 0v1 hp 7");
    let early = host.world();
    host.ok("step 20");
    let late = host.world();

    host.ok("seek 10");
    project.save_probe(&[
        ("// fields", "#[default(50)] pub shield: u16,"),
        ("STRIDE: u32 = 1", "STRIDE: u32 = 100"),
        ("// update", "assert!(counter.count < 600);"),
    ]);
    host.event("reloaded");
    assert_eq!(host.world(), early);
    host.ok("seek 30");
    assert_eq!(host.world(), late);
    assert_eq!(marks(&mut host), ["0 scene", "10 edit", "30 reload"]);
    host.ok("seek now");
    assert_eq!(host.world()["pools"]["Health"]["rows"]["0v1"]["shield"], 50);

    // An edit in the past is a trial: neither a good one nor a bad one costs the future.
    host.ok("seek 10");
    host.error("set Health 0v1 hp 1.5");
    host.ok("set Health 0v1 armor 9");
    assert_eq!(host.ok("stats")["history"]["to"], 30);
    assert_eq!(host.ok("step 20")["tick"], 15);
    assert_eq!(counter(&mut host)["count"], 510);
    let health = json!({"hp": 7, "armor": 9.0, "regen": 2.5, "shield": 50});
    assert_eq!(host.world()["pools"]["Health"]["rows"]["0v1"], health);
    assert_eq!(marks(&mut host), ["0 scene", "10 edit", "10 edit", "15 fault"]);
    assert_says(&host.error("seek 16"), "ticks 0 to 15");
}

#[test]
fn a_loop_repeats_its_inputs_and_each_save_changes_the_outcome() {
    let project = Scratch::probe();
    let mut host = project.play("probe");
    play_a_burst(&mut host);
    let played = host.world();
    assert_says(&host.error("loop 5 31"), "ticks 0 to 30");

    assert_eq!(host.ok("loop 5 30")["tick"], 5);
    assert_eq!(host.ok("step 50")["tick"], 30);
    for _lap in 0..2 {
        assert_eq!(host.event("looped")["hash"], played["hash"]);
    }
    project.save_probe(&[("u32::from(input", "3 * u32::from(input")]);
    host.event("reloaded");
    host.ok("speed 4");
    host.ok("resume");
    assert_ne!(host.event("looped")["hash"], played["hash"]);
    host.ok("pause");
    host.ok("loop 5 6");
    host.ok("loop off");
    assert_eq!(host.ok("step 100")["tick"], 105);
}

#[test]
fn trails_follow_each_save_and_harm_nothing() {
    let project = Scratch::probe();
    project.write(TUNING, "[Wind]\nspeed = 1\n");
    let mut host = project.play("probe");
    play_a_burst(&mut host);
    assert_says(&host.error("trails"), "seek to a tick first");
    host.ok("seek 0");
    let before = host.world();
    let end = |trails: &Value, which: &str| {
        trails[which]["paths"]["0v1"].as_array().and_then(|path| path.last()).cloned()
    };
    let trails = host.ok("trails");
    assert_eq!(
        [end(&trails, "newest"), end(&trails, "former")],
        [Some(json!([220.0, 200.0])), None]
    );

    project.write(TUNING, "[Wind]\nspeed = 2\n");
    host.event("asset_reloaded");
    let trails = host.ok("trails");
    assert_eq!(end(&trails, "newest"), Some(json!([340.0, 200.0])));
    assert_eq!(end(&trails, "former"), Some(json!([220.0, 200.0])));

    // It crashes on the first tick that was played with the trigger down.
    let rude = "if counter.fired > 0 { std::process::abort() } \
                world.request(hotshot_api::Request::Quit);";
    project.save_probe(&[("// update", rude)]);
    host.event("reloaded");
    let newest = &host.ok("trails")["newest"];
    assert_eq!((&newest["ticks"], &newest["fault"]["kind"]), (&json!(10), &json!("crash")));
    assert_eq!(host.world(), before);
    let stats = host.ok("stats");
    assert_eq!((&stats["fault"], &stats["history"]["to"]), (&Value::Null, &json!(30)));
}

#[test]
fn a_tuned_value_outlives_restarts_and_reloads_and_is_written_back() {
    let project = Scratch::probe();
    project.write(TUNING, "# Weather.\r\n[Wind]\r\nspeed = 0 # to the right\r\n");
    let mut host = project.play("probe");
    let wind = |host: &mut Host| host.world()["tuning"]["Wind"]["speed"].clone();
    assert_says(&host.error("tune Wind sped 3"), "did you mean `speed`?");
    host.ok("tune Wind speed 3");
    host.ok("restart");
    project.save_probe(&[("// fields", "pub shield: u16,")]);
    host.event("reloaded");
    host.ok("step 10");
    assert_eq!(host.world()["pools"]["Body"]["rows"]["0v1"]["position"][0], 130.0);
    host.ok("tune undo");
    assert_eq!(wind(&mut host), 0.0);

    host.ok("tune Wind speed 0.1");
    assert_eq!(host.ok("tune write")["files"], json!([TUNING]));
    assert_eq!(project.read(TUNING), "# Weather.\r\n[Wind]\r\nspeed = 0.1 # to the right\r\n");
    host.event("asset_reloaded");
    host.ok("tune undo");
    assert_eq!(wind(&mut host), 0.1);
}

#[test]
#[ignore = "needs Mesa"]
fn the_past_has_its_debug_drawing_and_looking_around_moves_only_the_picture() {
    let project = Scratch::probe();
    let mark = "let at = Vec2::new(100.0 * world.tick() as f32, 500.0);
        world.debug().rect(at, Vec2::splat(20.0)).tint(hotshot_api::glam::vec4(1.0, 0.0, 0.0, 1.0));";
    project.save_probe(&[("// update", mark)]);
    let mut host = project.play("probe");
    let is_marked = |host: &mut Host, x, y| host.screenshot().at(x, y) == [255, 0, 0];
    host.ok("step 6");
    assert!(is_marked(&mut host, 500, 100));
    host.ok("seek 3");
    assert!(is_marked(&mut host, 200, 100) && !is_marked(&mut host, 500, 100));

    let world = host.world();
    host.ok("look 200 500 2");
    assert!(is_marked(&mut host, 415, 315) && !is_marked(&mut host, 200, 100));
    host.ok("look off");
    assert!(is_marked(&mut host, 200, 100));
    assert_eq!(host.world(), world);
}
