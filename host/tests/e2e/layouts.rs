//! Structs change while the game runs. `hotshot-world` tests migration itself; this is the whole way.

use serde_json::{Value, json};

use crate::editing::stride;
use crate::harness::{Host, Scratch, assert_says};

const PREFABS: &str = "assets/prefabs/probe.toml";

fn row(host: &mut Host, pool: &str, entity: &str) -> Value {
    host.world()["pools"][pool]["rows"][entity].clone()
}

#[test]
fn values_follow_their_names() {
    let project = Scratch::probe();
    let mut host = project.play("probe");
    let before = host.world();
    project.save_probe(&[
        ("pub hp: i32,\n    pub armor: f32,\n    pub regen: f32,", "pub regen: f32, pub armor: f32, pub hp: f64,"),
        ("// fields", "#[default(50)] pub shield: u16,"),
        ("    Calm,\n    Hunting { prey: Entity },", "Dazed(f32), Hunting { time: u8, prey: Entity }, #[default] Calm,"),
        ("Hunting { prey }", "Hunting { prey, time: 0 }"),
        ("// items", "#[derive(Clone, Copy, Resource)] pub struct Extra { #[default(Some(true))] pub on: Option<bool> }"),
    ]);
    let changes = host.event("reloaded")["changes"].clone();
    assert_says(&changes, "Health: added shield = 50");
    assert_says(&changes, "Health.hp: changed from i32 to f64");
    assert_eq!(
        row(&mut host, "Health", "1v1"),
        json!({"regen": 2.5, "armor": 1.5, "hp": 300.0, "shield": 50})
    );
    assert_eq!(row(&mut host, "Body", "0v1")["mood"], "Calm");
    assert_eq!(
        row(&mut host, "Body", "1v1")["mood"],
        json!({"Hunting": {"time": 0, "prey": "0v1"}})
    );
    assert_eq!(host.world()["resources"]["Extra"]["on"], true);

    // And back, with the component in another module.
    project.save_probe(&[
        (
            "#[derive(Clone, Copy, Component)]\npub struct Health",
            "pub mod moved { use super::*; #[derive(Clone, Copy, Component)] pub struct Health",
        ),
        ("// fields", "}"),
    ]);
    assert_says(&host.event("reloaded")["changes"], "Health: removed shield");
    assert_eq!(host.world(), before);
}

#[test]
fn a_rename_keeps_its_values_and_each_stale_key_is_named() {
    let project = Scratch::probe();
    let mut host = project.play("probe");
    project.save_probe(&[("pub hp:", "pub life:")]);
    assert_eq!(host.event("reloaded")["changes"], json!(["Health: renamed hp to life"]));
    assert_says(
        &host.event("asset_failed")["error"],
        "assets/prefabs/probe.toml:3: the field `hp` is now `life`",
    );
    assert_says(
        &host.event("asset_failed")["error"],
        "assets/scenes/probe.toml:10: the field `hp` is now `life`",
    );

    // The stale files still give their values, to new entities and to a restart.
    host.ok("restart");
    host.ok("spawn ship 1 2");
    assert_eq!(
        [
            row(&mut host, "Health", "1v1")["life"].clone(),
            row(&mut host, "Health", "2v1")["life"].clone()
        ],
        [300, 100]
    );

    project.save_probe(&[("pub hp:", "pub life:"), ("Health", "Hull")]);
    assert_eq!(host.event("reloaded")["changes"], json!(["Hull: renamed Health to Hull"]));
    assert_says(&host.event("asset_failed")["error"], "the component `Health` is now `Hull`");
    host.event("asset_failed");
    assert_eq!(row(&mut host, "Hull", "1v1")["life"], 300);

    project.edit(PREFABS, &[("Health = { hp", "Hull = { life")]);
    assert_eq!(host.event("asset_reloaded")["path"], PREFABS);
}

#[test]
fn a_rename_beside_an_addition_is_followed_or_refused_but_never_guessed() {
    let project = Scratch::probe();
    let mut host = project.play("probe");
    project.save_probe(&[("pub hp: i32,", "pub shield: i32, pub life: i32,")]);
    assert_says(&host.event("reload_rejected")["error"], "cannot tell whether `hp` became");

    project.save_probe(&[
        ("pub hp: i32,", "#[default(50)] pub shield: i32, pub life: i32,"),
        ("Health", "Hull"),
        ("pub struct Hull", "#[was(\"Health\")] pub struct Hull"),
    ]);
    host.event("reloaded");
    assert_eq!(
        row(&mut host, "Hull", "1v1"),
        json!({"shield": 50, "life": 300, "armor": 1.5, "regen": 2.5})
    );

    project.save_probe(&[
        ("pub hp: i32,", "pub shield: i32, pub life: i32, pub more: u8,"),
        ("Health", "Vitals"),
    ]);
    host.skip_to("reloaded");
    assert_eq!(row(&mut host, "Vitals", "1v1")["life"], 300);
}

#[test]
fn a_refused_library_is_forgotten_once_the_source_moves_on() {
    let project = Scratch::probe();
    let mut host = project.play("probe");
    host.ok("set Counter - count 1000");
    project.save_probe(&[("pub count: u32", "pub count: u8"), ("STRIDE: u32", "STRIDE: u8")]);
    host.event("reload_rejected");
    project.save_probe(&[("// update", "oops")]);
    host.event("build_failed");
    host.ok("restart");
    assert_eq!(host.ok("stats")["generation"], 1);
}

#[test]
fn a_value_that_does_not_fit_is_refused_until_it_does() {
    let project = Scratch::probe();
    let mut host = project.play("probe");
    let before = host.world();
    project.save_probe(&[("pub hp: i32", "pub hp: u8"), ("u32 = 1", "u32 = 2")]);
    assert_says(
        &host.event("reload_rejected")["error"],
        "Health.hp = 300 does not fit u8 (in ship 1v1)",
    );
    assert_eq!(host.world(), before);
    assert_eq!(stride(&mut host), 1);

    project.edit("assets/scenes/probe.toml", &[("300", "200")]);
    host.event("asset_reloaded");
    host.ok("restart");
    assert_eq!(host.event("reloaded")["generation"], 2);
    assert_eq!(stride(&mut host), 2);
}

#[test]
fn a_struct_past_the_size_limit_is_rejected() {
    let project = Scratch::probe();
    let mut host = project.play("probe");
    project.save_probe(&[("// fields", "pub log: [u64; 200_000],")]);
    assert_says(&host.event("reload_rejected")["error"], "the limit for one value is 1 MiB");
}

#[test]
fn data_written_ahead_of_its_code_is_taken_in_when_the_code_comes() {
    let project = Scratch::probe();
    let mut host = project.play("probe");
    project.edit(PREFABS, &[("Body =", "Shield = { charge = 3 }\nBody =")]);
    assert_says(&host.event("asset_failed")["error"], "unknown component `Shield`");
    project.save_probe(&[(
        "// items",
        "#[derive(Clone, Copy, Component)] pub struct Shield { pub charge: f32 }",
    )]);
    assert_says(&host.event("reloaded")["changes"], "ship: added the component Shield");
    host.event("asset_reloaded");
    assert_eq!(row(&mut host, "Shield", "0v1"), json!({"charge": 3.0}));
}

#[test]
fn a_capacity_grows_but_never_below_the_live_count() {
    let project = Scratch::probe();
    let mut host = project.play("probe");
    host.ok("spawn ship 0 0");
    assert_says(&host.error("spawn ship 0 0"), "is full");
    let rows = host.world()["pools"]["Body"]["rows"].clone();

    project.edit(PREFABS, &[("capacity = 3", "capacity = 10000")]);
    host.event("asset_reloaded");
    let pools = host.world()["pools"].clone();
    assert_eq!((&pools["Body"]["rows"], &pools["Health"]["capacity"]), (&rows, &10_000.into()));

    for (capacity, cause) in
        [("2", "a capacity of 2 is below the 3 that are alive"), ("4000000000", "the limit is")]
    {
        project.write(
            PREFABS,
            include_str!("probe/assets/prefabs/probe.toml")
                .replace("= 3", &format!("= {capacity}")),
        );
        assert_says(&host.event("asset_failed")["error"], cause);
        assert_eq!(host.world()["pools"], pools);
    }
}
