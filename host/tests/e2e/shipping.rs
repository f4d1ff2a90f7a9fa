//! `new`, the tutorial, and a bundle's folder. The tries that need release builds are in .ci/release.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use hotshot_world::{Disk, Files};
use serde_json::Value;

use crate::harness::{
    Finished, Host, LIBRARY, Scratch, assert_says, finish, prebuilt_library, repository,
};

fn new(folder: &Path) -> Finished {
    finish(repository(), |command| command.arg("new").arg(folder))
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn new_fills_an_empty_folder_and_touches_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let notes = folder.path().join("README.md");
    fs::write(&notes, "mine").unwrap();
    for (place, expected) in [
        (folder.path(), "holds README.md already"),
        (&notes, "is not a folder"),
        (&notes.join("below"), "is not a folder"),
        // Windows takes `..` at its word.
        (&folder.path().join("missing/.."), if cfg!(windows) { "holds" } else { "does not exist" }),
    ] {
        let run = new(place);
        assert_eq!(run.code, Some(1));
        assert_says(&run.stderr, expected);
        assert_eq!(names_in(folder.path()), ["README.md"]);
        assert_eq!(fs::read_to_string(&notes).unwrap(), "mine");
    }

    fs::remove_file(notes).unwrap();
    fs::create_dir(folder.path().join(".git")).unwrap();
    assert_eq!(new(folder.path()).code, Some(0));
    assert!(!folder.path().join("host/src").exists());
    assert!(!names_in(folder.path()).iter().any(|name| name.starts_with(".hotshot")));
    let mut cargo = crate::harness::cargo();
    let tree = cargo.current_dir(&folder).args(["tree", "--locked"]).output().unwrap();
    assert!(tree.status.success(), "{}", String::from_utf8_lossy(&tree.stderr));
}

#[test]
fn a_bundles_folder_plays_from_inside_another_project_with_no_cargo() {
    let (project, library) = (repository(), prebuilt_library());
    let bundle = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let program = bundle.path().join("My Game").with_extension(std::env::consts::EXE_EXTENSION);
    fs::hard_link(env!("CARGO_BIN_EXE_hotshot"), &program).unwrap();
    for file in ["assets", "shaders"].into_iter().flat_map(|part| Disk::new(project).list(part)) {
        fs::create_dir_all(bundle.path().join(&file).parent().unwrap()).unwrap();
        fs::copy(project.join(&file), bundle.path().join(file)).unwrap();
    }
    let home = tempfile::tempdir().unwrap();
    let play = || {
        let mut game = Command::new(&program);
        game.current_dir(project)
            .env_remove("CARGO")
            .env("PATH", "")
            .env("HOTSHOT_HOME", home.path());
        game.args(["--scene", "arcade", "--ticks", "200"]).output().unwrap()
    };
    assert_says(&String::from_utf8_lossy(&play().stderr), LIBRARY);

    fs::copy(library, bundle.path().join(LIBRARY)).unwrap();
    let state: Value = serde_json::from_slice(&play().stdout).unwrap();
    let mut editing = Host::prebuilt(&["--scene", "arcade"]);
    editing.ok("step 200");
    assert_eq!(state["hash"], editing.ok("stats")["hash"]);
}

/// A fresh project, and the turn at the build folder that it shares with the scratch project.
fn made(name: &str, template: &str) -> (PathBuf, Scratch) {
    let (turn, root) = (Scratch::game(), Scratch::target().with_file_name(name));
    fs::remove_dir_all(&root).ok();
    let made = finish(repository(), |it| it.arg("new").arg(&root).args(["--template", template]));
    assert_eq!(made.code, Some(0), "{}", made.stderr);
    (root, turn)
}

#[test]
#[ignore = "slow"]
fn the_blank_template_becomes_a_game_as_its_page_says() {
    let (root, _turn) = made("stars", "blank");
    assert_says(&fs::read_to_string(root.join("assets/game.toml")).unwrap(), "name = \"stars\"");
    let mut host = Host::start(&root, |it| it.args(["--headless", "--paused"]));
    host.event("ready");
    let text = fs::read_to_string(root.join("docs/first-game.md")).unwrap();
    for title in ["Make stars fall", "Catch them", "Keep the record"] {
        follow(&text, title, &root, &mut host);
    }
    let resource = |host: &mut Host, name: &str| host.world()["resources"][name].take();
    host.ok("spawn star 480 300");
    step_until(&mut host, "a catch", |host| resource(host, "Round")["caught"] == 1);
    step_until(&mut host, "a new round", |host| resource(host, "Round")["caught"] == 0);
    assert!(resource(&mut host, "Record")["0"].as_u64() >= Some(1));
}

#[test]
#[ignore = "slow"]
fn the_platformer_follows_its_level_file_and_keeps_its_coins() {
    let (root, _turn) = made("cave", "platformer");
    let mut host = Host::start(&root, |it| it.args(["--headless", "--paused"]));
    host.ok("hold right");
    host.ok("step 100");
    let (before, level) = (host.world(), root.join("assets/levels/one.txt"));
    assert_eq!(before["resources"]["Progress"]["coins"], 3);

    // As `sed -i` saves: the file that comes and goes is no news.
    let (text, passing) = (fs::read_to_string(&level).unwrap(), level.with_file_name("a-copy"));
    let text = text.replace("ooo............###", "ooo.....oF.....###").replace('\n', "\r\n");
    fs::write(&passing, text).unwrap();
    fs::rename(&passing, &level).unwrap();
    assert_eq!(host.skip_to("asset_reloaded")["path"], "assets/levels/one.txt");
    assert_eq!(host.world()["pools"]["Hero"], before["pools"]["Hero"]);
    step_until(&mut host, "the next level", |host| host.world()["scene"] == "two");
    assert_eq!(host.world()["resources"]["Progress"]["coins"], 4);
    assert!(!host.log().contains("warning") && !host.log().contains("error"), "{}", host.log());
}

#[test]
#[ignore = "slow"]
fn the_rpg_follows_its_map_and_goes_on_from_a_save() {
    let (root, _turn) = made("embers", "rpg");
    let mut host = Host::start(&root, |it| it.args(["--headless", "--paused"]));
    let press = |host: &mut Host, actions: &str| {
        for action in actions.split(' ') {
            for command in [&format!("hold {action}"), "step", "hold", "step"] {
                host.ok(command);
            }
        }
    };
    let hero = |host: &mut Host| host.world()["resources"]["Hero"].take();
    press(&mut host, "confirm confirm confirm");
    let map = root.join("assets/maps/village.tmx");
    let gift = r#"<object id="99" x="232" y="251"><properties><property name="says" value="Hi"/>
        <property name="gives" value="hat"/></properties></object></objectgroup>"#;
    let text = fs::read_to_string(&map).unwrap().replace("</objectgroup>", gift);
    fs::write(&map, text).unwrap();
    assert_eq!(host.skip_to("asset_reloaded")["path"], "assets/maps/village.tmx");
    press(&mut host, "talk talk talk menu menu_up confirm");
    assert_eq!(hero(&mut host)["name"], "");
    press(&mut host, "confirm");
    step_until(&mut host, "the save is loaded", |host| hero(host)["bag"][0] == "hat");
    assert!(!host.log().contains("warning") && !host.log().contains("error"), "{}", host.log());
}

#[test]
#[ignore = "slow"]
fn the_tutorial_adds_an_enemy_to_a_new_project_that_never_restarts() {
    let (root, _turn) = made("my-game", "shooter");
    let mut host = Host::start(&root, |it| it.args(["--headless", "--paused", "--scene=arcade"]));
    host.event("ready");
    let text = fs::read_to_string(root.join("docs/tutorial.md")).unwrap();
    let follow = |host: &mut Host, title: &str| follow(&text, title, &root, host);

    follow(&mut host, "Give it a picture");
    follow(&mut host, "Describe it");
    host.ok("set Cheats - invulnerable true");
    step_until(&mut host, "the waves bring hoppers", |host| {
        let sprites = &host.world()["pools"]["Sprite"]["rows"];
        sprites.as_object().unwrap().values().any(|row| row["image"] == "hopper")
    });

    let physics = host.world()["pools"]["Physics"]["rows"].clone();
    follow(&mut host, "Write its behaviour");
    follow(&mut host, "Put the two together");
    assert_eq!(host.world()["pools"]["Physics"]["rows"], physics);
    let hopper = host.ok("spawn hopper 30 30")["entity"].as_str().unwrap().to_owned();
    let row = |host: &mut Host, pool: &str| host.world()["pools"][pool]["rows"][&hopper].clone();
    step_until(&mut host, "it leaps", |host| {
        row(host, "Physics")["velocity"][0].as_f64() > Some(100.0)
    });

    follow(&mut host, "Tune it");
    let before = row(&mut host, "Hopper");
    assert_eq!(before["speed"], 450.0);

    follow(&mut host, "Change the struct while it is in use");
    let after = row(&mut host, "Hopper");
    assert_eq!((&after["slant"], &after["waited"]), (&40.0.into(), &before["waited"]));
    step_until(&mut host, "it zigzags", |host| row(host, "Hopper")["slant"] == -40.0);

    follow(&mut host, "Plant a bug");
    step_until(&mut host, "it tires", |host| row(host, "Hopper")["speed"] != 450.0);
    follow(&mut host, "Hunt it down");
    let answer = host.ok(&format!("why Hopper {hopper} speed"));
    assert_eq!((&answer["before"], &answer["after"]), (&450.0.into(), &225.0.into()));
    if cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        assert_eq!(answer["writes"][0]["source"], "hopper.speed *= 0.5;");
    }

    follow(&mut host, "Break it");
    assert_says(&host.ok("step 60")["fault"]["message"], "hopper.rs");
    host.event("fault");
    follow(&mut host, "Mend it");
    assert_eq!(host.ok("step 60")["fault"], Value::Null);
    assert!(!host.log().contains("Compiling host "));
}

/// The game slows down for a hit, so a count of ticks would not do.
#[track_caller]
fn step_until(host: &mut Host, what: &str, is_so: impl Fn(&mut Host) -> bool) {
    let happens = (0..600).any(|_| {
        host.ok("step 5");
        is_so(host)
    });
    assert!(happens, "it never happened: {what}");
}

/// Carries out each instruction under the tutorial's heading, and waits for the game to take it.
#[track_caller]
fn follow(tutorial: &str, title: &str, root: &Path, host: &mut Host) {
    let section = tutorial.split("\n## ").find(|it| it.lines().next().unwrap().ends_with(title));
    let mut lines = section.expect(title).lines();
    while let Some(line) = lines.next() {
        let mut block = || -> String {
            let inside = lines.by_ref().skip(2).take_while(|line| *line != "```");
            inside.map(|line| format!("{line}\n")).collect()
        };
        let read = |file: &str| fs::read_to_string(root.join(file)).unwrap();
        let (file, contents) = match line.split('`').collect::<Vec<_>>()[..] {
            ["Copy ", from, " to ", to, "."] => (to, fs::read(root.join(from)).unwrap()),
            ["Create ", file, ":"] => (file, block().into()),
            ["Append to ", file, ":"] => (file, (read(file) + "\n" + &block()).into()),
            ["Change ", file, ":"] => (file, patched(read(file), &block()).into()),
            _ => continue,
        };
        fs::write(root.join(file), contents).unwrap();
        host.event(if file.ends_with(".rs") { "reloaded" } else { "asset_reloaded" });
    }
}

fn patched(text: String, diff: &str) -> String {
    diff.split("@@\n").fold(text, |text, hunk| {
        let without = |mark| -> String {
            let kept = hunk.split_inclusive('\n').filter(|line| !line.starts_with(mark));
            kept.map(|line| &line[1..]).collect()
        };
        let (old, new) = (without('+'), without('-'));
        assert_eq!(text.matches(&old).count(), 1, "a reader must find one place for:\n{old}");
        text.replace(&old, &new)
    })
}
