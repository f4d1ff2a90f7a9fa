//! Saving code: the new code runs, on the old state, however the save was made.

use std::collections::BTreeSet;
use std::fs;
use std::thread::sleep;
use std::time::Duration;

use serde_json::Value;

use crate::harness::{Host, Scratch, assert_says, eventually, is_running};

/// The probe's `Counter`.
pub fn counter(host: &mut Host) -> Value {
    host.world()["resources"]["Counter"].clone()
}

/// What one tick adds to the probe's counter.
#[track_caller]
pub fn stride(host: &mut Host) -> u64 {
    let count = |host: &mut Host| counter(host)["count"].as_u64().unwrap();
    let before = count(host);
    host.ok("step 1");
    count(host) - before
}

pub fn with_stride(stride: u32) -> String {
    Scratch::probe_code(&[("STRIDE: u32 = 1", &format!("STRIDE: u32 = {stride}"))])
}

#[test]
fn editing_shoot_changes_new_bullets_and_leaves_every_entity_where_it_was() {
    let project = Scratch::game();
    let mut host = project.play("classic");
    host.ok("hold fire");
    host.ok("step 10");
    let before = host.world();

    project.edit(
        "gameplay/src/shoot.rs",
        &[("math::direction(angle) * speed", "math::direction(angle) * speed / 2.0")],
    );
    assert_eq!(host.event("reloaded")["generation"], 2);
    assert_eq!(host.world(), before);

    let after = (host.ok("step 10"), host.world()).1;
    let bullets = after["pools"]["Bullet"]["rows"].as_object().unwrap().keys();
    let speeds: Vec<_> =
        bullets.map(|id| after["pools"]["Physics"]["rows"][id]["velocity"][1].as_f64()).collect();
    assert_eq!(speeds, [500.0, 500.0, 250.0, 250.0].map(Some));
    assert_says(&host.log(), "reloaded in ");

    // Adding a field touches one place, in the real game too.
    project.edit(
        "gameplay/src/health.rs",
        &[("pub hp: i32,", "pub hp: i32,\n    #[default(50)]\n    pub shield: i32,")],
    );
    assert_eq!(host.event("reloaded")["changes"][0], "Health: added shield = 50");
    assert_eq!(host.world()["pools"]["Physics"], after["pools"]["Physics"]);
}

#[test]
fn the_newest_code_runs_every_time() {
    let project = Scratch::probe();
    for flags in [[].as_slice(), &["--in-process", "--profile", "edit"]] {
        let mut host =
            project.host(&[&["--headless", "--paused", "--scene", "probe"], flags].concat());
        host.event("ready");
        for wanted in [2, 1, 2, 1] {
            project.write(Scratch::CODE, with_stride(wanted));
            host.event("reloaded");
            assert_eq!(stride(&mut host), u64::from(wanted));
        }
    }
}

#[cfg(not(any(target_os = "linux", windows)))]
#[test]
fn where_there_are_no_previews_a_save_waits_for_its_build() {
    let project = Scratch::probe();
    let mut host = Host::previewing(&project.root, |it| it.args(["--headless", "--paused"]));
    host.event("ready");
    assert_says(&host.event("waiting")["reason"], "previews are off");
    assert_eq!(host.ok("stats")["previews"], "off");
    project.write(Scratch::CODE, with_stride(2));
    host.event("reloaded");
    assert_eq!(stride(&mut host), 2);
}

#[test]
fn a_compile_error_is_reported_and_the_old_code_runs_on() {
    let project = Scratch::probe();
    let mut host = project.play("probe");
    project.save_probe(&[("STRIDE: u32 = 1", "STRIDE: u32 = nothing")]);
    let error = host.event("build_failed")["diagnostics"][0].clone();
    assert_eq!(
        (&error["file"], &error["line"], &error["column"]),
        (&Scratch::CODE.into(), &8.into(), &21.into())
    );
    assert_says(&error["message"], "cannot find value `nothing`");
    assert_says(&error["rendered"], "gameplay/src/lib.rs:8:21");
    assert_eq!(stride(&mut host), 1);
    assert_says(&host.log(), "const STRIDE: u32 = nothing");

    project.save_probe(&[("// update", "let unused = 1;")]);
    assert_eq!(host.event("reloaded")["warnings"], 1);
    assert_says(&host.log(), "unused variable");

    project.save_probe(&[("// fields", "pub names: Vec<u8>,")]);
    assert_says(&host.event("build_failed"), "cannot be game state, because it is not plain data");
}

#[test]
fn it_starts_on_code_that_does_not_compile_and_waits_for_the_fix() {
    let project = Scratch::probe();
    project.save_probe(&[("// update", "oops")]);
    let mut host = project.host(&["--headless", "--paused", "--scene", "probe"]);
    host.event("build_failed");
    assert_says(&host.error("state"), "no world yet");
    project.save_probe(&[]);
    host.event("ready");
    assert_eq!(stride(&mut host), 1);
}

#[test]
fn one_save_is_one_build_however_the_editor_makes_it() {
    let project = Scratch::probe();
    let mut host = project.play("probe");
    assert_eq!(host.remaining_events(), [""; 0]);
    let code = project.root.join(Scratch::CODE);
    let beside = |name: &str| code.with_file_name(name);
    let saves: [&dyn Fn(String); 6] = [
        &|text| fs::write(&code, text).unwrap(),
        &|text| {
            fs::write(beside("lib.rs.tmp"), text).unwrap();
            fs::rename(beside("lib.rs.tmp"), &code).unwrap();
        },
        &|text| {
            fs::write(&code, "").unwrap();
            sleep(Duration::from_millis(50));
            fs::write(&code, text).unwrap();
        },
        &|text| {
            fs::rename(&code, beside("lib.rs~")).unwrap();
            fs::write(&code, text).unwrap();
            fs::remove_file(beside("lib.rs~")).unwrap();
        },
        &|text| {
            (1..5).for_each(|n| fs::write(beside(&format!("extra{n}.rs")), "// unused").unwrap());
            fs::write(&code, text).unwrap();
        },
        &|text| fs::write(&code, format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap(),
    ];
    for (save, wanted) in saves.iter().zip(2..) {
        save(with_stride(wanted));
        host.event("build_started");
        assert_eq!(host.next_event()["event"], "reloaded");
        assert_eq!(stride(&mut host), u64::from(wanted));
    }
    for litter in [".lib.rs.swp", "lib.rs~", "#lib.rs#", ".#lib.rs", "4913", "lib.rs.bak"] {
        fs::write(beside(litter), "litter").unwrap();
    }
    // Windows reports each folder as modified.
    ["assets", "assets/tuning", "gameplay"]
        .iter()
        .for_each(|it| project.write(format!("{it}/.a.swp"), ""));
    assert_eq!(host.remaining_events(), [""; 0]);
}

#[test]
fn of_saves_during_a_build_the_last_one_runs() {
    let project = Scratch::probe();
    let mut host = project.play("probe");
    for wanted in 2..=4 {
        project.write(Scratch::CODE, with_stride(wanted));
        sleep(Duration::from_millis(50));
    }
    eventually("the last save runs", || stride(&mut host) == 4);
    assert!(
        host.remaining_events()
            .iter()
            .all(|event| ["build_started", "reloaded"].contains(&event.as_str()))
    );
    assert_eq!(stride(&mut host), 4);
}

#[test]
fn a_file_with_an_old_date_is_not_taken_for_up_to_date() {
    let project = Scratch::probe();
    drop(project.play("probe"));
    project.write(Scratch::CODE, with_stride(7));
    let file = fs::File::options().append(true).open(project.root.join(Scratch::CODE)).unwrap();
    file.set_modified(std::time::UNIX_EPOCH + Duration::from_secs(1_000_000_000)).unwrap();
    assert_eq!(stride(&mut project.play("probe")), 7);
}

#[test]
fn new_modules_manifests_included_files_and_path_dependencies_are_watched() {
    let project = Scratch::probe();
    let mut host = project.play("probe");
    let mut comes_to =
        |wanted: u64| eventually(&format!("a stride of {wanted}"), || stride(&mut host) == wanted);

    project.write("gameplay/src/deep/er/mod.rs", "pub const N: u32 = 2;");
    project
        .save_probe(&[("// items", "mod deep { pub mod er; }"), ("u32 = 1", "u32 = deep::er::N")]);
    comes_to(2);
    project.write(
        "gameplay/src/deep/er/mod.rs",
        "pub const N: u32 = include!(\"../../../../notes/n.txt\");",
    );
    project.write("notes/n.txt", "3");
    comes_to(3);
    project.write("notes/n.txt", "4");
    comes_to(4);

    project.write("rules/Cargo.toml", "[package]\nname = \"rules\"\nedition = \"2024\"\n");
    project.write(
        "rules/src/lib.rs",
        "pub const N: u32 = if cfg!(feature = \"big\") { 50 } else { 5 };",
    );
    project.save_probe(&[("u32 = 1", "u32 = rules::N")]);
    project.edit(
        "gameplay/Cargo.toml",
        &[("[dependencies]", "[dependencies]\nrules = { path = \"../rules\" }")],
    );
    comes_to(5);
    project.edit("rules/src/lib.rs", &[("{ 5 }", "{ 6 }")]);
    comes_to(6);
    project.edit(
        "rules/Cargo.toml",
        &[("\"2024\"", "\"2024\"\n[features]\nbig = []\ndefault = [\"big\"]")],
    );
    comes_to(50);

    host.remaining_events();
    project.edit("gameplay/Cargo.toml", &[("[dependencies]", "[dependencies")]);
    assert_eq!(host.event("build_failed")["diagnostics"][0]["file"], "gameplay/Cargo.toml");
}

#[test]
fn a_reload_neither_queues_behind_the_editors_check_nor_builds_anything_else() {
    let project = Scratch::probe();
    let mut host = project.play("probe");
    // This is the lock that a `cargo check` holds while it runs.
    fs::create_dir_all(Scratch::target().join("debug")).unwrap();
    let lock = fs::File::create(Scratch::target().join("debug/.cargo-lock")).unwrap();
    lock.lock().unwrap();

    let start_up = host.log().len();
    project.write(Scratch::CODE, with_stride(2));
    assert!(host.event("reloaded")["steps"]["rustc"].is_number());
    project.edit("gameplay/Cargo.toml", &[("[lib]", "# through cargo\n[lib]")]);
    assert!(host.event("reloaded")["steps"]["cargo"].is_number());
    let log = host.log();
    let compiled: Vec<_> =
        log[start_up..].lines().filter(|line| line.contains("Compiling")).collect();
    assert!(matches!(compiled[..], [only] if only.contains("gameplay")), "{compiled:?}");
}

#[test]
fn the_first_save_reuses_what_cargo_compiled() {
    let project = Scratch::game();
    let mut host = project.play("classic");
    // rustc links an unchanged object file into its next cache, so the file stays the same one.
    let objects = || -> BTreeSet<_> {
        let sessions = fs::read_dir(Scratch::compilers_cache()).unwrap().flatten();
        let files = sessions
            .flat_map(|session| fs::read_dir(session.path()).into_iter().flatten().flatten());
        let objects = files.filter(|file| file.path().extension().is_some_and(|kind| kind == "o"));
        objects
            .filter_map(|file| Some((file.file_name(), file.metadata().ok()?.modified().ok()?)))
            .collect()
    };
    let before = objects();
    project.edit("gameplay/src/shoot.rs", &[("(angle) * speed;", "(angle) * speed * 1.5;")]);
    host.event("reloaded");
    host.remaining_events();
    let compiled = objects().difference(&before).count();
    assert!(compiled > 0 && compiled < before.len() / 4, "{compiled} of {}", before.len());
}

#[test]
fn the_library_is_found_where_cargos_configuration_puts_it() {
    let project = Scratch::probe();
    project.write(".cargo/config.toml", format!("[build]\ntarget-dir = {:?}\n", Scratch::target()));
    project.write(Scratch::CODE, with_stride(9));
    let mut host = Host::start(&project.root, |command| {
        command.args(["--headless", "--paused", "--scene", "probe"]).env_remove("CARGO_TARGET_DIR")
    });
    assert_eq!(stride(&mut host), 9);
    assert!(!project.root.join("target").exists());
}

#[test]
fn after_kill_9_no_worker_stays_and_the_next_run_clears_the_copies() {
    let project = Scratch::probe();
    project.save_probe(&[("// update", "if world.tick() == 1 { println!(\"stuck\"); loop {} }")]);
    let mut host = project.play("probe");
    let worker = host.ok("stats")["worker"].as_u64().unwrap();
    host.ok("resume");
    eventually("the loop", || host.log().contains("stuck\n"));
    host.kill();
    eventually("the worker's end", || !is_running(worker));

    let runs = || {
        fs::read_dir(host.runs())
            .unwrap()
            .filter(|entry| entry.as_ref().unwrap().path().is_dir())
            .count()
    };
    assert_eq!(runs(), 1);
    let mut next = Host::start(&project.root, |command| {
        command
            .args(["--headless", "--paused", "--scene", "probe"])
            .env("HOTSHOT_HOME", host.home.path())
    });
    next.event("ready");
    assert_eq!(runs(), 1);
    assert!(next.close().success());
    assert_eq!(runs(), 0);
}
