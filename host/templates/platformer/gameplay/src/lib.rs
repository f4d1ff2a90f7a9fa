//! A small platformer. Save any file while it runs: this code, the levels in `assets/levels/`, the
//! numbers in `assets/tuning/` or the pictures.

mod coins;
mod hero;
mod level;
mod view;

use hotshot_api::{Request, World};

hotshot_api::export!(start, update, view::draw, reloaded);

fn start(world: &mut World) {
    hero::enter(world);
    coins::lay_out(world);
    world.request(Request::Music("theme".into()));
}

fn update(world: &mut World) {
    hero::steer(world);
    hero::fall_or_finish(world);
    coins::collect(world);
}

/// The level may have been redrawn around the hero.
fn reloaded(world: &mut World) {
    hero::dig_out(world);
    coins::lay_out(world);
}

/// A level that has started, with its hero on the ground.
#[cfg(test)]
fn playing(scene: &str) -> hotshot_world::Sandbox {
    let mut game = hotshot_world::Sandbox::scene(scene);
    game.start(start);
    game.run(10, update);
    game
}
