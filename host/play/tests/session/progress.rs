//! No way of moving through time, of editing or of playing twice at once costs what was earned.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use hotshot_api::{Data, List, Request};
use hotshot_play::PROGRESS_FILE;
use hotshot_world::{Cue, Loader, Replay, ReplayWriter};
use serde_json::json;

use crate::{Best, Build, Game, Home, stored};

fn earning(ticks: u32) -> (Arc<Home>, Game) {
    let home = Arc::default();
    let mut game = Game::start(&home, &Build::new().earning());
    game.step(ticks);
    (home, game)
}

#[test]
fn it_outlives_scenes_restarts_and_runs() {
    let (home, mut game) = earning(3);
    game.ask(&[Request::Scene("title".into())]);
    game.restart();
    assert_eq!([game.earned(), stored(&home)], [[3, 3]; 2]);
}

#[test]
fn what_start_changes_is_stored() {
    let (home, mut build) = (Arc::default(), Build::new());
    build.start = std::rc::Rc::new(|world| world.resource_mut::<Best>().points += 1);
    Game::start(&home, &build).restart();
    assert_eq!(stored(&home), [0, 2]);
}

#[test]
fn a_slot_holds_the_world_that_asked_whatever_else_its_tick_asks() {
    let (home, mut game) = earning(3);
    game.ask(&[Request::Save("one".into()), Request::Scene("title".into())]);
    assert_eq!(game.present().blueprint().scene, "title");
    game.ask(&[Request::Load("one".into()), Request::Save("two".into())]);
    assert_eq!((&*game.present().blueprint().scene, game.present().tick()), ("field", 4));
    game.ask(&[Request::Load("two".into())]);
    assert_eq!((&*game.present().blueprint().scene, game.present().tick()), ("title", 5));
    assert_eq!(home.resources("slot-one.save")["Purse"]["coins"], 3);
}

#[test]
fn a_slot_that_cannot_be_written_lasts_for_the_run_and_is_tried_again() {
    let (home, mut game) = earning(3);
    home.is_full.store(true, Ordering::Relaxed);
    game.ask(&[Request::Save("one".into())]);
    game.step(2);
    game.ask(&[Request::Load("one".into()), Request::Load("../x".into())]);
    assert_eq!((game.earned(), game.warnings.len()), ([3, 5], 3), "{:?}", game.warnings);
    home.is_full.store(false, Ordering::Relaxed);
    game.wait();
    assert_eq!(stored(&home), [3, 5]);
    assert_eq!(home.resources("slot-one.save")["Best"]["points"], 3);
}

#[test]
fn a_struct_that_was_commented_out_comes_back_with_its_values() {
    for way in ["run", "restart", "scene", "reload"] {
        let (home, mut game) = earning(3);
        match way {
            "run" => game = Game::start(&home, &Build::without("Purse")),
            _ => game.swap(&Build::without("Purse")),
        }
        match way {
            "restart" => game.restart(),
            "scene" => game.ask(&[Request::Scene("title".into())]),
            _ => {}
        }
        game.set("Best", "points", json!(9));
        assert_eq!(stored(&home), [3, 9], "{way}");
        game.swap(&Build::new().earning());
        game.step(1);
        assert_eq!([game.earned(), stored(&home)], [[4, 10]; 2], "{way}");
    }
}

macro_rules! purse {
    ($($fields:tt)*) => {{
        #[derive(Clone, Copy, Data)]
        struct Purse { $($fields)* }
        Build::with_purse::<Purse>()
    }};
}

#[test]
fn fields_are_kept_through_any_edit_and_refused_if_they_do_not_fit() {
    let (home, mut game) = earning(300);
    game.set("Purse", "keys", json!(2));
    game.swap(&purse!(gold: u32));
    game.restart();
    game.set("Purse", "gold", json!(301));

    let too_small = Game::try_start(&home, &purse!(gold: u8), 1).err().unwrap().to_string();
    assert!(too_small.contains("Purse.gold = 301 does not fit u8"), "{too_small}");
    Game::start(&home, &purse!(gold: bool));
    let game = Game::start(&home, &purse!(gold: u32, keys: f32));
    assert_eq!(game.resource("Purse"), json!({"gold": 301, "keys": 2.0}));
    assert_eq!(home.resources("persistent.before-edit.save")["Purse"], json!({"gold": false}));
}

#[test]
fn so_are_the_fields_of_a_lists_items() {
    #[derive(Clone, Copy, Data)]
    struct Whole {
        id: u8,
        stars: u16,
    }
    #[derive(Clone, Copy, Data)]
    struct Part {
        id: u8,
    }
    let (home, whole) = (Arc::default(), purse!(levels: List<Whole, 4>));
    let levels = json!([{"id": 1, "stars": 3}, {"id": 2, "stars": 1}]);
    Game::start(&home, &whole).set("Purse", "levels", levels.clone());

    let mut game = Game::start(&home, &purse!(levels: List<Part, 4>));
    game.swap(&whole);
    assert_eq!(game.resource("Purse")["levels"], levels);

    let mut game = Game::start(&home, &purse!(levels: List<Part, 4>));
    game.set("Purse", "levels", json!([{"id": 2}, {"id": 1}]));
    let reordered = json!([{"id": 2, "stars": 0}, {"id": 1, "stars": 0}]);
    assert_eq!(Game::start(&home, &whole).resource("Purse")["levels"], reordered);
}

#[test]
fn an_undo_keeps_what_is_kept_on_load_and_stores_nothing() {
    let (home, mut game) = earning(3);
    game.restart();
    game.step(4);
    game.session.simulation.undo().unwrap();
    game.wait();
    assert_eq!([game.earned(), stored(&home)], [[3, 7], [7, 7]]);
}

#[test]
fn going_back_stores_nothing_and_a_record_that_is_set_again_does_not_lower_the_best() {
    let (home, mut game) = earning(9);
    game.session.simulation.seek(Some(2)).unwrap();
    game.session.simulation.resume().unwrap();
    game.wait();
    assert_eq!([game.earned(), stored(&home)], [[2, 2], [9, 9]]);
    game.step(1);
    assert_eq!(stored(&home), [3, 9]);
    game.step(7);
    assert_eq!(stored(&home), [10, 10]);
}

#[test]
fn who_loads_decides_what_is_taken_back_and_what_is_stored() {
    for (by, in_world, in_store) in
        [(Loader::Player, 2, 2), (Loader::Developer, 2, 5), (Loader::Resuming, 5, 5)]
    {
        let (home, mut game) = earning(2);
        let save = game.save();
        game.step(3);
        let mut game = Game::start(&home, &Build::new());
        game.session.simulation.load(&save, "", by).unwrap();
        game.wait();
        assert_eq!([game.earned(), stored(&home)], [[in_world, 5], [in_store, 5]]);
        assert_eq!(game.present().hash() == save.hash(), in_world == 2);
    }
}

#[test]
fn a_save_from_before_a_struct_or_a_field_does_not_reset_it() {
    for older in [Build::without("Purse"), purse!(keys: u8)] {
        let home = Arc::default();
        let mut game = Game::start(&home, &older);
        let save = game.save();
        game.swap(&Build::new().earning());
        game.step(3);
        game.session.simulation.load(&save, "", Loader::Player).unwrap();
        game.wait();
        assert_eq!([game.earned(), stored(&home)], [[3, 3]; 2]);
    }
}

#[test]
fn a_loop_stores_nothing_and_what_came_before_it_is_not_lost() {
    let (home, mut game) = earning(0);
    (0..9).for_each(|_| _ = game.session.tick());
    game.session.simulation.start_loop(2, 5).unwrap();
    game.step(7);
    game.session.finish();
    assert_eq!([game.earned(), stored(&home)], [[3, 3], [9, 9]]);
}

#[test]
fn two_games_keep_each_others_progress() {
    let home = Arc::default();
    let [mut first, mut idle, mut second] =
        [Build::new().earning(), Build::new(), Build::new()].map(|it| Game::start(&home, &it));
    first.step(5);
    idle.step(5);
    idle.restart();
    idle.swap(&Build::without("Best"));
    idle.session.finish();
    second.set("Purse", "keys", json!(2));
    second.set("Best", "points", json!(3));
    assert_eq!(Game::start(&home, &Build::new()).resource("Purse"), json!({"coins": 5, "keys": 2}));
    assert_eq!(stored(&home), [5, 5]);
}

#[test]
fn after_a_replay_play_goes_on_with_the_players_own_progress_and_stores_it() {
    let (_, mut friend) = earning(100);
    friend.session.simulation.writer = Some(ReplayWriter::new(friend.present()));
    friend.step(5);
    let (mut writer, mut file) = (friend.session.simulation.writer.take().unwrap(), Vec::new());
    writer.finish(friend.present());
    writer.drain_into(&mut file).unwrap();
    let mut replay = Replay::from_bytes("".as_ref(), file).unwrap();
    let Ok(Some(Cue::World(first))) = replay.next_cue() else { panic!("no world") };

    let (home, mut game) = earning(2);
    game.session.simulation.play(&first, replay).unwrap();
    game.step(5);
    assert_eq!([game.earned(), stored(&home)], [[105, 105], [2, 2]]);
    assert!(game.session.simulation.own_world().is_none());
    game.step(1);
    assert_eq!([game.earned(), stored(&home)], [[3, 3]; 2]);
}

#[test]
fn a_large_world_is_no_different() {
    let home = Arc::default();
    let mut game = Game::try_start(&home, &Build::new().earning(), 200_000).unwrap();
    game.step(3);
    assert!(game.session.simulation.games.timeline().why_off().is_some());
    assert_eq!(stored(&home), [3, 3]);
}

#[test]
fn a_damaged_file_is_set_aside_and_a_newer_one_left_as_it_is() {
    let home = Arc::<Home>::default();
    home.files.put(PROGRESS_FILE, "HOTSHOTS");
    let game = Game::start(&home, &Build::new());
    assert!(game.warnings[0].ends_with("set aside as aside"), "{:?}", game.warnings);

    home.files.put(PROGRESS_FILE, "HOTSHOTS\x09\0\0\0");
    let mut game = Game::start(&home, &Build::new().earning());
    game.step(2);
    assert!(matches!(&game.warnings[..], [only] if only.ends_with("will last until you quit")));
    assert_eq!(home.text(PROGRESS_FILE), "HOTSHOTS\x09\0\0\0");
}
