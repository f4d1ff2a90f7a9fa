//! Data files that an edit to the code has left behind.

use hotshot_api::{Data, List};
use hotshot_world::Disk;
use serde_json::json;

use super::{Build, Game, PREFABS, build};
use crate::assert_says;

const SCENE: &str = "assets/scenes/duel.toml";

fn before() -> Build {
    #[derive(Clone, Copy, Data)]
    #[repr(u8)]
    enum Mood {
        Calm,
        Angry,
        Hunting { range: u8 },
    }
    build!(Component Health { hp: i32, regen: f32, moods: [Mood; 2] } Resource Purse { coins: u32 })
}

fn renamed() -> Build {
    #[derive(Clone, Copy, Data)]
    #[repr(u8)]
    enum Mood {
        Calm,
        Cross,
        Hunting { reach: u8 },
    }
    build!(Component Health { life: i32, regen: f32, moods: [Mood; 2] } Resource Wallet { coins: u32 })
}

fn problems(game: &Game) -> Vec<String> {
    game.simulation.engine.failing().values().flatten().map(ToString::to_string).collect()
}

#[test]
fn they_are_read_named_and_mended_in_place_even_if_the_edit_was_made_between_runs() {
    let ship = "# Tough.\r\nHealth.hp   = 100 # at most\r\nHealth.regen = 1_0\r\n\
                Health.moods = [\"Angry\", { Hunting = { range = 2 } }]";
    let scene = "prefabs = [\"all\"]\n\n# Rich.\n[resources.Purse] # very\ncoins = 5\n\n\
                 [[entities]]\nprefab = \"ship\"\nHealth = { hp = 7, regen = 1 }\n";
    let mut game = Game::new(ship, before());
    game.write(SCENE, scene);
    let prefabs = game.read(PREFABS).replace('\r', "").replace('\n', "\r\n");
    game.run_again(renamed()).unwrap();
    let health = json!({"life": 7, "regen": 1.0, "moods": ["Cross", {"Hunting": {"reach": 2}}]});
    assert_eq!(
        (game.row("Health"), game.world()["resources"]["Wallet"].take()),
        (health, json!({"coins": 5}))
    );
    assert_says(&problems(&game)[0], "all.toml:4: the field `hp` is now `life`");
    assert_eq!(problems(&game).len(), 5);

    assert_eq!(
        Disk::new(game.project.root())
            .rewrite(game.simulation.engine.catalog().mend())
            .unwrap()
            .len(),
        2
    );
    assert_eq!(
        game.read(PREFABS),
        prefabs.replace("hp", "life").replace("Angry", "Cross").replace("range", "reach")
    );
    assert_eq!(game.read(SCENE), scene.replace("hp", "life").replace("Purse", "Wallet"));
    game.run_again(renamed()).unwrap();
    assert_eq!(problems(&game), [""; 0]);
}

#[test]
fn a_removed_key_becomes_a_comment_and_a_moved_one_moves() {
    #[derive(Clone, Copy, Data)]
    struct Stats {
        hp: i32,
    }
    let mut game =
        Game::new("[ship.Health]\nhp = 9 # lives\n# Slow.\nregen = 2 # a second", before());
    let nested = || build!(Component Health { stats: Stats });
    game.swap(nested());
    game.run_again(nested()).unwrap();
    assert_eq!(game.row("Health"), json!({"stats": {"hp": 9}}));
    Disk::new(game.project.root()).rewrite(game.simulation.engine.catalog().mend()).unwrap();
    let mended =
        "[ship.Health]\nstats.hp = 9 # lives\n# Slow.\n# ship.Health.regen = 2 # a second\n";
    assert_eq!(game.read(PREFABS), format!("[ship]\ncapacity = 3\n{mended}"));
}

#[test]
fn a_key_that_may_have_become_either_of_two_is_not_guessed() {
    let mut game = Game::new("Health = { hp = 9 }", build!(Component Health { hp: i32 }));
    let refusal = game.run_again(build!(Component Health { life: i32, shield: i32 })).unwrap_err();
    assert_says(refusal, "unknown field `hp`");
    game.run_again(build!(Component Health { shield: i32, #[was("hp")] life: i32 })).unwrap();
    assert_eq!(game.row("Health"), json!({"shield": 0, "life": 9}));
}

#[test]
fn they_are_found_inside_lists_and_tuples_and_what_an_item_lost_comes_back() {
    #[derive(Clone, Copy, Data)]
    struct Old {
        count: u8,
        worn: bool,
    }
    #[derive(Clone, Copy, Data)]
    struct New {
        left: u8,
        worn: bool,
    }
    #[derive(Clone, Copy, Data)]
    struct Bare {
        left: u8,
    }
    let ship = "Health.bag = [{ count = 1 }]\nHealth.hand = [7, { count = 2 }]";
    let mut game = Game::new(ship, build!(Component Health { bag: List<Old, 2>, hand: (u8, Old) }));
    let renamed = || build!(Component Health { bag: List<New, 2>, hand: (u8, New) });
    let before = game.read(PREFABS);
    game.run_again(renamed()).unwrap();
    assert_eq!(game.row("Health")["bag"], json!([{"left": 1, "worn": false}]));
    assert_eq!(game.row("Health")["hand"]["1"]["left"], 2);
    Disk::new(game.project.root()).rewrite(game.simulation.engine.catalog().mend()).unwrap();
    assert_eq!(game.read(PREFABS), before.replace("count", "left"));

    let bag = json!([{"left": 3, "worn": true}, {"left": 4, "worn": true}]);
    game.set("Health", "bag", bag.clone());
    game.swap(build!(Component Health { bag: List<Bare, 2>, hand: (u8, New) }));
    game.swap(renamed());
    assert_eq!(game.row("Health")["bag"], bag);
}
