//! What must hold of every scene as a whole: a tick is pure, and nothing allocates.

use std::path::Path;

use hotshot_api::Request;
use hotshot_world::Sandbox;

use crate::health::Team;
use crate::shoot::Bullet;
use crate::sprite::Sprite;
use crate::{draw, update};

/// Each scene in `assets/scenes/`, with as many of these ticks as it can run in a moment: a tick of
/// the swarm's 100,000 entities costs as much as dozens of the others'.
fn scenes(ticks: u32) -> impl Iterator<Item = (String, u32)> {
    std::fs::read_dir("../assets/scenes").unwrap().filter_map(move |file| {
        let scene = file.unwrap().file_name().to_str()?.strip_suffix(".toml")?.to_owned();
        let is_huge = Sandbox::scene(&scene).state().blueprint().entity_capacity() > 50_000;
        Some((scene, if is_huge { ticks / 20 } else { ticks }))
    })
}

fn playing(scene: &str, seed: u64) -> Sandbox {
    let mut game = Sandbox::seeded(scene, seed);
    game.start(crate::start);
    game.hold(&["fire", "left", "thrust"]);
    game
}

#[test]
fn neither_a_tick_nor_a_frame_allocates() {
    for (scene, ticks) in scenes(3000) {
        let mut game = playing(&scene, 1);
        let mut allocations = 0;
        for _ in 0..ticks / 30 {
            game.run(30, |world| {
                allocations += allocation_counter::measure(|| update(world)).count_total
            });
            game.draw(|world, canvas| {
                allocations += allocation_counter::measure(|| draw(world, canvas)).count_total;
            });
        }
        assert_eq!(allocations, 0, "in {scene}");
    }
}

#[test]
fn play_follows_from_the_seed_and_input_and_not_from_effects() {
    for (scene, ticks) in scenes(1500) {
        let [mut lavish, mut plain] = [playing(&scene, 1), playing(&scene, 1)];
        plain.input_mut().quality = 0.1;
        for setting in ["shake", "flash"] {
            *plain.input_mut().setting_mut(setting).unwrap() = 0.0;
        }
        lavish.run(ticks, update);
        plain.run(ticks, update);
        assert_eq!(lavish.hash(), plain.hash(), "in {scene}");
    }
}

#[test]
fn every_sprite_and_sound_that_play_asks_for_exists() {
    for (scene, ticks) in scenes(3000) {
        let mut game = playing(&scene, 2);
        for tick in 0..ticks {
            game.tick(update);
            for request in game.requests() {
                if let Request::Sound { sound, .. } | Request::Music(sound) = request {
                    let file = |kind| format!("../assets/sounds/{sound}.{kind}");
                    assert!(
                        ["wav", "ogg"].iter().any(|kind| Path::new(&file(kind)).exists()),
                        "no {sound}"
                    );
                }
            }
            if tick % 50 == 0 {
                let frame = game.draw(draw);
                assert_eq!(frame.list.refused, 0, "{scene} drew too much");
                for sprite in frame.list.pictures() {
                    assert!(
                        Path::new(&format!("../assets/sprites/{sprite}.png")).exists(),
                        "no {sprite}"
                    );
                }
            }
        }
    }
}

#[test]
fn whatever_has_a_sprite_and_a_place_is_drawn() {
    for (scene, _) in scenes(0) {
        let mut game = Sandbox::scene(&scene);
        let prefabs: Vec<_> = game.world().prefabs::<Sprite>().map(|(prefab, _)| prefab).collect();
        for prefab in prefabs {
            let mut world = game.world();
            // The scene's own entities fill some pools, and are drawn in other tests.
            let Ok((sprite, bullet)) = world.spawn_as::<(Sprite, Option<Bullet>)>(prefab) else {
                continue;
            };
            sprite.image = format!("{prefab} probe").as_str().into();
            // As a modder's mine would be: a player's bullet, and nothing else.
            bullet.into_iter().for_each(|bullet| bullet.team = Team::Player);
            assert!(game.draw(draw).shows(&*format!("{prefab} probe")), "{scene} hides {prefab}");
        }
    }
}

#[test]
fn the_demo_is_quiet_and_never_leaves_the_title() {
    let mut game = Sandbox::scene("title");
    for _ in 0..6000 {
        game.tick(update);
        assert_eq!(game.requests(), [Request::Music("music_title".into())]);
    }
    assert!(game.world().occupancy("gem").peak > 0, "the pilot should have shot something");
    assert!(game.draw(draw).says("ARCADE"));
}
