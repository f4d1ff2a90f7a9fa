//! The rules of the game. Save any file here while it runs, and it plays on with your change.
//!
//! [`update`] lists what happens in a tick. A good first edit is `shoot`, in `shoot.rs`. The files
//! beside this one serve every scene; `classic/` is a small whole game, and `arcade/` a large one.

mod arcade;
mod broad_phase;
mod classic;
mod health;
mod hits;
mod particles;
mod physics;
mod shoot;
mod sound;
mod sprite;
mod swarm;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod whole_game;

use hotshot_api::{Canvas, Data, Resource, TICK_RATE, World};

hotshot_api::export!(start, update, draw);

#[derive(Clone, Copy, PartialEq, Data)]
#[repr(u8)]
enum Rules {
    Classic,
    Arcade,
    Swarm,
}

/// Which game a scene plays. Its file in `assets/scenes/` says.
#[derive(Clone, Copy, Resource)]
struct Game {
    rules: Rules,
}

/// Runs once, when a scene has been filled from its file.
pub fn start(world: &mut World) {
    match world.resource::<Game>().rules {
        Rules::Classic => sound::music(world, "music_battle"),
        Rules::Arcade => arcade::start(world),
        Rules::Swarm => swarm::start(world),
    }
}

/// One tick: a sixtieth of a second.
pub fn update(world: &mut World) {
    match world.resource::<Game>().rules {
        Rules::Classic => {
            classic::fly_player(world);
            classic::chase_player(world);
            classic::fire_guns(world);
            physics::advance(world);
            classic::bump_ships(world);
            hits::land_bullets(world);
            shoot::release_off_screen(world);
            classic::wrap_ships(world);
            health::recover(world);
            classic::show_damage(world);
            classic::judge_round(world);
            particles::advance(world);
        }
        Rules::Arcade => arcade::update(world),
        Rules::Swarm => swarm::update(world),
    }
}

/// One frame. It only reads the world.
pub fn draw(world: &World, canvas: &mut Canvas) {
    match world.resource::<Game>().rules {
        Rules::Classic => classic::draw(world, canvas),
        Rules::Arcade => arcade::draw(world, canvas),
        Rules::Swarm => swarm::draw(world, canvas),
    }
}

/// The nearest whole number of ticks. Timers count these, so that they never drift.
fn ticks(seconds: f32) -> u32 {
    (seconds * TICK_RATE as f32 + 0.5) as u32
}
