//! The `swarm` scene: a storm of 100,000 bullets is all that keeps 1,000 raiders from your ship.
//!
//! Its numbers are in `assets/prefabs/swarm.toml` and `assets/tuning/swarm.toml`. The benchmark in
//! `host/benchmarks/` plays the same rules on other engines, and says so if the two have drifted apart.

mod beacon;
mod hit_map;
mod raiders;
mod storm;
mod view;

use hotshot_api::World;
pub use view::draw;

use crate::{health, particles, physics};

/// Opens on a storm that is already blowing.
pub fn start(world: &mut World) {
    storm::fill(world);
    crate::sound::music(world, "music_boss");
}

/// One tick of the swarm.
pub fn update(world: &mut World) {
    beacon::fly(world);
    let Some(ship) = beacon::find(world) else { return };
    storm::blow(world, &ship);
    raiders::reinforce(world);
    raiders::close_in(world, &ship);
    physics::advance(world);
    storm::strike(world);
    raiders::settle(world, &ship);
    health::recover(world);
    particles::advance(world);
}

#[cfg(test)]
mod tests {
    use hotshot_world::Sandbox;

    use super::beacon::Siege;
    use super::*;

    #[test]
    fn the_numbers_hold_and_raiders_fall_with_or_without_a_pilot() {
        for actions in [&[][..], &["thrust", "fire"]] {
            let mut game = Sandbox::scene("swarm");
            game.start(start);
            game.hold(actions);
            for _ in 0..10 {
                game.run(40, update);
                let live = |prefab| game.world().occupancy(prefab).live;
                let [bullets, mites, brutes] = ["mote", "mite", "brute"].map(live);
                assert!(bullets >= 99_000 && mites + brutes >= 990, "{bullets}, {mites}");
            }
            assert!(game.world().resource::<Siege>().best > 0);
        }
    }

    #[test]
    fn a_frame_shows_every_bullet_and_nothing_allocates() {
        let mut game = Sandbox::scene("swarm");
        game.start(start);
        let mut allocations = 0;
        game.run(5, |world| {
            allocations += allocation_counter::measure(|| crate::update(world)).count_total;
        });
        let frame = game.draw(|world, canvas| {
            allocations += allocation_counter::measure(|| crate::draw(world, canvas)).count_total;
        });
        assert_eq!((allocations, frame.list.refused), (0, 0));
        assert!(frame.quads.len() > 101_000);
    }
}
