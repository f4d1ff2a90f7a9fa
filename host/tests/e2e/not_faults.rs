//! What is not a fault is not taken for one, and what gameplay prints arrives.

use std::io::Read;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::editing::stride;
use crate::harness::{Host, Scratch, assert_says, eventually, finish};

#[test]
fn start_and_loading_have_limits_of_their_own_and_the_ticks_is_a_setting() {
    let nap = "std::thread::sleep(std::time::Duration::from_millis(600));";
    let default = format!("#[default({{ {nap} 1 }})] pub shield: u8,");
    let project = Scratch::probe();
    project.save_probe(&[("// start", nap), ("// fields", &default), ("// update", nap)]);
    let mut host = project.host(&["--headless", "--paused", "--scene=probe", "--tick-limit=0.4"]);
    host.event("ready");
    assert_says(&host.ok("step 1")["fault"]["message"], "no answer for 400ms");
    project.save_probe(&[("// start", "loop { std::hint::spin_loop() }")]);
    host.skip_to("reloaded");
    host.send("restart");
    let fault = host.skip_to("fault");
    assert_says(&fault["message"], "no answer for 4s");
    #[cfg(target_os = "linux")]
    assert_eq!(fault["backtrace"][0]["function"], "start");

    let run = finish(&project.root, |it| it.arg("--tick-limit=nan"));
    assert_eq!(run.code, Some(2));
    assert_says(&run.stderr, "seconds from 0.1");
}

#[test]
fn a_late_reader_of_stderr_is_no_hang_and_misses_nothing() {
    let project = Scratch::probe();
    project.save_probe(&[("// update", "println!(\"{:~>9999}\", \"\");")]);
    let (mut stderr, writer) = std::io::pipe().unwrap();
    let mut host = Host::start(&project.root, |it| {
        it.args(["--headless", "--paused", "--scene", "probe"]).stderr(Stdio::from(writer))
    });
    let reply = host.ok("step 100");
    assert_eq!((&reply["tick"], &reply["fault"]), (&json!(100), &Value::Null));
    host.ok("quit");
    let mut printed = String::new();
    stderr.read_to_string(&mut printed).unwrap();
    assert_eq!(printed.matches('~').count(), 100 * 9999);
}

#[test]
fn logging_works_across_reloads_and_trails_print_nothing() {
    let project = Scratch::probe();
    for flags in [[].as_slice(), &["--in-process", "--profile=edit"]] {
        let save = |word: &str| {
            let update = format!("log::warn!(\"{word} {{}}.\", world.tick()); print!(\"<>\");");
            project.save_probe(&[("// start", "log::info!(\"begun\");"), ("// update", &update)]);
        };
        save("first");
        let mut host =
            project.host(&[&["--headless", "--paused", "--scene=probe"], flags].concat());
        host.event("ready");
        host.ok("step 2");
        host.ok("seek 1");
        assert_eq!(host.ok("trails")["newest"]["ticks"], 120);
        host.ok("seek now");
        save("second");
        host.skip_to("reloaded");
        host.ok("step 1");
        eventually("the last line", || host.log().contains("[WARN gameplay] second 2.\n<>"));
        assert_says(&host.log(), "[INFO gameplay] begun");
        assert_eq!(host.log().matches("first").count(), 2);
        assert_eq!(host.log().matches("<>").count(), 3);
    }
}

#[test]
fn a_misspelt_action_or_setting_gets_one_suggestion() {
    let project = Scratch::probe();
    project.save_probe(&[
        ("// start", "world.input().axis(\"left\", \"rihgt\");"),
        ("// update", "input.held(\"frie\"); input.pressed(\"frie\");"),
        ("// draw", "world.input().setting(\"volum\");"),
    ]);
    let mut host = project.play("probe");
    assert_eq!((stride(&mut host), stride(&mut host)), (1, 1));
    for advice in [
        "unknown action `rihgt`; did you mean `right`?",
        "unknown action `frie`; did you mean `fire`?",
        "unknown setting `volum`; did you mean `volume`?",
    ] {
        assert_eq!(host.log().matches(advice).count(), 1, "{advice}");
    }
    assert_eq!(host.log().matches("unknown").count(), 3);
}
