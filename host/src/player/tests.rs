use std::fs;
use std::path::{Path, PathBuf};

use hotshot_api::{Input, Score};
use tempfile::TempDir;
use winit::keyboard::KeyCode;

use super::input::Overrides;
use super::*;

/// A project and a player's two folders, side by side.
struct Home(TempDir);

impl Home {
    fn new() -> Self {
        let home = Self(tempfile::tempdir().unwrap());
        home.write(Profile::DEFAULTS_FILE, "volume = 0.8\nshake = true\nquality = 2");
        home
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.path().join(file)
    }

    fn write(&self, file: &str, text: &str) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), text).unwrap();
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    fn open(&self) -> (Profile, Vec<String>) {
        let folders = Folders { config: self.path("config"), data: self.path("data") };
        let mut profile = Profile::open(self.0.path(), Some(folders), None);
        let messages = profile.take_messages();
        (profile, messages)
    }

    fn open_cleanly(&self) -> Profile {
        let (profile, messages) = self.open();
        assert_eq!(messages, [""; 0]);
        profile
    }
}

fn score(points: u64) -> Score {
    Score { points, wave: 1, ticks: 60 }
}

fn input(profile: &Profile) -> Input {
    let mut input = Input::default();
    profile.fill(&mut input);
    input
}

fn points(profile: &Profile) -> [u64; 10] {
    input(profile).scores.map(|score| score.points)
}

#[test]
fn the_projects_own_defaults_load() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut profile = Profile::open(&root, None, None);
    assert_eq!(
        profile.take_messages(),
        ["options and scores will not be kept: there is no home folder"]
    );
    assert!(profile.setting("volume").is_some());
}

#[test]
fn nothing_is_written_without_a_change() {
    let home = Home::new();
    let mut profile = home.open_cleanly();
    profile.set("shake".into(), 1.0);
    profile.set_overrides(&Overrides::new());
    profile.add_score(score(0));
    assert!(!home.path("config").exists() && !home.path("data").exists());
}

#[test]
fn changes_are_kept_and_the_rest_follows_the_defaults() {
    let home = Home::new();
    let mut profile = home.open_cleanly();
    let overrides = Overrides::from([("fire".to_owned(), vec![KeyCode::KeyF.into()])]);
    profile.set("volume".into(), 1e-7);
    profile.set("my \"own\"".into(), f32::MAX);
    profile.set_overrides(&overrides);
    profile.add_score(score(u64::MAX));
    home.write(Profile::DEFAULTS_FILE, "volume = 0.5\nshake = false");

    let profile = home.open_cleanly();
    let settings = ["volume", "shake", "my \"own\""].map(|name| input(&profile).setting(name));
    assert_eq!(settings, [1e-7, 0.0, f32::MAX].map(Some));
    assert_eq!(profile.overrides(), &overrides);
    assert_eq!(points(&profile)[0], i64::MAX as u64);
}

#[test]
fn version_1_files_open() {
    let home = Home::new();
    home.write("config/options.toml", include_str!("fixtures/options-1.toml"));
    home.write("data/scores.toml", include_str!("fixtures/scores-1.toml"));
    let profile = home.open_cleanly();
    assert_eq!([profile.setting("volume"), profile.setting("shake")], [Some(0.35), Some(0.0)]);
    let fire = profile.overrides()["fire"].iter().filter_map(|control| control.name());
    assert_eq!(fire.collect::<Vec<_>>(), ["F", "MouseLeft", "RightTrigger"]);
    let scores = [(184_250, 12, 31_740), (900, 1, 2400), (0, 0, 0)];
    let scores = scores.map(|(points, wave, ticks)| Score { points, wave, ticks });
    assert_eq!(input(&profile).scores[..3], scores);
}

#[test]
fn the_ten_best_scores_stay() {
    let mut profile = Profile::open(Home::new().0.path(), None, None);
    [3, 12, 1, 7, 5, 11, 2, 9, 4, 10, 6, 8].into_iter().for_each(|n| profile.add_score(score(n)));
    assert_eq!(points(&profile), [12, 11, 10, 9, 8, 7, 6, 5, 4, 3]);
}

#[test]
fn two_games_keep_each_others_changes() {
    let home = Home::new();
    let games = [(home.open_cleanly(), 0, "volume"), (home.open_cleanly(), 5, "shake")];
    std::thread::scope(|scope| {
        for (mut profile, base, setting) in games {
            scope.spawn(move || {
                (1..=5).for_each(|points| profile.add_score(score(base + points)));
                profile.set(setting.into(), 0.0);
            });
        }
    });
    let profile = home.open_cleanly();
    assert_eq!(points(&profile), [10, 9, 8, 7, 6, 5, 4, 3, 2, 1]);
    assert_eq!([profile.setting("volume"), profile.setting("shake")], [Some(0.0); 2]);
}

#[test]
fn each_damaged_file_is_set_aside_under_a_new_name() {
    let home = Home::new();
    let damaged = ["", "version = 1\n[[scor", "version = 1\n[[scores]]\npoints = -1"];
    for (number, text) in (1..).zip(damaged) {
        home.write("data/scores.toml", text);
        let (mut profile, messages) = home.open();
        let aside = format!("scores.toml.damaged-{number}");
        assert!(matches!(&messages[..], [message] if message.ends_with(&aside)), "{messages:?}");
        profile.add_score(score(5));
        assert_eq!(home.read(&format!("data/{aside}")), text);
    }
    assert_eq!(home.read("data/scores.toml.damaged-1"), "");
}

#[test]
fn a_file_damaged_during_play_is_rebuilt_from_memory() {
    let home = Home::new();
    let mut profile = home.open_cleanly();
    profile.add_score(score(5));
    home.write("data/scores.toml", "?");
    profile.add_score(score(6));
    assert_eq!(profile.take_messages().len(), 1);
    assert_eq!(home.read("data/scores.toml.damaged-1"), "?");
    assert_eq!(points(&home.open_cleanly())[..3], [6, 5, 0]);
}

#[test]
fn a_newer_file_is_left_untouched() {
    let home = Home::new();
    home.write("config/options.toml", "version = 2\nanything = 1");
    let (mut profile, messages) = home.open();
    assert!(messages[0].contains("format 2, and this one knows 1"), "{messages:?}");
    profile.set("volume".into(), 0.1);
    assert_eq!(profile.setting("volume"), Some(0.1));
    assert_eq!(home.read("config/options.toml"), "version = 2\nanything = 1");
}

#[test]
fn a_folder_that_cannot_be_written_is_one_message_and_is_tried_again() {
    let home = Home::new();
    let mut profile = home.open_cleanly();
    home.write("data", "a file in the folder's place");
    profile.add_score(score(1));
    profile.add_score(score(2));
    assert_eq!(profile.take_messages().len(), 1);
    fs::remove_file(home.path("data")).unwrap();
    home.open_cleanly().add_score(score(3));
    profile.add_score(score(4));
    assert_eq!(points(&home.open_cleanly())[..5], [4, 3, 2, 1, 0]);
}

#[test]
fn bad_settings_are_refused() {
    let home = Home::new();
    let mut profile = home.open_cleanly();
    home.write(Profile::DEFAULTS_FILE, "shake = false\nvolume = \"loud\"");
    assert_eq!(
        profile.reload_defaults(home.0.path()).unwrap_err().to_string(),
        "assets/settings.toml:2: `volume` must be a number, true or false"
    );
    profile.set("volume".into(), f32::NAN);
    assert_eq!([profile.setting("volume"), profile.setting("shake")], [Some(0.8), Some(1.0)]);
    (0..14).for_each(|number| profile.set(format!("s{number}").as_str().into(), 1.0));
    assert_eq!(profile.take_messages()[1], "cannot add `s13`: the limit is 16 settings");
}
