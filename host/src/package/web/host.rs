//! Builds the host for a browser, with the decoders that a game needs and no others.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};
use hotshot_sound::Audio;
use hotshot_world::folder::has_extension;
use hotshot_world::levels;
use hotshot_world::text::{Font, Fonts};

use super::site::digest;
use crate::build::web;
use crate::package::checkout::Checkout;
use crate::package::{cargo, files, read};

/// Each feature, and whether a file with this name and these bytes needs it. A decoder goes by what
/// is in a file, whatever it is called.
type Need = (&'static str, fn(&Path, &[u8]) -> bool);
const FEATURES: &[Need] = &[
    ("hotshot-render/jpeg", |_, it| it.starts_with(b"\xff\xd8\xff")),
    ("hotshot-sound/wav", |_, it| it.starts_with(b"RIFF") || it.starts_with(b"FORM")),
    ("hotshot-sound/flac", |file, it| is_unmarked(file, it) || has_stream(it, b"\x7fFLAC")),
    ("hotshot-sound/vorbis", |_, it| has_stream(it, b"\x01vorbis")),
    ("hotshot-sound/opus", |_, it| has_stream(it, b"OpusHead")),
    ("hotshot-sound/mp3", |file, it| is_unmarked(file, it) && !it.starts_with(b"fLaC")),
    ("hotshot-world/aseprite", |file, _| has_extension(file, &["aseprite", "ase"])),
    ("hotshot-world/dictionary", |file, bytes| {
        let font = Fonts::name_of(file).and_then(|_| Font::open(bytes.to_owned()).ok());
        // A letter of Thai, of Lao, of Khmer and of Burmese.
        font.is_some_and(|font| "\u{e01}\u{e81}\u{1780}\u{1000}".chars().any(|it| font.has(it)))
    }),
    ("hotshot-world/ldtk", |file, _| has_extension(file, &["ldtk"])),
    ("hotshot-world/tiled", |file, _| {
        file.starts_with(levels::MAPS) && has_extension(file, &["tmx", "tmj", "json"])
    }),
];

/// The host's files, by name, and the workspace that they were built in.
pub struct WebHost {
    pub files: BTreeMap<String, Vec<u8>>,
    pub sources: PathBuf,
}

impl WebHost {
    /// A project with the host's sources gets that host, since they may have been edited too.
    /// Without a game's files, it can read any.
    pub fn build(root: &Path, game: Option<&BTreeMap<String, Vec<u8>>>) -> anyhow::Result<Self> {
        let has_own = root.join("host/web/Cargo.toml").is_file();
        let sources = if has_own { root.to_owned() } else { Checkout::lasting()? };
        let features: BTreeSet<_> = match game {
            Some(game) => game.iter().flat_map(|(name, bytes)| needs(name, bytes)).collect(),
            None => FEATURES.iter().map(|(feature, _)| *feature).collect(),
        };
        let features = format!("--features={}", Vec::from_iter(features).join(","));
        let mut options = vec!["--profile=web", &features];
        // Gameplay is built for speed, and the host for size, unless cargo has been told otherwise.
        if std::env::var_os("CARGO_PROFILE_WEB_OPT_LEVEL").is_none() {
            options.push("--config=profile.web.opt-level='s'");
        }
        let module = cargo::build_module(&sources, "hotshot-web", &options, &web::for_host())?;

        let bound = module.with_file_name(format!("bound-{}", digest(&read(&module)?)));
        if !bound.is_dir() {
            let tool = cargo::build_program(
                &sources,
                "hotshot-bind",
                &["--profile=tool", "--features=tool"],
            )?;
            let made = tempfile::tempdir_in(module.with_file_name(""))?;
            let run = Command::new(tool).arg(&module).arg(made.path()).output();
            let run = run.context("cannot run wasm-bindgen's step")?;
            ensure!(run.status.success(), "wasm-bindgen: {}", String::from_utf8_lossy(&run.stderr));
            // Another run may have been quicker, with the same outcome.
            std::fs::rename(made.path(), &bound).ok();
        }
        let mut files = BTreeMap::new();
        for folder in [bound, sources.join("host/web/page")] {
            for name in files::list(&folder, &["."])? {
                files.insert(name.trim_start_matches("./").to_owned(), read(&folder.join(name))?);
            }
        }
        Ok(Self { files, sources })
    }
}

fn needs(name: &str, bytes: &[u8]) -> Vec<&'static str> {
    FEATURES.iter().filter(|(_, needs)| needs(name.as_ref(), bytes)).map(|it| it.0).collect()
}

/// An MP3 starts with anything, and so does a FLAC with that kind of tag in front.
fn is_unmarked(file: &Path, bytes: &[u8]) -> bool {
    Audio::plays(file) && ![b"RIFF", b"FORM", b"OggS"].iter().any(|it| bytes.starts_with(*it))
}

fn has_stream(bytes: &[u8], mark: &[u8]) -> bool {
    bytes.starts_with(b"OggS") && bytes.windows(mark.len()).any(|it| it == mark)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_gets_the_decoders_of_its_files_whatever_they_are_called() {
        let needs = |bytes: &[u8]| {
            needs("assets/sounds/a.wav", bytes).join(" ").replace("hotshot-sound/", "")
        };
        assert_eq!(needs(include_bytes!("../../../sound/src/fixtures/tone.ogg")), "vorbis");
        assert_eq!(needs(include_bytes!("../../../sound/src/fixtures/tone.opus")), "opus");
        assert_eq!(needs(include_bytes!("../../../sound/src/fixtures/tone.flac")), "flac");
        assert_eq!(needs(include_bytes!("../../../sound/src/fixtures/split.mp3")), "flac mp3");
        assert_eq!(super::needs("assets/sounds/notes.txt", b"text"), [""; 0]);
        assert_eq!(super::needs("assets/maps/cave.TMX", b""), ["hotshot-world/tiled"]);
    }
}
