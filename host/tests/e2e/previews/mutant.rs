//! One random edit to a file of code.

use std::ops::Range;

use hotshot_api::Rng;

const SWAPS: [(&str, &str); 16] = [
    (" + ", " - "),
    (" - ", " + "),
    (" * ", " + "),
    (" / ", " * "),
    (" += ", " -= "),
    (" -= ", " += "),
    (" < ", " > "),
    (" > ", " <= "),
    (" == ", " != "),
    (" && ", " || "),
    (" || ", " && "),
    (".min(", ".max("),
    (".max(", ".min("),
    (".x", ".y"),
    ("if !", "if "),
    ("true", "false"),
];

/// What a float becomes, and the items that this needs. `@` is the float, `~` a random one, and
/// `§` makes a name unique.
const ORDINARY: [(&str, &str); 24] = [
    ("(@ * ~)", ""),
    ("(@ + ~)", "// A comment that moves all the code below it."),
    ("add§(@)", "const fn add§(it: f32) -> f32 {\n    it + ~\n}"),
    (
        "outer§(@)",
        "fn outer§(it: f32) -> f32 { inner§(it) / ~ }\nfn inner§(it: f32) -> f32 { it.abs().sqrt() }",
    ),
    ("(@ + PART§)", "use std::f32::consts::LN_2 as PART§;"),
    ("(@ * MORE§)", "const MORE§: f32 = LESS§ + 0.25;\nconst LESS§: f32 = ~;"),
    ("(@ * TABLE§[1])", "static TABLE§: [f32; 2] = [0.0, ~];"),
    ("(|it: f32| it * ~)(@)", ""),
    ("mix§::<f32>(@, ~)", "fn mix§<T: std::ops::Mul<Output = T>>(a: T, b: T) -> T { a * b }"),
    ("extra§::scale(@)", "mod extra§ {\n    pub const fn scale(it: f32) -> f32 { it * ~ }\n}"),
    ("{ const HERE: f32 = ~; @ * HERE }", ""),
    ("(@ * format!(\"{:0WIDE§$}\", 7).len() as f32 / ~)", "const WIDE§: usize = 2;"),
    ("(@ * hotshot_api::math::pow(~, 1.5))", ""),
    (
        "(@ * steps§().sum::<f32>())",
        "fn steps§() -> impl Iterator<Item = f32> { [0.1, ~].into_iter() }",
    ),
    (
        "pick§(3)(@)",
        "fn pick§(n: u8) -> fn(f32) -> f32 { if n > 2 { |it| it * ~ } else { |it| it } }",
    ),
    (
        "down§(@, 3)",
        "fn down§(it: f32, n: u8) -> f32 { if n == 0 { it } else { down§(it + ~, n - 1) } }",
    ),
    ("(@ * grow§(~))", "fn grow§(it: f32) -> f32 { it.powi(7).cbrt() }"),
    ("(@ * f32::powf(~, 0.3).ln().exp())", ""),
    ("(@ + (line!() % 3) as f32 * ~)", ""),
    ("scale§!(@)", "macro_rules! scale§ { ($it:expr) => { $it * ~ } }"),
    ("New§(@).more()", "struct New§(f32);\nimpl New§ { fn more(self) -> f32 { self.0 + ~ } }"),
    (
        "Scale§::scale(@)",
        "trait Scale§ { fn scale(self) -> f32; }\nimpl Scale§ for f32 { fn scale(self) -> f32 { self * ~ } }",
    ),
    (
        "f32::from(Way§::Up(@))",
        "enum Way§ { Up(f32) }\nimpl From<Way§> for f32 { fn from(Way§::Up(it): Way§) -> f32 { it * ~ } }",
    ),
    (
        "(@ * Stored§::default().0)",
        "#[derive(Clone, Copy, hotshot_api::Resource)]\nstruct Stored§(#[default(~)] f32);",
    ),
];

/// The same, for what a preview could get wrong.
const DOUBTFUL: [(&str, &str); 2] = [
    ("(@ + std::any::type_name_of_val(&|| ~).len() as f32 / 64.0)", ""),
    ("if [a§, b§][0] == b§ { @ } else { @ * ~ }", "fn a§() {}\nfn b§() {}"),
];

pub struct Mutant {
    pub text: String,
    /// The place, and what was done there.
    pub change: String,
    /// Whether it is of a kind that ought to be previewed.
    pub is_ordinary: bool,
}

impl Mutant {
    /// `None` if the file has no place for the kind of edit that is drawn.
    pub fn of(text: &str, rng: &mut Rng) -> Option<Self> {
        let code = text.split("#[cfg(test)]\n").next()?.split("#[test]").next()?;
        let (kind, (old, new)) = (rng.below(26), *pick(&SWAPS, rng)?);
        let words = || code.split(|it: char| !it.is_alphanumeric() && !"._".contains(it));
        let is_statement = |line: &&str| {
            line.starts_with("    ") && line.ends_with(");") && !line.contains("let ") && {
                let [opened, closed] = ['(', ')'].map(|it| line.matches(it).count());
                opened == closed && !line.trim().starts_with('.')
            }
        };
        let found: Vec<&str> = match kind {
            // Every file has a place for a comment, which would crowd the other kinds out.
            0 if rng.chance(0.75) => return None,
            0 => vec![&code[code.find("\n\n")?..][..1]],
            1..=4 => code.matches(old).collect(),
            5 | 6 => code.lines().filter(is_statement).collect(),
            20..=23 => {
                code.lines().filter(|it| it.contains("struct ") && it.ends_with(" {")).collect()
            }
            24 | 25 => code.matches(": f32,").collect(),
            7 => words().filter(|word| word.parse::<u16>().is_ok()).collect(),
            _ => words().filter(|it| it.contains('.') && it.parse::<f32>().is_ok()).collect(),
        };
        let places = found.iter().map(|part| {
            let start = part.as_ptr().addr() - code.as_ptr().addr();
            start..start + part.len()
        });
        let line_of = |place: &Range<usize>| code[..place.start].rsplit('\n').next().unwrap();
        let is_code = |place: &Range<usize>| {
            let others = ["//", "#[", "\"", "fn ", "impl"];
            kind == 0 || kind >= 24 || !others.iter().any(|it| line_of(place).contains(it))
        };
        let place = pick(&places.filter(is_code).collect::<Vec<_>>(), rng)?.clone();
        let (replacement, items) = match kind {
            0 => ("\n// Every line moves by ~.\n", ""),
            1..=4 => (new, ""),
            5 => ("", ""),
            6 => ("@\n@", ""),
            7 => ("(@ + 1)", ""),
            8 => *pick(&DOUBTFUL, rng)?,
            // A type's users stay as they are, unless they spell out all its fields.
            20 | 21 => ("@\n    pub spare§: u64,", ""),
            22 | 23 => ("#[repr(align(16))] @", ""),
            24 | 25 => (": Float§,", "type Float§ = f32;"),
            _ if line_of(&place).contains("const ") => ORDINARY[0],
            _ => *pick(&ORDINARY, rng)?,
        };
        let (was, name) = (&text[place.clone()], rng.below(1 << 30).to_string());
        let number = format!("{:.3}", 0.5 + rng.below(1000) as f32 / 1000.0);
        let fill = |it: &str| it.replace('~', &number).replace('§', &name).replace('@', was);
        let edited = [&text[..place.start], &fill(replacement), &text[place.end..]].concat();
        let line = text[..place.start].split('\n').count();
        let becomes = replacement.replace('~', &number);
        Some(Self {
            text: edited.replacen("\n\n", &format!("\n\n{}\n", fill(items)), 1),
            change: format!("{line}:{} {was:?} -> {becomes:?}", line_of(&place).len() + 1),
            is_ordinary: kind != 8,
        })
    }
}

pub fn pick<'a, T>(choices: &'a [T], rng: &mut Rng) -> Option<&'a T> {
    choices.get(rng.below(choices.len().max(1) as u32) as usize)
}
