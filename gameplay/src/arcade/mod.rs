//! The arcade game: fifteen waves, three bosses and an upgrade after each wave, for one or two.
//!
//! Its entities are in `assets/prefabs/`, and its other numbers in `assets/tuning/arcade.toml`.

#[cfg(test)]
mod balance;
mod bosses;
mod career;
mod cheats;
mod clock;
mod combat;
mod difficulty;
mod director;
mod enemies;
mod feedback;
mod foe;
mod formation;
mod lens;
mod menu;
mod pickups;
mod pilot;
mod player;
mod rescue;
mod run;
mod score;
mod shockwave;
mod upgrades;
mod view;
mod walls;
mod warp;
mod wave;

use career::{bookmark, feats, launch, lessons};
use hotshot_api::World;
pub use view::draw;

use crate::{health, particles, physics};

/// Sets up the run that the menus asked for, or else the scene's own.
pub fn start(world: &mut World) {
    if launch::is_undecided(world) {
        menu::open(world, menu::Screen::Hangar);
    }
    launch::carry_out(world);
    upgrades::supply(world);
}

/// One tick of the arcade game.
pub fn update(world: &mut World) {
    menu::navigate(world);
    cheats::apply(world);
    upgrades::supply(world);
    player::controls::read(world, menu::has_the_input(world));
    director::choose_music(world, menu::is_in_the_hangar(world));
    if clock::advance(world, menu::stops_the_action(world)) {
        step(world);
    }
    bookmark::keep(world, menu::is_a_time_to_save(world));
}

/// One step of the action. Slow motion takes several ticks over each, and a menu holds it back.
fn step(world: &mut World) {
    // Everyone decides.
    director::direct(world);
    warp::arrive(world);
    pilot::fly(world);
    player::fighter::fly(world);
    player::guns::fire(world);
    player::bolts::guide(world);
    player::drones::orbit(world);
    shockwave::drop_bomb(world);
    enemies::act(world);
    bosses::act(world);
    pickups::attract(world);

    // Everything moves.
    physics::advance(world);
    enemies::crowd::jostle(world);
    walls::confine(world);
    pickups::confine(world);
    lens::follow(world);

    // Things meet.
    combat::land_bullets(world);
    combat::ram(world);
    player::drones::guard(world);
    shockwave::spread(world);
    pickups::collect(world);
    player::bolts::ricochet(world);
    walls::release_strays(world);

    // What comes of it.
    bosses::change_phase(world);
    enemies::death::reap(world);
    player::hull::recover(world);
    health::recover(world);
    score::decay(world);
    rescue::bring_back(world);
    lessons::practise(world);
    feats::award(world);
    particles::advance(world);
    feedback::fade(world);
}
