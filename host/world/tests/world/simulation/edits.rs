//! No edit to the types costs a value, however long ago the world was made.

use hotshot_api::{Data, Entity, Input, List};
use hotshot_world::Event;
use serde_json::{Value, json};

use super::{Game, PREFABS, build};
use crate::assert_says;

fn wounded() -> Game {
    let health = build!(Component Health { hp: i32, regen: f32 });
    let mut game = Game::new("Health = { hp = 100, regen = 2.5 }", health);
    game.set("Health", "hp", json!(41));
    game.set("Health", "regen", json!(20.5));
    game.step(5);
    game
}

fn step_from(game: &mut Game, tick: u64) -> String {
    game.simulation.seek(Some(tick)).unwrap();
    game.step(1);
    let changes = game.events().into_iter().filter_map(|event| match event {
        Event::LeftPast(changes) => Some(changes.join("\n")),
        _ => None,
    });
    changes.collect()
}

#[test]
fn a_rename_and_a_later_retype_are_followed_by_a_seek_a_load_and_the_next_run() {
    let mut game = wounded();
    let (save, today) = (game.save(), build!(Component Health { life: f32, regen: f32 }));
    game.swap(build!(Component Health { life: i32, regen: f32 }));
    game.swap(today.clone());
    assert_says(step_from(&mut game, 2), "Health: renamed hp to life");
    assert_eq!(game.row("Health")["life"], 41.0);

    game.run_again(today).unwrap();
    assert_eq!(game.row("Health")["life"], 100.0);
    game.simulation.load(&save, "", hotshot_world::Loader::Developer).unwrap();
    assert_eq!(game.row("Health"), json!({"life": 41.0, "regen": 20.5}));
}

#[test]
fn a_removal_and_a_later_addition_are_no_rename() {
    let mut game = wounded();
    game.swap(build!(Component Health { hp: i32 }));
    game.swap(build!(Component Health { hp: i32, poison: f32 }));
    assert_says(step_from(&mut game, 2), "Health: removed regen");
    assert_eq!(game.row("Health"), json!({"hp": 41, "poison": 0.0}));
}

#[test]
fn a_rename_and_a_later_neighbour_leave_no_doubt() {
    let mut game = wounded();
    game.swap(build!(Component Health { life: i32, regen: f32 }));
    game.swap(build!(Component Health { shield: i32, life: i32, regen: f32 }));
    step_from(&mut game, 2);
    assert_eq!(game.row("Health"), json!({"shield": 0, "life": 41, "regen": 20.5}));
}

#[test]
fn names_that_have_changed_places_take_their_values_along() {
    let first = || build!(Component Pair { a: u8, b: u8 });
    let mut game = Game::new("Pair = {}", first());
    game.set("Pair", "", json!({"a": 1, "b": 2}));
    let save = game.save();
    game.swap(build!(Component Pair { c: u8, b: u8 }));
    game.swap(build!(Component Pair { c: u8, a: u8 }));
    game.swap(build!(Component Pair { b: u8, a: u8 }));
    game.swap(first());
    game.simulation.load(&save, "", hotshot_world::Loader::Developer).unwrap();
    assert_eq!(game.row("Pair"), json!({"a": 2, "b": 1}));
}

#[test]
fn a_save_that_no_record_covers_names_each_guess_and_each_loss() {
    let save = wounded().save();
    let mut other = Game::new(
        "Health = {}",
        build!(Component Health { life: f32, mend: f32 } Resource Other { on: bool }),
    );
    other.swap(build!(Component Health { hp: i32, mend: f32 }));
    assert_says(
        other.simulation.load(&save, "", hotshot_world::Loader::Developer).unwrap().join("\n"),
        "renamed regen to mend (a guess",
    );
    other.swap(build!(Component Health { hp: i32 }));
    assert_says(
        other.simulation.load(&save, "", hotshot_world::Loader::Developer).unwrap().join("\n"),
        "removed regen, and its values",
    );
}

#[test]
fn what_is_commented_out_comes_back_for_entities_that_still_live() {
    let whole = || build!(Component Health { hp: i32, regen: f32 } Resource Purse { coins: u32 });
    let mut game = wounded();
    game.swap(whole());
    game.set("Purse", "coins", json!(7));
    let before = (game.row("Health"), game.world()["resources"]["Purse"].take());
    for without in [
        build!(Component Health { hp: i32 }),
        build!(Component Health { hp: [u8; 2], regen: f32 }),
        build!(),
    ] {
        game.swap(without);
        game.step(2);
        assert_says(game.swap(whole()), "Health: brought back");
        assert_eq!((game.row("Health"), game.world()["resources"]["Purse"].take()), before);
    }

    let text = game.read(PREFABS);
    game.write(PREFABS, &text.replace("Health", "# Health"));
    let doomed: Entity = game.simulation.edit("", |state| state.spawn("ship", None)).unwrap();
    game.step(1);
    game.write(PREFABS, &text);
    assert_eq!(game.row("Health"), before.0);
    assert_eq!(game.world()["pools"]["Health"]["rows"][doomed.to_string()]["hp"], 100);

    // After a restart the same handle is another ship.
    game.swap(build!(Component Health { hp: i32 }));
    game.simulation.restart(&Input::default()).unwrap();
    game.swap(whole());
    assert_eq!(game.row("Health")["regen"], 2.5);
}

/// Its items have these fields, wherever an item can be.
macro_rules! bag {
    ($($field:ident)*) => {{
        #[derive(Clone, Copy, Data)] struct Item { $($field: u8),* }
        #[derive(Clone, Copy, Data)] #[repr(u8)] enum Hand { Empty, Full { $($field: u8),* } }
        build!(Component Bag {
            list: List<Item, 4>, array: [Item; 2], nested: List<List<Item, 2>, 2>,
            spare: Option<Item>, hand: Hand, weight: u8
        })
    }};
}

/// A bag with items of these kinds.
fn bag_of(kinds: &[u8], item: fn(u8) -> Value) -> Value {
    let items: Vec<_> = kinds.iter().copied().map(item).collect();
    json!({
        "list": items, "array": items[..2], "nested": items.chunks(2).collect::<Vec<_>>(),
        "spare": items[0], "hand": {"Full": items[0]}, "weight": 0,
    })
}

#[test]
fn so_do_the_fields_of_items_but_never_on_other_items() {
    let whole = |kind| json!({"kind": kind, "count": kind + 10});
    let (bare, blank) = (|kind| json!({"kind": kind}), |kind| json!({"kind": kind, "count": 0}));
    for kinds in [&[1, 2, 3][..], &[2, 1, 3], &[2, 3], &[4, 1, 2, 3], &[2, 3, 4]] {
        // The whole component may go too, before it all comes back.
        for goes_too in [false, true] {
            let mut game = Game::new("Bag = {}", bag!(kind count));
            game.set("Bag", "", bag_of(&[1, 2, 3], whole));
            game.swap(bag!(kind));
            game.set("Bag", "", bag_of(kinds, bare));
            game.set("Bag", "weight", json!(5));
            if goes_too {
                game.swap(build!());
            }
            game.swap(bag!(kind count));
            let mut expected = bag_of(kinds, if kinds == [1, 2, 3] { whole } else { blank });
            expected["weight"] = 5.into();
            assert_eq!(game.row("Bag"), expected, "{kinds:?} {goes_too}");
        }
    }
}

#[test]
fn what_two_edits_took_comes_back_together_and_a_vector_gets_its_end_back() {
    let mut game = Game::new("Bag = {}", bag!(kind count wear));
    let bag = bag_of(&[1, 2], |kind| json!({"kind": kind, "count": kind + 10, "wear": kind + 20}));
    game.set("Bag", "", bag.clone());
    for build in [bag!(kind count), bag!(kind), bag!(kind count wear)] {
        game.swap(build);
    }
    assert_eq!(game.row("Bag"), bag);

    let mut game = Game::new("Place = {}", build!(Component Place { at: [u8; 3] }));
    game.set("Place", "at", json!([1, 2, 3]));
    game.swap(build!(Component Place { at: [u8; 2] }));
    game.set("Place", "at.0", json!(9));
    game.swap(build!(Component Place { at: [u8; 3] }));
    assert_eq!(game.row("Place")["at"], json!([9, 2, 3]));
}

#[test]
fn a_tuned_value_follows_its_field() {
    #[derive(Clone, Copy, Data)]
    #[repr(u8)]
    enum Old {
        Calm,
        Gusty,
    }
    #[derive(Clone, Copy, Data)]
    #[repr(u8)]
    enum New {
        Calm,
        Stormy,
    }
    let mut game = Game::new("", build!());
    game.swap(build!(Tuning Wind { speed: f32, kind: Old }));
    game.write("assets/tuning/rules.toml", "[Wind]\nspeed = 0.3\n");
    game.simulation.tune("Wind", "speed", &json!(0.1)).unwrap();
    game.simulation.tune("Wind", "kind", &json!("Gusty")).unwrap();
    assert_says(
        game.simulation.tune("Wind", "sped", &json!(1)).unwrap_err(),
        "did you mean `speed`?",
    );
    assert_says(
        game.simulation.tune("Wind", "speed", &json!("x")).unwrap_err(),
        "expected a finite",
    );
    game.swap(build!(Tuning Wind { pace: f32, kind: New }));
    game.swap(build!(Tuning Air { pace: f64, kind: New }));
    game.simulation.restart(&Input::default()).unwrap();
    assert_eq!(game.world()["tuning"]["Air"], json!({"pace": 0.1, "kind": "Stormy"}));

    // The file has the last word, on the field that it changes.
    game.write("assets/tuning/rules.toml", "[Air]\npace = 3\n");
    assert_eq!(game.world()["tuning"]["Air"], json!({"pace": 3.0, "kind": "Stormy"}));
    assert_says(game.swap(build!(Tuning Air { pace: f64 })), "Air.kind: dropped the tuned value");
    game.simulation.tune("Air", "pace", &json!(3)).unwrap();
    assert_eq!(game.simulation.engine.tweaks(), []);
}

#[test]
fn one_variant_or_prefab_replaced_by_two_is_refused() {
    macro_rules! moods {
        ($($variant:ident)*) => {{
            #[derive(Clone, Copy, Data)] #[repr(u8)] enum Mood { $($variant),* }
            build!(Component Brain { mood: Mood })
        }};
    }
    let mut game = Game::new("Brain = { mood = \"Angry\" }", moods!(Calm Angry));
    let refusal = game.simulation.swap(moods!(Calm Bored Furious), &Input::default()).unwrap_err();
    assert_says(refusal, "cannot tell whether `Angry` became `Bored`");
    game.swap(moods!(Asleep Calm Furious));
    assert_eq!(game.row("Brain")["mood"], "Furious");

    game.write("assets/scenes/duel.toml", "prefabs = [\"all\"]");
    game.write(PREFABS, "[a]\ncapacity = 3\nBrain = {}\n[b]\ncapacity = 3\nBrain = {}\n");
    assert_says(&game.simulation.engine.failing().values().next().unwrap()[0], "`ship` is gone");
}

#[test]
fn a_renamed_prefab_is_followed_through_later_edits() {
    let mut game = wounded();
    game.write("assets/scenes/duel.toml", "prefabs = [\"all\"]");
    game.write(PREFABS, "[boat]\ncapacity = 3\nHealth = {}\n");
    game.write(PREFABS, "[ship]\ncapacity = 3\nHealth = {}\n[boat]\ncapacity = 3\nHealth = {}\n");
    step_from(&mut game, 2);
    assert_eq!(game.world()["prefabs"]["boat"]["entities"], json!(["0v1"]));
}

#[test]
fn a_capacity_that_was_huge_leaves_nothing_behind_and_revives_no_handle() {
    let mut game = wounded();
    let (small, text) = (game.simulation.games.present().bytes().len(), game.read(PREFABS));
    game.write(PREFABS, &text.replace("= 3", "= 1000000"));
    let spawn =
        |game: &mut Game| game.simulation.edit("", |state| state.spawn("ship", None)).unwrap();
    let stale = spawn(&mut game);
    game.simulation.edit("", |state| Ok(state.despawn(stale))).unwrap();
    game.step(1);
    assert_says(game.simulation.seek(Some(6)).unwrap_err(), "too large");

    game.write(PREFABS, &text);
    assert_eq!(game.simulation.games.present().bytes().len(), small);
    game.step(2);
    game.simulation.seek(Some(6)).unwrap();
    let save = game.save();
    game.simulation.load(&save, "", hotshot_world::Loader::Developer).unwrap();
    game.write(PREFABS, &text.replace("= 3", "= 4"));
    assert_eq!(spawn(&mut game), Entity::new(stale.index(), stale.generation() + 1));
}
