//! Rules about the repository's own files.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use hotshot_world::{Disk, Files};

use crate::harness::repository;

/// Takes one path from the front of `text`, and gives each that it stands for: `a::{b, c::d}` is two.
fn paths(text: &mut &str, mut path: Vec<String>, found: &mut Vec<Vec<String>>) {
    *text = text.trim_start();
    if text.starts_with('{') {
        while let Some(rest) = text.trim_start().strip_prefix(['{', ',']) {
            *text = rest;
            paths(text, path.clone(), found);
        }
        *text = text.split_once('}').map_or("", |(_, rest)| rest);
        return;
    }
    let name;
    (name, *text) =
        text.split_at(text.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap());
    match name {
        "crate" => path.clear(),
        "super" => drop(path.pop()),
        _ => path.push(name.to_owned()),
    }
    match text.strip_prefix("::") {
        Some(rest) => {
            *text = rest;
            paths(text, path, found);
        }
        None => found.push(path),
    }
}

/// Which module names which of its siblings, itself or through a child, outside tests and comments.
fn imports(sources: &Path) -> BTreeSet<(String, String)> {
    let mut imports = BTreeSet::new();
    for file in Disk::new(sources.parent().unwrap()).list("src") {
        let name = file.with_extension("");
        let names = name.iter().skip(1).map(|it| it.display().to_string());
        let module: Vec<_> = names.filter(|it| it != "mod" && it != "lib").collect();
        if file.extension() != Some("rs".as_ref()) || module.iter().any(|it| it.contains("test")) {
            continue;
        }
        let text = fs::read_to_string(sources.with_file_name(&file)).unwrap();
        let lines = text.split("\nmod tests {").next().unwrap().lines();
        let code: String =
            lines.map(|line| line.split("//").next().unwrap().to_owned() + "\n").collect();
        let (mut rest, mut found) = (code.as_str(), Vec::new());
        while let Some(start) = ["crate::", "super::"].iter().filter_map(|it| rest.find(it)).min() {
            rest = &rest[start..];
            paths(&mut rest, module.clone(), &mut found);
        }
        for path in found {
            if let Some(fork) = module.iter().zip(&path).position(|(ours, theirs)| ours != theirs) {
                imports.insert((module[..=fork].join("/"), path[..=fork].join("/")));
            }
        }
    }
    imports
}

#[test]
fn no_folder_imports_itself_by_way_of_another_module() {
    let crates = fs::read_dir(repository().join("host")).unwrap().map(|it| it.unwrap().path());
    let crates = crates.chain(["host", "gameplay"].map(|it| repository().join(it)));
    let mut circles = Vec::new();
    for sources in crates.map(|it| it.join("src")).filter(|it| it.is_dir()) {
        let imports = imports(&sources);
        let mut walks: Vec<_> = imports.iter().map(|(from, to)| vec![from, to]).collect();
        walks.retain(|walk| sources.join(walk[0]).is_dir());
        let mut seen = BTreeSet::new();
        while let Some(walk) = walks.pop() {
            let last = walk[walk.len() - 1];
            if seen.insert((walk[0], last)) {
                circles
                    .extend((last == walk[0]).then(|| format!("{}: {walk:?}", sources.display())));
                let onward = imports.iter().filter(|(from, _)| from == last);
                walks.extend(onward.map(|(_, to)| [&walk[..], &[to]].concat()));
            }
        }
    }
    assert!(circles.is_empty(), "{}", circles.join("\n"));
}

#[test]
fn no_host_key_lies_between_a_players_keys() {
    const ROWS: [&str; 3] = [
        "Tab Q W E R T Y U I O P BracketLeft BracketRight Backslash",
        "CapsLock A S D F G H J K L Semicolon Quote Enter",
        "ShiftLeft Z X C V B N M Comma Period Slash ShiftRight",
    ];
    for game in ["", "host/templates/blank", "host/templates/platformer", "host/templates/rpg"] {
        let text = fs::read_to_string(repository().join(game).join("assets/keys.toml")).unwrap();
        let file: toml_edit::DocumentMut = text.parse().unwrap();
        let has = |table: &toml_edit::Item, key: &str| {
            let lists = table.as_table().unwrap().iter().flat_map(|it| it.1.as_array());
            lists.flatten().any(|it| it.as_str() == Some(key))
        };
        for (player, table) in file.iter().filter(|(name, _)| *name != "host") {
            for row in ROWS.map(|row| Vec::from_iter(row.split(' '))) {
                let others = |key: &&&str| !has(table, key);
                let inside = Vec::from_iter(row.iter().skip_while(others));
                let mut inside = inside.into_iter().rev().skip_while(others);
                assert_eq!(inside.find(|key| has(&file["host"], key)), None, "{game} [{player}]");
            }
        }
    }
}
