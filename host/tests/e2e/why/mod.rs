//! `why` and `when`: from a field to the tick and the line that wrote it.

mod generated;

use serde_json::{Value, json};

use crate::harness::{Host, Scratch, assert_says};

const HURT: &str =
    "if world.tick() == 4 { world.each_mut::<Health>().for_each(|it| it.hp -= 150); }";

fn line_of(code: &str, text: &str) -> usize {
    code.lines().position(|line| line.contains(text)).unwrap() + 1
}

/// The tick, the cause and the lines of an answer.
#[track_caller]
fn why(host: &mut Host, question: &str) -> Value {
    let answer = host.ok(&format!("why {question}"));
    let lines: Value =
        answer["writes"].as_array().unwrap().iter().map(|it| it["line"].clone()).collect();
    json!([answer["tick"], answer["cause"], lines])
}

#[test]
fn each_author_is_named_and_asking_changes_nothing() {
    let project = Scratch::probe();
    let reads = r#"if world.tick() == 6 { println!("hello");
        world.resource_mut::<Counter>().fired = world.file("level.txt").unwrap().len() as u32; }"#;
    let code = Scratch::probe_code(&[("// update", &format!("{HURT}\n{reads}"))]);
    project.write(Scratch::CODE, &code);
    project.write("assets/level.txt", "four");
    let mut host = project.play("probe");
    host.ok("step 300");
    let (world, hurt) = (host.world(), line_of(&code, HURT));

    let answer = host.ok("why Health 0v1 hp");
    assert_eq!(json!([answer["tick"], answer["before"], answer["after"]]), json!([5, 100, -50]));
    let write = &answer["writes"][0];
    assert_eq!(
        json!([write["file"], write["line"], write["function"], write["source"]]),
        json!([Scratch::CODE, hurt, "update", HURT])
    );
    assert_eq!(why(&mut host, "before"), json!([0, "scene", []]));
    assert_eq!(why(&mut host, "Health 0v1 hp 4"), json!([0, "scene", []]));
    assert_eq!(why(&mut host, "Body 1v1 mood"), json!([0, "start", [line_of(&code, "skip(1)")]]));
    assert_eq!(
        why(&mut host, "Counter - fired"),
        json!([7, "update", [line_of(&code, "level.txt")]])
    );
    assert_eq!(host.world(), world);
    assert_eq!(host.log().matches("hello").count(), 1);

    for (question, tick) in [
        ("first Health 0v1 hp < 0", json!(5)),
        ("last Health 0v1 hp >= 0", json!(4)),
        ("first Counter - count changed", json!(1)),
        ("last Counter - fired changed", json!(7)),
        ("first Health 1v1 hp < 0", json!(null)),
        ("first Body 0v1 position non_finite", json!(null)),
    ] {
        assert_eq!(host.ok(&format!("when {question}"))["tick"], tick, "{question}");
    }
    for (question, error) in [
        ("why Health 0v1 hq", "unknown field `hq`"),
        ("why Health 0v9 hp", "there has been no Health.hp of 0v9"),
        ("why Health 0v1 hp 301", "has ticks 0 to 300"),
        ("when first Body 0v1 position < 0", "not a number"),
    ] {
        assert_says(&host.error(question), error);
    }

    // The call cannot be made as it was.
    project.write("assets/level.txt", "longer");
    host.skip_to("asset_reloaded");
    assert_eq!(why(&mut host, "Counter - fired"), json!([7, "update", []]));
    assert_says(&host.ok("why Counter - fired")["note"], "gave another world");

    host.ok("set Counter - count 7");
    assert_eq!(why(&mut host, "Counter - count"), json!([300, "edit", []]));
    assert_eq!(why(&mut host, "before"), json!([300, "update", [line_of(&code, "+= STRIDE")]]));
    host.ok("when pause Counter - count > 9");
    assert_eq!(host.ok("step 50")["tick"], 303);
    assert_eq!(host.skip_to("paused")["value"], 10);
    assert_eq!(host.ok("step 50")["tick"], 353);

    host.ok("save kept.save");
    host.ok("restart");
    host.ok("load kept.save");
    assert_eq!(why(&mut host, "Health 0v1 hp"), json!([353, "load", []]));
}

#[test]
fn older_code_a_migration_and_the_hook_are_told_apart() {
    let project = Scratch::probe();
    let old = Scratch::probe_code(&[("// update", HURT)]);
    project.write(Scratch::CODE, &old);
    let mut host = project.play("probe");
    host.ok("step 10");

    let hook = "fn reloaded(world: &mut World) {\n\
        assert!(world.resource::<Counter>().count < 15);\n\
        world.resource_mut::<Counter>().fired = 9;\n}";
    let new = Scratch::probe_code(&[
        ("update, draw)", "update, draw, reloaded)"),
        ("// items", hook),
        ("// fields", "#[default(3)] pub lives: u8,"),
    ]);
    project.write(Scratch::CODE, &new);
    host.skip_to("reloaded");
    // Before the next tick has put the reload into the history, and after.
    for _ in 0..2 {
        assert_eq!(why(&mut host, "Health 0v1 hp"), json!([5, "update", [line_of(&old, HURT)]]));
        assert_eq!(host.ok("why Health 0v1 hp")["older_code"], true);
        assert_eq!(why(&mut host, "Health 0v1 lives"), json!([10, "migration", []]));
        assert_eq!(
            why(&mut host, "Counter - fired"),
            json!([10, "reload", [line_of(&new, "fired = 9")]])
        );
        host.ok("step 5");
    }
    assert_eq!(
        why(&mut host, "Counter - count 11"),
        json!([11, "update", [line_of(&new, "+= STRIDE")]])
    );
    assert_eq!(host.ok("why Counter - count")["older_code"], false);

    project.edit("assets/tuning/probe.toml", &[("= 0", "= 1")]);
    assert_eq!(host.skip_to("fault")["backtrace"][0]["line"], line_of(&new, "count < 15"));
}

#[test]
fn a_preview_has_its_own_lines_before_its_build_has_ended() {
    let project = Scratch::probe();
    let mut host =
        Host::previewing(&project.root, |it| it.args(["--headless", "--paused", "--scene=probe"]));
    host.event("ready");
    host.ok("step 2");
    let [old, new] = ["", "\n\ncounter.fired += 1;\n"].map(|more| {
        Scratch::probe_code(&[("counter.count +=", &format!("{more}counter.count +="))])
    });
    let (_build_waits, waiting) = host.save_and_hold(|| project.write(Scratch::CODE, &new));
    assert_eq!(waiting, None);
    host.ok("step 1");
    assert_eq!(
        why(&mut host, "Counter - count"),
        json!([3, "update", [line_of(&new, "+= STRIDE")]])
    );
    assert_eq!(why(&mut host, "before"), json!([2, "update", [line_of(&old, "+= STRIDE")]]));
}

#[test]
fn a_graph_follows_the_history_and_keeps_the_lap_before_an_edit() {
    let project = Scratch::probe();
    let mut host = project.play("probe");
    host.ok("step 4");
    let mut graph = |commands: &[&str]| {
        commands.iter().for_each(|command| drop(host.ok(command)));
        let reply = host.ok("graph Body 0v1 position.0");
        ["points", "former"].map(|curve| {
            let points = reply[curve].as_array().unwrap().iter();
            points.map(|point| point[1].as_f64().unwrap() - 100.0).collect::<Vec<_>>()
        })
    };
    assert_eq!(graph(&["tune Wind speed 1", "step 2"]), [vec![0., 0., 0., 0., 0., 1., 2.], vec![]]);
    assert_eq!(graph(&["seek 1", "step 4"]), [vec![0., 0., 1., 2., 3., 4.], vec![]]);
    // A drag passes through many values, in the middle of a lap.
    let drag = ["loop 2 5", "step 4", "tune Wind speed 5", "step 1", "tune Wind speed 2", "step 4"];
    assert_eq!(graph(&drag), [vec![0., 0., 1., 3., 5., 7.], vec![1., 2., 3., 4.]]);
    assert_eq!(graph(&["restart"]), [vec![0.], vec![]]);
}
