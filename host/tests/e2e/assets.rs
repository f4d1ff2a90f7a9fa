//! Everything but code reloads without the compiler, and a bad file keeps its last good version.

use std::fs;

use crate::harness::{Scratch, assert_says};

const PREFABS: &str = "assets/prefabs/probe.toml";
const TUNING: &str = "assets/tuning/probe.toml";

pub fn png_of(color: [u8; 3]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 4, 4);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(&color.repeat(16)).unwrap();
    bytes
}

#[test]
fn tuning_and_prefab_values_reach_the_running_game() {
    let project = Scratch::probe();
    let mut host = project.play("probe");
    project.write(TUNING, "\u{feff}[Wind]\r\nspeed = 2\r\n");
    assert_eq!(host.next_event()["path"], TUNING);
    host.ok("step 5");
    assert_eq!(host.world()["pools"]["Body"]["rows"]["0v1"]["position"][0], 110.0);

    project.edit(PREFABS, &[("hp = 100", "hp = 120.0")]);
    assert_says(&host.next_event()["changes"], "Health.hp is now 120");
    let rows = host.world()["pools"]["Health"]["rows"].clone();
    assert_eq!((&rows["0v1"]["hp"], &rows["1v1"]["hp"]), (&120.into(), &300.into()));
    assert_eq!(host.ok("stats")["generation"], 1);
}

#[test]
fn a_bad_file_is_named_with_its_line_and_mending_it_counts_as_a_reload() {
    let project = Scratch::probe();
    project.write(TUNING, "[Wind]\nspeed = 2\n");
    let mut host = project.play("probe");
    let before = host.world();
    for (file, text, expected) in [
        (TUNING, "[Wind]\nsped = 3\n", "probe.toml:2: unknown field `sped`; did you mean `speed`?"),
        (TUNING, "[Wind]\n\nspeed = = 3\n", "probe.toml:3: "),
        (TUNING, "[Wind]\nspeed = nan\n", "expected a finite number"),
        (TUNING, "", "[Wind] is missing"),
        (PREFABS, "# nothing left\n", "2 of its entities are alive"),
        (
            PREFABS,
            "[ship]\ncapacity = 3\nBody.image = \"lazer\"\n",
            "assets/sprites/lazer.png is missing",
        ),
        ("assets/scenes/probe.toml", "prefabs = [\"prob\"]\n", "did you mean `probe`?"),
        ("assets/keys.toml", "[game]\nfire = [\"Spcae\"]\n", "did you mean `Space`?"),
        ("assets/sprites/laser.png", "not a picture", "assets/sprites/laser.png: "),
        ("assets/sounds/hit.wav", "not a sound", "assets/sounds/hit.wav: "),
    ] {
        let good = fs::read(project.root.join(file)).unwrap();
        project.write(file, text);
        let failed = host.event("asset_failed");
        assert_eq!(failed["path"], file);
        assert_says(&failed["error"], expected);
        assert_eq!(host.world(), before, "{text}");
        project.write(file, good);
        assert_eq!(host.event("asset_reloaded")["path"], file);
    }
}

#[test]
fn a_sound_or_data_file_that_nothing_reads_is_named_at_the_start_and_when_it_is_saved() {
    let project = Scratch::probe();
    let strays =
        [("assets/sounds/theme.m4a", ".ogg"), ("assets/prefabs/foes/bat.toml", "subfolders")];
    strays.iter().for_each(|(file, _)| project.write(file, ""));
    project.write("assets/scenes/Mine.TOML", project.read("assets/scenes/probe.toml"));
    let mut host = project.host(&["--headless", "--paused", "--scene", "Mine"]);
    for (file, _) in strays {
        assert_eq!(host.event("asset_failed")["path"], file);
    }
    host.event("ready");
    for (file, reason) in strays {
        project.write(file, "again");
        let failed = host.event("asset_failed");
        assert_eq!(failed["path"], file);
        assert_says(&failed["error"], reason);
    }
}

#[test]
fn a_deleted_folder_loses_nothing_and_is_watched_again_when_it_returns() {
    let project = Scratch::probe();
    project.write(TUNING, "[Wind]\nspeed = 2\n");
    let mut host = project.play("probe");
    let before = host.world();
    for folder in ["assets/tuning", "assets/prefabs"] {
        fs::remove_dir_all(project.root.join(folder)).unwrap();
        host.event("asset_failed");
    }
    assert_eq!(host.world(), before);
    project.write(TUNING, "[Wind]\nspeed = 3\n");
    host.event("asset_reloaded");
    assert_eq!(host.world()["tuning"]["Wind"]["speed"], 3.0);
}

#[test]
fn a_new_action_can_be_held_once_its_file_is_saved() {
    let project = Scratch::probe();
    let mut host = project.play("probe");
    assert_says(&host.error("hold dodge"), "unknown action `dodge`");
    project.edit("assets/keys.toml", &[("[game]", "[game]\ndodge = [\"Q\"]")]);
    host.event("asset_reloaded");
    host.ok("hold dodge");
}

#[test]
#[ignore = "needs Mesa"]
fn sprites_shaders_and_errors_reach_the_screen() {
    let project = Scratch::probe();
    let mut host = project.play("probe");
    assert_eq!(host.screenshot().at(700, 50), [0, 0, 128]);

    project.write("assets/sprites/laser.png", png_of([0, 255, 0]));
    host.event("asset_reloaded");
    assert_eq!(host.screenshot().at(400, 400), [0, 255, 0]);

    project.edit(PREFABS, &[("laser", "new")]);
    host.event("asset_failed");
    project.write("assets/sprites/new.png", png_of([255, 255, 0]));
    assert_eq!(
        [
            host.event("asset_reloaded")["path"].clone(),
            host.event("asset_reloaded")["path"].clone()
        ],
        ["assets/sprites/new.png", PREFABS]
    );
    assert_eq!(host.screenshot().at(400, 400), [255, 255, 0]);

    let shader = project.read("shaders/quad.frag");
    project.write("shaders/quad.frag", format!("{shader}\nnonsense here;\n"));
    assert_says(
        &host.event("asset_failed")["error"],
        &format!("shaders/quad.frag:{}", shader.lines().count() + 2),
    );
    let with_error = host.screenshot();
    assert_eq!(with_error.at(400, 400), [255, 255, 0]);
    assert_ne!(with_error.at(700, 20), [0, 0, 128], "the error's panel");
    project.write("shaders/quad.frag", shader);
    host.event("asset_reloaded");
    assert_eq!(host.screenshot().at(700, 20), [0, 0, 128]);

    project.save_probe(&[("// update", "oops")]);
    host.event("build_failed");
    assert_ne!(host.screenshot().at(700, 20), [0, 0, 128], "rustc's error");
}
