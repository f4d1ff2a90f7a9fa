//! Whatever gameplay does, the world stays on its last good tick and a fix resumes from there.

use crate::editing::{stride, with_stride};
use crate::harness::{Host, Scratch, assert_says, eventually, finish, setting};

/// Code, the kind of fault that it makes, and part of the message.
pub const FAULTS: [(&str, &str, &str); 10] = [
    ("panic!(\"boom {}\", 7);", "panic", "gameplay/src/lib.rs:"),
    (
        "fn deep(n: u64) -> u64 { std::hint::black_box(deep(n + 1)) + 1 } deep(0);",
        "crash",
        "stack overflow",
    ),
    (
        "unsafe { (64 as *mut u8).write_volatile(1) };",
        "crash",
        if cfg!(windows) { "access violation" } else { "segmentation fault" },
    ),
    ("std::process::abort();", "crash", "aborted"),
    ("std::process::exit(0);", "crash", "process::exit(0)"),
    ("std::hint::black_box(Vec::<u8>::with_capacity(1 << 60));", "crash", "memory allocation of"),
    (
        "loop { std::mem::forget(std::hint::black_box(Vec::<u8>::with_capacity(1 << 24))); }",
        "crash",
        "1 GiB",
    ),
    (
        "extern \"C\" fn inner() { panic!(\"no way out\") } inner();",
        "crash",
        "gameplay/src/lib.rs:",
    ),
    ("loop { std::hint::spin_loop() }", "hang", "endless loop"),
    ("std::thread::sleep(std::time::Duration::from_secs(9999));", "hang", "blocks"),
];

/// Runs the fault that the tuning names, so that one build serves for them all.
fn any_fault() -> String {
    let arms =
        FAULTS.iter().enumerate().map(|(number, (code, ..))| format!("{number} => {{ {code} }}"));
    format!("match world.tuning::<Wind>().fault - 1 {{ {} _ => {{}} }}", arms.collect::<String>())
}

fn choose_fault(project: &Scratch, host: &mut Host, fault: Option<usize>) {
    project.write(
        "assets/tuning/probe.toml",
        format!("[Wind]\nfault = {}\n", fault.map_or(0, |number| number + 1)),
    );
    host.event("asset_reloaded");
}

#[test]
fn every_fault_in_start_update_and_draw_leaves_the_world_whole() {
    let project = Scratch::probe();
    // A busy Windows can take longer than a tick to name the frames of a panic that goes on to abort.
    let limit = if cfg!(windows) { "--tick-limit=10" } else { "--tick-limit=1.5" };
    let mut host = project.host(&["--headless", "--paused", "--scene=probe", limit]);
    host.event("ready");
    // Wine takes the limit, and does not keep to it.
    let limits_heap = setting("SYSTEM_LIMITS_HEAP", 1) == 1;
    host.ok("step 3");
    for (place, command) in
        [("// update", "step 5"), ("// start", "restart"), ("// draw", "step 0")]
    {
        project.save_probe(&[
            (place, &any_fault()),
            ("pub speed: f32,", "pub speed: f32, pub fault: i32,"),
        ]);
        host.event("reloaded");
        // A hang takes its time, and ten times as long in `start`, which has a test of its own.
        let tried = match place {
            "// start" => 8,
            "// draw" => 9,
            _ => 10,
        };
        let faults = FAULTS.iter().enumerate().take(tried);
        for (number, (code, kind, message)) in
            faults.filter(|(_, it)| limits_heap || it.2 != "1 GiB")
        {
            choose_fault(&project, &mut host, Some(number));
            let before = host.world();
            host.send(command);
            let fault = host.event("fault");
            assert_eq!(
                (&fault["kind"], &fault["tick"]),
                (&(*kind).into(), &before["tick"]),
                "{code} in {place}"
            );
            assert_says(&fault["message"], message);
            assert_eq!(host.world(), before, "{code} in {place}");
        }
        choose_fault(&project, &mut host, None);
        assert_eq!(stride(&mut host), 1);
    }
}

#[test]
fn gameplay_has_the_same_stack_in_a_worker_and_in_the_host() {
    let project = Scratch::probe();
    project.save_probe(&[("// update", "std::hint::black_box(&mut [1_u8; 6 << 20]);")]);
    for flags in [[].as_slice(), &["--no-watch"]] {
        assert_eq!(stride(&mut project.host(&[&["--headless", "--paused"], flags].concat())), 1);
    }
}

#[test]
fn a_running_game_stops_at_a_fault_and_a_fix_resumes_it_from_there() {
    let project = Scratch::probe();
    project.save_probe(&[("// update", "assert!(world.tick() < 5, \"too late\");")]);
    let mut host = project.host(&["--headless", "--scene", "probe"]);
    host.event("ready");
    assert_eq!(host.event("fault")["tick"], 5);
    assert_eq!(host.world()["resources"]["Counter"]["count"], 5);
    assert_says(&host.log(), "too late");

    project.save_probe(&[]);
    host.event("reloaded");
    eventually("more ticks", || host.world()["tick"].as_u64() > Some(10));
    let world = host.world();
    assert_eq!(world["resources"]["Counter"]["count"], world["tick"]);
}

#[test]
fn revert_goes_back_to_the_last_good_library_and_its_layout() {
    let project = Scratch::probe();
    let mut host = project.play("probe");
    assert_says(&host.error("revert"), "no earlier library");
    host.ok("step 2");
    let good = host.world();
    for attempt in ["1", "2"] {
        project.save_probe(&[
            ("// fields", "pub shield: u8,"),
            ("// update", &format!("panic!(\"{attempt}\");")),
        ]);
        host.event("reloaded");
        assert_eq!(host.ok("step 9")["fault"]["kind"], "panic");
        host.event("fault");
    }
    host.ok("revert");
    host.event("reloaded");
    assert_eq!(host.world(), good);
    assert_eq!(stride(&mut host), 1);
}

#[test]
fn revert_goes_further_back_when_a_library_that_seemed_good_faults() {
    let project = Scratch::probe();
    let mut host = project.play("probe");
    for attempt in ["1", "2"] {
        host.ok("step 1");
        project.save_probe(&[("// update", &format!("assert!(world.tick() < 5, \"{attempt}\");"))]);
        host.event("reloaded");
    }
    for attempt in ["2", "1"] {
        assert!(host.ok("step 9")["fault"]["message"].as_str().unwrap().ends_with(attempt));
        host.ok("revert");
    }
    assert_eq!(host.ok("step 9")["tick"], 14);
}

#[test]
fn good_panicking_and_fixed_builds_take_turns_in_process() {
    let project = Scratch::probe();
    let mut host = project.host(&[
        "--headless",
        "--paused",
        "--scene",
        "probe",
        "--in-process",
        "--profile",
        "edit",
    ]);
    host.event("ready");
    assert!(host.ok("stats")["worker"].is_null());
    for round in 2..12 {
        project.save_probe(&[("// update", "panic!();")]);
        host.event("reloaded");
        assert_eq!(stride(&mut host), 0);
        host.event("fault");
        project.write(Scratch::CODE, with_stride(round));
        host.event("reloaded");
        assert_eq!(stride(&mut host), u64::from(round));
    }
}

#[test]
fn a_fault_in_the_first_start_waits_for_a_fix_and_one_in_the_schema_is_rejected() {
    let project = Scratch::probe();
    project.save_probe(&[("// start", "panic!(\"not yet\");")]);
    let mut host = project.host(&["--headless", "--paused", "--scene", "probe"]);
    assert_says(&host.event("fault")["message"], "not yet");
    project.save_probe(&[]);
    host.event("ready");

    project.save_probe(&[(
        "// fields",
        "#[default(\"x\".parse().expect(\"no default\"))] pub shield: u8,",
    )]);
    assert_says(&host.event("reload_rejected")["error"], "no default");
    assert_eq!(stride(&mut host), 1);
}

#[test]
fn a_stray_write_that_does_not_crash_is_undone() {
    let project = Scratch::probe();
    let mut host = project.play("probe");
    let before = host.world();
    let scribble =
        "let row: *mut u8 = (world.each_mut::<Body>().next().unwrap() as *mut Body).cast();
        unsafe { row.sub(256).write_bytes(7, 256) };";
    project.save_probe(&[("// update", scribble)]);
    host.event("reloaded");
    assert_eq!(host.ok("step 1")["fault"]["kind"], "crash");
    assert_eq!(host.world(), before);
}

#[test]
fn a_nan_is_pointed_out_once_with_its_entity_field_and_tick() {
    let project = Scratch::probe();
    let spoil =
        "if world.tick() == 4 { world.each_mut::<Body>().last().unwrap().position.y = f32::NAN; }";
    project.save_probe(&[("// update", spoil)]);
    let mut host = project.play("probe");
    host.ok("step 20");
    let event = host.event("non_finite");
    assert_says(&event["message"], "Body.position[1] of ship 1v1 became NaN on tick 5");
    if cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        let line =
            project.read(Scratch::CODE).lines().position(|line| line.contains(spoil)).unwrap() + 1;
        assert_eq!(event["line"], line);
        assert_says(&event["message"], &format!("in `update`, at gameplay/src/lib.rs:{line}"));
    }
    assert_eq!(host.world()["pools"]["Body"]["rows"]["1v1"]["position"][1], "NaN");
    assert_eq!(host.remaining_events(), [""; 0]);
}

#[test]
fn what_gameplay_prints_or_reads_stays_out_of_the_protocol() {
    let project = Scratch::probe();
    project.save_probe(&[(
        "// update",
        "print!(\"hello {:?}.\", std::io::stdin().lines().count()); dbg!(wind);",
    )]);
    for flags in [[].as_slice(), &["--no-watch"]] {
        let mut host =
            project.host(&[&["--headless", "--paused", "--scene", "probe"], flags].concat());
        assert_eq!(host.ok("step 2")["tick"], 2);
        eventually("the output", || {
            host.log().contains("hello 0.") && host.log().contains("wind = 0.0")
        });
    }
}

#[test]
fn with_ticks_a_fault_prints_the_last_good_state_and_fails() {
    let project = Scratch::probe();
    project.save_probe(&[("// update", "assert!(world.tick() < 3);")]);
    let run = finish(&project.root, |command| command.args(["--scene", "probe", "--ticks", "10"]));
    assert_eq!(run.code, Some(1));
    assert_says(&run.stdout, "\"tick\":3,");
    assert_says(&run.stderr, "world.tick() < 3");
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs gdb"]
fn in_process_a_breakpoint_hits_before_and_after_a_reload() {
    let project = Scratch::probe();
    project.write("next.rs", with_stride(1000));
    let line = Scratch::probe_code(&[])
        .lines()
        .position(|line| line.contains("counter.fired +="))
        .unwrap()
        + 1;
    let home = tempfile::tempdir().unwrap();
    let mut gdb = std::process::Command::new("timeout");
    gdb.args(["300", "gdb", "--batch", "--nx"])
        .current_dir(&project.root)
        .env("CARGO_TARGET_DIR", Scratch::target());
    gdb.env("HOTSHOT_HOME", home.path());
    for command in [
        "set breakpoint pending on",
        &format!("break gameplay/src/lib.rs:{line}"),
        "run",
        "print counter.count",
        "shell cp next.rs gameplay/src/lib.rs",
        "condition 1 counter.count > 10000",
        "continue",
        "print counter.count > 10000",
        "kill",
    ] {
        gdb.args(["-ex", command]);
    }
    let output = gdb
        .args([
            "--args",
            env!("CARGO_BIN_EXE_hotshot"),
            "--headless",
            "--in-process",
            "--scene",
            "probe",
        ])
        .output()
        .unwrap();
    let transcript = format!(
        "{}{}",
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr)
    );
    for expected in ["$1 = 1", "reloaded in", "$2 = true"] {
        assert_says(&transcript, expected);
    }
}
