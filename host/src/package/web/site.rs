//! The files that a browser is given, and `game.json`, which lists them.
//!
//! All but that and the page are named for what is in them. So no cache can mix two versions, and a
//! live page knows what is new.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hasher};
use std::path::Path;
use std::sync::Arc;

use hotshot_world::{GameFile, Table};
use serde::Serialize;

use super::host::WebHost;
use crate::package::{played_files, read};

pub const MANIFEST: &str = "game.json";
pub const PAGE: &str = "index.html";

/// A larger sound is downloaded by itself, so that the others need not wait for it.
const MUSIC_BYTES: usize = 256 << 10;
/// itch.io takes at most 1,000 files.
const MAX_MUSIC_FILES: usize = 900;

#[derive(Clone, Default, Serialize)]
pub struct Site {
    title: String,
    /// That of the player's files.
    name: String,
    /// The folder of the scripts.
    host: String,
    runtime: Part,
    gameplay: Option<Part>,
    /// What the first frame needs, and the sounds.
    first: Vec<Part>,
    later: Vec<Part>,
    #[serde(skip)]
    scripts: Vec<Part>,
    #[serde(flatten)]
    pub serving: Live,
}

/// What only a served page is told.
#[derive(Clone, Default, Serialize)]
pub struct Live {
    pub live: bool,
    /// Differs after each save.
    pub version: String,
    /// Why the newest code or files are not there.
    pub error: String,
    pub scene: Option<String>,
    /// As text, because JavaScript's numbers are too small.
    pub seed: Option<String>,
}

/// One download: any number of the game's files, end to end.
#[derive(Clone, Default, Serialize)]
struct Part {
    url: String,
    size: usize,
    files: Vec<(String, usize)>,
    #[serde(skip)]
    bytes: Arc<[u8]>,
}

impl Site {
    pub fn new(host: &WebHost) -> Self {
        let all = Vec::from_iter(host.files.values().map(Vec::as_slice)).concat();
        let mut site = Self { host: format!("host-{}", digest(&all)), ..Self::default() };
        for (name, bytes) in &host.files {
            let url = if name == PAGE { name.clone() } else { format!("{}/{name}", site.host) };
            let part = Part::new(url, bytes, Vec::new());
            if name.ends_with(".wasm") { site.runtime = part } else { site.scripts.push(part) }
        }
        site
    }

    pub fn set_gameplay(&mut self, module: &[u8]) {
        self.gameplay =
            Some(Part::new(format!("gameplay-{}.wasm", digest(module)), module, Vec::new()));
    }

    /// Takes the game's files. Live, each is a part of its own, so that a save sends only itself.
    pub fn set_files(&mut self, root: &Path, files: &BTreeMap<String, Vec<u8>>) {
        let table = Table::default();
        files.get(GameFile::FILE).inspect(|text| table.put(GameFile::FILE, text.as_slice()));
        // The page names what is wrong with that file.
        if let Ok(game) = GameFile::read(&table) {
            let folder = root.file_name().unwrap_or_default().to_string_lossy().into_owned();
            self.title = game.name.clone().unwrap_or(GameFile::NAMELESS.to_owned());
            self.name = game.file_name().unwrap_or(folder)
                + &game.id.map(|id| format!("-{id}")).unwrap_or_default();
        }
        let (sounds, others): (Vec<_>, Vec<_>) = files.iter().partition(|(name, _)| is_sound(name));
        let (music, sounds): (Vec<_>, Vec<_>) =
            sounds.into_iter().partition(|it| it.1.len() > MUSIC_BYTES);
        let parts = |files: &[_], most: usize| {
            let each = if self.serving.live { 1 } else { files.len().div_ceil(most).max(1) };
            Vec::from_iter(files.chunks(each).map(Part::of))
        };
        (self.first, self.later) =
            (parts(&others, 1), [parts(&sounds, 1), parts(&music, MAX_MUSIC_FILES)].concat());
    }

    /// Each file's address and contents.
    pub fn files(&self) -> impl Iterator<Item = (&str, Arc<[u8]>)> {
        let manifest = serde_json::to_vec(self).expect("it is only text, numbers and lists");
        self.parts()
            .map(|part| (part.url.as_str(), part.bytes.clone()))
            .chain([(MANIFEST, manifest.into())])
    }

    pub fn get(&self, url: &str) -> Option<Arc<[u8]>> {
        match url {
            MANIFEST => self.files().last().map(|(_, manifest)| manifest),
            _ => self.parts().find(|part| part.url == url).map(|part| part.bytes.clone()),
        }
    }

    fn parts(&self) -> impl Iterator<Item = &Part> {
        let code = self.scripts.iter().chain([&self.runtime]).chain(&self.gameplay);
        code.chain(&self.first).chain(&self.later)
    }
}

impl Part {
    fn new(url: String, bytes: &[u8], files: Vec<(String, usize)>) -> Self {
        Self { url, size: bytes.len(), files, bytes: bytes.into() }
    }

    fn of(files: &[(&String, &Vec<u8>)]) -> Self {
        let bytes = Vec::from_iter(files.iter().map(|(_, bytes)| bytes.as_slice())).concat();
        let files =
            Vec::from_iter(files.iter().map(|(name, bytes)| ((*name).clone(), bytes.len())));
        // itch.io compresses files that end like this.
        let url = format!("{}.pck", digest(format!("{files:?}{}", digest(&bytes)).as_bytes()));
        Self::new(url, &bytes, files)
    }
}

/// What a player needs of the project at `root`. Those that are `known` are not read again.
pub fn game_files(
    root: &Path,
    mut known: BTreeMap<String, Vec<u8>>,
) -> anyhow::Result<BTreeMap<String, Vec<u8>>> {
    let names = played_files(root)?;
    let load = |name: String| {
        let contents = known.remove(&name).map_or_else(|| read(&root.join(&name)), Ok)?;
        Ok((name, contents))
    };
    names.into_iter().map(load).collect()
}

/// Gameplay may read anything else in that folder, and must find it from the first tick.
pub fn is_sound(name: &str) -> bool {
    hotshot_sound::Audio::plays(name.as_ref())
}

pub fn digest(bytes: &[u8]) -> String {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    format!("{:016x}", hasher.finish())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_game_fits_itch_and_no_sound_comes_before_the_first_frame() {
        let host = WebHost { files: [(PAGE.to_owned(), Vec::new())].into(), sources: "".into() };
        let (mut site, mut files) = (Site::new(&host), BTreeMap::new());
        files.extend((0..3000).map(|it| (format!("assets/sprites/{it}.png"), vec![1])));
        files.extend((0..3000).map(|it| (format!("assets/sounds/{it}.wav"), vec![2])));
        files.insert("assets/sounds/theme.ogg".to_owned(), vec![3; MUSIC_BYTES + 1]);
        files.insert("assets/sounds/beats.txt".to_owned(), vec![4]);
        site.set_files(Path::new("game"), &files);
        let counts = |parts: &[Part]| Vec::from_iter(parts.iter().map(|part| part.files.len()));
        assert_eq!((counts(&site.first), counts(&site.later)), (vec![3001], vec![3000, 1]));
    }
}
