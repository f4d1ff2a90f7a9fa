//! Ordinary set-ups in which a reloader runs old code, misses a save, or cannot build at all.

use std::fs;
#[cfg(unix)]
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::process::Command;

use crate::editing::{stride, with_stride};
use crate::harness::{Host, Scratch, assert_says, eventually, finish};

const FLAGS: [&str; 4] = ["--headless", "--paused", "--scene", "probe"];
const MANIFEST: &str = "gameplay/Cargo.toml";
const RULES: &str = "crates/rules/src/lib.rs";
const RULES_MANIFEST: (&str, &str) =
    ("crates/rules/Cargo.toml", "[package]\nname = \"rules\"\nedition = \"2024\"\n");

/// The probe, with its stride from a crate that is not there yet.
fn needing_rules() -> Scratch {
    let project = Scratch::probe();
    project.save_probe(&[("u32 = 1", "u32 = 0"), ("+= STRIDE", "+= STRIDE + rules::n()")]);
    project
        .edit(MANIFEST, &[("[dependencies]", "[dependencies]\nrules.path = \"../crates/rules\"")]);
    project
}

fn rules(n: &str) -> String {
    format!("#[inline(never)] pub fn n() -> u32 {{ {n} }}")
}

/// Where cargo builds under its coming layout, apart from the target folder.
pub fn other_build_folder() -> PathBuf {
    Scratch::target().with_file_name("new-layout")
}

pub fn with_new_layout(host: &mut Command) -> &mut Command {
    host.env("RUSTC_BOOTSTRAP", "1").env("CARGO_UNSTABLE_BUILD_DIR_NEW_LAYOUT", "true");
    host.env("CARGO_BUILD_BUILD_DIR", other_build_folder())
}

/// Runs a test under each layout of cargo's build folder. It is given the way to start a host.
fn under_both_layouts(test: impl Fn(&dyn Fn(&Scratch) -> Host)) {
    // Cargo's own path to libraries would hide a fault in finding a `dylib`.
    fn plain(host: &mut Command) -> &mut Command {
        host.args(FLAGS).env_remove("LD_LIBRARY_PATH")
    }
    test(&|project| Host::start(&project.root, plain));
    test(&|project| Host::start(&project.root, |host| with_new_layout(plain(host))));
}

#[track_caller]
fn reloads_to(host: &mut Host, wanted: u64) {
    host.skip_to("reloaded");
    assert_eq!(stride(host), wanted);
}

#[test]
fn a_renamed_library_of_several_types_runs_each_save_at_once() {
    let project = Scratch::probe();
    project.edit(MANIFEST, &[("[\"cdylib\"]", "[\"rlib\", \"cdylib\"]\nname = \"my_game\"")]);
    let mut host = project.play("probe");
    for wanted in [2, 3] {
        project.write(Scratch::CODE, with_stride(wanted));
        assert!(host.skip_to("reloaded")["steps"]["rustc"].is_number());
        assert_eq!(stride(&mut host), u64::from(wanted));
    }
}

#[test]
fn a_dependency_is_followed_as_it_comes_goes_and_is_restored_with_old_dates() {
    under_both_layouts(|start| {
        let project = needing_rules();
        let mut host = start(&project);
        host.event("build_failed");
        project.write(RULES_MANIFEST.0, RULES_MANIFEST.1);
        host.event("build_failed");
        project.write(RULES, rules("include_bytes!(\"../../n.bin\")[0].into()"));
        host.event("build_failed");
        project.write("crates/n.bin", [2]);
        host.event("ready");
        project.restore("crates/n.bin", [3]);
        reloads_to(&mut host, 3);

        fs::remove_dir_all(project.root.join("crates")).unwrap();
        host.event("build_failed");
        project.restore(RULES, rules("4"));
        project.restore(RULES_MANIFEST.0, RULES_MANIFEST.1);
        reloads_to(&mut host, 4);
        drop(host);
        project.restore(RULES, rules("5"));
        assert_eq!(stride(&mut start(&project)), 5);
    });
}

#[cfg(unix)]
#[test]
fn an_included_file_is_awaited_and_followed_through_links_and_new_folders() {
    let project = Scratch::probe();
    let mut host = project.play("probe");
    project.save_probe(&[("u32 = 1", "u32 = include!(\"../../late/r/n.txt\")")]);
    host.event("build_failed");
    project.write("late/r/n.txt", "2");
    reloads_to(&mut host, 2);

    fs::remove_dir_all(project.root.join("late")).unwrap();
    host.event("build_failed");
    let elsewhere = tempfile::tempdir().unwrap();
    fs::create_dir(elsewhere.path().join("r")).unwrap();
    symlink(elsewhere.path(), project.root.join("late")).unwrap();
    for wanted in [3, 4] {
        fs::write(elsewhere.path().join("r/n.txt"), wanted.to_string()).unwrap();
        reloads_to(&mut host, wanted);
    }
}

#[test]
fn a_build_script_that_writes_among_the_sources_is_not_taken_for_the_user() {
    let project = Scratch::probe();
    project.save_probe(&[("u32 = 1", "u32 = include!(\"table.rs\")")]);
    project.write("gameplay/n.txt", "2");
    project.write(
        "gameplay/build.rs",
        r#"fn main() {
            println!("error: only noise\n{{\"reason\": 1}}\ncargo::warning=more noise");
            std::fs::write("src/table.rs", std::fs::read("n.txt").unwrap()).unwrap();
            std::fs::write("built-at", format!("{:?}", std::time::Instant::now())).unwrap();
        }"#,
    );
    let mut host = project.play("probe");
    assert_eq!(stride(&mut host), 2);
    project.write("gameplay/n.txt", "3");
    reloads_to(&mut host, 3);
    assert_eq!(host.remaining_events(), [""; 0]);
}

#[test]
fn what_a_build_script_names_is_followed_when_restored_and_its_products_are_not_inputs() {
    under_both_layouts(|start| {
        let project = Scratch::probe();
        project.save_probe(&[("u32 = 1", "u32 = include!(concat!(env!(\"OUT_DIR\"), \"/n\"))")]);
        project.write("notes/n.txt", "2");
        project.write(
            "gameplay/build.rs",
            r#"fn main() {
                println!("cargo::rerun-if-changed=../notes/n.txt");
                std::fs::copy("../notes/n.txt", std::env::var("OUT_DIR").unwrap() + "/n").unwrap();
            }"#,
        );
        let mut host = start(&project);
        assert_eq!(stride(&mut host), 2);
        project.restore("notes/n.txt", "3");
        reloads_to(&mut host, 3);
        project.edit(Scratch::CODE, &[("u32 = include", "u32 = 1 + include")]);
        assert!(host.skip_to("reloaded")["steps"]["rustc"].is_number());
        assert_eq!(stride(&mut host), 4);
    });
}

#[test]
fn a_dylib_dependency_loads_and_each_library_keeps_its_own_even_if_the_cache_is_cleared() {
    under_both_layouts(|start| {
        let project = needing_rules();
        project.write(
            RULES_MANIFEST.0,
            format!("{}[lib]\ncrate-type = [\"dylib\"]", RULES_MANIFEST.1),
        );
        project.write(RULES, rules("2"));
        let mut host = start(&project);
        assert_eq!(stride(&mut host), 2);
        project.restore(RULES, rules("3"));
        reloads_to(&mut host, 3);

        // Windows lets nobody delete a library that is loaded.
        let cache = host.home.path().join("cache");
        let clear_cache = || cfg!(unix).then(|| fs::remove_dir_all(&cache).unwrap());
        clear_cache();
        host.ok("revert");
        reloads_to(&mut host, 2);
        clear_cache();
        project.edit(Scratch::CODE, &[("u32 = 0", "u32 = 10")]);
        reloads_to(&mut host, 13);
    });
}

#[cfg(unix)]
#[test]
fn the_users_wrappers_and_terminal_settings_are_respected_and_do_no_harm() {
    let project = Scratch::probe();
    let outer = "#!/bin/sh\ntest -n \"$CARGO\" && exec \"$@\"";
    let inner = "#!/bin/sh\nWRAPPED=yes exec \"$@\"";
    for (file, script) in [("tools/outer", outer), ("tools/inner", inner)] {
        project.write(file, script);
        fs::set_permissions(project.root.join(file), fs::Permissions::from_mode(0o755)).unwrap();
    }
    project.write(
        ".cargo/config.toml",
        "[build]\nrustc-wrapper = \"tools/outer\"\nrustc-workspace-wrapper = \"tools/inner\"\n\
         [term]\nprogress = { when = \"always\", width = 80 }\nverbose = true\ncolor = \"always\"",
    );
    project.save_probe(&[("u32 = 1", "u32 = env!(\"WRAPPED\").len() as u32")]);
    let mut host = Host::start(&project.root, |it| it.args(FLAGS).env_remove("CARGO"));
    assert_eq!(stride(&mut host), 3);
    project.edit(Scratch::CODE, &[("len() as u32", "len() as u32 + 1")]);
    assert!(host.skip_to("reloaded")["steps"]["rustc"].is_number());
    assert_eq!(stride(&mut host), 4);
}

#[cfg(unix)]
#[test]
fn a_linked_asset_is_saved_at_its_target_and_a_folder_may_be_swapped_whole() {
    let project = Scratch::probe();
    let at = |name| project.root.join(name);
    let wind = |speed: u32| format!("[Wind]\nspeed = {speed}\n");
    project.write("art/wind.toml", wind(1));
    fs::remove_file(at("assets/tuning/probe.toml")).unwrap();
    symlink("../../art/wind.toml", at("assets/tuning/probe.toml")).unwrap();
    let mut host = project.play("probe");
    let mut comes_to = |speed: f64| {
        assert_eq!(host.event("asset_reloaded")["path"], "assets/tuning/probe.toml");
        assert_eq!(host.world()["tuning"]["Wind"]["speed"], speed);
    };
    project.write("art/wind.toml", wind(2));
    comes_to(2.0);

    project.write("next/wind.toml", wind(3));
    fs::rename(at("art"), at("next/old")).unwrap();
    fs::rename(at("next"), at("art")).unwrap();
    comes_to(3.0);
    project.write("art/wind.toml", wind(4));
    comes_to(4.0);
    fs::remove_dir_all(at("art")).unwrap();
}

/// A write through a hard link sends no event to the folder that is watched.
#[test]
fn saves_that_send_no_event_are_found_by_polling_or_on_command() {
    let project = Scratch::probe();
    let files = [Scratch::CODE, "assets/tuning/probe.toml"];
    let elsewhere = tempfile::tempdir_in(project.root.parent().unwrap()).unwrap();
    let [code, tuning] = files.map(|file| {
        let link = elsewhere.path().join(file.replace('/', "-"));
        fs::hard_link(project.root.join(file), &link).unwrap();
        link
    });
    for (flags, wanted) in [(["--poll"].as_slice(), 2), (&[], 3), (&["--no-watch"], 4)] {
        let mut host = project.host(&[&FLAGS, flags].concat());
        host.event("ready");
        fs::write(&code, with_stride(wanted)).unwrap();
        fs::write(&tuning, format!("[Wind]\nspeed = {wanted}\n")).unwrap();
        if flags != ["--poll"] {
            host.ok("reload");
        }
        eventually("both saves", || {
            let speed = host.world()["tuning"]["Wind"]["speed"].as_f64();
            (stride(&mut host), speed) == (wanted.into(), Some(wanted.into()))
        });
        if flags == ["--no-watch"] {
            fs::write(&code, "oops").unwrap();
            host.ok("reload");
            host.skip_to("build_failed");
            assert_eq!(stride(&mut host), 4);
        }
    }
}

#[test]
fn an_edit_to_the_host_says_to_restart_it_and_builds_nothing() {
    let project = Scratch::probe();
    let mut host = project.play("probe");
    for file in ["host/src/new.rs", "host/world/src/new.rs"] {
        project.write(file, "// new");
        eventually(file, || host.log().contains(file));
    }
    assert_says(&host.log(), "restart the host");
    assert_eq!(host.remaining_events(), [""; 0]);
}

#[test]
fn a_build_without_watching_is_of_the_same_files() {
    let project = needing_rules();
    project.write(RULES_MANIFEST.0, RULES_MANIFEST.1);
    for n in ["6", "7"] {
        project.restore(RULES, rules(n));
        let run = finish(&project.root, |it| it.args(["--scene", "probe", "--ticks", "1"]));
        assert_says(&run.stdout, &format!("\"count\":{n},"));
    }
}
