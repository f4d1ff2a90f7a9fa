//! Edits that a patch could get wrong, made one after another to `trapped.rs`.

use super::{Outcome, compare, previewing};
use crate::harness::Scratch;

const OTHER: &str = "\
pub fn value() -> u32 {
    crate::consts::SPEED + checked(1400)
}

#[track_caller]
fn checked(number: u32) -> u32 {
    number + 1401
}
";

/// What is edited, from what to what, and whether that is previewed.
const TRAPS: &[(&str, &str, &str, bool)] = &[
    ("a user of a static", "fetch_add(10,", "fetch_add(11,", true),
    ("a static's first value", "new(100)", "new(101)", true),
    ("a function with a static of its own", "CALLS.fetch_add(1", "CALLS.fetch_add(2", true),
    ("a user of a thread-local", "LOCAL.get() + 1", "LOCAL.get() + 2", false),
    ("a function under a condition", "2001", "2011", true),
    ("conditions in a body", "2003", "2013", true),
    ("a user of a local macro", "3001", "3011", true),
    ("a constant that a format string captures", "= 3000", "= 30000", true),
    ("a constant that is a padded width", "DIGITS: usize = 6", "DIGITS: usize = 8", true),
    (
        "two macros of one name that change places",
        "3002 });\n    macro_rules! namesake(() => { 3003",
        "3003 });\n    macro_rules! namesake(() => { 3002",
        true,
    ),
    ("a function whose parameter is hidden", "4001", "4011", true),
    ("a closure that hides a function", "4002", "4012", true),
    (
        "a new function that hides the prelude's",
        "    fn hidden(",
        "    fn drop(it: &mut u32) { *it = 0 }\n    fn hidden(",
        true,
    ),
    ("a caller that cannot see a private method", "5004", "5014", true),
    ("a private method beside a trait's", "5002", "5012", true),
    ("an associated constant", "5001", "5011", true),
    ("a caller that can see both methods", "5003", "5013", true),
    (
        "a private method made public",
        "fn weight(&self) -> u32 {\n                5012",
        "pub fn weight(&self) -> u32 {\n                5012",
        false,
    ),
    ("a private field beside its target's", "6002", "6012", true),
    ("a binding named as a private constant", "7001", "7011", true),
    ("an import of another function", "use near::pick", "use far::pick", true),
    (
        "an import of a trait that wins a call",
        "use near::Near;",
        "use {far::Far, near::Near};",
        true,
    ),
    ("patterns as parameters", "* 9000", "* 9010", true),
    (
        "a parameter made mutable",
        "count: u32) -> u32 {",
        "mut count: u32) -> u32 { count += 1;",
        true,
    ),
    ("recursion, and through a pointer", "1001", "1011", true),
    ("a closure in a static", "1000", "1010", true),
    ("a constant that another constant and another file read", "1100", "1110", true),
    ("a const fn", "number * 2", "number * 3", true),
    ("a constant in a signature", "usize = 3", "usize = 4", true),
    ("a function that gives a field its default", "1102", "1112", true),
    ("a public generic method", "1200", "1210", true),
    ("a generic function", "1201", "1211", true),
    ("a function that returns impl Trait", "1202", "1212", true),
    ("a trait's method", "1300", "1310", true),
    ("a function that tracks its caller", "1401", "1411", true),
    ("a macro's rule", "$value * 2", "$value * 3", true),
    ("a constant that only a macro names", "= 3100", "= 3110", true),
    ("a private method that only a macro calls", "3101", "3111", true),
    ("a macro from another module, by its path", "3102", "3112", true),
    ("a public type that a macro has declared", "Made(3103)", "Made(3113)", true),
    ("a type that a macro declares", "Made(pub u32)", "Made(pub u64)", false),
    ("a private method with a static, and its caller", "3104", "3114", true),
    ("a field of a type that its users do not name", "struct Gem(u8)", "struct Gem(u64)", true),
    ("the type behind an alias", "type Worth = u8", "type Worth = u16", true),
    ("a variant that a glob brings in", "Up,\n", "Up,\n        Left,\n", true),
    ("a trait's provided method", "1500", "1510", true),
    (
        "a member that overrides it",
        "impl Rank for Miner {",
        "impl Rank for Miner { fn rank(&self) -> u32 { 7 }",
        true,
    ),
    ("that member gone", " fn rank(&self) -> u32 { 7 }", "", true),
    (
        "an impl for an old type",
        "// An impl.",
        "impl Drop for Guard<'_> { fn drop(&mut self) { *self.0 += 1 } }",
        true,
    ),
    (
        "that impl gone",
        "impl Drop for Guard<'_> { fn drop(&mut self) { *self.0 += 1 } }",
        "// An impl.",
        true,
    ),
    (
        "an impl that wins a call",
        "// An impl.",
        "impl Rank for u8 { fn rank(&self) -> u32 { 9 } }",
        true,
    ),
    (
        "a signature, and callers that infer from it",
        "fn widest() -> u8",
        "fn widest() -> u64",
        true,
    ),
    ("the same for a public method", "fn depth(&self) -> u8", "fn depth(&self) -> u32", true),
    ("a public method that gives way to a trait's", "pub fn level(", "pub fn former_level(", true),
    ("a method with a nameless parameter", "1503", "1513", true),
    ("a user of a constant of its type's own length", "1504", "1514", true),
    ("a type that is only a trait's argument", "struct Ore(u8)", "struct Ore(u32)", true),
    (
        "a trait that loses a call to a slice",
        "fn len(&self) -> usize",
        "fn length(&self) -> usize",
        true,
    ),
    ("a derive", "#[derive(Debug)]", "#[derive(Debug)] #[repr(align(8))]", true),
    (
        "a glob of a new module",
        "// A glob.",
        "mod more { pub fn size_of_val<T>(_: &T) -> usize { 3 } } use more::*;",
        true,
    ),
    ("a stored field", "values: [u32; 17],", "values: [u32; 17], #[default(3)] more: u8,", true),
    (
        "a new resource",
        "// A line that may move.",
        "#[derive(Clone, Copy, Resource)] struct New(u8);",
        true,
    ),
    (
        "a stored type moved and changed",
        "#[derive(Clone, Copy, Resource)] struct New(u8);",
        "mod new { #[derive(Clone, Copy, hotshot_api::Resource)] struct New(u8, u8); }",
        true,
    ),
    (
        "that resource gone",
        "#[derive(Clone, Copy, hotshot_api::Resource)] struct New(u8, u8);",
        "",
        true,
    ),
    (
        "pointers compared",
        "1310",
        "1310 + u32::from([value, super::other::value][0] == value)",
        false,
    ),
    ("an edit beside pointers that are compared", "+ 9001", "+ 9011", false),
    ("the end of that", " + u32::from([value, super::other::value][0] == value)", " + 2", true),
    ("constants for the system's maths", "1211", "1.1_f32.powi(7).to_bits() % 999", cfg!(unix)),
    (
        "a type's name",
        "1.1_f32.powi(7).to_bits() % 999",
        "std::any::type_name_of_val(&|| 0).len() as u32",
        false,
    ),
    ("the end of both", "std::any::type_name_of_val(&|| 0).len() as u32", "1221", true),
    ("a new use of line!", "[1212]", "[line!()]", true),
    ("a comment that moves line!", "mod generics {", "\nmod generics {", true),
    ("a new use of the caller's place", "1411", "std::panic::Location::caller().line()", false),
    (
        "a comment that moves that caller",
        "pub fn value() -> u32 {\n    crate",
        "\npub fn value() -> u32 {\n    crate",
        false,
    ),
];

#[test]
#[ignore = "slow"]
fn no_trap_makes_a_preview_differ_from_its_build() {
    let project = Scratch::probe();
    let files = [Scratch::CODE, "gameplay/src/other.rs"];
    project.write(files[0], include_str!("trapped.rs"));
    project.write(files[1], OTHER);
    project.write("gameplay/src/included.txt", "one");
    project.write("assets/scenes/probe.toml", "prefabs = []");
    for data in ["prefabs", "tuning"] {
        std::fs::remove_file(project.root.join(format!("assets/{data}/probe.toml"))).unwrap();
    }
    let mut host = previewing(&project, "probe");
    let play = |host: &mut crate::harness::Host| {
        host.ok("restart");
        host.ok("step 3");
        host.ok("state")["resources"].clone()
    };

    let (mut last, mut surprises) = (play(&mut host), Vec::new());
    for &(what, old, new, is_previewed) in TRAPS {
        let file = files.iter().find(|file| project.read(file).contains(old)).expect(what);
        println!("{what}");
        let Outcome { early, late } =
            compare(&mut host, || project.edit(file, &[(old, new)]), play);
        surprises.extend((early.is_ok() != is_previewed).then(|| format!("{what}: {early:?}")));
        let late = late.expect(what);
        assert_ne!(late, last, "{what} made no difference");
        last = late;
    }
    assert_eq!(surprises, [""; 0], "these were previewed or not, against what the table says");
}
