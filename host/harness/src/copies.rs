//! Makes a large gameplay crate out of the real one.

use std::path::Path;

use crate::scratch::Files;

const ARCADE: [&str; 2] = ["gameplay/src/arcade", "assets/tuning/arcade.toml"];

/// Adds copies of `arcade/`, each with pooled types of its own.
pub fn add(files: &mut Files, copies: usize) {
    let originals = files.iter().filter(|(path, _)| ARCADE.iter().any(|it| path.starts_with(it)));
    let originals: Vec<_> =
        originals.map(|(path, bytes)| (path.display().to_string(), text(bytes))).collect();
    let mut renamed: Vec<_> = originals.iter().flat_map(|(_, code)| pooled_types(code)).collect();
    renamed.push("arcade");

    for copy in 0..copies {
        let rename_word = |piece: &str| {
            let (word, rest) = piece.split_at(piece.trim_end_matches(|it| !is_in_word(it)).len());
            if renamed.contains(&word) { format!("{word}{copy}{rest}") } else { piece.to_owned() }
        };
        let rename = |text: &str| -> String {
            text.split_inclusive(|letter| !is_in_word(letter)).map(rename_word).collect()
        };
        for (path, code) in &originals {
            files.insert(rename(path).into(), rename(code).into());
        }
        let call = |call| format!("if std::hint::black_box(false) {{ arcade{copy}::{call} }}");
        insert(files, "mod arcade;", &format!("mod arcade{copy};"));
        insert(files, "fn update(world: &mut World) {", &call("update(world)"));
        insert(files, "canvas: &mut Canvas) {", &call("draw(world, canvas)"));
    }
    // A version of its own gives it an incremental cache of its own.
    let manifest = files.get_mut(Path::new("gameplay/Cargo.toml")).unwrap();
    let version = format!("\nversion = \"1.0.{copies}\"");
    *manifest = text(manifest).replace("\nversion.workspace = true", &version).into();
}

fn pooled_types(code: &str) -> impl Iterator<Item = &str> {
    code.split("#[derive(").skip(1).filter_map(|rest| {
        let (derives, rest) = rest.split_once(")]")?;
        let name = rest.split_once("struct ")?.1.split(|letter| !is_in_word(letter)).next();
        let kinds = ["Component", "Resource", "Tuning", "Effect", "Persistent"];
        name.filter(|_| kinds.iter().any(|kind| derives.contains(kind)))
    })
}

/// Puts `more` after `anchor`, in gameplay's root file.
fn insert(files: &mut Files, anchor: &str, more: &str) {
    let bytes = files.get_mut(Path::new("gameplay/src/lib.rs")).unwrap();
    assert!(text(bytes).contains(anchor), "lib.rs has no {anchor:?}");
    *bytes = text(bytes).replacen(anchor, &format!("{anchor}\n{more}"), 1).into();
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
