//! A copy of the project that a test may edit.
//!
//! There is one, at a fixed path, and tests take turns with it. That way they share one build
//! folder and its incremental cache, and each starts in about a second.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use crate::{Host, profile_folder};

/// The name of gameplay's library on this system.
pub const LIBRARY: &str = cfg_select! {
    windows => "gameplay.dll",
    target_os = "macos" => "libgameplay.dylib",
    _ => "libgameplay.so",
};

pub struct Scratch {
    pub root: PathBuf,
    _turn: File,
}

/// The real project.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// The cargo that runs the tests.
pub fn cargo() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()))
}

/// The real gameplay library, for tests that edit no code.
pub fn prebuilt_library() -> &'static Path {
    static LIBRARY: OnceLock<PathBuf> = OnceLock::new();
    LIBRARY.get_or_init(|| Scratch::game().build("game"))
}

fn shared_folder() -> PathBuf {
    profile_folder().with_file_name("tmp").join("e2e")
}

pub(crate) type Files = BTreeMap<PathBuf, Vec<u8>>;

impl Scratch {
    /// The real game.
    pub fn game() -> Self {
        Self::with(|files| {
            for folder in ["gameplay", "assets"] {
                read_tree(&repository().join(folder), Path::new(folder), files);
            }
        })
    }

    /// The real game, grown by this many copies of `arcade/`. They are compiled, and never run.
    pub fn game_with_copies(copies: usize) -> Self {
        Self::with(|files| {
            for folder in ["gameplay", "assets"] {
                read_tree(&repository().join(folder), Path::new(folder), files);
            }
            crate::copies::add(files, copies);
        })
    }

    /// A tiny game that compiles in a moment, from `probe/`. Its one scene is `probe`.
    pub fn probe() -> Self {
        Self::with(|files| {
            let probe = repository().join("host/tests/e2e/probe");
            read_tree(&probe.join("assets"), Path::new("assets"), files);
            read_tree(&probe.join("lib.rs"), Path::new("gameplay/src/lib.rs"), files);
            for shared in
                ["keys.toml", "settings.toml", "fonts", "sprites/laser.png", "sounds/hit.wav"]
            {
                let path = Path::new("assets").join(shared);
                read_tree(&repository().join(&path), &path, files);
            }
            // A version of its own gives it an incremental cache of its own.
            let manifest = fs::read_to_string(repository().join("gameplay/Cargo.toml")).unwrap();
            files.insert(
                "gameplay/Cargo.toml".into(),
                manifest
                    .replace("version.workspace = true\nedition", "version = \"0.0.0\"\nedition")
                    .into(),
            );
        })
    }

    /// The probe, with a template's code and assets in place of its own.
    pub fn template(name: &str) -> Self {
        let project = Self::probe();
        for data in ["prefabs", "scenes", "tuning"] {
            fs::remove_dir_all(project.root.join("assets").join(data)).unwrap();
        }
        let template = repository().join("host/templates").join(name);
        let mut files = Files::new();
        for part in ["assets", "gameplay/src"] {
            read_tree(&template.join(part), Path::new(part), &mut files);
        }
        files.iter().for_each(|(file, bytes)| project.write(file, bytes));
        project
    }

    /// The project that a release's `hotshot new` made, out of git history. Its game is that of the
    /// folder `template`, or with "" the shooter.
    pub fn released(commit: &str, template: &str) -> Self {
        let game = ["assets", "gameplay"].map(|part| format!("{template}{part}"));
        let archive = Command::new("git")
            .current_dir(repository())
            .args(["archive", commit, ".rustfmt.toml", "Cargo.toml", "Cargo.lock", "LICENSE"])
            .args(["assets/fonts", "docs", "gameplay/clippy.toml", "host/api", "host/world"])
            .arg("shaders")
            .args(game)
            .output();
        let archive = archive.expect("git");
        assert!(
            archive.status.success(),
            "git's history lacks {commit}; run `git fetch --unshallow`"
        );
        let mut files = Files::new();
        for entry in tar::Archive::new(archive.stdout.as_slice()).entries().unwrap() {
            let (mut entry, mut bytes) = (entry.unwrap(), Vec::new());
            if entry.header().entry_type().is_file() {
                entry.read_to_end(&mut bytes).unwrap();
                let path = entry.path().unwrap();
                files.insert(path.strip_prefix(template).unwrap_or(&path).to_owned(), bytes);
            }
        }
        // With a version of their own, cargo never takes other crates in the shared folder for these.
        let manifest = files.get_mut(Path::new("Cargo.toml")).unwrap();
        *manifest = without_host(manifest).replace("\"0.1.0\"", "\"0.1.0-released\"").into();
        let manifest = files.get_mut(Path::new("gameplay/Cargo.toml")).unwrap();
        *manifest = with_line(str::from_utf8(manifest).unwrap(), "name = ", "\"gameplay\"").into();
        Self::at("released project", &files)
    }

    fn with(add_game: impl FnOnce(&mut Files)) -> Self {
        let mut files = Files::new();
        for part in ["host/api", "host/world", "shaders", "Cargo.lock"] {
            read_tree(&repository().join(part), Path::new(part), &mut files);
        }
        let manifest = fs::read(repository().join("Cargo.toml")).unwrap();
        files.insert("Cargo.toml".into(), without_host(&manifest).into());
        add_game(&mut files);
        Self::at("a project", &files)
    }

    /// Waits for its turn, and makes the folder of this name hold exactly these files.
    fn at(name: &str, files: &Files) -> Self {
        let root = shared_folder().join(name);
        fs::create_dir_all(&root).unwrap();
        let turn = File::create(shared_folder().join("turn")).unwrap();
        turn.lock().unwrap();
        // Only files that differ are touched, so that cargo finds the api crate up to date.
        let mut present = Files::new();
        remove_links(&root);
        read_tree(&root, Path::new(""), &mut present);
        present
            .keys()
            .filter(|file| !files.contains_key(*file))
            .for_each(|file| fs::remove_file(root.join(file)).unwrap());
        let scratch = Self { root, _turn: turn };
        for (file, bytes) in files.iter().filter(|(file, bytes)| present.get(*file) != Some(bytes))
        {
            scratch.write(file, bytes);
        }
        scratch
    }

    /// The build folder of every scratch project.
    pub fn target() -> PathBuf {
        shared_folder().join("target")
    }

    /// Of the incremental caches in the shared build folder, the one in use.
    pub fn compilers_cache() -> PathBuf {
        let caches = fs::read_dir(Self::target().join("edit/incremental")).unwrap().flatten();
        caches.max_by_key(|cache| cache.metadata().unwrap().modified().unwrap()).unwrap().path()
    }

    /// A headless, paused, controlled host on this project, once it is ready.
    pub fn play(&self, scene: &str) -> Host {
        let mut host = self.host(&["--headless", "--paused", "--scene", scene]);
        host.event("ready");
        host
    }

    /// A controlled host on this project.
    pub fn host(&self, arguments: &[&str]) -> Host {
        Host::start(&self.root, |command| command.args(arguments))
    }

    pub fn cargo(&self) -> Command {
        let mut cargo = cargo();
        cargo.current_dir(&self.root).env("CARGO_TARGET_DIR", Self::target());
        cargo
    }

    /// Builds the library as someone other than the host would, and keeps it under this name.
    pub fn build(&self, name: &str) -> PathBuf {
        let mut cargo = self.cargo();
        // Cargo must not go by dates here, because two projects take turns in this folder.
        cargo
            .args(["build", "-p", "gameplay"])
            .env("HOTSHOT_BUILD", format!("{:?}", std::time::Instant::now()));
        let output = cargo.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let built = Self::target().join("debug").join(LIBRARY);
        let library = shared_folder().join(name).with_extension(std::env::consts::DLL_EXTENSION);
        hotshot_world::write_atomically(&library, &fs::read(&built).unwrap()).unwrap();
        // Only Windows keeps the symbols apart.
        fs::copy(built.with_extension("pdb"), library.with_extension("pdb")).ok();
        library
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.root.join(file)).unwrap()
    }

    /// The files under a folder, as `read` names them.
    pub fn files_under(&self, folder: &str) -> Vec<String> {
        let mut files = Files::new();
        read_tree(&self.root.join(folder), Path::new(folder), &mut files);
        files
            .keys()
            .map(|file| hotshot_world::folder::with_slashes(file).display().to_string())
            .collect()
    }

    pub fn write(&self, file: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.root.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// Writes a file as a backup restores it, with a date long past.
    pub fn restore(&self, file: &str, contents: impl AsRef<[u8]>) {
        let aside = shared_folder().join("aside");
        fs::write(&aside, contents).unwrap();
        let long_ago = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_000_000_000);
        File::options().write(true).open(&aside).unwrap().set_modified(long_ago).unwrap();
        fs::create_dir_all(self.root.join(file).parent().unwrap()).unwrap();
        fs::rename(aside, self.root.join(file)).unwrap();
    }

    /// Replaces text throughout a file, in one save.
    #[track_caller]
    pub fn edit(&self, file: &str, replacements: &[(&str, &str)]) {
        let mut text = self.read(file);
        for (old, new) in replacements {
            assert!(text.contains(old), "{file} has no {old:?}");
            text = text.replace(old, new);
        }
        self.write(file, text);
    }

    /// Saves the probe's code afresh, with these replacements.
    #[track_caller]
    pub fn save_probe(&self, replacements: &[(&str, &str)]) {
        self.write(Self::CODE, Self::probe_code(replacements));
    }

    #[track_caller]
    pub fn probe_code(replacements: &[(&str, &str)]) -> String {
        replacements.iter().fold(
            include_str!("../../tests/e2e/probe/lib.rs").to_owned(),
            |text, (old, new)| {
                assert!(text.contains(old), "the probe has no {old:?}");
                text.replace(old, new)
            },
        )
    }

    pub const CODE: &str = "gameplay/src/lib.rs";
}

fn without_host(manifest: &[u8]) -> String {
    let manifest = str::from_utf8(manifest).unwrap().split("[profile.dev.package]").next().unwrap();
    let members = r#"["host/api", "host/api/derive", "host/world", "gameplay"]"#;
    with_line(&with_line(manifest, "members = ", members), "default-members = ", "[\"gameplay\"]")
}

/// Gives the first line that has this `start` another end.
fn with_line(text: &str, start: &str, end: &str) -> String {
    let line = text.lines().find(|line| line.starts_with(start)).unwrap();
    text.replacen(line, &format!("{start}{end}"), 1)
}

fn remove_links(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        match entry.path().is_symlink() {
            true => fs::remove_file(entry.path()).unwrap(),
            false => remove_links(&entry.path()),
        }
    }
}

/// Reads a file, or all the files under a folder, into `files` as `name`.
fn read_tree(path: &Path, name: &Path, files: &mut Files) {
    match fs::read_dir(path) {
        Ok(entries) => {
            for entry in entries.map(Result::unwrap).filter(|entry| entry.file_name() != "target") {
                read_tree(&entry.path(), &name.join(entry.file_name()), files);
            }
        }
        Err(_) => drop(files.insert(name.to_owned(), fs::read(path).unwrap())),
    }
}
