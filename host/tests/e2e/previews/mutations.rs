//! Seeded edits to the real game's functions. Each preview must play and draw as its build does.
//!
//! `PREVIEW_EDITS=400 PREVIEW_SEED=7 cargo test --workspace --test e2e mutations -- --ignored --nocapture`
//! is the long form.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;

use hotshot_api::Rng;

use super::{Outcome, compare, previewing};
use crate::harness::{Host, Scratch, setting};

/// Each scene, and the folders whose code it does not run.
const SCENES: [(&str, &[&str]); 3] = [
    ("showdown", &["classic", "swarm"]),
    ("classic", &["arcade", "swarm"]),
    ("swarm", &["arcade", "classic"]),
];

const SWAPS: [(&str, &str); 9] = [
    (" + ", " - "),
    (" - ", " + "),
    (" += ", " -= "),
    (" < ", " > "),
    (" > ", " <= "),
    (" == ", " != "),
    (" && ", " || "),
    (".min(", ".max("),
    ("true", "false"),
];

#[test]
#[ignore = "needs software GL"]
fn previews_of_the_real_game_equal_its_builds() {
    let (edits, mut rng) = (setting("PREVIEW_EDITS", 6), Rng::new(setting("PREVIEW_SEED", 1)));
    let project = Scratch::game();
    let (mut previewed, mut compiled, mut telling) = (0, 0, 0);
    // The arcade game is most of the code, and gets most of the edits.
    for ((scene, unused), edits) in
        SCENES.into_iter().zip([edits - edits / 8 * 2, edits / 8, edits / 8])
    {
        if edits == 0 {
            continue;
        }
        let mut files = project.files_under("gameplay/src");
        let is_unused =
            |file: &str| unused.iter().any(|folder| file.contains(&format!("/{folder}/")));
        let is_test =
            |file: &str| ["testing", "whole_game", "balance"].iter().any(|it| file.contains(it));
        files.retain(|file| !is_unused(file) && !is_test(file));
        let mut host = previewing(&project, scene);
        let play = |host: &mut Host| {
            let warnings = |host: &Host| host.log().matches(" became ").count();
            let earlier = warnings(host);
            host.ok("hold thrust fire left");
            let start = host.send("restart")["error"].clone();
            // Not its backtrace: an endless loop is interrupted wherever it happens to be.
            let steps = if scene == "swarm" { "step 30" } else { "step 600" };
            let fault = host.send(steps)["fault"]["message"].clone();
            let state = host.ok("state");
            // The host's notice of an infinite number is in the picture for six seconds.
            if warnings(host) > earlier {
                std::thread::sleep(std::time::Duration::from_secs(7));
            }
            let picture =
                (fault.is_null() && start.is_null()).then(|| digest(&host.screenshot().pixels));
            (start, fault, state["hash"].clone(), state["effects"].clone(), picture)
        };

        let (mut last, mut undo) = (play(&mut host), Vec::<(&String, String)>::new());
        let mut is_broken = false;
        for number in 0..edits {
            let (file, text) = match undo.pop_if(|_| is_broken || rng.chance(0.15)) {
                Some(earlier) => earlier,
                None => loop {
                    let file = pick(&files, &mut rng).unwrap();
                    if let Some(text) = mutate(&project.read(file), number, &mut rng) {
                        undo.push((file, project.read(file)));
                        break (file, text);
                    }
                },
            };
            let Outcome { early, late } = compare(&mut host, || project.write(file, &text), play);
            println!(
                "{scene} {number}: {file}, previewed {}, built {}",
                early.is_some(),
                late.is_some()
            );
            is_broken = late.as_ref().is_none_or(|late| late.4.is_none());
            let Some(late) = late else { continue };
            compiled += 1;
            previewed += u64::from(early.is_some());
            telling += u64::from(early.is_some() && late != last);
            last = late;
        }
        undo.into_iter().rev().for_each(|(file, text)| project.write(file, text));
    }
    println!("{compiled} edits compiled, {previewed} were previewed, {telling} of those showed");
    assert!(previewed * 10 >= compiled * 8 && telling > 0);
}

/// One edit to a file's code, if it has a place for the kind that is drawn.
fn mutate(text: &str, number: u64, rng: &mut Rng) -> Option<String> {
    let code = text.split("#[cfg(test)]\nmod tests").next()?;
    let is_code = |place: &Range<usize>| {
        let line = code[..place.start].rsplit('\n').next().unwrap_or_default();
        !["//", "#[", "\"", "fn ", "impl"].iter().any(|other| line.contains(other))
    };
    let (kind, (old, new)) = (rng.below(6), *pick(&SWAPS, rng)?);
    let places: Vec<_> = match kind {
        0 | 1 => {
            code.match_indices(old).map(|(at, _)| at..at + old.len()).filter(is_code).collect()
        }
        _ => floats(code).filter(is_code).collect(),
    };
    let place = pick(&places, rng)?.clone();
    let was = &text[place.clone()];
    let (replacement, item) = match kind {
        0 | 1 => (new.to_owned(), String::new()),
        2 => (format!("({was} * 1.25)"), "// A comment that moves all the code below it.".into()),
        3 => (
            format!("helper{number}({was})"),
            format!("const fn helper{number}(it: f32) -> f32 {{\n    it + 0.5\n}}"),
        ),
        4 => (
            format!("({was} + PART{number})"),
            format!("use std::f32::consts::LN_2 as PART{number};"),
        ),
        _ => (format!("(|it: f32| it * 0.5)({was})"), String::new()),
    };
    let edited = [&text[..place.start], &replacement, &text[place.end..]].concat();
    Some(edited.replacen("\n\n", &format!("\n\n{item}\n"), 1))
}

/// The places of numbers such as `0.5`.
fn floats(code: &str) -> impl Iterator<Item = Range<usize>> {
    let words = code.split(|letter: char| !letter.is_alphanumeric() && !"._".contains(letter));
    let floats = words.filter(|word| word.contains('.') && word.parse::<f32>().is_ok());
    floats.map(|word| {
        let start = word.as_ptr().addr() - code.as_ptr().addr();
        start..start + word.len()
    })
}

/// Leaves out the bottom, where the host says which of the two is running.
fn digest(pixels: &[[u8; 3]]) -> u64 {
    let pixels = &pixels[..pixels.len() / 8 * 7];
    BuildHasherDefault::<DefaultHasher>::new().hash_one(pixels)
}

fn pick<'a, T>(choices: &'a [T], rng: &mut Rng) -> Option<&'a T> {
    choices.get(rng.below(choices.len().max(1) as u32) as usize)
}
