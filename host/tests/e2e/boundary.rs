//! What crosses between the host and a real library, in a worker and in the host's own process.

use std::fs;

use serde_json::json;

use crate::harness::{Scratch, assert_says};

const START: [&str; 4] = ["--headless", "--paused", "--scene", "probe"];

#[test]
fn a_replay_holds_only_the_options_and_key_names_that_a_tick_has_read() {
    let project = Scratch::probe();
    let machine = |key: &str, value: u32| {
        project.write("assets/keys.toml", format!("[game]\nfire = '{key}'"));
        project.write("assets/settings.toml", format!("ruled = {value}\nonly_shown = {value}"));
    };
    let update = r#"counter.count += input.setting("ruled").unwrap() as u32;
        if input.held("fire") { counter.count += input.keys("fire").len() as u32 }"#;
    let draw = r#"world.input().setting("only_shown"); world.input().keys("fire");"#;
    project.save_probe(&[("// update", update), ("// draw", draw)]);
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.replay");
    // A replay holds the input a word at a time, so these are whole words of the names.
    let holds = |word: &[u8; 4]| fs::read(&file).unwrap().windows(4).any(|it| it == word);

    machine("Insert", 3);
    let mut host = project.host(&[&START[..], &["--record", file.to_str().unwrap()]].concat());
    host.event("ready");
    host.ok("step 5");
    assert!(!holds(b"ert\0"));
    host.ok("hold fire");
    host.ok("step 5");
    let hash = host.ok("stats")["hash"].take();
    assert!(host.close().success());
    assert_eq!([b"rule", b"only", b"ert\0"].map(holds), [true, false, true]);

    machine("X", 7);
    let mut host = project.host(&["--headless", "--paused", "--replay", file.to_str().unwrap()]);
    host.event("ready");
    host.ok("step 20");
    assert_eq!(host.event("replay_ended")["diverged"], false);
    assert_eq!(host.ok("stats")["hash"], hash);
}

#[test]
fn files_are_read_and_the_panics_of_many_threads_are_each_reported_whole() {
    let project = Scratch::probe();
    project.write("assets/long.txt", "#".repeat(1 << 20));
    let update = r#"let len = world.file("long.txt").unwrap().len();
        world.resource_mut::<Counter>().count = len as u32;
        if world.tick() == 2 {
            let line = std::sync::Barrier::new(4);
            std::thread::scope(|scope| for letter in ["a", "b", "c", "d"] {
                let line = &line;
                scope.spawn(move || { line.wait(); panic!("{}", letter.repeat(2000)) });
            });
        }"#;
    project.save_probe(&[("// update", update)]);
    for flags in [["--tick-limit", "60"].as_slice(), &["--no-watch"]] {
        let mut host = project.host(&[&START, flags].concat());
        host.event("ready");
        let fault = host.ok("step 5")["fault"].take();
        for letter in ["a", "b", "c", "d"] {
            assert_says(&fault["message"], &format!(": {}", letter.repeat(2000)));
        }
        assert_eq!(host.world()["resources"]["Counter"]["count"], json!(1 << 20));
    }
}
