//! Which edits get a patch, as far as the source alone decides.

use std::path::Path;

use super::original::Original;
use super::source::{Macros, Source, Words};
use super::uses::Uses;
use super::waiting::Early;
use super::{change, patch};

/// What `make` makes of an edit, beside a dependency whose macros know of `WIDTH`.
fn edited<T>(
    code: &str,
    old: &str,
    new: &str,
    make: fn(&Original, &Source, &Words) -> Early<T>,
) -> Result<T, String> {
    assert!(code.contains(old), "{code}");
    let read = |text: String| {
        Source::default().update(Path::new("src/lib.rs"), |_| false, |_| Some(Ok(text.clone())))
    };
    let mut words = Words::default();
    words.add("macro_rules! width { () => { WIDTH } }", false);
    let made = read(code.to_owned()).and_then(|before| {
        make(&Original::open_up(before).0, &read(code.replace(old, new))?, &words)
    });
    made.map_err(|why| why.to_string())
}

/// The patch for an edit, or why it waits.
fn patch(code: &str, old: &str, new: &str) -> Result<String, String> {
    Ok(edited(code, old, new, patch::write)?.into_values().collect())
}

/// The names of what is compiled again, or why it waits.
fn copied(code: &str, old: &str, new: &str) -> String {
    let names = edited(code, old, new, |original, source, words| {
        let uses = Uses::of(source, words);
        let copies = change::between(original, &uses, &Macros::of(&original.source, words))?.copies;
        let mut names: Vec<_> = copies.values().map(|it| it.item.name()).collect();
        names.sort();
        Ok(names.join(" ").trim().to_owned())
    });
    names.unwrap_or_else(|why| why)
}

#[test]
fn no_more_is_compiled_than_an_edit_reaches() {
    let code = "use glam::Vec2;
        const SPEED: f32 = 1.0;
        pub fn fly() -> f32 { SPEED }
        pub fn rest() -> bool { true && false }
        mod other {
            const SPEED: f32 = 2.0;
            pub fn swim() -> f32 { SPEED + super::fly() + Vec2::new() }
        }
        struct Ship { hp: u8 }
        impl Ship { pub fn new() -> Self { todo!() } }
        fn launch() -> Ship { Ship::new() }
        fn watch() { launch().hp; }
        fn update() { watch() }";
    let nested = format!("{}2.0{}", "(".repeat(10_000), ")".repeat(10_000));
    let long = format!("hp: u16 }} fn long(_: Ship) {{ {}", "step();".repeat(10_000));
    for (old, new, expected) in [
        ("pub fn fly() -> f32 {", "/// Up.\npub fn fly()->f32{ // Away.\n", ""),
        ("mod other", "#[cfg(test)] mod tests { struct New; } mod other", ""),
        ("{ SPEED }", "{ -SPEED }", "fly"),
        ("&&", "& &", "rest"),
        ("1.0", "3.0", "SPEED fly"),
        ("2.0", "3.0", "SPEED swim"),
        ("glam::Vec2", "glam::{Vec2, Vec4}", "Vec4"),
        ("fly() -> f32", "fly() -> f64", "fly swim"),
        ("mod other", "struct New; impl New { fn new() {} } mod other", "New new"),
        ("mod other", "use more::*; mod more { pub fn fast() {} } mod other", "fast more"),
        ("struct Ship { hp", "pub struct Ship { pub hp", ""),
        ("mod other", "pub mod other", ""),
        ("mod other", "#[cfg(unix)] mod other", "`other` has another condition (lib.rs:5)"),
        ("impl Ship {", "impl Ship { pub fn hp(&self) {}", "hp"),
        ("hp: u8", "hp: u16", "Ship launch new watch"),
        ("new() -> Self", "new(_: u8) -> Self", "Ship launch new watch"),
        ("struct Ship", "impl Drop for Ship {} struct Ship", "Ship launch new watch"),
        (
            "struct Ship",
            "impl Add for u8 {} struct Ship",
            "`impl Add` is for another crate's type (lib.rs:9)",
        ),
        ("{ SPEED }", "{ impl A for B {} }", "`fly` has `impl` inside it (lib.rs:3)"),
        ("pub fn rest", "#[profile]\npub fn rest", "`rest` has `#[profile]` (lib.rs:5)"),
        ("hp: u8", &long, "`Ship` changed, and too much code depends on it (lib.rs:9)"),
        ("2.0", &nested, "brackets are nested too deeply (lib.rs:6)"),
    ] {
        assert_eq!(copied(code, old, new), expected, "{new:.60}");
    }
}

#[test]
fn a_constant_is_found_wherever_a_string_hides_it() {
    for string in [
        r#""{WIDTH}""#,
        r#""{score:0WIDTH$}""#,
        r#""{score:+#0WIDTH$x}""#,
        r#""{score:é>WIDTH$}""#,
        r#""{score:08.WIDTH$}""#,
        r##"r#"\"{score:0WIDTH$}"#"##,
        r#""{\x57IDTH}""#,
        r#""{WI\u{44}TH}""#,
        r#""\x7bWIDTH\x7d""#,
        "\"{WID\\\n    TH}\"",
        "\"{WIDTH\u{a0}}\"",
        r#""{}", format_args!("{score:0WIDTH$}")"#,
    ] {
        let code = format!("const WIDTH: usize = 4; fn show(score: u32) {{ format!({string}); }}");
        assert!(patch(&code, "= 4", "= 5").expect(string).contains("fn show"), "{string}");
    }
}

#[test]
fn what_a_macro_may_read_is_compiled_again_with_its_callers() {
    for (user, expected) in [
        (
            r#"macro_rules! wide { () => { format!("{0:0WIDTH$}", 1) } } fn show() { wide!(); }"#,
            "WIDTH show wide",
        ),
        (
            "macro_rules! first { ($n:ident : $t:ty) => { $n } } fn show() { first!(WIDTH: u8); }",
            "WIDTH first show",
        ),
        ("fn show() { other::width!(); }", "WIDTH show"),
        ("fn show() { other::format!(); }", "WIDTH show"),
        (
            r#"mod far { #[derive(Other)] #[other(with = "super::WIDTH")] struct Far; }"#,
            "Far WIDTH",
        ),
        ("other::items!();", "`items!` may declare anything (lib.rs:1)"),
    ] {
        assert_eq!(
            copied(&format!("const WIDTH: usize = 4; {user}"), "= 4", "= 5"),
            expected,
            "{user}"
        );
    }
    assert_eq!(copied("const HIGH: u8 = 4; fn show() { other::width!(); }", "= 4", "= 5"), "HIGH");
    assert!(patch("const É: u8 = 4; fn show() -> u8 { E\u{301} }", "= 4", "= 5").is_err());
}

#[test]
fn a_macro_that_moves_past_its_namesake_or_a_user_takes_its_users_along() {
    let [one, two] = ["1", "2"].map(|it| format!("macro_rules! n {{ () => {{ {it} }} }}"));
    let [left, right] = [("left", &one), ("right", &two)]
        .map(|(name, it)| format!("#[macro_use] mod {name} {{ {it} }}"));
    let user = "fn user() -> u8 { n!() }";
    for (old, new) in [
        (format!("{one} {two} {user}"), format!("{two} {one} {user}")),
        (format!("{one} {user} {two}"), format!("{one} {two} {user}")),
        (format!("{one} {two} {one} {user}"), format!("{one} {two} {user}")),
        (format!("{one} {two} {user}"), format!("{one} {user}")),
        (format!("{left} {right} {user}"), format!("{right} {left} {user}")),
    ] {
        let patch = patch(&old, &old, &new).unwrap();
        let places = |code: &str| [&*one, &two, user].map(|part| code.rfind(part));
        let order =
            |code: &str| places(code).map(|it| places(code).iter().filter(|at| **at < it).count());
        assert_eq!(order(&patch), order(&new), "{patch}");
    }
}

#[test]
fn code_that_can_tell_how_it_was_compiled_ends_previews_for_its_crate() {
    let is_previewed = |it| patch(&format!("{it} fn far() -> u8 {{ 77 }}"), "77", "78").is_ok();
    for code in [
        "fn grow(x: f32) -> f32 { x.algebraic_add(x) }",
        "fn name<T>() -> &'static str { std::any::type_name::<T>() }",
        "use std::any::type_name_of_val as name;",
        "use std::any::TypeId;",
        "fn same(a: &u8) -> bool { std::ptr::eq(a, &ONE) }",
        "use std::ptr::{eq as same};",
        "fn at(a: &u8) -> usize { a as *const u8 as usize }",
        r#"fn at(a: &str) { println!("{a:p}") }"#,
        "use other::info;",
        "use crate::twice as vec;",
    ] {
        assert!(!is_previewed(code), "{code}");
    }
    for code in [
        "fn sway(x: f32) -> f32 { x.sin().powf(1.5).mul_add(x, x) }",
        "mod view { pub fn debug() {} } use view::debug;",
        "struct Card { type_id: u8 } fn kind(card: Card) -> u8 { card.type_id }",
        r#"use log::info; fn say() { log::warn!("ln(2)") }"#,
    ] {
        assert!(is_previewed(code), "{code}");
    }
}

#[test]
fn no_patch_makes_a_pointer_to_its_own_copy_of_a_function() {
    let items = "type Step = fn(); fn known(step: Step) -> bool { true } pub fn plain() {} \
                 #[inline] fn small() {} fn any<T>() {} const IDLE: Step = || {}; \
                 mod inner { impl Ship { fn hidden() {} fn edited() { BODY } } }";
    for (body, is_previewed) in [
        ("known(plain);", true),
        ("[0].map(Self::hidden);", true),
        ("known(small);", false),
        ("known(Self::hidden);", false),
        ("known(Self::edited);", false),
        ("known(any::<u8>);", false),
        ("known(other::tick);", false),
        ("known(IDLE);", false),
    ] {
        assert_eq!(patch(items, "BODY", body).is_ok(), is_previewed, "{body}");
    }
}
