//! A small role-playing game. Save any file while it runs: this code, the maps and the story in
//! `assets/maps/` (with Tiled), the hero in `assets/sprites/` (with Aseprite) or `assets/tuning/`.

mod hero;
mod menus;
mod talk;
mod things;
mod view;

use hotshot_api::{Tuning, World};

hotshot_api::export!(start, update, view::draw);

#[derive(Clone, Copy, Tuning)]
struct Feel {
    walk_speed: f32,
    reach: f32,
    words_a_second: f32,
    lantern: f32,
    ember_light: f32,
}

fn start(world: &mut World) {
    hero::arrive(world, "start");
    menus::open(world, Some(menus::Page::Title));
}

fn update(world: &mut World) {
    hero::stand(world);
    if world.resource::<menus::Menus>().page.is_some() {
        menus::work(world);
    } else if world.resource::<talk::Talk>().speech.is_some() {
        talk::go_on(world);
    } else if world.input().pressed("menu") {
        menus::open(world, Some(menus::Page::Paused));
    } else {
        hero::walk(world);
        hero::use_doors(world);
        talk::begin(world);
    }
    things::play_sounds(world);
}

#[cfg(test)]
mod testing {
    use hotshot_world::Sandbox;

    /// A game that is past its title.
    pub fn playing() -> Sandbox {
        let mut game = Sandbox::scene("main");
        game.start(|world| crate::hero::arrive(world, "start"));
        game
    }

    pub fn press(game: &mut Sandbox, action: &str) {
        game.hold(&[action]);
        game.tick(crate::update);
        game.hold(&[]);
    }
}
