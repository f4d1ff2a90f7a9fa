//! Persistent resources, files, and the hook that follows a reload.

use std::rc::Rc;
use std::sync::Arc;

use hotshot_api::{Input, Request, World};
use hotshot_world::schema::Shape;
use hotshot_world::{Disk, GameFile};
use serde_json::{Value, json};

use super::{Build, Game, build};
use crate::assert_says;
use crate::game::Tally;

/// As `#[derive(Persistent)]` would leave `Purse`. It would also put it in every test's schema.
fn persistent(build: Build) -> Build {
    with_role("persistent", build)
}

fn with_role(role: &str, mut build: Build) -> Build {
    let schema = Arc::make_mut(&mut build.schema);
    let purse = schema.pools.iter_mut().find(|pool| pool.name == "Purse").unwrap();
    let Shape::Struct(fields) = &mut purse.ty.shape else { unreachable!() };
    fields.iter_mut().for_each(|field| field.role = role.into());
    build
}

fn purse(game: &mut Game) -> Value {
    game.world()["resources"]["Purse"].take()
}

#[test]
fn a_persistent_resource_outlives_scenes_restarts_runs_and_edits() {
    let mut game = Game::new("", build!());
    let older_save = game.save();
    let first = persistent(build!(Resource Purse { coins: u32, keys: u8 }));
    game.swap(first.updating(|world| {
        world.request(Request::Scene("duel".into()));
        Ok(())
    }));
    game.step(1);
    game.set("Purse", "", json!({"coins": 300, "keys": 2}));
    game.step(2);
    game.simulation.restart(&Input::default()).unwrap();
    game.simulation.load(&older_save, "").unwrap();
    assert_eq!(purse(&mut game), json!({"coins": 300, "keys": 2}));

    game.swap(persistent(build!(Resource Purse { gold: u32 })));
    game.simulation.restart(&Input::default()).unwrap();
    game.swap(persistent(build!(Resource Purse { gold: u32, keys: u8 })));
    let too_small = game.run_again(persistent(build!(Resource Purse { gold: u8, keys: u8 })));
    assert_says(too_small.unwrap_err(), "Purse.gold = 300 does not fit u8");
    game.run_again(persistent(build!(Resource Purse { gold: f32, keys: u8 }))).unwrap();
    assert_eq!(purse(&mut game), json!({"gold": 300.0, "keys": 2}));
}

#[test]
fn a_load_takes_one_back_and_the_hash_covers_it_unless_it_is_kept_on_load() {
    for (role, coins) in [("persistent", 1), ("kept", 2)] {
        let mut game = Game::new("", with_role(role, build!(Resource Purse { coins: u32 })));
        game.set("Purse", "coins", json!(1));
        let save = game.save();
        game.set("Purse", "coins", json!(2));
        assert_eq!(game.simulation.present().hash() == save.hash(), role == "kept");
        game.simulation.load(&save, "").unwrap();
        assert_eq!(purse(&mut game), json!({ "coins": coins }));
    }
}

/// Counts the letters of the level, and 1000 for each time that it is called.
fn measure(world: &mut World) {
    let level = world.text_file("levels/one.txt").unwrap_or_default();
    let tally = world.resource_mut::<Tally>();
    tally.shots = tally.shots / 1000 * 1000 + 1000 + level.len() as u32;
}

#[test]
fn the_hook_gets_each_world_that_has_not_seen_todays_files_and_no_other() {
    let hook = Rc::new(|world: &mut World| {
        measure(world);
        Ok(())
    });
    let mut game = Game::new("", Build { hook: Some(hook), ..build!().counting(0) });
    let save_level = |game: &mut Game, text: &str| {
        game.project.write("assets/levels/one.txt", text);
        game.simulation.reload_files("one.txt");
    };
    game.step(5);
    save_level(&mut game, "\u{feff}##");
    game.step(5);
    assert_eq!(game.count(), (10, 1002));
    for (from, count) in [(7, 1002), (2, 1002)] {
        game.simulation.seek(Some(from)).unwrap();
        game.step(1);
        assert_eq!(game.count(), (from + 1, count));
    }
    game.step(3);
    game.simulation.start_loop(4, 6).unwrap();
    save_level(&mut game, "###");
    game.step(5);
    assert_eq!(game.count(), (5, 2003));
}

#[test]
fn a_file_stays_as_it_was_until_the_host_says_otherwise_and_none_lies_outside_assets() {
    let mut game = Game::new("", build!());
    game.project.write("assets/a.txt", "old");
    game.project.write("secret", "x");
    game.swap(build!().updating(|world| {
        for name in ["../secret", "/etc/passwd", "", "missing", "prefabs"] {
            assert_eq!(world.file(name), None, "{name}");
        }
        world.resource_mut::<Tally>().shots = world.file("a.txt").unwrap().len() as u32;
        Ok(())
    }));
    game.step(1);
    game.project.write("assets/a.txt", "newer");
    game.step(1);
    assert_eq!(game.count().1, 3);
    game.simulation.reload_files("a.txt");
    game.step(1);
    assert_eq!(game.count().1, 5);
}

#[test]
fn a_game_file_is_optional_and_its_mistakes_are_named() {
    let game = Game::new("", build!());
    let read = |text: &str| {
        game.project.write(GameFile::FILE, text);
        GameFile::read(&Disk::new(game.project.root()))
    };
    assert_eq!(GameFile::read(&Disk::new(game.project.root())), read(""));
    let named = read("name = \"../Cave Diver!\"\nview = [320, 180]\npixel_art = true").unwrap();
    assert_eq!(
        (named.file_name().unwrap().as_str(), named.view.x, named.pixel_art),
        ("cave-diver", 320.0, true)
    );
    for (view, width) in [("", 320.0), ("view = [640, 360]", 640.0), ("view = [0, 5]", 320.0)] {
        game.project.write("assets/scenes/wide.toml", view);
        assert_eq!(named.view_of(&Disk::new(game.project.root()), "wide").x, width);
    }
    for (text, cause) in [
        ("\nveiw = 1", "game.toml:2: unknown key `veiw`; did you mean `view`?"),
        ("view = [0, 5]", "each from 1 to 16384"),
        ("name = \" \"", "a name of 1 to 64 bytes"),
        ("pixel_art = 1", "true or false"),
    ] {
        assert_says(read(text).unwrap_err(), cause);
    }
}
