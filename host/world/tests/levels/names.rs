//! Names that are long, misspelt, or paths.

use hotshot_api::glam::Vec2;
use hotshot_api::{Component, Entity, Input, PrefabId, Request, With, World};
use hotshot_world::State;
use hotshot_world::folder::is_companion;

use crate::Game;
use crate::tiled::{CSV, cave, walls};

const BAT: &str = "a_bat_that_lives_in_the_deep_cave";

#[derive(Clone, Copy, Component)]
struct Nest {
    young: PrefabId,
}

#[derive(Clone, Copy, Component)]
#[capacity(2)]
struct Asleep {
    ticks: u32,
}

/// In a scene with a long name, which has one bat and one owl.
fn deep_cave() -> Game {
    let prefabs = format!("[{BAT}]\ncapacity = 3\nNest.young = \"{BAT}\"\n[owl]\ncapacity = 1");
    let scene = format!(
        "prefabs = [\"all\"]\nentities = [{{ prefab = \"{BAT}\" }}, {{ prefab = \"owl\" }}]"
    );
    let mut game = Game::new(&[
        ("prefabs/all.toml", &prefabs),
        ("scenes/the_second_floor_of_the_deep_cave.toml", &scene),
    ]);
    game.tick(|world| world.request(Request::Scene("the_second_floor_of_the_deep_cave".into())));
    game
}

#[test]
fn a_scene_or_a_prefab_can_have_a_name_of_any_length() {
    let mut game = deep_cave();
    let live = game.tick(|world| {
        let young = world.each::<Nest>().next().unwrap().young;
        world.spawn(young).map(|_| world.occupancy(BAT).live)
    });
    assert_eq!(live, Ok(2));
    let mut save = State::from_save(&game.simulation.games.present().to_save()).unwrap();
    save.spawn(BAT, None).unwrap();
    let json = save.to_json(true);
    assert_eq!(json["scene"], "the_second_floor_of_the_deep_cave");
    assert_eq!(json["prefabs"][BAT]["live"], 3);
    assert_eq!(json["pools"]["Nest"]["rows"]["0v1"]["young"], BAT);
}

#[test]
fn with_filters_and_lends_nothing() {
    deep_cave().tick(|world| {
        let bat = world.entities::<With<Nest>>().next().unwrap();
        assert_eq!(
            (world.each::<With<Nest>>().count(), world.each::<With<Asleep>>().count()),
            (1, 0)
        );
        world.insert(bat, Asleep { ticks: 1 }).unwrap();
        world.visit::<(Entity, With<Asleep>, Nest)>(|world, (entity, (), _)| {
            world.get_mut::<Asleep>(entity).unwrap().ticks += 1;
            assert_eq!(world.each_mut::<(Asleep, With<Nest>)>().count(), 1);
        });
        assert_eq!(world.get::<Asleep>(bat).unwrap().ticks, 2);
    });
}

#[test]
fn each_misspelt_name_gets_one_warning_for_each_save_and_stops_nothing() {
    let mut game = cave(&walls(CSV));
    game.save("sprites/characters/hero/run_left_03.png", "");
    game.save("sprites/hero.png", "");
    game.save("sprites/hero.json", r#"{"meta": {"frameTags": [{"name": "walk", "from": 0, "to": 0}]}, "frames": [
        {"frame": {"w": 1, "h": 1}, "spriteSourceSize": {"w": 1, "h": 1}, "sourceSize": {"w": 1, "h": 1}}]}"#);
    let play = |game: &mut Game| {
        game.tick(|world: &mut World| {
            assert!(
                world.spawn("bat").is_err() && world.spawn_many::<Entity>("bat", 2).count() == 0
            );
            assert_eq!(world.tile_at(world.map("cove").layer("walls"), Vec2::ZERO), None);
            world.map("cave").layer("wals");
            world.animation("hero", "wlak").at(1.0);
            world.animation("heor", "walk").at(1.0);
        });
        game.draw(|canvas| {
            canvas.map("cave");
            for name in
                ["hero", "Hero", "characters/hero/run_left_03", "characters/hero/run_lfet_03"]
            {
                canvas.sprite(name, Vec2::ZERO, Vec2::ONE);
            }
        });
        game.warnings()
    };
    let expected = [
        "assets/sprites: unknown sprite `Hero`; did you mean `hero`?",
        "assets/sprites: unknown sprite `...ro/run_lfet_03`; did you mean `characters/hero/run_left_03`?",
        "assets/sprites: unknown animation `heor`; did you mean `hero`?",
        "assets/maps: unknown layer `wals`; did you mean `walls`?",
        "assets/maps: unknown map `cove`; did you mean `cave`?",
        "assets/prefabs: unknown prefab `bat`; there are none",
        "assets/sprites: unknown tag `wlak`; did you mean `walk`?",
    ];
    assert_eq!(play(&mut game), expected);
    game.save("notes.txt", "");
    assert_eq!(play(&mut game), [""; 0]);
    game.simulation.swap(game.code.clone(), &Input::default()).unwrap();
    assert_eq!(play(&mut game), expected);
}

#[test]
fn a_file_is_found_by_any_path_that_ends_inside_assets() {
    let mut game = Game::new(&[("x", "1"), (".hidden", "2"), ("cafe\u{301}", "3")]);
    game.files.put("secret", "4");
    let found = game.tick(|world| {
        let names =
            ["maps/../x", "./x", "maps\\..\\x", ".hidden", "café", "maps/../../secret", "/x", ".."];
        names.map(|name| world.text_file(name).unwrap_or("-")).concat()
    });
    assert_eq!(found, "11123---");
    let is_asked_for = |file: &str| game.simulation.engine.has_asked_for(file.as_ref());
    assert_eq!(
        ["assets/x", "assets/cafe\u{301}", "assets/maps"].map(is_asked_for),
        [true, true, false]
    );
}

#[test]
fn data_beside_its_namesake_is_no_stray() {
    let names = ["sprites/hero.json", "sprites/hero.png", "sprites/hero.gif", "sprites/bat.json"];
    let game = Game::new(&names.map(|name| (name, "")));
    let found = names.map(|name| is_companion(&*game.files, format!("assets/{name}").as_ref()));
    assert_eq!(found, [true, false, false, false]);
}
