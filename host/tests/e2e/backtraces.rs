//! A fault says where it was, and what is not a fault is not taken for one.

use std::io::Read;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::editing::stride;
use crate::harness::{Host, Scratch, assert_says, eventually, finish};

/// The probe, whose `update` ends by calling a function that is small enough to be inlined.
fn steering(body: &str) -> String {
    let homing =
        format!("mod homing {{\npub fn steer(world: &hotshot_api::World) {{\n{body}\n}}\n}}");
    Scratch::probe_code(&[("// items", &homing), ("// update", "homing::steer(world);")])
}

fn frame(function: &str, code: &str, on_its_line: &str) -> Value {
    let line = code.lines().position(|line| line.contains(on_its_line)).unwrap() + 1;
    json!({ "function": function, "file": Scratch::CODE, "line": line })
}

/// A line of code for each of the first ticks, and the kind of fault that it makes there.
const FAULTS: [(&str, &str); 6] = [
    ("_ = hotshot_api::glam::Vec2::X[std::hint::black_box(5)]", "panic"),
    ("unsafe { (64 as *mut u8).write_volatile(1) }", "crash"),
    ("std::process::exit(3)", "crash"),
    ("drop(std::hint::black_box(Vec::<u8>::with_capacity(1 << 45)))", "crash"),
    ("{ let speed = world.tick() as f32; while speed < 9.0 {} }", "hang"),
    ("std::thread::sleep(std::time::Duration::MAX)", "hang"),
];

#[test]
fn a_panic_in_a_dependency_a_crash_and_a_hang_name_gameplays_lines() {
    let arms = FAULTS.iter().zip(1..).map(|((code, _), number)| format!("{number} => {code},\n"));
    let which = "world.resource::<crate::Counter>().fired";
    let code = steering(&format!("match {which} {{\n{} _ => {{}} }}", arms.collect::<String>()));
    let project = Scratch::probe();
    project.write(Scratch::CODE, &code);
    let mut host = project.play("probe");
    for ((line, kind), number) in FAULTS.into_iter().zip(1..) {
        host.ok(&format!("set Counter - fired {number}"));
        let reply = host.ok("step 1");
        let fault = host.event("fault");
        let expected =
            [frame("homing::steer", &code, line), frame("update", &code, "homing::steer(world)")];
        assert_eq!((&fault["kind"], &fault["backtrace"]), (&json!(kind), &json!(expected)));
        assert_eq!(reply["fault"]["backtrace"], fault["backtrace"]);
    }
    assert_says(&host.log(), "stuck in `homing::steer`, at gameplay/src/lib.rs:");
    assert_says(&host.log(), "called from `update`");

    // The lines are those of the last save, though the fault is of the same kind as before.
    let moved = format!("\n\n{code}").replace(FAULTS[2].0, "std::process::exit(4)");
    project.write(Scratch::CODE, &moved);
    host.skip_to("reloaded");
    host.ok("set Counter - fired 3");
    let innermost = &host.ok("step 1")["fault"]["backtrace"][0];
    assert_eq!(*innermost, frame("homing::steer", &moved, "exit(4)"));
}

#[test]
fn a_fault_in_start_is_located_and_an_endless_recursion_is_named_once() {
    let deep = "fn deep(n: u64) -> u64 { std::hint::black_box(deep(n + 1)) + 1 }";
    let project = Scratch::probe();
    let code = Scratch::probe_code(&[("// items", deep), ("// start", "deep(0);")]);
    project.write(Scratch::CODE, &code);
    let fault = project.host(&["--headless", "--scene", "probe"]).event("fault");
    assert_says(&fault["message"], "stack overflow");
    assert_eq!(fault["backtrace"], json!([frame("deep", &code, "fn deep")]));
}

#[test]
fn a_library_that_cannot_be_built_again_still_names_its_functions() {
    let project = Scratch::probe();
    let bad = "#[inline(never)] fn bad(tick: u64) { assert!(tick > 9); }";
    project.save_probe(&[("// items", bad), ("// update", "bad(world.tick());")]);
    let library = project.build("without-lines");
    let mut host = Host::start(&project.root, |it| {
        it.args(["--headless", "--scene", "probe", "--library"]).arg(library)
    });
    let expected = json!({ "function": "bad", "file": null, "line": null });
    assert_eq!(host.skip_to("fault")["backtrace"][0], expected);
}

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
