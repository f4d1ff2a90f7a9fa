//! The enemies. Each kind of behaviour is a component and one short system, listed in [`act`].

pub mod bulwark;
mod chaser;
pub mod crowd;
pub mod death;
mod drifter;
pub mod gunner;
mod hive;
pub mod lancer;
mod weaver;
pub mod well;

use hotshot_api::World;

pub fn act(world: &mut World) {
    drifter::wander(world);
    chaser::chase(world);
    weaver::dodge(world);
    gunner::snipe(world);
    lancer::charge(world);
    bulwark::advance(world);
    well::pull(world);
    hive::breed(world);
}

/// Runs one behaviour for some steps, with movement and walls.
#[cfg(test)]
fn rehearse(game: &mut hotshot_world::Sandbox, steps: u32, behaviour: fn(&mut World)) {
    game.run(steps, |world| {
        behaviour(world);
        crate::physics::advance(world);
        super::walls::confine(world);
    });
}
