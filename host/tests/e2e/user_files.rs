//! Whatever ends a run, and whoever starts it, the user's files stay whole and theirs.

use std::fs;
use std::path::Path;

use hotshot_world::State;
use serde_json::json;

use crate::harness::{Host, Scratch, assert_says, eventually, prebuilt_library, repository};

/// The real game, with the user's files in `home`.
fn start(home: &Path, arguments: &[&str]) -> Host {
    Host::start(repository(), |command| {
        command.args(["--headless", "--paused", "--library"]).arg(prebuilt_library());
        command.args(arguments).env("HOTSHOT_HOME", home)
    })
}

#[cfg(unix)]
#[test]
fn a_signal_ends_a_run_as_quit_does() {
    use std::process::Command;

    use crate::harness::is_running;

    for signal in ["-INT", "-TERM", "-HUP"] {
        let home = tempfile::tempdir().unwrap();
        let replay = home.path().join("a.replay");
        let mut host =
            start(home.path(), &["--scene", "classic", "--record", replay.to_str().unwrap()]);
        host.ok("step 7");
        let stats = host.ok("stats");
        assert!(
            Command::new("kill").args([signal, &host.id().to_string()]).status().unwrap().success()
        );
        eventually("the end", || !is_running(host.id().into()));
        assert!(host.close().success());
        assert_eq!(State::load(stats["autosave"].as_str().unwrap().as_ref()).unwrap().tick(), 7);
        let replay = hotshot_world::Replay::open(&replay).unwrap();
        assert_eq!((replay.ticks(), replay.cut()), (7, None));
    }
}

#[test]
fn a_headless_run_reads_the_players_files_and_writes_its_own() {
    let home = tempfile::tempdir().unwrap();
    let mut host = start(home.path(), &["--scene", "classic"]);
    host.ok("step 5");
    let own = host.ok("stats")["autosave"].as_str().unwrap().to_owned();
    assert!(host.close().success());
    let players =
        Path::new(&own.replace(&format!("{}headless", std::path::MAIN_SEPARATOR), "")).to_owned();
    assert!(!players.exists());
    fs::create_dir_all(players.parent().unwrap()).unwrap();
    fs::rename(&own, &players).unwrap();
    let litter = [players.with_file_name(".writing-a"), home.path().join("data/.writing-b")];
    litter.iter().for_each(|file| fs::write(file, "half").unwrap());

    for tick in [6, 7] {
        let mut host = start(home.path(), &["--resume"]);
        assert_eq!(host.ok("step 1")["tick"], tick);
        assert!(host.close().success());
    }
    assert_eq!(State::load(&players).unwrap().tick(), 5);
    assert_eq!(litter.map(|file| file.exists()), [false, false]);
}

#[cfg(target_os = "linux")]
#[test]
fn the_files_are_where_xdg_says() {
    let home = tempfile::tempdir().unwrap();
    let mut host = Host::start(repository(), |command| {
        command.args(["--headless", "--paused", "--library"]).arg(prebuilt_library());
        command.env_remove("HOTSHOT_HOME").env("HOME", home.path());
        command.env("XDG_DATA_HOME", home.path().join("d")).env_remove("XDG_CACHE_HOME")
    });
    let autosave = host.ok("stats")["autosave"].take();
    assert!(
        Path::new(autosave.as_str().unwrap())
            .starts_with(home.path().join("d/hotshot/headless/saves"))
    );
    assert!(home.path().join(".cache/hotshot/runs").is_dir());
}

#[test]
fn a_project_resumes_however_its_path_is_spelt() {
    let (home, library) = (tempfile::tempdir().unwrap(), prebuilt_library());
    let root = std::path::absolute(repository()).unwrap().display().to_string();
    let mut spellings = ["", "/", "/assets/.."].map(|end| format!("{root}{end}")).to_vec();
    if cfg!(windows) {
        spellings.extend([root[..1].to_lowercase() + &root[1..], format!(r"\\?\{root}")]);
    }
    for (spelling, tick) in spellings.iter().zip(1..) {
        let mut host = Host::start(spelling.as_ref(), |command| {
            command.args(["--headless", "--paused", "--resume", "--library"]).arg(library);
            command.env("HOTSHOT_HOME", home.path())
        });
        assert_eq!(host.ok("step 1")["tick"], tick, "{spelling}");
        assert!(host.close().success());
    }
}

#[test]
fn edits_are_remembered_by_the_next_run_and_their_stale_keys_mended() {
    let (project, home) = (Scratch::probe(), tempfile::tempdir().unwrap());
    let start = || {
        Host::start(&project.root, |command| {
            command
                .args(["--headless", "--paused", "--scene", "probe"])
                .env("HOTSHOT_HOME", home.path())
        })
    };
    let save = home.path().join("a.save").display().to_string();
    let mut host = start();
    for command in ["set Health 0v1 hp 41", "step 2", &format!("save {save}")] {
        host.ok(command);
    }
    project.save_probe(&[("pub hp:", "pub life:")]);
    host.skip_to("reloaded");
    host.ok("seek 1");
    assert_eq!(host.ok("step 1")["changes"], json!(["Health: renamed hp to life"]));
    assert!(host.close().success());

    project.save_probe(&[("pub hp: i32", "pub life: f32")]);
    let mut host = start();
    assert_says(&host.skip_to("asset_failed")["error"], "the field `hp` is now `life`");
    assert_says(&host.ok(&format!("load {save}"))["changes"], "changed from i32 to f32");
    assert_eq!(host.world()["pools"]["Health"]["rows"]["0v1"]["life"], 41.0);
    assert_eq!(
        host.ok("mend")["files"],
        json!(["assets/prefabs/probe.toml", "assets/scenes/probe.toml"])
    );
    host.skip_to("asset_reloaded");
    assert_says(&project.read("assets/scenes/probe.toml"), "Health.life = 300");

    assert_eq!([host.ok("restart")["tick"].take(), host.ok("undo")["tick"].take()], [0, 2]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_large_state_is_written_as_it_is_made() {
    let mut host = Host::prebuilt(&["--scene", "swarm", "--no-watch"]);
    host.ok("history off");
    host.ok("step 200");
    let peak = |host: &Host| {
        let status = fs::read_to_string(format!("/proc/{}/status", host.id())).unwrap();
        let line = status.lines().find(|line| line.starts_with("VmHWM")).unwrap();
        line.split_whitespace().nth(1).unwrap().parse::<usize>().unwrap() << 10
    };
    let before = peak(&host);
    let reply = host.ok("state").to_string().len();
    // An autosave may be under way, which takes a few copies of the world.
    assert!(
        reply > 10_000_000 && peak(&host) - before < 2 * reply,
        "{before} {} {reply}",
        peak(&host)
    );
}

#[test]
fn a_named_game_keeps_its_progress_and_its_slots_and_reads_its_level() {
    let (project, home) = (Scratch::probe(), tempfile::tempdir().unwrap());
    project.write("assets/game.toml", "name = \"Cave Diver\"");
    project.save_probe(&[
        ("update, draw)", "update, draw, reloaded)"),
        (
            "// items",
            "#[derive(Clone, Copy, hotshot_api::Persistent)] pub struct Progress { pub coins: u32, pub walls: u32 }
             fn reloaded(world: &mut World) {
                 world.resource_mut::<Progress>().walls = world.file(\"one.txt\").map_or(0, |it| it.len() as u32);
             }",
        ),
        (
            "// update",
            "world.resource_mut::<Progress>().coins += 1;
             if input.pressed(\"fire\") { world.request(hotshot_api::Request::Save(\"one\".into())) }
             if input.pressed(\"bomb\") { world.request(hotshot_api::Request::Load(\"one\".into())) }",
        ),
    ]);
    let start = || {
        Host::start(&project.root, |command| {
            command.args(["--headless", "--paused"]).env("HOTSHOT_HOME", home.path())
        })
    };
    let progress = |host: &mut Host| host.world()["resources"]["Progress"].take();
    let file = home.path().join("data/headless/games/cave-diver/persistent.save");
    let mut host = start();
    for command in ["step 2", "hold fire", "step 5"] {
        host.ok(command);
    }
    project.write("assets/one.txt", "###");
    assert_eq!(host.skip_to("asset_reloaded")["path"], "assets/one.txt");
    let expected = json!({"coins": 7, "walls": 3});
    eventually("progress on disk", || {
        State::load(&file).is_ok_and(|it| it.to_json(true)["resources"]["Progress"] == expected)
    });
    host.kill();

    let mut host = start();
    assert_eq!(progress(&mut host), expected);
    host.ok("hold bomb");
    assert_eq!(host.ok("step 1")["tick"], 3);
    assert_eq!(progress(&mut host), json!({"coins": 3, "walls": 3}));
    assert!(host.close().success());

    fs::write(&file, "HOTSHOTS").unwrap();
    let mut host = start();
    assert_eq!(progress(&mut host)["coins"], 0);
    assert_says(&host.log(), "set aside as");
}
