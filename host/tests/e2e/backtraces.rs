//! A fault says where it was.

use serde_json::{Value, json};

use crate::harness::{Host, Scratch, assert_says};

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
