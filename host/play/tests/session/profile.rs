//! Options, bindings and scores.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use hotshot_api::{Request, Score};
use hotshot_play::input::KeyCode;
use hotshot_play::{OPTIONS_FILE, Profile, SCORES_FILE};
use hotshot_world::Files;

use crate::{Build, Game, Home};

fn start(home: &Arc<Home>) -> Game {
    Game::start(home, &Build::without("Best"))
}

fn score(points: u64) -> Request {
    Request::Score(Score { points, wave: 1, ticks: 60 })
}

fn points(game: &mut Game) -> [u64; 10] {
    game.session.player.gather().scores.map(|score| score.points)
}

fn settings<const N: usize>(game: &Game, names: [&str; N]) -> [f32; N] {
    names.map(|name| game.session.player.profile.setting(name).unwrap())
}

fn rebind(game: &mut Game, action: &str, key: KeyCode) {
    game.ask(&[Request::Rebind(action.into())]);
    game.session.player.controls.change(key.into(), 1.0);
    game.wait();
}

#[test]
fn nothing_is_written_without_a_change() {
    let home = Arc::<Home>::default();
    start(&home).ask(&[Request::Set("shake".into(), 1.0), score(0)]);
    assert!(![OPTIONS_FILE, SCORES_FILE].iter().any(|file| home.files.has(file.as_ref())));
}

#[test]
fn changes_are_kept_and_the_rest_follows_the_defaults() {
    let home = Arc::default();
    let mut game = start(&home);
    game.session.set("volume", 1e-7);
    game.ask(&[Request::Set("my \"own\"".into(), f32::MAX), score(u64::MAX)]);
    rebind(&mut game, "fire", KeyCode::KeyF);

    let mut game = start(&home);
    game.files.put(Profile::DEFAULTS_FILE, "volume = 0.5\nshake = false");
    game.session.player.reload(&*game.files, Profile::DEFAULTS_FILE.as_ref()).unwrap().unwrap();
    assert_eq!(settings(&game, ["volume", "shake", "my \"own\""]), [1e-7, 0.0, f32::MAX]);
    assert_eq!(game.session.player.gather().keys("fire"), "F");
    assert_eq!(points(&mut game)[0], i64::MAX as u64);
}

#[test]
fn version_1_files_open() {
    let home = Arc::<Home>::default();
    home.files.put(OPTIONS_FILE, include_str!("fixtures/options-1.toml"));
    home.files.put(SCORES_FILE, include_str!("fixtures/scores-1.toml"));
    let mut game = start(&home);
    assert_eq!((settings(&game, ["volume", "shake"]), game.warnings.len()), ([0.35, 0.0], 0));
    let fire = game.session.player.controls.overrides()["fire"].iter().filter_map(|it| it.name());
    assert_eq!(fire.collect::<Vec<_>>(), ["F", "MouseLeft", "RightTrigger"]);
    let scores = [(184_250, 12, 31_740), (900, 1, 2400), (0, 0, 0)];
    let scores = scores.map(|(points, wave, ticks)| Score { points, wave, ticks });
    assert_eq!(game.session.player.gather().scores[..3], scores);
}

#[test]
fn two_games_keep_each_others_changes_and_the_ten_best_scores() {
    let home = Arc::default();
    let [mut first, mut second] = [start(&home), start(&home)];
    for (own, other) in [(3, 12), (1, 7), (5, 11), (2, 9), (4, 10), (8, 8)] {
        first.ask(&[score(own), Request::Set("volume".into(), 0.0)]);
        second.ask(&[score(other), Request::Set("shake".into(), 0.0)]);
    }
    rebind(&mut first, "fire", KeyCode::KeyF);
    rebind(&mut second, "jump", KeyCode::KeyJ);

    let mut game = start(&home);
    assert_eq!(points(&mut game), [12, 11, 10, 9, 8, 8, 7, 5, 4, 3]);
    assert_eq!(settings(&game, ["volume", "shake"]), [0.0; 2]);
    assert_eq!(
        ["fire", "jump"].map(|it| game.session.player.gather().keys(it).to_owned()),
        ["F", "J"]
    );
    game.ask(&[Request::ResetBindings]);
    assert_eq!(start(&home).session.player.gather().keys("jump"), "W");
}

#[test]
fn a_damaged_file_is_set_aside_and_one_damaged_in_play_is_rebuilt() {
    let home = Arc::<Home>::default();
    for text in ["", "version = 1\n[[scor", "version = 1\n[[scores]]\npoints = -1"] {
        home.files.put(SCORES_FILE, text);
        let mut game = start(&home);
        assert!(matches!(&game.warnings[..], [only] if only.ends_with("set aside as aside")));
        game.ask(&[score(5)]);
        assert_eq!(home.text("aside"), text);
        home.files.put(SCORES_FILE, "?");
        game.ask(&[score(6)]);
        assert_eq!((home.text("aside"), game.warnings.len()), ("?".to_owned(), 2));
        assert_eq!(points(&mut start(&home))[..3], [6, 5, 0]);
    }
}

#[test]
fn a_newer_file_is_left_untouched() {
    let home = Arc::<Home>::default();
    home.files.put(OPTIONS_FILE, "version = 2\nanything = 1");
    let mut game = start(&home);
    assert!(game.warnings[0].contains("format 2, and this one knows 1"), "{:?}", game.warnings);
    game.ask(&[Request::Set("volume".into(), 0.1)]);
    assert_eq!(settings(&game, ["volume"]), [0.1]);
    assert_eq!(home.text(OPTIONS_FILE), "version = 2\nanything = 1");
}

#[test]
fn a_file_that_cannot_be_written_is_one_message_and_is_tried_again() {
    let home = Arc::<Home>::default();
    let mut game = start(&home);
    home.is_full.store(true, Ordering::Relaxed);
    game.ask(&[score(1), score(2)]);
    assert_eq!(game.warnings.len(), 1);
    home.is_full.store(false, Ordering::Relaxed);
    start(&home).ask(&[score(3)]);
    game.wait();
    assert_eq!(points(&mut start(&home))[..4], [3, 2, 1, 0]);
}

#[test]
fn bad_settings_are_refused() {
    let mut game = start(&Arc::default());
    game.files.put(Profile::DEFAULTS_FILE, "shake = false\nvolume = \"loud\"");
    assert_eq!(
        game.session.player.profile.reload_defaults(&*game.files).unwrap_err().to_string(),
        "assets/settings.toml:2: `volume` must be a number, true or false"
    );
    game.session.set("volume", f32::NAN);
    assert_eq!(settings(&game, ["volume", "shake"]), [0.8, 1.0]);
    (0..14).for_each(|number| game.session.set(&format!("s{number}"), 1.0));
    game.wait();
    assert_eq!(game.warnings[1], "cannot add `s13`: the limit is 16 settings");
}
