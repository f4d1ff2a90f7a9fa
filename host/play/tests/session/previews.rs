//! A preview is true, or it leaves no trace.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;
use std::sync::Arc;

use hotshot_api::{Data, Request, Score, World};
use hotshot_play::Storage;
use hotshot_world::{Files, Loader, Replay, ReplayWriter};

use crate::{Best, Build, Game, Home, Purse, stored};

/// Earns much, and asks for all that lasts.
fn meddling(real: &Build) -> Build {
    let earn = |world: &mut World| {
        world.resource_mut::<Purse>().coins += 1000;
        world.resource_mut::<Best>().points += 1000;
    };
    let build = real.updating(move |world| {
        earn(world);
        world.request(Request::Save("one".into()));
        world.request(Request::Score(Score { points: 7, wave: 1, ticks: 1 }));
        world.request(Request::Set("volume".into(), 0.25));
        world.request(Request::Quit);
    });
    Build { start: Rc::new(earn), ..build }
}

#[derive(Clone, Default)]
struct Tape(Rc<RefCell<Vec<u8>>>);

impl io::Write for Tape {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Tape {
    fn ticks(&self) -> u64 {
        Replay::from_bytes("".as_ref(), self.0.borrow().clone()).unwrap().ticks()
    }
}

/// A game on tick 5, with one on tick 2 to undo to, which is recorded and has begun a preview.
fn previewing(rocks: u32) -> (Arc<Home>, Game, Build, Tape) {
    let (home, real, tape) = (Arc::default(), Build::new().earning(), Tape::default());
    let mut game = Game::try_start(&home, &real, rocks).unwrap();
    game.step(2);
    game.restart();
    game.session.record(ReplayWriter::new(game.present()), Box::new(tape.clone()));
    game.step(5);
    game.session.preview(meddling(&real)).unwrap();
    game.step(3);
    (home, game, real, tape)
}

fn files(home: &Home) -> String {
    home.files.list("").iter().map(|file| format!("{} ", file.display())).collect()
}

#[test]
fn what_it_asks_for_waits_for_its_build() {
    let (home, mut game, real, tape) = previewing(1);
    assert_eq!(game.session.player.profile.setting("volume"), Some(0.25));
    assert_eq!((&*files(&home), stored(&home)), ("edits.json persistent.save ", [7, 7]));
    assert_eq!((game.has_quit, tape.ticks()), (false, 5));
    assert!(game.session.simulation.own_world().is_none());

    game.session.swap(meddling(&real), true).unwrap();
    game.wait();
    assert_eq!(files(&home), "edits.json options.toml persistent.save scores.toml slot-one.save ");
    assert_eq!((stored(&home), game.has_quit, tape.ticks()), ([3007, 3007], true, 8));
}

#[test]
fn whatever_is_done_meanwhile_a_failed_one_leaves_nothing() {
    for (meanwhile, rocks) in ["nothing", "restart", "undo", "load", "rewind", "loop", "quit"]
        .map(|it| (it, 1))
        .into_iter()
        .chain([("nothing", 200_000), ("restart", 200_000)])
    {
        let (home, mut game, _, tape) = previewing(rocks);
        let (save, simulation) = (game.save(), &mut game.session.simulation);
        match meanwhile {
            "restart" => _ = simulation.restart(&Default::default()).unwrap(),
            "undo" => _ = simulation.undo().unwrap(),
            "load" => _ = simulation.load(&save, "", Loader::Player).unwrap(),
            "rewind" => simulation.seek(Some(4)).unwrap(),
            "loop" => simulation.start_loop(6, 8).unwrap(),
            _ => {}
        }
        game.step(2);
        match meanwhile {
            "quit" => game.session.finish(),
            _ => assert!(game.session.simulation.withdraw_preview()),
        }
        game.wait();

        let expected = match meanwhile {
            "undo" => (2, [2, 7]),
            "rewind" => (4, [6, 6]),
            _ => (5, [7, 7]),
        };
        assert_eq!((game.present().tick(), game.earned()), expected, "{meanwhile}");
        assert_eq!((&*files(&home), stored(&home)), ("edits.json persistent.save ", [7, 7]));
        assert_eq!((game.has_quit, tape.ticks()), (false, 5), "{meanwhile}");
        assert_eq!(game.session.player.profile.setting("volume"), Some(0.8));
        assert_eq!(game.session.player.gather().scores[0].points, 0);
        game.step(1);
        for _ in 0..3 {
            game.session.simulation.undo().unwrap();
            assert!(game.earned().iter().all(|it| *it < 1000), "{meanwhile}");
        }
    }
}

#[test]
fn one_that_a_later_save_overtakes_is_never_vouched_for() {
    let (home, mut game, real, _) = previewing(1);
    game.session.preview(real.clone()).unwrap();
    game.step(1);
    game.session.swap(real, true).unwrap();
    game.wait();
    assert_eq!((&*files(&home), stored(&home)), ("edits.json persistent.save ", [8, 8]));
    assert_eq!((game.present().tick(), game.has_quit), (6, false));
}

#[test]
fn it_can_load_a_slot_that_it_has_saved() {
    let (home, real) = (Arc::<Home>::default(), Build::new());
    let mut game = Game::start(&home, &real);
    let preview = real.updating(|world| match world.tick() {
        0 => world.request(Request::Save("one".into())),
        _ => world.request(Request::Load("one".into())),
    });
    game.session.preview(preview).unwrap();
    game.step(3);
    assert_eq!((game.present().tick(), &game.warnings[..]), (1, &[][..]));
}

#[test]
fn the_hook_runs_once_for_an_edit_and_not_for_one_that_fails() {
    let hook = Rc::new(|world: &mut World| world.resource_mut::<Purse>().coins += 1);
    let (home, build) = (Arc::default(), Build { hook: Some(hook), ..Build::new() });
    let mut game = Game::start(&home, &build);
    for (passes, ticks, coins) in [(true, 0, 1), (false, 0, 1), (true, 2, 2), (false, 2, 2)] {
        let before = game.earned()[0];
        game.session.preview(build.clone()).unwrap();
        game.step(ticks);
        assert_eq!(game.earned()[0], before + 1);
        match passes {
            true => _ = game.session.swap(build.clone(), true).unwrap(),
            false => assert!(game.session.simulation.withdraw_preview()),
        }
        game.step(1);
        assert_eq!([game.earned()[0], stored(&home)[0]], [coins; 2]);
    }
}

#[derive(Clone, Copy, Data)]
struct Emptied {
    coins: [u8; 2],
    keys: u8,
}

#[test]
fn other_types_reach_the_disk_only_with_their_build() {
    for end in ["built", "failed", "overtaken", "quit"] {
        let (home, real) = (Arc::<Home>::default(), Build::new().earning());
        let mut game = Game::start(&home, &real);
        game.step(5);
        let on_disk = || ["edits.json", "persistent.save"].map(|file| home.read(file).unwrap());
        let (before, retyped) = (on_disk(), Build::with_purse::<Emptied>());
        game.session.preview(retyped.clone()).unwrap();
        game.step(2);
        game.restart();
        assert_eq!((game.resource("Purse")["coins"].is_array(), on_disk()), (true, before.clone()));
        match end {
            "built" => assert_eq!(game.session.swap(retyped, true).unwrap().changes.len(), 1),
            "failed" => assert!(game.session.simulation.withdraw_preview()),
            "overtaken" => game.swap(&real),
            _ => game.session.finish(),
        }
        game.wait();
        assert_eq!(on_disk()[0] == before[0], end != "built", "{end}");
        if end != "built" {
            assert_eq!((game.present().tick(), game.earned(), stored(&home)), (5, [5, 5], [5, 5]));
        }
    }
}

#[test]
fn a_file_that_is_saved_under_other_types_is_read_again_when_they_go() {
    let mut game = Game::start(&Arc::default(), &Build::new());
    game.session.preview(Build::with_purse::<Emptied>()).unwrap();
    let (rocks, field) = ("assets/prefabs/all.toml", "assets/scenes/field.toml");
    game.files.put(rocks, "[rock]\ncapacity = 9");
    game.files.put(field, "prefabs = [\"all\"]\n[resources]\nPurse = { coins = [1, 2] }");
    let simulation = &mut game.session.simulation;
    simulation.reload_data(&[rocks.into(), field.into()], &Default::default()).unwrap();
    assert!(simulation.engine.failing().is_empty() && simulation.withdraw_preview());
    assert!(simulation.engine.failing().keys().eq([field]));
    assert_eq!(game.present().blueprint().entity_capacity(), 9);
}
