//! Makes a large gameplay crate out of the real one.

use std::path::{Path, PathBuf};

use crate::scratch::Files;

const ARCADE: &str = "gameplay/src/arcade";

/// Adds copies of `arcade/`, each with pooled types of its own.
pub fn add(files: &mut Files, copies: usize) {
    let arcade: Vec<(PathBuf, String)> = files
        .iter()
        .filter_map(|(path, bytes)| Some((path.strip_prefix(ARCADE).ok()?.to_owned(), text(bytes))))
        .collect();
    let mut renamed: Vec<_> = arcade.iter().flat_map(|(_, code)| pooled_types(code)).collect();
    renamed.push("arcade");

    for copy in 0..copies {
        for (path, code) in &arcade {
            let words = code.split_inclusive(|letter| !is_in_word(letter)).map(|piece| {
                let (word, rest) =
                    piece.split_at(piece.trim_end_matches(|it| !is_in_word(it)).len());
                if renamed.contains(&word) {
                    format!("{word}{copy}{rest}")
                } else {
                    piece.to_owned()
                }
            });
            let path = Path::new(&format!("{ARCADE}{copy}")).join(path);
            files.insert(path, words.collect::<String>().into());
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
