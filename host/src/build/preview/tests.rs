//! Which edits get a patch, as far as the source alone decides.

use std::path::Path;

use super::original::Original;
use super::patch;
use super::source::{Source, is_steady_dependency};

/// The patch for an edit, or `None` if it waits.
fn patch(code: &str, old: &str, new: &str) -> Option<String> {
    assert!(code.contains(old), "{code}");
    let read = |text: String| {
        Source::default().update(Path::new("src/lib.rs"), |_| false, |_| Some(text.clone()))
    };
    let (original, _) = Original::open_up(read(code.to_owned())?);
    Some(patch::write(&original, &read(code.replace(old, new))?)?.into_values().collect())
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
fn a_constant_that_a_macro_may_read_waits() {
    for user in [
        r#"macro_rules! show { ($n:expr) => { format!("{0:0WIDTH$}", $n) } }"#,
        "macro_rules! first { ($n:ident : $t:ty) => { $n } } fn show() { first!(WIDTH: u8); }",
        "fn show() { other::width!(); }",
        "fn show() { other::format!(); }",
        r#"mod far { #[derive(Other)] #[other(with = "super::WIDTH")] struct Far; }"#,
    ] {
        assert_eq!(patch(&format!("const WIDTH: usize = 4; {user}"), "= 4", "= 5"), None, "{user}");
    }
    assert_eq!(patch("const É: u8 = 4; fn show() -> u8 { E\u{301} }", "= 4", "= 5"), None);
}

#[test]
fn a_macro_that_moves_past_its_namesake_or_a_user_waits() {
    let [one, two] = ["1", "2"].map(|it| format!("macro_rules! n {{ () => {{ {it} }} }}"));
    let [left, right] = [("left", &one), ("right", &two)]
        .map(|(name, it)| format!("#[macro_use] mod {name} {{ {it} }}"));
    let user = "fn user() -> u8 { n!() }";
    for (old, new) in [
        (format!("{one} {two} {user}"), format!("{two} {one} {user}")),
        (format!("{one} {user} {two}"), format!("{one} {two} {user}")),
        (format!("{one} {two} {one} {user}"), format!("{one} {two} {user}")),
        (format!("{left} {right} {user}"), format!("{right} {left} {user}")),
    ] {
        assert_eq!(patch(&old, &old, &new), None, "{new}");
        assert!(patch(&format!("{old} fn plain() -> u8 {{ 7 }}"), "7", "8").is_some(), "{old}");
    }
}

#[test]
fn code_that_can_tell_how_it_was_compiled_ends_previews_for_its_crate() {
    let is_previewed = |it| patch(&format!("{it} fn far() -> u8 {{ 77 }}"), "77", "78").is_some();
    for code in [
        "fn grow(x: f32) -> f32 { x.powi(7) }",
        "fn grow(x: f64) -> f64 { f64::cbrt(x) }",
        "fn grow() { [1.0].map(<f32>::ln); }",
        "fn grow<T: Float>(x: T) -> T { T::powf(x, x) }",
        "impl Ship { fn sway(&self) -> f32 { self.0.sin() } }",
        "trait Grow { fn grow(x: f32) -> f32 { x.r#exp() } }",
        "macro_rules! call { ($f:ident) => { 2_f32.$f() } } fn grow() { call!(log10); }",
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
        "fn sway(x: f32) -> f32 { math::sin(x).sqrt().mul_add(x, x) }",
        "use hotshot_api::math::{cos, ln}; fn sway(x: f32) -> f32 { ln(cos(x)) }",
        "fn level(hero: Hero, exp: u32) -> u32 { hero.exp + exp.pow(2) }",
        r#"use log::info; fn say() { log::warn!("ln(2)") }"#,
    ] {
        assert!(is_previewed(code), "{code}");
    }
    assert!(!is_steady_dependency("#[inline] pub fn grow(x: f32) -> f32 { x.powf(1.5) }"));
    assert!(is_steady_dependency("/// Not `x.powi(2)`.\npub fn grow(x: f32) -> f32 { x * x }"));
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
        assert_eq!(patch(items, "BODY", body).is_some(), is_previewed, "{body}");
    }
}
