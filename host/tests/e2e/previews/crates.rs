//! Previews with dependencies, and of edits to the workspace's other crates.

use super::{compare, previewing};
use crate::editing::stride;
use crate::harness::{Host, Scratch, assert_says};

const RULES: &str = "rules/src/lib.rs";

/// The probe, which depends on a crate `rules` of this code, and that on `tables`.
fn with_crates(rules: &str, edition: u32) -> Scratch {
    let project = Scratch::probe();
    let dependency = "[dependencies]\nrules.path = \"../rules\"";
    project.edit("gameplay/Cargo.toml", &[("[dependencies]", dependency)]);
    for (name, needs) in [("rules", "tables.path = \"../tables\""), ("tables", "")] {
        let manifest = format!(
            "[package]\nname = \"{name}\"\nedition = \"{edition}\"\n[dependencies]\n{needs}"
        );
        project.write(format!("{name}/Cargo.toml"), manifest);
    }
    project.write(RULES, rules);
    project.write("tables/src/lib.rs", "pub const HUNDREDS: u32 = 100;");
    project
}

#[test]
fn an_edit_to_another_crate_of_the_workspace_is_previewed() {
    let project = with_crates(
        "mod steps;\npub use crate::steps::Step;\npub(crate) fn unit() -> u32 { 1 }\n\
         pub mod far { pub fn step() -> crate::Step { crate::Step(crate::unit() + tables::HUNDREDS) } }",
        2024,
    );
    let steps = "rules/src/steps.rs";
    project.write(
        steps,
        "pub struct Step(pub u32);\nimpl Step {\n    pub fn len(&self) -> u32 { self.0 }\n}",
    );
    project.save_probe(&[("+= STRIDE", "+= rules::far::step().len()")]);
    let mut host = previewing(&project, "probe");
    for (file, old, new, expected) in [
        (RULES, "{ 1 }", "{ 2 }", 102),
        ("tables/src/lib.rs", "100", "200", 202),
        (steps, "{ self.0 }", "{ self.0 + size_of::<Self>() as u32 }", 206),
        (steps, "pub struct", "#[repr(align(16))] pub struct", 218),
        (Scratch::CODE, ".len()", ".len() + 1", 219),
    ] {
        let outcome = compare(&mut host, || project.edit(file, &[(old, new)]), stride);
        assert_eq!(outcome.early, Ok(expected), "{new}");
    }
    let fault = compare(
        &mut host,
        || project.edit(steps, &[("{ self.0", "{ assert!(self.0 == 0); self.0")]),
        |host| {
            host.ok("step");
            host.skip_to("fault")["message"].clone()
        },
    );
    assert_says(&fault.early.unwrap(), "\"rules/src/steps.rs:3:");
}

/// Of another edition, the crate stays apart, as one from a registry does.
#[test]
fn a_dependencys_macros_and_maths_are_previewed_with() {
    let project = with_crates(
        "#[inline] pub fn grow(x: f32, by: f32) -> f32 { x.powf(by).cbrt().sin() }\n\
         #[macro_export] macro_rules! sum { [$($it:expr),*] => { 0 $(+ $it)* } }\n\
         #[macro_export] macro_rules! unsaid { () => { STRIDE } }\n\
         #[macro_export] macro_rules! place { () => { line!() } }",
        2021,
    );
    let items = "fn unsaid() -> u32 { rules::unsaid!() }\nfn place() -> u32 { rules::place!() }";
    project.save_probe(&[("// items", items), ("+= STRIDE", "+= unsaid() + place() + 0")]);
    let mut host = previewing(&project, "probe");
    let mut last = stride(&mut host);
    for (old, new) in [
        ("+ 0", "+ rules::sum![1, 2] + 0"),
        ("= 1;", "= 5;"),
        ("fn place", "\nfn place"),
        (
            "+ 0",
            "+ (1..9).map(|it| rules::grow(it as f32 * 1.1, 2.0).to_bits() % 999).sum::<u32>()",
        ),
    ] {
        let outcome = compare(&mut host, || project.edit(Scratch::CODE, &[(old, new)]), stride);
        assert_ne!(outcome.early.unwrap(), std::mem::replace(&mut last, outcome.late.unwrap()));
    }
    let outcome = compare(&mut host, || project.edit(RULES, &[("{ 0 ", "{ 1 ")]), stride);
    assert_says(&outcome.early.unwrap_err()["reason"], "a local crate has another edition");
}

#[test]
fn the_pools_of_a_crate_that_nothing_names_are_in_no_preview() {
    let project =
        with_crates("#[derive(Clone, Copy, hotshot_api::Resource)] pub struct Spare(u8);", 2024);
    project.edit(
        "rules/Cargo.toml",
        &[("[dependencies]", "[dependencies]\nhotshot-api.workspace = true")],
    );
    let mut host = previewing(&project, "probe");
    let resources = |host: &mut Host| host.world()["resources"].clone();
    assert!(compare(&mut host, || project.save_probe(&[("= 1", "= 5")]), resources).early.is_ok());
}

#[test]
#[ignore = "slow: it builds the api again"]
fn with_link_time_optimisation_the_systems_maths_end_previews() {
    let project = Scratch::probe();
    let mut host = Host::previewing(&project.root, |command| {
        command.args(["--headless", "--paused", "--scene", "probe"]);
        command.env("CARGO_PROFILE_EDIT_LTO", "false")
    });
    host.event("ready");
    let outcome =
        compare(&mut host, || project.save_probe(&[("+= wind", "+= wind.powf(0.5)")]), stride);
    assert_says(&outcome.early.unwrap_err()["reason"], "`update` uses `powf`");
}
