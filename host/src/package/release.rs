//! What a release puts into a project, and how a later one knows it again.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, ensure};
use toml_edit::{DocumentMut, Item, TableLike};

use super::{files, manifest, read};

/// Holds the number of the release that the api crate is of. Releases 1 and 2 have none.
pub const NUMBER: &str = "host/api/release.txt";
/// Holds a project's [`Written`].
pub const RECORD: &str = "host/written.txt";

/// What gameplay and its tests use of the host.
pub const CRATES: &[&str] = &["host/api", "host/world"];

/// How the names begin of the files that serve only Hotshot's own repository.
const NOT_FOR_PROJECTS: &[&str] = &[
    "docs/architecture.",
    "docs/contributing.",
    "docs/live-edit.",
    "docs/performance.",
    "docs/saves.svg",
    "docs/screenshot.",
    "host/examples/physics/",
    "host/world/tests/",
];

/// The part of a project that is Hotshot's and not the game's.
pub struct Release {
    pub files: BTreeMap<String, Vec<u8>>,
    pub manifest: DocumentMut,
}

impl Release {
    /// Reads it from a checkout: all of the host, or what `new` copies.
    pub fn read(checkout: &Path, whole_host: bool) -> anyhow::Result<Self> {
        let mut names = files::list(checkout, &parts(whole_host))?;
        let mut manifest = manifest::parse(&read(&checkout.join("Cargo.toml"))?)?;
        if !whole_host {
            names.retain(|name| !NOT_FOR_PROJECTS.iter().any(|start| name.starts_with(start)));
            manifest::keep_only(&mut manifest, CRATES)?;
        }
        let load = |name: &String| Ok((name.clone(), read(&checkout.join(name))?));
        Ok(Self { files: names.iter().map(load).collect::<anyhow::Result<_>>()?, manifest })
    }

    /// The text of a [`RECORD`].
    pub fn record(&self) -> String {
        let mut hashes = self.files.iter().map(|(name, contents)| hash(name, contents)).collect();
        hash_values("", self.manifest.as_table(), &mut hashes);
        let hashes = Vec::from_iter(hashes.iter().map(|hash| format!("{hash:08x}")));
        let lines: String = hashes.chunks(11).map(|line| line.join(" ") + "\n").collect();
        format!("# What Hotshot wrote here. By it, `hotshot upgrade` knows your changes.\n{lines}")
    }
}

/// The folders that a release fills.
pub fn parts(whole_host: bool) -> Vec<&'static str> {
    [if whole_host { &["host"] } else { CRATES }, &["docs", "shaders"]].concat()
}

/// A hash of each file, and of each value in the manifest, that Hotshot wrote into a project.
pub struct Written(BTreeSet<u32>);

impl Written {
    pub fn read(project: &Path) -> Self {
        let record = std::fs::read_to_string(project.join(RECORD));
        let record = record.as_deref().unwrap_or(include_str!("written-by-1-and-2.txt"));
        let words = record.split_whitespace();
        Self(words.filter_map(|word| u32::from_str_radix(word, 16).ok()).collect())
    }

    pub fn has_file(&self, name: &str, contents: &[u8]) -> bool {
        self.0.contains(&hash(name, contents))
    }

    /// `path` is its keys, each after a dot.
    pub fn has_value(&self, path: &str, value: &Item) -> bool {
        self.has_file(path, manifest::bare(value).as_bytes())
    }
}

/// Git may have changed the line ends.
pub fn without_returns(contents: &[u8]) -> Vec<u8> {
    contents.iter().copied().filter(|byte| *byte != b'\r').collect()
}

fn hash(name: &str, contents: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(&[name.as_bytes(), &[0], &without_returns(contents)].concat());
    crc.sum()
}

fn hash_values(path: &str, table: &dyn TableLike, hashes: &mut BTreeSet<u32>) {
    for (key, item) in table.iter() {
        let path = format!("{path}.{key}");
        hashes.insert(hash(&path, manifest::bare(item).as_bytes()));
        item.as_table_like().inspect(|table| hash_values(&path, *table, hashes));
    }
}

/// Whether a project's api crate is of an earlier release than this program. One of a later release
/// is an error.
pub fn is_behind(project: &Path) -> anyhow::Result<bool> {
    let ours: u32 = include_str!("../../api/release.txt").trim().parse()?;
    let file = project.join(NUMBER);
    if !file.exists() {
        return Ok(project.join("host/api").is_dir());
    }
    let theirs = String::from_utf8_lossy(&read(&file)?).trim().parse::<u32>();
    let theirs = theirs.with_context(|| format!("{} should hold a number", file.display()))?;
    ensure!(
        theirs <= ours,
        "{} is of Hotshot's release {theirs}, and this is release {ours}; install the newer one",
        project.display()
    );
    Ok(theirs < ours)
}

/// Refuses a project of another release, whose gameplay this host could build but not run.
pub fn check_release(project: &Path) -> anyhow::Result<()> {
    let shown = project.display();
    ensure!(!is_behind(project)?, "{shown} is of an earlier release; run `hotshot upgrade` in it");
    Ok(())
}
