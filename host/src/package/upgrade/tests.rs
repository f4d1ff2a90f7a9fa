use std::collections::BTreeMap;

use tempfile::TempDir;

use super::*;
use crate::package::put;

const OLD: &str = r#"[workspace]
members = ["host/api", "gameplay"]

[workspace.dependencies]
glam = { version = "0.34", default-features = false, features = ["libm"] }
serde = "1"
strsim = "0.11"

[profile.dev]
opt-level = 1
lto = "off"
"#;

const NEW: &str = r#"[workspace]
members = ["host/api", "host/new", "gameplay"]

[workspace.dependencies]
glam = { version = "0.35", default-features = false, features = ["libm", "scalar"] }
serde = "1"
strsim = "0.12"
log = { version = "0.4", default-features = false, features = ["kv"] }
libm = "0.2"

[profile.dev]
opt-level = 2
lto = "off"
"#;

const FILES: [&str; 6] = [
    "docs/changed.md",
    "docs/plain.md",
    "host/api/src/changed.rs",
    "host/api/src/plain.rs",
    "shaders/changed.frag",
    "shaders/plain.frag",
];

fn release(number: &str, manifest: &str, only: &str) -> Release {
    let names = FILES.into_iter().chain([NUMBER, only]);
    let files = names.map(|name| (name.to_owned(), format!("{number}\n").into())).collect();
    Release { files, manifest: manifest.parse().unwrap() }
}

fn new() -> Release {
    release("2", NEW, "host/api/src/part.rs")
}

fn old_project(line_end: &str) -> TempDir {
    let (root, old) = (tempfile::tempdir().unwrap(), release("1", OLD, "host/api/src/part/mod.rs"));
    let texts = old.files.keys().map(|name| (name.as_str(), "1\n".to_owned()));
    for (name, text) in texts.chain([(RECORD, old.record()), ("Cargo.toml", OLD.to_owned())]) {
        put(&root.path().join(name), text.replace('\n', line_end)).unwrap();
    }
    root
}

fn contents(root: &Path) -> BTreeMap<String, String> {
    let names = files::list(root, &["."]).unwrap();
    let text = |name| fs::read_to_string(root.join(name)).unwrap();
    names.iter().map(|name| (name[2..].to_owned(), text(name))).collect()
}

#[test]
fn an_untouched_project_becomes_the_release_whatever_its_line_ends() {
    for line_end in ["\n", "\r\n"] {
        let root = old_project(line_end);
        assert!(apply(root.path(), &new(), false).unwrap());
        let mut found = contents(root.path());
        assert_eq!(found.remove("Cargo.toml").unwrap(), NEW.replace('\n', line_end));
        assert_eq!(found.remove(RECORD).unwrap(), new().record());
        assert!(found.keys().eq(new().files.keys()) && found.values().all(|it| it == "2\n"));
        assert!(!root.path().join("host/api/src/part").exists());
        assert!(!apply(root.path(), &new(), false).unwrap());
    }
}

#[test]
fn nothing_of_the_users_is_lost_though_it_stops_half_way() {
    let folder = old_project("\n");
    let root = folder.path();
    let aside = ["docs/changed.md", "host/api/src/added.rs", "host/api/src/changed.rs"];
    let left = ["docs/added.md", "host/tool/lib.rs", "shaders/added.frag", "shaders/changed.frag"];
    aside.iter().chain(&left).for_each(|name| put(&root.join(name), name).unwrap());
    let obstacle = root.join("host/api/src/part.rs");
    fs::create_dir(&obstacle).unwrap();
    assert!(apply(root, &new(), false).is_err());
    assert_eq!(contents(root)[NUMBER], "1\n");

    fs::remove_dir(obstacle).unwrap();
    put(&root.join(aside[0]), "again").unwrap();
    assert!(apply(root, &new(), false).unwrap());
    let found = contents(root);
    assert!(left.iter().all(|name| found[*name] == *name));
    assert!(aside.iter().all(|name| found[&format!("before-upgrade-1/{name}")] == *name));
    assert_eq!(found["before-upgrade-2/docs/changed.md"], "again");
    assert_eq!(found.keys().filter(|name| name.starts_with("before")).count(), 4);
    assert!(new().files.keys().all(|name| found[name] == "2\n" || left.contains(&name.as_str())));
}

#[test]
fn the_manifest_keeps_what_the_user_added_changed_and_removed() {
    let theirs = r#"[workspace]
members = ["host/api", "gameplay", "tool"] # mine

[workspace.dependencies]
# For the map.
glam = { version = "0.34", default-features = false, features = ["libm", "serde"] }
strsim = "0.11" # fuzzy
log = "0.4"
rand = "0.9"

[profile.dev]
opt-level = 3

[profile.small]
inherits = "release"
"#;
    let root = old_project("\n");
    put(&root.path().join("Cargo.toml"), theirs).unwrap();
    apply(root.path(), &new(), false).unwrap();
    let expected = [
        (r#""tool"]"#, r#""tool", "host/new"]"#),
        ("0.34", "0.35"),
        (r#""serde"]"#, r#""serde", "scalar"]"#),
        ("0.11", "0.12"),
        (r#""0.4""#, r#"{ version = "0.4", features = ["kv"] }"#),
        ("\"0.9\"\n", "\"0.9\"\nserde = \"1\"\nlibm = \"0.2\"\n"),
    ];
    let expected = expected.iter().fold(theirs.to_owned(), |text, it| text.replace(it.0, it.1));
    assert_eq!(contents(root.path())["Cargo.toml"], expected);
}

#[test]
fn a_newer_project_a_bad_manifest_and_a_link_are_refused_untouched() {
    let refuses = |root: &Path, outcome: &dyn Fn() -> anyhow::Result<()>, expected: &str| {
        let before = contents(root);
        let error = format!("{:#}", outcome().unwrap_err());
        assert!(error.contains(expected) && contents(root) == before, "{error}");
    };
    let root = old_project("\n");
    let root = root.path();
    let upgraded = || apply(root, &new(), false).map(drop);
    #[cfg(unix)]
    {
        fs::rename(root.join("docs"), root.join("shared")).unwrap();
        std::os::unix::fs::symlink("shared", root.join("docs")).unwrap();
        refuses(root, &upgraded, "docs is a link");
        fs::remove_file(root.join("docs")).unwrap();
    }
    put(&root.join("Cargo.toml"), "[workspace").unwrap();
    refuses(root, &upgraded, "Cargo.toml");
    put(&root.join(NUMBER), "1000\r\n").unwrap();
    refuses(root, &|| upgrade(root), "install the newer one");
}

#[test]
fn a_projects_manual_has_no_dead_link() {
    let release = Release::read(&Checkout::open().unwrap().root, false).unwrap();
    for (page, text) in
        release.files.iter().filter(|(name, _)| name.starts_with("docs/") && name.ends_with(".md"))
    {
        for link in String::from_utf8_lossy(text).split("](").skip(1) {
            let file = link.split([')', '#']).next().unwrap();
            let name = file.strip_prefix("../").map_or(format!("docs/{file}"), str::to_owned);
            let is_there = release.files.contains_key(&name);
            assert!(is_there || file.is_empty() || file.contains("://"), "{page}: {file}");
        }
    }
}
