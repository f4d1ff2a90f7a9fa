//! A preview may change the types that the world stores.

use serde_json::Value;

use super::previewing;
use crate::editing::stride;
use crate::harness::{Host, Scratch, assert_says};

const FIELD: (&str, &str) =
    ("struct Counter {", "struct Counter {\n    #[default(7)]\n    bonus: u32,");
const ITS_USE: (&str, &str) = ("+= STRIDE", "+= counter.bonus");

#[test]
fn each_leaves_the_world_that_its_build_alone_would() {
    let project = Scratch::probe();
    let component =
        ("// items", "#[derive(Clone, Copy, Component)] #[capacity(4)] struct Burning(u8);");
    let other_room = (component.0, &*component.1.replace("(4)", "(9)"));
    let renamed = [FIELD, ("+= STRIDE", "+= counter.extra"), ("bonus: u32", "extra: u32")];
    let saves: [&[_]; 6] =
        [&[FIELD, ITS_USE], &renamed, &[], &[component], &[other_room], &[("Counter", "Tally")]];
    let [early, late] = [&[][..], &["--no-preview"]].map(|flags| {
        project.save_probe(&[]);
        let mut host = Host::previewing(&project.root, |command| {
            command.args(["--headless", "--paused", "--scene", "probe"]).args(flags)
        });
        host.event("ready");
        saves.map(|edits| -> [Value; 3] {
            host.ok("step 2");
            let (hold, waiting) = host.save_and_hold(|| project.save_probe(edits));
            assert_eq!(waiting.is_none(), flags.is_empty(), "{edits:?}: {waiting:?}");
            let hold = waiting.is_none().then_some(hold);
            let built = hold.is_none().then(|| host.event("reloaded"));
            host.ok("step 2");
            let played = host.world();
            drop(hold);
            let built = built.unwrap_or_else(|| host.event("reloaded"));
            [played, built["changes"].clone(), host.world()]
        })
    });
    assert_says(&early[0][1], "Counter: added bonus = 7");
    assert_eq!(early, late);
}

#[test]
fn a_body_that_is_edited_while_a_type_is_being_built_is_previewed_too() {
    let project = Scratch::probe();
    let mut host = previewing(&project, "probe");
    let (hold, waiting) = host.save_and_hold(|| project.save_probe(&[FIELD, ITS_USE]));
    assert_eq!((waiting, stride(&mut host)), (None, 7));
    project.save_probe(&[FIELD, ("+= STRIDE", "+= 2 * counter.bonus")]);
    host.event("previewed");
    assert_eq!(stride(&mut host), 14);

    let played = host.world();
    drop(hold);
    assert_says(&host.event("reloaded")["changes"], "Counter: added bonus = 7");
    assert_eq!(host.world(), played);
}

#[test]
fn one_whose_build_fails_leaves_no_trace() {
    let project = Scratch::probe();
    let mut host = previewing(&project, "probe");
    host.ok("step 3");
    let before = host.world();
    // This would reset the count. Only the real build looks at lints.
    let retyped = ("count: u32", "count: [u8; 2]");
    let refused = ("counter.count += STRIDE", "#[deny(unused_variables)] let unused = &counter");
    let (hold, waiting) = host.save_and_hold(|| project.save_probe(&[retyped, refused]));
    assert_eq!(waiting, None);
    host.ok("step 2");
    assert!(host.world()["resources"]["Counter"]["count"].is_array());
    assert_says(&host.error("mend"), "still being built");

    drop(hold);
    host.event("build_failed");
    assert_eq!((host.world(), stride(&mut host)), (before, 1));
}
