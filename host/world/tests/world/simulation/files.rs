//! Files, and the hook that follows a reload.

use std::rc::Rc;

use hotshot_api::World;
use hotshot_world::{Disk, GameFile};

use super::{Build, Game, build};
use crate::assert_says;
use crate::game::Tally;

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
